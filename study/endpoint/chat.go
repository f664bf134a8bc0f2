package endpoint

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"regexp"
	"strings"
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

var fenced = regexp.MustCompile("(?s)^\\s*(?:`{3,}|~{3,})[ \\t]*[\\w+./-]*(.*?)(?:`{3,}|~{3,})\\s*$")

// Unfenced drops the code fence that some models put around structured output, whatever its label.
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

// countedUsage is Usage as a server gives it.
type countedUsage struct {
	Usage
	Total int `json:"total_tokens"`
}

// whole adds the reasoning that some servers, such as xAI's, count outside the completion.
func (u countedUsage) whole() Usage {
	apart := u.Total - u.Prompt - u.Completion
	if u.Total == 0 && u.Details.Reasoning > u.Completion {
		apart = u.Details.Reasoning
	}
	if apart > 0 && u.Prompt > 0 {
		u.Completion += apart
		u.Details.Reasoning = max(u.Details.Reasoning, apart)
	}
	return u.Usage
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
	case "length", "model_length":
		return "the server cut the reply at its length limit"
	case "content_filter":
		return "the server cut the reply with its content filter"
	case "insufficient_system_resource":
		return "the server cut the reply for want of capacity"
	case "error":
		return "the server cut the reply with an error"
	}
	return ""
}

// Complete asks an OpenAI-compatible server. Any error is an *Error.
// A chat with a Format may be sent a second time without it, so give one only to what keeps no memory.
func (c *Connection) Complete(ctx context.Context, chat Chat) (Completion, error) {
	if c.schemaless.Load() {
		chat.Format = nil
	}
	completion, failed := c.complete(ctx, chat)
	if chat.Format != nil && mayBeTheSchema(completion, failed) {
		certain := failed != nil && failed.Concern == Form
		chat.Format = nil
		completion, failed = c.complete(ctx, chat)
		if certain || strings.TrimSpace(completion.Text) != "" {
			c.schemaless.Store(true)
		}
	}
	if failed != nil {
		return Completion{}, failed
	}
	return completion, nil
}

// mayBeTheSchema is true of a refusal that blames it or blames nothing, and of an answer that landed in the reasoning.
func mayBeTheSchema(completion Completion, failed *Error) bool {
	if failed != nil {
		return failed.Concern == Form || failed.Fate == Rejected
	}
	return strings.TrimSpace(completion.Text) == "" && completion.Reasoning != "" && completion.Cut() == ""
}

func (c *Connection) complete(ctx context.Context, chat Chat) (Completion, *Error) {
	body, failed := c.call(ctx, http.MethodPost, "/chat/completions", chat, chat.Format != nil)
	if failed != nil {
		return Completion{}, failed
	}
	var answer struct {
		Choices []struct {
			Message struct {
				Content, Refusal, Reasoning Content
				ReasoningContent            Content `json:"reasoning_content"`
			}
			Finish string `json:"finish_reason"`
		}
		Usage countedUsage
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
	return Completion{Reasoning: parts[0], Text: parts[1], Finish: c.Keys.Excerpt(choice.Finish), Usage: answer.Usage.whole()}, nil
}
