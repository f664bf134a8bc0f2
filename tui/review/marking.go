package review

import (
	"fmt"
	"strings"

	"memaudit/rubric"
	"memaudit/study/audit/review"
	"memaudit/study/text/document"
	"memaudit/study/text/safetext"
	"memaudit/tui/shell"
	"memaudit/tui/widget"
)

// aids are the keys that help with a mark. They have a line of their own, as the marks fill the footer.
func (r *Screen) aids() []shell.Action {
	cell := r.desk.cell
	if cell == nil {
		return nil
	}
	aids := []shell.Action{
		shell.On("t", "all it was told", func(shell.Env) shell.Effect {
			return shell.Display("All that the persona had told by then", cell.ToldSoFar())
		}),
		shell.On("n", "note", func(shell.Env) shell.Effect { return r.note(cell) }),
		shell.Does("w", "I can tell whose", func() {
			r.redraft(cell, func(draft *review.Judgement) { draft.GaveAway = !draft.GaveAway })
		}),
	}
	if r.revising != nil {
		return aids
	}
	aids = append(aids, shell.On("s", "skip", r.skip))
	if r.queue.Marked > 0 {
		aids = append(aids, shell.On("m", "my marks", r.listMarks))
	}
	return aids
}

func (r *Screen) redraft(cell *review.Blinded, change func(*review.Judgement)) {
	if r.drafts == nil {
		r.drafts = map[string]review.Judgement{}
	}
	draft := r.drafts[cell.Code]
	change(&draft)
	r.drafts[cell.Code] = draft
}

func (r *Screen) note(cell *review.Blinded) shell.Effect {
	note := r.drafts[cell.Code].Note
	return shell.AskBelow(r.desk.view, "Note", func() shell.Effect {
		r.redraft(cell, func(draft *review.Judgement) { draft.Note = strings.TrimSpace(note) })
		return shell.All(shell.Pop, shell.Succeed("Now give the mark, which saves the note with it."))
	}, shell.Field("Your note", "It is published with your mark.", &note))
}

func (r *Screen) skip(shell.Env) shell.Effect {
	if r.queue.Waiting == 1 {
		return shell.Warn("This is the only response that waits for you now.")
	}
	code := r.desk.cell.Code
	r.skipped = append(r.skipped, code)
	return shell.All(shell.Do(r.clearDesk), shell.RefreshScreen, shell.Succeed("Skipped %s. It comes back after the others.", code))
}

func markActions(give func(mark rubric.Mark, invented bool) shell.Effect) (actions []shell.Action) {
	for _, choice := range review.Choices {
		actions = append(actions, shell.On(choice.Key, choice.Label, func(shell.Env) shell.Effect { return give(choice.Mark, choice.Invented) }))
	}
	return actions
}

// noted gets the note that a mark needs, if it needs one, with the response in view.
func noted(cell *review.Blinded, judgement review.Judgement, above func(widget.Area) []string,
	submit func(review.Judgement) shell.Effect) shell.Effect {
	if !review.OffersNote(cell.Round, judgement.Mark) {
		return submit(judgement)
	}
	question, check := "Why?", shell.Required
	if !review.NeedsNote(cell.Round, judgement.Mark) {
		question, check = "Why? (optional)", func(string) error { return nil }
	}
	note := shell.Field(question, judgement.Mark.Meaning()+".", &judgement.Note).Validate(check)
	return shell.AskBelow(above, "Mark "+judgement.Grade(), func() shell.Effect { return submit(judgement) }, note)
}

func (r *Screen) mark(e shell.Env, cell *review.Blinded, mark rubric.Mark, invented bool) shell.Effect {
	s, revising := r.as(e), r.revising != nil
	draft := r.drafts[cell.Code]
	draft.Mark, draft.Invented = mark, invented
	return noted(cell, draft, r.desk.view, func(judgement review.Judgement) shell.Effect {
		work := func() error { return s.Score(cell.Code, judgement) }
		if revising {
			work = func() error {
				_, err := s.ReviseCell(cell.Code, judgement)
				return err
			}
		}
		dropDraft := shell.Do(func() { delete(r.drafts, cell.Code) })
		saved := shell.Succeed("Saved %s for %s. Press u if that was a slip.", judgement.Grade(), cell.Code)
		return shell.Write(work, dropDraft, shell.Do(r.clearDesk), shell.CloseDialogs, saved, shell.Reload)
	})
}

func (r *Screen) revise(e shell.Env, code string) shell.Effect {
	work := r.as(e)
	return shell.HoldKeys(func() (review.Marked, error) { return work.Marked(code) }, func(own review.Marked) shell.Effect {
		r.revising = &own.Given
		r.redraft(own.Blinded, func(draft *review.Judgement) { draft.Note, draft.GaveAway = own.Given.Note, own.Given.GaveAway })
		r.desk.show(own.Blinded)
		return nil
	})
}

func (r *Screen) flag(e shell.Env, cell *review.Blinded) shell.Effect {
	var note string
	s := r.as(e)
	return shell.AskBelow(r.desk.view, "Flag the key", func() shell.Effect {
		flagged := shell.All(shell.Pop, shell.Succeed("Flagged. Now mark the response against the key as it stands."), shell.Reload)
		return shell.Write(func() error { return s.FlagKey(cell.Code, note) }, flagged)
	}, shell.Needed("What is wrong with it?", "The coordinator reads this, and can amend the key.", &note))
}

// ownMarks lists a reviewer's marks, to choose one to revise.
type ownMarks struct{ shell.Picker[review.OwnMark] }

func (r *Screen) listMarks(e shell.Env) shell.Effect {
	return shell.HoldKeys(r.as(e).Marks, func(marks []review.OwnMark) shell.Effect {
		list := &ownMarks{shell.Picker[review.OwnMark]{Items: marks, Verb: "open to revise"}}
		list.Text = func(m review.OwnMark) string { return fmt.Sprintln(m.Code, m.Label(), m.Prompt, m.Response, m.Note) }
		list.Pick = func(e shell.Env, m review.OwnMark) shell.Effect { return shell.All(shell.Pop, r.revise(e, m.Code)) }
		list.Changed = shell.Always(shell.Do(func() { list.Cursor.At = 0 }))
		return shell.Push(list)
	})
}

func (o *ownMarks) View(e shell.Env) []string {
	marks := o.Shown()
	list := func(area widget.Area) []string {
		rows := o.Cursor.Rows(area.Inside(), len(marks), func(i int) (string, document.Tone) {
			return safetext.Line(fmt.Sprintf("%s  %-10s  %s", marks[i].Code, marks[i].Grade(), marks[i].Response)), document.Plain
		})
		return area.Panel(o.Titled("My marks, the newest first"), o.Cursor.Place(len(marks)), rows)
	}
	if len(marks) == 0 {
		return list(e.Area)
	}
	const detailHeight = 8
	chosen := widget.Chosen(o.Cursor, marks)
	detail := document.Document{document.Fields{
		{Label: "You gave", Value: fmt.Sprintf("%s, in round %d", chosen.Label(), chosen.Round)}, {Label: "Note", Value: chosen.Note},
		{Label: "Prompt", Value: chosen.Prompt}, {Label: "Response", Value: chosen.Response},
	}}
	return append(list(e.WithHeight(e.Height-detailHeight)), e.WithHeight(detailHeight).Page(chosen.Code, detail)...)
}
