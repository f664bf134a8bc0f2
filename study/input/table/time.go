package table

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"memaudit/study/refuse"
)

// DateOrder says how to read a date such as 03/04/2026. Empty is unknown.
type DateOrder string

// The orders.
const (
	DayFirst   DateOrder = "dmy"
	MonthFirst DateOrder = "mdy"
	// YearFirst is for two-digit years, as in 27-01-21. No file shows it by itself.
	YearFirst DateOrder = "ymd"
)

// errAmbiguous is within the error for a date that needs an order and has none.
var errAmbiguous = refuse.Because("day and month are ambiguous").Of(refuse.AmbiguousDate).
	Hint("give --date-order dmy or --date-order mdy, or ymd if a two-digit year comes first")

var (
	timeSpaces  = strings.NewReplacer("\u00a0", " ", "\u202f", " ", "\u200e", "", "\u2212", "-")
	weekday     = regexp.MustCompile(`^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +`)
	yearFirst   = regexp.MustCompile(`^(\d{4})[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)日?`)
	shortYear   = regexp.MustCompile(`^\d\d[-/.年] ?\d\d?[-/.月] ?\d\d?(?:\D|$)`)
	compactDate = regexp.MustCompile(`^((?:19|20)\d\d)(\d\d)(\d\d)(?:t(\d\d)(\d\d)(\d\d)?|$)`)
	yearLast    = regexp.MustCompile(`^(\d\d?)([-/.]) ?(\d\d?)[-/.] ?(\d{4}|\d\d)`)
	dayNamed    = regexp.MustCompile(`^(\d\d?)(?:st|nd|rd|th|\.)?[-/ ]?(\pL{3,})\.?,?[-/ ]?(\d{4}|\d\d)`)
	namedDay    = regexp.MustCompile(`^(\pL{3,})\.?[- ]+(\d\d?)(?:st|nd|rd|th)?,?[- ]+(\d{4})`)
	clock       = regexp.MustCompile(`^(?:(?:t|,? +(?:at +|- +)?|,)(\d\d?)(?:[:.](\d\d)(?:[:.](\d\d)(?:[.,](\d{1,9})\d*)?)?)? *(?:([ap])\.? ?m\.?)?` +
		` *(z|utc|gmt)? *(?:([-+])(\d\d?)(?::?(\d\d))?(?: utc)?)?)?$`)

	monthNames = strings.Fields(`january february march april may june july august september october november december
		januar februar märz april mai juni juli august september oktober november dezember`)
)

// ParseTime reads a date, with or without a time of day. Without a zone in the
// text, the result is the wall clock labelled UTC: see InZone. Given no order,
// dotted dates are day first, and a part over 12 is the day.
func ParseTime(text string, order DateOrder) (wall time.Time, zoned bool, err error) {
	if at, zoned, ok := ParseISO(text); ok {
		return at, zoned, nil
	}
	tidy := tidyTime(text)
	if order == YearFirst && shortYear.MatchString(tidy) {
		tidy = strconv.Itoa(fullYear(tidy[:2])) + tidy[2:]
	}
	d := splitDate(tidy)
	if d.numeric {
		if order == YearFirst {
			return time.Time{}, false, fmt.Errorf("%s does not start with its year, as --date-order ymd says", quote(text))
		}
		if order == "" {
			order = d.order()
		}
		if order == MonthFirst {
			d.day, d.month = d.month, d.day
		}
	}
	wall, zoned, ok := d.at()
	switch {
	case !ok:
		return time.Time{}, false, fmt.Errorf("%s is not a time; write it like 2026-03-31T14:30:00Z", quote(text))
	case d.numeric && order == "" && d.day != d.month:
		return time.Time{}, false, fmt.Errorf("%s: %w", quote(text), errAmbiguous)
	}
	return wall, zoned, nil
}

// ParseISO is the quick part of ParseTime: the forms that programs write.
func ParseISO(text string) (wall time.Time, zoned, ok bool) {
	if len(text) > 10 && text[10] == ' ' {
		text = text[:10] + "T" + text[11:]
	}
	wall, err := time.Parse(time.RFC3339, text)
	if err == nil {
		return wall, true, true
	}
	wall, err = time.Parse("2006-01-02T15:04:05", text)
	return wall, false, err == nil
}

func tidyTime(text string) string {
	return weekday.ReplaceAllString(strings.ToLower(Trim(timeSpaces.Replace(text))), "")
}

type date struct {
	year, month, day int
	numeric, dotted  bool // numeric: day and month may be the other way round
	rest             string
}

// digits reads what a pattern matched as digits, or nothing as 0.
func digits(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}

func fullYear(text string) int {
	year := digits(text)
	if len(text) == 2 {
		return 1969 + (year+31)%100 // as in POSIX: 69 to 99 are last century
	}
	return year
}

// monthOf reads a name or a number.
func monthOf(name string) int {
	for i, month := range monthNames {
		if strings.HasPrefix(month, name) {
			return i%12 + 1
		}
	}
	return digits(name)
}

// dateForms say which group of each pattern holds which part.
var dateForms = []struct {
	pattern          *regexp.Regexp
	year, month, day int
}{{yearFirst, 1, 2, 3}, {yearLast, 4, 3, 1}, {dayNamed, 3, 2, 1}, {namedDay, 3, 1, 2}}

