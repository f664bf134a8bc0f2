package sources

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

const maxPerDay = 24

// lastCounted is as far as a COUNT or a zone's changes are followed.
var lastCounted = time.Date(2200, 1, 1, 0, 0, 0, 0, time.UTC)

type frequency int

const (
	hourly frequency = iota + 1
	everyDay
	everyWeek
	everyMonth
	everyYear
)

var (
	frequencies = map[string]frequency{"HOURLY": hourly, "DAILY": everyDay, "WEEKLY": everyWeek, "MONTHLY": everyMonth, "YEARLY": everyYear}
	dayCodes    = []string{"SU", "MO", "TU", "WE", "TH", "FR", "SA"}
)

// nthDay is an entry of BYDAY. Its n is 0 for every such weekday.
type nthDay struct {
	n       int
	weekday time.Weekday
}

// rule is an RRULE. It tests days rather than stepping from DTSTART, so a window costs the same however old the series is,
// and a rule that fits no day is no endless search.
type rule struct {
	start     moment
	frequency frequency
	interval  int
	weekStart time.Weekday
	weekdays  []nthDay

	months, weeks, yearDays, monthDays, positions []int
	// times are those of a day, in order.
	times []time.Duration
	// until is the last instant that UNTIL and COUNT allow.
	until time.Time
}

// ruleParts holds a rule's text by name. Each part is removed as it is read, so that none can be overlooked.
type ruleParts struct {
	text  map[string]string
	fault string
}

func splitRule(text string) *ruleParts {
	parts := &ruleParts{text: map[string]string{}}
	for part := range strings.SplitSeq(strings.ToUpper(strings.Join(strings.Fields(text), "")), ";") {
		name, value, named := strings.Cut(part, "=")
		switch known := parts.text[name]; {
		case part != "" && !named, known != "" && known != value:
			parts.fail(name)
		case value != "" && !strings.HasPrefix(name, "X-"):
			parts.text[name] = value
		}
	}
	return parts
}

func (p *ruleParts) fail(name string) { p.fault = cmp.Or(p.fault, name, "=") }

func (p *ruleParts) take(name string) string {
	defer delete(p.text, name)
	return p.text[name]
}

