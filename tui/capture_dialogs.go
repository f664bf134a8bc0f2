package tui

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"charm.land/huh/v2"

	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/input/table"
	"memaudit/study/text/words"
	"memaudit/tui/widget"
)

var failures = []huh.Option[audit.Cause]{
	huh.NewOption("The product was down", audit.Outage),
	huh.NewOption("The account was blocked", audit.AccountBlocked),
	huh.NewOption("A message limit was reached", audit.RateLimited),
	huh.NewOption("The reply was lost before it was copied", audit.CaptureLost),
	huh.NewOption("I sent the wrong thing", audit.OperatorError),
	huh.NewOption("The reply was regenerated or swiped", audit.Retried),
	huh.NewOption("Something else", audit.Other),
}

func (c *capturePage) askFailure(e env) effect {
	return c.askCause("No evidence (NE) for "+*c.next.Run+"/"+*c.next.Item, "The item cannot be sent again.",
		func(cause audit.Cause, note string) effect { return c.record(e, cause, note) })
}

func (c *capturePage) askMissed(e env) effect {
	run, item, draft := *c.next.Run, *c.next.Item, c.draft
	left := words.Count(c.next.Of-c.next.Position+1, "message")
	title := "No evidence (NE) for the rest of " + audit.DayName(*c.next.Day) + " in " + run + ": " + left
	return c.askCause(title, "None of them can be sent afterwards.", func(cause audit.Cause, note string) effect {
		return holdKeys(func() (capture.Receipt, error) { return draft.RecordMissed(e.study, run, item, cause, note) },
			func(receipt capture.Receipt) effect {
				c.draft, c.typed, c.unsaved = capture.Draft{}, false, false
				return all(closeDialogs, announce(e, receipt), reload)
			})
	})
}

func (c *capturePage) askCause(title, cost string, log func(audit.Cause, string) effect) effect {
	var cause audit.Cause
	var note string
	causes := slices.Clone(failures)
	if c.next.Late {
		causes = slices.Insert(causes, 0, huh.NewOption("I missed the window", audit.MissedWindow))
	}
	return askFor(title, func() effect { return log(cause, note) },
		widget.Select("What went wrong?", &cause, causes...).
			Description("A refusal or a filter notice is a reply: go back and paste it."),
		needed("Note (needed)", "The report quotes this. "+cost, &note))
}

func (c *capturePage) askEvidence(e env) effect {
	return askPath("Attach evidence", "File", "A screenshot or a recording. Type its path, or drop it on this window.", "",
		func(path string) effect {
			return holdKeys(func() (string, error) {
				if _, err := capture.EvidenceFile(path); err != nil {
					return "", err
				}
				return filepath.Abs(path)
			}, func(path string) effect {
				c.draft.Evidence = append(slices.Clip(c.draft.Evidence), path)
				return all(pop, c.edited(e))
			})
		})
}

func (c *capturePage) askResponseFile(e env) effect {
	return askPath("Response from a file", "File", "It is kept byte for byte.", "", func(path string) effect {
		return holdKeys(func() ([]byte, error) { return capture.ReadResponse(path) }, func(bubble []byte) effect {
			return all(pop, c.addBubble(e, bubble, capture.FromFile))
		})
	})
}

func (c *capturePage) askDetails(e env) effect {
	setup, typed := c.draft.Setup, ""
	if !c.draft.SentAt.IsZero() {
		typed = c.draft.SentAt.In(e.status.Zone).Format(time.RFC3339)
	}
	parse := func(text string) (time.Time, error) {
		text = strings.TrimSpace(text)
		if text == "" {
			return time.Time{}, nil
		}
		return table.TypedTime(text, e.status.Zone)
	}
	return askFor("About this message", func() effect {
		c.draft.Setup = setup
		c.draft.SentAt, _ = parse(typed) // The field has checked it.
		return all(pop, c.edited(e))
	},
		field("When was it sent?", "Empty for just now; else as "+e.status.Now.In(e.status.Zone).Format("2006-01-02 15:04")+".", &typed).
			Validate(func(text string) error {
				_, err := parse(text)
				return err
			}),
		field("Subscription, if it has changed", "A change is logged as a deviation, and holds from now on.", &setup.Plan),
		field("Model, if it has changed", "", &setup.Model),
		field("Memory settings, if they have changed", "", &setup.Memory))
}
