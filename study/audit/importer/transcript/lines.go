package transcript

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"memaudit/study/text/words"
)

// Role is what a line is read as.
type Role int

// Outside is above the first message, or a message's header. Dropped is left out though it is not the page's pattern, as a footer is.
// Later is what the product said after its reply, and Aside runs from a message of the operator's that is not in the script.
const (
	Outside Role = iota
	Sent
	Reply
	Furniture
	Dropped
	Later
	Aside
)

// Line is a line of a page. Before and After are a name or a time beside its text.
type Line struct {
	Before, Text, After string
	Role                Role

	offset int
	// key holds the letters and digits of Text.
	key    string
	shape  Shape
	mended bool
}

// Whole is the line as the page has it.
func (l Line) Whole() string { return l.Before + l.Text + l.After }

// Blank reports whether the line shows nothing.
func (l Line) Blank() bool { return l.shape == "" }

// Shape is a text without what varies from one message to the next.
type Shape string

const (
	space     = `[\s\p{Zs}\p{Cf}]`
	clockTime = `\d{1,2}:\d\d(?::\d\d)?(?:` + space + `?[ap]\.?` + space + `?m\b\.?)?`
	date      = `\d{1,4}[./-]\d{1,2}[./-]\d{1,4}`
	stamp     = `[\[(]?(?:` + date + `,? )?` + clockTime + `(?:, ` + date + `)?[\])]?`
	name      = `\pL[\pL\pN.'_-]{0,24}(?: \pL[\pL\pN.'_-]{0,24}){0,2}`

	// longestStamp is the most bytes that a name with a date and a time takes.
	longestStamp = 80
)

var (
	lineBreak     = regexp.MustCompile("\r\n|[\r\n\u2028\u2029]|$")
	clock         = regexp.MustCompile(`\d:\d\d`)
	number        = regexp.MustCompile(`\d+(?:[.,]\d+)*`)
	wording       = regexp.MustCompile(`\pL+(?: \pL+)*`)
	leadingClock  = regexp.MustCompile(`(?i)^` + space + `*` + stamp + space + `*(?:- )?`)
	leadingLabel  = regexp.MustCompile(`(?i)^` + space + `*(?:` + stamp + space + `*(?:- )?)?` + name + `(?: ?` + stamp + `)?[:：]` + space + `*`)
	trailingClock = regexp.MustCompile(`(?i)` + space + `*` + stamp + `[^\pL\pN.!?]*\pL*` + space + `*$`)
)

func linesOf(text string, plain func(string) string) (lines []Line) {
	from := 0
	for _, end := range lineBreak.FindAllStringIndex(text, -1) {
		line := Line{offset: from}
		line.set(text[from:end[0]], plain)
		lines, from = append(lines, line), end[1]
	}
	return lines
}

func (l *Line) set(text string, plain func(string) string) {
	l.Text, text = text, plain(text)
	l.key, l.shape = words.Squeezed(text), masked(text)
	if len(text) <= longestStamp && clock.MatchString(text) {
		l.shape = Shape(wording.ReplaceAllString(string(l.shape), "a"))
	}
}

func masked(plain string) Shape { return Shape(number.ReplaceAllString(strings.ToLower(plain), "#")) }

// prefixes gives what may be a name or a time at the start of a line, the longest first.
func prefixes(text string) (found []string) {
	for _, pattern := range []*regexp.Regexp{leadingLabel, leadingClock} {
		if prefix := pattern.FindString(text[:min(len(text), longestStamp)]); prefix != "" && !blank(text[len(prefix):]) {
			found = append(found, prefix)
		}
	}
	return found
}

// suffixes gives the clock time that ends a line, with any ticks after it.
func suffixes(text string) []string {
	end := text[max(len(text)-longestStamp, 0):]
	if !strings.Contains(end, ":") {
		return nil
	}
	if suffix := trailingClock.FindString(end); suffix != "" && !blank(strings.TrimSuffix(text, suffix)) {
		return []string{suffix}
	}
	return nil
}

// besideShape keeps the name that stands beside a text, which tells the two sides apart.
func besideShape(text string) Shape {
	return Shape(strings.ReplaceAll(string(masked(strings.Join(strings.Fields(text), " "))), "pm", "am"))
}

// narrow takes a name or a time off a line's text.
func (s *splitting) narrow(at int, before, after string) {
	line := &s.Lines[at]
	line.Before, line.After = line.Before+before, after+line.After
	line.set(strings.TrimSuffix(strings.TrimPrefix(line.Text, before), after), s.Plain)
}

// endsInWord reports whether a line lacks the mark that ends a sentence.
func (l Line) endsInWord() bool {
	last, _ := utf8.DecodeLastRuneInString(string(l.shape))
	return words.InWord(last) || last == '#'
}

// isLabel holds for a line that could be a name, a count or a button.
func (l Line) isLabel() bool {
	const mostWords = 5
	return l.endsInWord() && len(strings.Fields(l.Text)) <= mostWords
}

func blank(text string) bool {
	return strings.TrimSpace(strings.Trim(text, " \t\u200b\u200e\u200f\ufeff")) == ""
}

// commonest gives the value that comes most often, and how often. The first to reach that number wins a tie.
func commonest[T comparable](values []T) (best T, most int) {
	counts := map[T]int{}
	for _, value := range values {
		counts[value]++
		if counts[value] > most {
			best, most = value, counts[value]
		}
	}
	return best, most
}

// usual reports whether so many of all make a pattern, which one alone cannot show.
func usual(many, all int) bool { return many > 1 && 2*many > all }
