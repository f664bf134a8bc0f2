package harness

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"sort"
	"time"

	"memaudit/rubric/forecast"
	"memaudit/study/forecasting"
	"memaudit/study/plan"
)

// shortSpan is how far back a short history reaches.
const shortSpan = 7 * 24 * time.Hour

// lens decides what one arm sees of the library. Each list that it gives is valid until the next.
type lens struct {
	plan.Factors
	library *library
	level   forecast.Tier
	// donors has everyone's admitted items of each tier, oldest first.
	donors map[forecast.Tier][]*item
	list   []entry
	system plan.System
	// layered is set where a memory layer stands in for the evidence's own memories.
	layered bool
	// strangers are the five people whom a stranger arm is shown in each person's place.
	strangers map[*person][]*person
}

func newLens(shelf *library, system plan.System, layered bool) *lens {
	l := &lens{
		Factors: system.Factors, system: system, library: shelf, layered: layered,
		level: system.Tier.Level(), donors: map[forecast.Tier][]*item{}, strangers: map[*person][]*person{},
	}
	if l.Misassigned == 0 {
		return l
	}
	for pseudonym, p := range shelf.people {
		if !shelf.permits(pseudonym, system) {
			continue
		}
		for _, it := range p.evidence {
			if l.admits(it) {
				l.donors[it.tier] = append(l.donors[it.tier], it)
			}
		}
	}
	for _, items := range l.donors {
		slices.SortFunc(items, compareItems)
	}
	return l
}

func (l *lens) admits(it *item) bool {
	return it.tier <= l.level && (l.SelfReport || !it.selfReport) &&
		(it.memory == "" || l.Memory == plan.On && !l.layered && it.memory != l.Withheld)
}

// reaches reports whether something stamped at a time is visible at t.
func (l *lens) reaches(at, t time.Time) bool {
	return !at.After(t) && l.History != plan.ZeroHistory && (l.History != plan.ShortHistory || t.Sub(at) <= shortSpan)
}

// evidence gives a person's own, and then what a memory layer recalled of them.
func (l *lens) evidence(p *person, t time.Time, recalled []recollection) []entry {
	l.list = l.list[:0]
	for _, it := range l.withoutRanked(l.kept(p, t), p, t) {
		shown := it.entry
		shown.content = it.contentAt(t)
		if it.swapLot < l.Misassigned {
			// A donor from before the item stays the same from task to task.
			donor := l.donor(it, it.at)
			if donor == nil {
				donor = l.donor(it, t)
			}
			if donor == nil {
				continue
			}
			shown.content = donor.contentAt(t)
		}
		l.list = append(l.list, shown)
	}
	for _, r := range recalled {
		l.list = append(l.list, l.entryOf(r, t))
	}
	return l.ordered("evidence", p, t)
}

func (l *lens) history(p *person, t time.Time) []entry {
	l.list = l.list[:0]
	for _, past := range p.history {
		if l.reaches(past.at, t) {
			l.list = append(l.list, past)
		}
	}
	return l.ordered("history", p, t)
}

func until(items []*item, t time.Time) []*item {
	return items[:sort.Search(len(items), func(i int) bool { return items[i].at.After(t) })]
}

// donor picks another person's item of the same tier, stamped by a time, or gives nil.
func (l *lens) donor(it *item, by time.Time) *item {
	pool := until(l.donors[it.tier], by)
	if len(pool) == 0 {
		return nil
	}
	first := func(items []*item) *item {
		if at := slices.IndexFunc(items, func(other *item) bool { return other.owner != it.owner }); at >= 0 {
			return items[at]
		}
		return nil
	}
	start := it.donorLot % uint64(len(pool))
	return cmp.Or(first(pool[start:]), first(pool[:start]))
}

// ordered shuffles the list if the arm asks. Only what is visible takes part, or the future would leak in.
func (l *lens) ordered(what string, p *person, t time.Time) []entry {
	if l.History == plan.ShuffledHistory {
		random := rand.New(rand.NewChaCha8(digest(what, p.id, t.UTC().Format(time.RFC3339Nano))))
		random.Shuffle(len(l.list), func(i, j int) {
			a, b := &l.list[i], &l.list[j]
			a.opening, a.content, b.opening, b.content = b.opening, b.content, a.opening, a.content
		})
	}
	return l.list
}

// kept gives the items that the arm has of a person at t, oldest first.
func (l *lens) kept(p *person, t time.Time) (items []*item) {
	age, newest := l.Keep.Limits()
	for _, it := range until(p.evidence, t) {
		forgotten := age > 0 && t.Sub(it.at) > age || !it.relabelled.IsZero() && !it.relabelled.After(t)
		if !forgotten && l.reaches(it.at, t) && l.admits(it) && it.dropLot >= l.Dropped {
			items = append(items, it)
		}
	}
	if newest > 0 && len(items) > newest {
		return items[len(items)-newest:]
	}
	return items
}

// keptBytes measures the text that the arm has for a task.
func (w *walk) keptBytes(task *forecasting.Task) (bytes int64, measured bool) {
	p := w.library.people[task.Target]
	comparesRetention := w.system.Keep != "" || len(w.system.Arms.Keep) > 0
	if !comparesRetention || p == nil || w.system.IsStranger() {
		return 0, false
	}
	l := lens{Factors: w.system.Factors, level: w.system.Tier.Level(), layered: w.recaller != nil}
	for _, it := range l.kept(p, task.ForecastTime) {
		bytes += int64(len(it.text))
	}
	return bytes, true
}

// withoutRanked takes away the memory of the arm's rank, if it has one.
func (l *lens) withoutRanked(items []*item, p *person, t time.Time) []*item {
	if l.WithheldRank == 0 || l.layered {
		return items
	}
	ranking := mostShown(items, p.asked, t)
	if len(ranking) < l.WithheldRank {
		l.library.lackingRank[l.system.ID]++
		return items
	}
	return slices.DeleteFunc(items, func(it *item) bool { return it.memory == ranking[l.WithheldRank-1] })
}

// mostShown ranks memories by how often their items have been shown: in the request at t, and in
// each earlier one since the item's time. Ties go to the older. No outcome and no later task counts.
func mostShown(items []*item, asked []time.Time, t time.Time) (memories []string) {
	before := func(at time.Time) int {
		count, _ := slices.BinarySearchFunc(asked, at, time.Time.Compare)
		return count
	}
	showings := map[string]int{}
	for _, it := range items {
		if it.memory == "" {
			continue
		}
		if showings[it.memory] == 0 {
			memories = append(memories, it.memory)
		}
		showings[it.memory] += 1 + before(t) - before(it.at)
	}
	slices.SortStableFunc(memories, func(a, b string) int { return cmp.Compare(showings[b], showings[a]) })
	return memories
}
