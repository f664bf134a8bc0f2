// Package scoreboard scores forecasts, from two files or from a live study,
// and lays the results out for people.
package scoreboard

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"memaudit/rubric/forecast"
	"memaudit/study"
	"memaudit/study/forecasting/records"
	"memaudit/study/input/table"
	"memaudit/study/plan"
	"memaudit/study/refuse"
	"memaudit/study/text/caution"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// Scoreboard is a scored set of forecasts. Its JSON fields are a published interface.
type Scoreboard struct {
	forecast.Result
	caution.Footing
	Withdrawals []Withdrawal `json:"withdrawals"`
	// Corrections are the changes to a study's outcomes, the oldest first.
	Corrections []Correction `json:"outcome_corrections,omitempty"`
	// DefaultOutcomes counts a study's tasks that no event answered.
	DefaultOutcomes int `json:"default_outcomes,omitempty"`
	// Shortfalls has each person of a study with an unobserved task or a skipped item.
	Shortfalls []Shortfall `json:"unanswered,omitempty"`
	// Coverage is nil without manifests.
	Coverage *Coverage `json:"coverage,omitempty"`
	// Layers has, for each arm that searched a memory layer, the most that the layer gave to any scored forecast.
	Layers map[string]LayerPart `json:"layer_parts,omitempty"`
	// WithoutForecasts are the planned systems that have sealed nothing, and so have no row.
	WithoutForecasts []string `json:"without_forecasts,omitempty"`

	// Warnings name lines of the input, so they are no part of the result.
	Warnings []string          `json:"-"`
	Scored   *forecast.Scored  `json:"-"`
	Dataset  *forecast.Dataset `json:"-"`
	// KeptBytes is the mean evidence behind a forecast, for each system that the harness measured.
	KeptBytes map[string]float64 `json:"-"`
	// Measured is published with the experiments.
	Measured []MeasuredCost `json:"-"`
	// SameInput has the pairs of arms that the harness is known to have sent the same.
	SameInput []Pair `json:"-"`
	// Plan is nil for two plain files.
	Plan *plan.Forecasting `json:"-"`
	// DeclinedInReplay counts abstentions that came after the outcome. The verdict takes them as missing.
	DeclinedInReplay map[string]int `json:"-"`
	Private          Names          `json:"-"`
}

// Pair is two systems, in the order of their ids.
type Pair [2]string

// PairOf takes the ids in any order.
func PairOf(a, b string) Pair { return Pair{min(a, b), max(a, b)} }

// SentSame reports whether two arms were sent the same, so that comparing them tests nothing.
func (b *Scoreboard) SentSame(one, other string) bool {
	return slices.Contains(b.SameInput, PairOf(one, other))
}

// Names gives the organizer's ids for a live study's pseudonyms and public ids.
// They are for use inside the study, and never enter a bundle.
type Names struct{ Targets, Tasks map[string]string }

// Withdrawal is a participant who left.
type Withdrawal struct {
	At            time.Time `json:"at"`
	Tasks         int       `json:"tasks"`
	OutcomesKnown int       `json:"outcomes_known"`
}

// Sentence says that someone withdrew, and whether they could have known how it was going.
func (w Withdrawal) Sentence() string {
	known := "before any of their outcomes was known"
	if w.OutcomesKnown > 0 {
		known = fmt.Sprintf("with outcomes already known (%d of %s)", w.OutcomesKnown, words.Count(w.Tasks, "task"))
	}
	return fmt.Sprintf("One participant withdrew on %s, %s; their data is erased.", w.At.Format(time.DateOnly), known)
}

// Supplied names systems whose forecasts stand in for a baseline.
type Supplied struct{ R1, R2 string }

// Files are forecasts and outcomes with no study.
type Files struct {
	Forecasts, Outcomes string
	Options             table.Options
	Match               forecast.Match
	// Manifests may be empty.
	Manifests string
	// Stranger names the system that is every other's control. If empty, each has ID.stranger, where that exists.
	Stranger string
}

// OfFiles scores two files.
func OfFiles(files Files, supplied Supplied, progress study.Progress) (*Scoreboard, error) {
	const reading = 0.7
	files.Options.Progress = progress.Part(0, reading)
	dataset, warnings, err := records.Load(files.Forecasts, files.Outcomes, files.Options)
	if err != nil {
		return nil, err
	}
	if err := dataset.FindStrangers(files.Stranger); err != nil {
		return nil, refuse.Because("%v", err).Of(refuse.CommandLine).
			Hint("name the system that was shown only other people's evidence, or leave out --stranger to use each ID.stranger")
	}
	manifests, manifestWarnings, err := files.checkManifests()
	if err != nil {
		return nil, err
	}
	settings := forecast.Defaults()
	settings.Match = cmp.Or(files.Match, settings.Match)
	board, err := Of(dataset, forecast.Fit(dataset, settings), settings, supplied, progress.Part(reading, 1))
	if err != nil {
		return nil, err
	}
	board.SplitByCoverage(manifests)
	board.Warnings = slices.Concat(warnings, idleControls(dataset), manifestWarnings)
	return board, nil
}

