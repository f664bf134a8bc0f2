package harness

import (
	"slices"
	"time"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/forecasting"
)

// question is a task to ask.
type question struct {
	*forecasting.Task
	deadline time.Time
}

// agenda is what one arm has left to answer.
type agenda struct {
	// questions are in the order of their forecast times.
	questions []question
	already   int
	// otherMode counts the unsealed tasks that only a live run, or only a replay, would ask.
	otherMode int
}

func agendaOf(v *study.View, system string, replay bool) (a agenda, err error) {
	state, err := forecasting.Load(v)
	if err != nil {
		return a, err
	}
	observed, err := state.Observations()
	if err != nil {
		return a, err
	}
	sealed := map[int64]bool{}
	err = storage.Each(v.Reader, func(row *storage.Forecast) error {
		sealed[row.Task] = true
		return nil
	}, storage.Is("system", system))
	for _, task := range state.Tasks {
		switch {
		case sealed[task.Number]:
			a.already++
		case task.ForecastTime.After(v.Now):
		case (state.TooLate(task, observed) != "") != replay:
			a.otherMode++
		default:
			a.questions = append(a.questions, question{task, state.Deadline(task)})
		}
	}
	slices.SortStableFunc(a.questions, func(x, y question) int { return x.ForecastTime.Compare(y.ForecastTime) })
	return a, err
}
