package daily

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/forecasting"
	"memaudit/study/plan"
	"memaudit/study/text/words"
)

// clockSlack allows for a file server whose clock is a little ahead.
const clockSlack = 5 * time.Minute

// round gathers what the sources say today, before any of it is stored.
type round struct {
	plan   *plan.Forecasting
	folder string
	zone   *time.Location
	now    time.Time
	// onClock puts a file's time on the study's clock.
	onClock func(time.Time) time.Time
	people  []storage.Target
	open    map[feed][]*forecasting.Task
	shelves map[string]shelf

	outcomes []forecasting.SourcedOutcome
	evidence []forecasting.SourcedEvidence
	tasks    []forecasting.SourcedTask
}

// feed is one source of one participant, by pseudonym.
type feed struct{ target, source string }

func newRound(v *study.View) (*round, error) {
	state, err := forecasting.Load(v, storage.WithoutOutcome())
	if err != nil {
		return nil, err
	}
	protocol, errProtocol := v.Protocol()
	onClock, errClock := v.OnClock()
	if err := cmp.Or(errProtocol, errClock); err != nil {
		return nil, err
	}
	r := &round{
		plan: state.Plan, folder: filepath.Dir(v.Study().Path()), zone: protocol.Zone, now: v.Now, onClock: onClock,
		people: state.Consenting(), open: map[feed][]*forecasting.Task{}, shelves: map[string]shelf{},
	}
	slices.SortFunc(r.people, func(a, b storage.Target) int { return cmp.Compare(a.ParticipantID, b.ParticipantID) })
	for _, person := range r.people {
		r.shelves[person.Target] = shelf{}
	}
	for _, task := range state.Tasks {
		key := feed{task.Target, task.Detail.Source}
		r.open[key] = append(r.open[key], task)
	}
	return r, storage.Each(v.Reader, func(row *storage.EvidenceItem) error {
		if stored := r.shelves[row.Target]; stored != nil {
			stored[row.EvidenceID] = *row
		}
		return nil
	})
}

func (r *round) read(ctx context.Context, o Options, outcome *Outcome) error {
	for _, person := range r.people {
		for _, source := range r.plan.Sources {
			if err := ctx.Err(); err != nil {
				return err
			}
			r.readFeed(person, source, slices.Contains(o.AcceptLoss, person.ParticipantID), outcome)
		}
	}
	if strangers := slices.DeleteFunc(r.namedByFiles(), r.consents); len(strangers) > 0 {
		outcome.note("the files of %s are not read, since nobody is enrolled with consent under exactly that id; "+
			"delete them if that person has withdrawn, or else mend the name or the enrolment", words.List(strangers))
	}
	return nil
}

func (r *round) consents(id string) bool {
	return slices.ContainsFunc(r.people, func(person storage.Target) bool { return person.ParticipantID == id })
}

func (r *round) readFeed(person storage.Target, source plan.Source, acceptLoss bool, outcome *Outcome) {
	who, open := person.ParticipantID, r.open[feed{person.Target, source.Name()}]
	snapshot, err := r.snapshot(person, source)
	if err != nil {
		outcome.problem("%s: %s", who, explain(err))
		r.wait(who, source, open, outcome)
		return
	}
	stale := snapshot.Stale(r.now)
	if stale {
		outcome.problem("%s: %s is stale, last written %s ago; export it again", who, snapshot.Oldest, words.Span(r.now.Sub(snapshot.Written)))
	}
	if doubt := snapshot.Doubt(); doubt != "" {
		outcome.note("%s: %s", who, doubt)
	}
	if source.Kind == plan.EvidenceSource {
		r.evidence = append(r.evidence, snapshot.newEvidence(r.shelves[person.Target])...)
		return
	}
	if !r.answer(snapshot, open, acceptLoss, outcome) {
		r.wait(who, source, open, outcome)
		return
	}
	r.wait(who, source, slices.DeleteFunc(open, func(task *forecasting.Task) bool { return snapshot.decides(task, r.now) }), outcome)
	if !stale {
		r.tasks = append(r.tasks, snapshot.Tasks(r.now)...)
	}
}