// splitDate gives the zero date, which is invalid, for text that starts with none.
func splitDate(text string) date {
	for _, form := range dateForms {
		if m := form.pattern.FindStringSubmatch(text); m != nil {
			d := date{year: fullYear(m[form.year]), month: monthOf(m[form.month]), day: digits(m[form.day]), rest: text[len(m[0]):]}
			d.numeric, d.dotted = form.pattern == yearLast, m[2] == "."
			return d
		}
	}
	if m := compactDate.FindStringSubmatch(text); m != nil {
		d := date{year: digits(m[1]), month: digits(m[2]), day: digits(m[3])}
		if m[4] != "" {
			d.rest = fmt.Sprintf("t%s:%s:%02d%s", m[4], m[5], digits(m[6]), text[len(m[0]):])
		}
		return d
	}
	return date{}
}

// order is what a numeric date shows by itself.
func (d date) order() DateOrder {
	switch {
	case d.dotted || d.day > 12:
		return DayFirst
	case d.month > 12:
		return MonthFirst
	}
	return ""
}

func (d date) at() (at time.Time, zoned, ok bool) {
	m := clock.FindStringSubmatch(d.rest)
	if m == nil {
		return at, false, false
	}
	hour, minute, second, half := digits(m[1]), digits(m[2]), digits(m[3]), m[5]
	if half != "" {
		if hour > 12 {
			return at, false, false
		}
		hour %= 12
		if half == "p" {
			hour += 12
		}
	}
	zone := time.UTC
	if m[7] != "" {
		zone = time.FixedZone("", digits(m[7]+"1")*(digits(m[8])*3600+digits(m[9])*60))
	}
	at = time.Date(d.year, time.Month(d.month), d.day, hour, minute, second, digits((m[4] + "000000000")[:9]), zone)
	onCalendar := int(at.Month()) == d.month && at.Day() == d.day
	ok = onCalendar && max(hour, digits(m[8])) < 24 && max(minute, second, digits(m[9])) < 60
	return at, m[6] != "" || m[7] != "", ok
}

// Dates settles the order of day and month from all the dates of a file.
type Dates struct{ dayFirst, monthFirst bool }

// See takes any text, and ignores what is no date.
func (s *Dates) See(text string) {
	text = Trim(text)
	if len(text) < len("1/1/26") || len(text) > 64 || !strings.ContainsAny(text, "/-.") {
		return
	}
	d := splitDate(tidyTime(text))
	if !d.numeric || d.dotted { // Dotted dates say nothing of how the others are written.
		return
	}
	order := d.order()
	if order == "" || order == s.Order() {
		return
	}
	if _, _, err := ParseTime(text, order); err == nil {
		s.dayFirst, s.monthFirst = s.dayFirst || order == DayFirst, s.monthFirst || order == MonthFirst
	}
}

// Order is empty when no date decides, or when dates disagree.
func (s *Dates) Order() DateOrder {
	switch {
	case s.dayFirst == s.monthFirst:
		return ""
	case s.dayFirst:
		return DayFirst
	}
	return MonthFirst
}

// Instants gives the one or, as the clocks go back, two moments at which a zone's clocks show a time.
func Instants(wall time.Time, zone *time.Location) (found []time.Time, err error) {
	for _, near := range []time.Duration{-24 * time.Hour, 24 * time.Hour} {
		_, offset := wall.Add(near).In(zone).Zone()
		at := wall.Add(-time.Duration(offset) * time.Second).In(zone)
		if _, actual := at.Zone(); actual == offset && !slices.ContainsFunc(found, at.Equal) {
			found = append(found, at)
		}
	}
	if found == nil {
		const skipped = "%s does not exist in %s, as the clocks go forward; correct it or add its offset"
		err = fmt.Errorf(skipped, wall.Format(time.DateTime), zone)
	}
	return found, err
}

// InZone places a wall clock in a zone, unless a change of clocks skips or repeats it.
func InZone(wall time.Time, zone *time.Location) (time.Time, error) {
	if wall.IsZero() {
		return wall, fmt.Errorf("%s is what programs write for a missing time; give the real one", wall.Format(time.DateTime))
	}
	switch found, err := Instants(wall, zone); {
	case err != nil:
		return time.Time{}, err
	case len(found) > 1:
		const twice = "%s comes twice in %s, as the clocks go back; add its offset, such as %s"
		return time.Time{}, fmt.Errorf(twice, wall.Format(time.DateTime), zone, found[1].Format("-07:00"))
	default:
		return found[0], nil
	}
}

// fromSerial reads a spreadsheet's count of days. Only 1954 to 2119 pass, so
// that a year or a small count is not taken for a date.
func fromSerial(text string, epoch1904 bool) (time.Time, bool) {
	days, err := parseNumber(text, true)
	if err != nil || days < 20000 || days > 80000 {
		return time.Time{}, false
	}
	if epoch1904 {
		days += 1462
	}
	unit := time.Millisecond
	if len(text) < len("46000.123456789") { // Too few digits to tell milliseconds.
		unit = time.Second
	}
	ticks := math.Round(days * float64(24*time.Hour/unit))
	return time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC).Add(time.Duration(ticks) * unit), true
}

// TypedTime reads a date and a time of day as people type them; without an offset they are in zone.
func TypedTime(text string, zone *time.Location) (time.Time, error) {
	at, zoned, err := ParseTime(text, "")
	if err != nil || !strings.Contains(text, ":") {
		return time.Time{}, refuse.Because("%q is not a time", text).
			Hint("write it as 2027-03-14 18:30, in the study's zone, or as 2027-03-14T18:30:00+01:00")
	}
	if !zoned {
		at, err = InZone(at, zone)
	}
	if err != nil {
		return at, refuse.Because("%v", err).
			Of(refuse.BadTime).Hint("write the time with its offset from UTC, as in 2027-03-14T18:30:00+01:00")
	}
	return at, nil
}
