// Package words puts counts, sizes, times and lists into plain English.
package words

import (
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// Count gives "1 cell" or "1,200 cells".
func Count(n int, noun string) string { return english.Plural(n, noun, "") }

// Number groups thousands.
func Number(n int) string { return humanize.Comma(int64(n)) }

// Size gives a number of bytes.
func Size[N int | int64](bytes N) string { return humanize.IBytes(uint64(bytes)) }

// Time shows an instant in a zone, which it names.
func Time(t time.Time, zone *time.Location) string {
	return t.In(zone).Format("Mon 2 Jan 2006 15:04 MST")
}

// Span rounds a duration to its two largest units.
func Span(d time.Duration) string {
	minutes := int(d.Abs().Round(time.Minute).Minutes())
	days, hours := minutes/(24*60), minutes/60%24
	switch {
	case days > 0 && hours > 0:
		return fmt.Sprintf("%dd %dh", days, hours)
	case days > 0:
		return fmt.Sprintf("%dd", days)
	case hours > 0 && minutes%60 > 0:
		return fmt.Sprintf("%dh %dm", hours, minutes%60)
	case hours > 0:
		return fmt.Sprintf("%dh", hours)
	case minutes > 0:
		return fmt.Sprintf("%dm", minutes)
	}
	return "under a minute"
}

// List joins names with commas, and cuts a long list short.
func List[S ~string](names []S) string {
	const most = 12
	shown := make([]string, 0, most+1)
	for _, name := range names[:min(len(names), most)] {
		shown = append(shown, string(name))
	}
	if len(names) > most {
		shown = append(shown, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(shown, ", ")
}

// Spaced turns an identifier such as factual_recall into words.
func Spaced[S ~string](identifier S) string { return strings.ReplaceAll(string(identifier), "_", " ") }

// Split gives the lower-case words of a text, without punctuation.
func Split(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !InWord(r) })
}

// InWord reports whether a character belongs to a word.
func InWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

// Squeezed is a text's words with nothing between them, to compare two copies of one reply.
func Squeezed(text string) string { return strings.Join(Split(text), "") }

// Unspaced reports whether a character's script puts no space between words.
func Unspaced(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}

// WithNote puts a note, if there is one, after what it is about.
func WithNote(what, note string) string {
	if note == "" {
		return what
	}
	return what + ": " + note
}

// Shortened cuts a text that has more than most characters, and marks the cut.
func Shortened(text string, most int) string {
	for at := range text {
		if most == 0 {
			return text[:at] + "…"
		}
		most--
	}
	return text
}
