package safetext_test

import (
	"html"
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"memaudit/study/text/safetext"
)

func addHostile(f *testing.F) {
	f.Helper()
	for _, seed := range []string{"plain 🐕", "\x1b[2J\u009b\r\n\t\xff", "\u202eabc\u2028", `\[a](http://www.b) <b> &amp; | *c* #`} {
		f.Add(seed)
	}
}

func FuzzVisible(f *testing.F) {
	addHostile(f)
	f.Fuzz(func(t *testing.T, text string) {
		shown := safetext.Visible(text)
		acts := func(r rune) bool {
			return r != '\n' && unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
		}
		if !utf8.ValidString(shown) || strings.ContainsFunc(shown, acts) {
			t.Fatalf("%q is shown as %q", text, shown)
		}
		if safetext.Visible(shown) != shown || strings.Count(shown, "\n") != strings.Count(text, "\n") {
			t.Fatalf("%q is shown as %q, which is unstable or has other lines", text, shown)
		}
	})
}

func FuzzMarkdown(f *testing.F) {
	addHostile(f)
	escape := regexp.MustCompile(`\\([[:punct:]])`)
	f.Fuzz(func(t *testing.T, text string) {
		written := safetext.Markdown(text)
		if strings.ContainsAny(escape.ReplaceAllString(written, ""), "\\`*_[]|#~<>\r\n") {
			t.Fatalf("%q leaves markup in %q", text, written)
		}
		if read := html.UnescapeString(escape.ReplaceAllString(written, "$1")); read != safetext.Line(text) {
			t.Fatalf("%q reads back as %q", text, read)
		}
	})
}
