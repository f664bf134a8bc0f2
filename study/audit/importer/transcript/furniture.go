package transcript

import (
	"iter"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	space       = `[\s\p{Zs}\p{Cf}]`
	clockTime   = `(\d{1,2}):(\d\d)(?::\d\d)?(?:` + space + `?[ap]\.?` + space + `?m\b\.?)?`
	numericDate = `\d{1,4}[./-]\d{1,2}[./-]\d{1,4}`
	stamp       = `[\[(]?(?:(?:` + numericDate + `|today|yesterday),?(?: at)? )?` + clockTime + `(?:, ` + numericDate + `)?[\])]?`
	weekday     = `(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?`
	month       = `(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?`
	age         = `just now|\d+ ?(?:s|m|h|d|min|sec|second|minute|hour|day|week)s? ago`

	// sentence is the shape of every line that is too long, or too well punctuated, to be furniture.
	sentence = "\n"
	// longestFurniture is in bytes.
	longestFurniture = 60
)

var (
	clock        = regexp.MustCompile(`(?i)` + clockTime)
	stamps       = regexp.MustCompile(`(?i)` + stamp + `|\b(?:` + age + `)\b`)
	leadingClock = regexp.MustCompile(`(?i)^` + space + `*` + stamp + space + `*(?:- )?`)
	leadingLabel = regexp.MustCompile(`(?i)^` + space + `*(?:` + stamp + space + `*(?:- )?)?` +
		`\pL[\pL\pN.'_-]{0,24}(?: \pL[\pL\pN.'_-]{0,24}){0,2}(?: ?` + stamp + `)?[:：]` + space + `*`)
	trailingClock = regexp.MustCompile(`(?i)` + space + `*` + stamp + `(?:` + space + `|[✓✔·]|read|seen|sent|delivered|edit|copy)*$`)
	date          = regexp.MustCompile(`^(?:today|yesterday|` + numericDate + `|` + weekday + `|(?:` + weekday + `,? )?(?:` +
		month + ` \d{1,2}|\d{1,2} ` + month + `)(?:,? \d{4})?)(?:,? at)?$`)
	buttons = regexp.MustCompile(`^(?:(?:copy|copied|edit|edit message|retry|regenerate|regenerate response|share|like|dislike|reply|report|` +
		`good response|bad response|read aloud|more|more actions|delete|send|seen|read|delivered|sent|\d+ ?/ ?\d+|[👍👎✓✔])[ |·•]*)+$`)
	footer = regexp.MustCompile(`(?i)^\s*(?:(?:type|write|send|enter) (?:a |your )?message\b.{0,30}|ask anything.{0,3}|` +
		`(?:message|reply to) \S+(?: \S+)?(?:…|\.\.\.)|(?:\S+ ){1,4}(?:can|may) make mistakes\b.{0,60}|©.{0,80}|` +
		`terms\b.{0,20}\bprivacy\b.{0,20}|privacy\b.{0,20}\bterms\b.{0,20}|this is an? a\.?i\.? .{0,20}not a real person.{0,120})\s*$`)
)

// shape is a short line without what varies from one message to the next. That of a time alone is empty.
func (s *splitting) shape(line string) string {
	line = strings.TrimSpace(line)
	if len(line) > longestFurniture {
		return sentence
	}
	shape := strings.Trim(stamps.ReplaceAllString(strings.ToLower(s.Plain(line)), ""), " :-·•|,")
	if last, _ := utf8.DecodeLastRuneInString(shape); strings.ContainsRune(".!?。", last) {
		return sentence
	}
	return strings.TrimSuffix(shape, " said")
}

func (s *splitting) shapes(names []string) map[string]bool {
	shapes := map[string]bool{}
	for _, name := range names {
		if shape := s.shape(name); shape != "" && shape != sentence {
			shapes[shape] = true
		}
	}
	return shapes
}

// recognised reports whether a shape is that of a time, a name, a date or a row of buttons.
func (s *splitting) recognised(shape string) bool {
	return shape == "" || shape == s.heading || s.senders[shape] || s.products[shape] || date.MatchString(shape) ||
		buttons.MatchString(shape)
}

// trailing gives the clock time that ends a line, with any ticks after it.
func trailing(line string) string {
	end := line[max(len(line)-longestFurniture, 0):]
	if !strings.Contains(end, ":") {
		return ""
	}
	return trailingClock.FindString(end)
}

// layout is what a page's exchanges have in common.
type layout struct {
	*splitting
	exchanges []Exchange
	// having counts the exchanges in which each shape stands on a line of its own.
	having map[string]int
	// minutes are the clock times in each exchange.
	minutes [][]int
}

func (s *splitting) markFurniture(exchanges []Exchange, sendings []sighting) {
	l := layout{splitting: s, exchanges: exchanges, having: map[string]int{}}
	for i, e := range exchanges {
		minutes, shapes := minutesIn(sendings[i].before+" "+sendings[i].after), map[string]bool{}
		for _, line := range e.Lines {
			if line.speaks() {
				shapes[s.shape(line.Text)] = true
				minutes = append(minutes, minutesIn(line.Text)...)
			}
		}
		for shape := range shapes {
			l.having[shape]++
		}
		l.minutes = append(l.minutes, minutes)
	}
	l.markFooter()
	for i := range exchanges {
		l.markLines(i)
		l.markBeside(i, sendings[i])
	}
	// Only one from each end: replies that are all alike would otherwise be worn away.
	l.markUnvarying(slices.All)
	l.markUnvarying(slices.Backward)
}

// usual reports whether a shape stands in most exchanges, which one alone cannot show.
func (l layout) usual(shape string) bool {
	return l.having[shape] > 1 && 2*l.having[shape] >= len(l.exchanges)
}

