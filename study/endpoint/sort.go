package endpoint

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

const statusOverloaded = 529

// byStatus sorts what no sign does. Any other status is Unknown.
var byStatus = map[int]Fate{
	http.StatusRequestEntityTooLarge: ofOneRequest,

	http.StatusTooManyRequests: Passing,
	// These may come from a gateway that has already passed the request on.
	http.StatusServiceUnavailable: {MayHaveArrived, ForAWhile},
	statusOverloaded:              {MayHaveArrived, ForAWhile},

	http.StatusMovedPermanently:     NeedsPerson,
	http.StatusPermanentRedirect:    NeedsPerson,
	http.StatusUnauthorized:         NeedsPerson,
	http.StatusPaymentRequired:      NeedsPerson,
	http.StatusForbidden:            NeedsPerson,
	http.StatusNotFound:             NeedsPerson,
	http.StatusMethodNotAllowed:     NeedsPerson,
	http.StatusProxyAuthRequired:    NeedsPerson,
	http.StatusUnsupportedMediaType: NeedsPerson,
}

// rejections are the statuses by which a kind is known to turn a request down unread.
var rejections = map[Kind][]int{
	OpenAI: {http.StatusBadRequest, http.StatusUnprocessableEntity},
	Letta:  {http.StatusUnprocessableEntity},

	Mem0:      {http.StatusUnprocessableEntity},
	Hindsight: {http.StatusUnprocessableEntity},
}

// sign is a vendor's own name or words for a failure, which say more than its status.
type sign struct {
	// kind is empty for a sign of every kind.
	kind Kind
	// pattern is sought in the error's names, each on a line of its own, and its message.
	pattern *regexp.Regexp
	fate    Fate
	gist    string
	wait    time.Duration
}

func named(names string) *regexp.Regexp  { return regexp.MustCompile(`(?im)^(` + names + `)$`) }
func saying(words string) *regexp.Regexp { return regexp.MustCompile(`(?i)` + words) }

var ofOneRequest = Fate{NothingArrived, OneRequest}

// signs are tried in order, and the first that fits decides.
var signs = []sign{
	{kind: Nomi, pattern: named(`NoReply`), fate: Unknown},
	{kind: Nomi, pattern: named(`NomiNotReady|NomiStillResponding|OngoingVoiceCallDetected|TooManyRequests`), fate: Passing},
	// A subscription raises the limit on a message's length, so that too is for a person.
	{kind: Nomi, fate: NeedsPerson, pattern: named(
		`InvalidAPIKey|InvalidBody|InvalidContentType|InvalidRouteParams|LimitExceeded|MessageLengthLimitExceeded|NomiNotFound`)},
	// These are its model's errors, which can come after Letta has stored the message.
	{kind: Letta, pattern: saying(`(?m)^llm_|llm_rate_limit`), fate: Unknown},
	{kind: Letta, pattern: named(`PENDING_APPROVAL`), fate: NeedsPerson, gist: "the agent waits for an approval"},

	{pattern: named(`insufficient_quota`), fate: NeedsPerson, gist: "the quota is used up"},
	{pattern: named(`Loading model`), fate: Passing, gist: "the model is still loading", wait: BriefWait},

	{kind: OpenAI, pattern: named(`openrouter_in_flight_budget`), fate: Passing, gist: "requests under way hold the credit", wait: BriefWait},
	{kind: OpenAI, fate: NeedsPerson, gist: "the key, the credit or the model is at fault", pattern: saying(
		`invalid_api_key|API_KEY_INVALID|(incorrect|invalid|valid) API key|API key not valid|credit balance|model_not_found|invalid_model`)},
	{kind: OpenAI, fate: ofOneRequest, gist: "the prompt is too long", pattern: saying(
		`context_length_exceeded|exceed_context_size|string_above_max_length|request[ _]too[ _]large|(prompt|input) is too long|` +
			`maximum (context|prompt|model) length|exceeds? the (available |model's )?(context|maximum number of tokens)|` +
			`context (length|window) (of only|exceeded)|reduce the length`)},
	{kind: OpenAI, fate: ofOneRequest, gist: "the prompt was filtered", pattern: saying(
		`content_filter|content_policy_violation|ResponsibleAIPolicyViolation|invalid_prompt|flagged_input|` +
			`data_inspection_failed|Content Exists Risk|PROHIBITED_CONTENT`)},
}

// aboutTheSchema is sought only in the answer to a request that had one.
var aboutTheSchema = saying(`response_format|json_schema|structured.outputs?`)

// answer is what a server sent back.
type answer struct {
	status int
	header http.Header
	body   []byte
}

// fault is a server's account of an error. Servers agree on little of its form, so it is read by paths.
type fault struct{ gjson.Result }

