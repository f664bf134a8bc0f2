package daily

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"memaudit/rubric/forecast"
	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/forecasting"
	"memaudit/study/forecasting/records"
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
	// open is the part of issued that has no outcome.
	issued, open map[feed][]*forecasting.Task
	shelves      map[string]shelf
	belongings   map[string]*belongings
	// completes holds the feeds that have shown a completion.
	completes map[feed]bool
	// doubted has the keys of the doubts so far, and causes each task's latest.
	doubted map[string]bool
	causes  map[int64]sources.Cause

	outcomes []forecasting.SourcedOutcome
	evidence []forecasting.SourcedEvidence
	tasks    []forecasting.SourcedTask
	doubts   []storage.Doubt
	intakes  []forecasting.Intake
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
		people: state.Consenting(), issued: map[feed][]*forecasting.Task{},
		open: map[feed][]*forecasting.Task{}, shelves: map[string]shelf{},
		belongings: map[string]*belongings{},
		completes:  map[feed]bool{}, doubted: map[string]bool{}, causes: map[int64]sources.Cause{},
	}
	slices.SortFunc(r.people, func(a, b storage.Target) int { return cmp.Compare(a.ParticipantID, b.ParticipantID) })
	for _, person := range r.people {
		r.shelves[person.Target] = shelf{}
	}
	for _, task := range state.Tasks {
		key := feed{task.Target, task.Detail.Source}
		r.issued[key] = append(r.issued[key], task)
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
		intake := forecasting.Intake{Target: person.Target, Fresh: map[forecast.Tier][]string{}}
		for _, source := range r.plan.Sources {
			if err := ctx.Err(); err != nil {
				return err
			}
			read := func() (*Snapshot, error) { return r.snapshot(person, source) }
			fresh := r.readFeed(person, source, read, slices.Contains(o.AcceptLoss, person.ParticipantID), outcome)
			noteIntake(&intake, source, fresh)
		}
		r.intakes = append(r.intakes, intake)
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

// readFeed gives the snapshot if it could be used and is fresh.
func (r *round) readFeed(
	person storage.Target, source plan.Source, read func() (*Snapshot, error), acceptLoss bool, outcome *Outcome,
) (fresh *Snapshot) {
	from := feed{person.Target, source.Name()}
	who, open := person.ParticipantID, r.open[from]
	err := contained(source.PathOf(who), func() error {
		snapshot, err := read()
		if err == nil && !acceptLoss {
			err = r.checkWhose(snapshot, person, outcome)
		}
		if err != nil {
			return err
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
			r.skip(snapshot, from, snapshot.Doubts, outcome)
		} else if open = r.answer(snapshot, from, open, acceptLoss, outcome); !stale {
			snapshot.recall(open, r.now)
			r.offer(snapshot, from, outcome)
		}
		if !stale {
			fresh = snapshot
		}
		return nil
	})
	if err != nil {
		outcome.problem("%s: %s", who, explain(err))
	}
	r.wait(who, source, open, outcome)
	return fresh
}

// contained keeps a reader that panics on one person's file from stopping everyone else's.
func contained(path string, work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%s could not be read, through a fault in memaudit (%v)", path, cause)
		}
	}()
	return work()
}

// noteIntake takes a nil snapshot for a source that gave nothing fresh.
func noteIntake(intake *forecasting.Intake, source plan.Source, fresh *Snapshot) {
	note := func(tier forecast.Tier, modality string) {
		if !slices.Contains(intake.Fresh[tier], modality) {
			intake.Fresh[tier] = append(intake.Fresh[tier], modality)
		}
	}
	tier := cmp.Or(source.Tier, "L0").Level()
	switch {
	case fresh == nil || source.Kind == plan.EvidenceSource && len(fresh.Items) == 0:
		intake.Lacking = append(intake.Lacking, tier)
	case source.Kind != plan.EvidenceSource:
		note(tier, string(source.Kind))
	default:
		for _, item := range fresh.Items {
			note(item.Tier, modalityOf(item))
		}
	}
}

func modalityOf(item sources.Item) string {
	switch {
	case item.Spoken:
		return "transcript"
	case item.Memory == records.Memory{}:
		return "text"
	}
	return "memories"
}

// tasksOf gives a snapshot's tasks their horizons.
func (r *round) tasksOf(s *Snapshot, now time.Time) ([]forecasting.SourcedTask, sources.Offer) {
	tasks, offer := s.Tasks(now)
	for i := range tasks {
		tasks[i].Horizon = r.plan.HorizonFrom(s.Source, now, tasks[i].ResolutionTime, s.Zone)
	}
	return tasks, offer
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
