package refuse

// Kind sorts the refusals that a caller acts on, or whose remedy is a flag at
// the command line and a key in the console. Test for one with errors.Is.
type Kind string

func (k Kind) Error() string { return string(k) }

// About the study's file.
const (
	Damaged     Kind = "damaged"
	ClockBehind Kind = "clock behind"
)

// About a user's file.
const (
	AmbiguousDate   Kind = "ambiguous date"
	UnknownEncoding Kind = "unknown encoding"
)
