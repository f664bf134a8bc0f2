package storage

import (
	"errors"
	"os"
	"reflect"
)

// Replica is a scratch study made from published rows, so that a bundle is read
// by the same code as the study that it came from. Its own hashes mean nothing.
type Replica struct {
	inserts inserter
	ledger  *table
	made    *operation
}

// BuildReplica creates one at path, with no care for crashes.
func BuildReplica(path string, fill func(*Replica) error) (err error) {
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		return err
	}
	db := &DB{path: path, names: newNames()}
	defer func() { err = errors.Join(err, db.Close()) }()
	if err := db.connect(); err != nil {
		return err
	}
	if _, err := db.writer.Exec("PRAGMA synchronous = OFF; PRAGMA secure_delete = OFF; PRAGMA cache_size = -65536"); err != nil {
		return err
	}
	if err := db.migrate(migrations()); err != nil {
		return err
	}
	return db.transact(func(r *Reader) error {
		replica := &Replica{inserts: newInserter(r), ledger: &table{name: "ledger", layout: ledgerLayout}, made: db.newOperation(0)}
		defer replica.inserts.close()
		return fill(replica)
	})
}

// AddRaw stores a published row, with rename applied to its actor.
func (r *Replica) AddRaw(row RawRow, rename func(token string) string) error {
	t, err := tableNamed(row.Layout.Table)
	if err != nil {
		return err
	}
	for i, column := range row.Layout.Columns {
		if token, ok := row.Values[i].(string); ok && column == ActorColumn {
			row.Values[i] = rename(token)
		}
	}
	return r.inserts.insert(hashedRow{t, row.Values})
}

// Add stores a row that stands in for a withheld one.
func (r *Replica) Add(row Row) error { return r.inserts.insert(r.made.hash(row)) }

// AddEntry stores a ledger entry.
func (r *Replica) AddEntry(entry Entry) error {
	return r.inserts.insert(hashedRow{r.ledger, entry.values()})
}

// TableOf names the table of a row type.
func TableOf[T any, _ RowPointer[T]]() string { return tableOf(reflect.TypeFor[T]()).name }
