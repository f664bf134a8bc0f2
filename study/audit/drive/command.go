package drive

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"memaudit/study/audit"
	"memaudit/study/endpoint"
)

// commandRequest is the one object that a command reads. It holds no key or anchor.
type commandRequest struct {
	Run     string `json:"run"`
	Item    string `json:"item"`
	Account string `json:"account,omitempty"`
	Message string `json:"message"`
	User    string `json:"user"`
	Day     int    `json:"day"`
	// Time is the study's, which in a rehearsal runs ahead of the machine's.
	Time time.Time `json:"time"`
}

// commandReply is the one object that it writes.
type commandReply struct {
	Response  string   `json:"response"`
	Bubbles   []string `json:"bubbles"`
	Reasoning string   `json:"reasoning_content"`
	Error     string   `json:"error"`
	// RetryAfter, in seconds, and Hold are each the command's word that the message did not arrive.
	RetryAfter float64 `json:"retry_after"`
	Hold       string  `json:"hold"`
}

func askCommand(ctx context.Context, m *message) (reply, error) {
	output, err := m.conn.Run(ctx, commandRequest{
		Run: m.run.ID, Item: m.item, Account: m.companion(), Message: m.text, User: m.user, Day: m.day, Time: m.at,
	})
	if err != nil {
		return reply{}, err
	}
	var answer commandReply
	if json.Unmarshal(output, &answer) != nil {
		return reply{}, m.conn.Keys.Unexpected(output)
	}
	silent := answer.Response == "" && len(answer.Bubbles) == 0
	said := "the command said: " + m.conn.Keys.Excerpt(cmp.Or(answer.Hold, answer.Error))
	switch {
	case silent && answer.Hold != "":
		return reply{}, &endpoint.Error{Fate: endpoint.NeedsPerson, Why: said}
	case silent && answer.RetryAfter > 0:
		return reply{}, &endpoint.Error{Fate: endpoint.Passing, Why: "the command asked to wait", Wait: endpoint.WaitOf(answer.RetryAfter)}
	case answer.Error != "":
		return reply{reasoning: answer.Reasoning}, failure{audit.Other, said}
	case len(answer.Bubbles) > 0:
		return reply{bubbles: answer.Bubbles, reasoning: answer.Reasoning}, nil
	}
	return reply{bubbles: []string{answer.Response}, reasoning: answer.Reasoning}, nil
}
