package storage

import (
	"fmt"
	"math"
	"slices"
	"strings"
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

// Holds is the part of Verify that a result needs: the whole ledger, and the scope's rows against it.
// It keeps only a few thousand operations in memory.
func (db *DB) Holds(scope Scope) (holds bool, err error) {
	const window = 4096
	c := &Check{hasher: db.names.hasher(), chain: NewChainCheck(db.names.hasher())}
	err = db.Read(func(r *Reader) error {
		var loaded int64 = math.MinInt64
		loadThrough := func(op int64) error {
			for _, t := range tables {
				if !scope.has(t) {
					continue
				}
				err := r.eachRaw(t, []Filter{After(loaded), Through(op)}, func(row RawRow) error {
					c.Row(row)
					return nil
				})
				if err != nil {
					return err
				}
			}
			loaded = op
			return nil
		}
		if err := c.addErased(r); err != nil {
			return err
		}
		err := r.EachEntry(func(entry Entry) error {
			if entry.Op > loaded {
				if err := loadThrough(entry.Op + window); err != nil {
					return err
				}
			}
			return c.addInScope(r, entry, scope)
		})
		if err != nil {
			return err
		}
		return loadThrough(math.MaxInt64)
	})
	return len(c.chain.Finish()) == 0, err
}

// addInScope takes the entry's other rows by their stored hashes. An entry with no row in the scope is only a link.
func (c *Check) addInScope(r *Reader, entry Entry, scope Scope) error {
	var others []*table
	concerned := len(c.chain.byOp[entry.Op]) > 0
	for count := range strings.FieldsSeq(entry.RowCounts) {
		name, _, _ := strings.Cut(count, ":")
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
