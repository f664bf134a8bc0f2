package audit

import "slices"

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
	OtherChat      DeviationKind = "other_chat"
	Noted          DeviationKind = "noted"
)

// QuotesNothing lists the kinds whose notes are our own words, or were typed for the report. Only those are published.
func (k DeviationKind) QuotesNothing() bool {
	return slices.Contains([]DeviationKind{
		SentLate, EnteredLate, SetupChanged, ClockOverruled, SentEarly, Retry, Edited, Coached, OtherPaste, PageDiffers, Redated, OtherChat, Noted,
	}, k)
}

// InGeneral stands in for a note that is not published.
func (k DeviationKind) InGeneral() string {
	return map[DeviationKind]string{
		CutShort:   "the reply, or the history that was sent for it, may have been cut short",
		KeptApart:  "a message was kept apart from the response, and is not scored",
		Unreadable: "a message, or a part of one, could not be read",
		Unscripted: "a message was sent that is not in the script",
	}[k] + "; the details stay in the study"
}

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
