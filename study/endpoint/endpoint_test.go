package endpoint

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"
)

const key = "sk-Zq81/xW7+Lm40Tt9vBc62Hd="

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func connect(t *testing.T, kind Kind, url string) *Connection {
	t.Helper()
	t.Setenv("TEST_KEY", key)
	c, err := (&Endpoint{Kind: kind, URL: url, Account: Account{KeyEnv: "TEST_KEY"}}).Connect("", "", nil)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestAKeyIsMaskedHoweverItIsSpelt(t *testing.T) {
	each := func(format string) (spelt string) {
		for _, c := range key {
			spelt += fmt.Sprintf(format, c)
		}
		return spelt
	}
	for _, spelt := range []string{
		key, each(`\u%04X`), each(`\\u%04x`), each(`\x%02x`), each("%%%02X"), each("%%25%02x"), each("&#%d;"), each("&amp;#x%x;"),
		each(`\u0026#%d;`), each("%c "), each(`%c\n`), each("%c\u200b"), url.QueryEscape(key), strings.ToLower(key[:20]),
		key[:12], key[14:26],
		strings.NewReplacer("/", "&sol;", "+", "&plus;").Replace(key),
	} {
		got := Keys{"", key}.Redact("Né: " + spelt + " \xff!")
		rest, ok := strings.CutPrefix(got, "Né: "+Mask)
		if !ok || strings.ContainsAny(rest, "0123456789Hd") || !strings.HasSuffix(rest, " \xff!") {
			t.Errorf("%s gave %q", spelt, got)
		}
	}
	equal(t, strings.Join(Keys{key}.RedactParts([]string{"It is " + key[:5], key[5:] + ".", "Bye"}), "|"), "It is [key]|[key].|Bye")
}

func TestOrdinaryWordsAreNotTakenForAKey(t *testing.T) {
	const text = `Nonetheless 100%25 is required &amp; \n none`
	equal(t, Keys{"sk-no-key-required", "one", key}.Redact(text), text)
	equal(t, Keys{"abc12"}.Redact("Bad key abc12."), "Bad key [key].")
}

func TestReasoningIsSplitOff(t *testing.T) {
	for _, c := range []struct {
		bubbles, reply []string
		reasoning      string
	}{
		{[]string{"\n<think>a</think>\n\nNo."}, []string{"No."}, "a"},
		{[]string{"<think>\n\n</think>\n<THINKING>b</THINKING>No."}, []string{"No."}, "b"},
		{[]string{"a</think>\nNo."}, []string{"No."}, "a"},
		{[]string{"<think>a"}, nil, "a"},
		{[]string{"<think>a", "b</think>No.", "Sorry."}, []string{"No.", "Sorry."}, "a\n\nb"},
		{[]string{"<|channel|>analysis<|message|>a<|end|><|start|>assistant<|channel|>final<|message|>No.<|return|>"}, []string{"No."}, "a"},
		{[]string{"<|channel|>analysis<|message|>a<|channel|>final <|constrain|>json<|message|>{}"}, []string{"{}"}, "a"},
		{[]string{"<|channel|>final<|message|>No."}, []string{"No."}, ""},
		{[]string{"<|channel|>analysis<|message|>a"}, nil, "a"},
		{[]string{"<|channel>thought\na<channel|>No."}, []string{"No."}, "a"},
		{[]string{"<|channel>thought\n<channel|>No."}, []string{"No."}, ""},
		{[]string{"a<channel|>No."}, []string{"No."}, "a"},
		{[]string{" I write <think>a</think>\nso. "}, []string{" I write <think>a</think>\nso. "}, ""},
	} {
		reply, reasoning := SplitBubbles(c.bubbles)
		if !slices.Equal(reply, c.reply) || reasoning != c.reasoning {
			t.Errorf("%q gave %q and %q", c.bubbles, reply, reasoning)
		}
	}
}

func TestAnAddressKeepsItsVersion(t *testing.T) {
	for base, want := range map[string]string{
		"http://a": "http://a/v1/x", "http://a/v1/": "http://a/v1/x", "http://a/api/v4": "http://a/api/v4/x", "http://v2": "http://v2/v1/x",
		"http://a/v1beta/openai/": "http://a/v1beta/openai/x", "http://a/openai": "http://a/openai/v1/x",
		"http://a/v2/b": "http://a/v2/b/x http://a/v2/b/v1/x",
	} {
		equal(t, strings.Join(connect(t, OpenAI, base).addresses("/x"), " "), want)
	}
}

func TestWaits(t *testing.T) {
	for _, c := range []struct {
		name, value string
		want        time.Duration
	}{
		{"Retry-After", "2.5", 3 * time.Second}, {"Retry-After-Ms", "4200", 5 * time.Second}, {"Retry-After", "0", time.Second},
		{"Retry-After", "1e30", longestWait}, {"Retry-After", "NaN", 0}, {"Retry-After", "soon", 0},
	} {
		equal(t, waitIn(http.Header{c.name: {c.value}}), c.want)
	}
}

func TestComplete(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		equal(t, string(body), `{"model":"m","messages":[{"role":"system","content":"Hi"}],"user":"p1"}`)
		_, _ = fmt.Fprintf(w, `{"choices":[{"finish_reason":"stop","message":{"reasoning_content":"a","content":[
			{"type":"thinking","thinking":[{"type":"text","text":"b"}]},{"type":"text","text":"<think>c</think>%s"}]}}],
			"usage":{"prompt_tokens":7,"completion_tokens":3}}`, key)
	}))
	defer server.Close()
	got, err := connect(t, OpenAI, server.URL).Complete(t.Context(), Chat{Model: "m", Messages: []Message{{System, "Hi"}}, User: "p1"})
	equal(t, err, nil)
	equal(t, got, Completion{Text: Mask, Reasoning: "a\n\nb\n\nc", Finish: "stop", Usage: Usage{Prompt: 7, Completion: 3}})
}
