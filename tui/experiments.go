package tui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"charm.land/huh/v2"

	"memaudit/rubric/forecast"
	"memaudit/study"
	"memaudit/study/forecasting/experiments"
	"memaudit/study/forecasting/harness"
	"memaudit/study/forecasting/power"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/tui/widget"
)

func questionTitle(index int) string {
	return fmt.Sprintf("%s (%d of %d)", experiments.Questions[index].Title, index+1, len(experiments.Questions))
}

func (f *forecasts) chooseQuestion(e env) effect {
	chosen := f.question
	var options []huh.Option[int]
	for i, q := range experiments.Questions {
		options = append(options, huh.NewOption(q.Title, i))
	}
	return askFor("Experiments", func() effect {
		f.question = chosen
		f.page.Show(f.document(e))
		return pop
	}, widget.Select("What do you want to know?", &chosen, options...))
}

func (f *forecasts) chooseSystem(e env) effect {
	ranked, id := f.scored().Ranked(), f.chosen().SystemID
	return askFor("Systems", func() effect {
		f.system = slices.IndexFunc(ranked, func(s *forecast.SystemResult) bool { return s.SystemID == id })
		f.page.Show(f.document(e))
		return pop
	}, systemField(f.scored(), "Which one?", &id).Height(min(len(ranked)+1, e.Inside().Height)))
}

func systemField(board *scoreboard.Scoreboard, title string, id *string) *huh.Select[string] {
	var ids []string
	for _, system := range board.Ranked() {
		ids = append(ids, system.SystemID)
	}
	return widget.Pick(title, ids, id)
}

func compareSystems(board *scoreboard.Scoreboard) effect {
	on, off := board.Ranked()[0].SystemID, board.Ranked()[1].SystemID
	return askFor("Compare two systems", func() effect {
		return freeKeysWithBar("Comparing",
			func(study.Progress) (*experiments.Contrast, error) { return experiments.Compare(board, on, off) },
			func(c *experiments.Contrast) effect { return all(pop, display("Comparison", c.Document())) })
	},
		systemField(board, "With the memory, or whatever is under test", &on),
		systemField(board, "Without it", &off))
}

func showPower(board *scoreboard.Scoreboard) effect {
	options := power.Options{System: board.Ranked()[0].SystemID}
	var gain string
	return askFor("How large a study?", func() effect {
		options := options
		options.Effect, _ = optionalNumber(gain) // The field has checked it.
		return freeKeysWithBar("Simulating", func(study.Progress) (*power.Table, error) { return power.Of(board, options) },
			func(t *power.Table) effect { return all(pop, display("How large a study?", t.Document())) })
	},
		systemField(board, "Take which system as the pilot?", &options.System),
		field("The smallest gain that matters (--effect)", "In bits, such as 0.03. Empty takes the pilot's own.", &gain).
			Validate(validNumber),
		widget.Either("Its calibration (--calibrated)", &options.Calibrated, "As in the pilot", "Assume that it is sound"))
}

func runForecaster(e env) effect {
	var typed, system string
	var replay bool
	options := []huh.Option[string]{huh.NewOption("All of them", "")}
	for _, declared := range e.status.Plan.Forecasting.Declared() {
		options = append(options, huh.NewOption(declared.ID, declared.ID))
	}
	driven, about := e.status.Plan.Forecasting.HasDriver(), "To try one: memaudit forecast example"
	if driven {
		about = "If empty, each system's own driver is used."
	}
	byDrivers := func(command string) bool { return driven && strings.TrimSpace(command) == "" }
	return askFor("Run a forecaster", func() effect {
		run := harness.Options{Systems: splitList(system, ","), Replay: replay}
		if !byDrivers(typed) {
			argv, _ := programCommand(typed) // The field has checked it.
			run.Start = harness.Command(argv)
		}
		return whileTimeStands("Forecasting", func(t *task) (harness.Outcome, error) {
			run.Progress, run.Waiting = t.progress, t.explainPause
			return harness.Run(context.Background(), e.study, run)
		}, func(outcome harness.Outcome) effect {
			return finished(outcome.Summary(), outcome.Warnings...)
		})
	},
		field("Command", "A program that answers tasks in JSON Lines. "+about, &typed).Validate(func(command string) error {
			if byDrivers(command) {
				return nil
			}
			return validCommand("", command)
		}),
		widget.Select("As which system, with its arms?", &system, options...).Height(min(len(options), 4)+1),
		widget.Either("Which tasks?", &replay, "The open ones, sealed", "The past ones, labelled retrospective"))
}
