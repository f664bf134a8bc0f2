package records

import (
	"encoding/binary"
	"slices"

	"memaudit/rubric/forecast"
	"memaudit/study/forecasting/records/scan"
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

func (b *builder) addForecast(r *scan.Record, fault faultFunc) {
	pair := [2]string{r.Text[scan.SystemID], r.Text[scan.TaskID]}
	if r.Abstain {
		b.addAbstention(r, fault)
		return
	}
	if line, abstained := b.abstentions[pair]; abstained {
		fault(scan.Names[scan.Probabilities], "system %q abstained from task %q on line %d", pair[0], pair[1], line)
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
		task.Case = r.Label
	} else if r.Label != forecast.Unlabelled && r.Label != task.Case {
		fault(scan.Names[scan.CaseLabel], "%q differs from %q, which an earlier record gives task %q", r.Label, task.Case, task.ID)
	}

	s := b.system(pair[0])
	system, ledger, t := &b.d.Systems[s], &b.ledgers[s], r.Instant(scan.ForecastTime)
	if earlier, found := ledger.find(index); found {
		var differing scan.Field
		first := system.Forecasts[earlier]
		switch {
		case !slices.Equal(system.P[first.Offset:][:len(r.P)], r.P):
			differing = scan.Probabilities
		case ledger.times[earlier] != t:
			differing = scan.ForecastTime
		case first.Tier != r.Tier:
			differing = scan.EvidenceTier
		default:
			b.repeats.add(r.Line)
			return
		}
		fault(scan.Names[differing], "system %q has a different forecast for task %q on line %d", system.ID, task.ID, ledger.lines[earlier])
		return
	}
	if t != task.T {
		b.retimed.add(r.Line)
		task.T = max(task.T, t)
	}
	ledger.add(index, r.Line, t)
	system.Forecasts = append(room(system.Forecasts, 1), forecast.Forecast{Task: index, Offset: uint32(len(system.P)), Tier: r.Tier})
	system.P = append(room(system.P, len(r.P)), r.P...)
}

func (b *builder) addAbstention(r *scan.Record, fault faultFunc) {
	s, knownSystem := b.systems[r.Text[scan.SystemID]]
	if task, knownTask := b.tasks[r.Text[scan.TaskID]]; knownSystem && knownTask {
		if earlier, found := b.ledgers[s].find(task); found {
			fault(scan.Names[scan.Abstain], "system %q forecast task %q on line %d",
				r.Text[scan.SystemID], r.Text[scan.TaskID], b.ledgers[s].lines[earlier])
			return
		}
	}
	b.abstentions[[2]string{b.kept.keep(r.Text[scan.SystemID]), b.kept.keep(r.Text[scan.TaskID])}] = r.Line
	b.abstained.add(r.Line)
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

func (b *builder) addTask(r *scan.Record) int32 {
	index, id := b.tasks.add(r.Text[scan.TaskID])
	b.d.Tasks = append(room(b.d.Tasks, 1), forecast.Task{
		ID: id, Target: b.target(r.Text[scan.ParticipantID]), Stratum: b.stratum(r), Outcome: forecast.Unresolved,
		T: r.Instant(scan.ForecastTime), R: r.Instant(scan.ResolutionTime),
	})
	b.taskLines = append(room(b.taskLines, 1), taskLines{forecast: int32(r.Line)})
	b.columns = b.columns || r.Columns
	return index
}

func (b *builder) stratum(r *scan.Record) int32 {
	counted := func(key []byte, text string) []byte {
		return append(binary.AppendUvarint(key, uint64(len(text))), text...)
	}
	b.stratumKey = counted(counted(b.stratumKey[:0], r.Text[scan.TaskType]), b.horizons.canonical(r.Text[scan.Horizon]))
	for _, answer := range r.Answers {
		b.stratumKey = counted(b.stratumKey, answer)
	}
	index, known := b.strata[string(b.stratumKey)]
	if known {
		return index
	}
	index, _ = b.strata.add(string(b.stratumKey))
	s := forecast.Stratum{Type: b.kept.keep(r.Text[scan.TaskType])}
	s.Horizon, s.Span = Horizon(b.kept.keep(r.Text[scan.Horizon]))
	for _, answer := range r.Answers {
		answer = b.kept.keep(answer)
		s.Answers = append(s.Answers, answer)
		if isNumber(answer) && !slices.Contains(b.numbersOfType[s.Type], answer) {
			b.numbersOfType[s.Type] = append(b.numbersOfType[s.Type], answer)
		}
		if r.Columns && !slices.Contains(b.ofType[s.Type], answer) {
			b.ofType[s.Type] = append(b.ofType[s.Type], answer)
		}
	}
	b.d.Strata = append(b.d.Strata, s)
	return index
}
