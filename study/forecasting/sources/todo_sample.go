package sources

import (
	"slices"
	"time"

	"memaudit/study/input/todoapp"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// Sample shows the app and a few items as they are read, so that a person can check them against the app before the lock.
func (l *List) Sample() (d document.Document) {
	const shown = 5
	if len(l.todos)+len(l.unread) == 0 {
		return document.Text(document.Warning, "The list holds no item.")
	}
	d.Say(document.Strong, "Read as %s: %s.", words.List(l.Apps()), words.Count(len(l.todos)+len(l.unread), "item"))
	items := document.NewTable("Item", "Deadline", "Read as")
	for _, t := range l.varied(shown) {
		items.Row(words.Shortened(t.title, 40), t.due.inWords(l.zone), t.inWords(l.zone))
	}
	d.Add(items)
	doubts := slices.Clone(l.unread)
	for _, t := range l.todos {
		if t.doubt != nil {
			doubts = append(doubts, *t.doubt)
		}
	}
	if len(doubts) > 0 {
		d.Say(document.Warning, "Not understood: %s. The first is on line %d: %s; %s.",
			words.Count(len(doubts), "item"), doubts[0].Line, doubts[0].Cause, doubts[0].Remedy)
	}
	return d
}

// varied takes one item of each state before a second of any, and those with a deadline first.
func (l *List) varied(most int) []*todo {
	type sort struct {
		state   todoapp.State
		doubted bool
	}
	rank, met := map[*todo]int{}, map[sort]int{}
	for _, t := range l.todos {
		rank[t] = len(l.todos)
		if kind := (sort{t.state, t.doubt != nil}); !t.due.unset() || kind.doubted {
			rank[t] = met[kind]
			met[kind]++
		}
	}
	ranked := slices.SortedStableFunc(slices.Values(l.todos), func(a, b *todo) int { return rank[a] - rank[b] })
	return ranked[:min(most, len(ranked))]
}

func (t *todo) inWords(zone *time.Location) string {
	switch {
	case t.doubt != nil:
		return "not understood"
	case t.state == todoapp.Completed && !t.done.unset():
		return "done " + t.done.inWords(zone)
	case t.state == todoapp.Open && t.repeats != nil:
		return "repeats"
	}
	return map[todoapp.State]string{todoapp.Open: "open", todoapp.Completed: "done", todoapp.Cancelled: "cancelled", todoapp.Replaced: "replaced"}[t.state]
}

func (w when) inWords(zone *time.Location) string {
	switch {
	case w.unset():
		return ""
	case w.wholeDay():
		return w.at.In(zone).Format("2 Jan 2006")
	}
	return w.at.In(zone).Format("2 Jan 2006 15:04 MST")
}
