package storage

import (
	"crypto/sha256"
	"slices"
)

// A row of a public table may have columns that must stay behind. Each of those enters the row's hash as a salted
// hash of its own, its veil, so the row can be checked without the value. The veils' salts follow from a seed, which
// is stored after the row's salt and never leaves. Rows of formats 1 and 2 have no seed.

// veil stands for a value that is withheld.
type veil Hash

// unveiled is a value that is published, with the salt that ties it to its veil.
type unveiled struct {
	value Value
	salt  []byte
}

func (u unveiled) veil() veil { return sha256.Sum256(appendValue(slices.Clip(u.salt), u.value)) }

// IsEmpty reports whether there is nothing to withhold. Such a value is hashed as it is.
func IsEmpty(value Value) bool {
	data, isBytes := value.([]byte)
	return value == nil || value == "" || isBytes && len(data) == 0
}

func newSalt(layout *Layout, values []Value) []byte {
	if slices.ContainsFunc(layout.veiled, func(i int) bool { return !IsEmpty(values[i]) }) {
		return randomBytes(2 * saltSize)
	}
	return randomBytes(saltSize)
}

// HasVeils reports whether the stored row can leave without some of its columns.
func (row RawRow) HasVeils() bool {
	salt, _ := row.Values[saltColumn].([]byte)
	return len(salt) == 2*saltSize && len(row.Layout.veiled) > 0
}

// WithoutVeils matches the rows that can leave only whole.
func WithoutVeils() Filter { return Filter{"length(salt) = ?", []any{int64(saltSize)}} }

// Without gives a stored row as it may leave: without its seed, and with veils in place of these columns.
func (row RawRow) Without(columns []string) RawRow {
	if !row.HasVeils() {
		return row
	}
	values, stored := slices.Clone(row.Values), row.Values[saltColumn].([]byte)
	values[saltColumn] = stored[:saltSize]
	for _, i := range row.Layout.veiled {
		if IsEmpty(values[i]) {
			continue
		}
		salt := sha256.Sum256(append(slices.Clip(stored[saltSize:]), row.Layout.Columns[i]...))
		shown := unveiled{values[i], salt[:saltSize]}
		values[i] = shown
		if slices.Contains(columns, row.Layout.Columns[i]) {
			values[i] = shown.veil()
		}
	}
	return RawRow{row.Layout, values}
}

// Veiled names the columns that a published row withholds.
func (row RawRow) Veiled() (columns []string) {
	for i, value := range row.Values {
		if _, withheld := value.(veil); withheld {
			columns = append(columns, row.Layout.Columns[i])
		}
	}
	return columns
}

// Filled gives a published row with plain values, and with standIn's where it has veils.
func (row RawRow) Filled(standIn func(row RawRow, column string) Value) RawRow {
	if len(row.Layout.veiled) == 0 {
		return row
	}
	values := slices.Clone(row.Values)
	for i, value := range values {
		switch value := value.(type) {
		case unveiled:
			values[i] = value.value
		case veil:
			values[i] = standIn(row, row.Layout.Columns[i])
		}
	}
	return RawRow{row.Layout, values}
}

func isPlain(value Value) bool {
	switch value.(type) {
	case int64, string, []byte:
		return true
	}
	return false
}
