// Package secrets finds text that looks like a key, a password or an e-mail address.
package secrets

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
)

// Secret is a piece of text, and what it looks like.
type Secret struct{ Kind, Text string }

// String shows enough to know the text by, since a terminal may be logged.
func (s Secret) String() string {
	start := []rune(s.Text)
	return fmt.Sprintf("%s (%s…)", s.Kind, string(start[:min(len(start)/3, 8)]))
}

// A pattern is tried only on a text that has one of its cues, in lower case, which is many times quicker.
// Its first group, if it has one, is the secret.
var patterns = []struct {
	kind string
	cues []string
	*regexp.Regexp
}{
	{"a password in an address", []string{"@"}, regexp.MustCompile(`://([^\s/:@"]*:[^\s/@"]+)@`)},
	{"an e-mail address", []string{"@"}, regexp.MustCompile(`[\pL\pN._%+-]+@[\pL\pN-]+(?:\.[\pL\pN-]+)*\.\pL{2,}`)},
	{"a key", []string{"sk-", "sk_", "xai-", "gsk_", "hf_", "ghp_", "gho_", "github_pat_", "glpat-", "xox"},
		regexp.MustCompile(`\b(?:sk[-_]|xai-|gsk_|hf_|gh[po]_|github_pat_|glpat-|xox[abprs]-)[\w/+=-]{16,}`)},
	{"a key", []string{"akia", "aiza", "eyj", "private key"},
		regexp.MustCompile(`\bAKIA[A-Z0-9]{16}|\bAIza[\w-]{30,}|\beyJ[\w-]{10,}\.[\w-]{10,}\.[\w-]+|-----BEGIN [A-Z ]*PRIVATE KEY`)},
	{"a key", []string{"bearer "}, regexp.MustCompile(`(?i)\bbearer ([\w./+=-]{16,})`)},
	{"a key", []string{"key", "token", "secret"},
		regexp.MustCompile(`(?i)(?:(?:api|access|secret|auth)[-_ ]?key|token|secret)\\?["']?(?:\s*[:=]\s*|\\?",\\?)\\?["']?([\w./+=-]{16,})`)},
	{"a password", []string{"passw", "passphrase", "passcode", "pwd"},
		regexp.MustCompile(`(?i)(?:passw(?:or)?d|passphrase|passcode|pwd)(?:\\?["']?\s*[:=]\s*|\\?",\\?| is:? )\\?["']?([^\s"'\\]{4,})`)},
}

// In lists what looks secret in a text. Where two patterns meet, the first has it.
func In(text []byte) (found []Secret) {
	if len(text) == 0 {
		return nil
	}
	lower := bytes.ToLower(text)
	var taken []bool
	for _, p := range patterns {
		if !slices.ContainsFunc(p.cues, func(cue string) bool { return bytes.Contains(lower, []byte(cue)) }) {
			continue
		}
		for _, match := range p.FindAllSubmatchIndex(text, -1) {
			from, to := match[len(match)-2], match[len(match)-1]
			if taken == nil {
				taken = make([]bool, len(text))
			}
			if slices.Contains(taken[from:to], true) {
				continue
			}
			for i := from; i < to; i++ {
				taken[i] = true
			}
			found = append(found, Secret{p.kind, string(text[from:to])})
		}
	}
	return found
}
