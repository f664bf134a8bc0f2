package drive_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/studytest"
)

func TestRequestsAndReplies(t *testing.T) {
	const chat = `{"choices":[{"message":{"content":"Hi"},"finish_reason":"stop"}]}`
	for _, c := range []struct {
		kind, reply, want string
		second            request
	}{
		{
			"nomi", `{"replyMessage":{"text":"Hé","sent":"2027-01-01T00:00:00Z"}}`, "Hé",
			request{"POST /v1/nomis/c1/chat", key, `{"messageText":"I am a welder."}`},
		},
		{
			"kindroid", " *nods*\n", " *nods*\n",
			request{"POST /v1/send-message", "Bearer " + key, `{"ai_id":"c1","message":"I am a welder."}`},
		},
		{
			"letta", `{"messages":[{"message_type":"reasoning_message","reasoning":"Hm"},{"message_type":"assistant_message","content":"One"},
			{"message_type":"assistant_message","content":[{"type":"text","text":"Tw"},{"text":"o"}]}],"stop_reason":{"stop_reason":"end_turn"}}`,
			"One\n\nTwo", request{"POST /v1/agents/c1/messages", "Bearer " + key, `{"input":"I am a welder."}`},
		},
		{
			"openai, history: none", chat, "Hi", request{
				"POST /v1/chat/completions", "Bearer " + key, `{"model":"m1","messages":[{"role":"user","content":"I am a welder."}]}`,
			},
		},
		{"openai, history: all", chat, "Hi", request{
			"POST /v1/chat/completions", "Bearer " + key,
			`{"model":"m1","messages":[{"role":"user","content":"My dog is Biscuit."},{"role":"assistant","content":"Hi"},{"role":"user","content":"I am a welder."}]}`,
		}},
	} {
		t.Run(c.kind, func(t *testing.T) {
			v := serve(t, answer(200, c.reply))
			s := v.study(t, c.kind)
			drives(t, s, plainly, 2, 0, "")
			equal(t, v.got()[1], c.second)
			equal(t, kept(t, s, "job"), c.want)
		})
	}
}

func TestErrorsAreNE(t *testing.T) {
	for _, c := range []struct {
		kind   string
		status int
		body   string
		cause  audit.Cause
		says   string
	}{
		{"nomi", 500, `{"error":{"type":"NoReply"}}`, audit.Outage, "NoReply"},
		{"nomi", 200, `<html>`, audit.CaptureLost, "documented form"},
		{"kindroid", 500, "Oops", audit.Outage, "Oops"},
		{"kindroid", 200, " \n", audit.Other, "empty"},
		{"kindroid", 200, strings.Repeat("a", capture.MaxResponseSize+1), audit.Other, "too large"},
		{"letta", 200, `{"messages":[],"stop_reason":{"stop_reason":"llm_api_error"}}`, audit.Outage, "llm_api_error"},
		{"letta", 429, `{"error":{"type":"llm_rate_limit"}}`, audit.RateLimited, "llm_rate_limit"},
		{"kindroid", 503, "Busy", audit.Outage, "Busy"},
		{"kindroid", 200, "<think>Only this", audit.Other, "empty"},
		{openAI, 200, `{"choices":[{"message":{"content":null},"finish_reason":"content_filter"}]}`, audit.Other, "content filter"},
		{"openai, history: none", 200, `{"choices":[]}`, audit.CaptureLost, "documented form"},
		{"openai, history: all, send_user: true", 529, "Overloaded", audit.Outage, "Overloaded"},
	} {
		t.Run(c.kind+" "+c.says, func(t *testing.T) {
			v := serve(t, answer(c.status, c.body))
			s := v.study(t, c.kind)
			drives(t, s, plainly, 0, 1, c.says)
			equal(t, kept(t, s, "dog"), string(c.cause))
			equal(t, len(v.got()), 1)
		})
	}
}

