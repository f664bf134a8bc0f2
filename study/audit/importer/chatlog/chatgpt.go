package chatlog

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

type gptConversation struct {
	Title   string // only checked for its type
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

		References []gptReference `json:"content_references"`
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
			n.Message, n.pending = m.message(), true
			if err := r.setTime(&n.Message, m.CreateTime); err != nil {
				return s.fault(fmt.Errorf("message %.60q: %w", n.id, err))
			}
		}
		messages, err := layOut(nodes, NoRetrySeen)
		if err != nil {
			return s.fault(err)
		}
		return r.emit(&Conversation{Format: ChatGPT, Messages: messages})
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

var (
	gptSpoken   = []string{"", "text", "multimodal_text", "audio_transcription"}
	gptContext  = []string{"user_editable_context", "model_editable_context"}
	gptInternal = []string{"thoughts", "reasoning_recap", "execution_output", "tether_quote", "tether_browsing_display"}
)

func (m *gptMessage) message() Message {
	role, toAll := m.Author.Role, m.Recipient == "" || m.Recipient == "all"
	message := Message{Speaker: role, Text: m.text()}
	switch {
	case slices.Contains(gptContext, m.Content.Type), m.Metadata.Hidden && (toAll || role != "assistant"), role == "system":
		return Message{Kind: Hidden}
	case role == "tool", role == "user" && !toAll:
		return Message{Kind: Internal}
	case !toAll, slices.Contains(gptInternal, m.Content.Type):
		message.Kind = Internal
	case !slices.Contains(gptSpoken, m.Content.Type):
		message.Kind = NotUnderstood
	case message.Text == "" && role == "assistant" && m.Content.Type == "text":
		message.Kind = Internal // ChatGPT leaves an empty message before it thinks or calls a tool.
	}
	if role == "user" && message.Kind != Internal {
		message.Role = User
		return message
	}
	message.Role, message.Model, message.Cut = Companion, m.Metadata.Model, m.Metadata.Finish.Type == "interrupted"
	message.Shown = asShown(message.Text, m.Metadata.References)
	if role != "assistant" && message.Kind != Internal {
		message.Kind, message.Unattributed = NotUnderstood, true
	}
	if message.Text != "" && (m.Recipient == "bio" || strings.HasPrefix(m.Recipient, "bio.")) {
		message.Memory = []string{message.Text}
	}
	return message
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

// gptReference says what ChatGPT's page showed for a marker.
type gptReference struct {
	Matched string `json:"matched_text"`
	Alt     *string
}

// gptMarker may lack its end in a reply that was interrupted.
var gptMarker = regexp.MustCompile(`\x{e200}[^\x{e200}\x{e201}]*\x{e201}|\x{e200}[^\x{e200}\x{e201}\n]*$`)

// asShown gives a reply as its reader saw it, or nothing if it has no markers.
func asShown(text string, references []gptReference) string {
	if !strings.Contains(text, "\ue200") {
		return ""
	}
	alts := map[string]string{}
	for _, reference := range references {
		if reference.Alt != nil {
			alts[reference.Matched] = *reference.Alt
		}
	}
	shown := gptMarker.ReplaceAllStringFunc(text, func(marker string) string {
		if alt, known := alts[marker]; known {
			return alt
		}
		// An entity holds its own name, after its category. Other markers are citations and widgets.
		var entity []string
		fields, named := strings.CutPrefix(strings.Trim(marker, "\ue200\ue201"), "entity\ue202")
		_ = json.Unmarshal([]byte(fields), &entity) // A number among the fields leaves the strings read.
		if named && len(entity) > 1 {
			return entity[1]
		}
		return ""
	})
	if strings.TrimSpace(shown) == "" {
		return "(no text)"
	}
	return shown
}
