package tui

import (
	"context"
	"slices"

	"memaudit/study"
	"memaudit/study/forecasting/pilot"
)

func driveForecasts(e env) effect {
	return freeKeysWithBar("Forecasting", func(progress study.Progress) (pilot.Outcome, error) {
		return pilot.Drive(context.Background(), e.study, pilot.Options{Progress: progress})
	}, func(outcome pilot.Outcome) effect {
		return finished(outcome.Summary(), slices.Concat(outcome.Problems, outcome.Notes)...)
	})
}
