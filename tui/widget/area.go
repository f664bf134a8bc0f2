// Package widget has the parts that screens are drawn from. It knows nothing of a study, and does no work on one.
package widget

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"memaudit/study/text/document"
	"memaudit/study/text/safetext"
)

// Area is the room that something is drawn in.
type Area struct {
	*Theme
	Width, Height int
}

// Sized is an area of another size.
func (a Area) Sized(width, height int) Area { return Area{a.Theme, width, height} }

// WithWidth is an area of another width.
func (a Area) WithWidth(width int) Area { return Area{a.Theme, width, a.Height} }

// WithHeight is an area of another height.
func (a Area) WithHeight(height int) Area { return Area{a.Theme, a.Width, height} }

// A panel's border and padding take this much of its size.
const PanelWidth, PanelHeight = 4, 2

// Fit cuts or pads lines to exactly this size.
func Fit(lines []string, width, height int) []string {
	fitted := make([]string, max(height, 0))
	for i := range fitted {
		if i < len(lines) {
			fitted[i] = lines[i]
		}
		fitted[i] = document.Pad(fitted[i], width)
	}
	return fitted
}

// Spread puts right at the right edge, and cuts left to make room.
func Spread(left, right string, width int) string {
	return document.Pad(left, max(width-ansi.StringWidth(right), 0)) + right
}

// Inside is the room within a panel of this size.
func (a Area) Inside() Area { return a.Sized(a.Width-PanelWidth, a.Height-PanelHeight) }

// Panel draws a border that fills the area. Title and note may be outside text.
func (a Area) Panel(title, note string, content []string) []string {
	t := a.Theme
	edge := func(left, label, right string, tone document.Tone, atEnd bool) string {
		if label != "" {
			label = " " + t.Paint(tone, ansi.Truncate(safetext.Line(label), a.Width-6, "…")) + " "
		}
		rule := strings.Repeat("─", max(a.Width-3-ansi.StringWidth(label), 0))
		if atEnd {
			return t.Border.Render(left+rule) + label + t.Border.Render("─"+right)
		}
		return t.Border.Render(left+"─") + label + t.Border.Render(rule+right)
	}
	side := t.Border.Render("│")
	lines := []string{edge("╭", title, "╮", document.Strong, false)}
	for _, line := range Fit(content, a.Width-PanelWidth, a.Height-PanelHeight) {
		lines = append(lines, side+" "+line+" "+side)
	}
	return append(lines, edge("╰", note, "╯", document.Faint, true))
}

// Beside joins two columns of the same height.
func Beside(left, right []string) []string {
	for i := range left {
		left[i] += right[i]
	}
	return left
}

// WithAside draws main and, in a wide window, a note beside it.
func (a Area) WithAside(title string, note document.Document, main func(Area) []string) []string {
	const wide, widestAside = 140, 84
	if a.Width < wide || len(note) == 0 {
		return main(a)
	}
	aside := a.WithWidth(min(a.Width*2/5, widestAside))
	return Beside(main(a.WithWidth(a.Width-aside.Width)), aside.Page(title, note))
}

// Page draws a document that is not scrolled, and says if it is cut short.
func (a Area) Page(title string, d document.Document) []string {
	lines, note := a.Inside().Render(d), ""
	if len(lines) > a.Inside().Height {
		note = "…"
	}
	return a.Panel(title, note, lines)
}

func (a Area) Render(d document.Document) []string { return d.Lines(a.Width, a.Paint) }

// Notice wraps outside text within a margin.
func (a Area) Notice(tone document.Tone, text string) (lines []string) {
	for _, line := range document.Wrap(text, a.Width-2) {
		lines = append(lines, " "+a.Paint(tone, line))
	}
	return lines
}

// Empty fills a screen that has nothing to show with what to do next.
func (a Area) Empty(title, headline, advice string) []string {
	d := append(document.Text(document.Strong, headline), document.Paragraph{Text: advice})
	return a.Panel(title, "", append([]string{""}, a.Inside().Render(d)...))
}
