// Package sources reads the records that people keep anyway: calendars, to-do lists and a memory store's items.
// They are private, so the refusal of a file names its line, and never a title.
package sources

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	ics "github.com/arran4/golang-ical"

	"memaudit/study/input"
	"memaudit/study/refuse"
)

// form is how a property is written.
type form struct {
	// repeats is set if a component may have several.
	repeats bool
	// plain is set if the part of its value that we use has no colon. An unquoted one, as in TZID=GMT+02:00, is then harmless.
	plain bool
	// minor is set if a fault in it costs nothing.
	minor bool
}

// usedProperties are the only ones parsed, so that a vendor's odd extension cannot spoil an item.
var usedProperties = map[string]form{
	"UID": {}, "SUMMARY": {}, "STATUS": {}, "PERCENT-COMPLETE": {}, "DURATION": {},
	"DTSTART": {plain: true}, "DTEND": {plain: true}, "DUE": {plain: true}, "COMPLETED": {plain: true}, "RECURRENCE-ID": {plain: true},
	"RRULE": {repeats: true}, "EXRULE": {repeats: true}, "RDATE": {repeats: true, plain: true}, "EXDATE": {repeats: true, plain: true},
	"SEQUENCE": {minor: true}, "CREATED": {minor: true}, "LAST-MODIFIED": {minor: true},
	"ATTENDEE": {repeats: true, plain: true, minor: true}, "ORGANIZER": {plain: true, minor: true},
	"TZID": {}, "TZOFFSETFROM": {}, "TZOFFSETTO": {},
	"METHOD": {minor: true}, "X-WR-CALNAME": {minor: true}, "X-OWNER": {plain: true, minor: true},
}

// position is a line of a file.
type position struct {
	path string
	line int
}

const mendTheLine = "export the calendar again as an .ics file, or mend that line"

// fault refuses a whole file.
func (p position) fault(format string, args ...any) error {
	return refuse.Because("%s, line %d: %s", p.path, p.line, fmt.Sprintf(format, args...)).Hint(mendTheLine)
}

// Why a component cannot be read.
const (
	badLine     Cause = "one of its lines cannot be read"
	badEncoding Cause = "its text is not in the file's encoding"
	badBounds   Cause = "its start or end in the file is missing"
	badTime     Cause = "one of its times cannot be read"
	badZone     Cause = "its time zone cannot be read"
	badRule     Cause = "its rule of repetition cannot be read"
	badStatus   Cause = "its status is a word that is not known"
	lacksUID    Cause = "it has no UID to be found again by"
)

var flawRemedies = map[Cause]string{
	badLine:     mendTheLine,
	badEncoding: "name the file's encoding, such as windows-1252, or type the title again",
	badBounds:   mendTheLine,
	badTime:     "set its time again in the calendar, or mend that line",
	badZone:     "give it a zone such as Europe/Paris, or export the calendar with its VTIMEZONE",
	badRule:     "set how it repeats again in the calendar, or mend that line",
	badStatus:   "make its STATUS CONFIRMED, TENTATIVE or CANCELLED",
	lacksUID:    "create it again in the calendar, or give it a UID line",
}

// itemFlaw is an error that costs one component and no other.
type itemFlaw struct {
	position
	cause  Cause
	detail string
}

func (p position) unreadable(cause Cause, format string, args ...any) error {
	return &itemFlaw{p, cause, fmt.Sprintf(format, args...)}
}

func (f *itemFlaw) Error() string { return f.Unwrap().Error() }

func (f *itemFlaw) Unwrap() error { return f.fault("%s", f.detail) }

type property struct {
	position
	name, parameters, value string
	// zones is nil inside a VTIMEZONE, whose times name none.
	zones *fileZones
}

func (p *property) parameter(name string) string {
	for rest := p.parameters; rest != ""; {
		var pair string
		pair, rest, _ = cutUnquoted(rest, ';')
		if key, value, _ := strings.Cut(pair, "="); strings.EqualFold(strings.TrimSpace(key), name) {
			return ics.FromText(strings.Trim(value, `" `))
		}
	}
	return ""
}

func cutUnquoted(text string, mark byte) (before, after string, found bool) {
	quoted := false
	for i := range len(text) {
		if text[i] == '"' {
			quoted = !quoted
		} else if text[i] == mark && !quoted {
			return text[:i], text[i+1:], true
		}
	}
	return text, "", false
}

// component is what lies between a BEGIN and its END. An empty property is left out.
type component struct {
	position
	kind       string
	properties map[string][]*property
	parts      []component
	// flaw is set if a line that matters cannot be read. The component is then good only for its doubt.
	flaw error
	// torn is set if lines are missing at its edge, and so perhaps whole components too.
	torn bool
	from *vcalendar
}

