package chatlog

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

type gptConversation struct {
	Title   string
	Mapping map[string]gptNode
}

type gptNode struct {
	Parent   string
	Children []string
	Message  *gptMessage
}

type gptMessage struct {
	Author     struct{ Role string }
	Recipient  string
	CreateTime stamp `json:"create_time"`
	Content    struct {
		Type  string `json:"content_type"`
		Parts []textPart
		Text  string
	}
	Metadata struct {
		Model  string                `json:"model_slug"`
		Hidden bool                  `json:"is_visually_hidden_from_conversation"`
		Finish struct{ Type string } `json:"finish_details"`
	}
}

// textPart is the text of a part: a string, or an object such as a transcription.
type textPart string

func (p *textPart) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return json.Unmarshal(data, (*string)(p))
	}
	var object struct{ Text string }
	err := json.Unmarshal(data, &object)
	*p = textPart(object.Text)
	return err
}

func (r *reading) chatGPT(s *records) error {
	return each(s, func(c *gptConversation) error {
		nodes := c.nodes()
		for _, n := range nodes {
			m := c.Mapping[n.id].Message
			if m == nil {
				continue
			}
			n.Message = m.message()
			if err := r.setTime(&n.Message, m.CreateTime); err != nil {
				return s.fault(fmt.Errorf("message %.60q: %w", n.id, err))
			}
		}
		messages, err := layOut(nodes, NoRetrySeen)
		if err != nil {
			return s.fault(err)
		}
		return r.emit(&Conversation{Format: ChatGPT, Title: c.Title, Messages: messages})
	})
}

// nodes gives siblings in the order that their parent lists them, if it does.
func (c *gptConversation) nodes() []*node {
	ids := slices.Sorted(maps.Keys(c.Mapping))
	rank, listedBy := map[string]int{}, map[string]string{}
	for _, id := range ids {
		for i, child := range c.Mapping[id].Children {
			rank[child], listedBy[child] = i, id
		}
	}
	slices.SortStableFunc(ids, func(a, b string) int { return rank[a] - rank[b] })
	nodes := make([]*node, len(ids))
	for i, id := range ids {
		nodes[i] = &node{id: id, parent: cmp.Or(c.Mapping[id].Parent, listedBy[id])}
	}
	return nodes
}

func (m *gptMessage) message() Message {
	toAll := m.Recipient == "" || m.Recipient == "all"
	spoken := slices.Contains([]string{"", "text", "multimodal_text", "audio_transcription"}, m.Content.Type)
	shown := toAll && spoken && !m.Metadata.Hidden
	switch {
	case m.Author.Role == "user" && shown:
		return Message{Role: User, Speaker: "user", Text: m.text()}
	case m.Author.Role != "assistant", m.Content.Type == "model_editable_context", m.Metadata.Hidden && toAll:
		return Message{}
	}
	reply := Message{Role: Companion, Speaker: "assistant", Model: m.Metadata.Model, Cut: m.Metadata.Finish.Type == "interrupted"}
	if text := m.text(); shown {
		reply.Text = text
	} else if text != "" && (m.Recipient == "bio" || strings.HasPrefix(m.Recipient, "bio.")) {
		reply.Memory = []string{text}
	}
	return reply
}

func (m *gptMessage) text() string {
	var parts []string
	for _, part := range m.Content.Parts {
		if part != "" {
			parts = append(parts, string(part))
		}
	}
	return cmp.Or(strings.Join(parts, "\n"), m.Content.Text)
}
