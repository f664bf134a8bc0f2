package safetext

import (
	"strings"
	"unicode"
)

// FileName reduces text to one harmless part of a path.
func FileName(text string) string {
	name := []rune(strings.TrimLeft(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '.' || r == '-' {
			return r
		}
		return '_'
	}, text), ".-"))
	const longest = 60
	if len(name) == 0 {
		return "file"
	}
	return string(name[max(len(name)-longest, 0):])
}
