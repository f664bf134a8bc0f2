package harness

import (
	"context"
	"errors"
	"fmt"
	"time"

	"memaudit/study/endpoint"
	"memaudit/study/forecasting"
	"memaudit/study/forecasting/records"
)

// call is one request. It runs in a goroutine of its own, and reads only what never changes in its walk.
type call struct {
	question
	walk    *walk
	request []byte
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
