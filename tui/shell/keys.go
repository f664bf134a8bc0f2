package shell

import (
	"slices"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"memaudit/tui/widget"
)

// ScrollKeys move pagers at once, each as far as its own end; letters is false where they are text.
func ScrollKeys(letters bool, pagers ...*widget.Pager) []Action {
	overflows := slices.ContainsFunc(pagers, (*widget.Pager).Overflows)
	return MoveActions("scroll", pagers[0].Height, letters, overflows, func(by int) Effect {
		for _, p := range pagers {
			p.Scroll(by)
		}
		return nil
	})
}

// PreviewKeys scroll a preview whose arrows belong to a list.
func PreviewKeys(p *widget.Pager) []Action {
	down := Does("pgdown space ctrl+d", "read on", func() { p.Scroll(p.Height - 1) }).ShownAs("space")
	down.Quiet = !p.Overflows()
	return []Action{down, Does("pgup b ctrl+u", "read back", func() { p.Scroll(1 - p.Height) }).ShownAs("b").InHelpOnly()}
}

func MoveActions(help string, page int, letters, prominent bool, move func(by int) Effect) []Action {
	const far = 1 << 30
	step := func(keys, viKeys, help string, by int) Action {
		if letters {
			keys += " " + viKeys
		}
		return On(keys, help, func(Env) Effect { return move(by) })
	}
	down := step("down", "j", help, 1).ShownAs("↑↓")
	down.Quiet = !prominent
	return []Action{
		down,
		step("up", "k", "", -1),
		step("pgdown", "space ctrl+d", "a page at a time", page).ShownAs("pgup pgdown").InHelpOnly(),
		step("pgup", "ctrl+u", "", -page),
		step("home", "g", "to the start or the end", -far).ShownAs("home end").InHelpOnly(),
		step("end", "G", "", far),
	}
}

// ListKeys move the cursor, and then call moved if it is not nil.
func ListKeys(c *widget.Cursor, count int, moved func() Effect) []Action {
	return MoveActions("choose", max(c.Height, 1), true, count > 1, func(by int) Effect {
		c.Move(by, count)
		if moved != nil {
			return moved()
		}
		return nil
	})
}

// Filter is the text typed after /. It makes the pane that embeds it a typist.
type Filter struct {
	Query   string
	Editing bool
	Changed func(Env) Effect
	line    textinput.Model
}

// edit starts the typing, at the end of the query.
func (f *Filter) edit() {
	f.Editing, f.line = true, textinput.New()
	f.line.SetValue(f.Query)
	f.line.Focus()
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

func (f *Filter) Typing(Env) bool { return f.Editing }

func (f *Filter) Input(e Env, msg tea.Msg) Effect {
	f.line, _ = f.line.Update(msg) // Its commands are for a cursor that is not drawn.
	f.Query = f.line.Value()
	return f.apply(e)
}

func (f *Filter) apply(e Env) Effect {
	if f.Changed == nil {
		return nil
	}
	return f.Changed(e)
}

// Filtering gives the pane's own actions, or only the filter's while it is typed.
func (f *Filter) Filtering(actions []Action) []Action {
	reset := On("esc", "clear the filter", func(e Env) Effect {
		f.Query, f.Editing = "", false
		return f.apply(e)
	})
	if f.Editing {
		return []Action{Does("enter down up", "keep the filter", func() { f.Editing = false }), reset}
	}
	if f.Query != "" {
		actions = append(actions, reset)
	}
	return append(actions, Does("/", "filter", f.edit))
}

// Picker is a list to filter and choose from. The pane that embeds it draws it.
type Picker[T any] struct {
	Filter
	Cursor widget.Cursor
	Items  []T
	// Text is what the filter searches.
	Text func(T) string
	// Verb says what Enter does, and Pick does it.
	Verb string
	Pick func(Env, T) Effect
}

func (p *Picker[T]) Shown() []T { return widget.Keep(p.Query, p.Items, p.Text) }

func (p *Picker[T]) Actions(Env) []Action {
	shown := p.Shown()
	if len(shown) == 0 {
		return p.Filtering(nil)
	}
	pick := On("enter", p.Verb, func(e Env) Effect { return p.Pick(e, widget.Chosen(p.Cursor, shown)) })
	return p.Filtering(append([]Action{pick}, ListKeys(&p.Cursor, len(shown), nil)...))
}
