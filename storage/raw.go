package storage

import (
	"cmp"
	"fmt"
	"slices"
)

// RawRow is a row as stored, with its salt and hash: what a hash is checked from.
type RawRow struct {
	Layout *Layout
	Values []Value
}

// Value gives one column, nil if the table has no such column.
func (row RawRow) Value(column string) Value {
	at := slices.Index(row.Layout.Columns, column)
	if at < 0 {
		return nil
	}
	if shown, ok := row.Values[at].(unveiled); ok {
		return shown.value
	}
	return row.Values[at]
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
	if run, item := row.Value("run"), row.Value("item"); !IsEmpty(run) && item != nil {
		return fmt.Sprintf(" (%v/%v)", run, item)
	}
	return ""
}

func (r *Reader) eachRaw(t *table, filters []Filter, visit func(RawRow) error) error {
	condition, args := t.visible(filters)
	// Both are the order written, and neither needs a sort: a filter is mostly on op, which has an index.
	order := "rowid"
	if len(filters) > 0 {
		order = "op, n"
	}
	query := fmt.Sprintf("SELECT %s FROM %s %s ORDER BY %s", quoted(t.layout.Columns), t.name, condition, order)
	return r.scan(query, args, func(values []Value) error { return visit(RawRow{t.layout, values}) })
}

// Leaf is the hash that stands in for the erased row.
func (e *Erasure) Leaf() Leaf {
	leaf := Leaf{Stamp: Stamp{e.ErasedOp, e.ErasedN}, Table: e.Table}
	copy(leaf.Hash[:], e.Hash)
	return leaf
}

// Leaves gives the hashes of an operation's rows in order, those of erased rows included.
func (r *Reader) Leaves(op int64) ([]Hash, error) {
	var leaves []Leaf
	err := Each(r, func(erasure *Erasure) error {
		leaves = append(leaves, erasure.Leaf())
		return nil
	}, Is("erased_op", op))
	for _, t := range tables {
		err = cmp.Or(err, r.eachRaw(t, []Filter{Is("op", op)}, func(row RawRow) error {
			leaves = append(leaves, row.Leaf())
			return nil
		}))
	}
	slices.SortFunc(leaves, func(a, b Leaf) int { return cmp.Compare(a.N, b.N) })
	hashes := make([]Hash, len(leaves))
	for i, leaf := range leaves {
		hashes[i] = leaf.Hash
	}
	return hashes, err
}
