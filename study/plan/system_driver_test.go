package plan

import (
	"strings"
	"testing"
)

func TestASystemsDriverIsChecked(t *testing.T) {
	for want, d := range map[string]SystemDriver{
		"":                    {Kind: OpenAI, URL: "http://[::1]:8080"},
		"not on this machine": {Kind: OpenAI, URL: "https://localhost.example.org"},
		"no password":         {Kind: OpenAI, URL: "https://example.org?key=secret"},
		"never be the key":    {Kind: OpenAI, URL: "http://localhost", KeyEnv: "sk-secret"},
		"command is empty":    {Kind: Command},
		"concurrency":         {Kind: Command, Command: []string{"x"}, Concurrency: -1},
		"choose from":         {Kind: Nomi},
	} {
		var f Findings
		System{ID: "s", Factors: Factors{Model: "m"}, Driver: &d}.checkDriver(&f)
		got := strings.Join(append(f.Errors, f.Warnings...), "\n")
		if !strings.Contains(got, want) || want == "" && got != "" || strings.Contains(got, "secret") {
			t.Errorf("%+v gave %q, want %q", d, got, want)
		}
	}
}
