package table

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/width"
)

var (
	errNotNumber = errors.New("is not a number")
	errThousands = errors.New("may have a decimal comma or a thousands separator; write it with a decimal point, or with neither")

	numberSigns = strings.NewReplacer("\u2212", "-", "\u00a0", " ", "\u202f", " ", "’", "'")
	oneGroup    = regexp.MustCompile(`^[-+]?[1-9]\d{0,2},\d{3}$`)
	grouped     = regexp.MustCompile(`^([-+]?[1-9]\d{0,2}(?:(?:,\d{3})+|(?:\.\d{3})+|(?:[ ']\d{3})+))([.,]\d+)?$`)
)

// parseFinite is ParseFloat without NaN, infinities and Go's own spellings.
func parseFinite(text string) (float64, error) {
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) || strings.ContainsAny(text, "xX_") {
		return 0, errNotNumber
	}
	return value, nil
}

func parseNumber(text string, decimalComma bool) (float64, error) {
	if value, err := parseFinite(text); err == nil {
		return value, nil
	}
	text, percent := strings.CutSuffix(numberSigns.Replace(text), "%")
	text = strings.TrimPrefix(Trim(text), "'") // A spreadsheet's mark for text.
	if !decimalComma && !percent && oneGroup.MatchString(text) {
		return 0, errThousands
	}
	pointed := strings.Replace(text, ",", ".", 1)
	if _, err := parseFinite(pointed); err != nil {
		parts := grouped.FindStringSubmatch(text)
		if parts == nil || parts[2] != "" && strings.Contains(parts[1], parts[2][:1]) {
			return 0, errNotNumber
		}
		pointed = strings.NewReplacer(",", "", ".", "", " ", "", "'", "").Replace(parts[1]) + strings.Replace(parts[2], ",", ".", 1)
	}
	if percent {
		pointed += "e-2" // Dividing would round twice.
	}
	return parseFinite(pointed)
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
