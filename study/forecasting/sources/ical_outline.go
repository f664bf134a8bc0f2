package sources

import (
	"bytes"
	"iter"
	"slices"
	"strings"
)

const calendarOpening = "BEGIN:VCALENDAR"

// block is the text of one component, which is parsed only when it is visited.
type block struct {
	kind             string
	line, start, end int
	// torn is set if its BEGIN or its END is missing.
	torn bool
}

// outline is one VCALENDAR, with what its components depend on. Those are found again as they are visited, to save memory.
type outline struct {
	block
	head  []contentLine
	zones []block
}

// blocks gives the components of a VCALENDAR.
func (f *icalFile) blocks(o outline) iter.Seq[block] {
	return func(yield func(block) bool) {
		more := true
		sorter := &outliner{found: func(b block) {
			b.start, b.end = o.start+b.start, o.start+b.end
			more = more && yield(b)
		}}
		for line := range unfold(f.data[o.start:o.end], o.line) {
			if line.number > o.line {
				sorter.take(line)
			}
			if !more {
				return
			}
		}
		sorter.close(o.end-o.start, true)
	}
}

// outerKinds never lie inside another component, so the reading finds its feet again at the next of them.
var outerKinds = []string{"VEVENT", "VTODO", "VJOURNAL", "VFREEBUSY", "VTIMEZONE"}

// boundary gives the kind that a line begins or ends. "End: 5 pm", in a description that was not folded, ends nothing.
func boundary(line []byte) (begins, ends string) {
	name, value, _ := bytes.Cut(line[:min(len(line), 64)], []byte(":"))
	name, value = bytes.TrimSpace(name), bytes.Trim(value, " \t\x00\x1a")
	switch {
	case bytes.EqualFold(name, []byte("BEGIN")) && isKind(value):
		return strings.ToUpper(string(value)), ""
	case bytes.EqualFold(name, []byte("END")) && isKind(value):
		return "", strings.ToUpper(string(value))
	}
	return "", ""
}

func isKind(text []byte) bool {
	return len(text) > 0 && text[0] > '9' && len(leadingName(text)) == len(text)
}

// outlines refuses a file that is not whole, since what it lacks would look deleted.
func (f *icalFile) outlines() (calendars []outline, err error) {
	var open *outliner
	at := position{f.path, 1}
	for line := range unfold(f.data, 1) {
		at.line = line.number
		begins, ends := boundary(line.text)
		switch text := bytes.TrimSpace(line.text); {
		case open != nil && begins == "VCALENDAR":
			return nil, at.fault("the file is cut short: the BEGIN on line %d has no END before this one", open.line)
		case open != nil && ends == "VCALENDAR":
			open.close(line.start, true)
			open.end = line.start
			calendars, open = append(calendars, open.outline), nil
		case open != nil:
			open.take(line)
		case begins == "VCALENDAR":
			open = &outliner{outline: outline{block: block{line: line.number, start: line.start}}}
			open.found = open.keepZone
		case len(text) == 0:
		case len(calendars) == 0 || begins != "" || strings.HasPrefix(calendarOpening, strings.ToUpper(string(text))):
			return nil, at.fault("a calendar starts with " + calendarOpening)
		} // What else follows a calendar, such as a web server's footer, is no part of it.
	}
	switch {
	case open != nil:
		return nil, at.fault("the file is cut short: the BEGIN on line %d has no END", open.line)
	case len(calendars) == 0:
		return nil, at.fault("the file is empty")
	}
	return calendars, nil
}

// outliner sorts the lines of one VCALENDAR into its outline.
type outliner struct {
	outline
	found func(block)
	// current has no kind between components. It then starts at the first line since the last one, which may prove to have lost its BEGIN.
	current block
}

func (o *outliner) keepZone(b block) {
	if b.kind == "VTIMEZONE" {
		o.zones = append(o.zones, b)
	}
}

func (o *outliner) take(line contentLine) {
	begins, ends := boundary(line.text)
	if begins != "" && (o.current.kind == "" || slices.Contains(outerKinds, begins)) {
		o.close(line.start, true)
		o.current = block{kind: begins, line: line.number, start: line.start}
		return
	}
	if o.current.line == 0 {
		o.current = block{line: line.number, start: line.start}
	}
	switch {
	case ends != "" && (ends == o.current.kind || slices.Contains(outerKinds, ends)):
		torn := ends != o.current.kind
		if !slices.Contains(outerKinds, o.current.kind) || o.current.torn {
			o.current.kind = ends
		}
		o.close(line.start, torn)
	case o.current.kind != "":
	case bytes.EqualFold(leadingName(line.text), []byte("DTSTART")):
		o.current.kind, o.current.torn = "VEVENT", true
	case startsAsHead(line.text):
		o.head = append(o.head, line)
	}
}

func startsAsHead(line []byte) bool {
	return usedProperties[strings.ToUpper(string(leadingName(line)))].minor
}

func (o *outliner) close(end int, torn bool) {
	if o.current.kind != "" {
		o.current.end, o.current.torn = end, torn || o.current.torn
		o.found(o.current)
	}
	o.current = block{}
}
