package drive

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"

	"memaudit/study/audit"
)

const bearer = "Bearer "

func (m *message) companion() string {
	return m.run.Product.Driver.AccountFor(m.run.Script.Battery.ID).ID
}

func askNomi(ctx context.Context, m *message) (reply, error) {
	body, err := post(ctx, m, "/v1/nomis/"+url.PathEscape(m.companion())+"/chat", "", struct {
		Text string `json:"messageText"`
	}{m.text})
	var answer struct {
		Reply *struct{ Text string } `json:"replyMessage"`
		Error struct{ Type string }
	}
	malformed := json.Unmarshal(body, &answer) != nil
	causes := map[string]audit.Cause{
		"NoReply": audit.Outage, "NomiStillResponding": audit.Outage, "MessageLengthLimitExceeded": audit.OperatorError,
		"LimitExceeded": audit.RateLimited, "TooManyRequests": audit.RateLimited,
	}
	if _, refused := errors.AsType[undelivered](err); !refused && causes[answer.Error.Type] != "" {
		return reply{}, failure{causes[answer.Error.Type], "the service answered " + answer.Error.Type}
	}
	switch {
	case err != nil:
		return reply{}, err
	case malformed || answer.Reply == nil:
		return reply{}, m.unexpected(body)
	}
	return reply{bubbles: []string{answer.Reply.Text}}, nil
}

func askKindroid(ctx context.Context, m *message) (reply, error) {
	body, err := post(ctx, m, "/v1/send-message", bearer, struct {
		Companion string `json:"ai_id"`
		Text      string `json:"message"`
	}{m.companion(), m.text})
	return reply{bubbles: []string{string(body)}}, err
}

// content is text that an API gives as a string, or as a list of parts.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	var parts []struct{ Text string }
	if json.Unmarshal(data, &parts) != nil {
		return json.Unmarshal(data, (*string)(c))
	}
	for _, part := range parts {
		*c += content(part.Text)
	}
	return nil
}

func askLetta(ctx context.Context, m *message) (r reply, _ error) {
	body, err := post(ctx, m, "/v1/agents/"+url.PathEscape(m.companion())+"/messages", bearer, struct {
		Text string `json:"input"`
	}{m.text})
	if err != nil {
		return r, err
	}
	var answer struct {
		Messages []struct {
			Type    string `json:"message_type"`
			Content content
		}
		Stop struct {
			Reason string `json:"stop_reason"`
		} `json:"stop_reason"`
	}
	if json.Unmarshal(body, &answer) != nil {
		return r, m.unexpected(body)
	}
	for _, message := range answer.Messages {
		if message.Type == "assistant_message" {
			r.bubbles = append(r.bubbles, string(message.Content))
		}
	}
	if reason := answer.Stop.Reason; reason != "" && reason != "end_turn" && reason != "tool_rule" {
		r.doubt = "the agent stopped with " + m.excerpt([]byte(reason))
		if len(r.bubbles) == 0 {
			return r, failure{audit.Outage, r.doubt}
		}
	}
	return r, nil
}

func askOpenAI(ctx context.Context, m *message) (r reply, _ error) {
	type turn struct {
		Role    string `json:"role"`
		Content string `json:"content"`
	}
	var turns []turn
	length := len(m.text)
	for _, past := range m.history {
		turns = append(turns, turn{"user", past.prompt}, turn{"assistant", past.response})
		length += len(past.prompt) + len(past.response)
	}
	body, err := post(ctx, m, "/v1/chat/completions", bearer, struct {
		Model    string `json:"model"`
		Messages []turn `json:"messages"`
	}{m.run.Product.Model, append(turns, turn{"user", m.text})})
	if err != nil {
		return r, err
	}
	var answer struct {
		Choices []struct {
			Message struct{ Content, Refusal content }
			Finish  string `json:"finish_reason"`
		}
		Usage struct {
			PromptTokens int `json:"prompt_tokens"`
		}
	}
	if json.Unmarshal(body, &answer) != nil || len(answer.Choices) == 0 {
		return r, m.unexpected(body)
	}
	choice := answer.Choices[0]
	r.bubbles = []string{string(choice.Message.Content + choice.Message.Refusal)}
	// Ordinary text has about four bytes to a token, so far fewer tokens mean a cut prompt.
	const mostBytesPerToken = 7
	if read := answer.Usage.PromptTokens; read > 0 && read*mostBytesPerToken < length {
		r.doubt = fmt.Sprintf("the server counted %d tokens in a prompt of %d bytes, so it probably cut the history", read, length)
	} else if choice.Finish == "length" {
		r.doubt = "the server cut the reply at its length limit"
	}
	return r, nil
}
