package harness

import (
	"cmp"
	"slices"
	"time"

	"memaudit/study/forecasting"
)

// kept gives the items that the arm has of a person at t, oldest first.
func (l *lens) kept(p *person, t time.Time) (items []*item) {
	age, newest := l.Keep.Limits()
	for _, it := range until(p.evidence, t) {
		forgotten := age > 0 && t.Sub(it.at) > age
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
	if !comparesRetention || p == nil {
		return 0, false
	}
	l := lens{Factors: w.system.Factors, level: w.system.Tier.Level()}
	for _, it := range l.kept(p, task.ForecastTime) {
		bytes += int64(it.size)
	}
	return bytes, true
}

// withoutRanked takes away the memory of the arm's rank, if it has one.
func (l *lens) withoutRanked(items []*item, p *person, t time.Time) []*item {
	if l.WithheldRank == 0 {
		return items
	}
	ranking := mostShown(items, p.asked, t)
	if len(ranking) < l.WithheldRank {
		l.library.lackingRank[l.systemID]++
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
