package dialog

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	"charm.land/huh/v2"

	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/input/table"
	"memaudit/study/revision"
	"memaudit/study/text/document"
	"memaudit/tui/shell"
	"memaudit/tui/widget"
)

// UnlessSuspect does record, but asks first if the reply looks like a slip. It takes
// Ctrl-K and no letter, since the rest of an unbracketed paste must not answer.
func UnlessSuspect(e shell.Env, run, item string, bubbles [][]byte, record shell.Effect) shell.Effect {
	return shell.HoldKeys(func() ([]string, error) { return capture.Suspicions(e.Study, run, item, bubbles) }, func(suspicions []string) shell.Effect {
		if len(suspicions) == 0 {
			return record
		}
		var d document.Document
		for _, suspicion := range suspicions {
			d.Say(document.Warning, "%s.", shell.Sentence(suspicion))
		}
		d.Say(document.Plain, "If the product really said this, Ctrl-K records it. If not, press Esc, and Ctrl-U takes the paste back.")
		for _, bubble := range bubbles {
			d.Add(document.Quote(bubble))
		}
		keep := shell.On("ctrl+k", "keep it and record", shell.Always(shell.All(shell.Pop, record)))
		return shell.Display("Is this the reply to "+run+"/"+item+"?", d, keep)
	})
}

// ReplaceReply opens the dialog, once leave has closed what led to it; then follows a replacement.
func ReplaceReply(e shell.Env, cell string, leave, then shell.Effect) shell.Effect {
	return shell.HoldKeys(func() (*capture.Detail, error) { return capture.Replaceable(e.Study, cell) }, func(detail *capture.Detail) shell.Effect {
		r := &replaceDialog{detail: detail, then: then}
		r.redraw()
		return shell.All(leave, shell.Push(r))
	})
}

// replaceDialog takes the true reply. As on Capture, letters, Enter and Tab are text.
type replaceDialog struct {
	detail *capture.Detail
	then   shell.Effect
	ReplyEditor
	page  widget.Pager
	stale bool
}

