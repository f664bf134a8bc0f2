package records

import (
	"encoding/binary"
	"slices"

	"memaudit/rubric/forecast"
)

// denseSystems get a slot for every task. Later ones get a map, so that memory
// stays linear when many systems each forecast a few tasks.
const denseSystems = 16

// ledger holds what is needed to tell a system's repeats from its contradictions.
type ledger struct {
	// dense or sparse gives, for a task, 1 + the index of its forecast.
	dense  []int32
	sparse map[int32]int32
	// These run parallel to the system's forecasts.
	lines []int32
	times []forecast.Instant
}

func (l *ledger) find(task int32) (index int32, found bool) {
	if int(task) < len(l.dense) {
		index = l.dense[task]
	} else {
		index = l.sparse[task]
	}
	return index - 1, index > 0
}

func (l *ledger) add(task int32, line int, t forecast.Instant) {
	l.lines, l.times = append(room(l.lines, 1), int32(line)), append(room(l.times, 1), t)
	if l.sparse != nil {
		l.sparse[task] = int32(len(l.lines))
		return
	}
	for len(l.dense) <= int(task) {
		l.dense = append(room(l.dense, 1), 0)
	}
	l.dense[task] = int32(len(l.lines))
}

// room doubles a full list. append grows long ones by a quarter, and so copies
// each element about five times.
func room[T any](list []T, n int) []T {
	if len(list)+n <= cap(list) {
		return list
	}
	return slices.Grow(list, max(n, len(list)))
}

func (b *builder) addForecast(r *record, fault faultFunc) {
	pair := [2]string{r.text[systemID], r.text[taskID]}
	if r.abstain {
		b.addAbstention(r, fault)
		return
	}
	if line, abstained := b.abstentions[pair]; abstained {
		fault(names[probabilities], "system %q abstained from task %q on line %d", pair[0], pair[1], line)
		return
	}
	index, known := b.tasks[pair[1]]
	if !known {
		index = b.addTask(r)
	} else if !b.agrees(index, r, true, fault) {
		return
	}
	task := &b.d.Tasks[index]
	b.joinSeries(&task.Series, r, fault)
	b.joinZone(task.Target, r, fault)
	if task.Case == forecast.Unlabelled {
		task.Case = r.label
	} else if r.label != forecast.Unlabelled && r.label != task.Case {
		fault(names[caseLabel], "%q differs from %q, which an earlier record gives task %q", r.label, task.Case, task.ID)
	}

	s := b.system(pair[0])
	system, ledger, t := &b.d.Systems[s], &b.ledgers[s], r.instant(forecastTime)
	if earlier, found := ledger.find(index); found {
		var differing field
		first := system.Forecasts[earlier]
		switch {
		case !slices.Equal(system.P[first.Offset:][:len(r.p)], r.p):
			differing = probabilities
		case ledger.times[earlier] != t:
			differing = forecastTime
		case first.Tier != r.tier:
			differing = evidenceTier
		default:
			b.repeats.add(r.line)
			return
		}
		fault(names[differing], "system %q has a different forecast for task %q on line %d", system.ID, task.ID, ledger.lines[earlier])
		return
	}
	if t != task.T {
		b.retimed.add(r.line)
		task.T = max(task.T, t)
	}
	ledger.add(index, r.line, t)
	system.Forecasts = append(room(system.Forecasts, 1), forecast.Forecast{Task: index, Offset: uint32(len(system.P)), Tier: r.tier})
	system.P = append(room(system.P, len(r.p)), r.p...)
}

func (b *builder) addAbstention(r *record, fault faultFunc) {
	s, knownSystem := b.systems[r.text[systemID]]
	if task, knownTask := b.tasks[r.text[taskID]]; knownSystem && knownTask {
		if earlier, found := b.ledgers[s].find(task); found {
			fault(names[abstain], "system %q forecast task %q on line %d", r.text[systemID], r.text[taskID], b.ledgers[s].lines[earlier])
			return
		}
	}
	b.abstentions[[2]string{b.kept.keep(r.text[systemID]), b.kept.keep(r.text[taskID])}] = r.line
	b.abstained.add(r.line)
}

func (b *builder) system(id string) int32 {
	index, known := b.systems[id]
	if !known {
		index, id = b.systems.add(id)
		b.d.Systems, b.ledgers = append(b.d.Systems, forecast.System{ID: id}), append(b.ledgers, ledger{})
		if index >= denseSystems {
			b.ledgers[index].sparse = map[int32]int32{}
		}
	}
	return index
}

func (b *builder) addTask(r *record) int32 {
	index, id := b.tasks.add(r.text[taskID])
	b.d.Tasks = append(room(b.d.Tasks, 1), forecast.Task{
		ID: id, Target: b.target(r.text[participantID]), Stratum: b.stratum(r), Outcome: forecast.Unresolved,
		T: r.instant(forecastTime), R: r.instant(resolutionTime),
	})
	b.taskLines = append(room(b.taskLines, 1), taskLines{forecast: int32(r.line)})
	b.columns = b.columns || r.columns
	return index
}

func (b *builder) stratum(r *record) int32 {
	counted := func(key []byte, text string) []byte {
		return append(binary.AppendUvarint(key, uint64(len(text))), text...)
	}
	b.stratumKey = counted(counted(b.stratumKey[:0], r.text[taskType]), b.horizons.canonical(r.text[horizon]))
	for _, answer := range r.answers {
		b.stratumKey = counted(b.stratumKey, answer)
	}
	index, known := b.strata[string(b.stratumKey)]
	if known {
		return index
	}
	index, _ = b.strata.add(string(b.stratumKey))
	s := forecast.Stratum{Type: b.kept.keep(r.text[taskType])}
	s.Horizon, s.Span = Horizon(b.kept.keep(r.text[horizon]))
	for _, answer := range r.answers {
		answer = b.kept.keep(answer)
		s.Answers = append(s.Answers, answer)
		if isNumber(answer) && !slices.Contains(b.numbersOfType[s.Type], answer) {
			b.numbersOfType[s.Type] = append(b.numbersOfType[s.Type], answer)
		}
		if r.columns && !slices.Contains(b.ofType[s.Type], answer) {
			b.ofType[s.Type] = append(b.ofType[s.Type], answer)
		}
	}
	b.d.Strata = append(b.d.Strata, s)
	return index
}
