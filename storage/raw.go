package storage

import (
	"fmt"
	"slices"
)

// RawRow is a row as stored, with its salt and hash: what a hash is checked from.
type RawRow struct {
	Layout Layout
	Values []Value
}

// Value gives one column, nil if the table has no such column.
func (row RawRow) Value(column string) Value {
	if at := slices.Index(row.Layout.Columns, column); at >= 0 {
		return row.Values[at]
	}
	return nil
}

func (row RawRow) storedHash() []byte {
	hash, _ := row.Values[hashColumn].([]byte)
	return hash
}

// Leaf gives the row's place and its stored hash.
func (row RawRow) Leaf() Leaf {
	leaf := Leaf{Table: row.Layout.Table}
	leaf.Op, _ = row.Values[opColumn].(int64)
	leaf.N, _ = row.Values[nColumn].(int64)
	copy(leaf.Hash[:], row.storedHash())
	return leaf
}

// about says which cell a row concerns, where it concerns one.
func (row RawRow) about() string {
	if run, item := row.Value("run"), row.Value("item"); run != nil && item != nil {
		return fmt.Sprintf(" (%v/%v)", run, item)
	}
	return ""
}

func (r *Reader) eachRaw(t *table, filters []Filter, visit func(RawRow) error) error {
	condition, args := t.visible(filters)
	query := fmt.Sprintf("SELECT %s FROM %s %s ORDER BY rowid", quoted(t.layout.Columns), t.name, condition)
	return r.scan(query, args, func(values []Value) error { return visit(RawRow{t.layout, values}) })
}

// EachErasedLeaf visits the hashes that stand in for erased rows.
func (r *Reader) EachErasedLeaf(visit func(Leaf)) error {
	return Each(r, func(erasure *Erasure) error {
		leaf := Leaf{Stamp: Stamp{erasure.ErasedOp, erasure.ErasedN}, Table: erasure.Table}
		copy(leaf.Hash[:], erasure.Hash)
		visit(leaf)
		return nil
	})
}
