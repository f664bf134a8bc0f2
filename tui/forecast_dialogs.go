package tui

import (
	"strings"

	"memaudit/study"
	"memaudit/study/forecasting"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/input/table"
	"memaudit/study/publish"
	"memaudit/tui/widget"
)

func scoreFiles(env) effect {
	var files scoreboard.Files
	var supplied scoreboard.Supplied
	return askFor("Score two files", func() effect {
		files := files
		files.Forecasts, files.Outcomes = widget.CleanPath(files.Forecasts), widget.CleanPath(files.Outcomes)
		supplied := scoreboard.Supplied{R1: strings.TrimSpace(supplied.R1), R2: strings.TrimSpace(supplied.R2)}
		return freeKeysToReadFile("Scoring", func(o table.Options) (*scoreboard.Scoreboard, error) {
			files.Options = o
			return scoreboard.OfFiles(files, supplied, o.Progress)
		},
			func(board *scoreboard.Scoreboard) effect {
				scored := &forecasts{files: &files}
				scored.scores.value = &publish.Results{Forecasting: board}
				scored.page.Show(scored.document(env{}))
				return all(closeDialogs, push(scored), receiptNotice("Scored.", board.Warnings))
			})
	},
		pathField("Forecasts: CSV, xlsx or JSON Lines", "", &files.Forecasts),
		pathField("Outcomes", "", &files.Outcomes),
		field("A system to use as the crowd baseline (optional)", "", &supplied.R1),
		field("A system to use as the routine baseline (optional)", "", &supplied.R2))
}

func showTarget(board *scoreboard.Scoreboard) effect {
	return askText("One person", "Their participant_id", "", func(id string) effect {
		return holdKeys(func() ([]scoreboard.TargetScores, error) { return board.Target(id) },
			func(scores []scoreboard.TargetScores) effect {
				return all(pop, display(id, scoreboard.TargetDocument(scores)))
			})
	})
}

func savePerTask(board *scoreboard.Scoreboard) effect {
	return askPath("Save each forecast's score", "Save as", "It names the participants, so keep it private.", "per-task.csv",
		func(path string) effect {
			return all(pop, freeKeysWithBar("Saving", func(study.Progress) (effect, error) {
				return succeed("Saved %s.", path), study.WriteNewFile(path, board.PerTask(true).WriteCSV)
			}, itself))
		})
}

func withdraw(e env) effect {
	return askText("Withdraw a participant", "Their participant_id", "", func(id string) effect {
		return propose("Withdraw a participant", "erase", forecasting.ProposeWithdrawal(e.study, id), func(erased forecasting.Erased) effect {
			return all(closeForms, succeed("%s", erased.Summary()), reload)
		})
	})
}
