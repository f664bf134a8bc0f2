package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"memaudit/study"
	"memaudit/study/text/document"
	"memaudit/study/today"
)

// env is what a pane may know. It is a copy: changing it changes nothing.
type env struct {
	study  *study.Study
	status today.Status
	theme  *theme
	// width and height are the room that the pane has.
	width, height int
}

func (e env) sized(width, height int) env {
	e.width, e.height = width, height
	return e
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
	keys []string
	// label names the keys on screen; help is a word or two for the footer.
	label, help string
	// quiet actions are listed only in the help.
	quiet bool
	run   func() effect
}

// on makes an action. keys are separated by spaces, and the first is shown.
func on(keys, help string, run func() effect) action {
	names := strings.Fields(keys)
	return action{keys: names, label: strings.Replace(names[0], "ctrl+", "^", 1), help: help, run: run}
}

// does makes an action that only changes the pane.
func does(keys, help string, change func()) action {
	return on(keys, help, func() effect {
		change()
		return nil
	})
}

func (a action) shownAs(label string) action {
	a.label = label
	return a
}

func (a action) inHelpOnly() action {
	a.quiet = true
	return a
}

// unlisted is for the second of a pair of keys that the first one's label covers.
func (a action) unlisted() action {
	a.quiet, a.help = true, ""
	return a
}

func findAction(actions []action, key string) (action, bool) {
	at := slices.IndexFunc(actions, func(a action) bool { return slices.Contains(a.keys, key) })
	if at < 0 {
		return action{}, false
	}
	return actions[at], true
}