// answer resolves the tasks that the snapshot decides, unless it looks like a broken export.
func (r *round) answer(snapshot *Snapshot, open []*forecasting.Task, acceptLoss bool, outcome *Outcome) (trusted bool) {
	who := snapshot.Participant
	// It says nothing of a task whose grace ended before it was written.
	open = slices.DeleteFunc(slices.Clone(open), snapshot.tooLateFor)
	if column := snapshot.lostColumn(open); column != "" && !acceptLoss {
		outcome.problem("%s: %s no longer has its column %s; amend the source's columns to its new name or, if it is gone for good, %s",
			who, snapshot.Oldest, column, howToAccept(who))
		return false
	}
	var answered []forecasting.SourcedOutcome
	var lost []*forecasting.Task
	lostAndDue, unanswerable := false, 0
	for i, found := range snapshot.findings(open) {
		task := open[i]
		decides := snapshot.decides(task, r.now)
		if found.lost {
			lost, lostAndDue = append(lost, task), lostAndDue || decides
		}
		if decides {
			answered = append(answered, forecasting.SourcedOutcome{TaskID: task.Detail.TaskID, Answer: found.answer, Method: found.method})
			if found.answer == "" {
				unanswerable++
			}
		}
	}
	if loss := snapshot.suspectLoss(lost, len(open)); loss != "" && !acceptLoss {
		if lostAndDue {
			outcome.problem("%s: %s; export it again or, if it is right, %s", who, loss, howToAccept(who))
			return false
		}
		outcome.note("%s: %s; check the export before they fall due", who, loss)
	}
	if unanswerable > 0 {
		outcome.note("%s: %s unobserved, since the to-do has left %s or its date has moved on",
			who, words.Count(unanswerable, "task"), snapshot.Oldest)
	}
	r.outcomes = append(r.outcomes, answered...)
	return true
}

func howToAccept(who string) string { return "run `memaudit forecast drive --accept-loss " + who + "`" }

func (r *round) snapshot(person storage.Target, source plan.Source) (*Snapshot, error) {
	zone := r.zone
	if own, ok := plan.LoadZone(person.Timezone); ok && person.Timezone != "" {
		zone = own
	}
	snapshot, err := ReadSnapshot(r.folder, source, person.ParticipantID, zone)
	if err != nil {
		return nil, err
	}
	snapshot.Written = r.onClock(snapshot.Written)
	if snapshot.Written.After(r.now.Add(clockSlack)) {
		return nil, fmt.Errorf("%s is dated in the future; set the clock of the machine that exports it", snapshot.Oldest)
	}
	if snapshot.Written.After(r.now) {
		snapshot.Written = r.now
	}
	return snapshot, nil
}

// decides is true if the snapshot was written between a task's resolution time and the end of its grace.
// A later one is no witness: exports drop what is long past.
func (s *Snapshot) decides(task *forecasting.Task, now time.Time) bool {
	return !task.ResolutionTime.After(now) && !s.Written.Before(task.ResolutionTime) && !s.tooLateFor(task)
}

func (s *Snapshot) tooLateFor(task *forecasting.Task) bool {
	return s.Written.Sub(task.ResolutionTime) > s.Source.Grace.Duration()
}

// wait leaves tasks for a later snapshot, or gives up on those whose grace is over.
func (r *round) wait(who string, source plan.Source, tasks []*forecasting.Task, outcome *Outcome) {
	givenUp := 0
	for _, task := range tasks {
		switch overdue := r.now.Sub(task.ResolutionTime); {
		case overdue > source.Grace.Duration():
			r.outcomes = append(r.outcomes, forecasting.SourcedOutcome{TaskID: task.Detail.TaskID, Method: byNoSnapshot})
			givenUp++
		case overdue >= 0:
			outcome.Waiting++
		}
	}
	if givenUp > 0 {
		outcome.note("%s: %s unobserved, since no usable %s came within %s; `memaudit forecast correct` can still give the answers",
			who, words.Count(givenUp, "task"), source.PathOf(who), source.Grace)
	}
}
