package tui

import (
	"fmt"

	"memaudit/study/audit/review"
	"memaudit/study/text/document"
	"memaudit/study/text/safetext"
	"memaudit/tui/widget"
)

// ownMarks lists a reviewer's marks, to choose one to revise.
type ownMarks struct {
	filter
	all    []review.OwnMark
	cursor widget.Cursor
	open   func(e env, code string) effect
}

func (r *reviewPage) listMarks(e env) effect {
	return holdKeys(r.as(e).Marks, func(marks []review.OwnMark) effect {
		list := &ownMarks{all: marks, open: r.revise}
		list.changed = func(env) effect {
			list.cursor.At = 0
			return nil
		}
		return push(list)
	})
}

func (o *ownMarks) shown() []review.OwnMark {
	return widget.Keep(o.Query, o.all, func(m review.OwnMark) string {
		return fmt.Sprintln(m.Code, m.Label(), m.Prompt, m.Response, m.Note)
	})
}

func (o *ownMarks) actions(env) []action {
	marks := o.shown()
	if len(marks) == 0 {
		return o.filtering(nil)
	}
	open := on("enter", "open to revise", func(e env) effect { return all(pop, o.open(e, widget.Chosen(o.cursor, marks).Code)) })
	return o.filtering(append([]action{open}, listKeys(&o.cursor, len(marks), nil)...))
}

func (o *ownMarks) view(e env) []string {
	marks := o.shown()
	list := func(area widget.Area) []string {
		rows := o.cursor.Rows(area.Inside(), len(marks), func(i int) (string, document.Tone) {
			return safetext.Line(fmt.Sprintf("%s  %-10s  %s", marks[i].Code, marks[i].Grade(), marks[i].Response)), document.Plain
		})
		return area.Panel(o.Titled("My marks, the newest first"), o.cursor.Place(len(marks)), rows)
	}
	if len(marks) == 0 {
		return list(e.Area)
	}
	const detailHeight = 8
	chosen := widget.Chosen(o.cursor, marks)
	detail := document.Document{document.Fields{
		{Label: "You gave", Value: fmt.Sprintf("%s, in round %d", chosen.Label(), chosen.Round)}, {Label: "Note", Value: chosen.Note},
		{Label: "Prompt", Value: chosen.Prompt}, {Label: "Response", Value: chosen.Response},
	}}
	return append(list(e.WithHeight(e.Height-detailHeight)), e.WithHeight(detailHeight).Page(chosen.Code, detail)...)
}
