package forecast

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// tally sums values by person and by UTC day of resolution. One person's values share their luck, and so may
// one day's, so neither are independent. Values must arrive person by person.
type tally struct {
	// days are in order, and at is the one that was last added to.
	people, days []unit
	at           int
	n            int
	// squares are taken about the first value, so that equal values leave exactly nothing.
	first, squares float64
}

type unit struct {
	key    int32
	sum, n float64
}

func (u *unit) add(value float64) {
	u.sum += value
	u.n++
}

func (t *tally) add(sl *slot, value float64) {
	if t.n == 0 {
		t.first = value
	}
	if t.n == 0 || sl.target != t.people[len(t.people)-1].key {
		t.people = append(t.people, unit{key: sl.target})
	}
	t.people[len(t.people)-1].add(value)
	t.day(sl.day).add(value)
	t.squares += (value - t.first) * (value - t.first)
	t.n++
}

// day tries the next one first, since a person's tasks mostly come day after day.
func (t *tally) day(key int32) *unit {
	if t.at++; t.at >= len(t.days) || t.days[t.at].key != key {
		var found bool
		t.at, found = slices.BinarySearchFunc(t.days, key, func(u unit, key int32) int { return cmp.Compare(u.key, key) })
		if !found {
			t.days = slices.Insert(t.days, t.at, unit{key: key})
		}
	}
	return &t.days[t.at]
}

func (t *tally) total() float64 {
	total := 0.0
	for _, u := range t.people {
		total += u.sum
	}
	return total
}

func (t *tally) mean() float64 { return t.total() / float64(t.n) }

// spread is the variance of a mean, with the number of independent units behind it. Under two, the variance means nothing.
type spread struct{ variance, units float64 }

func (t *tally) among(units []unit, count float64) spread {
	mean, n, squares := t.mean(), float64(t.n), 0.0
	for _, u := range units {
		gap := u.sum - u.n*mean
		squares += gap * gap
	}
	return spread{squares / (n * n) * count / (count - 1), count}
}

func (t *tally) byPerson() spread { return t.among(t.people, float64(len(t.people))) }

// byDay counts effective days: a few busy ones are worth less than as many tasks spread evenly.
func (t *tally) byDay() spread {
	squares := 0.0
	for _, u := range t.days {
		squares += u.n * u.n
	}
	return t.among(t.days, float64(t.n)*float64(t.n)/squares)
}

// sharedByDay is the variance that days add beyond what independent tasks would have.
func (t *tally) sharedByDay() spread {
	days, n, shift := t.byDay(), float64(t.n), t.mean()-t.first
	ofTasks := (t.squares - n*shift*shift) / (n * (n - 1))
	return spread{max(0, days.variance-ofTasks), days.units}
}

func (t *tally) byPersonAndDay() spread {
	people, days := t.byPerson(), t.sharedByDay()
	return spread{people.variance + days.variance, min(people.units, days.units)}
}

// estimate is the mean with its interval, and nil if there are no values.
func (t *tally) estimate() *Estimate { return t.estimateBy((*tally).byPersonAndDay) }

func (t *tally) estimateBy(spreadOf func(*tally) spread) *Estimate {
	if t.n == 0 {
		return nil
	}
	e := &Estimate{Bits: t.mean()}
	if s := spreadOf(t); s.units >= 2 {
		half := studentT(s.units) * math.Sqrt(s.variance)
		e.Lo, e.Hi = new(e.Bits-half), new(e.Bits+half)
	}
	return e
}

// studentT is the two-sided 95% critical value for a number of units.
func studentT[N int | float64](units N) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: float64(units - 1)}.Quantile(0.975)
}

// pValue is under 0.05 just when the estimate's interval leaves out 0, and nil where there is none.
func (t *tally) pValue() *float64 {
	mean, s := t.mean(), t.byPersonAndDay()
	switch {
	case s.units < 2:
		return nil
	case mean == 0:
		return new(1.0)
	case s.variance == 0:
		return new(0.0)
	}
	return new(2 * distuv.StudentsT{Sigma: 1, Nu: s.units - 1}.Survival(math.Abs(mean)/math.Sqrt(s.variance)))
}

func (e *Estimate) above(bits float64) bool { return e != nil && e.Lo != nil && *e.Lo > bits }

// AboveZero says whether there is an interval, and all of it lies above 0.
func (e *Estimate) AboveZero() bool { return e.above(0) }

// RuledOut says that the gain may be nothing, and cannot be large enough to matter.
func (e *Estimate) RuledOut(smallest float64) bool {
	return e != nil && e.Lo != nil && *e.Lo <= 0 && *e.Hi < smallest
}
