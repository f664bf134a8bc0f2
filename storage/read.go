package storage

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
)

// Reader sees one consistent state of the study, on one goroutine.
type Reader struct {
	conn driver.Conn
}

// Read runs read in a transaction that blocks no writer.
func (db *DB) Read(read func(*Reader) error) error {
	return inTransaction(db.readers, read)
}

// inTransaction works on the driver's own connection: going around database/sql's
// locking and conversions halves the cost of a row.
func inTransaction(pool *sql.DB, work func(*Reader) error) error {
	ctx := context.Background()
	conn, err := pool.Conn(ctx)
	if err != nil {
		return explain(err)
	}
	defer func() { _ = conn.Close() }()
	return explain(conn.Raw(func(raw any) error {
		tx, err := raw.(driver.ConnBeginTx).BeginTx(ctx, driver.TxOptions{})
		if err != nil {
			return err
		}
		err = work(&Reader{raw.(driver.Conn)})
		if err == nil {
			err = tx.Commit()
			if err == nil {
				return nil
			}
		}
		// SQLite has already rolled back after some errors, such as a full disk.
		_ = tx.Rollback()
		return err
	}))
}

func numbered(args []any) ([]driver.NamedValue, error) {
	named := make([]driver.NamedValue, len(args))
	for i, arg := range args {
		value, err := driver.DefaultParameterConverter.ConvertValue(arg)
		if err != nil {
			return nil, err
		}
		named[i] = driver.NamedValue{Ordinal: i + 1, Value: value}
	}
	return named, nil
}

// scan visits each row of a query. The slice is reused; its values are not.
func (r *Reader) scan(query string, args []any, visit func([]Value) error) error {
	named, err := numbered(args)
	if err != nil {
		return err
	}
	rows, err := r.conn.(driver.QueryerContext).QueryContext(context.Background(), query, named)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	values := make([]Value, len(rows.Columns()))
	for {
		if err := rows.Next(values); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := visit(values); err != nil {
			return err
		}
	}
}

func (r *Reader) exec(statement string, args ...any) error {
	named, err := numbered(args)
	if err == nil {
		_, err = r.conn.(driver.ExecerContext).ExecContext(context.Background(), statement, named)
	}
	return err
}

// number runs a query that gives one integer.
func (r *Reader) number(query string, args ...any) (n int64, err error) {
	err = r.scan(query, args, func(values []Value) error {
		n, _ = values[0].(int64)
		return nil
	})
	return n, err
}

// KeepPages suits a reader that will look up very many single rows, where most only scan.
func (r *Reader) KeepPages() error { return r.exec("PRAGMA cache_size = -8192") }

// Filter narrows a selection; several must all hold.
type Filter struct {
	condition string
	args      []any
}

// Is matches rows whose column has the value.
func Is[V ~string | ~int | ~int64 | ~bool](column string, value V) Filter {
	return Filter{quoted([]string{column}) + " = ?", []any{value}}
}

// OneOf matches rows whose column has either value.
func OneOf[V ~string](column string, first, second V) Filter {
	return Filter{quoted([]string{column}) + " IN (?, ?)", []any{first, second}}
}

// After matches rows written by a later operation than op.
func After(op int64) Filter { return Filter{"op > ?", []any{op}} }

// Through matches rows written by op or an earlier operation.
func Through(op int64) Filter { return Filter{"op <= ?", []any{op}} }

func where(filters []Filter) (clause string, args []any) {
	if len(filters) == 0 {
		return "", nil
	}
	conditions := make([]string, len(filters))
	for i, filter := range filters {
		conditions[i] = filter.condition
		args = append(args, filter.args...)
	}
	return "WHERE " + strings.Join(conditions, " AND "), args
}

// visible hides the rows of bulk imports that have no ledger entry yet.
func (t *table) visible(filters []Filter) (string, []any) {
	if t.erasable {
		filters = append([]Filter{{condition: "op NOT IN (SELECT op FROM staging)"}}, filters...)
	}
	return where(filters)
}

// RowPointer is a pointer to a row type.
type RowPointer[T any] interface {
	*T
	Row
}

// Each visits the matching rows in the order written. It reuses the row.
func Each[T any, P RowPointer[T]](r *Reader, visit func(*T) error, filters ...Filter) error {
	return each[T, P](r, "op, n", visit, filters)
}

func each[T any, P RowPointer[T]](r *Reader, order string, visit func(*T) error, filters []Filter) error {
	t := tableOf(reflect.TypeFor[T]())
	condition, args := t.visible(filters)
	query := fmt.Sprintf("SELECT op, n, %s FROM %s %s ORDER BY %s", quoted(t.layout.Columns[firstFieldColumn:]), t.name, condition, order)
	row := new(T)
	return r.scan(query, args, func(values []Value) error {
		if err := t.decode(values, P(row)); err != nil {
			return err
		}
		return visit(row)
	})
}

// All gives the matching rows in the order written.
func All[T any, P RowPointer[T]](r *Reader, filters ...Filter) ([]T, error) {
	var rows []T
	err := Each[T, P](r, func(row *T) error {
		rows = append(rows, *row)
		return nil
	}, filters...)
	return rows, err
}

// Last gives the matching row written last, or nil.
func Last[T any, P RowPointer[T]](r *Reader, filters ...Filter) (*T, error) {
	rows, err := Latest[T, P](r, 1, filters...)
	if len(rows) == 0 {
		return nil, err
	}
	return &rows[0], err
}

// Latest gives up to limit matching rows, the newest first.
func Latest[T any, P RowPointer[T]](r *Reader, limit int, filters ...Filter) (rows []T, err error) {
	err = each[T, P](r, fmt.Sprintf("op DESC, n DESC LIMIT %d", limit), func(row *T) error {
		rows = append(rows, *row)
		return nil
	}, filters)
	return rows, err
}

// Count counts the matching rows.
func Count[T any, P RowPointer[T]](r *Reader, filters ...Filter) (int, error) {
	t := tableOf(reflect.TypeFor[T]())
	condition, args := t.visible(filters)
	// With no condition at all, SQLite counts pages instead of rows.
	if t.erasable && len(filters) == 0 {
		if staged, err := r.number("SELECT count(*) FROM staging"); err == nil && staged == 0 {
			condition = ""
		}
	}
	n, err := r.number(fmt.Sprintf("SELECT count(*) FROM %s %s", t.name, condition), args...)
	return int(n), err
}
