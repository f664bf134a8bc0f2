package endpoint

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

func serve(t *testing.T, kind Kind, handler http.HandlerFunc) *Connection {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return connect(t, kind, server.URL)
}

func TestFailuresAreSorted(t *testing.T) {
	overload := Fate{MayHaveArrived, ForAWhile}
	for _, c := range []struct {
		kind             Kind
		status           int
		retryAfter, body string
		fate             Fate
		// wait is checked where it is set.
		wait time.Duration
	}{
		{OpenAI, 400, "", `{"error":{"code":"context_length_exceeded"}}`, ofOneRequest, 0},
		{OpenAI, 400, "", `{"object":"error","message":"This model's maximum context length is 4096 tokens."}`, ofOneRequest, 0},
		{OpenAI, 400, "", `{"error":{"code":400,"type":"exceed_context_size_error"}}`, ofOneRequest, 0},
		{OpenAI, 400, "", `{"error":{"code":"content_filter"}}`, ofOneRequest, 0},
		{OpenAI, 403, "", `{"error":{"code":403,"metadata":{"reasons":["x"],"flagged_input":"y"}}}`, ofOneRequest, 0},
		{OpenAI, 429, "", `{"error":{"code":"rate_limit_exceeded","message":"Request too large for m"}}`, ofOneRequest, 0},
		{Kindroid, 413, "", `<html>`, ofOneRequest, 0},

		{OpenAI, 429, "", ``, Passing, DefaultWait},
		{OpenAI, 429, "", `[{"error":{"message":"You exceeded your current quota","details":[{},{"retryDelay":"2.5s"}]}}]`, Passing, 3 * time.Second},
		{OpenAI, 402, "7", `{"error":{"code":402}}`, Passing, 7 * time.Second},
		{OpenAI, 402, "", `{"error":{"metadata":{"limit_source":"openrouter_in_flight_budget"}}}`, Passing, BriefWait},
		{OpenAI, 503, "", `{"error":{"message":"Loading model"}}`, Passing, BriefWait},
		{OpenAI, 503, "", `Busy`, overload, BriefWait},
		{OpenAI, 529, "4", `{"error":{"type":"overloaded_error"}}`, overload, 4 * time.Second},

		{OpenAI, 402, "", `{"error":{"code":402}}`, NeedsPerson, 0},
		{OpenAI, 403, "", `{"error":{"code":403,"message":"Not in your region"}}`, NeedsPerson, 0},
		{OpenAI, 429, "", `{"error":{"code":"insufficient_quota"}}`, NeedsPerson, 0},
		{OpenAI, 400, "", `[{"error":{"details":[{"reason":"API_KEY_INVALID"}]}}]`, NeedsPerson, 0},
		{OpenAI, 400, "", `{"error":"No."}`, Rejected, 0},
		{OpenAI, 502, "", `{"error":{"message":"Upstream said: invalid_api_key"}}`, Fate{MayHaveArrived, UntilMended}, 0},
		{OpenAI, 500, "", `Oops`, Unknown, 0},
		{Kindroid, 400, "", `No.`, Unknown, 0},

		{OpenAI, 200, "", `{"error":{"code":429}}`, Passing, 0},
		{OpenAI, 200, "", `[{"error":{"code":"401"}}]`, NeedsPerson, 0},
		{OpenAI, 200, "", `{"error":{"type":"overloaded_error"}}`, overload, 0},
		{OpenAI, 200, "", `{"error":{"code":"context_length_exceeded"}}`, ofOneRequest, 0},
		{OpenAI, 200, "", `{"choices":[{"message":{"content":""},"error":{"code":429}}]}`, overload, 0},
		{OpenAI, 200, "", `{"error":"Unexpected endpoint"}`, Unknown, 0},

		{Nomi, 400, "", `{"error":{"type":"OngoingVoiceCallDetected"}}`, Passing, 0},
		{Nomi, 400, "", `{"error":{"type":"InvalidRouteParams"}}`, NeedsPerson, 0},
		{Nomi, 200, "", `{"error":{"type":"NomiNotReady"}}`, Passing, 0},
		{Letta, 409, "", `{"detail":{"code":"PENDING_APPROVAL"}}`, NeedsPerson, 0},
		{Letta, 409, "", `{"detail":"Conflict"}`, Unknown, 0},
		{Letta, 401, "", `{"error":{"type":"llm_authentication"}}`, Unknown, 0},
		{Letta, 429, "", `{"detail":"llm_rate_limit: slow down"}`, Unknown, 0},
	} {
		_, err := serve(t, c.kind, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", c.retryAfter)
			w.WriteHeader(c.status)
			_, _ = io.WriteString(w, c.body)
		}).Call(t.Context(), http.MethodPost, "/x", "")
		got, failed := errors.AsType[*Error](err)
		if !failed || got.Fate != c.fate || c.wait != 0 && got.Wait != c.wait {
			t.Errorf("%s %d %s gave %#v", c.kind, c.status, c.body, got)
		}
	}
}

