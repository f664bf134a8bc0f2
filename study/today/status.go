// Package today says where a study stands and what to do next, over both halves.
package today

import (
	"cmp"
	"time"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/audit/drive"
	"memaudit/study/audit/report"
	"memaudit/study/forecasting"
	"memaudit/study/plan"
	"memaudit/study/text/caution"
	"memaudit/study/witness"
)

// Status is where a study stands. It holds counts, and never a mark.
type Status struct {
	Title       string  `json:"title"`
	Locked      bool    `json:"locked"`
	LockHash    *string `json:"lock_hash"`
	PlanVersion string  `json:"plan_version,omitempty"`
	caution.Footing
	Screening bool                  `json:"screening"`
	Now       time.Time             `json:"now"`
	Entries   int64                 `json:"ledger_entries"`
	Runs      []RunStatus           `json:"runs"`
	Next      capture.Next          `json:"next"`
	Review    ReviewLoad            `json:"review"`
	Forecasts *forecasting.Workload `json:"forecasts,omitempty"`
	Steps     []Stage               `json:"steps"`
	// Warnings are about the safety of the file.
	Warnings []string `json:"warnings"`
	// CheckFailed is among the warnings too.
	CheckFailed bool   `json:"-"`
	Todo        []Todo `json:"todo"`

	// Plan is nil in a study without a draft.
	Plan *plan.Plan     `json:"-"`
	Zone *time.Location `json:"-"`

	// exported is the number of the latest edition, while nothing has changed the results since.
	exported int
	// unwitnessed names what a timestamp could still witness.
	unwitnessed string
	// outline is set while the review has not been read.
	outline bool
}

// RunStatus is one run's timeline.
type RunStatus struct {
	Run      string    `json:"run"`
	Product  string    `json:"product"`
	Persona  string    `json:"persona"`
	SeededAt time.Time `json:"seeded_at,omitzero"`
	Attested bool      `json:"attested"`
	// Pasted is set while a reply to an item that is due waits as a draft.
	Pasted bool `json:"pasted"`
	Driven bool `json:"driven"`
	drive.Hold
	Checkpoints []audit.Checkpoint `json:"checkpoints"`
	Next        capture.Next       `json:"next"`

	ProductID string `json:"-"`
	// drawn is set where the persona is one that the plan drew.
	drawn bool
}

// ReviewLoad is the review work that is left.
type ReviewLoad struct {
	// Captured counts the responses to review, Settled those that are done.
	Captured int          `json:"captured"`
	Settled  int          `json:"settled"`
	Queues   []QueueCount `json:"queues"`
	// Deadlocked cells need an adjudicator, and the plan names none.
	Deadlocked int `json:"deadlocked"`
	KeyFlags   int `json:"key_flags"`
	// Ungraded counts the responses that wait for the plan's grader.
	Ungraded int `json:"ungraded"`
	// secondLooks is counted only once the review is over.
	secondLooks int
}

// QueueCount is how many cells wait for one person now.
type QueueCount struct {
	Name        string `json:"name"`
	Adjudicator bool   `json:"adjudicator"`
	Waiting     int    `json:"waiting"`
	// Round is the one that the waiting cells are in.
	Round audit.Round `json:"round,omitempty"`
}

// StatusOf works before the lock too.
func StatusOf(s *study.Study) (Status, error) {
	return study.Query(s, func(v *study.View) (Status, error) { return statusIn(v, false) })
}

func statusIn(v *study.View, outline bool) (status Status, err error) {
	status = Status{
		outline: outline,
		Footing: v.Study().Footing(), Now: v.Now, Entries: v.Head.Seq, Warnings: v.Study().Warnings(),
		CheckFailed: v.Study().LastCheckFailed(),
		Zone:        time.UTC, Runs: []RunStatus{}, Review: ReviewLoad{Queues: []QueueCount{}},
	}
	status.Plan, err = v.Plan()
	if err != nil {
		return status, err
	}
	if status.Plan != nil {
		status.Title, status.Zone = status.Plan.Title, status.Plan.Zone()
		status.Screening = status.Plan.Screening()
	}
	status.Locked, err = v.Locked()
	if err != nil {
		return status, err
	}
	if status.Locked {
		if err := fillAudit(v, &status); err != nil {
			return status, err
		}
	}
	if status.Locked && status.Plan.Forecasting != nil && status.lacksForecastCounts() {
		status.Forecasts = &forecasting.Workload{}
	} else if status.Locked && status.Plan.Forecasting != nil {
		status.Forecasts, err = forecasting.WorkloadOf(v, status.Plan.Forecasting)
		if err != nil {
			return status, err
		}
	}
	if status.Locked && !status.Simulated && !outline {
		status.unwitnessed, err = witness.Worthwhile(v, status.Plan.Forecasting)
		if err != nil {
			return status, err
		}
	}
	status.exported, err = currentEdition(v)
	if err != nil {
		return status, err
	}
	status.Steps = status.stages()
	status.Todo = status.todo()
	return status, nil
}

