package plan

import (
	"strings"
	"testing"

	"memaudit/study/endpoint"
)

func TestASystemsDriverIsChecked(t *testing.T) {
	for want, d := range map[string]endpoint.Endpoint{
		"":                    {Kind: endpoint.OpenAI, URL: "http://[::1]:8080"},
		"not on this machine": {Kind: endpoint.OpenAI, URL: "https://localhost.example.org"},
		"no password":         {Kind: endpoint.OpenAI, URL: "https://example.org?key=secret"},
		"never be the key":    {Kind: endpoint.OpenAI, URL: "http://localhost", Account: endpoint.Account{KeyEnv: "sk-secret"}},
		"command is empty":    {Kind: endpoint.Command},
		"concurrency":         {Kind: endpoint.Command, Command: []string{"x"}, Concurrency: -1},
		"uses no history":     {Kind: endpoint.OpenAI, URL: "http://localhost", History: endpoint.AllHistory},
		"choose from":         {Kind: endpoint.Nomi},
	} {
		var f Findings
		System{ID: "s", Factors: Factors{Model: "m"}, Driver: &d}.checkDriver(&f)
		got := strings.Join(append(f.Errors, f.Warnings...), "\n")
		if !strings.Contains(got, want) || want == "" && got != "" || strings.Contains(got, "secret") {
			t.Errorf("%+v gave %q, want %q", d, got, want)
		}
	}
}
