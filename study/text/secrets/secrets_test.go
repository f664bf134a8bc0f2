package secrets

import (
	"slices"
	"strings"
	"testing"
)

func TestWhatLooksSecret(t *testing.T) {
	long := strings.Repeat("MadeUp01", 3)
	for text, want := range map[string][]Secret{
		"write to jo.müller@example.org.":         {{"an e-mail address", "jo.müller@example.org"}},
		"db://app:MadeUp9@db.example.org/x":       {{"a password in an address", "app:MadeUp9"}},
		"use sk-" + long:                          {{"a key", "sk-" + long}},
		"OPENAI_API_KEY=sk-" + long:               {{"a key", "sk-" + long}},
		"Authorization: Bearer " + long:           {{"a key", long}},
		`["bot","--api-key","` + long + `"]`:      {{"a key", long}},
		`{"password": "MadeUp9"}`:                 {{"a password", "MadeUp9"}},
		"My password is MadeUp9":                  {{"a password", "MadeUp9"}},
		`{"key":"Quince","key_env":"OPENAI_KEY"}`: nil,
		"Meet me @ 5, at http://example.org:80/a": nil,
		"I forgot my password again.":             nil,
		"a task-oriented-and-rather-long-word":    nil,
	} {
		got := In([]byte(text))
		if !slices.Equal(got, want) {
			t.Errorf("%s: %#v", text, got)
		}
		if len(got) > 0 && strings.Contains(got[0].String(), got[0].Text) {
			t.Errorf("%s is shown whole", got[0])
		}
	}
}
