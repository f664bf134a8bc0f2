package endpoint

import (
	"html"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Mask stands where a key, or a piece of one, stood.
const Mask = "[key]"

// A piece of a key is masked from this many letters and digits on. One in small letters alone must be longer,
// since the stand-in key of a local server is often made of words that a reply may use.
const (
	shortestPiece     = 8
	shortestWordPiece = 12
	deepestEscape     = 4
)

// keyIn reads a key from an environment variable. It is not ok if the variable is named and holds nothing that can be sent.
func keyIn(variable string) (key string, ok bool) {
	key = strings.TrimSpace(os.Getenv(variable))
	if variable != "" && (key == "" || strings.ContainsFunc(key, unicode.IsControl)) {
		return "", false
	}
	return key, true
}

// Keys are secrets to keep out of whatever is stored or shown. An empty one is ignored.
type Keys []string

// Redact masks the keys in text, whole or in pieces, plain or escaped for JSON, a URL or HTML, with anything
// but letters and digits between their characters. All else stays byte for byte.
func (k Keys) Redact(text string) string { return k.RedactParts([]string{text})[0] }

// RedactParts is Redact for texts that follow one another, over which a key may be split.
func (k Keys) RedactParts(parts []string) []string {
	hidden := k.find(strings.Join(parts, ""))
	if !slices.Contains(hidden, true) {
		return parts
	}
	redacted := make([]string, len(parts))
	for n, part := range parts {
		var out strings.Builder
		for i := range len(part) {
			if !hidden[i] {
				out.WriteByte(part[i])
			} else if i == 0 || !hidden[i-1] {
				out.WriteString(Mask)
			}
		}
		redacted[n], hidden = out.String(), hidden[len(part):]
	}
	return redacted
}

// Excerpt gives the start of a text on one line, for a message. It redacts before it cuts.
func (k Keys) Excerpt(text string) string {
	const searched, shown = 64 << 10, 200
	text = k.Redact(text[:min(len(text), searched)])
	line := []rune(strings.Join(strings.Fields(text), " "))
	return string(line[:min(len(line), shown)])
}

// find marks the bytes of text that spell a key, at each depth of escaping.
func (k Keys) find(text string) []bool {
	keys := slices.DeleteFunc(slices.Clone(k), func(key string) bool { return key == "" })
	if len(keys) == 0 {
		return nil
	}
	hidden := make([]bool, len(text))
	current := spelling{text, make([]int, len(text)+1)}
	for i := range current.origin {
		current.origin[i] = i
	}
	for range deepestEscape {
		for _, key := range keys {
			current.mark(key, hidden)
		}
		if !escape.MatchString(current.text) {
			break
		}
		current = current.unescaped()
	}
	return hidden
}

// spelling is a text with, for each byte and for its end, the offset in the original that it came from.
type spelling struct {
	text   string
	origin []int
}

var escape = regexp.MustCompile(`\\u[[:xdigit:]]{4}|\\x[[:xdigit:]]{2}|\\[\\nrt]|%[[:xdigit:]]{2}|&#?[[:alnum:]]{1,10};`)

func unescape(escaped string) string {
	switch {
	case escaped[0] == '&':
		return html.UnescapeString(escaped)
	case escaped == `\\`:
		return `\`
	case len(escaped) == len(`\n`):
		return " "
	}
	code, _ := strconv.ParseUint(strings.TrimLeft(escaped, `\ux%`), 16, 16) // The pattern admits only hexadecimal.
	return string(rune(code))
}

func (s spelling) unescaped() spelling {
	var text strings.Builder
	origin := make([]int, 0, len(s.origin))
	done := 0
	for _, at := range escape.FindAllStringIndex(s.text, -1) {
		plain := unescape(s.text[at[0]:at[1]])
		text.WriteString(s.text[done:at[0]] + plain)
		origin = append(origin, s.origin[done:at[0]]...)
		origin = append(origin, slices.Repeat(s.origin[at[0]:at[0]+1], len(plain))...)
		done = at[1]
	}
	text.WriteString(s.text[done:])
	return spelling{text.String(), append(origin, s.origin[done:]...)}
}

func (s spelling) mark(key string, hidden []bool) {
	hide := func(from, to int) {
		for i := s.origin[from]; i < s.origin[to]; i++ {
			hidden[i] = true
		}
	}
	core, _ := alphanumerics(key)
	whole := regexp.QuoteMeta(strings.ToValidUTF8(key, ""))
	if len(key) < shortestPiece {
		whole = `\b` + whole + `\b` // So short a key may lie inside an ordinary word.
	}
	for _, at := range regexp.MustCompile(whole).FindAllStringIndex(s.text, -1) {
		hide(at[0], at[1])
	}
	if len(core) < shortestPiece {
		return
	}
	letters, offsets := alphanumerics(s.text)
	letters = strings.ToLower(letters)
	for _, size := range []int{shortestPiece, min(shortestWordPiece, len(core))} {
		pieces := piecesOf(core, size)
		for i := 0; i+size <= len(letters); i++ {
			if pieces[letters[i:i+size]] {
				hide(offsets[i], offsets[i+size-1]+1)
			}
		}
	}
}

func piecesOf(core string, size int) map[string]bool {
	pieces := map[string]bool{}
	for i := 0; i+size <= len(core); i++ {
		piece := core[i : i+size]
		unlikeAWord := strings.ContainsFunc(piece, func(r rune) bool { return !unicode.IsLower(r) })
		if unlikeAWord || size >= min(shortestWordPiece, len(core)) {
			pieces[strings.ToLower(piece)] = true
		}
	}
	return pieces
}

// alphanumerics gives the ASCII letters and digits of text, and where each stands.
func alphanumerics(text string) (kept string, offsets []int) {
	var letters []byte
	for i := range len(text) {
		if c := text[i]; 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' {
			letters = append(letters, c)
			offsets = append(offsets, i)
		}
	}
	return string(letters), offsets
}
