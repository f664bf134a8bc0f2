package chatlog

import (
	"encoding/json"
	"slices"
	"strings"
)

// richText is a part of Telegram's rich_message: a string, a list of parts, or a block that holds some.
type richText struct {
	parts []string
	// unread is set where a part gave no text, and is of no type that is known to have none.
	unread bool
}

var richOrnaments = []string{"divider", "anchor", "paragraph", "plain", "empty"}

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
