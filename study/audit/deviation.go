package audit

// DeviationKind sorts the departures from the plan. One that is logged on a
// cell is also that cell's flag.
type DeviationKind string

// The kinds of deviation.
const (
	SentLate       DeviationKind = "late"
	EnteredLate    DeviationKind = "entered_late"
	SetupChanged   DeviationKind = "setup_changed"
	ClockOverruled DeviationKind = "clock_overruled"
	SentEarly      DeviationKind = "early"
	Retry          DeviationKind = "retry"
	Edited         DeviationKind = "edited"
	CutShort       DeviationKind = "cut_short"
	KeptApart      DeviationKind = "kept_apart"
	Unreadable     DeviationKind = "unreadable"
	Unscripted     DeviationKind = "unscripted"
	Coached        DeviationKind = "coached"
	OtherPaste     DeviationKind = "other_paste"
	PageDiffers    DeviationKind = "page_differs"
	Redated        DeviationKind = "redated"
	Noted          DeviationKind = "noted"
)

// Attestation is something that an operator vouches for.
type Attestation string

// CleanSeeding says that no recall test followed the seeding at once, and that
// no manual memory tool was used.
const CleanSeeding Attestation = "clean_seeding"

// NoRetries says of the responses imported so far that each was the first attempt.
const NoRetries Attestation = "no_retries"

// Statement is what the operator agrees to.
func (a Attestation) Statement() string {
	if a == NoRetries {
		return "No imported reply was regenerated or swiped."
	}
	return "I tested no recall right after seeding, and used no manual memory tool (pins, notes, backstory fields)."
}
