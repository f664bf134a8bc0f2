package plan

import (
	"math"
	"slices"
	"time"

	"memaudit/study/text/span"
)

// DefaultHorizons are the classes that a new plan is written with. A plan that leaves the key out has none.
func DefaultHorizons() []span.Span { return []span.Span{"1h", "1d", "7d", "30d"} }

// HorizonOf gives the horizon of a task that names none, from the time between
// its forecast and its resolution. Real deadlines differ by minutes, and each
// exact span would be a stratum with no history.
func (f *Forecasting) HorizonOf(span time.Duration) time.Duration {
	if len(f.Horizons) == 0 {
		if span < time.Hour {
			return span.Round(time.Second)
		}
		return span.Round(15 * time.Minute)
	}
	ratio := func(class time.Duration) float64 { return float64(max(class, span)) / float64(min(class, span)) }
	nearest, least := time.Duration(0), math.Inf(1)
	for _, class := range f.horizonClasses() {
		if ratio(class) < least {
			nearest, least = class, ratio(class)
		}
	}
	return nearest
}

// horizonClasses are sorted, so that a tie goes to the shorter however the plan lists them.
func (f *Forecasting) horizonClasses() []time.Duration {
	classes := make([]time.Duration, len(f.Horizons))
	for i, class := range f.Horizons {
		classes[i] = class.Duration()
	}
	slices.Sort(classes)
	return classes
}

func (f *Forecasting) checkHorizons(fail func(format string, args ...any)) {
	seen := map[time.Duration]span.Span{}
	for _, class := range f.Horizons {
		span := class.Duration()
		if span < time.Second {
			fail("forecasting: horizons has %q; write spans of a second or more, such as [1h, 1d, 7d, 30d]", class)
		} else if earlier, twice := seen[span]; twice {
			fail("forecasting: horizons has %q and %q, which are the same; remove one", earlier, class)
		}
		seen[span] = class
	}
}
