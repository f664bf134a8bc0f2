// Package compare sets two studies side by side: how each product's memory score moved,
// how sure that is, and what else differs between them.
package compare

import (
	"fmt"
	"slices"

	"memaudit/rubric"
	"memaudit/study"
	"memaudit/study/refuse"
	"memaudit/study/text/words"
)

// Comparison is NEW against OLD. Its JSON fields are a published interface.
type Comparison struct {
	Old Study `json:"old"`
	New Study `json:"new"`
	// Paired is set where both studies have just the same personas; SharedPersonas counts those that both have.
	Paired         bool    `json:"paired"`
	SharedPersonas int     `json:"shared_personas"`
	AccountSD      float64 `json:"account_sd"`

	Products []Product `json:"products"`
	// Absent products are only in OLD, and Added ones only in NEW.
	Absent  []string `json:"absent"`
	Added   []string `json:"added"`
	Changes []Change `json:"changes"`

	RightToWrong []Cell `json:"right_to_wrong"`
	WrongToRight int    `json:"wrong_to_right"`
	// Check is nil until CheckDrop is called.
	Check *Check `json:"check"`
}

// Product is one that both studies have. Old and New are each study's own memory score, in percent.
type Product struct {
	ID   string   `json:"id"`
	Name string   `json:"name"`
	Old  *float64 `json:"old"`
	New  *float64 `json:"new"`
	rubric.Shift
	OldIncomplete bool `json:"old_incomplete"`
	NewIncomplete bool `json:"new_incomplete"`

	before, after rubric.Standing
}

// Check is the outcome of a release check.
type Check struct {
	MaxDrop  float64  `json:"max_drop"`
	Passed   bool     `json:"passed"`
	Failures []string `json:"failures"`
}

// Of compares two studies or bundles. It changes neither, and refuses one that does not verify.
func Of(oldPath, newPath string, progress study.Progress) (*Comparison, error) {
	before, err := load(oldPath, progress.Part(0, 0.5))
	if err != nil {
		return nil, err
	}
	after, err := load(newPath, progress.Part(0.5, 1))
	if err != nil {
		return nil, err
	}
	shared := sharedPersonas(before.plan, after.plan)
	c := &Comparison{
		Old: before.Study, New: after.Study, SharedPersonas: len(shared),
		Paired:    before.Personas == after.Personas && len(shared) == before.Personas,
		AccountSD: max(before.plan.Rules.Sigma(), after.plan.Rules.Sigma()),
		Absent:    before.without(after), Added: after.without(before),
		Changes: studyChanges(before, after, shared), RightToWrong: []Cell{},
	}
	var reruns []rubric.Rerun
	for _, id := range after.ids {
		was, is := before.products[id], after.products[id]
		if was == nil {
			continue
		}
		c.Products = append(c.Products, Product{
			ID: id, Name: is.Name, Old: was.standing.Percent, New: is.standing.Percent,
			OldIncomplete: was.standing.Incomplete, NewIncomplete: is.standing.Incomplete, before: was.standing, after: is.standing,
		})
		rerun := rubric.Rerun{Old: was.entrant, New: is.entrant}
		if c.Paired {
			rerun.Old = inOrderOf(shared, was.entrant)
		}
		reruns = append(reruns, rerun)
		c.Changes = append(c.Changes, changed(productAspects, id, was, is)...)
		for _, persona := range shared {
			c.listTurns(before, after, was.runs[persona.old], is.runs[persona.new])
		}
	}
	if len(reruns) == 0 {
		return nil, refuse.Because("%s and %s have no product in common", oldPath, newPath).
			Of(refuse.Missing).
			Hint("products are matched by id: the first has %s, and the second %s", words.List(before.ids), words.List(after.ids))
	}
	for i, shift := range rubric.Shifts(reruns, c.Paired, c.AccountSD) {
		c.Products[i].Shift = shift
	}
	return c, nil
}

func (s *side) without(other *side) []string {
	return slices.DeleteFunc(slices.Clone(s.ids), func(id string) bool { return other.products[id] != nil })
}

// ValidDrop reports whether a number can be the limit of a release check.
func ValidDrop(points float64) bool { return points >= 0 && points <= 100 }

// CheckDrop is the release check. It goes by the estimate, and passes nothing that could not be measured.
func (c *Comparison) CheckDrop(points float64) {
	failures := []string{}
	fail := func(format string, args ...any) { failures = append(failures, fmt.Sprintf(format, args...)) }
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
		}
	}
	c.Check = &Check{MaxDrop: points, Passed: len(failures) == 0, Failures: failures}
}

func validCells(s rubric.Standing) string {
	return fmt.Sprintf("%d of its %d memory cells are valid", s.Cells.Valid, s.Cells.Planned-s.Cells.NA)
}
