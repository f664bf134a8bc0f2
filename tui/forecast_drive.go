package tui

import (
	"context"
	"slices"

	"memaudit/study/forecasting/daily"
)

func hasSources(e env) bool { return len(e.status.Plan.Forecasting.Sources) > 0 }

func driveForecasts(e env) effect {
	return whileTimeStands("Forecasting", func(t *task) (daily.Outcome, error) {
		return daily.Drive(context.Background(), e.study, daily.Options{Progress: t.progress, Waiting: t.explainPause})
	}, func(outcome daily.Outcome) effect {
		return finished(outcome.Summary(), slices.Concat(outcome.Problems, outcome.Notes)...)
	})
}
