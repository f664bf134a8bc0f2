package widget

import (
	"slices"
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
)

// Filter is the text typed after /.
type Filter struct {
	Query   string
	Editing bool
	line    textinput.Model
}

// Edit starts the typing, at the end of the query.
func (f *Filter) Edit() {
	f.Editing, f.line = true, textinput.New()
	f.line.SetValue(f.Query)
	f.line.Focus()
}

// Type takes a key or a paste.
func (f *Filter) Type(msg tea.Msg) {
	f.line, _ = f.line.Update(msg) // Its commands are for a cursor that is not drawn.
	f.Query = f.line.Value()
}

// Titled adds the filter to a panel's title, which makes it harmless.
func (f *Filter) Titled(title string) string {
	switch {
	case f.Editing:
		return title + "  /" + string(slices.Insert([]rune(f.Query), f.line.Position(), '▏'))
	case f.Query != "":
		return title + "  /" + f.Query
	}
	return title
}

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
