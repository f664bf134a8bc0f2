package bundle

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"memaudit/rubric"
	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/forecasting"
	"memaudit/study/publish"
	"memaudit/study/release"
	"memaudit/study/text/words"
)

// writer puts a study's rows into a bundle.
type writer struct {
	folder
	disclosed
	// before are the options of the edition before.
	options, before Options
	tokens          map[string]string
	names           storage.Names
	check           *storage.Check
	private         *privacy
	// screened is what a person was shown of the study at the entry screenedAt, or nil.
	screened   *Screening
	screenedAt int64
	// unsettled holds the cells whose marks stay back.
	unsettled map[string]bool
	inReview  int
	rendered  []string
	// typed holds the words of the notes that leave, while names are to be hidden.
	typed strings.Builder
	// hidden are the names that pseudonyms stand for.
	hidden []string

	lastOp, editionOp int64
}

// writeRows puts what may leave into the folder and, as a check would read it there, into the replica.
func (w *writer) writeRows(v *study.View, replica *storage.Replica, progress study.Progress) error {
	w.names, w.tokens = v.Study().Names(), map[string]string{}
	w.private = newPrivacy(v)
	w.private.hidesNotes = slices.Contains(w.options.Withhold, PrivateNotes)
	if err := cmp.Or(w.checkScreened(v), w.describe(v), w.writeEvidence(v), w.listPeople(v)); err != nil {
		return err
	}
	tables := storage.Tables()
	for i, table := range tables {
		progress(float64(i) / float64(len(tables)))
		err := relay(
			func(emit func(storage.RawRow)) error { return w.writeTable(v, table, emit) },
			func(row storage.RawRow) error { return w.store(replica, row) })
		if err != nil {
			return err
		}
	}
	return relay(func(emit func(storage.Entry)) error {
		return w.write(ledgerFile, func(out io.Writer) error {
			return w.check.Ledger(v.Reader, func(entry storage.Entry) error {
				named := entry
				named.Actor = w.nameOf(w.token(entry.Actor))
				emit(named)
				return w.writeEntry(out, entry)
			})
		})
	}, replica.AddEntry)
}

func (w *writer) describe(v *study.View) error {
	protocol, err := v.Protocol()
	if err != nil {
		return err
	}
	editions, err := storage.Count[storage.Edition](v.Reader)
	if err != nil {
		return err
	}
	w.about = description{Version: release.Version(), Format: storage.Format(), Rendering: rendering, OpenPairs: []rubric.Pair{}, Edition: publish.Edition{
		Number: editions + 1, At: v.Now, Entries: v.Head.Seq, Head: v.Head.Hash,
		Publication: w.options.Publication, Pseudonyms: w.options.Pseudonyms, Withheld: []publish.Withheld{},
	}}
	if w.private.hidesNotes {
		w.about.NotesWhy = w.options.Why
	}
	if w.options.Pseudonyms {
		w.typed.WriteString(string(words.PhraseOf(w.options.Summary)))
	}
	if protocol.Forecasting != nil {
		if w.about.ResolvedBy, err = forecasting.ResolvedBy(v, protocol.Forecasting); err != nil {
			return err
		}
		if w.about.Totals, err = forecasting.TotalsOf(v); err != nil {
			return err
		}
	}
	w.unsettled = map[string]bool{}
	// One run at a time, since the study would keep all of them in memory beside the replica's.
	for _, slot := range protocol.Slots() {
		rows, err := v.RowsOf(slot.ID)
		if err != nil {
			return err
		}
		run := slot.Evaluate(rows)
		for i := range run.Steps {
			step := &run.Steps[i]
			if step.Settled() {
				continue
			}
			w.unsettled[run.CellID(step)] = true
			if step.Waiting != 0 {
				w.inReview++
			}
			if pair, both := step.FirstPair(); both {
				w.about.OpenPairs = append(w.about.OpenPairs, pair)
			}
			w.about.OpenRevisions += step.Revisions
		}
	}
	// Sorted, so that their order does not point to their cells.
	slices.SortFunc(w.about.OpenPairs, func(a, b rubric.Pair) int { return slices.Compare(a[:], b[:]) })
	w.before, err = LastOptions(v)
	if err != nil {
		return err
	}
	w.lastOp, err = v.LastOp()
	return err
}

// disclose gives a stored row as it leaves.
func (w *writer) disclose(row storage.RawRow) storage.RawRow {
	switch table := row.Layout.Table; {
	case !row.Layout.Leaves,
		table == plansTable && w.options.Pseudonyms,
		(table == marksTable || table == machineTable) && w.unsettled[textOf(row, "run")+"/"+textOf(row, "item")]:
		return row.Withheld()
	}
	leaving := w.private.disclose(row, w.options.publishes)
	if leaving.why == privateNote && !leaving.exposed {
		w.about.WithheldNotes++
	}
	return leaving.RawRow
}

func (w *writer) writeTable(v *study.View, table string, published func(storage.RawRow)) error {
	var line []byte
	err := w.write(rowsFile(table), func(out io.Writer) error {
		return v.EachRaw(table, func(row storage.RawRow) error {
			w.check.Row(row)
			row = w.disclose(row)
			if !row.IsWithheld() {
				w.keepTyped(row)
				published(row.Clone().Rename(w.token))
			}
			line = append(row.AppendJSON(line[:0], w.token), '\n')
			_, err := out.Write(line)
			return cmp.Or(err, w.private.err)
		})
	})
	if err != nil || line != nil {
		return err
	}
	delete(w.sums, rowsFile(table))
	return os.Remove(filepath.Join(w.path, rowsFile(table)))
}

func (w *writer) writeEntry(out io.Writer, entry storage.Entry) error {
	entry.Actor = w.token(entry.Actor)
	return json.NewEncoder(out).Encode(entry)
}

// writeTail continues the ledger to the edition's own entry. Whatever others
// wrote during the export is no part of this edition, and appears as hashes.
func (w *writer) writeTail(v *study.View) error {
	var entries bytes.Buffer
	var ops []int64
	reached := errors.New("reached the edition")
	err := v.EachEntry(func(entry storage.Entry) error {
		ops = append(ops, entry.Op)
		if err := w.writeEntry(&entries, entry); err != nil || entry.Op != w.editionOp {
			return err
		}
		return reached
	}, storage.EntriesAfter(w.about.Entries))
	if !errors.Is(err, reached) {
		return cmp.Or(err, errors.New("the edition's ledger entry is missing"))
	}
	for _, table := range storage.Tables() {
		var lines []byte
		for _, op := range ops {
			err := v.EachRaw(table, func(row storage.RawRow) error {
				if op != w.editionOp {
					row = row.Withheld()
				}
				lines = append(row.AppendJSON(lines, w.token), '\n')
				return nil
			}, storage.Is("op", op))
			if err != nil {
				return err
			}
		}
		if err := w.extend(rowsFile(table), lines); err != nil {
			return err
		}
	}
	return w.extend(ledgerFile, entries.Bytes())
}
