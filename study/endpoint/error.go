package endpoint

import (
	"errors"
	"math"
	"time"
)

// Proof is what a failure proves about its request.
type Proof int

// The proofs.
const (
	MayHaveArrived Proof = iota
	NothingArrived
)

// Concern is whom a failure concerns.
type Concern int

const (
	// Unexplained may be this request's or everyone's. Only its coming again can tell.
	Unexplained Concern = iota
	// OneRequest would meet the same request again, and says nothing about any other.
	OneRequest
	// ForAWhile is everyone's, and ends by itself.
	ForAWhile
	// UntilMended is everyone's, until a person acts.
	UntilMended
	// Form is about how the request asks, and not what.
	Form
)

// Fate is the two facts by which every failure is sorted.
type Fate struct {
	Proof   Proof
	Concern Concern
}

// The usual fates.
var (
	Unknown     = Fate{MayHaveArrived, Unexplained}
	Passing     = Fate{NothingArrived, ForAWhile}
	NeedsPerson = Fate{NothingArrived, UntilMended}
	// Rejected was turned down for a reason that we do not know.
	Rejected = Fate{NothingArrived, Unexplained}
)

// Symptom is how a failure showed, for the record. What to do about it follows from its Fate.
type Symptom int

const (
	// Broke is a fault of the server, the program or the connection.
	Broke Symptom = iota
	// TimedOut got no reply in time.
	TimedOut
	// Garbled got a reply that could not be read.
	Garbled
	// Throttled met a rate limit.
	Throttled
	// Declined met any other refusal.
	Declined
)

const (
	// DefaultWait follows a passing failure that names no wait.
	DefaultWait = time.Minute
	// BriefWait is for a fault that often ends within seconds, such as an overload.
	BriefWait   = 10 * time.Second
	longestWait = 365 * 24 * time.Hour
)

// Error is a request that got no usable reply. It holds no key.
type Error struct {
	Fate
	Symptom Symptom
	// Why may quote the other side, which may in turn quote the request.
	Why string
	// Gist, where Why quotes a server's error, is the same in our words alone.
	Gist string
	// Wait is how long to leave it before trying again, where the fate allows that.
	Wait time.Duration
}

func (e *Error) Error() string { return e.Why }

// BeforeSending is for the failure of a step that comes before a message, which therefore cannot have arrived.
func BeforeSending(err error) error {
	failed, ok := errors.AsType[*Error](err)
	if !ok {
		return err
	}
	before := *failed
	before.Proof = NothingArrived
	return &before
}

// Unexpected is the error for a reply of another form than the documented one.
func (k Keys) Unexpected(body []byte) *Error {
	return &Error{Symptom: Garbled, Why: "the reply is not of the documented form: " + k.Excerpt(string(body))}
}

// WaitOf rounds a wait up to whole seconds, from one second to a year.
func WaitOf(seconds float64) time.Duration {
	return time.Duration(math.Ceil(min(max(seconds, 1), longestWait.Seconds()))) * time.Second
}