// numbers gives a part's distinct numbers in order. Where they may be negative, none is 0.
func (p *ruleParts) numbers(name string, least, most int) (numbers []int) {
	for text := range strings.FieldsFuncSeq(p.take(name), isComma) {
		n, err := strconv.Atoi(text)
		if err != nil || n < least || n > most || n == 0 && least < 0 {
			p.fail(name)
			return nil
		}
		numbers = append(numbers, n)
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

func (p *ruleParts) number(name string, most, usual int) int {
	numbers := p.numbers(name, 1, most)
	if len(numbers) > 1 {
		p.fail(name)
	}
	return cmp.Or(append(numbers, usual)...)
}

func (p *ruleParts) weekdays(name string, most int) (days []nthDay) {
	for text := range strings.FieldsFuncSeq(p.take(name), isComma) {
		cut := max(0, len(text)-2)
		n, err := strconv.Atoi(cmp.Or(text[:cut], "0"))
		code := slices.Index(dayCodes, text[cut:])
		if err != nil || code < 0 || n < -most || n > most {
			p.fail(name)
			return nil
		}
		if entry := (nthDay{n, time.Weekday(code)}); !slices.Contains(days, entry) {
			days = append(days, entry)
		}
	}
	return days
}

func isComma(r rune) bool { return r == ',' }

func parseRule(p *property, e *event, spent *effort) (*rule, error) {
	parts := splitRule(p.value)
	r := &rule{start: e.start, weekStart: time.Monday, until: lastCounted}
	every := parts.take("FREQ")
	r.frequency, r.interval = frequencies[every], parts.number("INTERVAL", 100_000, 1)
	if r.frequency == 0 || r.frequency == hourly && r.start.allDay {
		parts.fail("FREQ")
	}
	r.readDays(parts)
	fits := r.readTimes(parts)
	if text := parts.take("UNTIL"); text != "" {
		until, err := parseMoment(p, text, r.start.zone)
		if err != nil {
			return nil, err
		}
		if r.until = until.deadline(); r.start.allDay {
			r.until = e.align(until).deadline()
		}
	}
	count := parts.number("COUNT", 1<<30, 0)
	for _, unknown := range slices.Sorted(maps.Keys(parts.text)) {
		parts.fail(unknown)
	}
	switch {
	case !fits, every == "MINUTELY", every == "SECONDLY":
		return nil, p.unreadable(badRule, "RRULE can repeat more than %d times a day, which is the limit", maxPerDay)
	case parts.fault != "":
		return nil, p.unreadable(badRule, "RRULE has a part %.20q that is missing, unknown or out of range", parts.fault)
	}
	if len(r.times) > 1 {
		spent.frequent += len(r.times)
	}
	if count > 0 {
		r.endAfter(count, spent)
	}
	return r, nil
}

func (r *rule) readDays(parts *ruleParts) {
	r.months, r.weeks = parts.numbers("BYMONTH", 1, 12), parts.numbers("BYWEEKNO", -53, 53)
	r.yearDays, r.monthDays = parts.numbers("BYYEARDAY", -366, 366), parts.numbers("BYMONTHDAY", -31, 31)
	if r.frequency != hourly {
		r.positions = parts.numbers("BYSETPOS", -366, 366)
	}
	most := 5
	if r.countsInYear() {
		most = 53
	}
	r.weekdays = parts.weekdays("BYDAY", most)
	for _, first := range parts.weekdays("WKST", 0) {
		r.weekStart = first.weekday
	}
	// What the rule leaves open is as in DTSTART.
	switch first := r.start.wall; {
	case len(r.yearDays)+len(r.monthDays)+len(r.weekdays) > 0:
	case r.frequency == everyWeek, len(r.weeks) > 0:
		r.weekdays = []nthDay{{0, first.Weekday()}}
	case r.countsInYear():
		r.months, r.monthDays = []int{int(first.Month())}, []int{first.Day()}
	case r.frequency >= everyMonth:
		r.monthDays = []int{first.Day()}
	}
	if scale := parts.take("RSCALE"); scale != "" && scale != "GREGORIAN" {
		parts.fail("RSCALE")
	}
	notInEveryMonth := slices.ContainsFunc(r.monthDays, func(n int) bool { return n > 28 || n < -28 })
	if skip := parts.take("SKIP"); skip != "" && skip != "OMIT" && notInEveryMonth {
		parts.fail("SKIP")
	}
}

// countsInYear is true if 2MO means the year's second Monday, and not a month's.
func (r *rule) countsInYear() bool { return r.frequency == everyYear && len(r.months) == 0 }

// readTimes reports whether the times of a day are within the limit.
func (r *rule) readTimes(parts *ruleParts) (fits bool) {
	hours, minutes, seconds := parts.numbers("BYHOUR", 0, 23), parts.numbers("BYMINUTE", 0, 59), parts.numbers("BYSECOND", 0, 59)
	if r.start.allDay {
		hours, minutes, seconds = nil, nil, nil
	}
	if r.frequency == hourly && hours == nil {
		for hour := range 24 {
			hours = append(hours, hour)
		}
	}
	or := func(given []int, usual int) []int {
		if given == nil {
			return []int{usual}
		}
		return given
	}
	for _, hour := range or(hours, r.start.wall.Hour()) {
		for _, minute := range or(minutes, r.start.wall.Minute()) {
			for _, second := range or(seconds, r.start.wall.Second()) {
				if len(r.times) == maxPerDay {
					return false
				}
				r.times = append(r.times, time.Duration(hour*3600+minute*60+second)*time.Second)
			}
		}
	}
	return true
}

// endAfter turns a COUNT into an instant. DTSTART counts, even where it is off the rule.
func (r *rule) endAfter(count int, spent *effort) {
	last := r.start.wall
	for wall := range r.walls(last, lastCounted, spent) {
		if count--; count == 0 {
			break
		}
		last = wall
	}
	if end := (moment{last, r.start.zone, r.start.allDay}).instant(); end.Before(r.until) {
		r.until = end
	}
}

// repeats gives the starts after DTSTART that lie in a window, both ends included.
func (r *rule) repeats(from, to time.Time, spent *effort) (starts []moment) {
	if to = earlierOf(to, r.until); to.Before(from) {
		return nil
	}
	// No zone is a whole day from UTC.
	for wall := range r.walls(from.UTC().Add(-day), to.UTC().Add(day), spent) {
		if m := (moment{wall, r.start.zone, r.start.allDay}); between(m.instant(), from, to) {
			starts = append(starts, m)
		}
	}
	return starts
}

// walls gives, in order, what the clocks show at each repeat after DTSTART: at least those on the days from one time to another.
func (r *rule) walls(from, to time.Time, spent *effort) iter.Seq[time.Time] {
	from = laterOf(from, r.start.wall).Truncate(day)
	stride := r.interval
	if r.frequency == hourly {
		stride = 1 // Its periods are days, and its interval picks among their hours.
	}
	return func(yield func(time.Time) bool) {
		var walls []time.Time
		origin := r.periodOf(r.start.wall)
		for period := origin + (r.periodOf(from)-origin)/stride*stride; spent.steps <= maxSteps; period += stride {
			first, end := r.startOf(period), r.startOf(period+1)
			if first.After(to) {
				return
			}
			if r.positions == nil {
				first, end = laterOf(first, from), earlierOf(end, to.Add(time.Second))
			}
			walls = r.appendWalls(walls[:0], first, end, spent)
			for i, wall := range walls {
				if fitsEither(r.positions, i+1, len(walls)) && wall.After(r.start.wall) && !yield(wall) {
					return
				}
			}
		}
	}
}

func (r *rule) appendWalls(walls []time.Time, first, end time.Time, spent *effort) []time.Time {
	for date := first; date.Before(end); date = date.Add(day) {
		spent.steps++
		if r.months != nil && !slices.Contains(r.months, int(date.Month())) {
			date = date.AddDate(0, 0, daysInMonth(date)-date.Day())
			continue
		}
		if !r.fits(date) {
			continue
		}
		spent.steps += len(r.times) - 1
		for _, clock := range r.times {
			wall := date.Add(clock)
			if r.frequency != hourly || (wall.Truncate(time.Hour).Unix()-r.start.wall.Truncate(time.Hour).Unix())/3600%int64(r.interval) == 0 {
				walls = append(walls, wall)
			}
		}
	}
	return walls
}

// periodOf numbers the days, weeks, months or years. startOf is its inverse.
func (r *rule) periodOf(wall time.Time) int {
	switch r.frequency {
	case everyYear:
		return wall.Year()
	case everyMonth:
		return wall.Year()*12 + int(wall.Month()) - 1
	case everyWeek:
		return (dayNumber(r.weekOf(wall)) - r.weekShift()) / 7
	}
	return dayNumber(wall)
}

func (r *rule) startOf(period int) time.Time {
	switch r.frequency {
	case everyYear:
		return time.Date(period, 1, 1, 0, 0, 0, 0, time.UTC)
	case everyMonth:
		return time.Date(0, time.Month(period+1), 1, 0, 0, 0, 0, time.UTC)
	case everyWeek:
		return dateOfDay(period*7 + r.weekShift())
	}
	return dateOfDay(period)
}

// weekShift is the number of some day that starts a week. Day 0 was a Thursday.
func (r *rule) weekShift() int { return int(r.weekStart - time.Thursday) }

func (r *rule) weekOf(wall time.Time) time.Time {
	return wall.Add(-time.Duration((wall.Weekday()-r.weekStart+7)%7) * day)
}

func (r *rule) fits(date time.Time) bool {
	if r.weekdays != nil && !slices.ContainsFunc(r.weekdays, func(d nthDay) bool { return r.isNth(d, date) }) {
		return false
	}
	if r.weeks != nil {
		// A week belongs to the year that has its fourth day.
		fourth := r.weekOf(date).Add(3 * day)
		if n, of := weekAmong(fourth.YearDay(), daysInYear(fourth)); !fitsEither(r.weeks, n, of) {
			return false
		}
	}
	return (r.monthDays == nil || fitsEither(r.monthDays, date.Day(), daysInMonth(date))) &&
		(r.yearDays == nil || fitsEither(r.yearDays, date.YearDay(), daysInYear(date)))
}

func (r *rule) isNth(d nthDay, date time.Time) bool {
	if d.weekday != date.Weekday() || d.n == 0 || r.frequency < everyMonth {
		return d.weekday == date.Weekday()
	}
	n, of := weekAmong(date.Day(), daysInMonth(date))
	if r.countsInYear() {
		n, of = weekAmong(date.YearDay(), daysInYear(date))
	}
	return fitsEither([]int{d.n}, n, of)
}

// weekAmong says that a day is the nth of so many with its weekday, in a month or a year.
func weekAmong(place, days int) (n, of int) {
	n = (place-1)/7 + 1
	return n, n + (days-place)/7
}

// fitsEither reports whether the nth of so many is wanted, counted from the start or, by a negative number, from the end.
func fitsEither(wanted []int, n, of int) bool {
	return wanted == nil || slices.Contains(wanted, n) || slices.Contains(wanted, n-of-1)
}

func daysInMonth(t time.Time) int {
	return time.Date(t.Year(), t.Month()+1, 0, 0, 0, 0, 0, time.UTC).Day()
}

func daysInYear(t time.Time) int { return time.Date(t.Year(), 12, 31, 0, 0, 0, 0, time.UTC).YearDay() }
