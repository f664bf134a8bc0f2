package tui

import (
	"strings"

	"memaudit/study/text/document"
)

// reader is a dialog that shows a document, and may offer to act on it.
type reader struct {
	title string
	page  pager
	own   []action
}

func newReader(title string, d document.Document, actions ...action) *reader {
	return &reader{title: title, page: pager{doc: d}, own: actions}
}

func (r *reader) actions(env) []action {
	return append(append([]action{}, r.own...), r.page.actions(true)...)
}

func (r *reader) view(e env) []string { return r.page.panel(e, r.title) }

// confirm shows what is about to happen. It takes y and not Enter, so that a
// second press of the key that opened it cannot agree to anything.
func confirm(title string, d document.Document, verb string, yes func() effect) effect {
	return push(newReader(title, d, on("y", verb, yes)))
}

type helpDialog struct{ *reader }

func newHelp(about pane, actions []action) pane {
	var d document.Document
	if pane, ok := about.(explainer); ok {
		for paragraph := range strings.SplitSeq(pane.explain(), "\n") {
			d.Say(document.Plain, "%s", paragraph)
		}
	}
	var keys document.Fields
	for _, a := range actions {
		keys = append(keys, document.Field{Label: strings.Replace(a.label, "^", "Ctrl-", 1), Value: a.help})
	}
	d.Add(document.Heading("Keys"), keys)
	d.Say(
		document.Faint,
		"Where letters are not text, h j k l work as arrows. Ctrl-C quits from anywhere; all that you confirmed is saved.",
	)
	if pane, ok := about.(glossary); ok {
		d = append(append(d, document.Heading("Terms")), pane.terms()...)
	}
	help := &helpDialog{newReader("Help", d)}
	help.own = []action{on("? ctrl+g f1 enter", "", func() effect { return pop }).unlisted()}
	return help
}

// receiptNotice puts a summary and its warnings in one notice, or on a page if a notice would cut them short.
func receiptNotice(summary string, warnings []string) effect {
	tone, text := document.Good, summary
	page := document.Document{document.Paragraph{Text: summary}}
	for _, warning := range warnings {
		text, tone = text+" "+sentence(warning)+".", document.Warning
		page.Say(tone, "%s.", sentence(warning))
	}
	return withEnv(func(e env) effect {
		if len(document.Wrap(text, e.width-2)) > tallestNotice {
			return push(newReader("Done", page))
		}
		return notify(tone, "%s", text)
	})
}
