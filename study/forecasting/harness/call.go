package harness

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"time"

	"memaudit/rubric/forecast"
	"memaudit/study/endpoint"
	"memaudit/study/forecasting"
	"memaudit/study/forecasting/records"
	"memaudit/study/text/words"
)

// call is one request. It runs in a goroutine of its own, and reads only what never changes in its walk.
type call struct {
	question
	walk    *walk
	request []byte
	// shown is where the request's evidence and history start.
	shown int
	// pseudonyms are those of the library that the request was made from.
	pseudonyms pseudonyms
	// forecaster is nil for a chat model, and once it has been stopped.
	forecaster Forecaster

	// One of reply, failed and refused is set, unless the run was interrupted.
	reply  *records.Forecast
	failed *failure
	// refused is everyone's failure, and leaves the question to be asked again.
	refused *endpoint.Error
	// fault is the server's failure behind failed, if there is one.
	fault *endpoint.Error

	stderr      string
	took        time.Duration
	usage       endpoint.Usage
	promptBytes int
}

func (c *call) ask(ctx context.Context) {
	l := c.walk.link
	began := time.Now()
	if l.chat != nil {
		l.chat.ask(ctx, c)
	} else {
		c.askForecaster(ctx)
	}
	c.took = time.Since(began)
	if c.failed != nil && c.forecaster != nil {
		// Its next line might answer the wrong task, so it starts afresh.
		c.stderr, c.forecaster = l.keys.Redact(c.forecaster.Stop()), nil
	}
}

func (c *call) askForecaster(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, c.walk.link.timeout)
	defer cancel()
	line, err := c.forecaster.Ask(ctx, c.request)
	switch {
	case err == nil:
		c.reply, c.failed = parseReply(line, c.walk.system.ID, c.Task)
	case errors.Is(ctx.Err(), context.Canceled):
	case errors.Is(err, context.DeadlineExceeded):
		c.failed = &failure{
			forecasting.Hung, fmt.Sprintf("no reply within %s (is its output flushed after each line?)", c.walk.link.timeout),
		}
	case errors.Is(err, endpoint.ErrOversized):
		c.failed = &failure{forecasting.Oversized, err.Error()}
	default:
		c.failed = &failure{forecasting.Crashed, err.Error()}
	}
}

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
