package browser

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"time"

	"memaudit/study/text/span"
)

// marks are simple selectors that match something visible, each with its cost: the lower, the likelier to last.
type marks map[string]float64

// sample is one moment between a test message and the person's click on its reply.
type sample struct {
	// At is in milliseconds.
	At int
	// Size counts the letters of the reply so far. It stays 0 in the first turn, before replies can be found.
	Size int
	// Added and Lost are the marks that differ from those before the message.
	Added marks
	Lost  []string
}

// watched is what teaching saw of a page at rest and at work.
type watched struct {
	rests []marks
	turns [][]sample
}

// longestBlink is how long a busy mark may be away in mid-reply, well short of restAfterBusy.
const longestBlink = 200 * time.Millisecond

// ending chooses how to tell that a reply is whole: by a mark that was seen in every turn and never at rest and,
// unless that stayed from the reply's first word to its last, by stillness.
func (w watched) ending() (busy string, still span.Span) {
	latest := w.turns[len(w.turns)-1]
	costs := marks{}
	for _, s := range latest {
		maps.Copy(costs, s.Added)
	}
	maps.DeleteFunc(costs, func(mark string, _ float64) bool { return !w.onlyAtWork(mark) })
	absence := func(mark string) time.Duration { return max(longestAbsence(latest, mark), longestBlink) }
	best := slices.SortedFunc(maps.Keys(costs), func(a, b string) int {
		return cmp.Or(cmp.Compare(absence(a), absence(b)), cmp.Compare(costs[a], costs[b]), cmp.Compare(a, b))
	})
	if len(best) > 0 && absence(best[0]) == longestBlink {
		return best[0], ""
	}
	seconds := math.Ceil(max(DefaultStill, 2*longestPause(latest)).Seconds())
	return cmp.Or(best...), span.Span(fmt.Sprintf("%.0fs", seconds))
}

func (m marks) has(mark string) bool {
	_, there := m[mark]
	return there
}

func (w watched) onlyAtWork(mark string) bool {
	for _, turn := range w.turns {
		if !slices.ContainsFunc(turn, func(s sample) bool { return s.Added.has(mark) }) {
			return false
		}
	}
	return !slices.ContainsFunc(w.rests, func(rest marks) bool { return rest.has(mark) })
}

// writing is the part of a turn from the reply's first letter until it had its last.
func writing(turn []sample) []sample {
	first := slices.IndexFunc(turn, func(s sample) bool { return s.Size > 0 })
	if first < 0 {
		return nil
	}
	whole := slices.IndexFunc(turn, func(s sample) bool { return s.Size == turn[len(turn)-1].Size })
	return turn[first : max(whole, first)+1]
}

// longestRun is the longest time over which every step from one sample to the next holds.
func longestRun(samples []sample, holds func(from, to sample) bool) time.Duration {
	longest, run := 0, 0
	for i := 1; i < len(samples); i++ {
		if holds(samples[i-1], samples[i]) {
			run += samples[i].At - samples[i-1].At
		} else {
			run = 0
		}
		longest = max(longest, run)
	}
	return time.Duration(longest) * time.Millisecond
}

func longestAbsence(turn []sample, mark string) time.Duration {
	return longestRun(writing(turn), func(from, _ sample) bool { return !from.Added.has(mark) })
}

func longestPause(turn []sample) time.Duration {
	return longestRun(writing(turn), func(from, to sample) bool { return from.Size == to.Size })
}

var namesSending = regexp.MustCompile(`(?i)send|submit`)

// ready is the send button, on a page that shows it only while it can send. Such a page hides it while it starts up, too.
func (w watched) ready() []string {
	var found []string
	for mark := range w.rests[0] {
		always := !slices.ContainsFunc(w.rests, func(rest marks) bool { return !rest.has(mark) })
		hidden := slices.ContainsFunc(w.turns[len(w.turns)-1], func(s sample) bool { return slices.Contains(s.Lost, mark) })
		if always && hidden && namesSending.MatchString(mark) {
			found = append(found, mark)
		}
	}
	slices.SortFunc(found, func(a, b string) int { return cmp.Or(cmp.Compare(w.rests[0][a], w.rests[0][b]), cmp.Compare(a, b)) })
	return found[:min(len(found), 1)]
}
