package sources

import (
	"encoding/json"
	"slices"
	"strconv"
	"time"
)

// todoMemo is what a task remembers of the list from which it was issued.
type todoMemo struct {
	File string `json:"file"`
	ID   string `json:"id"`
	// Columns are those of a table that said where the item stood.
	Columns []string `json:"columns,omitempty"`
	// Others has the mark of each other item with its title or its deadline, for which it could later be mistaken.
	Others []string `json:"others,omitempty"`
	// Turn is the start by which a series knows it.
	Turn time.Time `json:"turn,omitzero"`
}

func (m todoMemo) String() string {
	text, _ := json.Marshal(m) // Strings and a calendar's time always encode.
	return string(text)
}

// memoFrom makes do with the Item for a task of an earlier release.
func memoFrom(asked Asked) (memo todoMemo) {
	if json.Unmarshal([]byte(asked.Memo), &memo) != nil && asked.Item != contentID(asked.Title, asked.End) {
		memo.ID = asked.Item
	}
	return memo
}

func (l *List) memoOf(t plannedTodo, now time.Time) todoMemo {
	memo := todoMemo{File: t.file.name, ID: t.id, Turn: t.planned}
	if t.file.isTable {
		memo.Columns = t.file.columns
	}
	alike := slices.Clone(l.byTitle[t.title])
	if t.id != "" { // Its id could pass to one of these.
		alike = append(alike, l.byDue[t.due.at.Unix()]...)
	}
	for _, other := range alike {
		if other != t.todo && other.repeats == nil && !other.overBefore(now) {
			memo.Others = append(memo.Others, other.mark())
		}
	}
	return memo
}

func markOf(title string, due time.Time) string { return contentID(title, due)[:8] }

func (t *todo) mark() string { return markOf(t.title, t.due.at) }

// overBefore is true of an earlier turn, which is not the item that was open at that time.
func (t *todo) overBefore(at time.Time) bool {
	return t.closed() && !t.due.unset() && t.due.at.Before(at)
}

// isCounted is true of an id that may be no more than a row's number.
func isCounted(id string) bool {
	number, err := strconv.Atoi(id)
	return err == nil && number < 100_000
}

func only(rows []*todo, keep func(*todo) bool) []*todo {
	return slices.DeleteFunc(slices.Clone(rows), func(t *todo) bool { return !keep(t) })
}

// Holds goes by the title, with the deadline or an id that is no row's number.
func (l *List) Holds(asked Asked) bool {
	id := memoFrom(asked).ID
	return slices.ContainsFunc(l.byTitle[asked.Title], func(t *todo) bool {
		return t.due.at.Equal(asked.End) || id != "" && t.id == id && !isCounted(id)
	})
}

// locate finds a task's row. With neither a row nor a doubt, the item has left the list.
func (l *List) locate(asked Asked, memo todoMemo) (*todo, *Doubt) {
	hadTwin := slices.Contains(memo.Others, markOf(asked.Title, asked.End))
	same := only(l.byTitle[asked.Title], func(t *todo) bool { return t.due.at.Equal(asked.End) })
	if turn := l.turnOf(asked, memo); turn != nil {
		if closed := only(same, (*todo).closed); len(closed) > 0 && !turn.closed() && !hadTwin {
			return nil, closed[0].doubted(rowsDisagree, "", correctByHand)
		}
		return turn, nil
	}
	exact := only(same, func(t *todo) bool { return t.id == memo.ID })
	// If its id stands for an item that was not there before, the id and the title point to different rows.
	mayBeRenamed := !isCounted(memo.ID) && slices.ContainsFunc(l.byID[memo.ID], func(t *todo) bool {
		return t.title != asked.Title && !slices.Contains(memo.Others, t.mark())
	})
	switch {
	case hadTwin && isCounted(memo.ID) && len(same) > 0:
		// Their numbers cannot tell twins apart, which does not matter if both are there and fared alike.
		differs := func(t *todo) bool {
			return t.state != same[0].state || t.done.from.After(asked.End) != same[0].done.from.After(asked.End)
		}
		if len(same) == 1 || slices.ContainsFunc(same, differs) {
			return nil, same[0].doubted(cannotTellApart, "", correctByHand)
		}
		return append(exact, same...)[0], nil
	case len(exact) > 0:
		return exact[0], nil
	case len(same) == 1 && !hadTwin && !mayBeRenamed:
		return same[0], nil
	case len(same) > 0 && !hadTwin:
		return nil, same[0].doubted(cannotTellApart, "", correctByHand)
	}
	return l.locateChanged(asked, memo)
}

