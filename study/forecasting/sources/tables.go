package sources

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"math"
	"slices"
	"strconv"
	"time"

	"memaudit/study/input"
	"memaudit/study/input/table"
	"memaudit/study/refuse"
)

// contentID names a record by what it says.
func contentID(text string, at time.Time) string {
	sum := sha256.Sum256([]byte(at.UTC().Format(time.RFC3339Nano) + text))
	return hex.EncodeToString(sum[:10])
}

// The causes for which a row of any table is skipped.
const (
	unreadableRow Cause = "its row cannot be read"
	ambiguousDate Cause = "its date could be read two ways"
)

// readRecords visits each record of an export. Within is where JSON has them, as table.Survey finds it, and needed are the
// columns that a table's header must have. A row that cannot be visited, or is faulty after its visit, is a doubt.
func readRecords(file *input.File, within string, needed []string, options table.Options, visit func(*table.Row)) (doubts []Doubt, err error) {
	skip := func(line int, why error) { doubts = append(doubts, skippedRow(file, line, why)) }
	spec := table.Spec{Needed: named(needed...), Export: &table.Export{Within: within, Skip: skip}}
	_, err = table.ReadFile(file, spec, options, func(row *table.Row) {
		if visit(row); row.Faulty() {
			doubts = append(doubts, doubtOfRow(file, row))
		}
	})
	return doubts, err
}

const giveDateOrder = "give the plan's source a date_order: dmy for day first, or mdy for month first"

func skippedRow(file *input.File, line int, why error) Doubt {
	return Doubt{File: file.Name, Line: line, Cause: unreadableRow, Detail: why.Error(), Remedy: "mend the export"}
}

// doubtOfRow words a row's first fault.
func doubtOfRow(file *input.File, row *table.Row) Doubt {
	fault := row.Faults()[0]
	doubt := Doubt{File: file.Name, Line: row.Line(), Cause: unreadableRow, Detail: fault.Field + ": " + fault.Text, Remedy: "mend it in the app"}
	if fault.Ambiguous {
		doubt.Cause, doubt.Remedy = ambiguousDate, giveDateOrder
	}
	return doubt
}

// named leaves out the fields that have no name.
func named(fields ...string) []string {
	return slices.DeleteFunc(slices.Clone(fields), func(name string) bool { return name == "" })
}

func eachFile(paths []string, e input.Encoding, read func(path string, file *input.File) error) error {
	for _, path := range paths {
		file, err := input.OpenFile(path, e)
		if err != nil {
			return err
		}
		err = read(path, file)
		file.Close()
		if err != nil {
			return err
		}
	}
	return nil
}

// cellTime is zero for an empty cell. Its fault does not quote the cell, which may hold a title that slipped a column.
func cellTime(row *table.Row, name string) time.Time {
	text := row.Optional(name)
	if text == "" {
		return time.Time{}
	}
	if at, ok := unixTime(text); ok {
		return at
	}
	if !isTime(text) {
		row.Fault(name, "not a date or time such as 2027-01-31 09:00")
		return time.Time{}
	}
	return row.MaybeTime(name)
}

// unixTime reads seconds or milliseconds from 1973 on. A smaller number is a spreadsheet's day, or a date such as 20270131.
func unixTime(text string) (at time.Time, ok bool) {
	number, err := strconv.ParseFloat(text, 64)
	switch {
	case err == nil && number >= 1e8 && number < 1e10:
		return time.UnixMilli(int64(math.Round(number * 1000))).UTC(), true
	case err == nil && number >= 1e11 && number < 1e13:
		return time.UnixMilli(int64(number)).UTC(), true
	}
	return at, false
}

// isTime is true of a spreadsheet's serial number too.
func isTime(text string) bool {
	_, notSerial := strconv.ParseFloat(text, 64)
	_, _, err := table.ParseTime(text, "")
	_, _, errYearFirst := table.ParseTime(text, table.YearFirst)
	return notSerial == nil || err == nil || errYearFirst == nil || errors.Is(err, refuse.AmbiguousDate)
}

// cellDeadline is cellTime, but reads a date without a time as the end of that day.
func cellDeadline(row *table.Row, name string, zone *time.Location) time.Time {
	at := cellTime(row, name)
	text, local := row.Text(name), at.In(zone)
	if _, isUnix := unixTime(text); at.IsZero() || !startsDay(local) || spellsTime(text) || isUnix {
		return at
	}
	return onDay(local, zone).at
}
