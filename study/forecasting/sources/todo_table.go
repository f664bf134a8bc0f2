package sources

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"memaudit/study/input"
	"memaudit/study/input/table"
	"memaudit/study/input/todoapp"
	"memaudit/study/plan"
	"memaudit/study/refuse"
	"memaudit/study/text/words"
)

// listReader reads one file of a list, by its app's row and what the plan overrides.
type listReader struct {
	list    *List
	file    *listFile
	outline *table.Outline
	app     todoapp.App
	// places are where JSON has the records. A table has one, which is empty.
	places    []string
	id, title string
	due       []todoapp.Time
	states    []stateField
}

func (l *List) readTable(from *listFile, file *input.File) error {
	outline, err := table.Survey(file)
	if err != nil {
		return err
	}
	r := &listReader{list: l, file: from, outline: outline}
	if r.holdsNothing() {
		return nil
	}
	if err := r.recognise(); err != nil {
		return err
	}
	var todos []*todo
	for _, place := range r.places {
		skip := func(line int, why error) { l.skip(skippedRow(file, line, why)) }
		columns := l.source.Columns
		spec := table.Spec{
			Needed: named(r.title, r.due[0].Field, columns.ID, columns.Done, columns.Cancelled),
			Export: &table.Export{Within: place, Skip: skip},
		}
		_, err := table.ReadFile(file, spec, table.Options{DateOrder: l.source.DateOrder}, func(row *table.Row) {
			if t := r.readRow(row); t != nil {
				todos = append(todos, t)
			}
		})
		if err != nil {
			return err
		}
	}
	r.doubtMidnights(todos)
	for _, t := range todos {
		l.add(t)
	}
	return nil
}

// holdsNothing tells an empty list from a server's error, which is refused since it has no titles.
func (r *listReader) holdsNothing() bool {
	has := func(field string) bool { return len(r.outline.Find(field)) > 0 }
	for _, app := range todoapp.Apps {
		if slices.ContainsFunc(app.Wrappers, has) && !has("status") && !has("due") {
			r.file.app = app
			return true
		}
	}
	return r.outline.Empty && !slices.ContainsFunc([]string{"error", "errors", "due", "status"}, has)
}

// recognise finds the app, and then the fields.
func (r *listReader) recognise() error {
	source := r.list.source
	apps := slices.DeleteFunc(slices.Clone(todoapp.Apps), func(app todoapp.App) bool { return source.App != "" && app.Name != source.App })
	for _, app := range apps {
		for _, marks := range app.Marks {
			r.places = append(r.places, r.outline.Find(marks...)...)
		}
		if r.places = slices.Compact(slices.Sorted(slices.Values(r.places))); len(r.places) > 0 {
			apps = []todoapp.App{app}
			break
		}
	}
	marked := len(r.places) > 0
	if !marked && (source.App == "" || source.App == todoapp.Other) {
		apps = []todoapp.App{todoapp.Unknown}
	}
	if !slices.ContainsFunc(apps, r.fit) {
		return refuse.Because("%s has no items with a title and a deadline that we can find: we looked for %s and %s",
			r.file.path, cmp.Or(source.Columns.Title, r.app.Title[0]), cmp.Or(source.Columns.Due, r.app.Due[0].Field)).
			Hint("check the export, and in the plan's source name the app, or give columns for title and due")
	}
	if !marked && slices.ContainsFunc(r.places[1:], r.besideTheFirst) {
		return refuse.Because("%s holds several lists of items, under %s", r.file.path, words.List(r.places)).
			Hint("export them as one list, in which each item says whether it is done")
	}
	r.id, r.states = cmp.Or(source.Columns.ID, r.app.ID), r.stateFields()
	r.file.app, r.file.isTable = r.app, !r.outline.JSON
	for _, field := range r.states {
		if len(r.outline.Find(r.title, field.Field)) > 0 {
			r.file.columns = append(r.file.columns, field.Field)
		}
	}
	return nil
}

