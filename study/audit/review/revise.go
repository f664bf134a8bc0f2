package review

import (
	"cmp"
	"slices"
	"strings"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/refuse"
	"memaudit/study/text/words"
)

// Marked is a cell with the reviewer's own mark.
type Marked struct {
	*Blinded
	Given Judgement `json:"given"`
}

// OwnMark is a line in the list of a reviewer's marks. It does not say whether the mark
// can still change, since that would tell how the other reviewer marked.
type OwnMark struct {
	Code  string      `json:"code"`
	Round audit.Round `json:"round"`
	Judgement
	// Prompt and Response are only the openings, to know the cell by.
	Prompt   string `json:"prompt"`
	Response string `json:"response"`
}

// Line gives the cell as the list shows it.
func (m Marked) Line() OwnMark {
	return OwnMark{m.Code, m.Round, m.Given, opening(m.Prompt), opening(m.Response)}
}

func opening(text string) string {
	const most = 120
	valid := string([]rune(text))
	return words.Shortened(strings.Join(strings.Fields(valid), " "), most)
}

// given is a standing mark, with its cell.
type given struct {
	study.Place
	mark *audit.Mark
}

// latestBy gives a person's standing mark in the last round in which they marked a cell, or nil.
func latestBy(step *audit.Step, seat audit.Seat, name string) *audit.Mark {
	for round := audit.Adjudication; round >= audit.FirstRound; round-- {
		if mark := step.MarkBy(round, seat); mark != nil && strings.EqualFold(mark.Actor, name) {
			return mark
		}
	}
	return nil
}

// Marks lists the actor's standing marks, one for each cell, the newest first.
func (s InStudy) Marks() ([]OwnMark, error) {
	return study.Query(s.Study, func(v *study.View) ([]OwnMark, error) {
		seat, name, err := SeatOf(v, s.Actor())
		if err != nil {
			return nil, err
		}
		runs, err := v.Runs()
		if err != nil {
			return nil, err
		}
		var all []given
		for _, run := range runs {
			for i := range run.Steps {
				if mark := latestBy(&run.Steps[i], seat, name); mark != nil {
					all = append(all, given{study.Place{Run: run, Step: &run.Steps[i]}, mark})
				}
			}
		}
		// The order of the runs would group the cells by product.
		slices.SortFunc(all, func(a, b given) int {
			return cmp.Or(cmp.Compare(b.mark.Op, a.mark.Op), cmp.Compare(b.mark.N, a.mark.N))
		})
		lines := make([]OwnMark, len(all))
		for i, own := range all {
			blinded, err := blind(v, own.Place, audit.Round(own.mark.Round))
			if err != nil {
				return nil, err
			}
			lines[i] = Marked{blinded, judgementOf(own.mark)}.Line()
		}
		return lines, nil
	})
}

// givenBy finds a person's mark on the cell with a code, or with LastMark the one that they gave last.
func givenBy(v *study.View, name, code string) (given, error) {
	seat, name, err := SeatOf(v, name)
	if err != nil {
		return given{}, err
	}
	if code == LastMark {
		return givenLast(v, name)
	}
	cell, err := findCell(v.Reader, v.Run, code)
	if err != nil {
		return given{}, err
	}
	mark := latestBy(cell.Step, seat, name)
	if mark == nil {
		return given{}, NotMarked(code)
	}
	return given{cell, mark}, nil
}

func givenLast(v *study.View, name string) (given, error) {
	last, err := storage.Last[storage.Mark](v.Reader, storage.Is("actor", name))
	if err != nil {
		return given{}, err
	}
	if last == nil {
		return given{}, NoMarkYet()
	}
	run, err := v.Run(last.Run)
	if _, withdrawn := refuse.As(err); err != nil && !withdrawn {
		return given{}, err
	}
	if step := run.Step(last.Item); step != nil {
		standing := step.MarkBy(audit.Round(last.Round), audit.Seat(last.Seat))
		if standing != nil && standing.Stamp == last.Stamp {
			return given{study.Place{Run: run, Step: step}, standing}, nil
		}
	}
	return given{}, refuse.Because("your last mark was set aside: the response was replaced, or an amendment changed its cell").
		Of(refuse.Missing).Hint("go on with your queue")
}

// checkRevisable has one refusal for every cause: the cause would tell whether the other reviewer agreed.
func (g given) checkRevisable(v *study.View) error {
	edition, err := storage.Last[storage.Edition](v.Reader)
	if err != nil {
		return err
	}
	published := edition != nil && g.Step.Settled() && g.Step.LastMark().Op <= edition.ThroughOp
	if published || g.Step.Correction != nil || g.Step.HasMarkAfter(audit.Round(g.mark.Round)) {
		return refuse.Because("your mark can no longer be revised: the next round has a mark, or the cell has been published or corrected").
			Of(refuse.NotAllowed).Hint("if the settled mark is wrong, ask the analyst for a correction")
	}
	return nil
}

// Marked shows the actor a cell that they have marked.
func (s InStudy) Marked(code string) (Marked, error) {
	return study.Query(s.Study, func(v *study.View) (Marked, error) {
		own, err := givenBy(v, s.Actor(), code)
		if err != nil {
			return Marked{}, err
		}
		blinded, err := card(v, own.Place, audit.Round(own.mark.Round))
		return Marked{blinded, judgementOf(own.mark)}, err
	})
}

// ReviseCell appends a new mark in place of the actor's own, and gives the cell's code.
func (s InStudy) ReviseCell(code string, judgement Judgement) (string, error) {
	return study.Perform(s.Study, func(op *study.Op) (string, error) {
		own, err := givenBy(op.View, op.Actor, code)
		if err != nil {
			return "", err
		}
		round := audit.Round(own.mark.Round)
		checked, err := judgement.Checked(round)
		if err != nil {
			return "", err
		}
		if err := own.checkRevisable(op.View); err != nil {
			return "", err
		}
		if checked != judgementOf(own.mark) {
			err = addMark(op, own.Place, "revision", round, audit.Seat(own.mark.Seat), own.mark.Actor, checked)
		}
		return own.Step.Record.Code, err
	})
}
