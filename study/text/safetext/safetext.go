// Package safetext keeps outside text from acting as anything but text.
package safetext

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Visible makes text harmless in a terminal. Escapes, controls, direction
// overrides and invalid bytes are shown as symbols; line breaks stay.
func Visible(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r == utf8.RuneError || r != '\n' && hidden(r) }) {
		return text
	}
	text = strings.ReplaceAll(text, "\r\n", "\n")
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, "<0x%02X>", text[0])
		case r == '\t':
			out.WriteString("    ")
		case r == '\n' || !hidden(r):
			out.WriteRune(r)
		case r < ' ':
			out.WriteRune('␀' + r)
		default:
			fmt.Fprintf(&out, "<U+%04X>", r)
		}
		text = text[size:]
	}
	return out.String()
}

// Line is Visible on a single line.
func Line(text string) string { return strings.ReplaceAll(Visible(text), "\n", " ⏎ ") }

func hidden(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	// Emoji and several scripts need the two joiners.
	const nonJoiner, joiner = 0x200c, 0x200d
	return r != nonJoiner && r != joiner && unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp)
}

// WriteJSON writes a value indented, with everything that Visible would show as
// a symbol escaped: the same data, and harmless when it lands on a terminal.
func WriteJSON[T any](w io.Writer, value T) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	out := make([]byte, 0, encoded.Len())
	for _, r := range encoded.String() {
		if r == '\n' || !hidden(r) {
			out = utf8.AppendRune(out, r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			out = fmt.Appendf(out, `\u%04x`, unit)
		}
	}
	_, err := w.Write(out)
	return err
}

// SpreadsheetCell puts an apostrophe before text that a spreadsheet would run
// as a formula when it opens a CSV file.
func SpreadsheetCell(text string) string {
	if trimmed := strings.TrimLeft(text, " \t\r\n"); trimmed != "" && strings.ContainsAny(trimmed[:1], "=+-@") {
		return "'" + text
	}
	return text
}

var markdownEscapes = func() *strings.Replacer {
	pairs := []string{"<", "&lt;", ">", "&gt;", "&", "&amp;", "://", `\://`, "www.", `www\.`}
	for _, special := range "\\`*_[]|#~$@" {
		pairs = append(pairs, string(special), `\`+string(special))
	}
	return strings.NewReplacer(pairs...)
}()

// Markdown makes text stay literal on one line of Markdown.
func Markdown(text string) string { return markdownEscapes.Replace(Line(text)) }

// FileName reduces text to one harmless part of a path.
func FileName(text string) string {
	name := []rune(strings.TrimLeft(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '.' || r == '-' {
			return r
		}
		return '_'
	}, text), ".-"))
	const longest = 60
	if len(name) == 0 {
		return "file"
	}
	return string(name[max(len(name)-longest, 0):])
}
