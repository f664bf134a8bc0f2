package refuse

import "slices"

// Kind sorts refusals for callers and tests, and lets the console name a key where
// the remedy names a flag. Test for one with errors.Is.
type Kind string

func (k Kind) Error() string { return string(k) }

// The general kinds say only what sort of rule was broken.
const (
	BadInput    Kind = "bad input"
	BadTime     Kind = "bad time"
	Exists      Kind = "exists"
	Missing     Kind = "missing"
	NeedsReason Kind = "needs a reason"
	NotAllowed  Kind = "not allowed"
	OutOfOrder  Kind = "out of order"
	Private     Kind = "private"
	Stopped     Kind = "stopped"
	TooEarly    Kind = "too early"
	TooLarge    Kind = "too large"
	Unchanged   Kind = "unchanged"
)

// general includes the want of any kind.
var general = []Kind{
	"", BadInput, BadTime, Exists, Missing, NeedsReason, NotAllowed, OutOfOrder, Private, Stopped, TooEarly, TooLarge, Unchanged,
}

// hasOwnRemedy reports whether one remedy mends every refusal of the kind.
func (k Kind) hasOwnRemedy() bool { return !slices.Contains(general, k) }

// CommandLine is for what the console never asks for, or has checked already.
const CommandLine Kind = "command line"

// About the study's file.
const (
	Damaged     Kind = "damaged"
	Unverified  Kind = "unverified"
	Sound       Kind = "sound"
	ClockBehind Kind = "clock behind"
	NoStudy     Kind = "no study"
	NotAStudy   Kind = "not a study"
)

// About a user's file.
const (
	NotATable       Kind = "not a table"
	AmbiguousDate   Kind = "ambiguous date"
	UnknownEncoding Kind = "unknown encoding"
)

// About the plan and the audit.
const (
	NoPlan          Kind = "no plan"
	NoItem          Kind = "no item"
	NoPage          Kind = "no page"
	NotAReviewer    Kind = "not a reviewer"
	PageInDoubt     Kind = "page in doubt"
	PageUnmatched   Kind = "page unmatched"
	Locked          Kind = "locked"
	NotLocked       Kind = "not locked"
	BenchmarkSample Kind = "benchmark sample"
	ItemSettled     Kind = "item settled"
	Replaced        Kind = "replaced"
	NotInQueue      Kind = "not in queue"
	ChatContradicts Kind = "chat contradicts"
	ChatUnrelated   Kind = "chat unrelated"
	ChatElsewhere   Kind = "chat elsewhere"
	ChatOptions     Kind = "chat options"
	ChatUndated     Kind = "chat undated"
)

// About forecasts, and what a stranger checks.
const (
	NoForecasting  Kind = "no forecasting"
	NobodyEnrolled Kind = "nobody enrolled"
	NothingToDrive Kind = "nothing to drive"
	EmptyPeriod    Kind = "empty period"
	BadBaseline    Kind = "bad baseline"
	Exported       Kind = "exported"
	NoTimestamp    Kind = "no timestamp"
	UnaskedReply   Kind = "unasked reply"
	NoSeal         Kind = "no seal"
	// OtherUnverified is about a study or bundle that was only to be read.
	OtherUnverified Kind = "other unverified"
	NotABundle      Kind = "not a bundle"
	StudyForBundle  Kind = "study for bundle"
	NewerBundle     Kind = "newer bundle"
)
