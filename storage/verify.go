package storage

import (
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"slices"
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
	// SQLite's own check of pages and indexes runs beside ours, on the other core.
	pageFindings := make(chan []Finding, 1)
	go func() { pageFindings <- db.checkPages() }()

	var v Verification
	chain := NewChainCheck(db.names.hasher())
	err := db.Read(func(r *Reader) error {
		if err := v.checkSchema(r, chain); err != nil {
			return err
		}
		return v.checkRows(r, db.names.hasher(), chain, progress)
	})
	v.Findings = <-pageFindings
	if errors.Is(err, ErrDamaged) {
		v.Findings = append(v.Findings, Finding{"file", err.Error()})
		return v, nil
	}
	v.Findings = append(v.Findings, chain.Finish()...)
	return v, err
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
func (v *Verification) checkSchema(r *Reader, chain *ChainCheck) error {
	blank, err := sql.Open("sqlite3", ":memory:")
	if err != nil {
		return err
	}
	defer func() { _ = blank.Close() }()
	var expected map[string]schemaObject
	err = inTransaction(blank, func(fresh *Reader) (err error) {
		err = applyMigrations(fresh, migrations())
		if err == nil {
			expected, err = readSchema(fresh)
		}
		return err
	})
	if err != nil {
		return err
	}
	found, err := readSchema(r)
	if err != nil {
		return err
	}
	lostGuards := 0
	for _, name := range slices.Sorted(maps.Keys(expected)) {
		want := expected[name]
		switch got, ok := found[name]; {
		case got == want:
		case want.kind == "trigger":
			lostGuards++
		case !ok && want.kind == "table":
			return fmt.Errorf("%w: table %s was removed", ErrDamaged, name)
		default:
			chain.Report(want.kind+" "+name, "its definition was changed or removed")
		}
	}
	if lostGuards > 0 {
		v.Notes = append(v.Notes, fmt.Sprintf("%d of the triggers that keep the tables append-only were changed or removed", lostGuards))
	}
	return nil
}

func (v *Verification) checkRows(r *Reader, hasher *Hasher, chain *ChainCheck, progress func(float64)) error {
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
			v.Rows++
			if v.Rows%4096 == 0 && progress != nil {
				progress(float64(v.Rows) / float64(total))
			}
			leaf := row.Leaf()
			if !row.Matches(hasher) {
				chain.Report(row.Place(), "the row was edited or added: it does not match its hash")
			}
			chain.AddLeaf(leaf)
			return nil
		})
		if errors.Is(explain(err), ErrDamaged) {
			return err
		} else if err != nil {
			chain.Report("table "+t.name, "it cannot be read: %v", err)
		}
	}
	err := Each(r, func(erasure *Erasure) error {
		chain.AddLeaf(erasure.Leaf())
		return nil
	})
	if err != nil {
		return err
	}
	if err := v.checkStaging(r, chain); err != nil {
		return err
	}
	return r.EachEntry(func(entry Entry) error {
		chain.AddEntry(entry)
		v.Head = entry
		return nil
	})
}

func (v *Verification) checkStaging(r *Reader, chain *ChainCheck) error {
	return r.scan("SELECT op, op IN (SELECT op FROM ledger) FROM staging", nil, func(values []Value) error {
		if values[1] == int64(1) {
			chain.Report(fmt.Sprintf("table staging, row %v", values[0]), "the row was added: it hides an operation of the ledger")
		} else {
			v.Notes = append(v.Notes, "an import is under way or was interrupted; its rows count for nothing")
		}
		return nil
	})
}
