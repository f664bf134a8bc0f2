package endpoint

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"
)

// Connection is an endpoint that is ready to be asked. It is safe for concurrent use.
type Connection struct {
	*Endpoint
	// Keys are all the plan's, any of which a command or a shared server may spell back.
	Keys Keys
	// Limit is how long each request may take.
	Limit time.Duration

	key, folder string
	// schemaless is set once the server has shown that it cannot take a schema.
	schemaless atomic.Bool
}

// Connect reads the key of a battery's account, or with no battery the endpoint's own. It reaches nothing yet, and fails
// only for want of that key. Programs will run in folder, and the keys in the variables of masked are kept out of what comes back.
func (e *Endpoint) Connect(battery, folder string, masked []string) (*Connection, error) {
	variable := e.AccountFor(battery).KeyEnv
	key, ok := keyIn(variable)
	if !ok {
		return nil, fmt.Errorf("the environment variable %s holds no key", variable)
	}
	c := &Connection{Endpoint: e, Keys: Keys{key}, Limit: e.Patience(), key: key, folder: folder}
	for _, variable := range masked {
		if other, _ := keyIn(variable); !slices.Contains(c.Keys, other) {
			c.Keys = append(c.Keys, other)
		}
	}
	return c, nil
}

// broken is the error of a request that ended without a reply, and may have arrived.
func (c *Connection) broken(ctx context.Context, why string) *Error {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return &Error{Symptom: TimedOut, Why: fmt.Sprintf("no reply came within %s", c.Limit)}
	}
	if ctx.Err() != nil {
		return &Error{Symptom: Garbled, Why: "we were interrupted while waiting for the reply"}
	}
	return &Error{Why: why}
}
