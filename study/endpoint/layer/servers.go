package layer

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"memaudit/study/endpoint"
)

// fetch asks a server for memories, and also gives its whole answer.
func fetch(ctx context.Context, conn *endpoint.Connection, method, path string, request any, s shape) ([]Memory, []byte, error) {
	body, err := conn.Call(ctx, method, path, request)
	if err != nil {
		return nil, nil, err
	}
	memories, ok := s.read(body, conn.Keys)
	if !ok {
		return nil, nil, conn.Keys.Unexpected(body)
	}
	return memories, body, nil
}

// tell posts something to be stored. A page in place of JSON, or a success that is false, shows that it may not have been.
func tell(ctx context.Context, conn *endpoint.Connection, path string, request any) error {
	body, err := conn.Call(ctx, http.MethodPost, path, request)
	if err == nil && (!gjson.ValidBytes(body) || gjson.GetBytes(body, "success").Type == gjson.False) {
		return conn.Keys.Unexpected(body)
	}
	return err
}

// mem0 is the self-hosted server. It stamps memories by its own clock, which is not the study's, so they are read without a time.
type mem0 struct{ conn *endpoint.Connection }

var mem0Shape = shape{list: "results", text: "memory"}

// mem0Most is the longest list that the server gives.
const mem0Most = 1000

type mem0User struct {
	ID string `json:"user_id"`
}

func (m mem0) Add(ctx context.Context, at Moment, text string) error {
	return tell(ctx, m.conn, "/memories", struct {
		Messages []endpoint.Message `json:"messages"`
		mem0User
	}{[]endpoint.Message{{Speaker: endpoint.User, Content: text}}, mem0User{at.User}})
}

func (m mem0) Search(ctx context.Context, at Moment, query string, limit int) ([]Memory, error) {
	memories, _, err := fetch(ctx, m.conn, http.MethodPost, "/search", struct {
		Query   string   `json:"query"`
		Filters mem0User `json:"filters"`
		Limit   int      `json:"top_k"`
	}{query, mem0User{at.User}, limit}, mem0Shape)
	return memories, err
}

func (m mem0) List(ctx context.Context, at Moment) (Listing, error) {
	path := fmt.Sprintf("/memories?user_id=%s&top_k=%d", url.QueryEscape(at.User), mem0Most)
	memories, body, err := fetch(ctx, m.conn, http.MethodGet, path, nil, mem0Shape)
	return Listing{memories, err == nil && gjson.GetBytes(body, "results.#").Int() < mem0Most}, err
}

func (mem0) Close() {}

// hindsight keeps a bank for each user.
type hindsight struct {
	conn *endpoint.Connection
	// made holds the users whose bank is known to exist.
	made sync.Map
}

// bank gives the path of a user's bank, which it makes if need be.
func (h *hindsight) bank(ctx context.Context, user string) (string, error) {
	path := "/default/banks/" + url.PathEscape(user)
	if _, made := h.made.Load(user); made {
		return path, nil
	}
	if _, err := h.conn.Call(ctx, http.MethodPut, path, struct{}{}); err != nil {
		return "", endpoint.BeforeSending(err)
	}
	h.made.Store(user, true)
	return path, nil
}

func (h *hindsight) Add(ctx context.Context, at Moment, text string) error {
	bank, err := h.bank(ctx, at.User)
	if err != nil {
		return err
	}
	type item struct {
		Content string    `json:"content"`
		Time    time.Time `json:"timestamp"`
	}
	return tell(ctx, h.conn, bank+"/memories", struct {
		Items []item `json:"items"`
		Async bool   `json:"async"`
	}{Items: []item{{text, at.Time}}})
}

// Search cannot pass the limit on: the server goes by tokens.
func (h *hindsight) Search(ctx context.Context, at Moment, query string, _ int) ([]Memory, error) {
	bank, err := h.bank(ctx, at.User)
	if err != nil {
		return nil, err
	}
	memories, _, err := fetch(ctx, h.conn, http.MethodPost, bank+"/memories/recall", struct {
		Query string    `json:"query"`
		Time  time.Time `json:"query_timestamp"`
	}{query, at.Time}, shape{"results", "text", "mentioned_at"})
	return memories, err
}

func (h *hindsight) List(ctx context.Context, at Moment) (all Listing, _ error) {
	const pageSize, mostListed = 500, 50_000
	bank, err := h.bank(ctx, at.User)
	if err != nil {
		return Listing{}, err
	}
	for offset := int64(0); offset < mostListed; {
		path := fmt.Sprintf("%s/memories/list?limit=%d&offset=%d", bank, pageSize, offset)
		page, body, err := fetch(ctx, h.conn, http.MethodGet, path, nil, shape{"items", "text", "mentioned_at"})
		if err != nil {
			return Listing{}, err
		}
		got, total := gjson.GetBytes(body, "items.#").Int(), gjson.GetBytes(body, "total")
		all.Memories, offset = append(all.Memories, page...), offset+got
		all.Complete = total.Type == gjson.Number && offset >= total.Int()
		if all.Complete || got == 0 {
			break
		}
	}
	return all, nil
}

func (*hindsight) Close() {}
