package yaml

import (
	"bytes"
	"fmt"

	"memaudit/study/input"
	"memaudit/study/refuse"
)

const (
	// MaxFileSize is the limit for a plan or battery, before and after aliases are expanded.
	MaxFileSize = 8 << 20
	// MaxEntries is the limit for its list items and keys. The YAML library needs some hundred bytes for each.
	MaxEntries = 500_000
)

// Fits reports whether a plan or battery is small enough to be read.
func Fits(data []byte) bool { return len(data) <= MaxFileSize && countEntries(data) <= MaxEntries }

// ReadBackWarnings says what to do instead, where a plan as written out is too large to be read again.
func ReadBackWarnings(text []byte) []string {
	if Fits(text) {
		return nil
	}
	return []string{fmt.Sprintf("this text is over the limit for a plan (%s, or %d list items and keys), so it cannot be read back. "+
		"To change the plan, start from `memaudit plan show` without --full, and copy in only the batteries that you edit; "+
		"a large battery can have a file of its own", input.Limit(MaxFileSize), MaxEntries)}
}

// CheckEntries refuses a text that would take too much memory to parse.
func CheckEntries(name string, data []byte) error {
	if countEntries(data) <= MaxEntries {
		return nil
	}
	return refuse.Because("%s is too large: the limit is %d list items and keys, and a comma in a text counts as one", name, MaxEntries).
		Of(refuse.TooLarge).Hint("shorten its lists, or give each battery a file of its own and name those under `batteries`")
}

// countEntries counts the signs that can open a list item or a key. It counts those within text
// too, since only a parser could tell them apart; so it never finds too few.
func countEntries(data []byte) (entries int) {
	for i, sign := range data {
		switch sign {
		case ',', '[', '{':
			entries++
		case '-', '?', ':':
			if startsBlank(data[i+1:]) {
				entries++
			}
		}
	}
	return entries
}

// startsBlank knows the three line ends of Unicode that the library does.
func startsBlank(rest []byte) bool {
	return len(rest) == 0 || rest[0] <= ' ' ||
		bytes.HasPrefix(rest, []byte("\u0085")) || bytes.HasPrefix(rest, []byte("\u2028")) || bytes.HasPrefix(rest, []byte("\u2029"))
}
