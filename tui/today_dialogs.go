package tui

import (
	"cmp"
	"io"
	"path/filepath"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"charm.land/huh/v2"

	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/plan"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
	"memaudit/study/today"
)

func attest(e env, run string) effect {
	d := document.Document{
		document.Paragraph{Text: run + " is seeded. Can you vouch for this?"},
		document.Quote(audit.CleanSeeding.Statement()),
	}
	d.Say(document.Faint, "If not, press Esc. Nothing is blocked, and the report says that nobody attested.")
	return confirm("Attest", d, "yes, I attest", func() effect {
		return save(
			func() error { return capture.Attest(e.study, run, audit.CleanSeeding) },
			pop,
			notify(document.Good, "Attested for %s.", run),
		)
	})
}

func advanceClock(e env) effect {
	suggested, reaches := "1d", ""
	var soonest time.Time
	for _, run := range e.status.Runs {
		for _, c := range run.Checkpoints {
			if c.State == audit.Upcoming && (soonest.IsZero() || c.OpensAt.Before(soonest)) {
				hours := (c.OpensAt.Sub(e.status.Now) + time.Hour - 1) / time.Hour
				soonest, suggested, reaches = c.OpensAt, words.Span(hours*time.Hour), ", to "+audit.DayName(c.Day)
			}
		}
	}
	if reaches != "" && e.status.Next.Item != nil {
		reaches += ", though messages are still due now"
	}
	var typed string
	orSuggested := func(text string) string { return cmp.Or(strings.TrimSpace(text), suggested) }
	return ask("Advance the rehearsal's clock", func() effect {
		by, _ := plan.ParseDuration(orSuggested(typed)) // The field has checked it.
		return write(func() (time.Time, error) { return e.study.AdvanceClock(by) }, func(now time.Time) effect {
			return all(pop, notify(document.Good, "It is now %s.", words.Time(now, e.status.Zone)))
		})
	}, func() []*huh.Group {
		return group(
			field("By how much?", "Such as 7d, 36h or 90m. Enter alone takes "+suggested+reaches+".", &typed).Placeholder(suggested).
				Validate(func(text string) error { return validSpan(orSuggested(text)) }),
		)
	})
}

// besideStudy suggests a file name that goes with the study's.
func besideStudy(e env, ending string) string {
	return strings.TrimSuffix(e.study.Path(), filepath.Ext(e.study.Path())) + ending
}

func saveReminders(e env) effect {
	return askPath(
		"Calendar reminders",
		"Save as",
		"Open this file in your calendar to be reminded of each checkpoint.",
		besideStudy(e, ".ics"),
		func(path string) effect {
			return load(func() (events int, err error) {
				err = study.ReplaceFile(path, func(w io.Writer) (err error) {
					events, err = today.WriteCalendar(e.study, w)
					return err
				})
				return events, err
			}, func(events int) effect {
				if events == 0 {
					return all(pop, notify(document.Warning, "%s is empty: %s.", path, today.NoReminders))
				}
				return all(pop, notify(document.Good, "Saved %s to %s.", words.Count(events, "reminder"), path))
			})
		},
	)
}

func logDeviation(e env) effect {
	var run, note string
	options := []huh.Option[string]{huh.NewOption("The whole study", "")}
	for _, r := range e.status.Runs {
		options = append(options, huh.NewOption(r.Run, r.Run))
	}
	return ask("Log a deviation", func() effect {
		return save(func() error { return e.study.LogDeviation(run, note) }, pop, notify(document.Good, "Logged. The report will list it."))
	}, func() []*huh.Group {
		return group(field("What differed from the plan?", "The report quotes this.", &note).Validate(required),
			huh.NewSelect[string]().Title("Where?").Options(options...).Value(&run).Height(min(len(options), 8)+1))
	})
}

func backUp(e env) effect {
	suggested := besideStudy(e, e.status.Now.Format("-20060102-1504")+".backup")
	return askPath(
		"Back up",
		"Save a copy as",
		"Best on another disk. The copy opens like any study.",
		suggested,
		func(path string) effect {
			return all(pop, slowly("Copying", func(study.Progress) (string, error) { return path, e.study.Backup(path) },
				func(string) effect { return notify(document.Good, "Copied the study to %s.", path) }))
		},
	)
}

func changeName(e env) effect {
	return askText(
		"Who is at the keyboard?",
		"Your name",
		"The ledger and the report say who recorded what. It is remembered on this machine.",
		func(name string) effect {
			renamed := e.study.As(name)
			return save(renamed.RememberActor, pop, func(m *model) tea.Cmd {
				m.study = renamed
				return nil
			})
		},
	)
}
