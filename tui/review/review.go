// Package review is the screen of blind marking.
package review

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"
	"charm.land/huh/v2"

	"memaudit/rubric"
	"memaudit/study/audit"
	"memaudit/study/audit/review"
	"memaudit/study/audit/review/packet"
	"memaudit/study/input/table"
	"memaudit/study/text/document"
	"memaudit/study/text/safetext"
	"memaudit/study/text/words"
	"memaudit/study/today"
	"memaudit/tui/dialog"
	"memaudit/tui/shell"
	"memaudit/tui/widget"
)

type Screen struct {
	reviewer string
	// fixed is set when the console was opened as this reviewer.
	fixed bool
	// packet is set when the queue is in a file and not in a study.
	packet *packet.Packet
	people widget.Cursor
	queue  review.Queue
	desk   desk
	round  audit.Round
	// revising holds a mark of the reviewer's while they change it.
	revising *review.Judgement
	// drafts hold, by code, the note and flag that wait for a cell's mark.
	drafts  map[string]review.Judgement
	skipped []string
}

// OnlyFor is the screen of a console that was opened as a reviewer. from is nil unless their queue is in a packet.
func OnlyFor(reviewer string, from *packet.Packet) *Screen {
	return &Screen{reviewer: reviewer, fixed: true, packet: from}
}

func (r *Screen) Explain() string {
	var text strings.Builder
	text.WriteString("Mark only what the response shows, against the key. " +
		"Product names are masked, and the two reviewers never see each other's marks.")
	for _, mark := range markOrder {
		fmt.Fprintf(&text, "\n%s: %s.", mark, mark.Meaning())
	}
	text.WriteString("\nPress i in place of 0 where the product made something up; t shows all that it had been told. " +
		"A note (n) and \"I can tell the product\" (w) are saved with the mark that you give next.")
	return text.String() + "\nWhere the two of you differ, the response comes back in round 2, with a note; " +
		"an adjudicator settles what is left."
}

func (r *Screen) handTo(name string) { *r = Screen{reviewer: name, people: r.people} }

func (r *Screen) Begin(_ shell.Env, todo today.Todo) shell.Effect {
	r.handTo(todo.Subject)
	return shell.GoTo(shell.ReviewScreen)
}

func (r *Screen) Seated() string { return r.reviewer }

func (r *Screen) as(e shell.Env) review.Work {
	if r.packet != nil {
		return r.packet
	}
	return review.As(e.Study, r.reviewer)
}

func (r *Screen) Refresh(e shell.Env) shell.Effect {
	if r.reviewer == "" {
		return nil
	}
	name, work, skipped := r.reviewer, r.as(e), slices.Clone(r.skipped)
	return shell.HoldKeys(func() (review.Queue, error) { return work.Queue(skipped...) }, func(queue review.Queue) shell.Effect {
		if name != r.reviewer {
			return nil
		}
		// A new capture may head the queue, but must not replace what is being read.
		r.queue = queue
		if r.desk.cell == nil || queue.Next == nil && r.revising == nil {
			r.desk.show(queue.Next)
			if next := queue.Next; next != nil && next.Round != r.round {
				r.round = next.Round
				if next.Round == audit.SecondRound {
					return shell.Warn("Round 2: the two of you differed on these. Mark each afresh, and say why.")
				}
			}
		}
		return nil
	})
}

// Failed drops a cell that was refused: it may have been marked elsewhere.
func (r *Screen) Failed(shell.Env) shell.Effect {
	if r.desk.cell == nil {
		return nil
	}
	return shell.All(shell.Do(r.clearDesk), shell.RefreshScreen)
}

func (r *Screen) Actions(e shell.Env) []shell.Action {
	if r.reviewer == "" {
		people := e.Status.Review.Queues
		if len(people) == 0 {
			return nil
		}
		person := widget.Chosen(r.people, people)
		chosen := person.Name
		return append([]shell.Action{
			shell.On("enter", "that is me", func(shell.Env) shell.Effect {
				r.handTo(chosen)
				return shell.RefreshScreen
			}),
			shell.On("p", "practise", startPractice),
			shell.On("x", "send a packet", func(shell.Env) shell.Effect {
				if person.Waiting == 0 {
					return shell.Warn("Nothing waits for %s, so there is nothing to send.", chosen)
				}
				return packQueue(e, chosen)
			}),
			shell.On("m", "merge one", mergePacket),
		}, shell.ListKeys(&r.people, len(people), nil)...)
	}
	var actions []shell.Action
	if cell := r.desk.cell; cell != nil {
		actions = markActions(func(mark rubric.Mark, invented bool) shell.Effect { return r.mark(e, cell, mark, invented) })
	}
	for _, aid := range r.aids() {
		actions = append(actions, aid.InHelpOnly())
	}
	if r.revising != nil {
		return append(append(actions, shell.On("esc u", "keep my mark", r.Failed)), r.desk.actions()...)
	}
	practise := shell.On("p", "practise", startPractice)
	if r.queue.Marked > 0 {
		actions = append(actions, shell.On("u", "revise", func(e shell.Env) shell.Effect { return r.revise(e, review.LastMark) }))
		if r.desk.cell == nil {
			actions = append(actions, shell.On("m", "my marks", r.listMarks))
		}
		practise.Quiet = true
	}
	if cell := r.desk.cell; cell != nil {
		actions = append(append(actions, shell.On("f", "flag key", func(shell.Env) shell.Effect { return r.flag(e, cell) })), r.desk.actions()...)
	}
	actions = append(actions, practise)
	if !r.fixed {
		actions = append(actions, shell.On("esc", "hand back", shell.Always(shell.AskToHandBack(r.reviewer, func() {
			waits := func(q today.QueueCount) bool { return q.Waiting > 0 && q.Name != r.reviewer }
			if next := slices.IndexFunc(e.Status.Review.Queues, waits); next >= 0 {
				r.people.At = next
			}
			r.handTo("")
		}))))
	}
	return actions
}

