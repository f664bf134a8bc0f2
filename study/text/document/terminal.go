package document

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"memaudit/study/text/chart"
	"memaudit/study/text/safetext"
)

// Painter gives text its tone. It must not change the text's width.
type Painter func(Tone, string) string

// Unpainted is the Painter for files and pipes.
func Unpainted(_ Tone, text string) string { return text }

const (
	gap          = "  "
	widestProse  = 100
	narrowestBar = 10
	widestBar    = 40
)

type terminal struct {
	width int
	paint Painter
	lines []string
}

// Lines renders the document for a terminal of this width.
func (d Document) Lines(width int, paint Painter) []string {
	t := &terminal{width: max(width, 20), paint: paint}
	for i, block := range d {
		if i > 0 && !isHeading(d[i-1]) {
			t.lines = append(t.lines, "")
		}
		t.render(block)
	}
	return t.lines
}

func isHeading(block Block) bool {
	switch block.(type) {
	case Title, Heading, Subheading:
		return true
	}
	return false
}

// unbreakable matches a minus sign, the start of a flag, and the hyphens of a date.
var unbreakable = regexp.MustCompile(`[ \d]-+`)

// minusStandIn takes their place while a line is wrapped. It is a noncharacter,
// which text does not hold.
const minusStandIn = "\uFDD0"

// Wrap makes outside text harmless and breaks it into lines of a width.
func Wrap(text string, width int) []string {
	var lines []string
	for line := range strings.SplitSeq(safetext.Visible(text), "\n") {
		if len(line) <= width {
			lines = append(lines, line)
			continue
		}
		guarded := unbreakable.ReplaceAllStringFunc(line, strings.NewReplacer("-", minusStandIn).Replace)
		// Wrap can leave a line too long when it breaks at a hyphen.
		wrapped := ansi.Hardwrap(ansi.Wrap(guarded, width, ""), width, true)
		lines = append(lines, strings.Split(strings.ReplaceAll(wrapped, minusStandIn, "-"), "\n")...)
	}
	return lines
}

// Pad fills harmless text with spaces on the right, or cuts it, to a width.
func Pad(text string, width int) string {
	used := ansi.StringWidth(text)
	if used > width {
		text = ansi.Truncate(text, width, "…")
		used = ansi.StringWidth(text)
	}
	return text + strings.Repeat(" ", max(width-used, 0))
}

func (t *terminal) prose(first, rest, text string, tone Tone) {
	for i, line := range Wrap(text, max(min(t.width, widestProse)-ansi.StringWidth(first), 8)) {
		if i > 0 {
			first = rest
		}
		t.lines = append(t.lines, first+t.paint(tone, line))
	}
}

func (t *terminal) render(block Block) {
	switch b := block.(type) {
	case Title:
		t.prose("", "", string(b), Strong)
	case Heading:
		title := safetext.Line(string(b)) + " "
		rule := strings.Repeat("─", max(min(t.width, widestProse)-ansi.StringWidth(title), 0))
		t.lines = append(t.lines, t.paint(Accent, title)+t.paint(Faint, rule))
	case Subheading:
		t.prose("", "", string(b), Strong)
	case Paragraph:
		t.prose("", "", b.Text, b.Tone)
	case List:
		for _, item := range b {
			t.prose(t.paint(Faint, "• "), "  ", item, Plain)
		}
	case Quote:
		bar := t.paint(Faint, "│ ")
		t.prose(bar, bar, string(b), Plain)
	case Fields:
		t.fields(b)
	case *Table:
		t.table(b)
	case Bars:
		t.bars(b)
	case Plot:
		t.plot(b)
	}
}

func (t *terminal) fields(fields Fields) {
	labels := 0
	for _, field := range fields {
		if field.Value != "" {
			labels = max(labels, ansi.StringWidth(safetext.Line(field.Label)))
		}
	}
	labels = min(labels, t.width*2/5)
	for _, field := range fields {
		if field.Value != "" {
			t.prose(t.paint(Faint, Pad(safetext.Line(field.Label), labels))+gap, Pad("", labels)+gap, field.Value, field.Tone)
		}
	}
}

func (t *terminal) table(table *Table) {
	header := make([]string, len(table.Columns))
	for i, column := range table.Columns {
		header[i] = column.Title
	}
	widths := t.columnWidths(table, header)
	t.row(table, widths, header, Faint)
	for _, row := range table.Rows {
		t.row(table, widths, row, Plain)
	}
}

