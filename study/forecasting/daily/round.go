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
	"memaudit/study/forecasting/sources"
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
	// completes holds the feeds that have shown a completion.
	completes map[feed]bool
	// doubted has the keys of the doubts so far, and causes each task's latest.
	doubted map[string]bool
	causes  map[int64]sources.Cause

	outcomes []forecasting.SourcedOutcome
	evidence []forecasting.SourcedEvidence
	tasks    []forecasting.SourcedTask
	doubts   []storage.Doubt
}

// feed is one source of one participant, by pseudonym.
type feed struct{ target, source string }

func newRound(v *study.View) (*round, error) {
	state, err := forecasting.Load(v)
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
		completes: map[feed]bool{}, doubted: map[string]bool{}, causes: map[int64]sources.Cause{},
	}
	slices.SortFunc(r.people, func(a, b storage.Target) int { return cmp.Compare(a.ParticipantID, b.ParticipantID) })
	for _, person := range r.people {
		r.shelves[person.Target] = shelf{}
	}
	for _, task := range state.Tasks {
		key := feed{task.Target, task.Detail.Source}
		if task.Outcome == nil {
			r.open[key] = append(r.open[key], task)
		} else if task.Outcome.Answer == sources.Complete && task.Outcome.Resolver == forecasting.OwnResolver {
			r.completes[key] = true
		}
	}
	err = storage.Each(v.Reader, func(row *storage.Doubt) error {
		r.doubted[row.Key], r.causes[row.Task] = true, sources.Cause(row.Cause)
		return nil
	})
	if err != nil {
		return nil, err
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
	from := feed{person.Target, source.Name()}
	who, open := person.ParticipantID, r.open[from]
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
	if doubt := snapshot.Doubt(r.now); doubt != "" {
		outcome.note("%s: %s", who, doubt)
	}
	if source.Kind == plan.EvidenceSource {
		r.evidence = append(r.evidence, snapshot.newEvidence(r.shelves[person.Target])...)
		return
	}
	r.wait(who, source, r.answer(snapshot, from, open, acceptLoss, outcome), outcome)
	if !stale {
		r.offer(snapshot, from, outcome)
	}
}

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
