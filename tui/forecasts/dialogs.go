package forecasts

import (
	"cmp"
	"slices"
	"strings"

	"charm.land/huh/v2"

	"memaudit/study"
	"memaudit/study/forecasting"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/input/table"
	"memaudit/study/publish"
	"memaudit/study/revision"
	"memaudit/study/text/document"
	"memaudit/tui/dialog"
	"memaudit/tui/shell"
	"memaudit/tui/widget"
)

func ScoreFiles(shell.Env) shell.Effect {
	var files scoreboard.Files
	var supplied scoreboard.Supplied
	return shell.AskFor("Score two files", func() shell.Effect {
		files := files
		files.Forecasts, files.Outcomes = widget.CleanPath(files.Forecasts), widget.CleanPath(files.Outcomes)
		files.Stranger = strings.TrimSpace(files.Stranger)
		supplied := scoreboard.Supplied{R1: strings.TrimSpace(supplied.R1), R2: strings.TrimSpace(supplied.R2)}
		return shell.ReadFile("Scoring", func(o table.Options) (*scoreboard.Scoreboard, error) {
			files.Options = o
			return scoreboard.OfFiles(files, supplied, o.Progress)
		},
			func(board *scoreboard.Scoreboard) shell.Effect {
				scored := &Screen{files: &files}
				scored.scores.Value = &publish.Results{Forecasting: board}
				scored.page.Show(scored.document(shell.Env{}))
				return shell.All(shell.CloseDialogs, shell.Push(scored), shell.ReceiptNotice("Scored.", board.Warnings))
			})
	},
		shell.PathField("Forecasts: CSV, xlsx or JSON Lines", "", &files.Forecasts),
		shell.PathField("Outcomes", "", &files.Outcomes),
		shell.Field("A system to use as the crowd baseline (optional)", "", &supplied.R1),
		shell.Field("A system to use as the routine baseline (optional)", "", &supplied.R2),
		shell.Field("A system to use as everyone's stranger arm (optional)", "", &files.Stranger))
}

func showTarget(board *scoreboard.Scoreboard) shell.Effect {
	return shell.AskText("One person", "Their participant_id", "", func(id string) shell.Effect {
		return shell.HoldKeys(func() ([]scoreboard.TargetScores, error) { return board.Target(id) },
			func(scores []scoreboard.TargetScores) shell.Effect {
				return shell.All(shell.Pop, shell.Display(id, scoreboard.TargetDocument(scores)))
			})
	})
}

func savePerTask(board *scoreboard.Scoreboard) shell.Effect {
	return shell.AskPath("Save each forecast's score", "Save as", "It names the participants, so keep it private.", "per-task.csv",
		func(path string) shell.Effect {
			return shell.All(shell.Pop, shell.FreeKeys("Saving", func(*shell.Task) (shell.Effect, error) {
				return shell.Succeed("Saved %s.", path), study.WriteNewFile(path, board.PerTask(true).WriteCSV)
			}, shell.Itself))
		})
}

func withdraw(e shell.Env) shell.Effect {
	return shell.AskText("Withdraw a participant", "Their participant_id", "", func(id string) shell.Effect {
		withdrawal := forecasting.ProposeWithdrawal(e.Study, id, false)
		return shell.Propose("Withdraw a participant", "erase", withdrawal, func(erased forecasting.Erased) shell.Effect {
			if len(erased.LayerUsers) > 0 {
				return shell.All(shell.CloseForms, shell.Push(newLeftInLayers(erased)), shell.Reload)
			}
			return shell.All(shell.CloseForms, shell.ReceiptNotice(erased.Summary(), nil), shell.Reload)
		})
	})
}

func finishWithdrawal(e shell.Env) shell.Effect {
	scrub := shell.FreeKeys("Cleaning up", func(*shell.Task) (shell.Effect, error) {
		return shell.Finished("Rebuilt the file, and purged the automatic backups."), e.Study.Scrub()
	}, shell.Itself)
	question := document.Text(document.Warning,
		"Rebuild the file and purge its automatic backups, so that none holds a participant who withdrew? This cannot be undone.")
	return shell.Confirm("Finish a withdrawal's clean-up", question, "clean up", shell.All(shell.Pop, scrub))
}

const correctingOutcome = "Correct an outcome"

func correctOutcome(e shell.Env, board *forecasting.Board) shell.Effect {
	const olderTask, shown = -1, 12
	var chosen int
	var options []huh.Option[int]
	for i, task := range board.Latest {
		options = append(options, widget.Option(document.Pad(cmp.Or(task.Answer, scoreboard.Unobserved), 11)+board.Name(task), i))
	}
	options = append(options, huh.NewOption("An older task: type its id", olderTask))
	return shell.AskFor(correctingOutcome, func() shell.Effect {
		if chosen == olderTask {
			return shell.All(shell.Pop, correctTypedOutcome(e))
		}
		task := board.Latest[chosen]
		others := slices.DeleteFunc(append(slices.Clone(task.Answers), scoreboard.Unobserved),
			func(answer string) bool { return answer == cmp.Or(task.Answer, scoreboard.Unobserved) })
		var answer string
		return shell.All(shell.Pop, shell.AskFor(correctingOutcome, func() shell.Effect { return proposeOutcome(e, task.TaskID, answer) },
			widget.Pick("What really happened?", others, &answer)))
	}, widget.Select("Of which task? The newest come first.", &chosen, options...).Height(min(len(options), shown)+1))
}

func correctTypedOutcome(e shell.Env) shell.Effect {
	var task, answer string
	return shell.AskFor(correctingOutcome, func() shell.Effect { return proposeOutcome(e, task, answer) },
		shell.Needed("Of which task?", "Its own id, or the one in the report.", &task),
		shell.Needed("What really happened?", "One of the task's answers, or unobserved.", &answer))
}

func proposeOutcome(e shell.Env, task, answer string) shell.Effect {
	return dialog.ProposeChange(e, correctingOutcome, func(op *study.Op, why string) (*revision.Change, error) {
		return forecasting.Correct(op, task, answer, why)
	}, nil)
}
