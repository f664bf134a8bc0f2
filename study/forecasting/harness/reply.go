package harness

import (
	"encoding/json"
	"fmt"
	"math"

	"memaudit/rubric/forecast"
	"memaudit/study/forecasting"
	"memaudit/study/forecasting/records"
	"memaudit/study/text/words"
)

// failure is why a task got no forecast. Its detail is logged, so it never quotes the forecaster.
type failure struct {
	cause  forecasting.Cause
	detail string
}

func malformed(format string, args ...any) *failure {
	return &failure{forecasting.Malformed, fmt.Sprintf(format, args...)}
}

func parseReply(line []byte, system string, task *forecasting.Task) (*records.Forecast, *failure) {
	var reply struct {
		TaskID        string              `json:"task_id"`
		Probabilities map[string]*float64 `json:"probabilities"`
		Abstain       bool                `json:"abstain"`
	}
	f := &records.Forecast{SystemID: system, TaskID: task.Detail.TaskID, Tier: forecast.NoTier}
	switch err := json.Unmarshal(line, &reply); {
	case err != nil:
		return nil, malformed(`the reply is not one line of JSON like {"task_id": "…", "probabilities": {"ANSWER": 0.5, …}}; print anything else to standard error`)
	case reply.TaskID != f.TaskID:
		return nil, malformed("the reply does not have the request's task_id")
	case reply.Abstain && len(reply.Probabilities) > 0:
		return nil, malformed("the reply both abstains and gives probabilities")
	case reply.Abstain:
		f.Abstain = true
		return f, nil
	}
	return withProbabilities(f, task, reply.Probabilities, 0)
}

// withProbabilities completes a forecast. A sum within rounding of 1 is scaled to 1.
func withProbabilities(
	f *records.Forecast, task *forecasting.Task, given map[string]*float64, rounding float64,
) (*records.Forecast, *failure) {
	sum := 0.0
	for _, answer := range task.Answers {
		p := given[answer]
		if p == nil || len(given) != len(task.Answers) {
			return nil, malformed("the reply needs a probability for each of %s, and no other", words.List(task.Answers))
		}
		f.P = append(f.P, *p)
		sum += *p
	}
	if math.Abs(sum-1) < rounding {
		for i := range f.P {
			f.P[i] /= sum
		}
	}
	f.Answers = task.Answers
	if err := records.CheckProbabilities(f.Answers, f.P); err != nil {
		return nil, malformed("%v", err)
	}
	return f, nil
}
