// Package chart draws with block characters. Every drawing has exactly the
// width asked for, and reads without colour.
package chart

import (
	"math"
	"strings"
)

// Scale is the span of values that a drawing covers.
type Scale struct{ Min, Max float64 }

// Share places a value between 0 and 1.
func (s Scale) Share(value float64) float64 {
	if s.Max <= s.Min {
		return 0
	}
	return min(max((value-s.Min)/(s.Max-s.Min), 0), 1)
}

func (s Scale) cell(value float64, cells int) int {
	return int(math.Round(s.Share(value) * float64(cells-1)))
}

// Bar gives the filled and the empty part of a bar, to be styled apart.
func Bar(share float64, width int) (filled, empty string) {
	width = max(width, 0)
	cells := int(math.Round(min(max(share, 0), 1) * float64(width)))
	// Full blocks would run together from row to row.
	return strings.Repeat("▆", cells), strings.Repeat("▁", width-cells)
}

// Stack shares a width out among counts. Where the width allows, none that is above 0 vanishes.
func Stack(counts []int, width int) []int {
	cells := make([]int, len(counts))
	// Each cell goes to the count that is shown least for its size, and one with no cell yet is shown least of all.
	for range width {
		neediest := -1
		for i, count := range counts {
			if count > 0 && (neediest < 0 || cells[i]*counts[neediest] < cells[neediest]*count) {
				neediest = i
			}
		}
		if neediest >= 0 {
			cells[neediest]++
		}
	}
	return cells
}

// Interval draws an estimate within its interval, a line at zero, and a dotted one at each reference.
func Interval(lo, value, hi float64, scale Scale, width int, references ...float64) string {
	if width < 1 {
		return ""
	}
	line := []rune(strings.Repeat(" ", width))
	from, to := scale.cell(lo, width), scale.cell(hi, width)
	for i := from; i <= to; i++ {
		line[i] = '─'
	}
	for _, reference := range references {
		line[scale.cell(reference, width)] = '┊'
	}
	line[from], line[to] = '├', '┤'
	if zero := scale.cell(0, width); line[zero] == ' ' {
		line[zero] = '│'
	} else if line[zero] == '─' {
		line[zero] = '┼'
	}
	line[scale.cell(value, width)] = '●'
	return string(line)
}

// Point is a mark on a plot.
type Point struct {
	X, Y float64
	Mark rune
}

// Plot draws points on a grid, top row first. With diagonal it adds the line on
// which X and Y have the same share of their scales.
func Plot(points []Point, x, y Scale, width, height int, diagonal bool) []string {
	grid := make([][]rune, height)
	for row := range grid {
		grid[row] = []rune(strings.Repeat(" ", width))
		if diagonal {
			grid[row][Scale{0, float64(height - 1)}.cell(float64(height-1-row), width)] = '·'
		}
	}
	for _, p := range points {
		grid[height-1-y.cell(p.Y, height)][x.cell(p.X, width)] = p.Mark
	}
	lines := make([]string, height)
	for row := range grid {
		lines[row] = string(grid[row])
	}
	return lines
}
