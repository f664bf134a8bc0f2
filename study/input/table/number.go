package table

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"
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
