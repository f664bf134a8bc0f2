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
	"memaudit/study/text/document"
	"memaudit/study/text/span"
	"memaudit/study/text/words"
	"memaudit/study/today"
	"memaudit/tui/widget"
)

func attest(e env, runs ...string) effect {
	which, question := runs[0], runs[0]+" is seeded. Can you vouch for this?"
	otherwise := "If not, press Esc."
	if len(runs) > 1 {
		which, question = words.Count(len(runs), "account"), strings.Join(runs, ", ")+" are seeded. Can you vouch for this in every one?"
		otherwise = "If not, press Esc, and o to attest them one by one."
	}
	d := document.Document{document.Paragraph{Text: question}, document.Quote(audit.CleanSeeding.Statement())}
	d.Say(document.Faint, "%s Nothing is blocked, and the report says that nobody attested.", otherwise)
	return confirm("Attest", d, "yes, I attest", holdKeysToSave(func() error {
		for _, run := range runs {
			if err := capture.Attest(e.study, run, audit.CleanSeeding); err != nil {
				return err
			}
		}
		return nil
	}, pop, succeed("Attested for %s.", which)))
}

func advanceClock(e env) effect {
	suggested, reaches := "1d", ""
	if by, day := e.status.UntilNextOpening(); by > 0 {
		suggested, reaches = words.Span(by), ", to "+audit.DayName(day)
		if e.status.Next.Item != nil {
			reaches += ", though messages are still due now"
		}
	}
	var typed string
	orSuggested := func(text string) string { return cmp.Or(strings.TrimSpace(text), suggested) }
	return unlessRacingClock(askFor("Advance the rehearsal's clock", func() effect {
		by, _ := span.Parse(orSuggested(typed)) // The field has checked it.
		return holdKeys(func() (time.Time, error) { return e.study.AdvanceClock(by) }, func(now time.Time) effect {
			return all(pop, succeed("It is now %s.", words.Time(now, e.status.Zone)), reload)
		})
	}, field("By how much?", "Such as 7d, 36h or 90m. Enter alone takes "+suggested+reaches+".", &typed).
		Placeholder(suggested).Validate(func(text string) error { return validSpan(orSuggested(text)) })))
}

// besideStudy suggests a file name that goes with the study's.
func besideStudy(e env, ending string) string {
	return strings.TrimSuffix(e.study.Path(), filepath.Ext(e.study.Path())) + ending
}

func saveReminders(e env) effect {
	return askPath("Calendar reminders", "Save as", "Open this file in your calendar to be reminded of each checkpoint.",
		besideStudy(e, ".ics"), func(path string) effect {
			return holdKeys(func() (effect, error) {
				var events int
				err := study.ReplaceFile(path, func(w io.Writer) (err error) {
					events, err = today.WriteCalendar(e.study, w)
					return err
				})
				if events == 0 {
					return all(pop, warn("%s is empty: %s.", path, today.NoReminders)), err
				}
				return all(pop, succeed("Saved %s to %s.", words.Count(events, "reminder"), path)), err
			}, itself)
		})
}

func logDeviation(e env) effect {
	var run, note string
	options := []huh.Option[string]{huh.NewOption("The whole study", "")}
	for _, r := range e.status.Runs {
		options = append(options, huh.NewOption(r.Run, r.Run))
	}
	return askFor("Log a deviation", func() effect {
		return holdKeysToSave(func() error { return e.study.LogDeviation(run, note) }, pop, succeed("Logged. The report will list it."))
	},
		needed("What differed from the plan?", "The report quotes this.", &note),
		widget.Select("Where?", &run, options...).Height(min(len(options), 8)+1))
}

func backUp(e env) effect {
	suggested := besideStudy(e, e.status.Now.Format("-20060102-1504")+".backup")
	return askPath("Back up", "Save a copy as", "Best on another disk. The copy opens like any study.", suggested,
		func(path string) effect {
			return all(pop, freeKeysWithBar("Copying", func(study.Progress) (effect, error) {
				return succeed("Copied the study to %s.", path), e.study.Backup(path)
			}, itself))
		})
}

func changeName(e env) effect {
	return askText("Who is at the keyboard?", "Your name",
		"The ledger and the report say who recorded what. It is remembered on this machine.", func(name string) effect {
			renamed := e.study.As(name)
			return holdKeysToSave(renamed.RememberActor, pop, func(m *model) tea.Cmd {
				m.study = renamed
				return nil
			})
		})
}
