// Package document is a report's content apart from its form. A terminal, Markdown
// and a web page all render the same blocks, so they cannot disagree. Blocks hold
// raw text; each renderer makes it harmless for its own medium.
package document

import (
	"fmt"
	"strings"

	"memaudit/study/text/chart"
)

// Block is one of the types in this file.
type Block interface{ block() }

// Document is a list of blocks.
type Document []Block

// Text is a document of one paragraph.
func Text(tone Tone, text string) Document { return Document{Paragraph{text, tone}} }

// Add appends blocks.
func (d *Document) Add(blocks ...Block) { *d = append(*d, blocks...) }

// Say appends a paragraph.
func (d *Document) Say(tone Tone, format string, args ...any) {
	d.Add(Paragraph{fmt.Sprintf(format, args...), tone})
}

// Tone colours text. The words must carry the meaning without it.
type Tone int

// The tones.
const (
	Plain Tone = iota
	Faint
	Strong
	Accent
	Good
	Warning
	Bad
)

// Title names the document.
type Title string

// Heading starts a section.
type Heading string

// Subheading starts a part of a section.
type Subheading string

// Paragraph is running text.
type Paragraph struct {
	Text string
	Tone Tone
}

// List is a set of bullet points.
type List []string

// Quote is outside text, shown with its line breaks.
type Quote string

// Fields are labelled values. Those without a value are left out.
type Fields []Field

// Field is one line of Fields.
type Field struct {
	Label, Value string
	Tone         Tone
}

// Table has a header and rows of the same length.
type Table struct {
	Columns []Column
	Rows    [][]string
}

// Column heads a table's column.
type Column struct {
	Title   string
	Numeric bool
}

// NewTable makes a table. A title that starts with > heads a column of numbers.
func NewTable(titles ...string) *Table {
	table := new(Table)
	for _, title := range titles {
		column := Column{Title: title}
		if len(title) > 0 && title[0] == '>' {
			column = Column{title[1:], true}
		}
		table.Columns = append(table.Columns, column)
	}
	return table
}

// Row appends a row.
func (t *Table) Row(cells ...string) { t.Rows = append(t.Rows, cells) }

// Bars is a chart with one labelled row for each value.
type Bars struct {
	Scale chart.Scale
	// Intervals draws each value as a point in its interval, instead of a filled bar.
	Intervals bool
	Rows      []Bar
	// References are values at which a line crosses every row of Intervals.
	References []float64
	// Ticks are values at which a page draws a grid line.
	Ticks []float64
	// Segments name the parts that each bar is cut into, if it is.
	Segments []Segment
}

// Segment is one kind of part. Its glyph tells it apart without colour.
type Segment struct {
	Name  string
	Glyph rune
	Tone  Tone
	// Colour is for a page, which can tell more kinds apart than the tones do.
	Colour string
}

// stacked draws a bar's segments.
func (b Bars) stacked(bar Bar, width int, paint Painter) (drawing string) {
	for i, cells := range chart.Stack(bar.Counts, width) {
		drawing += paint(b.Segments[i].Tone, strings.Repeat(string(b.Segments[i].Glyph), cells))
	}
	return drawing
}

// legend has an entry for each segment.
func (b Bars) legend(paint Painter) (entries []string) {
	for _, segment := range b.Segments {
		entries = append(entries, paint(segment.Tone, string(segment.Glyph))+" "+segment.Name)
	}
	return entries
}

func (b Bars) interval(bar Bar, width int) string {
	return chart.Interval(bar.Lo, *bar.Value, bar.Hi, b.Scale, width, b.References...)
}

// Bar is a row of Bars. Text gives its numbers, so that the drawing is never the only source.
type Bar struct {
	Label string
	// Value is nil where there is none to draw.
	Value  *float64
	Lo, Hi float64
	Text   string
	Tone   Tone
	// Parts are the values that Value sums up, such as accounts. Only a page has room for them.
	Parts []float64
	// Counts take the place of Value, with one for each of the chart's Segments. Together they fill the bar.
	Counts []int
}

// Plot is a scatter of points.
type Plot struct {
	XLabel, YLabel string
	X, Y           chart.Scale
	Diagonal       bool
	Points         []chart.Point
}

func (Title) block()      {}
func (Heading) block()    {}
func (Subheading) block() {}
func (Paragraph) block()  {}
func (List) block()       {}
func (Quote) block()      {}
func (Fields) block()     {}
func (*Table) block()     {}
func (Bars) block()       {}
func (Plot) block()       {}
