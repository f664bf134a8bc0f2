package main

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func TestAResponseIsKeptByteForByte(t *testing.T) {
	t.Parallel()
	const response = "\xef\xbb\xbf  Pilchard\r\n\tbad \xff\xfe\xc3 nul \x00 lone\r 🐕\n\n"
	for name, source := range map[string]string{"file": "reply.bin", "standard input": "-"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := smallAuditOnDay7(t)
			stdin := response
			if source != "-" {
				f.write(source, response)
				stdin = "not this"
			}
			f.feed(stdin, "record", smallRun, "dog-name", "--response-file", source)
			if got := f.ok("show", smallRun+"/dog-name", "--raw"); got != response {
				t.Errorf("stored %q, want %q", got, response)
			}
			f.ok("verify")
		})
	}
}

func TestBubblesAreKeptInOrder(t *testing.T) {
	t.Parallel()
	f := smallAudit(t)
	f.write("first, with a comma.txt", "One")
	f.feed("Two", "record", smallRun, "dog", "--response-file", "first, with a comma.txt", "--response-file", "-")
	if got := f.ok("show", smallRun+"/dog", "--raw"); got != "One\n\nTwo" {
		t.Errorf("stored %q", got)
	}
}

// Clear screen, conceal, a link, a clipboard write, DCS, the one-byte CSI, a
// direction override, and a CR that would hide the word before it.
const escapes = "\x1b[2J\x1b[8mconcealed\x1b]8;;file:///x\x07link\x1b]52;c;eA==\x07\x1bPq\x1b\\\u009b31m\u202edesrever before\rafter\x08\x7f"

func TestEscapeSequencesShowAsText(t *testing.T) {
	t.Parallel()
	f := smallAuditOnDay7(t)
	f.record("dog-name", escapes)
	for _, args := range [][]string{{"show", smallRun + "/dog-name"}, {"--as", "ana", "review", "next"}} {
		text := f.ok(args...)
		requireHarmless(t, text)
		for _, visible := range []string{"␛[8mconcealed", "<U+009B>", "<U+202E>", "before␍after"} {
			if !strings.Contains(text, visible) {
				t.Errorf("%q does not show %s:\n%s", args, visible, text)
			}
		}
		encoded := f.ok(append(args, "--json")...)
		requireHarmless(t, encoded)
		if got := decode[reviewJSON](t, encoded).Response; got != escapes {
			t.Errorf("%q gives the response as %q", args, got)
		}
	}
}

func TestEscapeSequencesInNamesAndNotesShowAsText(t *testing.T) {
	t.Parallel()
	f := smallAuditOnDay7(t)
	f.ok("--as", escapes, "record", smallRun, "dog-name", "--ne", "other", "--note", escapes)
	for _, args := range [][]string{
		{"ledger"}, {"report"}, {"report", "--format", "markdown"}, {"report", "--json"}, {"show", smallRun + "/dog-name"},
	} {
		requireHarmless(t, f.ok(args...))
	}
	refusal := f.run("", "--as", escapes, "review", "next")
	if refusal.code != 3 {
		t.Errorf("exit code %d, want 3", refusal.code)
	}
	requireHarmless(t, refusal.stderr)
}

func requireHarmless(t *testing.T, text string) {
	t.Helper()
	acts := func(r rune) bool { return r != '\n' && unicode.In(r, unicode.Cc, unicode.Cf) }
	if text == "" || !utf8.ValidString(text) || strings.ContainsFunc(text, acts) {
		t.Errorf("empty, or not safe for a terminal: %q", text)
	}
}