func TestAReplyThatSpeaksOfErrorsIsAReply(t *testing.T) {
	for _, body := range []string{`insufficient_quota`, `"error"`, `{"error":null}`, `{"choices":[{"message":{"content":"Hi"}}],"error":{"code":502}}`} {
		got, err := serve(t, OpenAI, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }).Call(t.Context(), http.MethodPost, "/x", "")
		equal(t, err, nil)
		equal(t, string(got), body)
	}
}

func TestASchemaIsDroppedOnceItFails(t *testing.T) {
	const fine = `{"choices":[{"message":{"content":"{}"}}]}`
	for _, c := range []struct {
		status int
		body   string
		// want has s for each request with a schema, and - for each without.
		want string
	}{
		{400, `{"error":{"message":"This response_format type is unavailable now"}}`, "s--"},
		{500, `{"error":{"message":"json_schema is not supported"}}`, "s--"},
		{422, `Unknown field`, "s--"},
		{200, `{"choices":[{"message":{"content":"","reasoning_content":"{}"}}]}`, "s--"},
		{200, `{"choices":[{"finish_reason":"length","message":{"reasoning_content":"Hm"}}]}`, "ss"},
		{400, `{"error":{"code":"context_length_exceeded"}}`, "ss"},
		{200, fine, "ss"},
	} {
		asked := make(chan string, 4)
		server := serve(t, OpenAI, func(w http.ResponseWriter, r *http.Request) {
			if body, _ := io.ReadAll(r.Body); !bytes.Contains(body, []byte("json_schema")) {
				asked <- "-"
				_, _ = io.WriteString(w, fine)
				return
			}
			asked <- "s"
			w.WriteHeader(c.status)
			_, _ = io.WriteString(w, c.body)
		})
		for range 2 {
			if got, _ := server.Complete(t.Context(), Chat{Format: StructuredAs("x", "{}")}); c.want == "s--" {
				equal(t, got.Text, "{}")
			}
		}
		var got strings.Builder
		for range len(asked) {
			got.WriteString(<-asked)
		}
		equal(t, c.body+got.String(), c.body+c.want)
	}
}

func TestAVersionInTheMiddleMayBeTheAPIsOrAGateways(t *testing.T) {
	for _, path := range []string{"/v1/projects/p/x", "/v1/projects/p/v1/x"} {
		server := serve(t, OpenAI, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != path {
				http.NotFound(w, r)
			}
		})
		server.URL += "/v1/projects/p"
		_, err := server.Call(t.Context(), http.MethodPost, "/x", "")
		equal(t, err, nil)
	}
}

func TestReasoningIsCountedOnce(t *testing.T) {
	for counts, want := range map[string]int{
		`"completion_tokens":5,"total_tokens":55`:  45,
		`"completion_tokens":5`:                    45,
		`"completion_tokens":45,"total_tokens":55`: 45,
		`"completion_tokens":45`:                   45,
	} {
		got, err := serve(t, OpenAI, func(w http.ResponseWriter, _ *http.Request) {
			_, _ = fmt.Fprintf(w, `{"choices":[{}],"usage":{"prompt_tokens":10,%s,"completion_tokens_details":{"reasoning_tokens":40}}}`, counts)
		}).Complete(t.Context(), Chat{})
		equal(t, err, nil)
		equal(t, got.Usage.Completion, want)
	}
}

func TestAnyFenceIsDropped(t *testing.T) {
	for _, opening := range []string{"```", "```json\n", "```JSON\r\n", "``` json5\n", "```application/json", "````js\n"} {
		equal(t, strings.TrimSpace(Unfenced(opening+"{}\n```\n")), "{}")
	}
	equal(t, Unfenced("See ```{}```"), "See ```{}```")
}
