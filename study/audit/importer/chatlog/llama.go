package chatlog

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"memaudit/study/refuse"
)

// llamaConversation is what the chat page of llama.cpp's server exports, alone or in a list.
type llamaConversation struct{ Messages []llamaMessage }

// llamaMessage has ids that are strings or, from older pages, numbers.
type llamaMessage struct {
	ID, Parent        stamp
	Children          []stamp
	Timestamp         stamp
	Type, Role, Model string
	Content           *string
	ToolCalls         truth
}

func (r *reading) llama(s *records) error {
	return each(s, func(c *llamaConversation) error {
		if err := c.checkBranches(); err != nil {
			return s.fault(err)
		}
		nodes := make([]*node, len(c.Messages))
		for i, m := range c.Messages {
			nodes[i] = &node{id: string(m.ID), parent: string(m.Parent), pending: m.Type != "root", Message: m.message()}
			if err := r.setTime(&nodes[i].Message, m.Timestamp); err != nil {
				return s.fault(fmt.Errorf("message %d: %w", i+1, err))
			}
		}
		// A reply can be deleted and asked for again, which leaves no trace.
		messages, err := layOut(nodes, RetryNotShown)
		if err != nil {
			return s.fault(err)
		}
		return r.emit(&Conversation{Format: Llama, Messages: messages})
	})
}

// checkBranches refuses the export of an open chat that has forked. It holds only the branch on screen, which need not be the first.
func (c *llamaConversation) checkBranches() error {
	held := make(map[stamp]bool, len(c.Messages))
	for _, m := range c.Messages {
		held[m.ID] = true
	}
	for i, m := range c.Messages {
		if slices.ContainsFunc(m.Children, func(child stamp) bool { return !held[child] }) {
			return refuse.Because("what follows message %d was regenerated or edited, and the file has only the version that was on screen", i+1).
				Of(refuse.BadInput).Hint("export it again from Settings, Import/Export, which keeps every version")
		}
	}
	return nil
}

// llamaAside is reasoning or a tool's traffic, which some versions keep within the reply and show folded away.
var llamaAside = regexp.MustCompile(`(?s)^\s*<think>.*?(?:</think>|$)|<<<reasoning_content_start>>>.*?(?:<<<reasoning_content_end>>>|$)|` +
	`<<<AGENTIC_TOOL_CALL_START>>>.*?(?:<<<AGENTIC_TOOL_CALL_END>>>|$)`)

func (m *llamaMessage) message() Message {
	switch {
	case m.Type == "root", m.Role == "system":
		return Message{Kind: Hidden}
	case m.Role == "tool":
		return Message{Kind: Internal, Role: Companion}
	case m.Content == nil, m.Role != "user" && m.Role != "assistant":
		return Message{Kind: NotUnderstood, Role: Companion, Unattributed: true}
	case m.Role == "user":
		return Message{Role: User, Speaker: m.Role, Text: *m.Content}
	}
	reply := Message{Role: Companion, Speaker: m.Role, Text: *m.Content, Model: m.Model, Whole: !bool(m.ToolCalls)}
	if llamaAside.MatchString(reply.Text) {
		reply.Text = strings.TrimSpace(llamaAside.ReplaceAllString(reply.Text, ""))
	}
	if m.ToolCalls && strings.TrimSpace(reply.Text) == "" {
		reply.Kind = Internal
	}
	return reply
}