// markFooter takes all from a line that only a footer has, or from the buttons that close the last reply.
func (l layout) markFooter() {
	lines := l.exchanges[len(l.exchanges)-1].Lines
	from, answered := len(lines), false
	for i, line := range lines {
		shape := l.shape(line.Text)
		if footer.MatchString(line.Text) {
			from = min(from, i)
			break
		}
		if answered && l.usual(shape) && buttons.MatchString(shape) {
			from = i
		}
		answered = answered || line.speaks() && !l.recognised(shape)
	}
	for i := from; i < len(lines); i++ {
		lines[i] = Line{Before: lines[i].Text}
	}
}

// markLines marks the lines that are all furniture. A name, a time or a day can also be an answer,
// so it must be usual on this page, or else stand outside a reply that has other words.
func (l layout) markLines(index int) {
	e := &l.exchanges[index]
	first, last := -1, -1
	for i, line := range e.Lines {
		if line.speaks() && !l.recognised(l.shape(line.Text)) {
			last = i
			if first < 0 {
				first = i
			}
		}
	}
	var named []string
	for i, line := range e.Lines {
		shape := l.shape(line.Text)
		if !line.speaks() || !l.recognised(shape) {
			continue
		}
		outside := first >= 0 && (i < first || i > last)
		alone := len(l.exchanges) == 1
		var furniture bool
		switch {
		case shape == "":
			furniture = (l.usual(shape) || alone && outside) && l.keepsTime(index, line.Text) || !clock.MatchString(line.Text) && outside
		case shape == l.heading:
			furniture = index+1 < len(l.exchanges) && !slices.ContainsFunc(e.Lines[i+1:], func(below Line) bool {
				return below.speaks() && l.shape(below.Text) != ""
			})
		case date.MatchString(shape):
			furniture = l.usual(shape) && outside || first >= 0 && i > last && closed(e.Lines[last].Text)
		case buttons.MatchString(shape):
			furniture = l.usual(shape) || outside && strings.ContainsAny(shape, "abcdefghijklmnopqrstuvwxyz✓✔") &&
				closed(e.Lines[last].Text)
		default:
			// The second of two names, with nothing else, is the answer to a question about it.
			furniture = (l.usual(shape) || l.products[shape] && i < first) && (first >= 0 || !slices.Contains(named, shape))
			named = append(named, shape)
		}
		if furniture {
			e.Lines[i] = Line{Before: line.Text}
		}
	}
	if first < 0 && e.Answered() {
		e.Doubts = append(e.Doubts, "the reply looks like a name, a time or a button, and is kept as the product's words")
	}
}

// closed reports whether a line ends as a sentence does, so that the next is not its wrapped end.
func closed(line string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimSpace(line))
	return strings.ContainsRune(".!?)*\"", last) || last > 0x2000
}

// markBeside marks names and times on a reply's own lines, where the message had them in the same place.
func (l layout) markBeside(index int, sent sighting) {
	lines, speaker := l.exchanges[index].Lines, ""
	for i := range lines {
		line := &lines[i]
		if !line.speaks() {
			continue
		}
		if after := trailing(line.Text); sent.after != "" && after != "" && l.keepsTime(index, after) {
			line.Text, line.After = strings.TrimSuffix(line.Text, after), after
		}
		before := leadingLabel.FindString(line.Text)
		if speaker == "" && l.label != "" {
			speaker = l.shape(before)
		}
		if shape := l.shape(before); shape == "" || shape != speaker && !l.products[shape] {
			before = ""
			if sent.before != "" && l.label == "" {
				before = leadingClock.FindString(line.Text)
			}
		}
		line.Before, line.Text = before, line.Text[len(before):]
	}
}

// keepsTime tells the page's clock from a time in a reply: another time nearby is within the hour.
func (l layout) keepsTime(index int, text string) bool {
	const hour, halfDay = 60, 12 * 60
	own := minutesIn(text)
	if len(own) == 0 {
		return true
	}
	near := 0
	for _, minutes := range l.minutes[max(index-1, 0):min(index+2, len(l.minutes))] {
		for _, minute := range minutes {
			if apart := (minute - own[0] + 10*halfDay) % halfDay; min(apart, halfDay-apart) <= hour {
				near++
			}
			// One of them is the time itself.
			if near > 1 {
				return true
			}
		}
	}
	return false
}

func minutesIn(text string) (minutes []int) {
	if !strings.Contains(text, ":") {
		return nil
	}
	for _, match := range clock.FindAllStringSubmatch(text, 2) {
		hours, _ := strconv.Atoi(match[1]) // The pattern has checked both.
		past, _ := strconv.Atoi(match[2])
		minutes = append(minutes, 60*hours+past)
	}
	return minutes
}

// markUnvarying marks a short line that opens, or closes, every reply: a name or a button that no list knows.
// A line that is the whole of any reply stays, however often it comes.
func (l layout) markUnvarying(order func([]Line) iter.Seq2[int, Line]) {
	var edges []*Line
	shapes := map[string]bool{}
	for _, e := range l.exchanges {
		var found []*Line
		for i, line := range order(e.Lines) {
			if line.speaks() {
				found = append(found, &e.Lines[i])
			}
			if len(found) == 2 {
				break
			}
		}
		if len(found) == 0 {
			continue
		}
		if len(found) == 1 || found[0].Text != found[0].whole() {
			return
		}
		edges, shapes[l.shape(found[0].Text)] = append(edges, found[0]), true
	}
	if len(edges) < 2 || len(shapes) > 1 {
		return
	}
	if shape := slices.Collect(maps.Keys(shapes))[0]; shape == sentence || len(strings.Fields(shape)) > 3 {
		return
	}
	for _, line := range edges {
		*line = Line{Before: line.Text}
	}
}
