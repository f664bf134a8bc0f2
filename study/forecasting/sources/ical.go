// Package sources reads the records that people keep anyway: calendars, to-do lists and a memory store's items.
// They are private, so a fault names its file and line, and never a title.
package sources

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	ics "github.com/arran4/golang-ical"

	"memaudit/study/input"
	"memaudit/study/input/table"
	"memaudit/study/refuse"
)

const maxCalendarBytes = 128 << 20

// usedProperties are the only ones parsed, so that a vendor's odd extension cannot spoil a file.
var usedProperties = []string{
	"BEGIN", "END", "UID", "SUMMARY", "STATUS", "SEQUENCE", "CREATED", "LAST-MODIFIED", "DTSTART", "DTEND", "DURATION",
	"RRULE", "EXRULE", "RDATE", "EXDATE", "RECURRENCE-ID", "DUE", "COMPLETED", "PERCENT-COMPLETE",
	"TZID", "TZOFFSETFROM", "TZOFFSETTO",
}

// position is a line of a file.
type position struct {
	path string
	line int
}

func (p position) fault(format string, args ...any) error {
	return refuse.Because("%s, line %d: %s", p.path, p.line, fmt.Sprintf(format, args...)).
		Hint("export the calendar again as an .ics file, or mend that line")
}

type property struct {
	position
	name, value string
	parameters  map[string][]string
	// zones is nil inside a VTIMEZONE, whose times name none.
	zones *fileZones
}

func (p *property) parameter(name string) string {
	for key, values := range p.parameters {
		if strings.EqualFold(key, name) {
			return strings.Join(values, ",")
		}
	}
	return ""
}

// component is what lies between a BEGIN and its END.
type component struct {
	position
	kind       string
	properties map[string][]*property
	parts      []component
	// flaw is set if a line that matters cannot be read. The component is then good only for its doubt.
	flaw error
}

// doubt is the doubt for a component whose flaw, or whose reading by moment, instant, lengthOf or parseEvent, gave an error.
func (c component) doubt(err error) Doubt {
	return Doubt{File: c.path, Line: c.line, Title: c.text("SUMMARY"), Cause: "it cannot be read", Detail: err.Error()}
}

func (c component) first(name string) *property {
	if len(c.properties[name]) == 0 {
		return nil
	}
	return c.properties[name][0]
}

func (c component) text(name string) string {
	if p := c.first(name); p != nil {
		return p.value
	}
	return ""
}

func (c component) hasStatus(status string) bool {
	return strings.EqualFold(c.text("STATUS"), status)
}

type contentLine struct {
	number int
	text   []byte
}

// unfold joins continued lines. The library's own reader does too, but forgets their numbers.
func unfold(data []byte) (lines []contentLine) {
	for number := 1; len(data) > 0; number++ {
		size, line, _ := table.ScanLines(data, true)
		data = data[size:]
		switch {
		case len(line) == 0:
		case len(lines) > 0 && (line[0] == ' ' || line[0] == '\t'):
			last := &lines[len(lines)-1]
			last.text = append(last.text, line[1:]...)
		default:
			lines = append(lines, contentLine{number, slices.Clip(line)})
		}
	}
	return lines
}

// parseLine gives nil for a property that is not used.
func parseLine(at position, line []byte) (*property, error) {
	end := bytes.IndexAny(line, ";:")
	if end < 1 {
		return nil, at.fault("this is not a line of a calendar")
	}
	name := strings.ToUpper(string(line[:end]))
	if !slices.Contains(usedProperties, name) {
		return nil, nil
	}
	// The library's error would quote the line.
	parsed, err := ics.ParseProperty(ics.ContentLine(name + string(line[end:])))
	if err != nil || parsed == nil {
		return nil, at.fault("%s cannot be read", name)
	}
	return &property{position: at, name: name, value: strings.TrimSpace(parsed.Value), parameters: parsed.ICalParameters}, nil
}

// calendarLines unfolds before it decodes where it can, because some programs fold in the middle of a character.
func calendarLines(path string, e input.Encoding) ([]contentLine, error) {
	data, err := input.ReadBytes(path, "a calendar", maxCalendarBytes)
	if err != nil {
		return nil, err
	}
	if bytes.HasPrefix(bytes.TrimPrefix(data, []byte("\ufeff")), []byte("BEGIN:")) {
		data = joinKeepingNumbers(unfold(data))
	}
	data, err = input.Decode(path, data, e)
	return unfold(data), err
}

func joinKeepingNumbers(lines []contentLine) (data []byte) {
	number := 1
	for _, line := range lines {
		for ; number < line.number; number++ {
			data = append(data, '\n')
		}
		data = append(data, line.text...)
	}
	return data
}

// readComponents visits each component of one kind, once the whole file is read: a zone may be defined after its use.
func readComponents(path string, e input.Encoding, kind string, visit func(component) error) error {
	calendars, err := parseCalendars(path, e)
	if err != nil {
		return err
	}
	for _, calendar := range calendars {
		zones := &fileZones{defined: map[string]component{}, loaded: map[string]zone{}}
		for _, c := range calendar.parts {
			if c.kind == "VTIMEZONE" {
				zones.defined[c.text("TZID")] = c
			}
		}
		for _, c := range calendar.parts {
			if c.kind != kind {
				continue
			}
			c.useZones(zones)
			if err := visit(c); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c component) useZones(zones *fileZones) {
	for _, properties := range c.properties {
		for _, p := range properties {
			p.zones = zones
		}
	}
}

// parseCalendars gives each VCALENDAR of a file. It refuses a file that is not whole.
func parseCalendars(path string, e input.Encoding) (calendars []component, err error) {
	lines, err := calendarLines(path, e)
	if err != nil {
		return nil, err
	}
	at := position{path, 1}
	if len(lines) == 0 {
		return nil, at.fault("the file is empty")
	}
	var open []component
	for _, line := range lines {
		at.line = line.number
		if len(open) == 0 && !bytes.EqualFold(bytes.TrimSpace(line.text), []byte("BEGIN:VCALENDAR")) {
			return nil, at.fault("a calendar starts with BEGIN:VCALENDAR")
		}
		p, err := parseLine(at, line.text)
		if err != nil {
			return nil, err
		}
		switch {
		case p == nil:
		case p.name == "BEGIN":
			kind := strings.ToUpper(p.value)
			if len(open) > 0 && kind == "VCALENDAR" || len(open) > 1 && (kind == "VEVENT" || kind == "VTODO") {
				return nil, at.fault("the BEGIN on line %d has no END before this one", open[len(open)-1].line)
			}
			open = append(open, component{position: at, kind: kind, properties: map[string][]*property{}})
		case p.name == "END":
			inner := open[len(open)-1]
			open = open[:len(open)-1]
			if !strings.EqualFold(p.value, inner.kind) {
				return nil, at.fault("this END does not match the BEGIN on line %d", inner.line)
			}
			if len(open) == 0 {
				calendars = append(calendars, inner)
			} else {
				outer := &open[len(open)-1]
				outer.parts = append(outer.parts, inner)
			}
		default:
			inner := open[len(open)-1]
			inner.properties[p.name] = append(inner.properties[p.name], p)
		}
	}
	if len(open) > 0 {
		return nil, at.fault("the file is cut short: the BEGIN on line %d has no END", open[len(open)-1].line)
	}
	return calendars, nil
}
