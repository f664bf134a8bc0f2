// Package layer talks to a memory layer: a store that can be told things about a user, searched and listed. It never deletes.
package layer

import (
	"context"
	"strings"
	"time"
	"unicode"

	"github.com/tidwall/gjson"

	"memaudit/study/endpoint"
	"memaudit/study/text/words"
)

// Memory is one thing that a store holds. Its id and time are as the store gave them, if it did.
type Memory struct {
	Text string `json:"text"`
	ID   string `json:"id,omitempty"`
	Time string `json:"time,omitempty"`
}

// Texts leaves out the ids and times.
func Texts(memories []Memory) []string {
	texts := make([]string, len(memories))
	for i, memory := range memories {
		texts[i] = memory.Text
	}
	return texts
}

// Moment says whose memory is meant, and what time it is for them.
type Moment struct {
	User string    `json:"user"`
	Time time.Time `json:"time"`
}

// Listing is what a store holds for one user. Unless it is complete, it proves no absence.
type Listing struct {
	Memories []Memory
	Complete bool
}

// Store is safe for concurrent use. Any error is an *endpoint.Error, and what comes back has the plan's keys masked.
type Store interface {
	// Add returns once the text can be found.
	Add(ctx context.Context, at Moment, text string) error
	// Search gives the best first. A store may give more than limit.
	Search(ctx context.Context, at Moment, query string, limit int) ([]Memory, error)
	List(ctx context.Context, at Moment) (Listing, error)
	Close()
}

// Open reaches nothing yet.
func Open(conn *endpoint.Connection) Store {
	switch conn.Kind {
	case endpoint.Mem0:
		return mem0{conn}
	case endpoint.Hindsight:
		return &hindsight{conn: conn}
	}
	return command{conn.Resident(), conn.Keys}
}

// Budget is how much of a search's results is passed on. It is the same for every layer, so that none wins by returning more.
type Budget struct{ Items, Bytes int }

// Cut keeps the first results. The one that does not fit ends at its last whole word, since half a word could pass for another.
func (b Budget) Cut(results []Memory) []Memory {
	kept, room := []Memory{}, b.Bytes
	for _, memory := range results[:min(len(results), b.Items)] {
		if len(memory.Text) > room {
			if memory.Text = wordsWithin(memory.Text, room); memory.Text != "" {
				kept = append(kept, memory)
			}
			break
		}
		kept, room = append(kept, memory), room-len(memory.Text)
	}
	return kept
}

func wordsWithin(text string, size int) string {
	end := 0
	for at, r := range text {
		if at > size {
			break
		}
		if unicode.IsSpace(r) || words.Unspaced(r) {
			end = at
		}
	}
	return strings.TrimSpace(text[:end])
}

// shape names where a kind of store puts its list of memories, and each one's text and time.
type shape struct{ list, text, time string }

// read is not ok unless the list is there and each entry has a text: a reply of another form must not pass for finding nothing.
func (s shape) read(body []byte, keys endpoint.Keys) (memories []Memory, ok bool) {
	list := gjson.GetBytes(body, s.list)
	if !gjson.ValidBytes(body) || !list.IsArray() {
		return nil, false
	}
	for _, entry := range list.Array() {
		text := entry.Get(s.text)
		if text.Type != gjson.String {
			return nil, false
		}
		if strings.TrimSpace(text.Str) == "" {
			continue
		}
		memory := Memory{Text: keys.Redact(text.Str), ID: keys.Excerpt(entry.Get("id").String())}
		// Nothing but a time may pass outside the budget.
		if when := entry.Get(s.time).String(); len(when) <= longestTime && !strings.ContainsFunc(when, notOfATime) {
			memory.Time = when
		}
		memories = append(memories, memory)
	}
	return memories, true
}

const longestTime = len(time.RFC3339Nano)

func notOfATime(r rune) bool { return !strings.ContainsRune("0123456789-+:./ TZUC", r) }
