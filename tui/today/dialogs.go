package today

import (
	"io"

	"charm.land/huh/v2"

	"memaudit/study"
	"memaudit/study/text/words"
	"memaudit/study/today"
	"memaudit/tui/dialog"
	"memaudit/tui/shell"
	"memaudit/tui/widget"
)

func saveReminders(e shell.Env) shell.Effect {
	return shell.AskPath("Calendar reminders", "Save as", "Open this file in your calendar to be reminded of each checkpoint.",
		dialog.BesideStudy(e, ".ics"), func(path string) shell.Effect {
			return shell.HoldKeys(func() (shell.Effect, error) {
				var events int
				err := study.ReplaceFile(path, func(w io.Writer) (err error) {
					events, err = today.WriteCalendar(e.Study, w)
					return err
				})
				if events == 0 {
					return shell.All(shell.Pop, shell.Warn("%s is empty: %s.", path, today.NoReminders)), err
				}
				return shell.All(shell.Pop, shell.Succeed("Saved %s to %s.", words.Count(events, "reminder"), path)), err
			}, shell.Itself)
		})
}

func logDeviation(e shell.Env) shell.Effect {
	var run, note string
	options := []huh.Option[string]{huh.NewOption("The whole study", "")}
	for _, r := range e.Status.Runs {
		options = append(options, huh.NewOption(r.Run, r.Run))
	}
	return shell.AskFor("Log a deviation", func() shell.Effect {
		return shell.Write(func() error { return e.Study.LogDeviation(run, note) }, shell.Finished("Logged. The report will list it."))
	},
		shell.Needed("What differed from the plan?", "The report quotes this.", &note),
		widget.Select("Where?", &run, options...).Height(min(len(options), 8)+1))
}

func backUp(e shell.Env) shell.Effect {
	suggested := dialog.BesideStudy(e, e.Status.Now.Format("-20060102-1504")+".backup")
	return shell.AskPath("Back up", "Save a copy as", "Best on another disk. The copy opens like any study.", suggested,
		func(path string) shell.Effect {
			return shell.All(shell.Pop, shell.FreeKeys("Copying", func(*shell.Task) (shell.Effect, error) {
				return shell.Succeed("Copied the study to %s.", path), e.Study.Backup(path)
			}, shell.Itself))
		})
}

func changeName(e shell.Env) shell.Effect {
	return shell.AskText("Who is at the keyboard?", "Your name",
		"The ledger and the report say who recorded what. It is remembered on this machine.", func(name string) shell.Effect {
			renamed := e.Study.As(name)
			return shell.Write(renamed.RememberActor, shell.Pop, shell.UseStudy(renamed), shell.Reload)
		})
}
