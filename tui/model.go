package tui

import (
	"slices"
	"sync"
	"time"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"memaudit/study"
	"memaudit/study/text/document"
	"memaudit/study/today"
	"memaudit/tui/widget"
)

type model struct {
	study     *study.Study
	status    today.Status
	watchedAt time.Time
	// clipboard writes to the system's.
	clipboard func(string) error

	theme         *widget.Theme
	width, height int
	screens       []screen
	current       int
	dialogs       []pane
	notice        document.Paragraph

	// jobs[0] is under way when started is set.
	jobs    []job
	started bool
	tasks   []*task
	// held is input that arrived while keys had to wait.
	held []tea.Msg
	// afterHandBack is what slow work had to say while a reviewer was seated.
	afterHandBack []effect

	// While frozen, frame is shown again: a paste that arrives as a hundred
	// thousand keys must not be drawn a hundred thousand times.
	frozen bool
	frame  string
}

func newModel(as string) *model {
	return &model{theme: widget.NewTheme(true), width: 80, height: 24, watchedAt: time.Now(),
		screens: []screen{{welcomeScreen, &welcome{as: as}}}}
}

func (m *model) env() env {
	return env{m.study, m.status, widget.Area{Theme: m.theme, Width: m.width, Height: m.height - chromeHeight}}
}

func (m *model) top() pane {
	if len(m.dialogs) > 0 {
		return m.dialogs[len(m.dialogs)-1]
	}
	return m.screens[m.current].pane
}

func (m *model) Init() tea.Cmd {
	return tea.Batch(tea.RequestBackgroundColor, refreshScreen(m), fillIn(m), watch(m), m.startJob())
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	commands := []tea.Cmd{m.handle(msg)}
	for len(m.held) > 0 && !m.holdsInput() {
		input := m.held[0]
		m.held = m.held[1:]
		commands = append(commands, m.handleInput(input))
	}
	return m, tea.Batch(append(commands, m.startJob())...)
}

func (m *model) handle(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		if msg.String() == "ctrl+c" {
			return tea.Quit
		}
		m.held = append(m.held, msg)
		return nil
	case tea.PasteMsg:
		m.held = append(m.held, msg)
		return nil
	case effect:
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

func (m *model) holdsInput() bool {
	form, ok := m.top().(*formDialog)
	return ok && form.leaving != nil || slices.ContainsFunc(m.jobs, func(j job) bool { return j.holdsInput })
}

func (m *model) startJob() tea.Cmd {
	if m.started || len(m.jobs) == 0 {
		return nil
	}
	m.started = true
	// Once, because close runs whatever the program ended without.
	m.jobs[0].run = sync.OnceValue(m.jobs[0].run)
	run := m.jobs[0].run
	return func() tea.Msg { return all(nextJob, run()) }
}

func nextJob(m *model) tea.Cmd {
	m.jobs, m.started = m.jobs[1:], false
	return nil
}

func (m *model) handleInput(msg tea.Msg) tea.Cmd {
	m.notice = document.Paragraph{}
	if pressed, ok := msg.(tea.KeyPressMsg); ok {
		for _, a := range m.actions() {
			if key.Matches(pressed, a.Binding) {
				return m.apply(a.run(m.env()))
			}
		}
	}
	if pane, ok := m.top().(typist); ok && pane.typing(m.env()) {
		return m.apply(pane.input(m.env(), msg))
	}
	if _, pasted := msg.(tea.PasteMsg); pasted {
		return m.apply(warn("Nothing takes a paste here. Responses are pasted on the Capture screen."))
	}
	return nil
}

// actions are the top pane's keys, then those that work everywhere.
func (m *model) actions() []action {
	e, top := m.env(), m.top()
	actions := top.actions(e)
	pane, ok := top.(typist)
	typing := ok && pane.typing(e)
	letter := func(key string) string {
		if typing {
			return ""
		}
		return key
	}
	step := func(by int) func(env) effect {
		return always(func(m *model) tea.Cmd { return m.show(m.current + by) })
	}
	switch {
	case len(m.dialogs) > 0:
		leave := "back"
		if _, isForm := top.(*formDialog); isForm {
			leave = "cancel"
		}
		actions = append(actions, on("esc "+letter("q"), leave, always(pop)))
	case len(m.screens) > 1 && m.seated() == "":
		actions = append(actions,
			on("right "+letter("l"), "screens", step(1)).shownAs("←→"), on("left "+letter("h"), "", step(-1)),
			on("esc", "back to Today", step(-m.current)).inHelpOnly())
	}
	if _, showing := top.(*helpDialog); !showing && (!typing || len(m.dialogs) == 0) {
		actions = append(actions, on(letter("?")+" ctrl+g f1", "help", func(env) effect { return push(newHelp(top, m.actions())) }))
	}
	quit := on("ctrl+c", "quit", nil).inHelpOnly()
	if len(m.dialogs) == 0 && !typing {
		quit = on("q", "quit", always(command(tea.Quit)))
	}
	return append(actions, quit)
}
