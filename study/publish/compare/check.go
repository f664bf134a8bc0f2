package compare

import (
	"fmt"
	"maps"
	"slices"

	"memaudit/rubric"
	"memaudit/study/audit"
	"memaudit/study/plan"
	"memaudit/study/text/words"
)

const (
	// fewestRight is how many cells of a dimension must have been right for its fall to none to fail a check.
	fewestRight = 6
	// steadyPersonas is how many it takes before an unchanged build seldom fails.
	steadyPersonas = 5
)

// Check is the outcome of a release check.
type Check struct {
	MaxDrop  float64  `json:"max_drop"`
	Passed   bool     `json:"passed"`
	Failures []string `json:"failures"`
	Warnings []string `json:"warnings"`
}

// ValidDrop reports whether a number can be the limit of a release check.
func ValidDrop(points float64) bool { return points >= 0 && points <= 100 }

// CheckDrop is the release check. It goes by the estimate, and passes nothing that could not be measured.
func (c *Comparison) CheckDrop(points float64) {
	c.Check = &Check{MaxDrop: points, Failures: []string{}, Warnings: []string{}}
	fail := func(format string, args ...any) {
		c.Check.Failures = append(c.Check.Failures, fmt.Sprintf(format, args...))
	}
	for _, id := range c.Absent {
		fail("%s is absent from the new study", id)
	}
	for _, p := range c.Products {
		switch {
		case p.NewIncomplete:
			fail("%s is incomplete in the new study: %s", p.ID, validCells(p.after))
		case p.Difference == nil:
			fail("%s has no marked cell in the old study to compare with", p.ID)
		case p.FellBy(points):
			fail("the estimate for %s fell by %.1f points, which is more than %g", p.ID, -*p.Difference, points)
		case p.before.Condition == rubric.NewChats && p.after.Condition == rubric.SameChat:
			fail("%s was asked in new chats before, and now within one, where rereading could hide a fall", p.ID)
		case p.unlike:
			fail("%s has a retrieval score in one study and a reader's answers in the other, so a fall could not be seen", p.ID)
		}
		for _, v := range p.vanished {
			if p.NewIncomplete {
				break // Its cells are missing, and not wrong.
			}
			fail("%s had %s of %s right, and now has none", p.ID, words.Count(v.right, "cell"), words.Spaced(v.dimension))
		}
	}
	for _, id := range slices.Sorted(maps.Keys(c.leaks)) {
		fail("%s leaked: another account's name appeared in %s", id, words.Count(c.leaks[id], "exchange"))
	}
	if personas := min(c.Old.Personas, c.New.Personas); personas < steadyPersonas {
		c.Check.Warnings = append(c.Check.Warnings,
			fmt.Sprintf("with %s an unchanged build may fail by chance; use %d or more", words.Count(personas, "persona"), steadyPersonas))
	}
	if c.Products[0].Leaks == nil {
		c.Check.Warnings = append(c.Check.Warnings, "leaks were not looked for: that takes two or more personas with names of their own, as newly drawn ones have")
	}
	c.Check.Passed = len(c.Check.Failures) == 0
}

func validCells(s rubric.Standing) string {
	return fmt.Sprintf("%d of its %d memory cells are valid", s.Cells.Valid, s.Cells.Planned-s.Cells.NA)
}

type vanishing struct {
	dimension plan.Dimension
	right     int
}

// vanished finds a lost ability that is too small a part of the score to move it far.
func vanished(before, after []*audit.Run) (lost []vanishing) {
	was, is := rightByDimension(before), rightByDimension(after)
	for _, dimension := range slices.Sorted(maps.Keys(was)) {
		if now, asked := is[dimension]; asked && now == 0 && was[dimension] >= fewestRight {
			lost = append(lost, vanishing{dimension, was[dimension]})
		}
	}
	return lost
}

// rightByDimension has an entry for every dimension that the plan asks about.
func rightByDimension(runs []*audit.Run) map[plan.Dimension]int {
	right := map[plan.Dimension]int{}
	for _, run := range runs {
		for _, step := range run.Cells() {
			right[step.Probe.Dimension] += 0
			if step.Mark == rubric.Correct {
				right[step.Probe.Dimension]++
			}
		}
	}
	return right
}
