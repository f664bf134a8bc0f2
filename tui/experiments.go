package tui

import (
	"context"
	"fmt"
	"slices"

	"charm.land/huh/v2"

	"memaudit/rubric/forecast"
	"memaudit/study"
	"memaudit/study/forecasting/experiments"
	"memaudit/study/forecasting/harness"
	"memaudit/study/forecasting/power"
	"memaudit/study/forecasting/scoreboard"
)

func questionTitle(index int) string {
	return fmt.Sprintf("%s (%d of %d)", experiments.Questions[index].Title, index+1, len(experiments.Questions))
}

func (f *forecasts) chooseQuestion(e env) effect {
	chosen := f.question
	return ask("Experiments", func() effect {
		f.question = chosen
		f.page.show(f.document(e))
		return pop
	}, func() []*huh.Group {
		var options []huh.Option[int]
		for i, q := range experiments.Questions {
			options = append(options, huh.NewOption(q.Title, i))
		}
		return group(huh.NewSelect[int]().Title("What do you want to know?").Options(options...).Value(&chosen))
	})
}

func (f *forecasts) chooseSystem(e env) effect {
	ranked, id := f.scored().Ranked(), f.chosen().SystemID
	return ask("Systems", func() effect {
		f.system = slices.IndexFunc(ranked, func(s *forecast.SystemResult) bool { return s.SystemID == id })
		f.page.show(f.document(e))
		return pop
	}, func() []*huh.Group {
		return group(systemField(f.scored(), "Which one?", &id).Height(min(len(ranked)+1, e.inside().height)))
	})
}

func systemField(board *scoreboard.Scoreboard, title string, id *string) *huh.Select[string] {
	var ids []string
	for _, system := range board.Ranked() {
		ids = append(ids, system.SystemID)
	}
	return choice(title, ids, id)
}

func compareSystems(board *scoreboard.Scoreboard) effect {
	on, off := board.Ranked()[0].SystemID, board.Ranked()[1].SystemID
	return ask("Compare two systems", func() effect {
		return slowly("Comparing", func(study.Progress) (*experiments.Contrast, error) { return experiments.Compare(board, on, off) },
			func(c *experiments.Contrast) effect { return all(pop, push(newReader("Comparison", c.Document()))) })
	}, func() []*huh.Group {
		return group(systemField(board, "With the memory, or whatever is under test", &on), systemField(board, "Without it", &off))
	})
}

func showPower(board *scoreboard.Scoreboard) effect {
	options := power.Options{System: board.Ranked()[0].SystemID}
	var gain string
	return ask("How large a study?", func() effect {
		options := options
		options.Effect, _ = optionalNumber(gain) // The field has checked it.
		return slowly("Simulating", func(study.Progress) (*power.Table, error) { return power.Of(board, options) },
			func(t *power.Table) effect { return all(pop, push(newReader("How large a study?", t.Document()))) })
	}, func() []*huh.Group {
		return group(
			systemField(board, "Take which system as the pilot?", &options.System),
			field(
				"The smallest gain that matters (--effect)",
				"In bits, such as 0.03. Empty takes the pilot's own.",
				&gain,
			).Validate(
				validNumber,
			),
		)
	})
}

func runForecaster(e env) effect {
	var typed, system string
	var replay bool
	options := []huh.Option[string]{huh.NewOption("All of them", "")}
	for _, declared := range e.status.Plan.Forecasting.Declared() {
		options = append(options, huh.NewOption(declared.ID, declared.ID))
	}
	return ask("Run a forecaster", func() effect {
		argv, _ := programCommand(typed) // The field has checked it.
		run := harness.Options{Systems: splitList(system, ","), Replay: replay, Start: harness.Command(argv)}
		return slowly("Forecasting", func(progress study.Progress) (harness.Outcome, error) {
			run.Progress = progress
			return harness.Run(context.Background(), e.study, run)
		}, func(outcome harness.Outcome) effect {
			return all(closeDialogs, receiptNotice(outcome.Summary(), outcome.Warnings), reload)
		})
	}, func() []*huh.Group {
		return group(
			field(
				"Command",
				"A program that answers tasks in JSON Lines. To try one: memaudit forecast example",
				&typed,
			).Validate(
				validCommand,
			),
			huh.NewSelect[string]().Title(
				"As which system, with its arms?",
			).Options(
				options...).Value(
				&system,
			).Height(
				min(len(options), 4)+1,
			),
			huh.NewSelect[bool]().Title("Which tasks?").Value(&replay).Options(
				huh.NewOption("The open ones, sealed", false), huh.NewOption("The past ones, labelled retrospective", true)),
		)
	})
}
