package study

import (
	"cmp"

	"memaudit/storage"
	"memaudit/study/audit"
)

// loadRows reads the rows that decide runs, by run.
func loadRows(r *storage.Reader, filters ...storage.Filter) (rowsByRun, error) {
	marks, err := loadMarks(r, filters)
	return loadBesideMarks(r, filters, func() (map[string][]*audit.Mark, error) { return marks, err })
}

func (v *View) loadAllRows() (rowsByRun, error) {
	return loadBesideMarks(v.Reader, []storage.Filter{storage.Through(v.lastOp)}, Meanwhile(v, loadMarks))
}

// Meanwhile starts a load on another connection, and so on another core. The caller must await it.
// Its filters end at lastOp, up to which rows never change, so it agrees with the view.
func Meanwhile[T any](v *View, load func(*storage.Reader, []storage.Filter) (T, error)) (await func() (T, error)) {
	var loaded T
	done := make(chan error, 1)
	go func() {
		done <- v.study.db.Read(func(r *storage.Reader) (err error) {
			loaded, err = load(r, []storage.Filter{storage.Through(v.lastOp)})
			return err
		})
	}()
	return func() (T, error) {
		err := <-done
		return loaded, err
	}
}

func loadMarks(r *storage.Reader, filters []storage.Filter) (map[string][]*audit.Mark, error) {
	names, verdicts, byRun := sharedNames{}, audit.Verdicts{}, map[string][]*audit.Mark{}
	return byRun, storage.Each(r, func(row *storage.Mark) error {
		names.share(&row.Item)
		byRun[row.Run] = append(byRun[row.Run], verdicts.MarkOf(row))
		return nil
	}, filters...)
}

func loadBesideMarks(r *storage.Reader, filters []storage.Filter,
	awaitMarks func() (map[string][]*audit.Mark, error)) (rowsByRun, error) {
	names, byRun := sharedNames{}, rowsByRun{}
	err := cmp.Or(
		storage.Each(r, func(row *storage.Record) error {
			names.share(&row.Run, &row.Item, &row.Actor)
			return keep(&byRun.of(row.Run).Records, row)
		}, filters...),
		storage.Each(r, func(row *storage.MachineMark) error {
			names.share(&row.Run, &row.Item, &row.Reason)
			return keep(&byRun.of(row.Run).MachineMarks, row)
		}, filters...),
		storage.Each(r, func(row *storage.Draw) error { return keep(&byRun.of(row.Run).Draws, row) }, filters...),
		storage.Each(r, func(row *storage.AmendedCell) error { return keep(&byRun.of(row.Run).Amended, row) }, filters...),
		storage.Each(r, func(row *storage.Correction) error { return keep(&byRun.of(row.Run).Corrections, row) }, filters...),
		storage.Each(r, func(row *storage.Replacement) error { return keep(&byRun.of(row.Run).Replacements, row) }, filters...),
	)
	marks, errMarks := awaitMarks()
	for run, own := range marks {
		byRun.of(run).Marks = own
	}
	return byRun, cmp.Or(err, errMarks)
}

type rowsByRun map[string]*audit.Rows

func (all rowsByRun) of(run string) *audit.Rows {
	if all[run] == nil {
		all[run] = new(audit.Rows)
	}
	return all[run]
}

// keep copies the row, which its reader reuses.
func keep[T any](list *[]*T, row *T) error {
	*list = append(*list, new(*row))
	return nil
}

// sharedNames keeps one copy of the few names that a large study repeats many thousand times.
type sharedNames map[string]string

func (known sharedNames) share(texts ...*string) {
	for _, text := range texts {
		if shared, ok := known[*text]; ok {
			*text = shared
		} else {
			known[*text] = *text
		}
	}
}