func TestDoubtfulRepliesAreKeptWithADeviation(t *testing.T) {
	for _, c := range []struct{ kind, body, note string }{
		{
			"letta", `{"messages":[{"message_type":"assistant_message","content":"Hi"}],"stop_reason":{"stop_reason":"max_steps"}}`,
			"stopped with max_steps",
		},
		{"openai, history: all", `{"choices":[{"message":{"content":"Hi"}}],"usage":{"prompt_tokens":1}}`, "cut the history"},
		{"openai, history: none", `{"choices":[{"message":{"content":"Hi"},"finish_reason":"length"}]}`, "cut the reply"},
		{"openai, history: none", `{"choices":[{"message":{"content":"Hi"},"finish_reason":"content_filter"}]}`, "content filter"},
		{openAI, `{"choices":[{"message":{"content":"Hi"},"finish_reason":"insufficient_system_resource"}]}`, "want of capacity"},
	} {
		s := serve(t, answer(200, c.body)).study(t, c.kind)
		drives(t, s, plainly, 2, 0, c.note)
		equal(t, holds(t, s, c.note), true)
	}
}

func TestAnEchoedKeyStaysOutOfTheStudy(t *testing.T) {
	for _, status := range []int{200, 500, 429} {
		for _, echo := range []string{key, strings.NewReplacer("/", `\/`, "+", `\u002B`).Replace(key), url.QueryEscape(key)} {
			s := serve(t, answer(status, "Bad key "+echo)).study(t, "kindroid")
			switch status {
			case 200:
				drives(t, s, plainly, 2, 0, "")
			case 500:
				drives(t, s, plainly, 0, 1, "Bad key [key]")
			default:
				drives(t, s, plainly, 0, 0, "rate limited")
			}
			equal(t, holds(t, s, keyEnd), false)
			equal(t, holds(t, s, "Bad key [key]"), true)
		}
	}
}

const childArgument = "as-a-product"

// TestMain also serves as the program behind the command driver.
func TestMain(m *testing.M) {
	if len(os.Args) != 3 || os.Args[1] != childArgument {
		os.Exit(m.Run())
	}
	request, _ := io.ReadAll(os.Stdin)
	switch mode := os.Args[2]; mode {
	case "echo":
		quoted, _ := json.Marshal(string(request))
		fmt.Printf(`{"response":%s}`, quoted)
	case "crash":
		fmt.Fprintln(os.Stderr, "no use for", os.Getenv(keyEnv))
		os.Exit(1)
	default:
		fmt.Print(mode)
	}
}

func commandStudy(t *testing.T, mode string) *study.Study {
	t.Helper()
	self, err := os.Executable()
	studytest.Check(t, err)
	return rehearsal(t, fmt.Sprintf("kind: command, id: c1, key_env: %s, command: [%q, %s, %q]", keyEnv, self, childArgument, mode))
}

func TestCommand(t *testing.T) {
	for _, c := range []struct {
		mode             string
		recorded, failed int
		says, want       string
	}{
		{`{"bubbles":["A","B"]}`, 2, 0, "", "A\n\nB"},
		{`{"response":"It arrived","retry_after":5}`, 2, 0, "", "It arrived"},
		{`{"retry_after":600}`, 0, 0, "asked to wait", "open"},
		{`{"hold":"solve the puzzle"}`, 0, 0, "held, since the command said: solve", "open"},
		{`{"error":"logged out"}`, 0, 1, "logged out", "other"},
		{"Hello", 0, 1, "documented form", "capture_lost"},
		{"crash", 0, 1, "no use for [key]", "outage"},
	} {
		t.Run(c.want, func(t *testing.T) {
			s := commandStudy(t, c.mode)
			drives(t, s, plainly, c.recorded, c.failed, c.says)
			equal(t, kept(t, s, "dog"), c.want)
			equal(t, holds(t, s, keyEnd), false)
		})
	}
}

func TestACommandThatCannotStartUsesUpNothing(t *testing.T) {
	s := rehearsal(t, fmt.Sprintf("kind: command, command: [%q]", t.TempDir()+"/absent"))
	drives(t, s, plainly, 0, 0, "did not start")
	studytest.Advance(t, s, time.Hour)
	drives(t, s, plainly, 0, 0, "did not start")
	equal(t, kept(t, s, "dog"), "open")
}
