package widget

import (
	"fmt"
	"slices"
	"strings"

	"memaudit/study/text/document"
)

// Cursor is a place in a list that may be longer than its window.
type Cursor struct {
	// Height is that of the window, as last drawn.
	At, Height int
	offset     int
}

func (c *Cursor) Move(by, count int) { c.At = max(min(c.At+by, count-1), 0) }

// Rows draws the visible part of a list. row gives harmless, unstyled text.
func (c *Cursor) Rows(a Area, count int, row func(i int) (string, document.Tone)) []string {
	c.Height = max(a.Height, 1)
	c.Move(0, count)
	c.offset = max(min(c.offset, c.At, count-c.Height), c.At-c.Height+1, 0)
	var lines []string
	for i := c.offset; i < min(c.offset+c.Height, count); i++ {
		if text, tone := row(i); i == c.At {
			lines = append(lines, a.Selected.Render("› "+text))
		} else {
			lines = append(lines, "  "+a.Paint(tone, text))
		}
	}
	return lines
}

// Place says where in a long list the cursor is.
func (c *Cursor) Place(count int) string {
	if count <= c.Height {
		return ""
	}
	return fmt.Sprintf("%d of %d", c.At+1, count)
}

// Chosen is the item at the cursor, in a list that is not empty.
func Chosen[T any](c Cursor, items []T) T { return items[min(c.At, len(items)-1)] }

// Keep gives the items whose text has every word of the query.
func Keep[T any](query string, items []T, text func(T) string) []T {
	if query == "" {
		return items
	}
	var kept []T
	wanted := strings.Fields(strings.ToLower(query))
	for _, item := range items {
		has := strings.ToLower(text(item))
		if !slices.ContainsFunc(wanted, func(word string) bool { return !strings.Contains(has, word) }) {
			kept = append(kept, item)
		}
	}
	return kept
}
