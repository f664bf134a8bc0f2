package render

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// cellUnits is the most UTF-16 code units that a cell holds.
const cellUnits = 32_767

// The library escapes _xHHHH_, but not where two overlap or one names a surrogate.
var unescapedLookalike = regexp.MustCompile(`_(x[[:xdigit:]]{4}_x[[:xdigit:]]{4}_|x[dD][89a-fA-F][[:xdigit:]]{2}_)`)

func notXML(r rune) bool {
	return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF
}

// cellText spells out what a workbook would lose without a word.
func cellText(text string) string {
	for strings.Contains(text, "_x") && unescapedLookalike.MatchString(text) {
		text = unescapedLookalike.ReplaceAllString(text, "<U+005F>$1")
	}
	if utf8.ValidString(text) && !strings.ContainsFunc(text, notXML) {
		return text
	}
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, "<0x%02X>", text[0])
		case notXML(r):
			fmt.Fprintf(&out, "<U+%04X>", r)
		default:
			out.WriteRune(r)
		}
		text = text[size:]
	}
	return out.String()
}

// cellPieces cuts text between characters, into as many cells as it needs.
func cellPieces(text string) (pieces []string) {
	text = cellText(text)
	if len(text) <= cellUnits {
		return []string{text}
	}
	from, units := 0, 0
	for at, r := range text {
		units += utf16.RuneLen(r)
		if units > cellUnits {
			pieces = append(pieces, text[from:at])
			from, units = at, utf16.RuneLen(r)
		}
	}
	return append(pieces, text[from:])
}
