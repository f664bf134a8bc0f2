package tui

import (
	"context"
	"slices"

	"memaudit/study/forecasting/pilot"
)

func hasSources(e env) bool { return len(e.status.Plan.Forecasting.Sources) > 0 }

func driveForecasts(e env) effect {
	return whileTimeStands("Forecasting", func(t *task) (pilot.Outcome, error) {
		return pilot.Drive(context.Background(), e.study, pilot.Options{Progress: t.progress, Waiting: t.explainPause})
	}, func(outcome pilot.Outcome) effect {
		return finished(outcome.Summary(), slices.Concat(outcome.Problems, outcome.Notes)...)
	})
}
