package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/term"

	"memaudit/study"
	"memaudit/study/text/chart"
	"memaudit/study/text/document"
	"memaudit/study/text/safetext"
	"memaudit/tui/widget"
)

// say writes a message to standard error.
func say(format string, args ...any) {
	fmt.Fprintln(os.Stderr, safetext.Line(fmt.Sprintf(format, args...)))
}

func warnNow(notice string) { tell("warning", notice) }

func warn(warnings []string) {
	for _, warning := range warnings {
		tell("warning", warning)
	}
}

// show prints a result: the value under --json, else its document.
func show[T any](g *globals, value T, describe func() document.Document) error {
	if g.JSON {
		return safetext.WriteJSON(os.Stdout, value)
	}
	return printDocument(os.Stdout, describe())
}

// done reports an operation: its error or, without one, a message, and under --json the value too.
func done[T any](g *globals, value T, err error, format string, args ...any) error {
	if err != nil {
		return err
	}
	say(format, args...)
	if g.JSON {
		return safetext.WriteJSON(os.Stdout, value)
	}
	return nil
}

// conclude ends a command with its operation's error or, without one, its warnings and summary.
func conclude[T interface{ Summary() string }](g *globals, result T, err error, warnings ...string) error {
	if err != nil {
		return err
	}
	warn(warnings)
	return done(g, result, nil, "%s", result.Summary())
}

// present ends a command with its error or, without one, its result.
func present[T interface{ Document() document.Document }](g *globals, result T, err error) error {
	if err != nil {
		return err
	}
	return show(g, result, result.Document)
}

// saved is the JSON result of an operation that has nothing more to tell.
type saved struct {
	OK   bool   `json:"ok"`
	Path string `json:"path,omitempty"`
}

// stored ends such an operation with its error or, without one, a message. path is the file that it wrote, if any.
func stored(g *globals, err error, path, format string, args ...any) error {
	return done(g, saved{true, path}, err, format, args...)
}

func printDocument(out *os.File, doc document.Document) error {
	width, paint := 120, document.Painter(document.Unpainted)
	if columns, _, err := term.GetSize(out.Fd()); err == nil && columns > 0 {
		width, paint = columns, widget.CommandPainter
	}
	_, err := lipgloss.Fprintln(out, strings.Join(doc.Lines(width, paint), "\n"))
	return err
}

// printText writes outside text: exactly into a pipe or file, harmlessly onto a terminal.
func printText(text string) error {
	if term.IsTerminal(os.Stdout.Fd()) {
		text = strings.TrimSuffix(safetext.Visible(text), "\n") + "\n"
	}
	_, err := io.WriteString(os.Stdout, text)
	return err
}

// progressBar draws on standard error, if that is a terminal and the work takes
// long enough to notice. Call finish before printing the result.
func progressBar(label string) (progress study.Progress, finish func()) {
	if !term.IsTerminal(os.Stderr.Fd()) {
		return func(float64) {}, func() {}
	}
	nextDraw := time.Now().Add(300 * time.Millisecond)
	progress = func(done float64) {
		if time.Now().After(nextDraw) {
			nextDraw = time.Now().Add(100 * time.Millisecond)
			filled, empty := chart.Bar(done, 30)
			fmt.Fprintf(os.Stderr, "\r%s %s%s %3.0f%%", label, filled, empty, 100*done)
		}
	}
	return progress, func() { fmt.Fprint(os.Stderr, "\r\x1b[K") }
}
