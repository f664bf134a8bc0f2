package table

import (
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"memaudit/study/input"
	"memaudit/study/refuse"
)

// MaxExport limits an app's JSON, which is held whole: its lists lie within records, and may each be longer than MaxRecord.
const MaxExport = 128 << 20

// node is a value of a JSON file that is an object, or stands in a list.
type node struct {
	// path joins the keys that lead to it with dots. Lists add nothing to it.
	path   string
	listed bool
	line   int
	value  gjson.Result
	parent *node
}

// walker goes through a JSON text in order, counting lines as it goes.
type walker struct {
	text         string
	offset, line int
	// enter reports whether to go on into an object's members.
	enter func(*node) bool
}

func (w *walker) walk(value gjson.Result, path string, listed bool, parent *node, depth int) {
	if depth > MaxDepth {
		return
	}
	if value.IsArray() {
		for _, element := range value.ForEach {
			w.walk(element, path, true, parent, depth+1)
		}
		return
	}
	if !listed && !value.IsObject() {
		return
	}
	if value.Index > w.offset {
		w.line, w.offset = w.line+strings.Count(w.text[w.offset:value.Index], "\n"), value.Index
	}
	here := &node{path, listed, w.line, value, parent}
	if w.enter(here) && value.IsObject() {
		for key, member := range value.ForEach {
			w.walk(member, strings.TrimPrefix(path+"."+key.Str, "."), false, here, depth+1)
		}
	}
}