func currentEdition(v *study.View) (int, error) {
	edition, err := storage.Last[storage.Edition](v.Reader)
	if err != nil || edition == nil {
		return 0, err
	}
	since := storage.After(edition.ThroughOp)
	for _, changed := range []func(*study.View, storage.Filter) (bool, error){
		anyRow[storage.Result], anyRow[storage.MachineMark], anyRow[storage.Replacement], anyRow[storage.PlanVersion],
		anyRow[storage.Outcome], anyRow[storage.OutcomeCorrection], anyRow[storage.Withdrawal],
	} {
		if outdated, err := changed(v, since); outdated || err != nil {
			return 0, err
		}
	}
	return edition.Number, nil
}

func anyRow[T any, P storage.RowPointer[T]](v *study.View, filter storage.Filter) (bool, error) {
	row, err := storage.Last[T, P](v.Reader, filter)
	return row != nil, err
}

func fillAudit(v *study.View, status *Status) error {
	protocol, err := v.Protocol()
	if err != nil {
		return err
	}
	status.LockHash, status.PlanVersion = &protocol.Versions[0].Hash, protocol.Current().Label
	read := v.Runs
	if status.outline {
		read = func() ([]*audit.Run, error) { return outlineRuns(v, protocol) }
	}
	runs, err := read()
	if err != nil {
		return err
	}
	attested := map[string]bool{}
	err = storage.Each(v.Reader, func(row *storage.Attestation) error {
		attested[row.Run] = true
		return nil
	}, storage.Is("kind", audit.CleanSeeding))
	if err != nil {
		return err
	}
	nexts := make([]capture.Next, len(runs))
	for i, run := range runs {
		nexts[i] = capture.NextAt(run, v.Now)
		var held drive.Hold
		if run.Product.Sender() != nil && nexts[i].Item != nil {
			held, err = drive.Held(v, run.ID)
			if err != nil {
				return err
			}
		}
		status.Runs = append(status.Runs, RunStatus{
			Run:         run.ID,
			Product:     run.Product.Name,
			Persona:     run.Script.Battery.Persona.Name,
			SeededAt:    run.SeededAt(),
			Attested:    attested[run.ID] || run.Product.Layer != nil,
			Pasted:      capture.HasPaste(v.Study(), &nexts[i]),
			Driven:      run.Product.Sender() != nil,
			Hold:        held,
			Checkpoints: run.Checkpoints(v.Now),
			Next:        nexts[i],
			ProductID:   run.Product.ID,
			drawn:       run.Script.Battery.Drawn,
		})
	}
	status.Next = capture.MostUrgent(nexts)
	status.Review.count(protocol, runs)
	status.Review.KeyFlags, err = openDoubts(v)
	return err
}

// openDoubts counts the flags that wait for the coordinator, who answers one by
// amending its key, or by publishing it beside the key as it stands.
func openDoubts(v *study.View) (open int, err error) {
	edition, err := storage.Last[storage.Edition](v.Reader)
	if err != nil {
		return 0, err
	}
	flags, err := storage.All[storage.KeyFlag](v.Reader, storage.After(cmp.Or(edition, &storage.Edition{}).ThroughOp))
	if err != nil || len(flags) == 0 {
		return 0, err
	}
	amended, err := storage.All[storage.AmendedCell](v.Reader, storage.After(flags[0].Op))
	for _, flag := range flags {
		if audit.AnswerTo(flag, amended) == nil {
			open++
		}
	}
	return open, err
}

func (load *ReviewLoad) count(protocol *audit.Protocol, runs []*audit.Run) {
	for seat, name := range protocol.People() {
		round, waiting := audit.Owed(runs, audit.Seat(seat))
		load.Queues = append(load.Queues, QueueCount{name, audit.Seat(seat) == audit.Adjudicator, waiting, round})
	}
	for _, run := range runs {
		load.Captured += run.Workload.Captured
		load.Settled += run.Workload.Settled
		if protocol.Grader != nil {
			load.Ungraded += run.Workload.Ungraded
		}
	}
	if protocol.Grader != nil && !protocol.Screening() && load.Settled == load.Captured {
		load.secondLooks = len(report.SecondLooksIn(runs))
	}
	if protocol.Adjudicator == "" {
		_, load.Deadlocked = audit.Owed(runs, audit.Adjudicator)
	}
}

// Outline is Status without the review or the counts of tasks, which take most of the reading. In a
// large study it lets the console show what is due at once.
func Outline(s *study.Study) (Status, error) {
	return study.Query(s, func(v *study.View) (Status, error) { return statusIn(v, true) })
}

// outlineRuns gives runs that are right about the schedule, and know no mark.
func outlineRuns(v *study.View, protocol *audit.Protocol) ([]*audit.Run, error) {
	recorded, errRecorded := v.RecordedItems()
	exact, errExact := storage.All[storage.Record](v.Reader, storage.Unreviewable())
	byRun := map[string][]*storage.Record{}
	for i := range exact {
		byRun[exact[i].Run] = append(byRun[exact[i].Run], &exact[i])
	}
	errReplaced := storage.Each(v.Reader, func(replacement *storage.Replacement) error {
		byRun[replacement.Run] = append(byRun[replacement.Run], replacement.Record())
		return nil
	})
	var runs []*audit.Run
	for _, slot := range protocol.Slots() {
		runs = append(runs, slot.Outline(recorded[slot.ID], byRun[slot.ID]))
	}
	return runs, cmp.Or(errRecorded, errExact, errReplaced)
}
