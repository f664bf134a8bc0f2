// Package shell is the console apart from its screens. Screens and dialogs are panes: plain structs
// that list their keys and draw themselves. They ask for I/O by returning effects.
package shell

import (
	"context"
	"slices"
	"time"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"memaudit/study"
	"memaudit/study/text/document"
	"memaudit/study/today"
	"memaudit/tui/widget"
)

// Model is the console's one Bubble Tea model.
type Model struct {
	study     *study.Study
	status    today.Status
	watchedAt time.Time
	clipboard func(string) error

	theme         *widget.Theme
	width, height int
	// screens are those of the session that the plan has a use for.
	screens, everyScreen []Screen
	current              int
	dialogs              []pane
	notice               document.Paragraph

	// jobs[0] is under way when started is set.
	jobs    []job
	started bool
	tasks   []*Task
	// ctx is the tasks', and lasts as long as the session.
	ctx       context.Context
	stopTasks context.CancelFunc
	// held is input that arrived while keys had to wait.
	held []tea.Msg
	// afterHandBack is what slow work had to say while a reviewer was seated.
	afterHandBack []Effect

	// While frozen, frame is shown again: a paste that arrives as a hundred
	// thousand keys must not be drawn a hundred thousand times.
	frozen bool
	frame  string
}

// New starts a console in a session. clipboard writes to the system's.
func New(s Session, clipboard func(string) error) *Model {
	m := &Model{theme: widget.NewTheme(true), width: 80, height: 24, watchedAt: time.Now(), clipboard: clipboard}
	m.enter(s)
	return m
}

// Busy reports whether any work is under way or waiting.
func (m *Model) Busy() bool { return len(m.jobs)+len(m.tasks) > 0 }

func (m *Model) env() Env {
	return Env{m.study, m.status, widget.Area{Theme: m.theme, Width: m.width, Height: m.height - chromeHeight}}
}

func (m *Model) top() pane {
	if len(m.dialogs) > 0 {
		return m.dialogs[len(m.dialogs)-1]
	}
	return m.screens[m.current].Pane
}

func (m *Model) Init() tea.Cmd {
	return tea.Batch(tea.RequestBackgroundColor, RefreshScreen(m), fillIn(m), watch(m), m.startJob())
}

func (m *Model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	commands := []tea.Cmd{m.handle(msg)}
	for len(m.held) > 0 && !m.holdsInput() {
		input := m.held[0]
		m.held = m.held[1:]
		commands = append(commands, m.handleInput(input))
	}
	return m, tea.Batch(append(commands, m.startJob())...)
}

func (m *Model) handle(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.KeyPressMsg, tea.PasteMsg:
		if pressed, ok := msg.(tea.KeyPressMsg); ok && pressed.String() == "ctrl+c" {
			return tea.Quit
		}
		m.held = append(m.held, msg)
		return nil
	case Effect:
		return m.apply(msg)
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.BackgroundColorMsg:
		m.theme = widget.NewTheme(msg.IsDark())
	}
	if form, ok := m.top().(*formDialog); ok {
		return m.apply(form.update(m.env(), msg))
	}
	return nil
}

func (m *Model) holdsInput() bool {
	form, ok := m.top().(*formDialog)
	return ok && form.leaving != nil || slices.ContainsFunc(m.jobs, func(j job) bool { return j.holdsInput })
}

func (m *Model) startJob() tea.Cmd {
	if m.started || len(m.jobs) == 0 {
		return nil
	}
	m.started = true
	run := m.jobs[0].run
	return func() tea.Msg { return All(nextJob, run()) }
}

func nextJob(m *Model) tea.Cmd {
	m.jobs, m.started = m.jobs[1:], false
	return nil
}

func (m *Model) handleInput(msg tea.Msg) tea.Cmd {
	m.notice = document.Paragraph{}
	if pressed, ok := msg.(tea.KeyPressMsg); ok {
		for _, a := range m.actions() {
			if key.Matches(pressed, a.Binding) {
				return m.apply(a.run(m.env()))
			}
		}
	}
	if pane, ok := m.top().(typist); ok && pane.Typing(m.env()) {
		return m.apply(pane.Input(m.env(), msg))
	}
	if _, pasted := msg.(tea.PasteMsg); pasted {
		return m.apply(Warn("Nothing takes a paste here. Responses are pasted on the Capture screen."))
	}
	return nil
}

// actions are the top pane's keys, then those that work everywhere.
func (m *Model) actions() []Action {
	e, top := m.env(), m.top()
	actions := top.Actions(e)
	pane, ok := top.(typist)
	typing := ok && pane.Typing(e)
	letter := func(key string) string {
		if typing {
			return ""
		}
		return key
	}
	step := func(by int) func(Env) Effect {
		return Always(func(m *Model) tea.Cmd { return m.show(m.current + by) })
	}
	switch form, isForm := top.(*formDialog); {
	case isForm:
		actions = append(actions, form.escape())
	case len(m.dialogs) > 0:
		leave := Effect(Pop)
		if pane, ok := top.(leaver); ok {
			leave = pane.Leave()
		}
		actions = append(actions, On("esc "+letter("q"), "back", Always(leave)))
	case len(m.screens) > 1 && m.seated() == "":
		actions = append(actions,
			On("right "+letter("l"), "screens", step(1)).ShownAs("←→"), On("left "+letter("h"), "", step(-1)),
			On("esc", "back to Today", step(-m.current)).InHelpOnly())
	}
	if _, showing := top.(*helpDialog); !showing && (!typing || len(m.dialogs) == 0) {
		actions = append(actions, On(letter("?")+" ctrl+g f1", "help", func(Env) Effect { return Push(newHelp(top, m.actions())) }))
	}
	quit := On("ctrl+c", "quit", nil).InHelpOnly()
	if len(m.dialogs) == 0 && !typing {
		quit = On("q", "quit", Always(Command(tea.Quit)))
	}
	return append(actions, quit)
}
