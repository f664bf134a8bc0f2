// Package compare sets two studies side by side: how each product's memory score moved,
// how sure that is, and what else differs between them.
package compare

import (
	"slices"

	"memaudit/rubric"
	"memaudit/study"
	"memaudit/study/audit"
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

	// leaks counts them for each product of the new study that has any, whether or not the old one had that product.
	leaks map[string]int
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

	// Stages is nil unless it is a memory layer in both. Grew is the stage of failure whose share rose most, if any did.
	Stages *StageCounts `json:"stages"`
	Grew   audit.Stage  `json:"stage_that_grew,omitempty"`
	// Leaks are those of the new study.
	Leaks *int `json:"leaks"`

	before, after rubric.Standing
	// vanished are the dimensions that it had right often, and now never.
	vanished []vanishing
	// unlike is set where only one of the two is a retrieval score.
	unlike bool
	claim  string
}

// StageCounts are a memory layer's stages in each study.
type StageCounts struct {
	Old map[audit.Stage]int `json:"old"`
	New map[audit.Stage]int `json:"new"`
}

func (s StageCounts) totals() (before, after int) {
	for _, stage := range audit.Stages {
		before, after = before+s.Old[stage], after+s.New[stage]
	}
	return before, after
}

// grew goes by shares, since the studies need not have as many valid cells.
func (s StageCounts) grew() (grown audit.Stage) {
	before, after := s.totals()
	most := 0
	for _, stage := range audit.Stages[1:] {
		if growth := s.New[stage]*before - s.Old[stage]*after; growth > most && s.New[stage] != s.Old[stage] {
			grown, most = stage, growth
		}
	}
	return grown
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
		Changes: studyChanges(before, after, shared), RightToWrong: []Cell{}, leaks: map[string]int{},
	}
	var reruns []rubric.Rerun
	for _, id := range after.ids {
		was, is := before.products[id], after.products[id]
		if is.scored.Leaked() {
			c.leaks[id] = *is.scored.Leaks
		}
		if was == nil {
			continue
		}
		p := Product{
			claim: is.claim,
			Leaks: is.scored.Leaks, vanished: vanished(was.runs, is.runs), unlike: was.scored.RetrievalScore != is.scored.RetrievalScore,
			ID: id, Name: is.Name, Old: was.standing.Percent, New: is.standing.Percent,
			OldIncomplete: was.standing.Incomplete, NewIncomplete: is.standing.Incomplete, before: was.standing, after: is.standing,
		}
		if was.scored.Stages != nil && is.scored.Stages != nil {
			p.Stages = &StageCounts{was.scored.Stages, is.scored.Stages}
			p.Grew = p.Stages.grew()
		}
		c.Products = append(c.Products, p)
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
		p := &c.Products[i]
		if p.Shift = shift; shift.Trend != rubric.Untested && (p.unlike || p.before.Condition != p.after.Condition) {
			p.Trend = rubric.Trend(rubric.UnlikeConditions)
		}
	}
	return c, nil
}

func (s *side) without(other *side) []string {
	return slices.DeleteFunc(slices.Clone(s.ids), func(id string) bool { return other.products[id] != nil })
}
