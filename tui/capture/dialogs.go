package capture

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/text/document"
	"memaudit/study/text/safetext"
	"memaudit/study/text/words"
	"memaudit/tui/dialog"
	"memaudit/tui/shell"
	"memaudit/tui/widget"
)

func (c *Screen) askFailure(e shell.Env) shell.Effect {
	return c.askCause("No evidence (NE) for "+*c.next.Run+"/"+*c.next.Item, "The item cannot be sent again.",
		func(cause audit.Cause, note string) shell.Effect { return c.record(e, cause, note) })
}

func (c *Screen) askMissed(e shell.Env) shell.Effect {
	run, item, draft := *c.next.Run, *c.next.Item, c.Draft
	left := words.Count(c.next.Of-c.next.Position+1, "message")
	title := "No evidence (NE) for the rest of " + audit.DayName(*c.next.Day) + " in " + run + ": " + left
	return c.askCause(title, "None of them can be sent afterwards.", func(cause audit.Cause, note string) shell.Effect {
		return c.store(e, func() (capture.Receipt, error) {
			return draft.Store(capture.RecordMissed, e.Study, run, item, cause, note)
		})
	})
}

func (c *Screen) askCause(title, cost string, log func(audit.Cause, string) shell.Effect) shell.Effect {
	var cause audit.Cause
	var note string
	return shell.AskFor(title, func() shell.Effect { return log(cause, note) },
		widget.Select("What went wrong?", &cause, dialog.Failures(c.next)...).
			Description("A refusal or a filter notice is a reply: go back and paste it."),
		shell.Needed("Note (needed)", "The report quotes this. "+cost, &note))
}

func (c *Screen) askEvidence(e shell.Env) shell.Effect {
	return shell.AskPath("Attach evidence", "File", "A screenshot or a recording. Type its path, or drop it on this window.", "",
		func(path string) shell.Effect {
			return shell.HoldKeys(func() (string, error) {
				if _, err := capture.EvidenceFile(path); err != nil {
					return "", err
				}
				return filepath.Abs(path)
			}, func(path string) shell.Effect {
				c.Draft.Evidence = append(slices.Clip(c.Draft.Evidence), path)
				return shell.All(shell.Pop, c.edited(e))
			})
		})
}

func (c *Screen) askResponseFile(e shell.Env) shell.Effect {
	return shell.AskPath("Response from a file", "File", "It is kept byte for byte.", "", func(path string) shell.Effect {
		return shell.HoldKeys(func() ([]byte, error) { return capture.ReadResponse(path) }, func(bubble []byte) shell.Effect {
			return shell.All(shell.Pop, c.addBubble(e, bubble, capture.FromFile))
		})
	})
}

func (c *Screen) askDetails(e shell.Env) shell.Effect {
	setup, typed := c.Draft.Setup, ""
	if !c.Draft.SentAt.IsZero() {
		typed = c.Draft.SentAt.In(e.Status.Zone).Format(time.RFC3339)
	}
	parse := dialog.SendingTime(e)
	return shell.AskFor("About this message", func() shell.Effect {
		c.Draft.Setup = setup
		c.Draft.SentAt, _ = parse(typed) // The field has checked it.
		return shell.All(shell.Pop, c.edited(e))
	},
		shell.Field("When was it sent?", "Empty for just now; else as "+e.Status.Now.In(e.Status.Zone).Format("2006-01-02 15:04")+".", &typed).
			Validate(shell.Parses(parse)),
		shell.Field("Subscription, if it has changed", "A change is logged as a deviation, and holds from now on.", &setup.Plan),
		shell.Field("Model, if it has changed", "", &setup.Model),
		shell.Field("Memory settings, if they have changed", "", &setup.Memory))
}

// replyChoice lists the latest replies, each by its cell and its first words.
type replyChoice struct{ shell.Picker[listedReply] }

type listedReply struct{ cell, start string }

// chooseReplacement offers the latest replies. An older one is replaced from its cell.
func chooseReplacement(e shell.Env) shell.Effect {
	return shell.HoldKeys(func() ([]listedReply, error) { return latestReplies(e) }, func(replies []listedReply) shell.Effect {
		if len(replies) == 0 {
			return shell.Warn("Nothing is recorded yet, so there is nothing to replace.")
		}
		list := &replyChoice{shell.Picker[listedReply]{Items: replies, Verb: "replace it"}}
		list.Text = func(r listedReply) string { return r.cell + " " + r.start }
		list.Pick = func(e shell.Env, r listedReply) shell.Effect { return dialog.ReplaceReply(e, r.cell, shell.Pop, nil) }
		return shell.Push(list)
	})
}

func latestReplies(e shell.Env) (replies []listedReply, err error) {
	const offered, longestStart = 100, 1000
	cells, err := capture.LatestRecorded(e.Study, offered)
	if err != nil {
		return nil, err
	}
	details, err := capture.DetailsOf(e.Study, cells)
	for _, detail := range details {
		text := detail.Text()
		if detail.Response == nil {
			text = detail.Standing()
		}
		start := strings.Fields(text[:min(len(text), longestStart)])
		replies = append(replies, listedReply{detail.Cell, safetext.Line(strings.Join(start, " "))})
	}
	return replies, err
}

func (r *replyChoice) View(e shell.Env) []string {
	shown, width := r.Shown(), 0
	for _, reply := range shown {
		width = max(width, ansi.StringWidth(reply.cell))
	}
	rows := r.Cursor.Rows(e.Inside(), len(shown), func(i int) (string, document.Tone) {
		return document.Pad(safetext.Line(shown[i].cell), width) + "  " + shown[i].start, document.Plain
	})
	if len(shown) == 0 {
		rows = []string{"No reply matches. Esc clears the filter."}
	}
	return e.Panel(r.Titled("Which was copied wrongly? The newest is first"), r.Cursor.Place(len(shown)), rows)
}
