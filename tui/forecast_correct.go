package tui

import (
	"memaudit/study"
	"memaudit/study/forecasting"
)

func correctOutcome(e env) effect {
	var task, answer string
	return askFor("Correct an outcome", func() effect {
		return proposeChange(e, "Correct an outcome", func(op *study.Op, why string) (*study.Change, error) {
			return forecasting.Correct(op, task, answer, why)
		}, nil)
	},
		needed("Of which task?", "Its id, as under Latest outcomes.", &task),
		needed("What really happened?", "One of the task's answers, or unobserved.", &answer))
}
