package study

import (
	"cmp"
	"maps"
	"slices"

	"memaudit/storage"
	"memaudit/study/audit"
)

// loadRows reads the rows that decide runs, by run.
func loadRows(r *storage.Reader, filters ...storage.Filter) (map[string]audit.Rows, error) {
	marks, err := loadMarks(r, filters)
	return loadBesideMarks(r, filters, func() (map[string][]*audit.Mark, error) { return marks, err })
}

func (v *View) loadAllRows() (map[string]audit.Rows, error) {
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
	awaitMarks func() (map[string][]*audit.Mark, error)) (map[string]audit.Rows, error) {
	names := sharedNames{}
	records, errRecords := loadByRun(r, filters, func(row *storage.Record) string {
		names.share(&row.Run, &row.Item, &row.Actor)
		return row.Run
	})
	amended, errAmended := loadByRun(r, filters, func(row *storage.AmendedCell) string { return row.Run })
	corrections, errCorrections := loadByRun(r, filters, func(row *storage.Correction) string { return row.Run })
	replacements, errReplacements := loadByRun(r, filters, func(row *storage.Replacement) string { return row.Run })
	graded, errGraded := loadByRun(r, filters, func(row *storage.MachineMark) string {
		names.share(&row.Run, &row.Item, &row.Reason)
		return row.Run
	})
	marks, errMarks := awaitMarks()
	byRun := map[string]audit.Rows{}
	for _, run := range slices.Concat(keysOf(records), keysOf(marks), keysOf(amended), keysOf(corrections), keysOf(replacements),
		keysOf(graded)) {
		byRun[run] = audit.Rows{
			Records: records[run], Replacements: replacements[run], Marks: marks[run], Amended: amended[run], Corrections: corrections[run],
			MachineMarks: graded[run],
		}
	}
	return byRun, cmp.Or(errRecords, errAmended, errCorrections, errReplacements, errGraded, errMarks)
}

func keysOf[V any](m map[string]V) []string { return slices.Collect(maps.Keys(m)) }

func loadByRun[T any, P storage.RowPointer[T]](r *storage.Reader, filters []storage.Filter,
	runOf func(*T) string) (map[string][]*T, error) {
	byRun := map[string][]*T{}
	return byRun, storage.Each[T, P](r, func(reused *T) error {
		row := new(*reused)
		run := runOf(row)
		byRun[run] = append(byRun[run], row)
		return nil
	}, filters...)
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