// idleControls keeps a misspelt control from vanishing in silence.
func idleControls(d *forecast.Dataset) (warnings []string) {
	for _, control := range d.Systems {
		if control.IsControl && !slices.ContainsFunc(d.Systems, func(s forecast.System) bool { return s.Stranger == control.ID }) {
			warnings = append(warnings, fmt.Sprintf("%q is a stranger arm, so it has no row, and no system here is held against it", control.ID))
		}
	}
	return warnings
}

// Of scores a dataset.
func Of(dataset *forecast.Dataset, baselines *forecast.Baselines, settings forecast.Settings, supplied Supplied,
	progress study.Progress) (*Scoreboard, error) {
	baselines, err := forecast.Supply(dataset, baselines, supplied.R1, supplied.R2, settings)
	if err != nil {
		return nil, refuse.Because("%v", err).Of(refuse.BadBaseline).
			Hint("name a system that forecast every task, or leave out --r1 and --r2 to have them fitted")
	}
	scored := forecast.Score(dataset, baselines, settings, progress)
	rankIncompleteLast(scored.Result.Systems)
	return &Scoreboard{Result: scored.Result, Withdrawals: []Withdrawal{}, Scored: scored, Dataset: dataset}, nil
}

// rankIncompleteLast keeps a skill that may come from leaving out bad forecasts from outranking one that cannot.
func rankIncompleteLast(systems []forecast.SystemResult) {
	standings := map[int]int{}
	for i, s := range systems {
		if s.Rank == nil {
			continue
		}
		if standings[i] = *s.Rank; s.Verdict == forecast.Incomplete {
			standings[i] += len(systems)
		}
	}
	order := slices.Sorted(maps.Values(standings))
	for i, standing := range standings {
		systems[i].Rank = new(1 + slices.Index(order, standing))
	}
}

// System finds a row by id, and refuses an unknown one.
func (b *Scoreboard) System(id string) (*forecast.SystemResult, error) {
	var ids []string
	for i := range b.Systems {
		if b.Systems[i].SystemID == id {
			return &b.Systems[i], nil
		}
		ids = append(ids, b.Systems[i].SystemID)
	}
	if slices.ContainsFunc(b.Systems, func(s forecast.SystemResult) bool { return id != "" && s.Stranger == id }) {
		return nil, refuse.Because("%s is a stranger arm, which is a control and has no scores of its own", id).
			Hint("choose from %s", words.List(ids))
	}
	return nil, refuse.Because("no system %q has forecasts here", id).Hint("choose from %s", words.List(ids))
}

// Ranked gives the systems, the best first, then the unranked, and arms last.
func (b *Scoreboard) Ranked() []*forecast.SystemResult {
	systems := make([]*forecast.SystemResult, len(b.Systems))
	for i := range systems {
		systems[i] = &b.Systems[i]
	}
	place := func(s *forecast.SystemResult) int {
		if s.ArmOf != "" {
			return len(systems) + 2
		}
		return *cmp.Or(s.Rank, new(len(systems)+1))
	}
	slices.SortStableFunc(systems, func(x, y *forecast.SystemResult) int { return place(x) - place(y) })
	return systems
}

// TargetScores is one system's scores on one target.
type TargetScores struct {
	SystemID string `json:"system_id"`
	forecast.Slice
}

// Target gives each system's scores on one participant, with intervals over whole days.
func (b *Scoreboard) Target(participantID string) ([]TargetScores, error) {
	id := participantID
	for pseudonym, name := range b.Private.Targets {
		if name == participantID {
			id = pseudonym
		}
	}
	var scores []TargetScores
	for _, system := range b.Ranked() {
		if slice, ok := b.Scored.Target(system.SystemID, id); ok {
			slice.Name = participantID
			scores = append(scores, TargetScores{system.SystemID, slice})
		}
	}
	if scores == nil {
		return nil, refuse.Because("no scored forecast is about %q", participantID).Hint("give a participant_id that has resolved tasks")
	}
	return scores, nil
}

// MeasuredCost is what the requests to one arm's driver took in all. Tokens are 0 where the server counted none.
type MeasuredCost struct {
	SystemID         string `json:"system_id"`
	Requests         int    `json:"requests"`
	PromptTokens     int    `json:"prompt_tokens"`
	CompletionTokens int    `json:"completion_tokens"`
	Milliseconds     int64  `json:"milliseconds"`
}

// Unobserved is the word for an outcome without an answer.
const Unobserved = "unobserved"

// Correction is a change to an outcome. From or To is empty where the task is unobserved.
type Correction struct {
	// TaskID is the public id.
	TaskID  string    `json:"task_id"`
	From    string    `json:"from"`
	To      string    `json:"to"`
	Why     string    `json:"why"`
	Author  string    `json:"author"`
	At      time.Time `json:"at"`
	PostHoc bool      `json:"post_hoc"`
}

// Sentence says what changed, who changed it, and why.
func (c Correction) Sentence() string {
	return fmt.Sprintf("Post hoc correction of task %s from %s to %s, by %s on %s: %s",
		c.TaskID, cmp.Or(c.From, Unobserved), cmp.Or(c.To, Unobserved), c.Author, c.At.Format(time.DateOnly), c.Why)
}

func (b *Scoreboard) corrections() document.Document {
	if len(b.Corrections) == 0 {
		return nil
	}
	var list document.List
	for _, c := range b.Corrections {
		list = append(list, c.Sentence())
	}
	return document.Document{document.Subheading("Corrected outcomes"), list}
}
