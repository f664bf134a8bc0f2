package tui

import (
	tea "charm.land/bubbletea/v2"

	"memaudit/tui/widget"
)

// scrollKeys scroll by line and page; letters is false where they are text.
func scrollKeys(p *widget.Pager, letters bool) []action {
	return moveActions("scroll", p.Height, letters, p.Overflows(), func(by int) effect {
		p.Scroll(by)
		return nil
	})
}

// previewKeys scroll a preview whose arrows belong to a list.
func previewKeys(p *widget.Pager) []action {
	down := does("pgdown space ctrl+d", "read on", func() { p.Scroll(p.Height - 1) }).shownAs("space")
	down.quiet = !p.Overflows()
	return []action{down, does("pgup b ctrl+u", "read back", func() { p.Scroll(1 - p.Height) }).shownAs("b").inHelpOnly()}
}

func moveActions(help string, page int, letters, prominent bool, move func(by int) effect) []action {
	const far = 1 << 30
	step := func(keys, viKeys, help string, by int) action {
		if letters {
			keys += " " + viKeys
		}
		return on(keys, help, func(env) effect { return move(by) })
	}
	down := step("down", "j", help, 1).shownAs("↑↓")
	down.quiet = !prominent
	return []action{
		down,
		step("up", "k", "", -1),
		step("pgdown", "space ctrl+d", "a page at a time", page).shownAs("pgup pgdown").inHelpOnly(),
		step("pgup", "ctrl+u", "", -page),
		step("home", "g", "to the start or the end", -far).shownAs("home end").inHelpOnly(),
		step("end", "G", "", far),
	}
}

// listKeys move the cursor, and then call moved if it is not nil.
func listKeys(c *widget.Cursor, count int, moved func() effect) []action {
	return moveActions("choose", max(c.Height, 1), true, count > 1, func(by int) effect {
		c.Move(by, count)
		if moved != nil {
			return moved()
		}
		return nil
	})
}

// filter makes the pane that embeds it a typist.
type filter struct {
	widget.Filter
	changed func(env) effect
}

func (f *filter) typing(env) bool { return f.Editing }

func (f *filter) input(e env, msg tea.Msg) effect {
	f.Type(msg)
	return f.apply(e)
}

func (f *filter) apply(e env) effect {
	if f.changed == nil {
		return nil
	}
	return f.changed(e)
}

// filtering gives the pane's own actions, or only the filter's while it is typed.
func (f *filter) filtering(actions []action) []action {
	reset := on("esc", "clear the filter", func(e env) effect {
		f.Query, f.Editing = "", false
		return f.apply(e)
	})
	if f.Editing {
		return []action{does("enter down up", "keep the filter", func() { f.Editing = false }), reset}
	}
	if f.Query != "" {
		actions = append(actions, reset)
	}
	return append(actions, does("/", "filter", f.Edit))
}