// doubt is the doubt for a component whose flaw, or whose reading by moment, instant, lengthOf or parseEvent, gave an error.
func (c component) doubt(err error) Doubt {
	flaw := &itemFlaw{c.position, badLine, err.Error()}
	errors.As(err, &flaw)
	return Doubt{File: c.path, Line: flaw.line, Title: c.text("SUMMARY"), Cause: flaw.cause, Detail: flaw.detail, Remedy: flawRemedies[flaw.cause]}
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

func (c *component) spoil(err error) {
	if c.flaw == nil {
		c.flaw = err
	}
}

// vcalendar is one VCALENDAR of a file.
type vcalendar struct {
	file  *icalFile
	head  component
	zones *fileZones
}

// readComponents visits each component of one kind, readable or not, in a file or in a ZIP's calendars.
func readComponents(path string, e input.Encoding, kind string, visit func(component) error) error {
	return readCalendars(path, e, kind, func(*vcalendar) {}, visit)
}

// readCalendars also tells of each VCALENDAR, before its components.
func readCalendars(path string, e input.Encoding, kind string, begin func(*vcalendar), visit func(component) error) error {
	return eachICalFile(path, e, func(file *icalFile) error {
		if err := file.narrow(); err != nil {
			return err
		}
		outlines, err := file.outlines()
		if err != nil {
			return err
		}
		visited, garbled := 0, 0
		for _, o := range outlines {
			calendar := file.calendar(o)
			begin(calendar)
			for b := range file.blocks(o) {
				if b.kind != kind {
					continue
				}
				c := calendar.parse(b, calendar.zones)
				if flaw, ok := errors.AsType[*itemFlaw](c.flaw); ok && flaw.cause == badEncoding {
					garbled++
				}
				visited++
				if err := visit(c); err != nil {
					return err
				}
				if err := file.effort.check(c.position); err != nil {
					return err
				}
			}
		}
		if garbled > 0 && garbled == visited { // The fault is the file's, and no item's.
			_, err = input.Decode(file.path, file.data, file.encoding)
		}
		return err
	})
}

// calendar reads what every component may depend on: a zone may be defined after its use.
func (f *icalFile) calendar(o outline) *vcalendar {
	v := &vcalendar{file: f, zones: &fileZones{defined: map[string]component{}, loaded: map[string]loadedZone{}}}
	v.head = v.component("VCALENDAR", 1)
	for _, line := range o.head {
		v.head.add(line, nil)
	}
	for _, b := range o.zones {
		definition := v.parse(b, nil)
		v.zones.defined[definition.text("TZID")] = definition
	}
	return v
}

func (v *vcalendar) component(kind string, line int) component {
	return component{position: position{v.file.path, line}, kind: kind, properties: map[string][]*property{}, from: v}
}

func (v *vcalendar) parse(b block, zones *fileZones) component {
	c := v.component(b.kind, b.line)
	if b.torn {
		c.torn, c.flaw = true, c.unreadable(badBounds, "it needs both BEGIN:%s and END:%[1]s", b.kind)
	}
	// The parts of a part are of no use, so they are read as parts of the whole.
	var inner []int
	mattered := false
	for line := range unfold(v.file.data[b.start:b.end], b.line) {
		at, current := position{c.path, line.number}, &c
		if len(inner) > 0 {
			current = &c.parts[inner[len(inner)-1]]
		}
		switch begins, ends := boundary(line.text); {
		case begins != "" && line.number == b.line:
		case begins != "":
			inner, c.parts = append(inner, len(c.parts)), append(c.parts, v.component(begins, line.number))
			mattered = false
		case ends != "" && ends == current.kind && len(inner) > 0:
			inner, mattered = inner[:len(inner)-1], false
		case ends != "":
			c.spoil(at.unreadable(badLine, "this END has no BEGIN"))
		case isProperty(line.text):
			mattered = current.add(line, zones)
		case mattered || startsAsUsed(line.text):
			// A stray line is harmless as the rest of a place or a description, which Apple and others do not always fold.
			current.spoil(at.unreadable(badLine, "this is not a line of a calendar"))
		}
	}
	if len(inner) > 0 {
		part := c.parts[inner[0]]
		c.spoil(part.unreadable(badLine, "this BEGIN has no END"))
	}
	return c
}

func leadingName(line []byte) []byte {
	end := slices.IndexFunc(line, func(b byte) bool {
		return (b < 'A' || b > 'Z') && (b < 'a' || b > 'z') && (b < '0' || b > '9') && b != '-' && b != '_'
	})
	if end < 0 {
		return line
	}
	return line[:end]
}

func isProperty(line []byte) bool {
	end := len(leadingName(line))
	return end > 0 && end < len(line) && (line[end] == ':' || line[end] == ';')
}

// startsAsUsed is true of a damaged line such as "EXDATE 20270131".
func startsAsUsed(line []byte) bool {
	written, used := usedProperties[string(leadingName(line))]
	return used && !written.minor
}

// add takes a line if its property is used, and reports whether a fault in it would matter.
func (c *component) add(line contentLine, zones *fileZones) (matters bool) {
	name := bytes.ToUpper(leadingName(line.text))
	written, used := usedProperties[string(name)]
	if !used {
		return false
	}
	p := &property{position: position{c.path, line.number}, name: string(name), zones: zones}
	text, decoded := c.from.file.decode(line.text[len(name):])
	parameters, value, found := cutUnquoted(text, ':')
	if last := strings.LastIndexByte(text, ':'); written.plain && parameters != "" && last >= 0 {
		parameters, value, found = text[:last], text[last+1:], true
	}
	p.parameters, p.value = parameters, strings.TrimSpace(value)
	if strings.Contains(p.value, `\`) {
		p.value = strings.TrimSpace(ics.FromText(p.value))
	}
	earlier := c.first(p.name)
	switch {
	case written.minor:
	case !decoded:
		c.spoil(p.unreadable(badEncoding, "%s has bytes that are no characters", p.name))
		return true
	case !found:
		c.spoil(p.unreadable(badLine, "%s has no colon before its value, or an open quotation mark", p.name))
	case earlier != nil && !written.repeats && p.value != "" && earlier.value != p.value:
		c.spoil(p.unreadable(badLine, "it has two different %s lines", p.name))
		c.torn = c.torn || p.name == "UID"
	}
	if p.value != "" {
		c.properties[p.name] = append(c.properties[p.name], p)
	}
	return !written.minor
}
