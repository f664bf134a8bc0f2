package plan_test

import (
	"strings"
	"testing"

	"memaudit/study/plan"
	"memaudit/study/refuse"
	"memaudit/study/studytest"
)

const (
	aLayer  = "layer: {kind: mem0, url: 'http://127.0.0.1:1'}"
	aReader = "reader: {kind: openai, url: 'http://127.0.0.1:2', model: m}\n"
)

func TestAReaderOrALayerAloneIsRefusedByItsLine(t *testing.T) {
	for text, line := range map[string]string{
		"title: T\nreviewers: [a, b]\n" + aReader + "products: [{id: x}]":                  "line 3",
		"title: T\nreviewers: [a, b]\nproducts:\n- id: x\n- id: y\n  name: Y\n  " + aLayer: "line 7",
		"title: T\nproducts:\n- {id: x, chats: new}":                                       "line 3",
		"title: T\nrules: {recall_items: 0}":                                               "line 2",
	} {
		_, err := plan.Parse("plan.yaml", []byte(text), "", nil)
		if refusal, ok := refuse.As(err); !ok || !strings.Contains(refusal.Cause+strings.Join(refusal.Details, " "), line) {
			t.Errorf("%q: want %s, got %v", text, line, err)
		}
	}
}

func TestChatsAndLayersThatCannotBeAreFound(t *testing.T) {
	for product, want := range map[string]string{
		aLayer:                               "",
		aLayer + ", chats: single":           "chats is single",
		aLayer + ", channels: [text, voice]": "only text",
		aLayer + ", driver: {kind: command, command: [true]}": "both a driver and a layer",
	} {
		p, err := plan.Parse("plan.yaml", []byte("title: T\nreviewers: [a, b]\n"+aReader+"products: [{id: x, "+product+"}]"), "", nil)
		studytest.Check(t, err)
		if got := strings.Join(p.Check().Errors, " "); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: want %q, got %q", product, want, got)
		}
		if p.Reader.Prompt == "" || p.Rules.RecallItems != 5 || p.Rules.RecallBytes != 1000 {
			t.Errorf("the lock would not freeze the prompt and the budget: %+v", p.Rules)
		}
	}
}
