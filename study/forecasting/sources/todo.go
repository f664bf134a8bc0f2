package sources

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"memaudit/study/input"
	"memaudit/study/input/todoapp"
	"memaudit/study/plan"
	"memaudit/study/refuse"
)

// todo is an item of a to-do list.
type todo struct {
	// id is empty where the list gives none.
	id, title string
	state     todoapp.State
	// due is unset without a deadline, and done where the list does not say when. An open item may keep its last completion.
	due, done when
	file      *listFile
	line      int
	// doubt is set if the deadline or the state is not understood.
	doubt *Doubt
	// repeats is set for a series of VTODOs, and due is then its first deadline.
	repeats *todoSeries
	// askedAs is the Item of the task that it has already, if that is not its id.
	askedAs string
}

func (t *todo) closed() bool { return t.state != todoapp.Open }

func (t *todo) doubted(cause Cause, detail, remedy string) *Doubt {
	return &Doubt{File: t.file.path, Line: t.line, Title: t.title, Cause: cause, Detail: detail, Remedy: remedy}
}

// listFile is one file of a list.
type listFile struct {
	// name tells it from the source's other files, wherever the study's folder is.
	path, name string
	app        todoapp.App
	// columns are those that say where an item stands. A table, unlike JSON, has them even when they are empty.
	columns []string
	isTable bool
}

// List is one snapshot of a person's to-dos.
type List struct {
	source plan.Source
	zone   *time.Location
	taught map[string]todoapp.State
	files  []*listFile

	// Each item that is met is among todos, was passed over at once, or is unread: too broken to show an id or a title.
	items  int
	todos  []*todo
	passed map[Pass]int
	unread []Doubt

	byID, byTitle map[string][]*todo
	byDue         map[int64][]*todo
	sawCompletion bool
}

// ReadTodos reads tables and VTODO files as one list.
func ReadTodos(paths []string, source plan.Source, zone *time.Location) (*List, error) {
	l := &List{
		source: source, zone: cmp.Or(zone, time.UTC), passed: map[Pass]int{}, taught: map[string]todoapp.State{},
		byID: map[string][]*todo{}, byTitle: map[string][]*todo{}, byDue: map[int64][]*todo{},
	}
	for state, taught := range source.Statuses.ByState() {
		for _, word := range taught {
			l.taught[todoapp.Word(word)] = state
		}
	}
	var components []fileComponent
	err := eachFile(paths, source.Encoding, func(path string, file *input.File) error {
		from := &listFile{path: path, name: nameWithin(source, path)}
		l.files = append(l.files, from)
		switch head := bytes.ToUpper(file.Head()); {
		case len(head) == 0:
			return refuse.Because("%s, line 1: the file is empty", path).Hint("export it again; a list with no items still has its header")
		case !bytes.HasPrefix(head, []byte("BEGIN:")): // A ZIP is a workbook.
			return l.readTable(from, file)
		}
		from.app.Label = "a calendar's to-dos"
		return readComponents(path, source.Encoding, "VTODO", func(c component) error {
			components = append(components, fileComponent{c, from})
			return nil
		})
	})
	if err != nil {
		return nil, err
	}
	l.addComponents(components)
	return l, nil
}

// nameWithin is as much of a file's path as the source's * can change.
func nameWithin(source plan.Source, path string) string {
	_, varying, _ := strings.Cut(filepath.ToSlash(source.Path), "*")
	parts := strings.Split(filepath.ToSlash(path), "/")
	return strings.Join(parts[max(0, len(parts)-1-strings.Count(varying, "/")):], "/")
}

func (l *List) pass(why Pass) {
	l.items++
	l.passed[why]++
}

func (l *List) skip(doubt Doubt) {
	l.items++
	l.unread = append(l.unread, doubt)
}

// add keeps one of the copies of an item.
func (l *List) add(t *todo) {
	if t.state == todoapp.Template {
		l.pass(Template)
		return
	}
	l.sawCompletion = l.sawCompletion || t.state == todoapp.Completed
	for _, known := range l.byTitle[t.title] {
		if known.id == t.id && known.due.at.Equal(t.due.at) && known.repeats == nil && t.repeats == nil {
			known.merge(t)
			l.pass(Duplicate)
			return
		}
	}
	l.items++
	l.todos, l.byTitle[t.title] = append(l.todos, t), append(l.byTitle[t.title], t)
	l.byDue[t.due.at.Unix()] = append(l.byDue[t.due.at.Unix()], t)
	if t.id != "" {
		l.byID[t.id] = append(l.byID[t.id], t)
	}
}

// merge takes a closed copy for the later one, as when a file of finished items lies beside an older one of open items.
// Rows of one file that have no id may well be two items.
func (t *todo) merge(other *todo) {
	switch {
	case other.doubt != nil:
		t.doubt = cmp.Or(t.doubt, other.doubt)
	case t.state == other.state:
		if t.done.unset() {
			t.done = other.done
		}
	case t.closed() && other.closed(), t.id == "" && t.file == other.file:
		t.doubt = other.doubted(rowsDisagree, "", "give one of them another title, or delete it")
	case other.closed():
		t.state, t.done, t.file, t.line = other.state, other.done, other.file, other.line
	}
}

// Apps names what wrote the files.
func (l *List) Apps() (labels []string) {
	for _, file := range l.files {
		if file.app.Label != "" && !slices.Contains(labels, file.app.Label) {
			labels = append(labels, file.app.Label)
		}
	}
	return labels
}
