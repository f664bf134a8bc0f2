package webpage

import (
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"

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
	cautions := all.Brief().Cautions
	for _, f := range []*figure{memoryFigure(all.Report), retentionFigure(all.Report), inventedFigure(all.Report)} {
		if f != nil {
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

func (c *canvas) figure(f *figure) {
	x := func(percent float64) float64 { return plotLeft + plotWidth*percent/100 }
	for _, r := range f.Rows {
		label := document.Wrap(r.Label, 21)
		top, height := c.y, 30+16*float64(len(label))
		middle, colour := top+18, accent
		if r.Control {
			colour = faint
		}
		for i, line := range label {
			c.text(margin, middle+16*float64(i), 14, ink, `font-weight="bold"`, line)
		}
		c.text(margin, middle+16*float64(len(label)), 12, faint, "", r.Note)
		for _, tick := range ticks {
			c.draw(`<path d="M%.1f %.1fv%.1f" stroke="%s"/>`, x(tick), top, height, rule)
		}
		for _, reference := range f.References {
			c.draw(`<path d="M%.1f %.1fv%.1f" stroke="%s" stroke-dasharray="3 3"/>`, x(reference), top, height, faint)
		}
		if r.Interval != nil {
			c.draw(`<path d="M%.1f %.1fH%.1f" stroke="%s" stroke-width="12" opacity=".3"/>`, x(r.Interval.Lo),
				middle, x(r.Interval.Hi), colour)
		}
		for _, account := range r.Accounts {
			c.draw(`<circle cx="%.1f" cy="%.1f" r="3" fill="none" stroke="%s"/>`, x(account), middle+15, colour)
		}
		if r.Value != nil && r.Bar {
			c.draw(`<path d="M%.1f %.1fH%.1f" stroke="%s" stroke-width="14"/>`, x(0), middle, x(*r.Value), colour)
		} else if r.Value != nil {
			c.draw(`<circle cx="%.1f" cy="%.1f" r="7" fill="%s"/>`, x(*r.Value), middle, colour)
		}
		c.text(x(100)+20, middle, 16, ink, `font-weight="bold"`, r.Figure)
		c.text(x(100)+20, middle+16, 12, faint, "", r.Detail)
		c.y += height
	}
	c.y += 16
	for _, tick := range ticks {
		c.text(x(tick), c.y, 12, faint, centred, wholePercent(&tick))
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
