package audit

import "memaudit/storage"

// Mark is a reviewer's mark as a run holds it.
type Mark struct {
	storage.Stamp
	Item string
	*Verdict
}

// Verdict is who gave which mark. A large study has few that differ, so its marks share them.
type Verdict struct {
	Round, Seat       int
	Actor, Mark, Note string
	// The flags are nil where the reviewer had no way to give them.
	Invented, GaveAway *bool
}

// MarkOf gives a stored mark a verdict of its own.
func MarkOf(row *storage.Mark) *Mark { return Verdicts{}.MarkOf(row) }

// Verdicts keeps one copy of each.
type Verdicts map[Verdict]*Verdict

// MarkOf keeps no reference to row.
func (known Verdicts) MarkOf(row *storage.Mark) *Mark {
	verdict := Verdict{row.Round, row.Seat, row.Actor, row.Mark, row.Note, sharedFlag(row.Invented), sharedFlag(row.GaveAway)}
	shared := known[verdict]
	if shared == nil {
		shared = new(verdict)
		known[verdict] = shared
	}
	return &Mark{row.Stamp, row.Item, shared}
}

var flagSet, flagClear = new(true), new(false)

// sharedFlag makes equal flags equal as pointers.
func sharedFlag(flag *bool) *bool {
	switch {
	case flag == nil:
		return nil
	case *flag:
		return flagSet
	}
	return flagClear
}