func (r *Screen) View(e shell.Env) []string {
	switch {
	case e.Status.Screening:
		return e.Empty("Review", "This study is a screening, and has no reviewers.", "Press Esc for Today, where m marks by machine.")
	case r.reviewer == "":
		return r.whoView(e)
	case r.queue.Reviewer == "" || r.desk.cell == nil && r.queue.Waiting > 0:
		return e.Panel("Review", "", nil)
	case r.desk.cell == nil:
		advice := "More appear here by themselves, when responses are recorded or come back for another round."
		if r.packet != nil {
			advice = "Your marks are saved. Press q, and send " + r.packet.Path + " back to the coordinator."
		} else if !r.fixed {
			advice += " Press Esc to hand the console back."
		}
		return e.Empty("Review", fmt.Sprintf("Nothing waits for %s, who has given %s.", r.reviewer, words.Count(r.queue.Marked, "mark")),
			advice)
	}
	task := review.RoundTasks[r.desk.cell.Round]
	if r.revising != nil {
		task = e.Paint(document.Warning, fmt.Sprintf("revising: you gave %s", r.revising.Grade()))
	}
	if r.revising == nil && review.Turn(r.desk.cell.Code, r.skipped) > 0 {
		task += ", skipped before"
	}
	if r.packet != nil {
		task += ", from a packet"
	}
	header := progressLine(e, e.Paint(document.Strong, safetext.Line(r.reviewer))+", "+task, r.queue.Marked, r.queue.Waiting)
	below := r.belowDesk(e)
	return slices.Concat([]string{header}, r.desk.view(e.WithHeight(e.Height-1-len(below))), below)
}

// belowDesk shows what will be saved with the mark, and the aids' keys.
func (r *Screen) belowDesk(e shell.Env) (lines []string) {
	draft := r.drafts[r.desk.cell.Code]
	if draft.GaveAway {
		lines = append(lines, e.Paint(document.Warning, " With your mark: this reply gave its product away. Press w to take that back."))
	}
	if draft.Note != "" {
		lines = append(lines, e.Paint(document.Warning, " Note: "+safetext.Line(draft.Note)))
	}
	var keys []key.Binding
	for _, aid := range r.aids() {
		keys = append(keys, aid.Binding)
	}
	lines = append(lines, e.Footer(keys, nil, e.Width))
	return widget.Fit(lines, e.Width, len(lines))
}

func progressLine(e shell.Env, left string, done, waiting int) string {
	bar := e.Bar(float64(done)/float64(max(done+waiting, 1)), e.Width/6)
	return widget.Spread(" "+left, fmt.Sprintf(" %s %d left ", bar, waiting), e.Width)
}

func (r *Screen) whoView(e shell.Env) []string {
	people := e.Status.Review.Queues
	if len(people) == 0 {
		return e.Empty("Review", "There is nothing to review yet.",
			"Responses arrive here once an audit is locked and its probes are recorded. Press Esc for Today.")
	}
	rows := r.people.Rows(e.Inside(), len(people), func(i int) (string, document.Tone) {
		role := "reviewer"
		if people[i].Adjudicator {
			role = "adjudicator"
		}
		line := fmt.Sprintf("%s %-12s %d waiting", document.Pad(safetext.Line(people[i].Name), 24), role, people[i].Waiting)
		if people[i].Round == audit.SecondRound {
			line += ", in round 2"
		}
		return line, document.Plain
	})
	return e.Panel("Who is reviewing?", "", append([]string{""}, rows...))
}

func (r *Screen) clearDesk() {
	if r.revising != nil {
		delete(r.drafts, r.desk.cell.Code)
	}
	r.desk.cell, r.revising = nil, nil
}

func packQueue(e shell.Env, reviewer string) shell.Effect {
	ending := packet.Extension
	return shell.AskFor("A packet for "+reviewer, func() shell.Effect {
		stem := filepath.Join(filepath.Dir(e.Study.Path()), safetext.FileName(reviewer))
		return shell.HoldKeys(func() (shell.Effect, error) {
			packed, err := packet.Pack(e.Study, reviewer, dialog.UnusedName(stem, ending))
			return shell.Finished(packed.Summary()), err
		}, shell.Itself)
	}, widget.Select("How will they review?", &ending,
		huh.NewOption("With memaudit, on their own machine", packet.Extension),
		huh.NewOption("In a spreadsheet", ".xlsx")).
		Description("The file holds their blinded queue, and nothing else."))
}

func mergePacket(e shell.Env) shell.Effect {
	return shell.AskPath("Merge a reviewer's marks", "The file that they sent back", "A packet, a workbook or a CSV file.", "",
		func(path string) shell.Effect {
			merge := func(o table.Options) (packet.Merged, error) { return packet.Merge(e.Study, path, o.Encoding) }
			return shell.ReadFile("Merging", merge, func(merged packet.Merged) shell.Effect {
				if merged.Marks+merged.Already == 0 {
					merged.Warnings = append(merged.Warnings, "it may be the copy that you sent, and not the one that came back")
				}
				return shell.Finished(merged.Summary(), merged.Warnings...)
			})
		})
}
