package tui

import (
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"memaudit/study"
	"memaudit/study/text/document"
	"memaudit/study/today"
	"memaudit/tui/widget"
)

// env is what a pane may know. It is a copy: changing it changes nothing.
type env struct {
	study  *study.Study
	status today.Status
	// Area is the room that the pane has.
	widget.Area
}

// A pane is a screen or a dialog.
type pane interface {
	// actions lists the keys that work now. The footer, the help and the
	// handling of keys all read this one list.
	actions(env) []action
	view(env) []string
}

// A refresher reloads what it shows, when it appears and when anyone writes.
type refresher interface{ refresh(env) effect }

// A typist takes the keys that no action claims, and pastes. While it is
// typing, no letter is a command.
type typist interface {
	typing(env) bool
	input(env, tea.Msg) effect
}

// A recoverer hears that the work it asked for has failed.
type recoverer interface{ failed(env) effect }

// An explainer heads the help with what it is for.
type explainer interface{ explain() string }

// A glossary adds its terms to the help.
type glossary interface{ terms() document.Document }

// action is a key and what it does.
type action struct {
	// The binding's help names the keys on screen, with a word or two for the footer.
	key.Binding
	// quiet actions are listed only in the help.
	quiet bool
	run   func(env) effect
}

// on makes an action. keys are separated by spaces, and the first is shown.
// One without help, such as the second of a pair, is listed nowhere.
func on(keys, help string, run func(env) effect) action {
	names := strings.Fields(keys)
	label := strings.Replace(names[0], "ctrl+", "^", 1)
	return action{Binding: key.NewBinding(key.WithKeys(names...), key.WithHelp(label, help)), quiet: help == "", run: run}
}

// does makes an action that only changes the pane.
func does(keys, help string, change func()) action {
	return on(keys, help, func(env) effect {
		change()
		return nil
	})
}

func (a action) shownAs(label string) action {
	a.SetHelp(label, a.Help().Desc)
	return a
}

func (a action) inHelpOnly() action {
	a.quiet = true
	return a
}

func (e env) within(area widget.Area) env {
	e.Area = area
	return e
}
