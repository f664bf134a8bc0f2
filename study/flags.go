package study

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"memaudit/storage"
	"memaudit/study/audit"
	"memaudit/study/refuse"
)

// Flag is a deviation that the program inferred, and that a person may find to be false.
type Flag struct {
	// Number is its place among all the study's deviations, from 1.
	Number int                 `json:"number"`
	Run    string              `json:"run"`
	Item   string              `json:"item"`
	Kind   audit.DeviationKind `json:"kind"`
	Note   string              `json:"note"`
}

// Place names its cell, or its run.
func (f Flag) Place() string { return strings.TrimSuffix(f.Run+"/"+f.Item, "/") }

// Deviations gives those that the filters let through, each with its withdrawal if it has one.
func (v *View) Deviations(only ...storage.Filter) ([]audit.Deviation, error) {
	rows, errRows := storage.All[storage.Deviation](v.Reader, only...)
	withdrawals, err := storage.All[storage.WithdrawnFlag](v.Reader, only...)
	byFlag := map[storage.Stamp]*storage.WithdrawnFlag{}
	for i, w := range withdrawals {
		byFlag[storage.Stamp{Op: w.FlagOp, N: w.FlagN}] = &withdrawals[i]
	}
	deviations := make([]audit.Deviation, len(rows))
	for i, row := range rows {
		deviations[i] = audit.Deviation{Deviation: row, Withdrawn: byFlag[row.Stamp]}
	}
	return deviations, cmp.Or(errRows, err)
}

// Flags lists those that can be withdrawn, the newest first.
func (s *Study) Flags() ([]Flag, error) {
	deviations, err := Query(s, func(v *View) ([]audit.Deviation, error) { return v.Deviations() })
	flags := []Flag{}
	for i, d := range slices.Backward(deviations) {
		if d.Inferred() && d.Withdrawn == nil {
			flags = append(flags, Flag{i + 1, d.Run, d.Item, audit.DeviationKind(d.Kind), d.Note})
		}
	}
	return flags, err
}

// WithdrawFlag records that a flag is false. The flag stays in the log with the reason, and no longer stands on its cell.
func (s *Study) WithdrawFlag(number int, why string) (Flag, error) {
	return Perform(s, func(op *Op) (Flag, error) {
		why = strings.TrimSpace(why)
		if why == "" {
			return Flag{}, refuse.Because("withdrawing a flag needs a reason").Of(refuse.NeedsReason).
				Hint("say why it is false, with --why TEXT; the report quotes it")
		}
		deviations, err := op.Deviations()
		if err != nil {
			return Flag{}, err
		}
		if number < 1 || number > len(deviations) {
			return Flag{}, refuse.Because("there is no flag %d", number).Of(refuse.CommandLine).Hint("`memaudit flags` lists them")
		}
		d := deviations[number-1]
		switch {
		case d.Withdrawn != nil:
			return Flag{}, refuse.Because("%s has withdrawn flag %d already", d.Withdrawn.Actor, number).Of(refuse.Unchanged).
				Hint("if that was wrong, log a deviation to say so")
		case !d.Inferred():
			return Flag{}, refuse.Because("deviation %d only states what was recorded (%s), so it cannot be withdrawn", number, d.Note).
				Of(refuse.NotAllowed).Hint("a replacement mends a wrong sending time; for anything else, log a deviation that explains it")
		}
		flag := Flag{number, d.Run, d.Item, audit.DeviationKind(d.Kind), d.Note}
		op.Log("unflag", fmt.Sprintf("%s, flag %d", flag.Place(), number))
		return flag, op.Tx.Add(&storage.WithdrawnFlag{Run: d.Run, Item: d.Item, FlagOp: d.Op, FlagN: d.N, Why: why, At: op.Now, Actor: op.Actor})
	})
}
