// Package forecast scores forecasts about people against the crowd and each
// person's own routine. Everything is a pure function of a Dataset, whose
// results depend neither on the order of its rows nor on the number of cores.
package forecast

import (
	"errors"
	"strings"
	"time"
)

// Instant is a time in microseconds since 1970.
type Instant int64

// At converts a time.
func At(t time.Time) Instant { return Instant(t.UnixMicro()) }

// Time converts back, in UTC.
func (i Instant) Time() time.Time { return time.UnixMicro(int64(i)).UTC() }

// CanaryType is the task type whose outcomes are random.
const CanaryType = "canary"

// MaxAnswers is the limit for one task.
const MaxAnswers = 1000

// Dataset holds forecasts as columns. Its lists may be in any order.
type Dataset struct {
	Targets []Target
	Strata  []Stratum
	Tasks   []Task
	// History holds the outcomes that nobody forecast.
	History []Past
	Systems []System
}

// Target is a participant.
type Target struct {
	ID string
	// Zone is nil for UTC.
	Zone *time.Location
}

// Stratum is a task type, a set of answers and a horizon.
type Stratum struct {
	Type string
	// Answers are in byte order.
	Answers []string
	// Horizon is spelt one way for equal spans. Span is 0 if it is no duration.
	Horizon string
	Span    time.Duration
}

// Task.Outcome is an index into the stratum's answers, or one of these.
const (
	Unresolved = -1
	Unobserved = -2
)

// Case is the organizer's label for a task, given when it is issued.
type Case uint8

// The cases.
const (
	Unlabelled Case = iota
	Routine
	Transition
)

func (c Case) String() string { return [...]string{"", "routine", "transition"}[c] }

// ParseCase reads a label in any letter case; an empty one is Unlabelled.
func ParseCase(label string) (Case, bool) {
	for c := range Transition + 1 {
		if strings.EqualFold(label, c.String()) {
			return c, true
		}
	}
	return Unlabelled, false
}

// Task is one question about one target.
type Task struct {
	ID              string
	Target, Stratum int32
	// Series numbers the declared series; tasks without one share 0.
	Series  int32
	Outcome int16
	Case    Case
	// Replayed is set for a live study's task that was issued after T.
	Replayed bool
	// ByDay is set where only the UTC day of T is published, so that scores may rest on no more.
	ByDay bool
	T, R  Instant
	// StoredAt is when a live study stored the outcome, and 0 elsewhere.
	StoredAt Instant
}

// scoredAt is T as far as scores may know it.
func (t *Task) scoredAt() Instant {
	if t.ByDay {
		return At(t.T.Time().Truncate(24 * time.Hour))
	}
	return t.T
}

// Past is an outcome that nobody forecast.
type Past struct {
	TaskID, Type, Answer string
	Target, Series       int32
	R, StoredAt          Instant
}

// Tier is a level of evidence, from 0 (L0) to MaxTier.
type Tier int8

// NoTier is for a forecast that declares none.
const (
	NoTier  Tier = -1
	MaxTier Tier = 6
)

func (t Tier) String() string {
	if t == NoTier {
		return "undeclared"
	}
	return "L" + string(rune('0'+t))
}

// ParseTier reads L0 to L6 in either letter case, and gives NoTier for anything else.
func ParseTier(text string) Tier {
	if len(text) == 2 && (text[0] == 'L' || text[0] == 'l') && text[1]-'0' <= byte(MaxTier) {
		return Tier(text[1] - '0')
	}
	return NoTier
}

// Evidence says what a tier adds to those below it.
func (t Tier) Evidence() string {
	return [...]string{
		"undeclared", "calendar and metadata", "text", "audio and transcripts", "screen", "first-person video", "location", "physiology",
	}[t-NoTier]
}

// Sealing says what shows that a forecast came before its outcome, weakest first.
type Sealing uint8

// The labels.
const (
	Retrospective Sealing = iota
	SelfAttested
	Witnessed
)

func (s Sealing) String() string {
	return [...]string{"retrospective", "self_attested", "witnessed"}[s]
}

// MarshalText writes the label.
func (s Sealing) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads the label.
func (s *Sealing) UnmarshalText(label []byte) error {
	for *s = Retrospective; *s <= Witnessed; *s++ {
		if s.String() == string(label) {
			return nil
		}
	}
	return errors.New("unknown sealing label")
}

// System is one forecaster's forecasts, at most one for each task.
type System struct {
	ID        string
	Forecasts []Forecast
	// P holds all probabilities as given, neither floored nor rescaled.
	P []float64
	// Abstained lists the tasks that the system declined before their outcome.
	Abstained []int32
	// Live is set where a task without a forecast was skipped before its
	// outcome, and cannot have been dropped afterwards.
	Live bool
	// ArmOf names the system that this one is a variant of, if a plan says so. An arm is not ranked.
	ArmOf string
	// Stranger names its control, which may have forecast nothing. It is empty where there is none.
	Stranger string
	// IsControl is set for a stranger arm, which gets no row.
	IsControl bool
	// Track is a control's frozen one, and a task that it lacks counts as missed. If nil, it is worked out from the Dataset.
	Track *Track
}

// Forecast has one probability in System.P for each of its task's answers, from Offset on.
type Forecast struct {
	Task    int32
	Offset  uint32
	Tier    Tier
	Sealing Sealing
}

// Baselines holds R1, R2 and admission for the tasks of a Dataset, by index.
type Baselines struct {
	Source Source
	// Offset is where a task's probabilities start in R1 and R2, or -1 if it has none.
	Offset []int32
	// R1 and R2 are not floored.
	R1, R2   []float64
	Admitted []bool
	// Systems are the systems that serve as baselines, and get no row of their own.
	Systems []string
	// Past lets a forecast that was dropped, leaving only its outcome, be scored
	// as missing. It may be nil where every system is Live.
	Past []PastBaseline
}

// PastBaseline is the baseline of one outcome of Dataset.History in one stratum.
type PastBaseline struct {
	History, Stratum int32
	// LogScoreR2 is the fitted R2's, in bits.
	LogScoreR2 float64
	Admitted   bool
}

// Source is where baselines came from.
type Source string

// The sources.
const (
	Fitted   Source = "fitted"
	Supplied Source = "supplied"
	Frozen   Source = "frozen"
)
