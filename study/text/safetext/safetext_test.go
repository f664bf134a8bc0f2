package safetext

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestOutsideTextStaysText(t *testing.T) {
	for _, c := range [][2]string{
		{Visible("é\n👩\u200d🚀"), "é\n👩\u200d🚀"},
		{Visible("\x1b[8m\ra\r\n\t"), "␛[8m␍a\n    "},
		{Visible("\u009b\u202e\xff\x7f"), "<U+009B><U+202E><0xFF><U+007F>"},
		{Line("a\nb"), "a ⏎ b"},
		{SpreadsheetCell(" =1+1"), "' =1+1"},
		{SpreadsheetCell("a=1"), "a=1"},
		{Markdown("[a](x://y)|<b>"), `\[a\](x\://y)\|&lt;b&gt;`},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestJSONIsHarmlessAndLosesNothing(t *testing.T) {
	const text = "é\x1b\u009b\u202e\U000e0041"
	var out strings.Builder
	var back string
	if WriteJSON(&out, text) != nil || json.Unmarshal([]byte(out.String()), &back) != nil || back != text ||
		Visible(out.String()) != out.String() {
		t.Errorf("got %q", out.String())
	}
}
