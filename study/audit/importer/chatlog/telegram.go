package chatlog

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// telegramExport is one chat, or a whole account's.
type telegramExport struct {
	telegramChat
	Chats struct{ List []telegramChat }
}

type telegramChat struct {
	Name     string
	Messages []telegramMessage
}

type telegramMessage struct {
	Type, From, Edited string

	FromID     stamp `json:"from_id"`
	Date       stamp
	Unix       stamp           `json:"date_unixtime"`
	EditedUnix json.RawMessage `json:"edited_unixtime"`
	Text       telegramText
	Rich       richMessage `json:"rich_message"`
	Reactions  []struct {
		Count  int
		Recent []struct{ Date string }
	}
}

// telegramText is a string, or a list of strings and formatted spans.
type telegramText string

func (t *telegramText) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return (*textPart)(t).UnmarshalJSON(data)
	}
	var spans []textPart
	err := json.Unmarshal(data, &spans)
	var text strings.Builder
	for _, span := range spans {
		text.WriteString(string(span))
	}
	*t = telegramText(text.String())
	return err
}

func (r *reading) telegram(s *records) error {
	return each(s, func(export *telegramExport) error {
		for _, chat := range append(export.Chats.List, export.telegramChat) {
			c := &Conversation{Format: Telegram}
			for i, from := range chat.Messages {
				m := from.message()
				if err := r.setTime(&m, cmp.Or(from.Unix, from.Date)); err != nil {
					return s.fault(fmt.Errorf("message %d of %.60q: %w", i+1, chat.Name, err))
				}
				c.Messages = append(c.Messages, m)
			}
			if err := r.emit(c); err != nil {
				return err
			}
		}
		return nil
	})
}

func (m *telegramMessage) message() Message {
	// A deleted account has no name.
	message := Message{Speaker: cmp.Or(m.From, string(m.FromID)), Edited: m.edited(), Retry: RetryNotShown, Partial: m.Rich.unread}
	message.Text = cmp.Or(strings.Join(m.Rich.parts, "\n"), string(m.Text))
	switch {
	case m.Type == "service":
		message.Kind = Notice
	case m.Type != "message" && m.Type != "", message.Text == "" && message.Partial:
		message.Kind, message.Unattributed = NotUnderstood, message.Speaker == ""
	}
	return message
}

// reactionLag is how far a reaction's time and the edit that it sets may differ.
const reactionLag = 5 * time.Second

// edited discounts the mark that a reaction leaves. Only an edit later than
// every reaction is known to be one.
func (m *telegramMessage) edited() bool {
	// Old exports write the epoch for a message that was never edited.
	if m.Edited == "" && m.EditedUnix == nil || strings.HasPrefix(m.Edited, "1970-") || strings.HasPrefix(m.Edited, "1969-") {
		return false
	}
	const layout = "2006-01-02T15:04:05"
	edit, _ := time.Parse(layout, m.Edited)
	for _, reaction := range m.Reactions {
		if len(reaction.Recent) < max(1, reaction.Count) {
			return false
		}
		for _, recent := range reaction.Recent {
			if at, err := time.Parse(layout, recent.Date); err != nil || edit.Sub(at) <= reactionLag {
				return false
			}
		}
	}
	return true
}

// richText is a part of Telegram's rich_message: a string, a list of parts, or a block that holds some.
type richText struct {
	parts []string
	// unread is set where a part gave no text, and is of no type that is known to have none.
	unread bool
}

var richOrnaments = []string{"divider", "anchor", "paragraph", "plain", "empty"}

// tooDeep bounds the reading, since each level of a part reads all that is below it again.
func tooDeep(value gjson.Result, levels int) (deep bool) {
	if value.Type != gjson.JSON {
		return false
	}
	value.ForEach(func(_, inner gjson.Result) bool {
		deep = levels == 0 || tooDeep(inner, levels-1)
		return !deep
	})
	return deep
}

type richMessage struct{ richText }

func (m *richMessage) UnmarshalJSON(data []byte) error {
	if tooDeep(gjson.ParseBytes(data), 64) {
		return errors.New("its rich text is nested too deeply: the limit is 64 levels")
	}
	return m.richText.UnmarshalJSON(data)
}

func (t *richText) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"':
		t.parts = []string{""}
		return json.Unmarshal(data, &t.parts[0])
	case '[':
		var list []richText
		err := json.Unmarshal(data, &list)
		for _, part := range list {
			t.add(part, " | ")
		}
		return err
	case '{':
		return t.readBlock(data)
	}
	t.unread = data[0] != 'n'
	return nil
}

func (t *richText) readBlock(data []byte) error {
	var block struct {
		Type                                              string
		Title, Summary, Text, Expression, Caption, Credit richText
		Content, Blocks, Items, Rows, Cells               richText
	}
	if err := json.Unmarshal(data, &block); err != nil {
		return err
	}
	var lines richText
	lines.add(block.Title, "")
	lines.add(block.Summary, "")
	lines.add(block.Text, "")
	lines.add(block.Expression, "")
	for _, children := range []richText{block.Content, block.Blocks, block.Items, block.Rows, block.Cells} {
		lines.add(children, "\n")
	}
	lines.add(block.Caption, "")
	lines.add(block.Credit, "")
	t.add(lines, "\n")
	t.unread = t.unread || len(t.parts) == 0 && !slices.Contains(richOrnaments, block.Type)
	return nil
}

func (t *richText) add(inner richText, between string) {
	t.unread = t.unread || inner.unread
	if text := strings.Join(inner.parts, between); text != "" {
		t.parts = append(t.parts, text)
	}
}
