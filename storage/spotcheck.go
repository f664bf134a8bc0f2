package storage

import (
	"cmp"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Scope chooses the tables that a reader of results depends on.
type Scope int

// The scopes. Both have the plan, and neither has the tables that only feed forecasters or hold evidence files.
const (
	AuditRows Scope = 1 << iota
	ForecastRows
)

func (s Scope) has(t *table) bool {
	switch {
	case slices.Contains([]string{"evidence_parts", "evidence_items", "events", "forecast_notes", "layer_feeds", "layer_hits"}, t.name):
		return false
	case t.erasable:
		return s&ForecastRows != 0
	case slices.Contains(t.layout.Columns, "run"):
		return s&AuditRows != 0
	}
	return true
}

// opsAtOnce bounds the memory of Holds, and is its unit of work for one core.
const opsAtOnce = 4096

// Holds is the part of Verify that a result needs: the whole ledger, and the scope's rows against it.
func (db *DB) Holds(scope Scope) (bool, error) {
	var entries int64
	err := db.Read(func(r *Reader) (err error) {
		entries, err = r.number("SELECT count(*) FROM ledger")
		return err
	})
	if err != nil || entries == 0 {
		return false, err
	}
	var broken atomic.Bool
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	// The first and the last span are open, so that no row lies outside them.
	for after := int64(math.MinInt64); after < math.MaxInt64 && !broken.Load(); {
		span := opSpan{after, max(after, 0) + opsAtOnce}
		if span.through >= entries {
			span.through = math.MaxInt64
		}
		group.Go(func() error {
			c := &Check{hasher: db.names.hasher(), chain: NewChainCheck(db.names.hasher())}
			err := db.Read(func(r *Reader) error { return c.addSpan(r, span, scope) })
			if err != nil || len(c.chain.strays()) > 0 {
				broken.Store(true)
			}
			return err
		})
		after = span.through
	}
	err = group.Wait()
	return !broken.Load(), err
}

// opSpan is the operations after one number, through another.
type opSpan struct{ after, through int64 }

func (s opSpan) of(column string) Filter {
	return Filter{column + " > ? AND " + column + " <= ?", []any{s.after, s.through}}
}

func (c *Check) addSpan(r *Reader, span opSpan, scope Scope) error {
	err := c.addErased(r, span.of("erased_op"))
	for _, t := range tables {
		if scope.has(t) {
			err = cmp.Or(err, r.eachRaw(t, []Filter{span.of("op")}, func(row RawRow) error {
				c.Row(row)
				return nil
			}))
		}
	}
	return cmp.Or(err, r.entries([]Filter{span.of("op")}, "op", func(entry Entry) (err error) {
		// The entry before it lies in another span, or an import was under way.
		if c.chain.previous.Seq != entry.Seq-1 {
			c.chain.previous, err = r.EntryWith("seq", entry.Seq-1)
		}
		return cmp.Or(err, c.addInScope(r, entry, scope))
	}))
}

// addInScope takes the entry's other rows by their stored hashes. An entry with no row in the scope is only a link.
func (c *Check) addInScope(r *Reader, entry Entry, scope Scope) error {
	var others []*table
	concerned := len(c.chain.byOp[entry.Op]) > 0
	for name := range countsOf(entry.RowCounts) {
		if t, err := tableNamed(name); err != nil || scope.has(t) {
			concerned = true
		} else {
			others = append(others, t)
		}
	}
	if !concerned {
		c.chain.addLink(entry)
		return nil
	}
	for _, t := range others {
		err := r.scan(fmt.Sprintf("SELECT op, n, NULL, hash FROM %s WHERE op = ?", t.name), []any{entry.Op}, func(values []Value) error {
			c.chain.AddLeaf(RawRow{t.layout, values}.Leaf())
			return nil
		})
		if err != nil {
			return err
		}
	}
	c.chain.AddEntry(entry)
	return nil
}