// walkJSON goes through a file that is one value, or has one on each line.
func (r *reader) walkJSON(enter func(*node) bool) error {
	if r.src.Size > MaxExport {
		return refuse.Because("%s is too large: the limit for an export in JSON is %s", r.src.Name, input.Limit(MaxExport)).
			Of(refuse.TooLarge).Hint("export a shorter time, or split it into several files")
	}
	var whole strings.Builder
	if _, err := io.Copy(&whole, r.src.Text(nil)); err != nil {
		return err
	}
	walk := func(text string, line int) {
		w := walker{text: text, line: line, enter: enter}
		w.walk(gjson.Parse(text), "", false, nil, 1)
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(whole.String())
	if isJSON(text) {
		walk(text, 1)
		return nil
	}
	first, _, _ := strings.Cut(Trim(text), "\n")
	if !strings.HasPrefix(first, "{") || !isJSON(first) {
		s := r.stream(nil)
		return r.finish(s, eachElement(s, func(int, string) error { return nil }))
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		switch line = Trim(line); {
		case line == "":
		case isJSON(line):
			walk(line, i+1)
		case i == len(lines)-1:
			r.reject(i+1, errCutRow)
		default:
			r.rejectRow(i+1, errors.New("not valid JSON"))
		}
	}
	return nil
}

// isJSON asks the standard library, which unlike gjson has a limit on depth.
func isJSON(text string) bool { return json.Valid([]byte(text)) }

// readWithin visits whatever stands at the spec's path.
func (r *reader) readWithin() error {
	path := r.export.Within
	return r.walkJSON(func(n *node) bool {
		if n.path != path {
			return n.path == "" || strings.HasPrefix(path, n.path+".")
		}
		r.row.above = n.parent
		if err := r.takeJSON(n.line, n.value.Raw); err != nil {
			r.rejectRow(n.line, errors.New("the record is too long, or nested too deep"))
		}
		return false
	})
}

// Parent is the JSON object that holds this record's list, as a conversation holds its lines. At the top it has no fields.
// Its faults count as this record's.
func (r *Row) Parent() *Row {
	parent := &Row{reader: r.reader, line: r.line}
	if r.above != nil {
		parent.above = r.above.parent
		for key, value := range r.above.value.ForEach {
			member := fieldOf(key.Str, value)
			member.key = r.reader.names.key(key.Str)
			parent.fields = append(parent.fields, member)
		}
	}
	return parent
}

// nested follows a name such as due.date into a field that holds an object, or a list of one.
func (r *Row) nested(name string) field {
	outer, inner, _ := strings.Cut(name, ".")
	found := r.field(outer)
	for part := range strings.SplitSeq(inner, ".") {
		object := gjson.Parse(found.text)
		if list := object.Array(); object.IsArray() && len(list) > 1 {
			return found // Nothing says which is meant, so it reads as no single value.
		} else if len(list) == 1 {
			object = list[0]
		}
		found = field{}
		if !object.IsObject() {
			break
		}
		for key, value := range object.ForEach {
			if r.reader.names.key(key.Str) == r.reader.names.key(part) {
				found = fieldOf(key.Str, value)
			}
		}
	}
	return found
}

// Outline is where a file may have records, and with which fields. It lets a reader tell what wrote the file.
type Outline struct {
	// JSON is set for records, which may leave out a field that is empty. A table's header names them all.
	JSON bool
	// Lists is set for JSON with something in a list, and Empty for JSON that has lists with nothing in any.
	Lists, Empty bool
	names        *names
	groups       []group
}

// group is a row that may be a header, or all the objects at one path. It has each field's first value.
type group struct {
	path   string
	values map[string]string
}

// Survey outlines a file. It refuses one that is no table at all, and leaves other faults to the reading.
func Survey(src *input.File) (*Outline, error) {
	o := &Outline{names: &names{cache: map[string]string{}}}
	r := &reader{src: src, names: o.names, survey: o, export: &Export{Skip: func(int, error) {}}}
	if err := r.run(); err != nil {
		return nil, refuse.Unreadable(src.Name, err)
	}
	return o, r.problems.Refusal(src.Name, "export it again")
}

// seeRow reports whether a header could still follow.
func (o *Outline) seeRow(line int, cells []string) bool {
	row := group{values: map[string]string{}}
	for _, cell := range cells {
		row.values[o.names.key(cell)] = ""
	}
	o.groups = append(o.groups, row)
	return line <= 2*headerSearch
}

func (r *reader) surveyDelimited() {
	for _, separator := range r.separators() {
		split := splitter{lines: newLines(r.src.Text(nil)), separator: separator}
		for {
			line, cells, err := split.next()
			if err != nil || !r.survey.seeRow(line, cells) {
				break
			}
		}
	}
}

func (r *reader) surveyJSON() error {
	const mostPaths = 1 << 10
	o := r.survey
	o.JSON = true
	hasList, hasElement := r.src.Head()[0] == '[', false
	byPath := map[string]group{}
	err := r.walkJSON(func(n *node) bool {
		hasElement = hasElement || n.listed
		g, known := byPath[n.path]
		if !n.value.IsObject() || !known && len(byPath) == mostPaths {
			return false
		}
		if !known {
			g = group{n.path, map[string]string{}}
			byPath[n.path], o.groups = g, append(o.groups, g)
		}
		for label, value := range n.value.ForEach {
			hasList = hasList || value.IsArray()
			if key := o.names.key(label.Str); g.values[key] == "" {
				g.values[key] = value.Str
			}
		}
		return true
	})
	o.Lists, o.Empty = hasElement, hasList && !hasElement
	depth := func(g group) int { return len(strings.FieldsFunc(g.path, func(c rune) bool { return c == '.' })) }
	slices.SortStableFunc(o.groups, func(a, b group) int { return depth(a) - depth(b) })
	return err
}

// Find gives the places whose records have all these fields between them, the highest first, each as an Export's Within.
// A field may be written kind=note, to ask for its value too. One with dots is found by its first part.
func (o *Outline) Find(fields ...string) (within []string) {
	for _, g := range o.groups {
		lacks := func(field string) bool {
			name, want, exact := strings.Cut(field, "=")
			outer, _, _ := strings.Cut(name, ".")
			value, has := g.values[o.names.key(name)]
			_, hasOuter := g.values[o.names.key(outer)]
			return !has && (!hasOuter || !o.JSON) || exact && value != want
		}
		if !slices.ContainsFunc(fields, lacks) && !slices.Contains(within, g.path) {
			within = append(within, g.path)
		}
	}
	return within
}
