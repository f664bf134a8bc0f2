package storage

import (
	"cmp"
	"errors"
	"net/url"
	"reflect"
)

// Replica is a scratch study made from published rows, so that a bundle is read
// by the same code as the study that it came from. Its own hashes mean nothing.
type Replica struct {
	inserts inserter
	ledger  *table
	made    *operation
}

// dropTaskIndexes saves the upkeep of those that no report uses.
const dropTaskIndexes = `
DROP INDEX tasks_by_forecast_time; DROP INDEX tasks_by_resolution_time; DROP INDEX forecasts_by_task; DROP INDEX baselines_by_task`

// BuildReplica creates one at path, with no care for crashes.
func BuildReplica(path string, fill func(*Replica) error) (err error) {
	if err := writeBlank(path); err != nil {
		return err
	}
	db := &DB{path: path, names: newNames()}
	defer func() { err = errors.Join(err, db.Close()) }()
	// A write-ahead log would have every page written twice.
	db.writer, err = db.pool(url.Values{"mode": {"rw"}, "_journal_mode": {"MEMORY"}, "_synchronous": {"OFF"}, "_cache_size": {"-16384"}})
	if err != nil {
		return err
	}
	return db.transact(func(r *Reader) error {
		replica := &Replica{inserts: newInserter(r), ledger: &table{name: "ledger", layout: ledgerLayout}, made: db.newOperation(0)}
		defer replica.inserts.close()
		return cmp.Or(r.exec(dropTaskIndexes), fill(replica))
	})
}

// AddRaw stores a published row, and takes it over.
func (r *Replica) AddRaw(row RawRow) error {
	t, err := tableNamed(row.Layout.Table)
	if err != nil {
		return err
	}
	row.Values[saltColumn], row.Values[hashColumn] = []byte{}, []byte{}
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
