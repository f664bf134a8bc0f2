package storage_test

import (
	"encoding/json"
	"strings"
	"testing"

	"memaudit/storage"
)

func TestTextIsQuotedAsTheStandardEncoderDoes(t *testing.T) {
	text := "<é>&\u2028€\u2029😀"
	for c := range rune(128) {
		text += string(c)
	}
	var want strings.Builder
	encoder := json.NewEncoder(&want)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(text); err != nil {
		t.Fatal(err)
	}
	if got := string(storage.AppendQuoted(nil, text)) + "\n"; got != want.String() {
		t.Errorf("got %s, want %s", got, want.String())
	}
}

func TestALineThatIsNoRowIsRefused(t *testing.T) {
	for _, line := range []string{
		``, `[1]`, `{"op":1`, `{"op":1} 2`, `{"op":1 "n":2}`, `{"op":1.5}`, `{"op":null}`, `{"op":[1]}`,
		`{"salt":{"hex":"xy"}}`, `{"salt":{"hex":{"hex":"00"}}}`, `{"unknown":1}`,
	} {
		if _, err := storage.ParseRow("marks", []byte(line)); err == nil {
			t.Errorf("%s was taken for a row", line)
		}
	}
}
