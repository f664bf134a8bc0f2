package endpoint

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// Fate is what a failure proves about its request.
type Fate int

const (
	// Unknown proves nothing: the request may have arrived.
	Unknown Fate = iota
	// Passing did not arrive, for a reason that ends by itself.
	Passing
	// NeedsPerson did not arrive, and will not until someone mends the cause.
	NeedsPerson
)

const (
	// DefaultWait follows a passing failure that names no wait.
	DefaultWait = time.Minute
	loadingWait = 10 * time.Second
	longestWait = 365 * 24 * time.Hour
)

// Error is a request that got no usable reply. It holds no key.
type Error struct {
	Fate Fate
	Why  string
	// Wait is how long to leave it before trying again, where the fate allows that.
	Wait time.Duration
	// Status is 0 unless a server answered with an error.
	Status int
	// Type is the server's own name for the error, if it gave one.
	Type string
	// Garbled is set where a reply came and could not be read.
	Garbled  bool
	TimedOut bool
}

func (e *Error) Error() string { return e.Why }

// Unexpected is the error for a reply of another form than the documented one.
func (k Keys) Unexpected(body []byte) *Error {
	return &Error{Garbled: true, Why: "the reply is not of the documented form: " + k.Excerpt(string(body))}
}

// fault is a server's account of an error. Code is a number at some servers and a name at others.
type fault struct {
	Type    string
	Code    json.RawMessage
	Message string
}

func faultIn(body []byte) fault {
	var wrapped struct{ Error, Detail fault }
	_ = json.Unmarshal(body, &wrapped) // A body of another form is sorted by its status alone.
	wrapped.Error.Type = cmp.Or(wrapped.Error.Type, wrapped.Detail.Type)
	return wrapped.Error
}

func (k Keys) sortRefusal(response *http.Response, body []byte) *Error {
	said := faultIn(body)
	e := &Error{
		Status: response.StatusCode, Type: k.Excerpt(said.Type), Wait: waitIn(response.Header, DefaultWait),
		Why: fmt.Sprintf("the service answered %d %s: %s", response.StatusCode, http.StatusText(response.StatusCode),
			k.Excerpt(string(body))),
	}
	switch e.Status {
	case http.StatusTooManyRequests:
		if said.Type == "insufficient_quota" || string(said.Code) == `"insufficient_quota"` {
			e.Fate, e.Why = NeedsPerson, "the quota is used up; "+e.Why
		} else {
			e.Fate, e.Why = Passing, "rate limited; "+e.Why
		}
	case http.StatusServiceUnavailable:
		// Any other 503 may come from a gateway that has already passed the request on.
		if strings.EqualFold(said.Message, "Loading model") {
			e.Fate, e.Why, e.Wait = Passing, "the model is still loading", waitIn(response.Header, loadingWait)
		}
	case http.StatusUnauthorized, http.StatusPaymentRequired, http.StatusForbidden, http.StatusNotFound, http.StatusMethodNotAllowed,
		http.StatusProxyAuthRequired, http.StatusRequestEntityTooLarge, http.StatusUnsupportedMediaType,
		http.StatusMovedPermanently, http.StatusPermanentRedirect:
		e.Fate = NeedsPerson
	}
	return e
}

func waitIn(header http.Header, otherwise time.Duration) time.Duration {
	if ms, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil && ms >= 0 {
		return WaitOf(ms / 1000)
	}
	if seconds, err := strconv.ParseFloat(header.Get("Retry-After"), 64); err == nil && seconds >= 0 {
		return WaitOf(seconds)
	}
	if at, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return WaitOf(time.Until(at).Seconds())
	}
	return otherwise
}

// WaitOf rounds a wait up to whole seconds, from one second to a year.
func WaitOf(seconds float64) time.Duration {
	return time.Duration(math.Ceil(min(max(seconds, 1), longestWait.Seconds()))) * time.Second
}
