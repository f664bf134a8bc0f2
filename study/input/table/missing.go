package table

import (
	"math"
	"regexp"
	"strconv"

	"golang.org/x/text/width"
)

// NA is what R writes for an empty cell.
const NA = "NA"

// Optional is Text for a field in which NA can be no value of its own.
func (r *Row) Optional(name string) string {
	if text := r.Text(name); text != NA {
		return text
	}
	return ""
}

// Label is Text for an optional field of free text. NA could be meant there, so a cell keeps it, with one warning.
func (r *Row) Label(name string) string {
	f := r.field(name)
	text := Trim(f.text)
	if text == NA && f.json == "" {
		r.reader.warnOnce(name, `%s, %s: NA is read as text; if it stands for an empty cell, write the file from R with na = ""`, r.Place(), name)
	}
	return text
}

var (
	// Three zeros could be a thousand.
	zeroFraction = regexp.MustCompile(`^(-?\d+)(?:[.,]00?)?$`)
	scientific   = regexp.MustCompile(`^-?\d(?:\.\d+)?[eE]\+(?:0?\d|1[0-4])$`)
)

// Whole spells a whole number plainly: pandas' 1.0, NumPy's 1.0e+00 and a full-width １ become 1. Other text stays.
func Whole(text string) string {
	if m := zeroFraction.FindStringSubmatch(width.Narrow.String(text)); m != nil {
		return m[1]
	}
	if scientific.MatchString(text) {
		if value, err := parseFinite(text); err == nil && value == math.Trunc(value) {
			return strconv.FormatFloat(value, 'f', 0, 64)
		}
	}
	return text
}

// SameNumber gives the indexes of the names that text could stand for, where one of the two is a whole number
// written as 1.0. More than one means that it is ambiguous.
func SameNumber(names []string, text string) (found []int) {
	whole := Whole(text)
	value, err := parseFinite(whole)
	// Past 2^53, different whole numbers share a float.
	if err != nil || max(value, -value) >= 1<<53 {
		return nil
	}
	for i, name := range names {
		other, err := parseFinite(Whole(name))
		if err == nil && other == value && (whole != text || Whole(name) != name) {
			found = append(found, i)
		}
	}
	return found
}
