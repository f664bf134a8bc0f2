package chatlog

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

type claudeConversation struct {
	Name, Model string
	Messages    []claudeMessage `json:"chat_messages"`
}

type claudeMessage struct {
	UUID, Sender, Text string

	Parent     string `json:"parent_message_uuid"`
	CreatedAt  stamp  `json:"created_at"`
	StopReason string `json:"stop_reason"`
	Content    []struct{ Type, Text string }
}

func (r *reading) claude(s *records) error {
	return each(s, func(c *claudeConversation) error {
		nodes := make([]*node, len(c.Messages))
		for i, m := range c.Messages {
			n := &node{id: m.UUID, parent: m.Parent, Message: Message{Speaker: m.Sender, Text: m.text()}}
			switch m.Sender {
			case "human":
				n.Role = User
			case "assistant":
				n.Role, n.Model, n.Cut = Companion, c.Model, m.StopReason == "user_canceled"
			}
			if err := r.setTime(&n.Message, m.CreatedAt); err != nil {
				return s.fault(fmt.Errorf("message %d: %w", i+1, err))
			}
			nodes[i] = n
		}
		unretried := NoRetrySeen
		if !slices.ContainsFunc(nodes, func(n *node) bool { return n.parent != "" }) {
			unretried = RetryNotShown
			chain(nodes)
		}
		messages, err := layOut(nodes, unretried)
		if err != nil {
			return s.fault(err)
		}
		return r.emit(&Conversation{Format: Claude, Title: c.Name, Messages: messages})
	})
}

// chain makes one branch, in time order, of messages that name no parents.
func chain(nodes []*node) {
	if !slices.ContainsFunc(nodes, func(n *node) bool { return n.At.IsZero() }) {
		slices.SortStableFunc(nodes, func(a, b *node) int { return a.At.Compare(b.At) })
	}
	for i, n := range nodes {
		n.id, n.parent = strconv.Itoa(i), strconv.Itoa(i-1)
	}
}

// text prefers the blocks, since the top-level text may include the thinking.
func (m *claudeMessage) text() string {
	if len(m.Content) == 0 {
		return m.Text
	}
	var blocks []string
	for _, block := range m.Content {
		if block.Type == "text" && block.Text != "" {
			blocks = append(blocks, block.Text)
		}
	}
	if len(blocks) == 0 && m.Sender == "human" {
		return m.Text
	}
	return strings.Join(blocks, "\n\n")
}
