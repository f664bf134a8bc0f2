package shell

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"

	"memaudit/study"
	"memaudit/study/text/document"
	"memaudit/tui/widget"
)

// reader is a dialog that shows a document, and may offer to act on it.
type reader struct {
	title string
	page  widget.Pager
	own   []Action
}

func (r *reader) Actions(Env) []Action {
	return slices.Concat(r.own, ScrollKeys(true, &r.page))
}

func (r *reader) View(e Env) []string { return r.page.Panel(e.Area, r.title) }

// Confirm shows what is about to happen. It takes y and not Enter, so that a
// second press of the key that opened it cannot agree to anything.
func Confirm(title string, d document.Document, verb string, yes Effect) Effect {
	return Display(title, d, On("y", verb, Always(yes)))
}

// Propose takes a write through its preview, the person's yes and its commit. The preview opens over any form
// that led to it, so that Esc goes back to all that was typed.
func Propose[T any](title, verb string, p study.Proposal[T], then func(T) Effect) Effect {
	return ProposeVia(title, verb, p, func(commit Effect) Effect { return All(Pop, commit) }, then)
}

// ProposeVia is propose with a step between the yes and the commit.
func ProposeVia[T any](title, verb string, p study.Proposal[T], between func(commit Effect) Effect, then func(T) Effect) Effect {
	run := func(step func() (T, error), then func(T) Effect) Effect {
		if !p.Slow {
			return HoldKeys(step, then)
		}
		return FreeKeys("Working", func(t *Task) (T, error) {
			if p.Watch != nil {
				p.Watch(t.Progress)
			}
			return step()
		}, then)
	}
	return run(p.Try, func(preview T) Effect {
		question, shown := p.Ask(preview)
		if question == "" && p.Informs {
			return All(CloseForms, Display(title, shown), run(p.Commit, then))
		} else if question == "" {
			return run(p.Commit, then)
		}
		// What cannot be taken back opens with its question. Elsewhere the title and the key ask it.
		if p.Slow {
			shown = append(document.Text(document.Warning, question), shown...)
		}
		return All(RecoverTop, Confirm(title, shown, verb, between(run(p.Commit, then))))
	})
}

// Display opens a document.
func Display(title string, d document.Document, actions ...Action) Effect {
	d = slices.Clone(d)
	for i, block := range d {
		if p, ok := block.(document.Paragraph); ok && p.Tone == document.Warning {
			p.Text = InKeys(p.Text)
			d[i] = p
		}
	}
	return Push(&reader{title, widget.Pager{Document: d}, actions})
}

type helpDialog struct{ *reader }

func newHelp(about pane, actions []Action) pane {
	var d document.Document
	if pane, ok := about.(explainer); ok {
		for paragraph := range strings.SplitSeq(pane.Explain(), "\n") {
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
		d = append(append(d, document.Heading("Terms")), pane.Terms()...)
	}
	return &helpDialog{&reader{"Help", widget.Pager{Document: d}, []Action{On("? ctrl+g f1 enter", "", Always(Pop))}}}
}

// Finished leaves the dialogs that led to a write, and reports it.
func Finished(summary string, warnings ...string) Effect {
	return All(CloseDialogs, ReceiptNotice(summary, warnings), Reload)
}

// ReceiptNotice puts a summary and its warnings in one notice, or on a page if a notice would cut them short.
func ReceiptNotice(summary string, warnings []string) Effect {
	tone, text := document.Good, summary
	page := document.Text(document.Plain, summary)
	for _, warning := range warnings {
		warning = Sentence(InKeys(warning)) + "."
		text, tone = text+" "+warning, document.Warning
		page.Say(tone, "%s", warning)
	}
	return WithEnv(func(e Env) Effect {
		if len(document.Wrap(text, e.Width-2)) > tallestNotice {
			return Display("Done", page)
		}
		return Notify(tone, "%s", text)
	})
}

// Sentence starts a text with a capital, unless its first word is a name such as a file's or a run's.
func Sentence(text string) string {
	if word, _, _ := strings.Cut(text, " "); text == "" || strings.ContainsAny(word, "/._-") {
		return text
	}
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

// CopyText says "Copied" only when the system's clipboard took the text. The terminal is
// asked too (OSC 52), as over SSH its clipboard is the user's; it never says whether it complied.
func CopyText(what, text string) Effect {
	return func(m *Model) tea.Cmd {
		write := m.clipboard
		return m.apply(All(Command(tea.SetClipboard(text)), HoldKeys(func() (Effect, error) {
			if write(text) != nil {
				return Warn("Asked the terminal to copy %s. If nothing new pastes, select it with the mouse.", what), nil
			}
			return Succeed("Copied %s.", what), nil
		}, Itself)))
	}
}
