package shell

import (
	"fmt"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"memaudit/study/text/document"
)

// An effect is what a pane asks of the console. nil asks for nothing. It is also
// the message that comes back from a timer, from work or from another program.
type Effect func(*Model) tea.Cmd

func (m *Model) apply(e Effect) tea.Cmd {
	if e == nil {
		return nil
	}
	return e(m)
}

func All(effects ...Effect) Effect {
	return func(m *Model) tea.Cmd {
		var commands []tea.Cmd
		for _, e := range effects {
			commands = append(commands, m.apply(e))
		}
		return tea.Batch(commands...)
	}
}

func Command(cmd tea.Cmd) Effect { return func(*Model) tea.Cmd { return cmd } }

// Do changes a pane at the time that the effect is applied.
func Do(change func()) Effect {
	return func(*Model) tea.Cmd {
		change()
		return nil
	}
}

// AfterBurst leaves the frame as it is until a burst of keys has passed, and then applies then, once.
func AfterBurst(then Effect) Effect {
	return func(m *Model) tea.Cmd {
		if m.frozen {
			return nil
		}
		m.frozen = true
		return m.apply(after(12*time.Millisecond, All(Do(func() { m.frozen = false }), then)))
	}
}

// WithEnv defers to the state at the time that the effect is applied.
func WithEnv(then func(Env) Effect) Effect {
	return func(m *Model) tea.Cmd { return m.apply(then(m.env())) }
}

func Succeed(format string, args ...any) Effect { return Notify(document.Good, format, args...) }

func Warn(format string, args ...any) Effect { return Notify(document.Warning, format, args...) }

// Always is for a key whose effect does not depend on when it is pressed.
func Always(then Effect) func(Env) Effect { return func(Env) Effect { return then } }

func Notify(tone document.Tone, format string, args ...any) Effect {
	return func(m *Model) tea.Cmd {
		m.notice = document.Paragraph{Text: fmt.Sprintf(format, args...), Tone: tone}
		return nil
	}
}

func Push(dialog pane) Effect {
	return func(m *Model) tea.Cmd {
		m.dialogs = append(m.dialogs, dialog)
		if form, ok := dialog.(*formDialog); ok {
			return m.apply(form.start(m.env()))
		}
		return nil
	}
}

func Pop(m *Model) tea.Cmd {
	if len(m.dialogs) > 0 {
		m.dialogs = m.dialogs[:len(m.dialogs)-1]
	}
	return nil
}

func CloseDialogs(m *Model) tea.Cmd {
	m.dialogs = nil
	return nil
}

func after(delay time.Duration, then Effect) Effect {
	return Command(tea.Tick(delay, func(time.Time) tea.Msg { return then }))
}

// CloseForms leaves the forms that led to some finished work.
func CloseForms(m *Model) tea.Cmd {
	m.dialogs = slices.DeleteFunc(m.dialogs, func(dialog pane) bool {
		_, isForm := dialog.(*formDialog)
		return isForm
	})
	return nil
}
