package document

import (
	"io"
	"regexp"
	"strings"

	"memaudit/study/text/chart"
	"memaudit/study/text/safetext"
)

// blockStart matches what would turn the start of a line into a list or a rule.
var blockStart = regexp.MustCompile(`^\s*(\d*)([-+=.)])`)

func markdownLine(text string) string {
	return blockStart.ReplaceAllString(strings.TrimSpace(safetext.Markdown(text)), `$1\$2`)
}

// WriteMarkdown renders the document as GitHub-flavoured Markdown.
func (d Document) WriteMarkdown(w io.Writer) error {
	blocks := make([]string, len(d))
	for i, block := range d {
		blocks[i] = strings.Join(markdown(block), "\n")
	}
	_, err := io.WriteString(w, strings.Join(blocks, "\n\n")+"\n")
	return err
}

func markdown(block Block) (lines []string) {
	switch b := block.(type) {
	case Title:
		return []string{"# " + markdownLine(string(b))}
	case Heading:
		return []string{"## " + markdownLine(string(b))}
	case Subheading:
		return []string{"### " + markdownLine(string(b))}
	case Paragraph:
		return []string{markdownLine(b.Text)}
	case List:
		for _, item := range b {
			lines = append(lines, "- "+markdownLine(item))
		}
	case Quote:
		for line := range strings.SplitSeq(safetext.Visible(string(b)), "\n") {
			lines = append(lines, "> "+markdownLine(line)+"  ")
		}
	case Fields:
		for _, field := range b {
			if field.Value != "" {
				lines = append(lines, "- **"+safetext.Markdown(field.Label)+":** "+safetext.Markdown(field.Value))
			}
		}
	case *Table:
		return markdownTable(b)
	case Bars:
		return markdownBars(b)
	case Plot:
		for _, line := range (Document{b}).Lines(widestProse, Unpainted) {
			lines = append(lines, "    "+line)
		}
	}
	return lines
}

func markdownRow(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |" }

func markdownTable(table *Table) []string {
	var titles, rules []string
	for _, column := range table.Columns {
		titles, rules = append(titles, safetext.Markdown(column.Title)), append(rules, "---")
		if column.Numeric {
			rules[len(rules)-1] = "---:"
		}
	}
	lines := []string{markdownRow(titles...), markdownRow(rules...)}
	for _, row := range table.Rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = safetext.Markdown(cell)
		}
		lines = append(lines, markdownRow(cells...))
	}
	return lines
}

func markdownBars(bars Bars) []string {
	const width = 20
	lines := []string{markdownRow("", "", ""), markdownRow("---", "---", "---")}
	for _, bar := range bars.Rows {
		drawing := ""
		switch {
		case bar.Counts != nil:
			drawing = "`" + bars.stacked(bar, width, Unpainted) + "`"
		case bar.Value != nil && bars.Intervals:
			// Markdown would fold ordinary spaces.
			drawing = "`" + strings.ReplaceAll(bars.interval(bar, width), " ", "\u00a0") + "`"
		case bar.Value != nil:
			filled, empty := chart.Bar(bars.Scale.Share(*bar.Value), width)
			drawing = "`" + filled + empty + "`"
		}
		lines = append(lines, markdownRow(safetext.Markdown(bar.Label), drawing, safetext.Markdown(bar.Text)))
	}
	if bars.Segments != nil {
		lines = append(lines, "", strings.Join(bars.legend(Unpainted), ", "))
	}
	return lines
}
