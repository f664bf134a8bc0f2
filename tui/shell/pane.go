package shell

import (
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"memaudit/study"
	"memaudit/study/text/document"
	"memaudit/study/today"
	"memaudit/tui/widget"
)

// Env is what a pane may know. It is a copy: changing it changes nothing.
type Env struct {
	Study  *study.Study
	Status today.Status
	// Area is the room that the pane has.
	widget.Area
}

// A pane is a screen or a dialog.
type pane interface {
	// Actions lists the keys that work now. The footer, the help and the
	// handling of keys all read this one list.
	Actions(Env) []Action
	View(Env) []string
}

// A refresher reloads what it shows, when it appears and when anyone writes.
type refresher interface{ Refresh(Env) Effect }

// A typist takes the keys that no action claims, and pastes. While it is
// typing, no letter is a command.
type typist interface {
	Typing(Env) bool
	Input(Env, tea.Msg) Effect
}

// A doer begins a task that Today hands to its screen.
type doer interface{ Begin(Env, today.Todo) Effect }

// A saver stores what it still holds, before the study is closed.
type saver interface{ Save(Env) error }

// A seat names the reviewer who has it, or nobody.
type seat interface{ Seated() string }

// A recoverer hears that the work it asked for has failed.
type recoverer interface{ Failed(Env) Effect }

// A leaver is a dialog that has its own way out.
type leaver interface{ Leave() Effect }

// An explainer heads the help with what it is for.
type explainer interface{ Explain() string }

// A glossary adds its terms to the help.
type glossary interface{ Terms() document.Document }

// Action is a key and what it does.
type Action struct {
	// The binding's help names the keys on screen, with a word or two for the footer.
	key.Binding
	// Quiet actions are listed only in the help.
	Quiet bool
	run   func(Env) Effect
}

// On makes an action. keys are separated by spaces, and the first is shown.
// One without help, such as the second of a pair, is listed nowhere.
func On(keys, help string, run func(Env) Effect) Action {
	names := strings.Fields(keys)
	label := strings.Replace(names[0], "ctrl+", "^", 1)
	return Action{Binding: key.NewBinding(key.WithKeys(names...), key.WithHelp(label, help)), Quiet: help == "", run: run}
}

// Does makes an action that only changes the pane.
func Does(keys, help string, change func()) Action { return On(keys, help, Always(Do(change))) }

func (a Action) ShownAs(label string) Action {
	a.SetHelp(label, a.Help().Desc)
	return a
}

func (a Action) InHelpOnly() Action {
	a.Quiet = true
	return a
}

func (e Env) Within(area widget.Area) Env {
	e.Area = area
	return e
}
