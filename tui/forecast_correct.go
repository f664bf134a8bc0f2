package tui

import (
	"cmp"
	"slices"

	"charm.land/huh/v2"

	"memaudit/study"
	"memaudit/study/forecasting"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/revision"
	"memaudit/study/text/document"
	"memaudit/tui/widget"
)

const correctingOutcome = "Correct an outcome"

func correctOutcome(e env, board *forecasting.Board) effect {
	const olderTask, shown = -1, 12
	var chosen int
	var options []huh.Option[int]
	for i, task := range board.Latest {
		options = append(options, widget.Option(document.Pad(cmp.Or(task.Answer, scoreboard.Unobserved), 11)+board.Name(task), i))
	}
	options = append(options, huh.NewOption("An older task: type its id", olderTask))
	return askFor(correctingOutcome, func() effect {
		if chosen == olderTask {
			return all(pop, correctTypedOutcome(e))
		}
		task := board.Latest[chosen]
		others := slices.DeleteFunc(append(slices.Clone(task.Answers), scoreboard.Unobserved),
			func(answer string) bool { return answer == cmp.Or(task.Answer, scoreboard.Unobserved) })
		var answer string
		return all(pop, askFor(correctingOutcome, func() effect { return proposeOutcome(e, task.TaskID, answer) },
			widget.Pick("What really happened?", others, &answer)))
	}, widget.Select("Of which task? The newest come first.", &chosen, options...).Height(min(len(options), shown)+1))
}

func correctTypedOutcome(e env) effect {
	var task, answer string
	return askFor(correctingOutcome, func() effect { return proposeOutcome(e, task, answer) },
		needed("Of which task?", "Its own id, or the one in the report.", &task),
		needed("What really happened?", "One of the task's answers, or unobserved.", &answer))
}

func proposeOutcome(e env, task, answer string) effect {
	return proposeChange(e, correctingOutcome, func(op *study.Op, why string) (*revision.Change, error) {
		return forecasting.Correct(op, task, answer, why)
	}, nil)
}
