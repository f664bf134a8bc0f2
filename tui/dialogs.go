package tui

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"memaudit/study"
	"memaudit/study/text/document"
	"memaudit/tui/widget"
)

// reader is a dialog that shows a document, and may offer to act on it.
type reader struct {
	title string
	page  widget.Pager
	own   []action
}

func (r *reader) actions(env) []action {
	return slices.Concat(r.own, scrollKeys(&r.page, true))
}

func (r *reader) view(e env) []string { return r.page.Panel(e.Area, r.title) }

// confirm shows what is about to happen. It takes y and not Enter, so that a
// second press of the key that opened it cannot agree to anything.
func confirm(title string, d document.Document, verb string, yes effect) effect {
	return display(title, d, on("y", verb, always(yes)))
}

// propose takes a write through its preview, the person's yes and its commit. The preview opens over any form
// that led to it, so that Esc goes back to all that was typed.
func propose[T any](title, verb string, p study.Proposal[T], then func(T) effect) effect {
	return proposeVia(title, verb, p, func(commit effect) effect { return all(pop, commit) }, then)
}

// proposeVia is propose with a step between the yes and the commit.
func proposeVia[T any](title, verb string, p study.Proposal[T], between func(commit effect) effect, then func(T) effect) effect {
	run := func(step func() (T, error), then func(T) effect) effect {
		if !p.Slow {
			return holdKeys(step, then)
		}
		return freeKeysWithBar("Working", func(study.Progress) (T, error) { return step() }, then)
	}
	return run(p.Try, func(preview T) effect {
		question, shown := p.Ask(preview)
		if question == "" {
			return run(p.Commit, then)
		}
		// What cannot be taken back opens with its question. Elsewhere the title and the key ask it.
		if p.Slow {
			shown = append(document.Text(document.Warning, question), shown...)
		}
		return all(recoverTop, confirm(title, shown, verb, between(run(p.Commit, then))))
	})
}

// display opens a document.
func display(title string, d document.Document, actions ...action) effect {
	return push(&reader{title, widget.Pager{Document: d}, actions})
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
		keys = append(keys, document.Field{Label: strings.Replace(a.Help().Key, "^", "Ctrl-", 1), Value: a.Help().Desc})
	}
	d.Add(document.Heading("Keys"), keys)
	d.Say(document.Faint, "Where letters are not text, h j k l work as arrows. "+
		"Ctrl-C quits from anywhere; all that you confirmed is saved.")
	if pane, ok := about.(glossary); ok {
		d = append(append(d, document.Heading("Terms")), pane.terms()...)
	}
	return &helpDialog{&reader{"Help", widget.Pager{Document: d}, []action{on("? ctrl+g f1 enter", "", always(pop))}}}
}

// finished leaves the dialogs that led to a write, and reports it.
func finished(summary string, warnings ...string) effect {
	return all(closeDialogs, receiptNotice(summary, warnings), reload)
}

// receiptNotice puts a summary and its warnings in one notice, or on a page if a notice would cut them short.
func receiptNotice(summary string, warnings []string) effect {
	tone, text := document.Good, summary
	page := document.Text(document.Plain, summary)
	for _, warning := range warnings {
		text, tone = text+" "+sentence(warning)+".", document.Warning
		page.Say(tone, "%s.", sentence(warning))
	}
	return withEnv(func(e env) effect {
		if len(document.Wrap(text, e.Width-2)) > tallestNotice {
			return display("Done", page)
		}
		return notify(tone, "%s", text)
	})
}

// sentence starts a text with a capital, unless its first word is a name such as a file's or a run's.
func sentence(text string) string {
	if word, _, _ := strings.Cut(text, " "); text == "" || strings.ContainsAny(word, "/._-") {
		return text
	}
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}
