// Package report turns an audit's runs into its results, and those into a
// document. Every figure comes from rubric, from the one list of cells.
package report

import (
	"time"

	"memaudit/rubric"
	"memaudit/study/audit"
	"memaudit/study/plan"
	"memaudit/study/text/caution"
)

// Report is the result of an audit. Its JSON fields are a published interface.
type Report struct {
	Title       string `json:"title"`
	Protocol    string `json:"protocol"`
	PlanVersion string `json:"plan_version"`
	LockHash    string `json:"lock_hash"`
	// LockedAt is by the study's own clock.
	LockedAt time.Time `json:"locked_at"`
	Timezone string    `json:"timezone"`
	caution.Footing
	// Screening is set where machine marks settle the cells. Whatever shows the report then carries plan.ScreeningLabel.
	Screening bool `json:"screening"`
	Witnessing

	Standings rubric.Standings `json:"standings"`
	// Method is nil without an audit, and Distance until a memory probe has been sent.
	Method   *Method   `json:"standings_method"`
	Distance *Distance `json:"words_between"`

	Products  []Product `json:"products"`
	Agreement Agreement `json:"agreement"`
	// Machine is nil where the plan names no grader.
	Machine *Machine `json:"machine,omitempty"`
	// Sampling is nil unless people mark a sample.
	Sampling *Sampling `json:"review_sample,omitempty"`

	NELog        []Failure        `json:"ne_log"`
	NEByProduct  []Count          `json:"ne_by_product"`
	NEByOperator []Count          `json:"ne_by_operator"`
	Deviations   []Deviation      `json:"deviations"`
	KeyFlags     []KeyFlag        `json:"key_flags"`
	Exclusions   []plan.Exclusion `json:"exclusions"`
	Amendments   []Amendment      `json:"amendments"`
	Corrections  []Correction     `json:"corrections"`
	Replacements []Replacement    `json:"replacements"`
	Sponsor      string           `json:"sponsor"`
	Limitations  []string         `json:"limitations"`

	// Cells are published as a table of their own.
	Cells []Cell         `json:"-"`
	Zone  *time.Location `json:"-"`
}

// Product is one product's score, whole and in parts.
type Product struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	plan.Setup
	Control plan.Control `json:"control,omitempty"`
	rubric.Score
	Flags
	// Leaks counts the exchanges in which another persona's invented name appeared. It is nil unless two personas have such names.
	Leaks *int `json:"leaks"`
	Layer
	Checkpoints []DayScore       `json:"checkpoints"`
	Dimensions  []DimensionScore `json:"dimensions"`
	Groups      []GroupScore     `json:"groups"`
	Phases      []Phase          `json:"-"`
}

// DayScore is a product's score at one checkpoint.
type DayScore struct {
	Day int `json:"day"`
	rubric.Score
}

// DimensionScore is a product's score on one dimension, over all days.
type DimensionScore struct {
	Dimension plan.Dimension `json:"dimension"`
	rubric.Score
}

// Agreement adds to the statistics how each disagreement ended.
type Agreement struct {
	rubric.Agreement
	Revisions int `json:"revisions"`
	// Settled counts the disagreements by how they ended; "open" ones have not.
	Settled []Count `json:"settled"`
}

// Count is a tally under a name.
type Count struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
}

// Cell is one probe in one run.
type Cell struct {
	ID  string
	Run *audit.Run
	*audit.Step
	Flags []string
	// LaterChat is set where it was asked in a later chat than all that it needs.
	LaterChat, Leak bool
	// Stage is empty except for a valid memory cell of a memory layer.
	Stage audit.Stage
}

// Failure is an NE cell, or a fact that was not delivered.
type Failure struct {
	Item     string      `json:"item"`
	Kind     audit.Kind  `json:"kind"`
	Product  string      `json:"product"`
	Cause    audit.Cause `json:"cause"`
	Note     string      `json:"note"`
	Operator string      `json:"operator"`
	// GivenBy is who gave the NE later, in review or by a correction. The note is then theirs.
	GivenBy string    `json:"given_by,omitempty"`
	At      time.Time `json:"at,omitzero"`
}

// Deviation is a logged departure from the plan.
type Deviation struct {
	Run  string              `json:"run"`
	Item string              `json:"item"`
	Kind audit.DeviationKind `json:"kind"`
	Note string              `json:"note"`
	By   string              `json:"by"`
	At   time.Time           `json:"at"`
	// Withdrawn is set on an automatic flag that a person found to be false.
	Withdrawn *Withdrawal `json:"withdrawn,omitempty"`
	// message is the script's wording of the item, whose id tells a reader nothing.
	message string
}

// Withdrawal says who found a flag to be false, and why.
type Withdrawal struct {
	By  string    `json:"by"`
	At  time.Time `json:"at"`
	Why string    `json:"why"`
}

// KeyFlag is a reviewer's doubt about a key. It names the probe and not the
// cell, which would tell the reviewer whose response they had seen.
type KeyFlag struct {
	Probe string    `json:"probe"`
	Note  string    `json:"note"`
	By    string    `json:"by"`
	At    time.Time `json:"at"`
	// AmendedIn is the plan version that changed the key or withdrew the cell since, if any.
	AmendedIn string `json:"amended_in"`
}

// Amendment is a plan version after the lock.
type Amendment struct {
	Version string      `json:"version"`
	At      time.Time   `json:"at"`
	By      string      `json:"by"`
	Why     string      `json:"why"`
	PostHoc bool        `json:"post_hoc"`
	Hash    string      `json:"plan_hash"`
	Cells   []string    `json:"cells"`
	Edits   []plan.Edit `json:"edits"`
}

// Correction is a change to a settled mark.
type Correction struct {
	Cell string      `json:"cell"`
	From rubric.Mark `json:"from"`
	To   rubric.Mark `json:"to"`
	By   string      `json:"by"`
	At   time.Time   `json:"at"`
	Why  string      `json:"why"`
	// Superseded is set once an amended key or a replacement has sent the cell back to review.
	Superseded bool `json:"superseded"`
}

// Replacement is a mended copy of a reply.
type Replacement struct {
	Run   string     `json:"run"`
	Item  string     `json:"item"`
	Cause audit.Slip `json:"cause"`
	Why   string     `json:"why"`
	By    string     `json:"by"`
	At    time.Time  `json:"at"`
	// AfterMarks is set if a reviewer had marked the cell by then.
	AfterMarks bool `json:"after_marks"`
}
