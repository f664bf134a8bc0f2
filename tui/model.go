package tui

import (
	"errors"
	"slices"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"

	"memaudit/study"
	"memaudit/study/refuse"
	"memaudit/study/text/document"
	"memaudit/study/today"
)

type model struct {
	study     *study.Study
	status    today.Status
	watchedAt time.Time

	theme         *theme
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

	// While frozen, frame is shown again: a paste that arrives as a hundred
	// thousand keys must not be drawn a hundred thousand times.
	frozen bool
	frame  string
}

func newModel(as string) *model {
	return &model{theme: newTheme(true), width: 80, height: 24, watchedAt: time.Now(), screens: []screen{{welcomeScreen, &welcome{as: as}}}}
}

func (m *model) env() env {
	return env{m.study, m.status, m.theme, m.width, m.height - chromeHeight}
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
	case jobDone:
		m.jobs, m.started = m.jobs[1:], false
		return m.apply(msg.then)
	case taskDone:
		m.tasks = slices.DeleteFunc(m.tasks, func(t *task) bool { return t == msg.task })
		return m.apply(msg.then)
	case taskTick:
		if len(m.tasks) > 0 {
			return tickTasks()
		}
		return nil
	case effectMsg:
		return m.apply(msg.then)
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.BackgroundColorMsg:
		m.theme = newTheme(msg.IsDark())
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
	return func() tea.Msg { return jobDone{run()} }
}

func (m *model) handleInput(msg tea.Msg) tea.Cmd {
	m.notice = document.Paragraph{}
	if key, ok := msg.(tea.KeyPressMsg); ok {
		if action, ok := findAction(m.actions(), key.String()); ok {
			return m.apply(action.run())
		}
	}
	if pane, ok := m.top().(typist); ok && pane.typing(m.env()) {
		return m.apply(pane.input(m.env(), msg))
	}
	if _, pasted := msg.(tea.PasteMsg); pasted {
		return m.apply(notify(document.Warning, "Nothing takes a paste here. Responses are pasted on the Capture screen."))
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
	step := func(by int) func() effect {
		return func() effect { return func(m *model) tea.Cmd { return m.show(m.current + by) } }
	}
	switch {
	case len(m.dialogs) > 0:
		leave := "back"
		if _, isForm := top.(*formDialog); isForm {
			leave = "cancel"
		}
		actions = append(actions, on("esc "+letter("q"), leave, func() effect { return pop }))
	case len(m.screens) > 1:
		actions = append(actions,
			on("right "+letter("l"), "screens", step(1)).shownAs("←→"), on("left "+letter("h"), "", step(-1)).unlisted(),
			on("esc", "back to Today", step(-m.current)).inHelpOnly())
	}
	if _, showing := top.(*helpDialog); !showing && (!typing || len(m.dialogs) == 0) {
		actions = append(actions, on(letter("?")+" ctrl+g f1", "help", func() effect { return push(newHelp(top, m.actions())) }))
	}
	quit := on("ctrl+c", "quit", nil).inHelpOnly()
	if len(m.dialogs) == 0 && !typing {
		quit = on("q", "quit", func() effect { return command(tea.Quit) })
	}
	return append(actions, quit)
}

// explain shows an error with its remedy.
func (m *model) explain(err error) effect {
	refusal, ok := refuse.As(err)
	if !ok {
		return notify(document.Bad, "Failed: %v", err)
	}
	if errors.Is(err, refuse.ClockBehind) {
		return overruleClock(refusal.Cause)
	}
	if len(refusal.Details) == 0 {
		return notify(document.Bad, "%s. %s.", sentence(refusal.Cause), sentence(refusal.Remedy))
	}
	return push(newReader("Nothing was saved", refusalDocument(refusal)))
}

func refusalDocument(refusal *refuse.Error) document.Document {
	d := document.Document{document.Paragraph{Text: sentence(refusal.Cause) + ".", Tone: document.Bad}}
	if len(refusal.Details) > 0 {
		d.Add(document.List(refusal.Details))
	}
	d.Say(document.Plain, "%s.", sentence(refusal.Remedy))
	return d
}

func overruleClock(cause string) effect {
	return askText("The clock has been set back", "If the clock is right now, say why it was wrong",
		sentence(cause)+". Your reason is logged as a deviation. Otherwise press Esc and set the clock.",
		func(reason string) effect {
			return all(pop, func(m *model) tea.Cmd {
				m.study = m.study.OverrulingClock(reason)
				return nil
			}, notify(document.Warning, "Overruled. Now repeat what you were doing."))
		})
}
