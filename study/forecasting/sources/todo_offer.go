package sources

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// Offer gives the open items whose deadline is in the window.
func (l *List) Offer(now, until time.Time) Offer {
	offer := Offer{Items: l.items, Passed: maps.Clone(l.passed), Doubts: slices.Clone(l.unread)}
	type key struct {
		item string
		due  int64
	}
	taken := map[key]bool{}
	for _, t := range l.todos {
		turns, pass, doubt := t.sort(now, until)
		switch {
		case doubt != nil:
			offer.Doubts = append(offer.Doubts, *doubt)
		case len(turns) == 0:
			offer.Passed[pass]++
		default:
			offer.Asking++
		}
		for _, turn := range turns {
			due := turn.due.at
			item := cmp.Or(turn.askedAs, turn.item())
			if taken[key{item, due.Unix()}] { // Two files may both count their items from 1.
				item = turn.itemApart()
			}
			taken[key{item, due.Unix()}] = true
			offer.Candidates = append(offer.Candidates, Candidate{
				Item: item, Title: turn.title, Planned: due, End: due, Repeats: t.repeats != nil, Memo: l.memoOf(turn, now).String(),
				Heard: t.file.app.Heard,
			})
		}
	}
	return offer
}

// sort gives an item's turns to ask about, or why it has none. What is not understood is no doubt where it could give no task anyway.
func (t *todo) sort(now, until time.Time) (turns []plannedTodo, pass Pass, doubt *Doubt) {
	aboutState := t.doubt != nil && slices.Contains([]Cause{unknownStatus, statusesDisagree, unreadableDone, rowsDisagree}, t.doubt.Cause)
	deadlineInDoubt := t.doubt != nil && (t.due.unset() && !aboutState || t.doubt.Cause == ambiguousMidnight)
	// Midnight in UTC may stand for a day that ends up to 36 hours later.
	longPast := !t.due.unset() && t.repeats == nil && t.due.at.Before(now.Add(-36*time.Hour))
	switch {
	case t.closed() && (t.doubt == nil || deadlineInDoubt):
		return nil, Closed, nil
	case t.due.unset() && !deadlineInDoubt:
		return nil, NoDeadline, nil
	case t.doubt != nil && !longPast:
		return nil, "", t.doubt
	case t.repeats != nil:
		turns = t.repeats.openTurns(now, until)
		if at := slices.IndexFunc(turns, func(turn plannedTodo) bool { return turn.doubt != nil }); at >= 0 {
			return nil, "", turns[at].doubt
		}
	case t.due.at.After(now) && (until.IsZero() || !t.due.at.After(until)):
		turns = []plannedTodo{{todo: t}}
	}
	return turns, NotInWindow, nil
}

// item names an item's task. itemApart is for one whose id is, or was, another's too.
func (t *todo) item() string      { return cmp.Or(t.id, contentID(t.title, t.due.at)) }
func (t *todo) itemApart() string { return t.item() + "#" + t.mark() }

// Recall also sees to it that an item which has come by another's id is not left out.
func (l *List) Recall(open []Asked) {
	for _, asked := range open {
		own, _ := l.locate(asked, memoFrom(asked))
		for _, t := range l.byDue[asked.End.Unix()] {
			switch {
			case t.repeats != nil:
			case t == own:
				t.askedAs = asked.Item
			case t.askedAs == "" && isCounted(t.id) && t.item() == asked.Item && t.title != asked.Title:
				t.askedAs = t.itemApart()
			}
		}
	}
}
