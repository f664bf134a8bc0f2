package chatlog

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"memaudit/study/refuse"
	"memaudit/study/text/words"
)

type claudeConversation struct {
	Name, Model string          // the name is only checked for its type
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
			n := &node{id: m.UUID, parent: m.Parent, pending: true, Message: m.message()}
			switch m.Sender {
			case "human":
				n.Role = User
			case "assistant":
				n.Role, n.Model, n.Cut = Companion, c.Model, m.StopReason == "user_canceled"
			default:
				n.Role, n.Kind, n.Unattributed = Companion, NotUnderstood, true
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
		return r.emit(&Conversation{Format: Claude, Messages: messages})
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

// claudeIndex refuses the list of downloads that Claude sends for an export. Its addresses are secrets, and are not shown.
func claudeIndex(name string, list json.RawMessage) error {
	var files []struct {
		Filename, Category string
		URL                string `json:"export_url"`
	}
	if json.Unmarshal(list, &files) != nil || len(files) == 0 {
		return errNotAChat
	}
	var all, chats []string
	for _, file := range files {
		zip := file.Filename
		if address, err := url.Parse(file.URL); err == nil && path.Ext(address.Path) == ".zip" {
			zip = cmp.Or(zip, path.Base(address.Path))
		}
		zip = cmp.Or(zip, strings.TrimSpace("the "+file.Category)+" ZIP")
		all = append(all, zip)
		if strings.Contains(zip+file.Category, "conversations") {
			chats = append(chats, zip)
		}
	}
	if chats == nil {
		chats = all
	}
	return refuse.Because("%s is the index of a Claude export: the chats are in %s", name, words.List(chats)).
		Hint("open the index in a text editor, download that from its export_url, and import the ZIP")
}

var claudeInternalBlocks = []string{"thinking", "redacted_thinking", "tool_use", "tool_result", "token_budget"}

func (m *claudeMessage) message() Message {
	message := Message{Speaker: m.Sender, Text: m.text()}
	internal := false
	for _, block := range m.Content {
		known := slices.Contains(claudeInternalBlocks, block.Type)
		internal = internal || known
		message.Partial = message.Partial || !known && block.Type != "text" && block.Type != "image"
	}
	switch {
	case message.Text != "":
	case message.Partial:
		message.Kind = NotUnderstood
	case internal && m.Sender == "assistant":
		message.Kind = Internal
	}
	return message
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