// locateChanged finds an item whose deadline or title is no longer what it was.
func (l *List) locateChanged(asked Asked, memo todoMemo) (*todo, *Doubt) {
	counted := isCounted(memo.ID)
	couldBe := func(t *todo) bool {
		ownID := memo.ID != "" && !counted && t.id == memo.ID && t.title == asked.Title && len(l.byID[t.id]) == 1
		return !t.overBefore(asked.Issued) && (ownID || !slices.Contains(memo.Others, t.mark()))
	}
	lacksID := func(t *todo) bool { return t.id == "" }
	namesakes, withID := only(l.byTitle[asked.Title], couldBe), only(l.byID[memo.ID], couldBe)
	if moved := only(namesakes, func(t *todo) bool { return memo.ID != "" && t.id == memo.ID }); len(moved) > 0 {
		return nextAfter(moved, asked.End), nil
	}
	if len(namesakes) > 0 && (memo.ID == "" || counted || len(withID) > 0 || slices.ContainsFunc(namesakes, lacksID)) {
		t := namesakes[0]
		// It has been moved, or is gone and this is its next turn. That is all one if the plan answers both alike.
		eitherWay := l.source.Gone == l.source.Rolled && !t.closed() && t.due.at.After(asked.End)
		if len(namesakes) == 1 && len(withID) == 0 && (eitherWay || t.doubt != nil || t.due.written.Equal(asked.End)) {
			return t, nil
		}
		if len(namesakes) == 1 && len(withID) == 0 {
			return nil, t.doubted(movedOrRepeated, "", "export the items' ids too, or "+correctByHand)
		}
		return nil, t.doubted(cannotTellApart, "", correctByHand)
	}
	renamed := only(withID, func(t *todo) bool { return t.due.at.Equal(asked.End) || !counted && len(withID) == 1 })
	switch {
	case len(renamed) == 1 && (!counted || !l.mayRenumber() && (renamed[0].file.name == memo.File || memo.File == "")):
		return renamed[0], nil
	case len(withID) > 0:
		return nil, withID[0].doubted(idReused, "", correctByHand)
	}
	return nil, nil
}

// mayRenumber is true of a list that keeps nothing closed and leaves no gap in its ids. There a new title under an old id
// is as likely a new item as a new name.
func (l *List) mayRenumber() bool {
	return !slices.ContainsFunc(l.todos, func(t *todo) bool {
		number, _ := strconv.Atoi(t.id)
		return t.closed() || number > l.items
	})
}

// nextAfter picks among the rows of one id. It is nil if only earlier turns are left.
func nextAfter(rows []*todo, deadline time.Time) *todo {
	if len(rows) == 1 {
		return rows[0]
	}
	later := only(rows, func(t *todo) bool { return t.due.at.After(deadline) || t.due.unset() })
	if len(later) == 0 {
		return nil
	}
	return slices.MinFunc(later, func(a, b *todo) int { return a.due.at.Compare(b.due.at) })
}

// turnOf is nil unless the task is a turn that a series still has.
func (l *List) turnOf(asked Asked, memo todoMemo) *todo {
	for _, whole := range l.byID[memo.ID] {
		if whole.repeats == nil {
			continue
		}
		if whole.doubt != nil {
			return whole
		}
		from := asked.End
		if !memo.Turn.IsZero() && memo.Turn.Before(from) {
			from = memo.Turn
		}
		for _, turn := range whole.repeats.turns(from, slices.MaxFunc([]time.Time{asked.End, memo.Turn}, time.Time.Compare)) {
			isIt := turn.planned.Equal(memo.Turn) || memo.Turn.IsZero() && turn.due.at.Equal(asked.End)
			if isIt && (whole.title == asked.Title || turn.title == asked.Title || len(l.byTitle[asked.Title]) == 0) {
				return turn.todo
			}
		}
	}
	return nil
}
