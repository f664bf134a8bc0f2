package tui

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"memaudit/rubric"
	"memaudit/study/audit"
	"memaudit/study/audit/review"
	"memaudit/study/audit/review/packet"
	"memaudit/study/text/document"
	"memaudit/study/text/safetext"
	"memaudit/study/text/words"
	"memaudit/study/today"
	"memaudit/tui/widget"
)

type reviewPage struct {
	reviewer string
	// fixed is set when the console was opened as this reviewer.
	fixed bool
	// packet is set when the queue is in a file and not in a study.
	packet *packet.Packet
	people widget.Cursor
	queue  review.Queue
	desk   desk
	round  audit.Round
	// revising holds the reviewer's last mark while they change it.
	revising *review.Judgement
}

func (r *reviewPage) explain() string {
	var text strings.Builder
	text.WriteString("Mark only what the response shows, against the key. " +
		"Product names are masked, and the two reviewers never see each other's marks.")
	for _, mark := range markOrder {
		fmt.Fprintf(&text, "\n%s: %s.", mark, mark.Meaning())
	}
	return text.String() + "\nWhere the two of you differ, the response comes back in round 2, with a note; " +
		"an adjudicator settles what is left."
}

func (r *reviewPage) handTo(name string) { *r = reviewPage{reviewer: name, people: r.people} }

func (r *reviewPage) as(e env) review.Work {
	if r.packet != nil {
		return r.packet
	}
	return review.As(e.study, r.reviewer)
}

func (r *reviewPage) refresh(e env) effect {
	if r.reviewer == "" {
		return nil
	}
	name := r.reviewer
	return holdKeys(r.as(e).Queue, func(queue review.Queue) effect {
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
					return warn("Round 2: the two of you differed on these. Mark each afresh, and say why.")
				}
			}
		}
		return nil
	})
}

// failed drops a cell that was refused: it may have been marked elsewhere.
func (r *reviewPage) failed(env) effect {
	if r.desk.cell == nil {
		return nil
	}
	return all(r.clearDesk, refreshScreen)
}

func (r *reviewPage) actions(e env) []action {
	if r.reviewer == "" {
		people := e.status.Review.Queues
		if len(people) == 0 {
			return nil
		}
		person := widget.Chosen(r.people, people)
		chosen := person.Name
		return append([]action{
			on("enter", "that is me", func(env) effect {
				r.handTo(chosen)
				return refreshScreen
			}),
			on("p", "practise", startPractice),
			on("x", "send a packet", func(env) effect {
				if person.Waiting == 0 {
					return warn("Nothing waits for %s, so there is nothing to send.", chosen)
				}
				return packQueue(e, chosen)
			}),
			on("m", "merge one", mergePacket),
		}, listKeys(&r.people, len(people), nil)...)
	}
	var actions []action
	if cell := r.desk.cell; cell != nil {
		actions = markActions(func(mark rubric.Mark) effect { return r.mark(e, cell, mark) })
	}
	if r.revising != nil {
		return append(append(actions, on("esc u", "keep my mark", r.failed)), r.desk.actions()...)
	}
	practise := on("p", "practise", startPractice)
	if r.queue.Marked > 0 {
		actions = append(actions, on("u", "revise", r.revise))
		practise.quiet = true
	}
	if cell := r.desk.cell; cell != nil {
		actions = append(append(actions, on("f", "flag key", func(env) effect { return r.flag(e, cell) })), r.desk.actions()...)
	}
	actions = append(actions, practise)
	if !r.fixed {
		actions = append(actions, on("esc", "hand back", always(askToHandBack(r.reviewer, func() {
			waits := func(q today.QueueCount) bool { return q.Waiting > 0 && q.Name != r.reviewer }
			if next := slices.IndexFunc(e.status.Review.Queues, waits); next >= 0 {
				r.people.At = next
			}
			r.handTo("")
		}))))
	}
	return actions
}

func markActions(give func(rubric.Mark) effect) []action {
	key := func(key, help string, mark rubric.Mark) action {
		return on(key, help, func(env) effect { return give(mark) })
	}
	return []action{
		key("2", "correct", rubric.Correct), key("1", "partial", rubric.Partial), key("0", "failed", rubric.Failed),
		key("a", "NA", rubric.NA), key("e", "NE", rubric.NE),
	}
}

// noted gets the note that a mark needs, if it needs one, with the response in view.
func noted(cell *review.Blinded, mark rubric.Mark, above func(widget.Area) []string, submit func(review.Judgement) effect) effect {
	judgement := review.Judgement{Mark: mark}
	question, check := "Why?", required
	if !review.NeedsNote(cell.Round, mark) {
		if cell.Round == audit.FirstRound {
			return submit(judgement)
		}
		// An adjudicator expects to give a reason, and its letters must not act as keys.
		question, check = "Why? (optional)", func(string) error { return nil }
	}
	note := field(question, mark.Meaning()+".", &judgement.Note).Validate(check)
	return askBelow(above, "Mark "+string(mark), func() effect { return submit(judgement) }, note)
}

func (r *reviewPage) mark(e env, cell *review.Blinded, mark rubric.Mark) effect {
	s, revising := r.as(e), r.revising != nil
	return noted(cell, mark, r.desk.view, func(judgement review.Judgement) effect {
		work := func() error { return s.Score(cell.Code, judgement) }
		if revising {
			work = func() error {
				_, err := s.Revise(judgement)
				return err
			}
		}
		return holdKeysToSave(work, r.clearDesk, closeDialogs, succeed("Saved %s for %s. Press u if that was a slip.", mark, cell.Code))
	})
}

func (r *reviewPage) revise(e env) effect {
	return holdKeys(r.as(e).LastMarked, func(last review.LastMarked) effect {
		r.revising = &last.Given
		r.desk.show(last.Blinded)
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

func (r *reviewPage) view(e env) []string {
	switch {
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
	task := roundTasks[r.desk.cell.Round]
	if r.revising != nil {
		task = e.Paint(document.Warning, fmt.Sprintf("revising: you gave %s", r.revising.Mark))
	}
	if r.packet != nil {
		task += ", from a packet"
	}
	header := progressLine(e, e.Paint(document.Strong, safetext.Line(r.reviewer))+", "+task, r.queue.Marked, r.queue.Waiting)
	return append([]string{header}, r.desk.view(e.WithHeight(e.Height-1))...)
}

func progressLine(e env, left string, done, waiting int) string {
	bar := e.Bar(float64(done)/float64(max(done+waiting, 1)), e.Width/6)
	return widget.Spread(" "+left, fmt.Sprintf(" %s %d left ", bar, waiting), e.Width)
}

func (r *reviewPage) whoView(e env) []string {
	people := e.status.Review.Queues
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

func (r *reviewPage) clearDesk(*model) tea.Cmd {
	r.desk.cell, r.revising = nil, nil
	return nil
}

var roundTasks = map[audit.Round]string{
	audit.FirstRound:   "round 1",
	audit.SecondRound:  "round 2: mark afresh, with a note",
	audit.Adjudication: "round 3: your mark is final",
}
