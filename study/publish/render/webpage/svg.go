package webpage

import (
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"

	"memaudit/study/audit/report"
	"memaudit/study/publish"
	"memaudit/study/text/document"
	"memaudit/study/text/safetext"
)

// Chart is one of the page's charts as an SVG file.
type Chart struct{ Name, SVG string }

// Write writes the file.
func (c Chart) Write(w io.Writer) error {
	_, err := io.WriteString(w, c.SVG)
	return err
}

// Charts gives the charts that the page shows. Each names its study and repeats its cautions, since it will travel alone.
func Charts(all *publish.Results) (charts []Chart) {
	brief := all.Brief()
	cautions := slices.Concat(brief.Cautions, brief.Claims)
	for _, figureOf := range []func(*report.Report) *figure{memoryFigure, sampleFigure, stageFigure, retentionFigure, inventedFigure} {
		if f := figureOf(all.Report); f != nil {
			c := newCanvas(f.Title, f.Caption, cautions, narrowestCanvas)
			c.figure(f)
			charts = append(charts, Chart{chartFile(f.ID), c.finish(all.Title)})
		}
	}
	if h := heatMapOf(all.Report); h != nil {
		c := newCanvas(h.Title, h.Caption, cautions, max(narrowestCanvas, plotLeft+heatColumn*float64(len(h.Products))+margin))
		c.heatMap(h)
		charts = append(charts, Chart{chartFile("dimensions"), c.finish(all.Title)})
	}
	return charts
}

func chartFile(id string) string { return "charts/" + id + ".svg" }

// The files use the light page's colours, as attributes, which drawing programs keep.
const (
	ink, faint, rule, accent, caution = "#1c1f24", "#5a616b", "#dedfdc", "#14607a", "#8a4b00"

	narrowestCanvas, margin = 800.0, 24.0
	plotLeft, plotWidth     = 210.0, 400.0
	heatColumn              = 110.0
)

var shades = [...]string{"#f6f5f1", "#eaf3f5", "#c9e1e8", "#9bc7d4", "#2f7891", "#14566e"}

// canvas is drawn from the top down; y is how far it has come.
type canvas struct {
	body     strings.Builder
	title    string
	width, y float64
}

func newCanvas(title, caption string, cautions []string, width float64) *canvas {
	c := &canvas{title: title, width: width, y: 44}
	c.text(margin, c.y, 22, ink, `font-weight="bold"`, title)
	c.y += 6
	c.paragraph(faint, caption)
	for _, text := range cautions {
		c.paragraph(caution, text)
	}
	c.y += 20
	return c
}

func escaped(text string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(safetext.Line(text))) // A Builder cannot fail.
	return out.String()
}

func (c *canvas) draw(format string, args ...any) { fmt.Fprintf(&c.body, format+"\n", args...) }

func (c *canvas) text(x, y float64, size int, colour, attributes, text string) {
	c.draw(`<text x="%.1f" y="%.1f" font-size="%d" fill="%s" %s>%s</text>`, x, y, size, colour, attributes, escaped(text))
}

func (c *canvas) paragraph(colour, text string) {
	for _, line := range document.Wrap(text, 110) {
		c.y += 19
		c.text(margin, c.y, 13, colour, "", line)
	}
}

const centred = `text-anchor="middle"`

// strip draws one row of a chart, to fill an svg element of any size in that element's colour. The page and the files both use it.
func strip(bars document.Bars, bar document.Bar) string {
	var marks strings.Builder
	draw := func(format string, values ...float64) {
		places := make([]any, len(values))
		for i, value := range values {
			places[i] = fmt.Sprintf("%.2f%%", 100*bars.Scale.Share(value))
		}
		fmt.Fprintf(&marks, format, places...)
	}
	const upright = `<line x1="%[1]s" x2="%[1]s" y2="100%%" stroke="#888" `
	for _, tick := range bars.Ticks {
		draw(upright+`opacity=".3"/>`, tick)
	}
	for _, reference := range bars.References {
		draw(upright+`stroke-dasharray="3 3"/>`, reference)
	}
	if bars.Intervals && len(bars.Ticks) == 0 {
		draw(upright+`/>`, 0)
	}
	total, from := 0, 0.0
	for _, count := range bar.Counts {
		total += count
	}
	for i, count := range bar.Counts {
		share := 100 * float64(count) / float64(total)
		draw(`<rect y="20%%" height="50%%" x="%s" width="%s" fill="`+bars.Segments[i].Colour+`"/>`, from, share)
		from += share
	}
	switch {
	case bar.Value == nil:
	case bars.Intervals:
		draw(`<circle cx="%s" cy="45%%" r="6" fill="currentColor"/>`, *bar.Value)
	default:
		marks.WriteString(`<rect y="25%" height="40%" width="100%" fill="#888" opacity=".12"/>`)
		draw(`<rect y="25%%" height="40%%" width="%s" fill="currentColor" opacity=".7"/>`, *bar.Value)
	}
	if bar.Value != nil && bar.Lo < bar.Hi {
		draw(`<line x1="%s" x2="%s" y1="45%%" y2="45%%" stroke="currentColor" stroke-width="10" opacity=".3"/>`, bar.Lo, bar.Hi)
	}
	for _, part := range bar.Parts {
		draw(`<circle class="account" cx="%s" cy="78%%" r="3" fill="none" stroke="currentColor"/>`, part)
	}
	return marks.String()
}

