package storage

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
)

// Verification is what Verify saw.
type Verification struct {
	Head     Entry
	Rows     int
	Findings []Finding
	// Notes are oddities that change no result.
	Notes []string
}

// Verify recomputes every hash from the stored rows. It tells progress, unless
// that is nil, how much is done, from 0 to 1.
func (db *DB) Verify(progress func(done float64)) (Verification, error) {
	c := db.StartCheck()
	err := db.Read(func(r *Reader) error {
		if err := c.checkSchema(r); err != nil {
			return err
		}
		if err := c.checkRows(r, progress); err != nil {
			return err
		}
		return c.Ledger(r, func(Entry) error { return nil })
	})
	return c.conclude(err)
}

// Check is a verification under way.
type Check struct {
	Verification
	hasher       *Hasher
	chain        *ChainCheck
	pageFindings func() []Finding
}

// StartCheck is Verify for a caller that reads every row anyway: it gives each to Row, and then calls Ledger and Passes.
func (db *DB) StartCheck() *Check {
	// SQLite's own check of pages and indexes runs beside ours, on the other core.
	c := &Check{hasher: db.names.hasher(), chain: NewChainCheck(db.names.hasher()), pageFindings: sync.OnceValue(db.checkPages)}
	go c.pageFindings()
	return c
}

// Row holds a stored row against its hash.
func (c *Check) Row(row RawRow) {
	c.Rows++
	if !row.Matches(c.hasher) {
		c.chain.Report(row.Place(), "the row was edited or added: it does not match its hash")
	}
	c.chain.AddLeaf(row.Leaf())
}

// Passes ends the check. Verify says what is wrong with a study that does not pass.
func (c *Check) Passes(r *Reader) bool {
	v, err := c.conclude(c.checkSchema(r))
	return err == nil && len(v.Findings) == 0
}

func (c *Check) conclude(err error) (Verification, error) {
	c.Findings = c.pageFindings()
	if errors.Is(err, ErrDamaged) {
		c.Findings = append(c.Findings, Finding{"file", err.Error()})
		return c.Verification, nil
	}
	c.Findings = append(c.Findings, c.chain.Finish()...)
	return c.Verification, err
}

func (db *DB) checkPages() (findings []Finding) {
	err := db.Read(func(r *Reader) error {
		return r.scan("PRAGMA integrity_check(20)", nil, func(values []Value) error {
			if values[0] != "ok" {
				findings = append(findings, Finding{"file", fmt.Sprint(values[0])})
			}
			return nil
		})
	})
	if err != nil {
		findings = append(findings, Finding{"file", err.Error()})
	}
	return findings
}

type schemaObject struct{ kind, sql string }

func readSchema(r *Reader) (map[string]schemaObject, error) {
	objects := map[string]schemaObject{}
	err := r.scan("SELECT name, type, sql FROM sqlite_schema WHERE name NOT LIKE 'sqlite_%'", nil, func(values []Value) error {
		objects[fmt.Sprint(values[0])] = schemaObject{fmt.Sprint(values[1]), fmt.Sprint(values[2])}
		return nil
	})
	return objects, err
}

// checkSchema compares the file with a fresh one: a changed view would show an
// analyst other figures with every row intact.
func (c *Check) checkSchema(r *Reader) error {
	fresh, err := blankStudy()
	if err != nil {
		return err
	}
	found, err := readSchema(r)
	if err != nil {
		return err
	}
	lostGuards := 0
	for _, name := range slices.Sorted(maps.Keys(fresh.schema)) {
		want := fresh.schema[name]
		switch got, ok := found[name]; {
		case got == want:
		case want.kind == "trigger":
			lostGuards++
		case !ok && want.kind == "table":
			return fmt.Errorf("%w: table %s was removed", ErrDamaged, name)
		default:
			c.chain.Report(want.kind+" "+name, "its definition was changed or removed")
		}
	}
	if lostGuards > 0 {
		c.Notes = append(c.Notes, fmt.Sprintf("%d of the triggers that keep the tables append-only were changed or removed", lostGuards))
	}
	return nil
}

func (c *Check) checkRows(r *Reader, progress func(float64)) error {
	total := int64(1)
	for _, t := range tables {
		rows, err := r.number("SELECT coalesce(max(rowid), 0) FROM " + t.name)
		if err != nil {
			return err
		}
		total += rows
	}
	for _, t := range tables {
		err := r.eachRaw(t, nil, func(row RawRow) error {
			c.Row(row)
			if c.Rows%4096 == 0 && progress != nil {
				progress(float64(c.Rows) / float64(total))
			}
			return nil
		})
		if errors.Is(explain(err), ErrDamaged) {
			return err
		} else if err != nil {
			c.chain.Report("table "+t.name, "it cannot be read: %v", err)
		}
	}
	return nil
}

func (c *Check) addErased(r *Reader, only ...Filter) error {
	return Each(r, func(erasure *Erasure) error {
		c.chain.AddLeaf(erasure.Leaf())
		return nil
	}, only...)
}

// Ledger holds the rows so far against every entry, and hands each entry on.
func (c *Check) Ledger(r *Reader, visit func(Entry) error) error {
	return cmp.Or(
		c.addErased(r),
		r.scan("SELECT op, op IN (SELECT op FROM ledger) FROM staging", nil, func(values []Value) error {
			if values[1] == int64(1) {
				c.chain.Report(fmt.Sprintf("table staging, row %v", values[0]), "the row was added: it hides an operation of the ledger")
			} else {
				c.Notes = append(c.Notes, "an import is under way or was interrupted; its rows count for nothing")
			}
			return nil
		}),
		r.EachEntry(func(entry Entry) error {
			c.chain.AddEntry(entry)
			c.Head = entry
			return visit(entry)
		}),
	)
}
