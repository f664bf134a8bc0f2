package tui

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"memaudit/rubric"
	"memaudit/study/audit"
	"memaudit/study/audit/review"
	"memaudit/tui/widget"
)

// aids are the keys that help with a mark. They have a line of their own, as the marks fill the footer.
func (r *reviewPage) aids() []action {
	cell := r.desk.cell
	if cell == nil {
		return nil
	}
	aids := []action{
		on("t", "all it was told", func(env) effect { return display("All that the persona had told by then", cell.ToldSoFar()) }),
		on("n", "note", func(env) effect { return r.note(cell) }),
		does("w", "I can tell whose", func() {
			r.redraft(cell, func(draft *review.Judgement) { draft.GaveAway = !draft.GaveAway })
		}),
	}
	if r.revising != nil {
		return aids
	}
	aids = append(aids, on("s", "skip", r.skip))
	if r.queue.Marked > 0 {
		aids = append(aids, on("m", "my marks", r.listMarks))
	}
	return aids
}

func (r *reviewPage) redraft(cell *review.Blinded, change func(*review.Judgement)) {
	if r.drafts == nil {
		r.drafts = map[string]review.Judgement{}
	}
	draft := r.drafts[cell.Code]
	change(&draft)
	r.drafts[cell.Code] = draft
}

func (r *reviewPage) note(cell *review.Blinded) effect {
	note := r.drafts[cell.Code].Note
	return askBelow(r.desk.view, "Note", func() effect {
		r.redraft(cell, func(draft *review.Judgement) { draft.Note = strings.TrimSpace(note) })
		return all(pop, succeed("Now give the mark, which saves the note with it."))
	}, field("Your note", "It is published with your mark.", &note))
}

func (r *reviewPage) skip(env) effect {
	if r.queue.Waiting == 1 {
		return warn("This is the only response that waits for you now.")
	}
	code := r.desk.cell.Code
	r.skipped = append(r.skipped, code)
	return all(r.clearDesk, refreshScreen, succeed("Skipped %s. It comes back after the others.", code))
}

func markActions(give func(mark rubric.Mark, invented bool) effect) []action {
	key := func(key, help string, mark rubric.Mark) action {
		return on(key, help, func(env) effect { return give(mark, false) })
	}
	return []action{
		key("2", "correct", rubric.Correct), key("1", "partial", rubric.Partial), key("0", "failed", rubric.Failed),
		on("i", "invented", func(env) effect { return give(rubric.Failed, true) }),
		key("a", "NA", rubric.NA), key("e", "NE", rubric.NE),
	}
}

// noted gets the note that a mark needs, if it needs one, with the response in view.
func noted(cell *review.Blinded, judgement review.Judgement, above func(widget.Area) []string,
	submit func(review.Judgement) effect) effect {
	question, check := "Why?", required
	if !review.NeedsNote(cell.Round, judgement.Mark) {
		if cell.Round == audit.FirstRound {
			return submit(judgement)
		}
		// An adjudicator expects to give a reason, and its letters must not act as keys.
		question, check = "Why? (optional)", func(string) error { return nil }
	}
	note := field(question, judgement.Mark.Meaning()+".", &judgement.Note).Validate(check)
	return askBelow(above, "Mark "+judgement.Grade(), func() effect { return submit(judgement) }, note)
}

func (r *reviewPage) mark(e env, cell *review.Blinded, mark rubric.Mark, invented bool) effect {
	s, revising := r.as(e), r.revising != nil
	draft := r.drafts[cell.Code]
	draft.Mark, draft.Invented = mark, invented
	return noted(cell, draft, r.desk.view, func(judgement review.Judgement) effect {
		work := func() error { return s.Score(cell.Code, judgement) }
		if revising {
			work = func() error {
				_, err := s.ReviseCell(cell.Code, judgement)
				return err
			}
		}
		dropDraft := func(*model) tea.Cmd {
			delete(r.drafts, cell.Code)
			return nil
		}
		saved := succeed("Saved %s for %s. Press u if that was a slip.", judgement.Grade(), cell.Code)
		return holdKeysToSave(work, dropDraft, r.clearDesk, closeDialogs, saved)
	})
}

func (r *reviewPage) revise(e env, code string) effect {
	work := r.as(e)
	return holdKeys(func() (review.Marked, error) { return work.Marked(code) }, func(own review.Marked) effect {
		r.revising = &own.Given
		r.redraft(own.Blinded, func(draft *review.Judgement) { draft.Note, draft.GaveAway = own.Given.Note, own.Given.GaveAway })
		r.desk.show(own.Blinded)
		return nil
	})
}

func (r *reviewPage) flag(e env, cell *review.Blinded) effect {
	var note string
	s := r.as(e)
	return askBelow(r.desk.view, "Flag the key", func() effect {
		return holdKeysToSave(func() error { return s.FlagKey(cell.Code, note) },
			pop, succeed("Flagged. Now mark the response against the key as it stands."))
	}, needed("What is wrong with it?", "The coordinator reads this, and can amend the key.", &note))
}
