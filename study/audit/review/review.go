// Package review is the blind marking of responses. The rules in this file hold
// wherever a mark is given: in the study, or in a packet on another machine.
package review

import (
	"strings"

	"memaudit/rubric"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/refuse"
)

// Work is one person's review work, in the study itself or in a packet.
type Work interface {
	Queue() (Queue, error)
	Score(code string, judgement Judgement) error
	LastMarked() (LastMarked, error)
	Revise(judgement Judgement) (code string, err error)
	FlagKey(code, note string) error
}

// InStudy is the Work of the study's actor.
type InStudy struct{ *study.Study }

// As gives a person's work in the study.
func As(s *study.Study, name string) InStudy { return InStudy{s.As(name)} }

// Judgement is a mark with its note.
type Judgement struct {
	Mark rubric.Mark `json:"mark"`
	Note string      `json:"note"`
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
	j = Judgement{mark, strings.TrimSpace(j.Note)}
	switch {
	case err != nil || !NeedsNote(round, mark) || j.Note != "":
		return j, err
	case mark.IsNumber():
		return j, refuse.Because("a mark in round 2 needs a note").Hint("say why you give it, with --note TEXT")
	}
	return j, refuse.Because("%s needs a note", mark).Hint("say why the response cannot be scored, with --note TEXT")
}

// CheckedFlag gives the note on a doubted key as it is stored, or refuses a blank one.
func CheckedFlag(note string) (string, error) {
	note = strings.TrimSpace(note)
	if note == "" {
		return "", refuse.Because("a flag needs a note").Hint("say what is wrong with the key")
	}
	return note, nil
}

// NoMarkYet refuses a revision before the first mark.
func NoMarkYet() error { return refuse.Because("you have given no mark yet").Hint("mark a cell first") }
