package study

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"time"

	"memaudit/storage"
	"memaudit/study/audit"
)

// View is one consistent state of the study, with one clock reading.
type View struct {
	*storage.Reader
	// Now is the study's time, in whole seconds. In a rehearsal it is ahead of
	// real time by Offset.
	Now    time.Time
	Offset time.Duration
	Head   storage.Entry
	study  *Study
	lastOp int64
	runs   []*audit.Run
	// found holds the runs that have been asked for, by the name given.
	found map[string]*audit.Run
}

// Read runs read on a view, and blocks no writer.
func (s *Study) Read(read func(*View) error) error {
	return explain(s.Path(), s.db.Read(func(r *storage.Reader) error {
		view, err := s.newView(r)
		if err != nil {
			return err
		}
		return read(view)
	}))
}

// ReadRaw is Read for a file that may be too damaged to give a view.
func (s *Study) ReadRaw(read func(*storage.Reader) error) error { return s.db.Read(read) }

// Query is Read for a result.
func Query[T any](s *Study, read func(*View) (T, error)) (result T, err error) {
	err = s.Read(func(v *View) (err error) {
		result, err = read(v)
		return err
	})
	return result, err
}

func (s *Study) newView(r *storage.Reader) (v *View, err error) {
	v = &View{Reader: r, study: s, found: map[string]*audit.Run{}}
	v.Head, err = r.Head()
	if err != nil {
		return nil, err
	}
	v.lastOp, err = r.LastOp()
	if err != nil {
		return nil, err
	}
	err = storage.Each(r, func(advance *storage.ClockAdvance) error {
		v.Offset += time.Duration(advance.Seconds) * time.Second
		return nil
	})
	v.Now = s.clock().UTC().Truncate(time.Second).Add(v.Offset)
	return v, err
}

// Study is the handle that the view was made from.
func (v *View) Study() *Study { return v.study }

// Op is one operation: one transaction, one clock reading, one ledger entry.
type Op struct {
	*View
	Tx    *storage.Tx
	Actor string
	// changed holds each run that the operation touched, as it was and as it is.
	changed map[string]runChange
	logged  bool
	// milestone, if set, names the automatic backup to take once the operation is stored.
	milestone string
}

type runChange struct{ before, after *audit.Run }

// Log says what the ledger entry will read. It must not give away a mark or a
// participant. An operation that logs nothing must add nothing.
func (op *Op) Log(kind, subject string) {
	op.logged = true
	logEntry(op.Tx, op.Now, op.Actor, kind, subject)
}

// Do runs one operation. If work fails, nothing is stored.
func (s *Study) Do(work func(*Op) error) error { return s.do(s.db.Write, work) }

func (s *Study) do(write func(func(*storage.Tx) error) error, work func(*Op) error) error {
	var done *Op
	err := write(s.operation(func(op *Op) error {
		done = op
		return work(op)
	}))
	if err == nil && done.logged {
		s.backUp(done.milestone)
	}
	return explain(s.Path(), err)
}

// DoBulk is Do for very many rows about participants, which it stages without
// blocking anyone. They count only once finish has logged the operation.
func (s *Study) DoBulk(rows iter.Seq2[storage.Row, error], finish func(*Op) error) error {
	return s.do(func(finish func(*storage.Tx) error) error { return s.db.Bulk(rows, finish) }, finish)
}

func (s *Study) operation(work func(*Op) error) func(*storage.Tx) error {
	return func(tx *storage.Tx) error {
		view, err := s.newView(tx.Reader)
		if err != nil {
			return err
		}
		op := &Op{View: view, Tx: tx, Actor: s.actor, changed: map[string]runChange{}}
		overruled, err := op.checkClock()
		if err != nil {
			return err
		}
		if err := work(op); err != nil || !op.logged {
			return err
		}
		if overruled != "" {
			if err := op.Deviate("", "", audit.ClockOverruled, overruled); err != nil {
				return err
			}
		}
		if err := op.storeDraws(); err != nil {
			return err
		}
		return op.storeResults()
	}
}