// columnWidths narrows the widest column until the table fits. A number is
// never broken, though its title may be.
func (t *terminal) columnWidths(table *Table, header []string) []int {
	const narrowestText = 8
	widths, floors := make([]int, len(header)), make([]int, len(header))
	total := len(gap) * (len(header) - 1)
	for i, column := range table.Columns {
		for _, row := range table.Rows {
			widths[i] = max(widths[i], ansi.StringWidth(safetext.Line(row[i])))
		}
		floors[i] = min(widths[i], narrowestText)
		if column.Numeric {
			floors[i] = widths[i]
		}
		for word := range strings.FieldsSeq(safetext.Line(header[i])) {
			floors[i] = max(floors[i], min(ansi.StringWidth(word), 2*narrowestText))
		}
		widths[i] = min(max(widths[i], ansi.StringWidth(safetext.Line(header[i]))), t.width)
		total += widths[i]
	}
	for ; total > t.width; total-- {
		widest := -1
		for i := range widths {
			if widths[i] > max(floors[i], 1) && (widest < 0 || widths[i] > widths[widest]) {
				widest = i
			}
		}
		if widest < 0 {
			break
		}
		widths[widest]--
	}
	return widths
}

func (t *terminal) row(table *Table, widths []int, cells []string, tone Tone) {
	wrapped := make([][]string, len(cells))
	height := 1
	for i, cell := range cells {
		wrapped[i] = Wrap(safetext.Line(cell), max(widths[i], 1))
		height = max(height, len(wrapped[i]))
	}
	parts := make([]string, len(cells))
	for line := range height {
		for i := range cells {
			text := ""
			if line < len(wrapped[i]) {
				text = wrapped[i][line]
			}
			if table.Columns[i].Numeric {
				text = Pad("", widths[i]-ansi.StringWidth(text)) + text
			}
			parts[i] = Pad(text, widths[i])
		}
		t.lines = append(t.lines, t.paint(tone, strings.TrimRight(strings.Join(parts, gap), " ")))
	}
}

func (t *terminal) bars(bars Bars) {
	labels, texts := 0, 0
	for _, bar := range bars.Rows {
		labels = max(labels, ansi.StringWidth(safetext.Line(bar.Label)))
		texts = max(texts, ansi.StringWidth(safetext.Line(bar.Text)))
	}
	if bars.Segments != nil {
		texts = min(texts, t.width/2) // The counts wrap, since a short bar cannot show its parts.
	}
	labels = min(labels, max(t.width/3, t.width-texts-narrowestBar-2*len(gap)))
	width := min(max(t.width-labels-texts-2*len(gap), narrowestBar), widestBar)
	for _, bar := range bars.Rows {
		tone := bar.Tone
		if tone == Plain {
			tone = Accent
		}
		drawing := Pad("", width)
		switch {
		case bar.Counts != nil:
			drawing = bars.stacked(bar, width, t.paint)
		case bar.Value != nil && bars.Intervals:
			drawing = t.paint(tone, bars.interval(bar, width))
		case bar.Value != nil:
			filled, empty := chart.Bar(bars.Scale.Share(*bar.Value), width)
			drawing = t.paint(tone, filled) + t.paint(Faint, empty)
		}
		lead := Pad(safetext.Line(bar.Label), labels) + gap + drawing + gap
		indent := ansi.StringWidth(lead)
		for _, line := range Wrap(bar.Text, max(t.width-indent, 8)) {
			t.lines = append(t.lines, lead+line)
			lead = Pad("", indent)
		}
	}
	for entries := range slices.Chunk(bars.legend(t.paint), max(t.width/16, 1)) {
		t.lines = append(t.lines, strings.Join(entries, gap))
	}
}

func (t *terminal) plot(plot Plot) {
	const height, axis = 11, 8
	width := min(t.width-axis-2, 41)
	tick := func(value float64) string { return fmt.Sprintf("%.3g", value) }
	t.lines = append(t.lines, t.paint(Faint, safetext.Line(plot.YLabel)))
	for row, line := range chart.Plot(plot.Points, plot.X, plot.Y, width, height, plot.Diagonal) {
		label := ""
		if slices.Contains([]int{0, height / 2, height - 1}, row) {
			label = tick(plot.Y.Max - (plot.Y.Max-plot.Y.Min)*float64(row)/(height-1))
		}
		t.lines = append(t.lines, t.paint(Faint, fmt.Sprintf("%*s │", axis, label))+t.paint(Accent, strings.TrimRight(line, " ")))
	}
	low, high := tick(plot.X.Min), tick(plot.X.Max)
	t.lines = append(t.lines,
		t.paint(Faint, Pad("", axis)+" └"+strings.Repeat("─", width)),
		t.paint(Faint, Pad("", axis+2)+Pad(low, width-len(high))+high+gap+safetext.Line(plot.XLabel)))
}
