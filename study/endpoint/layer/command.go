package layer

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/tidwall/gjson"

	"memaudit/study/endpoint"
)

// command is a program that stays running, and speaks JSON Lines.
type command struct {
	*endpoint.Resident
	keys endpoint.Keys
}

type request struct {
	Op string `json:"op"`
	Moment
	Text  string `json:"text,omitempty"`
	Query string `json:"query,omitempty"`
	Limit int    `json:"limit,omitempty"`
}

func (c command) ask(ctx context.Context, r request) (found Listing, _ error) {
	var excused *endpoint.Error
	err := c.Ask(ctx, r, func(line []byte) bool {
		var reply *struct {
			endpoint.Excuse
			Unsupported bool `json:"unsupported"`
		}
		if json.Unmarshal(line, &reply) != nil || reply == nil {
			return false
		}
		found.Memories, found.Complete = shape{"memories", "text", "time"}.read(line, c.keys)
		excused = reply.Failure(c.keys, len(found.Memories) > 0)
		if reply.Unsupported {
			found = Listing{}
			return r.Op == "list"
		}
		return excused != nil || found.Complete || r.Op == "add" && saysNothing(line)
	})
	if excused != nil {
		return Listing{}, excused
	}
	if failed, ok := errors.AsType[*endpoint.Error](err); ok && failed.Symptom == endpoint.Garbled && ctx.Err() == nil {
		failed.Why += `; an add is answered by {}, a search or a list by {"memories": [{"text": …}]}, and all else belongs on standard error`
	}
	return found, err
}

// saysNothing tells the reply to an add from a log in JSON, after which each reply would be taken for the next request's.
func saysNothing(object []byte) bool {
	return !slices.ContainsFunc(gjson.GetBytes(object, "@keys").Array(), func(key gjson.Result) bool {
		return !slices.Contains([]string{"memories", "unsupported", "error", "hold", "retry_after"}, key.Str)
	})
}

func (c command) Add(ctx context.Context, at Moment, text string) error {
	_, err := c.ask(ctx, request{Op: "add", Moment: at, Text: text})
	return err
}

func (c command) Search(ctx context.Context, at Moment, query string, limit int) ([]Memory, error) {
	found, err := c.ask(ctx, request{Op: "search", Moment: at, Query: query, Limit: limit})
	return found.Memories, err
}

func (c command) List(ctx context.Context, at Moment) (Listing, error) {
	return c.ask(ctx, request{Op: "list", Moment: at})
}
