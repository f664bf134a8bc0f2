package forecasts

import (
	"slices"
	"strings"

	"charm.land/huh/v2"

	"memaudit/rubric/forecast"
	"memaudit/study/forecasting/daily"
	"memaudit/study/forecasting/experiments"
	"memaudit/study/forecasting/harness"
	"memaudit/study/forecasting/power"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/tui/shell"
	"memaudit/tui/widget"
)

func (f *Screen) chooseQuestion(e shell.Env) shell.Effect {
	chosen := f.question
	var options []huh.Option[int]
	for i, q := range experiments.Questions {
		options = append(options, huh.NewOption(q.Title, i))
	}
	return shell.AskFor("Experiments", func() shell.Effect {
		f.question = chosen
		f.page.Show(f.document(e))
		return shell.Pop
	}, widget.Select("What do you want to know?", &chosen, options...))
}

func (f *Screen) chooseSystem(e shell.Env) shell.Effect {
	ranked, id := f.scored().Ranked(), f.chosen().SystemID
	return shell.AskFor("Systems", func() shell.Effect {
		f.system = slices.IndexFunc(ranked, func(s *forecast.SystemResult) bool { return s.SystemID == id })
		f.page.Show(f.document(e))
		return shell.Pop
	}, systemField(f.scored(), "Which one?", &id).Height(min(len(ranked)+1, e.Inside().Height)))
}

func systemField(board *scoreboard.Scoreboard, title string, id *string) *huh.Select[string] {
	var ids []string
	for _, system := range board.Ranked() {
		ids = append(ids, system.SystemID)
	}
	return widget.Pick(title, ids, id)
}

func compareSystems(board *scoreboard.Scoreboard) shell.Effect {
	on, off := board.Ranked()[0].SystemID, board.Ranked()[1].SystemID
	return shell.AskFor("Compare two systems", func() shell.Effect {
		return shell.FreeKeys("Comparing",
			func(*shell.Task) (*experiments.Contrast, error) { return experiments.Compare(board, on, off) },
			func(c *experiments.Contrast) shell.Effect {
				return shell.All(shell.Pop, shell.Display("Comparison", c.Document()))
			})
	},
		systemField(board, "With the memory, or whatever is under test", &on),
		systemField(board, "Without it", &off))
}

func showPower(board *scoreboard.Scoreboard) shell.Effect {
	options := power.Options{System: power.DefaultSystem(board)}
	var gain string
	return shell.AskFor("How large a study?", func() shell.Effect {
		options := options
		options.Effect, _ = shell.OptionalNumber(gain) // The field has checked it.
		return shell.FreeKeys("Simulating", func(*shell.Task) (*power.Table, error) { return power.Of(board, options) },
			func(t *power.Table) shell.Effect {
				return shell.All(shell.Pop, shell.Display("How large a study?", t.Document()))
			})
	},
		systemField(board, "Take which system as the pilot?", &options.System),
		shell.Field("The smallest gain that matters (--effect)", "In bits, such as 0.03. Empty takes the pilot's own.", &gain).
			Validate(shell.Parses(shell.OptionalNumber)),
		widget.Either("Its calibration (--calibrated)", &options.Calibrated, "As in the pilot", "Assume that it is sound"))
}

func runForecaster(e shell.Env) shell.Effect {
	var typed, system string
	var replay bool
	options := []huh.Option[string]{huh.NewOption("All of them", "")}
	for _, declared := range e.Status.Plan.Forecasting.Declared() {
		options = append(options, huh.NewOption(declared.ID, declared.ID))
	}
	driven, about := e.Status.Plan.Forecasting.HasDriver(), "To try one: memaudit forecast example"
	if driven {
		about = "If empty, each system's own driver is used."
	}
	byDrivers := func(command string) bool { return driven && strings.TrimSpace(command) == "" }
	return shell.AskFor("Run a forecaster", func() shell.Effect {
		run := harness.Options{Systems: shell.SplitList(system, ","), Replay: replay}
		if !byDrivers(typed) {
			argv, _ := shell.ProgramCommand(typed) // The field has checked it.
			run.Start = harness.Command(argv)
		}
		return shell.All(shell.FreeKeys("Forecasting", func(t *shell.Task) (harness.Outcome, error) {
			run.Progress, run.Waiting = t.Progress, t.ExplainPause
			return harness.Run(t.UntilQuit(), e.Study, run)
		}, func(outcome harness.Outcome) shell.Effect {
			return shell.Finished(outcome.Summary(), outcome.Warnings...)
		}), shell.RacingClock)
	},
		shell.Field("Command", "A program that answers tasks in JSON Lines. "+about, &typed).Validate(func(command string) error {
			if byDrivers(command) {
				return nil
			}
			return shell.ValidCommand("", command)
		}),
		widget.Select("As which system, with its arms?", &system, options...).Height(min(len(options), 4)+1),
		widget.Either("Which tasks?", &replay, "The open ones, sealed", "The past ones, labelled retrospective"))
}

func hasSources(e shell.Env) bool { return len(e.Status.Plan.Forecasting.Sources) > 0 }

func driveForecasts(e shell.Env) shell.Effect { return driveTrusting(e) }

func acceptLoss(e shell.Env) shell.Effect {
	return shell.AskText("Trust a file that was held back", "Whose files are right? Their participant_id",
		"Enter drives, and answers their due tasks although their files have lost tasks or a column.",
		func(id string) shell.Effect { return driveTrusting(e, id) })
}

func driveTrusting(e shell.Env, participants ...string) shell.Effect {
	return shell.All(shell.FreeKeys("Forecasting", func(t *shell.Task) (daily.Outcome, error) {
		return daily.Drive(t.UntilQuit(), e.Study, daily.Options{AcceptLoss: participants, Progress: t.Progress, Waiting: t.ExplainPause})
	}, func(outcome daily.Outcome) shell.Effect {
		return shell.Finished(outcome.Summary(), slices.Concat(outcome.Problems, outcome.Notes)...)
	}), shell.RacingClock)
}
