package tui

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"memaudit/study/text/document"
	"memaudit/study/text/safetext"
)

// A panel's border and padding take this much of its size.
const panelWidth, panelHeight = 4, 2

// fit cuts or pads lines to exactly this size.
func fit(lines []string, width, height int) []string {
	fitted := make([]string, max(height, 0))
	for i := range fitted {
		if i < len(lines) {
			fitted[i] = lines[i]
		}
		fitted[i] = document.Pad(fitted[i], width)
	}
	return fitted
}

// spread puts right at the right edge, and cuts left to make room.
func spread(left, right string, width int) string {
	return document.Pad(left, max(width-ansi.StringWidth(right), 0)) + right
}

// inside is the room within a panel of this env's size.
func (e env) inside() env { return e.sized(e.width-panelWidth, e.height-panelHeight) }

// panel draws a border that fills the env. Title and note may be outside text.
func (e env) panel(title, note string, content []string) []string {
	t := e.theme
	edge := func(left, label, right string, tone document.Tone, atEnd bool) string {
		if label != "" {
			label = " " + t.paint(tone, ansi.Truncate(safetext.Line(label), e.width-6, "…")) + " "
		}
		rule := strings.Repeat("─", max(e.width-3-ansi.StringWidth(label), 0))
		if atEnd {
			return t.border.Render(left+rule) + label + t.border.Render("─"+right)
		}
		return t.border.Render(left+"─") + label + t.border.Render(rule+right)
	}
	side := t.border.Render("│")
	lines := []string{edge("╭", title, "╮", document.Strong, false)}
	for _, line := range fit(content, e.width-panelWidth, e.height-panelHeight) {
		lines = append(lines, side+" "+line+" "+side)
	}
	return append(lines, edge("╰", note, "╯", document.Faint, true))
}

// beside joins two columns of the same height.
func beside(left, right []string) []string {
	for i := range left {
		left[i] += right[i]
	}
	return left
}

// withAside draws main and, in a wide window, a note beside it.
func (e env) withAside(title string, note document.Document, main func(env) []string) []string {
	const wide, widestAside = 140, 84
	if e.width < wide || len(note) == 0 {
		return main(e)
	}
	aside := e.sized(min(e.width*2/5, widestAside), e.height)
	return beside(main(e.sized(e.width-aside.width, e.height)), aside.page(title, note))
}

// page draws a document that is not scrolled, and says if it is cut short.
func (e env) page(title string, d document.Document) []string {
	lines, note := e.inside().render(d), ""
	if len(lines) > e.inside().height {
		note = "…"
	}
	return e.panel(title, note, lines)
}

func (e env) render(d document.Document) []string { return d.Lines(e.width, e.theme.paint) }

// empty fills a screen that has nothing to show with what to do next.
func (e env) empty(title, headline, advice string) []string {
	d := document.Document{document.Paragraph{Text: headline, Tone: document.Strong}, document.Paragraph{Text: advice}}
	return e.panel(title, "", append([]string{""}, e.inside().render(d)...))
}

// sentence starts a text with a capital, unless its first word is a name such as a file's or a run's.
func sentence(text string) string {
	if word, _, _ := strings.Cut(text, " "); text == "" || strings.ContainsAny(word, "/._-") {
		return text
	}
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}
