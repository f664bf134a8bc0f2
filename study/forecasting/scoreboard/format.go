package scoreboard

import (
	"fmt"
	"strings"

	"memaudit/rubric/forecast"
	"memaudit/study/audit/report"
	"memaudit/study/text/chart"
	"memaudit/study/text/document"
)

// Bits gives an estimate with its interval, as in "+0.035 (+0.009 to +0.062)".
func Bits(e *forecast.Estimate) string {
	switch {
	case e == nil:
		return report.Nothing
	case e.Lo == nil || e.Hi == nil:
		return forecast.Signed(e.Bits)
	}
	return fmt.Sprintf("%s (%s to %s)", forecast.Signed(e.Bits), forecast.Signed(*e.Lo), forecast.Signed(*e.Hi))
}

// Brief is Bits for a narrow column, as in "+0.035 ±0.026". The intervals are symmetric.
func Brief(e *forecast.Estimate) string {
	if e == nil || e.Hi == nil {
		return Bits(e)
	}
	return fmt.Sprintf("%s ±%.3f", forecast.Signed(e.Bits), *e.Hi-e.Bits)
}

// Decimal gives a figure to three places, if there is one.
func Decimal(value *float64) string {
	if value == nil {
		return report.Nothing
	}
	return strings.Replace(fmt.Sprintf("%.3f", *value), "-0.000", "0.000", 1)
}

// Tone is the colour of a verdict.
func Tone(verdict forecast.Verdict) document.Tone {
	switch verdict {
	case forecast.TargetSpecific:
		return document.Good
	case forecast.Inconclusive, forecast.CannotAssess:
		return document.Warning
	}
	return document.Bad
}

// Chart draws estimates on one scale that includes zero.
type Chart struct{ bars document.Bars }

// Add appends an estimate, which may be nil; note follows its numbers.
func (c *Chart) Add(label string, e *forecast.Estimate, note string, tone document.Tone) {
	bar := document.Bar{Label: label, Text: Bits(e), Tone: tone}
	if note != "" {
		bar.Text = Brief(e) + " " + note
	}
	if e != nil {
		bar.Value, bar.Lo, bar.Hi = &e.Bits, e.Bits, e.Bits
		if e.Lo != nil && e.Hi != nil {
			bar.Lo, bar.Hi = *e.Lo, *e.Hi
		}
		c.bars.Scale = chart.Scale{Min: min(c.bars.Scale.Min, bar.Lo), Max: max(c.bars.Scale.Max, bar.Hi)}
	}
	c.bars.Rows = append(c.bars.Rows, bar)
}

// Block is the finished chart.
func (c *Chart) Block() document.Bars {
	c.bars.Intervals = true
	return c.bars
}