func (r *replaceDialog) redraw() {
	d := document.Text(document.Plain, "Paste the product's first reply to this message. Never send it again, regenerate or swipe.")
	d.Add(document.Subheading("Message"), document.Quote(r.detail.Prompt))
	if r.Draft.HasReply() {
		d.Add(document.Subheading("The true reply"))
		for _, bubble := range r.Draft.Bubbles {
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

func (r *replaceDialog) View(e shell.Env) []string {
	if r.stale {
		r.redraw()
	}
	return r.page.Panel(e.Area, "Replace "+r.detail.Cell)
}

func (r *replaceDialog) Typing(shell.Env) bool { return true }

func (r *replaceDialog) Input(_ shell.Env, msg tea.Msg) shell.Effect {
	switch msg := msg.(type) {
	case tea.PasteMsg:
		return r.add([]byte(PastedText(msg)), capture.Pasted)
	case tea.KeyPressMsg:
		if r.TakeKey(msg) == KeyEdited {
			r.stale = true
		}
	}
	return nil
}

func (r *replaceDialog) add(bubble []byte, method capture.Method) shell.Effect {
	if err := r.AppendBubble(bubble, method); err != nil {
		return shell.Complain(err)
	}
	r.stale = true
	return nil
}

func (r *replaceDialog) undo() {
	r.DropBubble()
	r.stale = true
}

func (r *replaceDialog) Actions(shell.Env) (actions []shell.Action) {
	if r.Draft.HasReply() {
		actions = []shell.Action{shell.On("ctrl+s", "go on", r.askReason), shell.Does("ctrl+u", "undo paste", r.undo)}
	}
	return slices.Concat(actions, []shell.Action{shell.On("ctrl+f", "from a file", r.askFile)}, shell.ScrollKeys(false, &r.page))
}

func (r *replaceDialog) askFile(shell.Env) shell.Effect {
	return shell.AskPath("Reply from a file", "File", "It is kept byte for byte.", "", func(path string) shell.Effect {
		return shell.HoldKeys(func() ([]byte, error) { return capture.ReadResponse(path) }, func(bubble []byte) shell.Effect {
			return shell.All(shell.Pop, r.add(bubble, capture.FromFile))
		})
	})
}

func (r *replaceDialog) askReason(e shell.Env) shell.Effect {
	run, item := audit.SplitCell(r.detail.Cell)
	replacement := capture.Replacement{Run: run, Item: item, Bubbles: r.Draft.Bubbles, Method: r.Draft.Method}
	var sentAt string
	readTime := func(text string) (err error) {
		replacement.SentAt, err = SendingTime(e)(text)
		return err
	}
	example := e.Status.Now.In(e.Status.Zone).Format("2006-01-02 15:04")
	return shell.AskFor("Replace "+r.detail.Cell, func() shell.Effect { return r.propose(e, replacement) },
		widget.Select("What was wrong?", &replacement.Cause,
			huh.NewOption("The wrong text, or an NE by mistake", audit.WrongText),
			huh.NewOption("Part of the reply was missing", audit.Incomplete)),
		shell.Needed("Why?", "The report quotes this, with the name "+e.Study.Actor()+" and the time.", &replacement.Why),
		shell.Field("When was the message sent?", "Empty keeps the recorded time; else as "+example+".", &sentAt).Validate(readTime))
}

// SendingTime reads a time in the study's zone; an empty text is the zero time.
func SendingTime(e shell.Env) func(string) (time.Time, error) {
	return func(text string) (time.Time, error) {
		if strings.TrimSpace(text) == "" {
			return time.Time{}, nil
		}
		return table.TypedTime(strings.TrimSpace(text), e.Status.Zone)
	}
}

func (r *replaceDialog) propose(e shell.Env, replacement capture.Replacement) shell.Effect {
	work := func(op *study.Op) (*revision.Change, error) { return capture.Replace(op, replacement) }
	title := "Replace " + r.detail.Cell + ": before and after"
	return shell.Propose(title, "I vouch for it: replace", revision.Propose(e.Study, work), func(*revision.Change) shell.Effect {
		return shell.All(shell.CloseForms, shell.Pop, shell.Succeed("Replaced %s. The earlier state stays readable.", r.detail.Cell), r.then, shell.Reload)
	})
}

// Failures offers the causes of an NE for a message.
func Failures(next capture.Next) (options []huh.Option[audit.Cause]) {
	for _, failure := range next.Failures() {
		options = append(options, huh.NewOption(failure.Label, failure.Cause))
	}
	return options
}

// ReplyEditor builds a reply from pastes and keys. A terminal without bracketed
// paste delivers a paste as key presses, so every letter, Enter and Tab is text.
type ReplyEditor struct {
	Draft capture.Draft
	// Typed is set while keys go on the end of the last bubble.
	Typed, afterReturn bool
}

// keyResult is what a key did to a reply.
type keyResult int

const (
	keyIgnored keyResult = iota
	KeyEdited
	// KeyStray is white space after a paste, which would have begun an empty bubble.
	KeyStray
)

// Terminals send CR for a newline.
var pastedNewlines = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func PastedText(paste tea.PasteMsg) string { return pastedNewlines.Replace(paste.Content) }

func (r *ReplyEditor) AppendBubble(bubble []byte, method capture.Method) error {
	if err := r.Draft.Add(bubble, method); err != nil {
		return err
	}
	r.Typed = false
	return nil
}

func (r *ReplyEditor) DropBubble() {
	r.Draft.Bubbles, r.Typed = r.Draft.Bubbles[:len(r.Draft.Bubbles)-1], false
}

func (r *ReplyEditor) TakeKey(key tea.KeyPressMsg) keyResult {
	text, afterReturn := key.Text, r.afterReturn
	r.afterReturn = key.Code == tea.KeyEnter
	switch key.String() {
	case "enter":
		text = "\n"
	case "ctrl+j":
		if !afterReturn {
			text = "\n"
		}
	case "tab":
		text = "\t"
	case "backspace":
		if r.Typed {
			r.deleteCharacter()
			return KeyEdited
		}
	}
	if text == "" {
		return keyIgnored
	}
	if !r.Typed && r.Draft.HasReply() && strings.TrimSpace(text) == "" {
		return KeyStray
	}
	if !r.Typed {
		r.Draft.Bubbles, r.Draft.Method, r.Typed = append(r.Draft.Bubbles, nil), capture.Pasted, true
	}
	last := &r.Draft.Bubbles[len(r.Draft.Bubbles)-1]
	*last = append(*last, text...)
	return KeyEdited
}

func (r *ReplyEditor) deleteCharacter() {
	last := &r.Draft.Bubbles[len(r.Draft.Bubbles)-1]
	_, size := utf8.DecodeLastRune(*last)
	// Clipped, so that the next key does not write into a draft that is being saved.
	*last = slices.Clip((*last)[:len(*last)-size])
	if len(*last) == 0 {
		r.DropBubble()
	}
}
