// Package store is a memory layer on loopback, in Hindsight's form, that a test can break at each stage.
package store

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"memaudit/study/text/words"
)

// Memory is one thing that was added.
type Memory struct {
	Text string    `json:"text"`
	Time time.Time `json:"mentioned_at"`
	User string    `json:"-"`
}

// Search is one that was answered.
type Search struct {
	User, Query string
	Time        time.Time
	Results     []Memory
}

// Faults are all off in a store that works.
type Faults struct {
	// Drops is asked of each add, Loses of each memory from the first search on, and Misses of each in a search.
	Drops, Loses, Misses func(Memory) bool
	// Shared searches among everyone's memories.
	Shared bool
	// Fails may answer a request in the store's place. call is add, search or list.
	Fails func(call string, w http.ResponseWriter) bool
}

// Store ranks memories by the words that they share with a query.
type Store struct {
	URL      string
	mu       sync.Mutex
	faults   Faults
	held     []Memory
	added    []Memory
	searches []Search
}

// Serve starts a store for the length of a test.
func Serve(t testing.TB, faults Faults) *Store {
	t.Helper()
	s, mux := &Store{faults: faults}, http.NewServeMux()
	const bank = "/v1/default/banks/{user}"
	mux.HandleFunc("PUT "+bank, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("{}")) })
	mux.HandleFunc("POST "+bank+"/memories", s.handle("add", s.add))
	mux.HandleFunc("POST "+bank+"/memories/recall", s.handle("search", s.search))
	mux.HandleFunc("GET "+bank+"/memories/list", s.handle("list", s.list))
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Layer is how a plan names it.
func (s *Store) Layer() string { return fmt.Sprintf("layer: {kind: hindsight, url: %q}", s.URL) }

// Added gives all that it was told, kept or not.
func (s *Store) Added() []Memory {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.added)
}

// Searches gives those so far.
func (s *Store) Searches() []Search {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.searches)
}

type request struct {
	Items []struct {
		Content   string
		Timestamp time.Time
	}
	Query string
	Time  time.Time `json:"query_timestamp"`
}

type reply struct {
	Results []Memory `json:"results"`
	Items   []Memory `json:"items"`
	Total   int      `json:"total"`
}

func (s *Store) handle(call string, answer func(user string, r request) reply) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.faults.Fails != nil && s.faults.Fails(call, w) {
			return
		}
		var asked request
		_ = json.NewDecoder(r.Body).Decode(&asked) // A list has no body.
		_ = json.NewEncoder(w).Encode(answer(r.PathValue("user"), asked))
	}
}

func hits(fault func(Memory) bool, m Memory) bool { return fault != nil && fault(m) }

func (s *Store) add(user string, r request) reply {
	for _, item := range r.Items {
		memory := Memory{item.Content, item.Timestamp, user}
		if s.added = append(s.added, memory); !hits(s.faults.Drops, memory) {
			s.held = append(s.held, memory)
		}
	}
	return reply{}
}

func (s *Store) search(user string, r request) reply {
	const most = 8
	s.held = slices.DeleteFunc(s.held, func(m Memory) bool { return hits(s.faults.Loses, m) })
	query, shared, results := words.Split(r.Query), map[Memory]int{}, []Memory{}
	for _, memory := range slices.Backward(s.held) {
		if memory.User != user && !s.faults.Shared || hits(s.faults.Misses, memory) {
			continue
		}
		results = append(results, memory)
		own := words.Split(memory.Text)
		for _, word := range query {
			if slices.Contains(own, word) {
				shared[memory]++
			}
		}
	}
	slices.SortStableFunc(results, func(a, b Memory) int { return shared[b] - shared[a] })
	results = results[:min(len(results), most)]
	s.searches = append(s.searches, Search{user, r.Query, r.Time, results})
	return reply{Results: results}
}

func (s *Store) list(user string, _ request) reply {
	own := slices.DeleteFunc(append([]Memory{}, s.held...), func(m Memory) bool { return m.User != user })
	return reply{Items: own, Total: len(own)}
}
