package forecasting

import (
	"cmp"
	"slices"
	"time"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/forecasting/records"
	"memaudit/study/input/table"
	"memaudit/study/refuse"
	"memaudit/study/text/words"
)

// Resolution says what to load before resolving. Any path may be empty.
type Resolution struct {
	Events, Gaps, Outcomes string
	// Resolver names who resolved the imported outcomes that do not say.
	Resolver string
	// Through is the time up to which the events are complete; zero means now.
	// Tasks that end later stay open, instead of getting their default answer.
	Through time.Time
	// Complete says that the file of events covers everyone, so that nothing happened to those who are not in it.
	Complete bool
}

// appliesRules is false when only outcomes or gaps are loaded: without the
// events, every due task would get its default answer.
func (r Resolution) appliesRules() bool {
	return r.Events != "" || !r.Through.IsZero() || r.Outcomes == "" && r.Gaps == ""
}

// covers reports whose events are known in full: those in the file, or with no file everyone's.
func (r Resolution) covers(s *State, events []about[storage.Event]) func(target string) bool {
	inFile := map[string]bool{}
	for _, event := range events {
		if target := s.enrolled(event.participant); target != nil {
			inFile[target.Target] = true
		}
	}
	return func(target string) bool { return r.Complete || r.Events == "" || inFile[target] }
}

type about[T any] struct {
	source
	participant string
	row         T
}

type outcomeRecord struct {
	source
	taskID, participant, taskType string
	resolutionTime                time.Time
	storage.Outcome
}

// Resolve stores events, gaps and outcomes, and answers the tasks that are due.
func Resolve(s *study.Study, r Resolution, o table.Options) (Receipt, error) {
	return committed(ProposeResolve(s, r, o))
}

// ProposeResolve reads the files. It asks before any task gets its default answer.
func ProposeResolve(s *study.Study, r Resolution, o table.Options) (study.Proposal[Receipt], error) {
	var warnings []string
	events, errEvents := readAll(r.Events, []string{"participant_id", "time", "kind"}, o, &warnings, parseEvent)
	gaps, errGaps := readAll(r.Gaps, []string{"participant_id", "start", "end", "reason"}, o, &warnings, parseGap)
	outcomes, errOutcomes := readAll(r.Outcomes, []string{"task_id", "observed_answer"}, o, &warnings, r.parseOutcome)
	return propose(s, resolveEntry, warnings, func(state *State, c *change) error {
		if r.Through.After(state.Now) {
			return refuse.Because("events cannot be complete through a time in the future").
				Hint("give the time at which they were exported")
		}
		observed, err := state.Observations()
		if err != nil {
			return err
		}
		state.checkKinds(c, events)
		state.respellValues(c, events)
		state.addObservations(c, observed, events, gaps)
		state.importOutcomes(c, outcomes)
		if r.appliesRules() {
			state.applyRules(c, observed, cmp.Or(r.Through, state.Now), r.covers(state, events))
		}
		if c.Preview || c.problems.Count() > 0 || len(c.Stored) == 0 {
			return nil
		}
		return state.freeze(c)
	}), cmp.Or(errEvents, errGaps, errOutcomes)
}

func parseEvent(at source, row *table.Row) about[storage.Event] {
	return about[storage.Event]{
		at,
		row.Need("participant_id"),
		storage.Event{
			Time:    storage.Storable(row.Time("time")),
			Kind:    row.Need("kind"),
			Subject: row.Label("subject"),
			Value:   row.Text("value"),
			TaskID:  row.Optional("task_id"),
		},
	}
}

func parseGap(at source, row *table.Row) about[storage.Gap] {
	gap := storage.Gap{Start: storage.Storable(row.Time("start")), End: storage.Storable(row.Time("end")), Reason: row.Need("reason")}
	if !row.Faulty() && !gap.End.After(gap.Start) {
		row.Fault("end", "it must come after start")
	}
	return about[storage.Gap]{at, row.Need("participant_id"), gap}
}

func (r Resolution) parseOutcome(at source, row *table.Row) outcomeRecord {
	outcome := storage.Outcome{
		Answer:   row.Need("observed_answer"),
		Resolver: cmp.Or(row.Optional("resolver"), r.Resolver),
		Method:   cmp.Or(row.Optional("resolution_method"), "imported"),
	}
	if outcome.Resolver == "" {
		row.Fault("resolver", "an imported outcome must name who resolved it; add the field, or give --resolver NAME")
	}
	return outcomeRecord{
		at, row.Need("task_id"), row.Text("participant_id"), row.Text("task_type"), row.MaybeTime("resolution_time"), outcome,
	}
}

