package storage

import "strings"

// RecordedItems gives the items that have a record, by run. It reads one row
// for each run from an index, where the records themselves would take one each.
func (r *Reader) RecordedItems() (map[string][]string, error) {
	items := map[string][]string{}
	err := r.scan("SELECT run, group_concat(item, '/') FROM records GROUP BY run", nil, func(values []Value) error {
		run, _ := values[0].(string)
		list, _ := values[1].(string)
		items[run] = strings.Split(list, "/") // No id holds a slash.
		return nil
	})
	return items, err
}

// Unreviewable matches the records without a review code: facts and failures.
func Unreviewable() Filter { return Filter{condition: "code IS NULL"} }

// EntryWith finds an entry by seq or op; it is the zero Entry if there is none.
func (r *Reader) EntryWith(column string, number int64) (found Entry, err error) {
	err = r.EachEntry(func(entry Entry) error {
		found = entry
		return nil
	}, Is(column, number))
	return found, err
}
