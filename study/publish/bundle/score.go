package bundle

import (
	"memaudit/study"
	"memaudit/study/forecasting"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/refuse"
)

// Rescored is said of a bundle that is Earlier.
const Rescored = "an earlier release wrote it, and it is scored here by today's method, so its own page may differ"

// Score verifies a bundle, and scores its forecasts against their frozen baselines, as its study would.
func Score(path string, supplied scoreboard.Supplied, progress study.Progress) (board *scoreboard.Scoreboard, err error) {
	err = Read(path, progress, func(opened Opened) (err error) {
		board = opened.Results.Forecasting
		if board == nil {
			return refuse.Because("%s has no forecasts: its study tested only recall", path).Of(refuse.Missing).Hint("open its report.html")
		}
		if supplied != (scoreboard.Supplied{}) {
			if board, err = forecasting.ScoreView(opened.View, supplied, nil, func(float64) {}); err != nil {
				return err
			}
		}
		board.Private = scoreboard.Names{} // A bundle has only the public ids.
		if opened.Earlier {
			board.Warnings = append(board.Warnings, path+": "+Rescored)
		}
		return nil
	})
	return board, err
}
