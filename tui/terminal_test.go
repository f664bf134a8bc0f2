package tui_test

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"

	"memaudit/study/studytest"
	"memaudit/tui"
)

// Keys, as a terminal sends them.
const (
	enter, tab, down, right    = "\r", "\t", "\x1b[B", "\x1b[C"
	ctrlC, ctrlS, ctrlU, ctrlY = "\x03", "\x13", "\x15", "\x19"
	ctrlE, ctrlO, f1           = "\x05", "\x0f", "\x1bOP"
	// The long form, because a bare ESC would join the next key as Alt.
	esc = "\x1b[27u"
)

// patience is used up only by a test that fails.
const patience = 30 * time.Second

// terminal is an emulator with the console running in it.
type terminal struct {
	t        *testing.T
	keyboard *os.File
	drawn    chan struct{}
	ended    chan struct{}
	err      error

	mu       sync.Mutex
	emulator *vt.Emulator
	output   bytes.Buffer
	// clipboard stands in for the system's, which no test touches.
	clipboard   []string
	noClipboard bool
}

func open(t *testing.T, options tui.Options) *terminal {
	t.Helper()
	return openSized(t, options, 80, 24)
}

func openSized(t *testing.T, options tui.Options, width, height int, environment ...string) *terminal {
	t.Helper()
	input, keyboard, err := os.Pipe()
	studytest.Check(t, err)
	c := &terminal{
		t:        t,
		keyboard: keyboard,
		emulator: vt.NewEmulator(width, height),
		drawn:    make(chan struct{}, 1),
		ended:    make(chan struct{}),
	}
	// No tty stands between the two to turn LF into CRLF.
	_, err = c.emulator.WriteString("\x1b[20h")
	studytest.Check(t, err)
	// The emulator blocks until its replies to queries are read.
	go func() { _, _ = io.Copy(keyboard, c.emulator) }()
	go func() {
		defer close(c.ended)
		c.err = tui.RunOn(
			options,
			input,
			c.copy,
			tea.WithOutput(c),
			tea.WithWindowSize(width, height),
			tea.WithoutSignalHandler(),
			tea.WithFPS(120),
			tea.WithEnvironment(append([]string{"TERM=xterm-256color", "CLICOLOR_FORCE=1", "TTY_FORCE=1"}, environment...)),
		)
	}()
	t.Cleanup(func() {
		c.quit()
		studytest.Check(t, c.emulator.InputPipe().(io.Closer).Close())
		studytest.Check(t, keyboard.Close())
		studytest.Check(t, input.Close())
	})
	c.see("memaudit")
	return c
}

func (c *terminal) copy(text string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.noClipboard {
		return os.ErrNotExist
	}
	c.clipboard = append(c.clipboard, text)
	return nil
}

// Write takes the console's output.
func (c *terminal) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	select {
	case c.drawn <- struct{}{}:
	default:
	}
	c.output.Write(p)
	return c.emulator.Write(p)
}

func (c *terminal) press(keys ...string) {
	c.t.Helper()
	_, err := c.keyboard.WriteString(strings.Join(keys, ""))
	studytest.Check(c.t, err)
}

// paste brackets the text and sends CR for a newline, as terminals do.
func (c *terminal) paste(text string) {
	c.t.Helper()
	c.press(ansi.BracketedPasteStart, strings.ReplaceAll(text, "\n", "\r"), ansi.BracketedPasteEnd)
}

// resize tells the console in band, as terminals do that support it.
func (c *terminal) resize(width, height int) {
	c.t.Helper()
	c.mu.Lock()
	c.emulator.Resize(width, height)
	c.mu.Unlock()
	c.press(fmt.Sprintf("\x1b[48;%d;%d;0;0t", height, width))
}

// do presses keys, and waits for what they should show.
func (c *terminal) do(keys string, texts ...string) {
	c.t.Helper()
	c.press(keys)
	c.see(texts...)
}

func (c *terminal) quit() {
	c.t.Helper()
	c.press(ctrlC)
	select {
	case <-c.ended:
		studytest.Check(c.t, c.err)
	case <-time.After(patience):
		c.t.Fatal("the console did not quit")
	}
}

// until waits for a screen that check finds no fault with, and returns its text.
func (c *terminal) until(check func(*vt.Emulator) error) string {
	c.t.Helper()
	for deadline := time.After(patience); ; {
		c.mu.Lock()
		screen, err := c.emulator.String(), check(c.emulator)
		c.mu.Unlock()
		if err == nil {
			return screen
		}
		select {
		case <-c.drawn:
		case <-c.ended:
			c.t.Fatalf("the console ended (%v): %v\n%s", c.err, err, screen)
		case <-deadline:
			c.t.Fatalf("%v\n%s", err, screen)
		}
	}
}

// see waits until all the texts are on the screen at once.
func (c *terminal) see(texts ...string) string {
	c.t.Helper()
	return c.until(func(e *vt.Emulator) error {
		screen := e.String()
		for _, text := range texts {
			if !strings.Contains(screen, text) {
				return fmt.Errorf("%q is not on the screen", text)
			}
		}
		return nil
	})
}

// gone waits until the text has left the screen.
func (c *terminal) gone(text string) {
	c.t.Helper()
	c.until(func(e *vt.Emulator) error {
		if strings.Contains(e.String(), text) {
			return fmt.Errorf("%q is still on the screen", text)
		}
		return nil
	})
}

// sent is every byte that the console has written so far.
func (c *terminal) sent() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.output.String()
}

var activeTab = regexp.MustCompile(`\[(\w+)\]`)

func tabLine(screen string) string { return strings.Split(screen+"\n", "\n")[1] }

// screens names the tabs.
func (c *terminal) screens() []string {
	c.t.Helper()
	return strings.Fields(activeTab.ReplaceAllString(tabLine(c.see("]")), "$1"))
}

// goTo steps through the tabs to the named one.
func (c *terminal) goTo(name string) {
	c.t.Helper()
	for range c.screens() {
		current := activeTab.FindString(tabLine(c.see()))
		if current == "["+name+"]" {
			return
		}
		c.press(right)
		c.until(func(e *vt.Emulator) error {
			if now := activeTab.FindString(tabLine(e.String())); now == "" || now == current {
				return fmt.Errorf("the console stays on %s", current)
			}
			return nil
		})
	}
	c.t.Fatalf("no screen is named %s\n%s", name, c.see())
}
