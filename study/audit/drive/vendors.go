package drive

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"time"

	"memaudit/study/audit"
	"memaudit/study/endpoint"
)

func (m *message) companion() string {
	return m.run.Product.Driver.AccountFor(m.run.Script.Battery.ID).ID
}

func askNomi(ctx context.Context, m *message) (reply, error) {
	body, err := m.conn.Call(ctx, http.MethodPost, "/nomis/"+url.PathEscape(m.companion())+"/chat", struct {
		Text string `json:"messageText"`
	}{m.text})
	if err != nil {
		return reply{}, err
	}
	var answer struct {
		Reply *struct{ Text string } `json:"replyMessage"`
	}
	if json.Unmarshal(body, &answer) != nil || answer.Reply == nil {
		return reply{}, m.conn.Keys.Unexpected(body)
	}
	return reply{bubbles: []string{answer.Reply.Text}}, nil
}

func askKindroid(ctx context.Context, m *message) (reply, error) {
	body, err := m.conn.Call(ctx, http.MethodPost, "/send-message", struct {
		Companion string `json:"ai_id"`
		Text      string `json:"message"`
	}{m.companion(), m.text})
	return reply{bubbles: []string{string(body)}}, err
}

func askLetta(ctx context.Context, m *message) (r reply, _ error) {
	body, err := m.conn.Call(ctx, http.MethodPost, "/agents/"+url.PathEscape(m.companion())+"/messages", struct {
		Text string `json:"input"`
	}{m.text})
	if err != nil {
		return r, err
	}
	var answer struct {
		Messages []struct {
			Type               string `json:"message_type"`
			Content, Reasoning endpoint.Content
			ReasoningContent   endpoint.Content `json:"reasoning_content"`
		}
		Stop struct {
			Reason string `json:"stop_reason"`
		} `json:"stop_reason"`
	}
	if json.Unmarshal(body, &answer) != nil {
		return r, m.conn.Keys.Unexpected(body)
	}
	for _, message := range answer.Messages {
		r.reasoning = endpoint.JoinReasoning(r.reasoning, message.Reasoning.Text, message.ReasoningContent.Text, message.Content.Reasoning)
		if message.Type == "assistant_message" {
			r.bubbles = append(r.bubbles, message.Content.Text)
		}
	}
	if reason := answer.Stop.Reason; reason != "" && reason != "end_turn" && reason != "tool_rule" {
		doubt := "the agent stopped with " + m.conn.Keys.Excerpt(reason)
		if len(r.bubbles) == 0 {
			return r, failure{audit.Outage, doubt}
		}
		r.doubts = []string{doubt}
	}
	return r, nil
}

func askOpenAI(ctx context.Context, m *message) (reply, error) {
	messages := append(slices.Clip(m.history.messages), endpoint.Message{Speaker: endpoint.User, Content: m.text})
	chat := endpoint.Chat{Model: m.run.Product.Model, Messages: messages}
	if m.run.Product.Driver.SendUser {
		chat.User = m.user
	}
	answer, err := m.conn.Complete(ctx, chat)
	if err != nil {
		return reply{}, err
	}
	r := reply{bubbles: []string{answer.Text}, reasoning: answer.Reasoning}
	var cutHistory string
	r.count, cutHistory = m.history.weigh(m.text, answer)
	r.doubts = slices.DeleteFunc([]string{cutHistory, answer.Cut()}, func(doubt string) bool { return doubt == "" })
	return r, nil
}

// commandRequest is the one object that a command reads. It holds no key or anchor.
type commandRequest struct {
	Run     string `json:"run"`
	Item    string `json:"item"`
	Account string `json:"account,omitempty"`
	Message string `json:"message"`
	User    string `json:"user"`
	Chat    string `json:"chat"`
	Day     int    `json:"day"`
	// Time is the study's, which in a rehearsal runs ahead of the machine's.
	Time time.Time `json:"time"`
}

// commandReply is the one object that it writes.
type commandReply struct {
	Response  string   `json:"response"`
	Bubbles   []string `json:"bubbles"`
	Reasoning string   `json:"reasoning_content"`
	endpoint.Excuse
}

func askCommand(ctx context.Context, m *message) (reply, error) {
	return runCommand(ctx, m.conn, commandRequest{
		Run: m.run.ID, Item: m.item, Account: m.companion(), Message: m.text, User: m.user, Chat: m.chat, Day: m.day, Time: m.at,
	})
}

// runCommand is for a product and for a reader, which answer alike.
func runCommand(ctx context.Context, conn *endpoint.Connection, request any) (reply, error) {
	output, err := conn.Run(ctx, request)
	if err != nil {
		return reply{}, err
	}
	var answer commandReply
	if json.Unmarshal(output, &answer) != nil {
		return reply{}, conn.Keys.Unexpected(output)
	}
	if failed := answer.Failure(conn.Keys, answer.Response != "" || len(answer.Bubbles) > 0); failed != nil {
		return reply{reasoning: answer.Reasoning}, failed
	}
	if len(answer.Bubbles) == 0 {
		answer.Bubbles = []string{answer.Response}
	}
	return reply{bubbles: answer.Bubbles, reasoning: answer.Reasoning}, nil
}
