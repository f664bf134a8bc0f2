package remote

import (
	"net/url"
	"slices"
	"strconv"

	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/review"
	"memaudit/study/audit/review/practice"
	"memaudit/study/refuse"
	"memaudit/study/text/document"
)

// deskPage is built from what review gives a reviewer, and from nothing else.
type deskPage struct {
	Queue review.Queue
	// Cell is nil when nothing waits.
	Cell *review.Blinded
	// Given is the mark that is being revised, if one is.
	Given *review.Judgement
	// Draft is the note and the flag that go with the next mark.
	Draft review.Judgement
	// Skipped travels with every link and form, so the server remembers nothing.
	Skipped []string
}

type markButton struct {
	review.Choice
	NeedsNote, OffersNote bool
}

func buttonsFor(round audit.Round) (buttons []markButton) {
	for _, choice := range review.Choices {
		buttons = append(buttons, markButton{choice, review.NeedsNote(round, choice.Mark), review.OffersNote(round, choice.Mark)})
	}
	return buttons
}

func (p deskPage) Buttons() []markButton { return buttonsFor(p.Cell.Round) }
func (p deskPage) Task() string          { return review.RoundTasks[p.Cell.Round] }
func (p deskPage) Total() int            { return p.Queue.Marked + p.Queue.Waiting }
func (p deskPage) WasSkipped() bool      { return review.Turn(p.Cell.Code, p.Skipped) > 0 }

// To is the address of another of the reviewer's pages.
func (p deskPage) To(page string) string { return address(page, url.Values{"skip": p.Skipped}) }

// Skip is the address of the queue with this cell last.
func (p deskPage) Skip() string {
	others := slices.DeleteFunc(slices.Clone(p.Skipped), func(code string) bool { return code == p.Cell.Code })
	return address("", url.Values{"skip": append(others, p.Cell.Code)})
}

func (v *visit) work() review.InStudy { return review.InStudy{Study: v.study} }

func (v *visit) skipped() []string { return v.r.Form["skip"] }

// judgement is the form's note and flag, without a mark.
func (v *visit) judgement() review.Judgement {
	return review.Judgement{Note: v.field("note"), GaveAway: v.field("gave_away") != ""}
}

// isShown reports whether the form was made for this cell, in this round.
func (v *visit) isShown(cell *review.Blinded) bool {
	return cell != nil && cell.Code == v.field("code") && strconv.Itoa(int(cell.Round)) == v.field("round")
}

// showQueue stays on the cell that the request names while that waits, since a new capture may have come to head the queue.
func showQueue(v *visit) error {
	queue, err := v.work().Queue(v.skipped()...)
	if err != nil {
		return err
	}
	page := deskPage{Queue: queue, Cell: queue.Next, Skipped: v.skipped()}
	if v.field("code") != "" && !v.isShown(page.Cell) {
		err = v.study.Read(func(view *study.View) error {
			_, cells, err := review.WholeQueue(view, v.person.Who)
			if at := slices.IndexFunc(cells, v.isShown); at >= 0 {
				page.Cell = cells[at]
			}
			return err
		})
	}
	if err != nil {
		return err
	}
	if v.isShown(page.Cell) {
		page.Draft = v.judgement()
	}
	return v.show("desk", page)
}

func showMarked(v *visit) error {
	own, err := v.work().Marked(v.field("code"))
	if err != nil {
		return err
	}
	page := deskPage{Cell: own.Blinded, Given: &own.Given, Draft: own.Given, Skipped: v.skipped()}
	if v.isShown(own.Blinded) {
		page.Draft = v.judgement()
	}
	return v.show("desk", page)
}

func choiceOf(key string) (review.Choice, bool) {
	at := slices.IndexFunc(review.Choices, func(choice review.Choice) bool { return choice.Key == key })
	return review.Choices[max(at, 0)], at >= 0
}

func takeMark(v *visit) error {
	choice, chosen := choiceOf(v.field("choice"))
	round, err := strconv.Atoi(v.field("round"))
	code := v.field("code")
	if !chosen || err != nil || code == review.LastMark {
		return errBadForm
	}
	judgement := v.judgement()
	judgement.Mark, judgement.Invented = choice.Mark, choice.Invented
	showAgain := showQueue
	if v.field("revising") == "" {
		err = v.work().ScoreInRound(code, audit.Round(round), judgement)
	} else {
		showAgain, err = showMarked, v.revise(code, judgement)
	}
	if err != nil {
		v.complain(err)
		return showAgain(v)
	}
	v.tell(document.Good, "Saved "+judgement.Grade()+" for "+code+".")
	return v.goTo("", url.Values{"skip": v.skipped()})
}

func (v *visit) revise(code string, judgement review.Judgement) error {
	own, err := v.work().Marked(code)
	if err != nil {
		return err
	}
	if !v.isShown(own.Blinded) {
		return refuse.Because("you have marked %s in another round since that page was shown", code).
			Of(refuse.BadInput).Hint("this is the mark that stands now")
	}
	_, err = v.work().ReviseCell(code, judgement)
	return err
}

func takeFlag(v *visit) error {
	if err := v.work().FlagKey(v.field("code"), v.field("flag")); err != nil {
		v.complain(err)
		return showQueue(v)
	}
	v.tell(document.Good, "Flagged. Now mark the response against the key as it stands.")
	return v.goTo("", url.Values{"skip": v.skipped(), "code": {v.field("code")}, "round": {v.field("round")}})
}

func listMarks(v *visit) error {
	marks, err := v.work().Marks()
	if err != nil {
		return err
	}
	return v.show("marks", struct {
		deskPage
		Marks []review.OwnMark
	}{deskPage{Skipped: v.skipped()}, marks})
}

type practicePage struct {
	deskPage
	Label string
	// At counts from 0. Following is 0 after the last case.
	At, Following int
	Feedback      document.Document
}

func practise(v *visit) error {
	cases, err := practice.Cases()
	if err != nil {
		return err
	}
	at, _ := strconv.Atoi(v.field("case")) // Without a number, it starts at the first.
	at = min(max(at, 0), len(cases)-1)
	page := practicePage{deskPage: deskPage{Cell: &cases[at].Blinded}, Label: practice.Label, At: at, Following: (at + 1) % len(cases)}
	if choice, chosen := choiceOf(v.field("choice")); chosen {
		page.Feedback = cases[at].Judge(choice.Mark).Document()
	}
	return v.show("practice", page)
}
