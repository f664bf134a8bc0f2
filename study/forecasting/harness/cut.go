package harness

import (
	"cmp"
	"slices"
)

const (
	// A long prompt with more bytes than this for each token counted was not read whole.
	mostBytesPerToken = 8
	longPrompt        = 16 << 10
	// Prompts this many bytes apart, and a twentieth of their length, do not share a count by chance.
	leastGrowth = 512
)

// reading is a prompt's length, by us and by the server.
type reading struct{ bytes, tokens int }

// cutAmong counts the prompts that a server seems not to have read whole.
func cutAmong(readings []reading) (cut int) {
	if len(readings) == 0 {
		return 0
	}
	// If any prompt was cut, the longest was, and its count is the window.
	longest := slices.MaxFunc(readings, func(a, b reading) int { return cmp.Compare(a.bytes, b.bytes) })
	stalled := slices.ContainsFunc(readings, func(r reading) bool {
		return r.tokens == longest.tokens && longest.bytes-r.bytes >= max(leastGrowth, longest.bytes/20)
	})
	for _, r := range readings {
		tooFew := r.bytes > longPrompt && r.bytes/r.tokens >= mostBytesPerToken
		if tooFew || stalled && r.tokens == longest.tokens {
			cut++
		}
	}
	return cut
}
