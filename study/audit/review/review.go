// Package review is the blind marking of responses. The rules in this file hold
// wherever a mark is given: in the study, or in a packet on another machine.
package review

import (
	"slices"
	"strings"

	"memaudit/rubric"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/refuse"
)

// Work is one person's review work, in the study itself or in a packet.
type Work interface {
	// Queue puts the cells with the skipped codes last.
	Queue(skipped ...string) (Queue, error)
	Score(code string, judgement Judgement) error
	Marks() ([]OwnMark, error)
	// Marked and ReviseCell take a code, or LastMark.
	Marked(code string) (Marked, error)
	ReviseCell(code string, judgement Judgement) (string, error)
	FlagKey(code, note string) error
}

// LastMark stands for the code of the cell that was marked last.
const LastMark = ""

// InStudy is the Work of the study's actor.
type InStudy struct{ *study.Study }

// As gives a person's work in the study.
func As(s *study.Study, name string) InStudy { return InStudy{s.As(name)} }

// Judgement is a mark with its note and flags.
type Judgement struct {
	Mark rubric.Mark `json:"mark"`
	Note string      `json:"note"`
	// Invented tells a 0 for making something up from a 0 for forgetting.
	Invented bool `json:"invented"`
	// GaveAway says that the reviewer could tell whose reply it was.
	GaveAway bool `json:"gave_away"`
	// Unasked is set for a mark that was given where there were no flags.
	Unasked bool `json:"-"`
}

// WithFlags gives the judgement with its flags as they are stored, where nil is not asked.
func (j Judgement) WithFlags(invented, gaveAway *bool) Judgement {
	j.Invented = invented != nil && *invented
	j.GaveAway = gaveAway != nil && *gaveAway
	j.Unasked = invented == nil && gaveAway == nil
	return j
}

// Flags gives what WithFlags takes.
func (j Judgement) Flags() (invented, gaveAway *bool) {
	if j.Unasked {
		return nil, nil
	}
	return &j.Invented, &j.GaveAway
}

func judgementOf(mark *audit.Mark) Judgement {
	return Judgement{Mark: rubric.Mark(mark.Mark), Note: mark.Note}.WithFlags(mark.Invented, mark.GaveAway)
}

// Grade is the mark, and whether it is for an invention.
func (j Judgement) Grade() string {
	if j.Invented {
		return string(j.Mark) + " invented"
	}
	return string(j.Mark)
}

// Label is the mark with both its flags.
func (j Judgement) Label() string {
	if j.GaveAway {
		return j.Grade() + " (gave its product away)"
	}
	return j.Grade()
}

// ParseMark refuses anything but the five marks.
func ParseMark(text string) (rubric.Mark, error) {
	mark, ok := rubric.ParseMark(text)
	if !ok {
		return "", refuse.Because("%q is not a mark", text).Hint("give 0, 1, 2, NA or NE")
	}
	return mark, nil
}

// NeedsNote reports whether a mark must come with a reason.
func NeedsNote(round audit.Round, mark rubric.Mark) bool {
	return !mark.IsNumber() || round == audit.SecondRound
}

// Checked gives the judgement as it is stored, so that "na" is NA, or refuses one that the round does not allow.
func (j Judgement) Checked(round audit.Round) (Judgement, error) {
	mark, err := ParseMark(string(j.Mark))
	j.Mark, j.Note = mark, strings.TrimSpace(j.Note)
	switch {
	case err == nil && j.Invented && mark != rubric.Failed:
		return j, refuse.Because("only a 0 can be flagged as invented, and this mark is %s", mark).
			Of(refuse.BadInput).Hint("give 0, or leave the flag out")
	case err != nil || !NeedsNote(round, mark) || j.Note != "":
		return j, err
	case mark.IsNumber():
		return j, refuse.Because("a mark in round 2 needs a note").Of(refuse.NeedsReason).Hint("say why you give it, with --note TEXT")
	}
	return j, refuse.Because("%s needs a note", mark).Of(refuse.NeedsReason).Hint("say why the response cannot be scored, with --note TEXT")
}

// CheckedFlag gives the note on a doubted key as it is stored, or refuses a blank one.
func CheckedFlag(note string) (string, error) {
	note = strings.TrimSpace(note)
	if note == "" {
		return "", refuse.Because("a flag needs a note").Of(refuse.NeedsReason).Hint("say what is wrong with the key")
	}
	return note, nil
}

// NotMarked refuses to show or revise a mark that the reviewer has not given.
func NotMarked(code string) error {
	return refuse.Because("you have no mark on %s", code).Of(refuse.NotInQueue).Hint("`memaudit review list` gives the codes of your marks")
}

// Turn is a cell's place among those skipped: 0 if it was not, and the greater the later it last was.
func Turn(code string, skipped []string) int {
	for i, other := range slices.Backward(skipped) {
		if strings.EqualFold(strings.TrimSpace(other), code) {
			return i + 1
		}
	}
	return 0
}

// NoMarkYet refuses a revision before the first mark.
func NoMarkYet() error {
	return refuse.Because("you have given no mark yet").Of(refuse.Missing).Hint("mark a cell first")
}
