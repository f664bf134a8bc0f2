package endpoint

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"regexp"
)

// Speaker says whose a message is.
type Speaker string

// The speakers of a chat.
const (
	System    Speaker = "system"
	User      Speaker = "user"
	Assistant Speaker = "assistant"
)

// Message is one turn of a chat.
type Message struct {
	Speaker Speaker `json:"role"`
	Content string  `json:"content"`
}

// Chat is a request in OpenAI's form.
type Chat struct {
	Model    string    `json:"model"`
	Messages []Message `json:"messages"`
	// User names whom the chat is about, for a server that keeps a memory for each.
	User string `json:"user,omitempty"`
	// Format asks for structured output. Not every server obeys, so check the reply even so.
	Format *Format `json:"response_format,omitempty"`
}

// Format is the shape that a reply must have.
type Format struct {
	Type   string      `json:"type"`
	Schema namedSchema `json:"json_schema"`
}

type namedSchema struct {
	Name   string          `json:"name"`
	Strict bool            `json:"strict"`
	Schema json.RawMessage `json:"schema"`
}

// StructuredAs asks for a reply that fits a JSON Schema.
func StructuredAs(name, schema string) *Format {
	return &Format{"json_schema", namedSchema{name, true, json.RawMessage(schema)}}
}

var fenced = regexp.MustCompile("(?s)^\\s*```(?:json)?(.*)```\\s*$")

// Unfenced drops the code fence that some models put around structured output.
func Unfenced(reply string) string { return fenced.ReplaceAllString(reply, "$1") }

// Usage is the server's count of tokens. It is zero where the server gave none.
type Usage struct {
	Prompt int `json:"prompt_tokens"`
	// Completion includes any reasoning.
	Completion int `json:"completion_tokens"`
	Details    struct {
		Reasoning int `json:"reasoning_tokens"`
	} `json:"completion_tokens_details"`
}

// Completion is the answer to a Chat, with the key masked.
type Completion struct {
	Text, Reasoning string
	// Finish is the server's finish_reason.
	Finish string
	Usage  Usage
}

// Cut says how the reply was cut short, or is empty.
func (c Completion) Cut() string {
	switch c.Finish {
	case "length":
		return "the server cut the reply at its length limit"
	case "content_filter":
		return "the server cut the reply with its content filter"
	case "error":
		return "the server cut the reply with an error"
	}
	return ""
}

// Complete asks an OpenAI-compatible server. Any error is an *Error.
func (c *Connection) Complete(ctx context.Context, chat Chat) (Completion, error) {
	body, err := c.Post(ctx, "/chat/completions", chat)
	failed, _ := errors.AsType[*Error](err)
	if failed != nil && (failed.Status == http.StatusBadRequest || failed.Status == http.StatusUnprocessableEntity) {
		// The request itself was turned down: a prompt that overflows the context, say, or an unknown model.
		failed.Fate = NeedsPerson
	}
	if err != nil {
		return Completion{}, err
	}
	var answer struct {
		Choices []struct {
			Message struct {
				Content, Refusal, Reasoning Content
				ReasoningContent            Content `json:"reasoning_content"`
			}
			Finish string `json:"finish_reason"`
		}
		Usage Usage
	}
	if json.Unmarshal(body, &answer) != nil || len(answer.Choices) == 0 {
		return Completion{}, c.Keys.Unexpected(body)
	}
	choice := answer.Choices[0]
	message := choice.Message
	text, thought := SplitReasoning(message.Content.Text + message.Refusal.Text)
	// Some servers give the same reasoning under both names.
	apart := cmp.Or(message.ReasoningContent, message.Reasoning)
	parts := c.Keys.RedactParts([]string{JoinReasoning(apart.Text, apart.Reasoning, message.Content.Reasoning, thought), text})
	return Completion{Reasoning: parts[0], Text: parts[1], Finish: c.Keys.Excerpt(choice.Finish), Usage: answer.Usage}, nil
}