func (c *canvas) figure(f *figure) {
	const right = plotLeft + plotWidth + 20
	for i, bar := range f.Rows {
		if group := f.Asides[i].Group; group != "" {
			c.y += 24
			c.text(margin, c.y-6, 13, faint, `font-style="italic"`, group)
		}
		label := document.Wrap(bar.Label, 21)
		height, middle, colour := 30+16*float64(len(label)), c.y+22, accent
		if bar.Tone == document.Faint {
			colour = faint
		}
		for i, line := range label {
			c.text(margin, middle+16*float64(i), 14, ink, `font-weight="bold"`, line)
		}
		c.text(margin, middle+16*float64(len(label)), 12, faint, "", f.Asides[i].Note)
		c.draw(`<svg x="%.1f" y="%.1f" width="%.1f" height="%.1f" color="%s" overflow="visible">%s</svg>`,
			plotLeft, c.y, plotWidth, height, colour, strip(f.Bars, bar))
		c.y += height
		if f.Segments != nil { // A count for each segment is too long to stand beside the bar.
			c.text(plotLeft, c.y+4, 12, faint, "", f.Asides[i].Detail)
			c.y += 14
			continue
		}
		c.text(right, middle, 16, ink, `font-weight="bold"`, bar.Text)
		c.text(right, middle+16, 12, faint, "", f.Asides[i].Detail)
	}
	c.y += 16
	for i, segment := range f.Segments {
		left := margin + 125*float64(i)
		c.draw(`<rect x="%.1f" y="%.1f" width="12" height="12" fill="%s"/>`, left, c.y-10, segment.Colour)
		c.text(left+18, c.y, 12, ink, "", segment.Name)
	}
	for _, tick := range f.Ticks {
		c.text(plotLeft+plotWidth*f.Scale.Share(tick), c.y, 12, faint, centred, wholePercent(&tick))
	}
}

func (c *canvas) heatMap(h *heatMap) {
	const rowHeight, firstDarkShade = 40, 4
	left := func(column int) float64 { return plotLeft + heatColumn*float64(column) }
	var heights []int
	for i, product := range h.Products {
		lines := document.Wrap(product, 14)
		for j, line := range lines {
			c.text(left(i)+heatColumn/2, c.y+15*float64(j+1), 13, ink, centred+` font-weight="bold"`, line)
		}
		heights = append(heights, len(lines))
	}
	c.y += 15*float64(slices.Max(heights)) + 10
	for _, r := range h.Rows {
		c.text(margin, c.y+24, 13, ink, "", r.Dimension)
		for i, cell := range r.Cells {
			colour := ink
			if cell.Shade >= firstDarkShade {
				colour = "#fff"
			}
			c.draw(`<rect x="%.1f" y="%.1f" width="%.1f" height="%d" fill="%s"/>`, left(i), c.y, heatColumn-2,
				rowHeight-2, shades[cell.Shade])
			c.text(left(i)+heatColumn/2, c.y+17, 14, colour, centred+` font-weight="bold"`, cell.Figure)
			c.text(left(i)+heatColumn/2, c.y+32, 11, colour, centred, cell.Detail)
		}
		c.y += rowHeight
	}
}

func (c *canvas) finish(study string) string {
	c.y += 12
	c.paragraph(faint, "Source: "+study)
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%.0[1]f" height="%.0[2]f" viewBox="0 0 %.0[1]f %.0[2]f" `+
		`font-family="Helvetica, Arial, sans-serif"><title>%[3]s</title><rect width="100%%" height="100%%" fill="#fff"/>`+"\n%[4]s</svg>\n",
		c.width, c.y+margin, escaped(c.title), c.body.String())
}
