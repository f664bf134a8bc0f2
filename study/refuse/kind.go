package refuse

// Kind sorts the refusals that a caller acts on, or whose remedy is a flag at
// the command line and a key in the console. Test for one with errors.Is.
type Kind string

func (k Kind) Error() string { return string(k) }

// About the study's file.
const (
	Damaged     Kind = "damaged"
	Unverified  Kind = "unverified"
	ClockBehind Kind = "clock behind"
	NoStudy     Kind = "no study"
	NotAStudy   Kind = "not a study"
)

// About a user's file.
const (
	AmbiguousDate   Kind = "ambiguous date"
	UnknownEncoding Kind = "unknown encoding"
)

// About the plan and the audit.
const (
	Locked          Kind = "locked"
	NotLocked       Kind = "not locked"
	BenchmarkSample Kind = "benchmark sample"
	OutOfOrder      Kind = "out of order"
	ItemSettled     Kind = "item settled"
	Replaced        Kind = "replaced"
	NotInQueue      Kind = "not in queue"
	ChatContradicts Kind = "chat contradicts"
	ChatUnrelated   Kind = "chat unrelated"
	ChatOptions     Kind = "chat options"
	ChatUndated     Kind = "chat undated"
)

// About forecasts, and what a stranger checks.
const (
	BadBaseline  Kind = "bad baseline"
	NoTimestamp  Kind = "no timestamp"
	UnaskedReply Kind = "unasked reply"
	NoSeal       Kind = "no seal"
	// OtherUnverified is about a study or bundle that was only to be read.
	OtherUnverified Kind = "other unverified"
	NotABundle      Kind = "not a bundle"
	NewerBundle     Kind = "newer bundle"
)