// besideTheFirst is true of a list such as "done" beside "open", whose name may be all that says where its items stand.
func (r *listReader) besideTheFirst(place string) bool {
	return r.places[0] != "" && !strings.HasPrefix(place, r.places[0]+".")
}

// fit looks for an app's title and deadline. JSON may have no deadline at all, if no item has one today.
func (r *listReader) fit(app todoapp.App) bool {
	columns := r.list.source.Columns
	titles, deadlines := app.Title, app.Due
	if columns.Title != "" {
		titles = []string{columns.Title}
	}
	if columns.Due != "" {
		deadlines = []todoapp.Time{overridden(columns.Due, app.Due...)}
	}
	r.app = app
	for _, withDeadline := range []bool{true, false} {
		for _, title := range titles {
			for i, due := range deadlines {
				places := r.outline.Find(title, due.Field)
				if !withDeadline && (r.outline.Lists || r.outline.JSON && r.places != nil) {
					places = r.outline.Find(title)
				}
				if len(places) == 0 {
					continue
				}
				if r.title, r.due = title, deadlines[i:]; app.Homemade {
					r.due = r.due[:1] // Its other columns may mean something else.
				}
				if r.places == nil {
					r.places = places
				}
				return true
			}
		}
	}
	return false
}

// overridden is the field that a plan names, read as the app's own if it is one.
func overridden(name string, own ...todoapp.Time) todoapp.Time {
	for _, field := range own {
		// A plan may name the object that holds it.
		outer, _, _ := strings.Cut(field.Field, ".")
		if sameName(name)(field.Field) || len(own) == 1 && sameName(name)(outer) {
			return field
		}
	}
	return todoapp.Time{Field: name}
}

func sameName(name string) func(string) bool {
	return func(other string) bool { return words.Squeezed(name) == words.Squeezed(other) }
}

func quoted(text string) string { return strconv.Quote(words.Shortened(text, 60)) }

// readRow gives nil for a row that it has accounted for otherwise.
func (r *listReader) readRow(row *table.Row) *todo {
	if slices.Contains(r.app.NotTodos, todoapp.Word(cell(row, r.app.Kind))) {
		r.list.pass(NotATodo)
		return nil
	}
	t := &todo{id: table.Whole(cell(row, r.id)), title: row.Text(r.title), file: r.file, line: row.Line()}
	if t.id == "" && t.title == "" || row.Faulty() {
		r.list.skip(*t.doubted(unreadableRow, "it has no single title or id", "give it a title"))
		return nil
	}
	t.due = r.readDeadline(row)
	cause := unreadableDone
	if row.Faulty() {
		cause = unreadableDeadline
	}
	t.doubt = r.readState(row, t)
	if row.Faulty() {
		fault := row.Faults()[0]
		t.doubt = t.doubted(cause, fault.Field+": "+fault.Text, "give it a full date in the app")
		if fault.Ambiguous {
			t.doubt.Cause, t.doubt.Remedy = ambiguousDate, giveDateOrder
		}
	}
	return t
}

func (r *listReader) readDeadline(row *table.Row) when {
	for _, field := range r.due {
		if cell(row, field.Field) == "" {
			continue
		}
		due := readWhen(row, field, r.list.zone)
		if due.utcMidnight && r.list.source.MidnightUTC == plan.MidnightIsDate {
			written := due.written
			due = onDay(written, r.list.zone)
			due.written = written
		}
		return due
	}
	return when{}
}

// doubtMidnights is for a list that may write its dates as times, as Google's does.
func (r *listReader) doubtMidnights(todos []*todo) {
	hasTime := func(t *todo) bool { return !t.due.unset() && !t.due.utcMidnight }
	if !r.app.Homemade || r.list.source.MidnightUTC != "" || slices.ContainsFunc(todos, hasTime) {
		return
	}
	for _, t := range todos {
		if t.due.utcMidnight && t.doubt == nil {
			t.doubt = t.doubted(ambiguousMidnight, "", "give the plan's source midnight_utc: date if they are whole days, or midnight_utc: time")
		}
	}
}