// fault finds the account, alone or first in an array. A 200 has one only if it says so and holds no reply.
func (a answer) fault() (_ fault, found bool) {
	if !gjson.ValidBytes(a.body) {
		return fault{gjson.Result{Type: gjson.String, Str: string(a.body)}}, a.status != http.StatusOK
	}
	root := gjson.ParseBytes(a.body)
	if root.IsArray() {
		root = root.Get("0")
	}
	replied := root.Get("choices.0.message.content").String()+root.Get("messages.0").Raw+root.Get("replyMessage.text").Str != ""
	if a.status == http.StatusOK && replied {
		return fault{}, false
	}
	for _, path := range []string{"error", "detail", "choices.0.error"} {
		if said := root.Get(path); said.IsObject() || said.Str != "" {
			return fault{said}, true
		}
	}
	return fault{root}, a.status != http.StatusOK || root.Get("object").Str == "error"
}

// text gives the error's names and words, a line for each.
func (f fault) text() string {
	lines := []string{f.Str}
	for _, path := range []string{
		"type", "code", "status", "param", "innererror.code", "details.#.reason",
		"metadata.@keys", "metadata.limit_source", "metadata.error_type", "message", "metadata.raw",
	} {
		for _, value := range f.Get(path).Array() {
			lines = append(lines, value.Str)
		}
	}
	return strings.Join(lines, "\n")
}

// statusNames stand for a status where an error inside a 200 gives no number.
var statusNames = map[string]int{
	"rate_limit_exceeded": http.StatusTooManyRequests, "rate_limit_error": http.StatusTooManyRequests,
	"overloaded_error": statusOverloaded, "authentication_error": http.StatusUnauthorized,
}

// status is the one that an error inside a 200 stands for.
func (f fault) status() int {
	if code := int(f.Get("code").Int()); code >= http.StatusBadRequest && code < 600 {
		return code
	}
	return cmp.Or(statusNames[f.Get("code").Str], statusNames[f.Get("type").Str], http.StatusOK)
}

// sort gives the failure in an answer, or nil if it holds none.
func (c *Connection) sort(a answer, hadSchema bool) *Error {
	said, found := a.fault()
	if !found {
		return nil
	}
	status := a.status
	if status == http.StatusOK {
		status = said.status()
	}
	wait := cmp.Or(waitIn(a.header), said.wait())
	fate := byStatus[status]
	switch {
	case slices.Contains(rejections[c.Kind], status):
		fate = Rejected
	case status == http.StatusPaymentRequired && wait > 0:
		fate = Passing
	}
	seen := c.signIn(said.text(), fate, hadSchema)
	// A choice shows that a model has read the request. And a gateway that breaks may quote the refusal of a server behind it.
	quoted := seen.kind == OpenAI && status >= http.StatusInternalServerError
	if quoted || gjson.GetBytes(a.body, "choices.0").Exists() {
		seen.fate.Proof = MayHaveArrived
	}

	e := &Error{Fate: seen.fate, Symptom: Declined, Wait: cmp.Or(wait, seen.wait, DefaultWait)}
	switch {
	case status == http.StatusTooManyRequests:
		e.Symptom, seen.gist = Throttled, cmp.Or(seen.gist, "rate limited")
	case status >= http.StatusInternalServerError:
		e.Symptom, e.Wait = Broke, cmp.Or(wait, BriefWait)
	}
	e.Gist = strings.TrimSpace(fmt.Sprintf("the service answered %d %s", a.status, http.StatusText(a.status)))
	if a.status == http.StatusOK {
		e.Gist = "the service answered with an error"
	}
	if seen.gist != "" {
		e.Gist = seen.gist + "; " + e.Gist
	}
	e.Why = e.Gist + ": " + c.Keys.Excerpt(string(a.body))
	return e
}

// signIn gives the first sign in an error's text, or else one with the fate of its status.
func (c *Connection) signIn(text string, otherwise Fate, hadSchema bool) sign {
	for _, s := range signs {
		if (s.kind == "" || s.kind == c.Kind) && s.pattern.MatchString(text) {
			return s
		}
	}
	if hadSchema && otherwise.Concern != ForAWhile && aboutTheSchema.MatchString(text) {
		return sign{fate: Fate{otherwise.Proof, Form}}
	}
	return sign{fate: otherwise}
}

// wait is the one that Google's servers name in the body, or 0.
func (f fault) wait() time.Duration {
	delay, err := time.ParseDuration(f.Get("details.#.retryDelay|0").Str)
	if err != nil {
		return 0
	}
	return WaitOf(delay.Seconds())
}

// waitIn gives the wait that the headers name, or 0.
func waitIn(header http.Header) time.Duration {
	if ms, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil && ms >= 0 {
		return WaitOf(ms / 1000)
	}
	if seconds, err := strconv.ParseFloat(header.Get("Retry-After"), 64); err == nil && seconds >= 0 {
		return WaitOf(seconds)
	}
	if at, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return WaitOf(time.Until(at).Seconds())
	}
	return 0
}
