package storage

import (
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"

	"memaudit/storage/scratch"
)

// Person is whom to erase from a copy. The copy may know them by another pseudonym, or have lost the row that names them.
type Person struct {
	ParticipantID string
	// Target is their pseudonym in the study, if they are in it.
	Target string
}

// TryErasingFromCopy gives what EraseFromCopy would, and leaves the copy as it is.
func TryErasingFromCopy(path string, who Person) (rows int, err error) {
	folder, err := scratch.Folder("", "memaudit-")
	if err != nil {
		return 0, fmt.Errorf("%w (%w)", ErrFull, err)
	}
	defer func() { _ = scratch.Remove(folder) }()
	trial := filepath.Join(folder, "copy.study")
	if err := Snapshot(path, trial); err != nil {
		return 0, err
	}
	return EraseFromCopy(trial, who)
}

// EraseFromCopy deletes a person's rows from a damaged copy, and rebuilds it as one file. It goes by the
// copy's own schema, which may be of any format or lack parts, and neither migrates it nor adds to its ledger.
func EraseFromCopy(path string, who Person) (rows int, err error) {
	options := url.Values{"mode": {"rw"}, "_txlock": {"immediate"}, "_busy_timeout": {"5000"}, "_secure_delete": {"on"}}
	pool, err := (&DB{path: path}).pool(options)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, pool.Close()) }()
	pool.SetMaxOpenConns(1)
	err = inTransaction(pool, func(r *Reader) error {
		return withoutTriggers(r, func() (err error) {
			rows, err = deletePerson(r, who)
			return err
		})
	})
	if err != nil {
		return 0, err
	}
	// Leaving WAL mode folds the log in and removes it, or fails if someone has the copy open.
	_, err = pool.Exec("PRAGMA journal_mode = DELETE; VACUUM")
	return rows, explain(err)
}

func withoutTriggers(r *Reader, work func() error) error {
	schema, err := readSchema(r)
	if err != nil {
		return err
	}
	var dropped []string
	for name, object := range schema {
		if object.kind == "trigger" {
			dropped = append(dropped, object.sql)
			err = errors.Join(err, r.exec("DROP TRIGGER "+quoted([]string{name})))
		}
	}
	if err := errors.Join(err, work()); err != nil {
		return err
	}
	for _, definition := range dropped {
		err = errors.Join(err, r.exec(definition))
	}
	return err
}

func deletePerson(r *Reader, who Person) (rows int, err error) {
	names, err := r.texts("SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' AND c.name = ?", targetColumn)
	if err != nil {
		return 0, err
	}
	var pseudonyms []string
	if slices.Contains(names, TableOf[Target]()) {
		pseudonyms, err = r.texts("SELECT target FROM targets WHERE participant_id = ?", who.ParticipantID)
		if err != nil {
			return 0, err
		}
	}
	if who.Target != "" {
		pseudonyms = append(pseudonyms, who.Target)
	}
	stages, err := r.number("SELECT count(*) FROM sqlite_schema WHERE name = 'staging'")
	if err != nil {
		return 0, err
	}
	for _, name := range names {
		// Staged rows may name a person under a pseudonym that was never committed.
		if stages > 0 {
			if err := r.exec(fmt.Sprintf("DELETE FROM %s WHERE op IN (SELECT op FROM staging)", quoted([]string{name}))); err != nil {
				return 0, err
			}
		}
		for _, pseudonym := range pseudonyms {
			if err := r.exec(fmt.Sprintf("DELETE FROM %s WHERE %s = ?", quoted([]string{name}), targetColumn), pseudonym); err != nil {
				return 0, err
			}
			deleted, err := r.number("SELECT changes()")
			if err != nil {
				return 0, err
			}
			rows += int(deleted)
		}
	}
	return rows, nil
}

// texts runs a query that gives one column of text.
func (r *Reader) texts(query string, args ...any) (texts []string, err error) {
	err = r.scan(query, args, func(values []Value) error {
		texts = append(texts, fmt.Sprint(values[0]))
		return nil
	})
	return texts, err
}
