package input

import (
	"strings"
	"testing"
)

func TestDetect(t *testing.T) {
	long := strings.Repeat("a", 2*sniffed-1)
	for text, want := range map[string]Encoding{
		"": UTF8, long + "é": UTF8, "é\xff": UTF8, long + "\xe9": Windows1252, "\ufeffa": Unicode, "a\x00": Unicode,
	} {
		if got := Detect(strings.NewReader(text)); got != want {
			t.Errorf("%q: got %v", strings.TrimLeft(text, "a"), got)
		}
	}
}