func (s *State) addObservations(c *change, observed *Observations, events []about[storage.Event], gaps []about[storage.Gap]) {
	known := map[storage.Event]bool{}
	for _, stored := range observed.events {
		for _, event := range stored {
			event.Stamp = storage.Stamp{}
			known[event] = true
		}
	}
	for _, record := range events {
		target, event := s.consenting(c, record.source, record.participant), record.row
		if target == nil {
			continue
		}
		event.Target = target.Target
		if s.byID[event.TaskID] == nil && s.byID[table.Whole(event.TaskID)] != nil { // A spreadsheet writes 101 as 101.0.
			event.TaskID = table.Whole(event.TaskID)
		}
		switch named := s.byID[event.TaskID]; {
		case event.TaskID != "" && named == nil:
			c.fault(record.source, "task_id", "no task %q has been issued; leave it empty to go by the subject", event.TaskID)
		case named != nil && named.Target != event.Target:
			c.fault(record.source, "participant_id", "task %s is about someone else", event.TaskID)
		case event.Time.After(s.Now):
			c.fault(record.source, "time", "it lies in the future, after %s", s.Now.Format(time.RFC3339))
		case known[event]:
			c.Repeats++
		default:
			known[event], observed.events[event.Target] = true, append(observed.events[event.Target], event)
			c.rows = append(c.rows, &event)
		}
	}
	storedEvents := len(c.rows)
	c.count("event", storedEvents)
	for _, record := range gaps {
		target, gap := s.consenting(c, record.source, record.participant), record.row
		if target == nil {
			continue
		}
		gap.Target = target.Target
		if slices.ContainsFunc(observed.gaps[gap.Target], func(g storage.Gap) bool {
			return g.Start.Equal(gap.Start) && g.End.Equal(gap.End)
		}) {
			c.Repeats++
			continue
		}
		observed.gaps[gap.Target] = append(observed.gaps[gap.Target], gap)
		c.rows = append(c.rows, &gap)
	}
	observed.sort()
	c.count("gap", len(c.rows)-storedEvents)
	if len(c.rows) > 0 {
		s.warnOfContradictions(c, observed)
	}
}

func (c *change) resolve(task *Task, outcome storage.Outcome) {
	outcome.Target, outcome.Task = task.Target, task.Number
	task.Outcome = &outcome
	c.rows = append(c.rows, task.Outcome)
}

func (s *State) importOutcomes(c *change, rows []outcomeRecord) {
	before := len(c.rows)
	for _, record := range rows {
		task := s.byID[record.taskID]
		if task != nil {
			record.Answer = records.AnswerAmong(task.Answers, record.Answer)
		}
		switch {
		case task == nil:
			c.fault(record.source, "task_id",
				"no task %q has been issued; outcomes from before the study are loaded as history", record.taskID)
		case record.participant != "" && s.enrolled(record.participant) != s.byTarget[task.Target]:
			c.fault(record.source, "participant_id", "task %s is about someone else", record.taskID)
		case record.taskType != "" && record.taskType != task.TaskType:
			c.fault(record.source, "task_type", "task %s is of type %s", record.taskID, task.TaskType)
		case !record.resolutionTime.IsZero() && !storage.Storable(record.resolutionTime).Equal(task.ResolutionTime):
			c.fault(record.source, "resolution_time", "task %s resolves at %s", record.taskID, task.ResolutionTime.Format(time.RFC3339))
		case !slices.Contains(task.Answers, record.Answer):
			c.fault(record.source, "observed_answer", "%q is not among the answers (%s)", record.Answer, words.List(task.Answers))
		case task.hasHad(record.Answer):
			c.Repeats++
		case task.Outcome != nil:
			c.fault(record.source, "observed_answer",
				"task %s has a different outcome already; `memaudit forecast correct` changes it", record.taskID)
		case task.ResolutionTime.After(s.Now):
			c.fault(record.source, "task_id", "%s does not resolve until %s", record.taskID, task.ResolutionTime.Format(time.RFC3339))
		default:
			c.resolve(task, record.Outcome)
		}
	}
	c.count("imported outcome", len(c.rows)-before)
}
