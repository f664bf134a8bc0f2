package audit

import (
	"cmp"
	"slices"

	"memaudit/storage"
)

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
	Typo           DeviationKind = "typo"
	Noted          DeviationKind = "noted"
)

// Deviation is a logged one. Withdrawn is set once a person has found it to be false.
type Deviation struct {
	storage.Deviation
	Withdrawn *storage.WithdrawnFlag
}

// Inferred reports whether the program concluded it from a chat, so that it may be false. The others are a person's own
// words, or repeat a time, set-up or chat on record, from which the figures are computed whatever the log says.
func (d Deviation) Inferred() bool {
	kind := DeviationKind(d.Kind)
	if kind == Noted {
		return d.Item != "" // A person's note names no item.
	}
	return slices.Contains([]DeviationKind{
		SentEarly, Retry, Edited, CutShort, KeptApart, Unreadable, Unscripted, Coached, OtherPaste, PageDiffers, Typo,
	}, kind)
}

// QuotesNothing lists the kinds whose notes are our own words, or were typed for the report. Only those are published.
func (k DeviationKind) QuotesNothing() bool {
	return slices.Contains([]DeviationKind{
		SentLate, EnteredLate, SetupChanged, ClockOverruled, SentEarly, Retry, Edited, Coached, OtherPaste, PageDiffers, Redated, OtherChat,
		Typo, Noted,
	}, k)
}

// InGeneral stands in for a note that is not published.
func (k DeviationKind) InGeneral() string {
	what := map[DeviationKind]string{
		CutShort:   "the reply, or the earlier conversation that the product was given, may have been cut short",
		KeptApart:  "a further message came that was no part of the reply, such as one that the product sent unasked, and it is not scored",
		Unreadable: "a message or a part of one, such as a picture or a voice note, could not be read, and is not scored",
		Unscripted: "the operator sent the product a message that is not in the script",
	}[k]
	return cmp.Or(what, "something differed from the plan") + "; the details are not published"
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
