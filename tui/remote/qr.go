package remote

import (
	"strings"

	"charm.land/lipgloss/v2"
	qrcode "github.com/skip2/go-qrcode"
)

// QRCode draws the link for a camera, two rows of modules to a line. It has its own colours, so that a light theme does not invert it.
func (l Link) QRCode() (lines []string, err error) {
	code, err := qrcode.New(l.URL, qrcode.Low)
	if err != nil {
		return nil, err
	}
	// The library's margin of four modules would not fit a console of 24 lines.
	const trimmed = 2
	dark := code.Bitmap()
	glyphs := map[[2]bool]string{{false, false}: "█", {false, true}: "▀", {true, false}: "▄", {true, true}: " "}
	ink := lipgloss.NewStyle().Foreground(lipgloss.Color("#ffffff")).Background(lipgloss.Color("#000000"))
	for y := trimmed; y < len(dark)-trimmed; y += 2 {
		var line strings.Builder
		for x := trimmed; x < len(dark)-trimmed; x++ {
			line.WriteString(glyphs[[2]bool{dark[y][x], dark[y+1][x]}])
		}
		lines = append(lines, ink.Render(line.String()))
	}
	return lines, nil
}
