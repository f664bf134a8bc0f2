package tui

import (
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"charm.land/huh/v2"

	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/input/table"
	"memaudit/study/revision"
	"memaudit/study/text/document"
	"memaudit/tui/widget"
)

// unlessSuspect does record, but asks first if the reply looks like a slip. It takes
// Ctrl-K and no letter, since the rest of an unbracketed paste must not answer.
func unlessSuspect(e env, run, item string, bubbles [][]byte, record effect) effect {
	return holdKeys(func() ([]string, error) { return capture.Suspicions(e.study, run, item, bubbles) }, func(suspicions []string) effect {
		if len(suspicions) == 0 {
			return record
		}
		var d document.Document
		for _, suspicion := range suspicions {
			d.Say(document.Warning, "%s.", sentence(suspicion))
		}
		d.Say(document.Plain, "If the product really said this, Ctrl-K records it. If not, press Esc, and Ctrl-U takes the paste back.")
		for _, bubble := range bubbles {
			d.Add(document.Quote(bubble))
		}
		return display("Is this the reply to "+run+"/"+item+"?", d, on("ctrl+k", "keep it and record", always(all(pop, record))))
	})
}

// replaceReply opens the dialog, once leave has closed what led to it; then follows a replacement.
func replaceReply(e env, cell string, leave, then effect) effect {
	return holdKeys(func() (*capture.Detail, error) { return capture.Replaceable(e.study, cell) }, func(detail *capture.Detail) effect {
		r := &replaceDialog{detail: detail, then: then}
		r.redraw()
		return all(leave, push(r))
	})
}

// replaceDialog takes the true reply. As on Capture, letters, Enter and Tab are text.
type replaceDialog struct {
	detail *capture.Detail
	then   effect
	replyEditor
	page  widget.Pager
	stale bool
}

func (r *replaceDialog) redraw() {
	d := document.Text(document.Plain, "Paste the product's first reply to this message. Never send it again, regenerate or swipe.")
	d.Add(document.Subheading("Message"), document.Quote(r.detail.Prompt))
	if r.draft.HasReply() {
		d.Add(document.Subheading("The true reply"))
		for _, bubble := range r.draft.Bubbles {
			d.Add(document.Quote(bubble))
		}
	}
	d.Add(document.Subheading("Recorded now"))
	if r.detail.Response == nil {
		d.Say(document.Faint, "%s", r.detail.Standing())
	} else {
		d.Add(document.Quote(r.detail.Text()))
	}
	r.page.Show(d)
	r.stale = false
}

func (r *replaceDialog) view(e env) []string {
	if r.stale {
		r.redraw()
	}
	return r.page.Panel(e.Area, "Replace "+r.detail.Cell)
}

func (r *replaceDialog) typing(env) bool { return true }

func (r *replaceDialog) input(_ env, msg tea.Msg) effect {
	switch msg := msg.(type) {
	case tea.PasteMsg:
		return r.add([]byte(pastedText(msg)), capture.Pasted)
	case tea.KeyPressMsg:
		if r.takeKey(msg) == keyEdited {
			r.stale = true
		}
	}
	return nil
}

func (r *replaceDialog) add(bubble []byte, method capture.Method) effect {
	if err := r.appendBubble(bubble, method); err != nil {
		return complain(err)
	}
	r.stale = true
	return nil
}

func (r *replaceDialog) undo() {
	r.dropBubble()
	r.stale = true
}

func (r *replaceDialog) actions(env) (actions []action) {
	if r.draft.HasReply() {
		actions = []action{on("ctrl+s", "go on", r.askReason), does("ctrl+u", "undo paste", r.undo)}
	}
	return slices.Concat(actions, []action{on("ctrl+f", "from a file", r.askFile)}, scrollKeys(&r.page, false))
}

func (r *replaceDialog) askFile(env) effect {
	return askPath("Reply from a file", "File", "It is kept byte for byte.", "", func(path string) effect {
		return holdKeys(func() ([]byte, error) { return capture.ReadResponse(path) }, func(bubble []byte) effect {
			return all(pop, r.add(bubble, capture.FromFile))
		})
	})
}

func (r *replaceDialog) askReason(e env) effect {
	run, item := audit.SplitCell(r.detail.Cell)
	replacement := capture.Replacement{Run: run, Item: item, Bubbles: r.draft.Bubbles, Method: r.draft.Method}
	var sentAt string
	readTime := func(text string) (err error) {
		replacement.SentAt = time.Time{}
		if strings.TrimSpace(text) != "" {
			replacement.SentAt, err = table.TypedTime(strings.TrimSpace(text), e.status.Zone)
		}
		return err
	}
	example := e.status.Now.In(e.status.Zone).Format("2006-01-02 15:04")
	return askFor("Replace "+r.detail.Cell, func() effect { return r.propose(e, replacement) },
		widget.Select("What was wrong?", &replacement.Cause,
			huh.NewOption("The wrong text, or an NE by mistake", audit.WrongText),
			huh.NewOption("Part of the reply was missing", audit.Incomplete)),
		needed("Why?", "The report quotes this, with the name "+e.study.Actor()+" and the time.", &replacement.Why),
		field("When was the message sent?", "Empty keeps the recorded time; else as "+example+".", &sentAt).Validate(readTime))
}

func (r *replaceDialog) propose(e env, replacement capture.Replacement) effect {
	work := func(op *study.Op) (*revision.Change, error) { return capture.Replace(op, replacement) }
	title := "Replace " + r.detail.Cell + ": before and after"
	return propose(title, "I vouch for it: replace", revision.Propose(e.study, work), func(*revision.Change) effect {
		return all(closeForms, pop, succeed("Replaced %s. The earlier state stays readable.", r.detail.Cell), r.then, reload)
	})
}
