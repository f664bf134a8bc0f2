package harness

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"fmt"
	"slices"

	"memaudit/study/forecasting"
	"memaudit/study/text/words"
)

// strangerCount is how many other people a stranger arm is shown.
const strangerCount = 5

// strangerID is who a stranger arm is told that a task is about. Nothing else is ever stored under it.
func (l *library) strangerID(p *person) string {
	id := digest(l.studyID, "stranger", p.pseudonym)
	return "s-" + hex.EncodeToString(id[:8])
}

// strangersOf draws by a fixed lot, among those enrolled by the person's first task before any others.
// So the draw stands, and someone who withdraws or ends their consent gives way to the next in line.
func (l *lens) strangersOf(p *person) []*person {
	if drawn, ok := l.strangers[p]; ok {
		return drawn
	}
	var others []*person
	lots := map[*person][]byte{}
	for pseudonym, other := range l.library.people {
		if other != p && l.library.permits(pseudonym, l.system) {
			lot := digest("stranger", p.id, other.id)
			others, lots[other] = append(others, other), lot[:]
		}
	}
	slices.SortFunc(others, func(a, b *person) int {
		return cmp.Or(cmp.Compare(max(a.enrolled, p.firstAsked), max(b.enrolled, p.firstAsked)), bytes.Compare(lots[a], lots[b]))
	})
	l.strangers[p] = others[:min(len(others), strangerCount)]
	return l.strangers[p]
}

func distinctWords(text string) []string {
	return slices.Compact(slices.Sorted(slices.Values(words.Split(text))))
}

// othersEvidence is what bears most on a task among the strangers' evidence. It has no more items and no more text than
// the person's own, so that the control differs from its system only in whom it knows.
func (l *lens) othersEvidence(p *person, task *forecasting.Task, recalled []recollection) []entry {
	t, strangers := task.ForecastTime, l.strangersOf(p)
	own, room := l.kept(p, t), 0
	for _, it := range own {
		room += len(it.text)
	}
	var offered []*item
	shared, topic := map[*item]int{}, distinctWords(queryOf(task))
	for _, stranger := range strangers {
		for _, it := range l.kept(stranger, t) {
			if it.words == nil {
				it.words = distinctWords(it.text)
			}
			offered = append(offered, it)
			for _, word := range topic {
				if _, has := slices.BinarySearch(it.words, word); has {
					shared[it]++
				}
			}
		}
	}
	slices.SortFunc(offered, func(a, b *item) int { return cmp.Or(shared[b]-shared[a], compareItems(b, a)) })
	var taken []*item
	for _, it := range offered {
		if len(taken) < len(own) && len(it.text) <= room {
			taken, room = append(taken, it), room-len(it.text)
		}
	}
	slices.SortFunc(taken, compareItems)

	l.list = l.list[:0]
	show := func(shown entry, owner string) {
		if at := slices.IndexFunc(strangers, func(s *person) bool { return s.pseudonym == owner }); at >= 0 {
			shown.opening += fmt.Sprintf(`"about":"another person (%d), not the one whose task this is",`, at+1)
			l.list = append(l.list, shown)
		}
	}
	for _, it := range taken {
		show(entry{it.at, it.opening, it.stamp, it.contentAt(t), it.name}, it.owner.pseudonym)
	}
	for _, r := range recalled {
		show(l.entryOf(r, t), r.owner)
	}
	return l.list
}