// Run gives a run as it stands in this operation.
func (op *Op) Run(id string) (*audit.Run, error) {
	if change, ok := op.changed[id]; ok {
		return change.after, nil
	}
	run, err := op.View.Run(id)
	if err != nil {
		return nil, err
	}
	return op.Current(run), nil
}

// Current gives a run of the view with what this operation has added to it.
func (op *Op) Current(run *audit.Run) *audit.Run {
	if change, ok := op.changed[run.ID]; ok {
		return change.after
	}
	return run
}

// Advance notes that the operation has added rows to a run, and gives the items that the protocol skips for it.
// The operation copies a run once, and from then on changes that copy in place: only the view's runs stay as they were.
func (op *Op) Advance(run *audit.Run, rows audit.Rows) (after *audit.Run, skipped []*audit.Step) {
	if _, owned := op.changed[run.ID]; !owned {
		op.Replace(run, run.Copy())
	}
	after = op.Current(run)
	return after, after.Add(rows)
}

// Replace notes a run's new state, which becomes the operation's own; before is nil for a run that is new.
func (op *Op) Replace(before, after *audit.Run) {
	if earlier, ok := op.changed[after.ID]; ok {
		before = earlier.before
	}
	op.changed[after.ID] = runChange{before, after}
}

// storeDraws appends a row for each cell whose place in a sampled review has become certain, so that nothing else needs the secret.
func (op *Op) storeDraws() (err error) {
	var keys []storage.SampleKey
	for _, id := range slices.Sorted(maps.Keys(op.changed)) {
		run := op.changed[id].after
		if !run.Protocol.Sampled() {
			return nil
		}
		if keys == nil {
			if keys, err = storage.All[storage.SampleKey](op.Reader); err != nil {
				return err
			}
		}
		due := run.DrawsDue(keys)
		// Stored as they are drawn, the rows would give the order away.
		slices.SortFunc(due, func(a, b *storage.Draw) int { return cmp.Compare(a.Item, b.Item) })
		for _, draw := range due {
			if err := op.Tx.Add(draw); err != nil {
				return err
			}
		}
		op.Advance(run, audit.Rows{Draws: due})
	}
	return nil
}

// storeResults appends a row for each cell whose standing changed, so that the
// views can select results without knowing a rule.
func (op *Op) storeResults() error {
	for _, id := range slices.Sorted(maps.Keys(op.changed)) {
		change := op.changed[id]
		if was, is := change.before, change.after.Workload; was != nil && is.Settled > was.Workload.Settled && is.Settled == is.Captured {
			op.BackUpAfter()
		}
		cells := change.after.Cells()
		for i := range cells {
			cell := &cells[i]
			var was audit.Outcome
			if step := change.before.Step(cell.ID); step != nil {
				was = step.Outcome
			}
			if cell.Outcome == was {
				continue
			}
			if err := op.Tx.Add(ResultRow(id, cell.ID, cell.Outcome)); err != nil {
				return err
			}
		}
	}
	return nil
}

// ResultRow is how a cell's outcome is stored.
func ResultRow(run, item string, outcome audit.Outcome) *storage.Result {
	result := &storage.Result{
		Run:       run,
		Item:      item,
		Status:    string(outcome.Mark.Status()),
		Cause:     string(outcome.Cause),
		SettledBy: string(outcome.SettledBy),
		Invented:  outcome.Invented.Stored(),
	}
	if points, ok := outcome.Mark.Points(); ok {
		result.Points = new(int64(points))
	}
	return result
}

// Perform is Do for an operation that gives a result.
func Perform[T any](s *Study, work func(*Op) (T, error)) (result T, err error) {
	err = s.Do(func(op *Op) (err error) {
		result, err = work(op)
		return err
	})
	return result, err
}
