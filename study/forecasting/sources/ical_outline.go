package sources

import (
	"bytes"
	"slices"
	"strings"
)

// block is the text of one component, which is parsed only when it is visited.
type block struct {
	kind             string
	line, start, end int
	// torn is set if its BEGIN or its END is missing.
	torn bool
}

// outline is one VCALENDAR: its own lines, and its components.
type outline struct {
	head   []contentLine
	blocks []block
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
		switch text := strings.ToUpper(string(bytes.TrimSpace(line.text[:min(len(line.text), 16)]))); {
		case open != nil && begins == "VCALENDAR":
			return nil, at.fault("the file is cut short: the BEGIN on line %d has no END before this one", open.line)
		case open != nil && ends == "VCALENDAR":
			open.close(line.start, true)
			calendars, open = append(calendars, open.outline), nil
		case open != nil:
			open.take(line, begins, ends)
		case begins == "VCALENDAR":
			open = &outliner{line: line.number}
		case text == "":
		case len(calendars) == 0 || begins != "" || strings.HasPrefix("BEGIN:VCALENDAR", text):
			return nil, at.fault("a calendar starts with BEGIN:VCALENDAR")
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
	line int
	// current has no kind between components. It then starts at the first line since the last one, which may prove to have lost its BEGIN.
	current block
}

func (o *outliner) take(line contentLine, begins, ends string) {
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
	default:
		o.head = append(o.head, line)
	}
}

func (o *outliner) close(end int, torn bool) {
	if o.current.kind != "" {
		o.current.end, o.current.torn = end, torn || o.current.torn
		o.blocks = append(o.blocks, o.current)
	}
	o.current = block{}
}
