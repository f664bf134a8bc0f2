package storage

import (
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// Entry is one operation in the ledger.
type Entry struct {
	Seq     int64     `json:"seq"`
	Op      int64     `json:"op"`
	At      time.Time `json:"at"`
	Actor   string    `json:"actor"`
	Kind    string    `json:"kind"`
	Subject string    `json:"subject"`
	// RowCounts reads like "records:1 responses:1". It lets Verify say from
	// which table a row has gone.
	RowCounts string `json:"row_counts"`
	RowsRoot  string `json:"rows_root"`
	Previous  string `json:"previous"`
	Hash      string `json:"hash"`
	// Named is set where the actor gave a name of their own. Any other may be a login name.
	Named bool `json:"named,omitempty"`
}

var ledgerLayout = NewLayout("ledger",
	[]string{"seq", "op", "at", "actor", "kind", "subject", "row_counts", "rows_root", "previous", "hash", "named"})

func (e Entry) values() []Value {
	var named Value
	if e.Named {
		named = int64(1)
	}
	return []Value{e.Seq, e.Op, FormatTime(e.At), e.Actor, e.Kind, e.Subject, e.RowCounts, e.RowsRoot, e.Previous, e.Hash, named}
}

// EntryHash hashes an entry as it would any row.
func (h *Hasher) EntryHash(e Entry) string {
	sum := h.Leaf(ledgerLayout, e.values())
	return hex.EncodeToString(sum[:])
}

// entryOf reads what it can of a ledger row. A value of the wrong form becomes
// a zero, which the entry's hash then gives away.
func entryOf(values []Value) Entry {
	var e Entry
	var at string
	e.Seq, _ = values[0].(int64)
	e.Op, _ = values[1].(int64)
	for i, text := range []*string{&at, &e.Actor, &e.Kind, &e.Subject, &e.RowCounts, &e.RowsRoot, &e.Previous, &e.Hash} {
		*text, _ = values[2+i].(string)
	}
	e.Named = values[len(values)-1] != nil
	if len(at) == len(timeLayout) {
		e.At, _ = time.Parse(time.RFC3339, at)
	}
	return e
}

func formatCounts(counts map[string]int) string {
	parts := make([]string, 0, len(counts))
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%s:%d", name, counts[name]))
	}
	return strings.Join(parts, " ")
}

// Head is the latest entry; its Seq is 0 in an empty ledger.
func (r *Reader) Head() (Entry, error) {
	entries, err := r.LatestEntries(1, Page{})
	if err != nil || len(entries) == 0 {
		return Entry{}, err
	}
	return entries[0], nil
}

// LastOp is the greatest operation number in the ledger. It is the head's,
// unless the head is a bulk import that began before other operations.
func (r *Reader) LastOp() (int64, error) {
	return r.number("SELECT coalesce(max(op), 0) FROM ledger")
}

// Page narrows a listing of the ledger.
type Page struct {
	Before int64  // only entries with a smaller Seq, unless 0
	Match  string // only entries with this text in actor, kind or subject
}

// LatestEntries lists up to limit entries, the newest first.
func (r *Reader) LatestEntries(limit int, page Page) ([]Entry, error) {
	var conditions []Filter
	if page.Before > 0 {
		conditions = append(conditions, Filter{"seq < ?", []any{page.Before}})
	}
	if page.Match != "" {
		conditions = append(conditions, Filter{"instr(lower(actor || ' ' || kind || ' ' || subject), lower(?))", []any{page.Match}})
	}
	var entries []Entry
	err := r.entries(conditions, fmt.Sprintf("seq DESC LIMIT %d", limit), func(e Entry) error {
		entries = append(entries, e)
		return nil
	})
	return entries, err
}

// EachEntry visits the matching entries, the oldest first.
func (r *Reader) EachEntry(visit func(Entry) error, filters ...Filter) error {
	return r.entries(filters, "seq", visit)
}

func (r *Reader) entries(filters []Filter, order string, visit func(Entry) error) error {
	condition, args := where(filters)
	query := fmt.Sprintf("SELECT %s FROM ledger %s ORDER BY %s", quoted(ledgerLayout.Columns), condition, order)
	return r.scan(query, args, func(values []Value) error { return visit(entryOf(values)) })
}

// EntriesAfter matches the ledger's entries after the one numbered seq.
func EntriesAfter(seq int64) Filter { return Filter{"seq > ?", []any{seq}} }

// EachActor visits everyone who has an entry, in the order of their first, and says whether they ever gave their own name.
func (r *Reader) EachActor(visit func(name string, named bool)) error {
	return r.scan("SELECT actor, max(named) FROM ledger GROUP BY actor ORDER BY min(seq)", nil, func(values []Value) error {
		visit(fmt.Sprint(values[0]), values[1] != nil)
		return nil
	})
}
