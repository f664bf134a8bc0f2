// Package tui is the console. It shows what study returns and calls its
// operations; it holds no rule and computes no figure.
//
// This package opens a study, and puts the screens into the shell.
package tui

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/atotto/clipboard"
	"github.com/charmbracelet/x/term"

	"memaudit/study"
	"memaudit/study/audit/review"
	"memaudit/study/audit/review/packet"
	"memaudit/study/plan"
	"memaudit/study/restore"
	"memaudit/study/text/caution"
	"memaudit/study/today"
	"memaudit/tui/capture"
	"memaudit/tui/forecasts"
	"memaudit/tui/ledger"
	planscreen "memaudit/tui/plan"
	"memaudit/tui/results"
	reviewscreen "memaudit/tui/review"
	"memaudit/tui/shell"
	todayscreen "memaudit/tui/today"
)

// Options say what the console opens.
type Options struct {
	// Path is empty to start at the welcome screen.
	Path string
	// As is the name given with --as. A reviewer's name opens only their queue.
	As string
}

// Run shows the console until the user leaves it.
func Run(options Options) error {
	// A console stays open for hours on a heap that hardly changes, so it can afford to collect garbage early.
	const heapGrowthPercent = 20
	debug.SetGCPercent(heapGrowthPercent)
	// A closed terminal is a way of quitting, and must save drafts like any other.
	hungUp, stop := signal.NotifyContext(context.Background(), syscall.SIGHUP)
	defer stop()
	input := os.Stdin
	if !term.IsTerminal(input.Fd()) {
		var err error
		input, _, err = tea.OpenTTY()
		if err != nil {
			return err
		}
	}
	return runOn(options, input, systemClipboard, tea.WithContext(hungUp))
}

func runOn(options Options, input *os.File, clipboard func(string) error, terminal ...tea.ProgramOption) error {
	m, err := newConsole(options, clipboard)
	if err != nil {
		return err
	}
	keys := &keyboard{File: input}
	_, err = tea.NewProgram(m, append(terminal, tea.WithInput(keys), tea.WithFilter(keys.redeem))...).Run()
	if errors.Is(err, tea.ErrInterrupted) || errors.Is(err, context.Canceled) {
		err = nil
	}
	return errors.Join(err, m.Close())
}

func newConsole(options Options, clipboard func(string) error) (*shell.Model, error) {
	if options.Path == "" {
		return shell.New(welcomeSession(options.As, ""), clipboard), nil
	}
	opened, err := openSession(options.Path, options.As)
	if restore.Needed(options.Path, err) {
		opened = welcomeSession(options.As, options.Path)
	} else if err != nil {
		return nil, err
	}
	return shell.New(opened, clipboard), nil
}

// systemClipboard gives up on a display that does not answer, since keys wait for it.
func systemClipboard(text string) error {
	written := make(chan error, 1)
	go func() { written <- clipboard.WriteAll(text) }()
	select {
	case err := <-written:
		return err
	case <-time.After(3 * time.Second):
		return os.ErrDeadlineExceeded
	}
}

func welcomeSession(as, damaged string) shell.Session {
	return shell.Session{Screens: []shell.Screen{{Name: shell.WelcomeScreen, Pane: &welcome{as: as, damaged: damaged}}}}
}

func reviewerScreens(reviewer string, from *packet.Packet) []shell.Screen {
	return []shell.Screen{{Name: shell.ReviewScreen, Pane: reviewscreen.OnlyFor(reviewer, from), NeedsItsFooter: true}}
}

func studyScreens() []shell.Screen {
	hasForecasting := func(p *plan.Plan) bool { return p != nil && p.Forecasting != nil }
	return []shell.Screen{
		{Name: shell.TodayScreen, Pane: &todayscreen.Screen{}},
		{Name: shell.PlanScreen, Pane: &planscreen.Screen{}},
		{Name: shell.CaptureScreen, Pane: &capture.Screen{}, NeedsItsFooter: true},
		{Name: shell.ReviewScreen, Pane: &reviewscreen.Screen{}, NeedsItsFooter: true},
		{Name: shell.ResultsScreen, Pane: &results.Screen{}},
		{Name: shell.ForecastScreen, Pane: &forecasts.Screen{}, OnlyIf: hasForecasting},
		{Name: shell.LedgerScreen, Pane: &ledger.Screen{Restore: shell.WithEnv(leaveToRestore)}},
	}
}

func openSession(path, as string) (shell.Session, error) {
	if packet.Is(path) {
		p, err := packet.Open(path)
		if err != nil {
			return shell.Session{}, err
		}
		status := today.Status{Footing: caution.Footing{Rehearsal: p.Rehearsal}}
		return shell.Session{Status: status, Screens: reviewerScreens(p.Reviewer, p)}, nil
	}
	s, err := study.Open(path)
	if err != nil {
		return shell.Session{}, err
	}
	opened := shell.Session{Study: s.As(as), Screens: studyScreens()}
	if as == "" {
		opened.Study = s.AsRemembered()
	}
	opened.Status, err = today.Outline(opened.Study)
	if err != nil {
		return shell.Session{}, errors.Join(err, s.Close())
	}
	if as != "" {
		// Anyone whom the plan does not name gets the whole console.
		_ = s.Read(func(v *study.View) error {
			_, reviewer, err := review.SeatOf(v, as)
			if reviewer != "" {
				opened.Screens = reviewerScreens(reviewer, nil)
			}
			return err
		})
	}
	return opened, nil
}
