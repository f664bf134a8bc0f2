package tui

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"

	"memaudit/study/text/document"
	"memaudit/study/text/safetext"
)

// cursor is a place in a list that may be longer than its window.
type cursor struct{ at, offset, height int }

func (c *cursor) move(by, count int) { c.at = max(min(c.at+by, count-1), 0) }

// actions move the cursor, and then call moved if it is not nil.
func (c *cursor) actions(count int, moved func() effect) []action {
	return moveActions("choose", max(c.height, 1), true, count > 1, func(by int) effect {
		c.move(by, count)
		if moved != nil {
			return moved()
		}
		return nil
	})
}

// rows draws the visible part of a list. row gives harmless, unstyled text.
func (c *cursor) rows(e env, count int, row func(i int) (string, document.Tone)) []string {
	c.height = max(e.height, 1)
	c.move(0, count)
	c.offset = max(min(c.offset, c.at, count-c.height), c.at-c.height+1, 0)
	var lines []string
	for i := c.offset; i < min(c.offset+c.height, count); i++ {
		if text, tone := row(i); i == c.at {
			lines = append(lines, e.theme.selected.Render("› "+text))
		} else {
			lines = append(lines, "  "+e.theme.paint(tone, text))
		}
	}
	return lines
}

// place says where in a long list the cursor is.
func (c *cursor) place(count int) string {
	if count <= c.height {
		return ""
	}
	return fmt.Sprintf("%d of %d", c.at+1, count)
}

// filter is the text typed after /. A pane that embeds it is a typist.
type filter struct {
	query   string
	editing bool
	changed func(env) effect
}

func (f *filter) typing(env) bool { return f.editing }

func (f *filter) input(e env, msg tea.Msg) effect {
	switch msg := msg.(type) {
	case tea.PasteMsg:
		f.query += strings.TrimSpace(msg.Content)
	case tea.KeyPressMsg:
		f.query += msg.Text
		if msg.Code == tea.KeyBackspace {
			_, size := utf8.DecodeLastRuneInString(f.query)
			f.query = f.query[:len(f.query)-size]
		}
	}
	return f.apply(e)
}

func (f *filter) apply(e env) effect {
	if f.changed == nil {
		return nil
	}
	return f.changed(e)
}

// filtering gives the pane's own actions, or only the filter's while it is typed.
func (f *filter) filtering(e env, actions []action) []action {
	reset := on("esc", "clear the filter", func() effect {
		f.query, f.editing = "", false
		return f.apply(e)
	})
	if f.editing {
		return []action{does("enter down up", "keep the filter", func() { f.editing = false }), reset}
	}
	if f.query != "" {
		actions = append(actions, reset)
	}
	return append(actions, does("/", "filter", func() { f.editing = true }))
}

// titled adds the filter to a panel's title.
func (f *filter) titled(title string) string {
	switch {
	case f.editing:
		return title + "  /" + safetext.Line(f.query) + "▏"
	case f.query != "":
		return title + "  /" + safetext.Line(f.query)
	}
	return title
}

// keep gives the items whose text has every word of the filter.
func keep[T any](f *filter, items []T, text func(T) string) []T {
	if f.query == "" {
		return items
	}
	var kept []T
	wanted := strings.Fields(strings.ToLower(f.query))
	for _, item := range items {
		has := strings.ToLower(text(item))
		if !slices.ContainsFunc(wanted, func(word string) bool { return !strings.Contains(has, word) }) {
			kept = append(kept, item)
		}
	}
	return kept
}

// chapter is an entry of a list that has a preview beside it.
type chapter struct {
	title string
	doc   func() document.Document
	tone  document.Tone
	// actions work while the chapter is chosen.
	actions []action
}

// book is a list of chapters beside the chosen one.
type book struct {
	cursor
	page  pager
	shown string
	// stale makes the next view ask the chapter for its document again.
	stale bool
}

func (b *book) actions(chapters []chapter, own ...action) []action {
	actions := append(append([]action{}, chapters[min(b.at, len(chapters)-1)].actions...), own...)
	return append(append(actions, b.page.pageActions()...), b.cursor.actions(len(chapters), nil)...)
}

func (b *book) view(e env, title string, chapters []chapter) []string {
	left := e.sized(min(max(e.width/4, 23), 36), e.height)
	rows := b.rows(
		left.inside(),
		len(chapters),
		func(i int) (string, document.Tone) { return safetext.Line(chapters[i].title), chapters[i].tone },
	)
	chosen := chapters[b.at]
	if key := fmt.Sprint(b.at, chosen.title); key != b.shown {
		b.page.show(chosen.doc())
		b.shown = key
	} else if b.stale {
		b.page.update(chosen.doc())
	}
	b.stale = false
	return beside(left.panel(title, b.place(len(chapters)), rows), b.page.panel(e.sized(e.width-left.width, e.height), chosen.title))
}
