package storage

import (
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"io"
	"reflect"
	"time"
)

const saltSize = 16

// Tx is one operation: a transaction that ends in one ledger entry.
type Tx struct {
	*Reader
	rows    *operation
	inserts inserter
	head    Entry
	entry   *Entry
}

// operation numbers, salts and hashes the rows of one ledger entry.
type operation struct {
	op     int64
	hasher *Hasher
	leaves []Hash
	counts map[string]int
}

// hashedRow is ready to insert.
type hashedRow struct {
	table  *table
	values []Value
}

func (db *DB) newOperation(op int64) *operation {
	return &operation{op: op, hasher: db.names.hasher(), counts: map[string]int{}}
}

func (o *operation) hash(row Row) hashedRow {
	t := tableOf(reflect.TypeOf(row).Elem())
	*row.stamp() = Stamp{Op: o.op, N: int64(len(o.leaves))}
	values := t.encode(row)
	values[saltColumn] = newSalt(t.layout, values)
	leaf := o.hasher.Leaf(t.layout, values)
	values[hashColumn] = leaf[:]
	o.leaves = append(o.leaves, leaf)
	o.counts[t.name]++
	return hashedRow{t, values}
}

// inserter keeps one prepared statement for each table, for one transaction.
type inserter struct {
	conn       driver.Conn
	statements map[*table]driver.Stmt
	args       []driver.NamedValue
}

func newInserter(r *Reader) inserter {
	return inserter{conn: r.conn, statements: map[*table]driver.Stmt{}}
}

func (in *inserter) insert(row hashedRow) (err error) {
	statement, ok := in.statements[row.table]
	if !ok {
		statement, err = in.conn.Prepare(row.table.insertSQL())
		if err != nil {
			return err
		}
		in.statements[row.table] = statement
	}
	in.args = in.args[:0]
	for i, value := range row.values {
		in.args = append(in.args, driver.NamedValue{Ordinal: i + 1, Value: value})
	}
	// The driver binds a query's values in one call into C, and otherwise makes a call for each.
	none, err := statement.(driver.StmtQueryContext).QueryContext(context.Background(), in.args)
	if err != nil {
		return err
	}
	if err := none.Next(nil); !errors.Is(err, io.EOF) {
		_ = none.Close() // It repeats the error.
		return cmp.Or(err, errors.New("a row was not stored"))
	}
	return none.Close()
}

func (in *inserter) close() {
	for _, statement := range in.statements {
		_ = statement.Close() // It can only repeat the error of the last insert.
	}
}

func (db *DB) transact(work func(*Reader) error) error {
	if db.writer == nil {
		return ErrReadOnly
	}
	return inTransaction(db.writer, work)
}

func (r *Reader) nextOp() (int64, error) {
	return r.number("SELECT 1 + max(coalesce((SELECT max(op) FROM ledger), 0), coalesce((SELECT max(op) FROM staging), 0))")
}

// Write runs one operation. If it returns an error, nothing is stored. If it
// neither adds a row nor calls Log, the study stays as it was.
func (db *DB) Write(write func(*Tx) error) error {
	return db.WriteMany(func(one func(func(*Tx) error) error) error { return one(write) })
}

// WriteMany runs several operations, each with its own ledger entry, in one transaction.
func (db *DB) WriteMany(all func(write func(func(*Tx) error) error) error) error {
	return db.transact(func(r *Reader) error {
		return all(func(write func(*Tx) error) error {
			op, err := r.nextOp()
			if err != nil {
				return err
			}
			return runOperation(r, db.newOperation(op), write)
		})
	})
}

func runOperation(r *Reader, rows *operation, write func(*Tx) error) error {
	head, err := r.Head()
	if err != nil {
		return err
	}
	tx := &Tx{Reader: r, rows: rows, inserts: newInserter(r), head: head}
	defer tx.inserts.close()
	if err := write(tx); err != nil {
		return err
	}
	if tx.entry == nil {
		if len(rows.leaves) > 0 {
			return errors.New("an operation added rows without a ledger entry")
		}
		return nil
	}
	entry := *tx.entry
	entry.Seq, entry.Op, entry.Previous = head.Seq+1, rows.op, head.Hash
	entry.RowCounts, entry.RowsRoot = formatCounts(rows.counts), MerkleRoot(rows.leaves)
	entry.Hash = rows.hasher.EntryHash(entry)
	return tx.inserts.insert(hashedRow{&table{name: "ledger", layout: ledgerLayout}, entry.values()})
}

// Previous is the ledger's head before this operation.
func (tx *Tx) Previous() Entry { return tx.head }

// Op is the number that this operation's rows carry.
func (tx *Tx) Op() int64 { return tx.rows.op }

// Log says what the operation's ledger entry will read.
func (tx *Tx) Log(at time.Time, actor, kind, subject string) {
	tx.entry = &Entry{At: at, Actor: actor, Kind: kind, Subject: subject}
}

// Named notes, after Log, that the actor gave a name of their own.
func (tx *Tx) Named() { tx.entry.Named = true }

// Add appends rows, and fills in their stamps.
func (tx *Tx) Add(rows ...Row) error {
	for _, row := range rows {
		if err := tx.inserts.insert(tx.rows.hash(row)); err != nil {
			return err
		}
	}
	return nil
}
