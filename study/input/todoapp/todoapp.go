// Package todoapp is what we know of the exports of common to-do apps: one row for each form that an app writes.
package todoapp

import (
	"slices"
	"strings"

	"memaudit/study/input/table"
)

// Name is how a plan names an app.
type Name string

// Other is a list that is to be taken for no known app.
const Other Name = "other"

// State is where an item stands.
type State int

// The states. Where an item's fields show several, the later outweighs the earlier.
const (
	Open State = iota
	Completed
	Cancelled
	Replaced
	// Template is a row from which an app makes the turns of a repeating item.
	Template
)

var wordBreaks = strings.NewReplacer(" ", "", "-", "", "_", "", "'", "", "’", "", "\u00a0", "")

// Word is a status without its case and spacing. It keeps the sign of a number, so that -1 is no yes.
func Word(text string) string {
	text = table.Whole(strings.ReplaceAll(text, "−", "-"))
	if strings.Trim(text, "-0123456789 ") == "" {
		return text
	}
	return wordBreaks.Replace(strings.ToLower(text))
}

// Dates says how an app disguises a whole day as a time.
type Dates int

// The disguises.
const (
	// Undisguised times are taken at their word.
	Undisguised Dates = iota
	// LocalMidnight is the start of the day on the person's clock. Any other time is a time.
	LocalMidnight
	// AnyMidnight is that, or the start of the day in UTC.
	AnyMidnight
	// AlwaysDate is for a field that never holds a time of day, whatever it looks like.
	AlwaysDate
)

// Time is a field that holds a time. Zone is the field that names its zone, and AllDay one that says whether it is a date.
type Time struct {
	Field, Zone, AllDay string
	Dates               Dates
}

// App is one form of export. Field names match whatever their case and punctuation, and have dots where they are nested.
type App struct {
	Name  Name
	Label string
	// Marks know its records: they have all the fields of any one entry. Wrappers know a file of this app that has none.
	Marks    [][]string
	Wrappers []string

	ID string
	// Of several titles or deadlines, the first that is there counts.
	Title []string
	Due   []Time
	// Status holds a word, or a yes for done. Words are the app's own, beside the usual ones.
	Status []string
	Words  map[string]State
	Done   Time
	// Touched is the time of the last change, for an app that gives a completion only its day.
	Touched string
	// Deleted holds a yes. It cancels an item that is not done.
	Deleted string
	// A row is no to-do if its Kind is one of NotTodos.
	Kind     string
	NotTodos []string

	// Finished is set if the export keeps what is done, so that an open row means something from the first day.
	Finished bool
	// Heard is set where the list is what a device heard, so that gaps in observation count against its tasks.
	Heard bool
	// Homemade is set where people name their own columns, and the usual names for what is done are read too.
	Homemade bool
}

func times(fields ...string) (list []Time) {
	for _, field := range fields {
		list = append(list, Time{Field: field})
	}
	return list
}

var tickTickWords = map[string]State{"0": Open, "1": Completed, "2": Completed, "-1": Cancelled}

var tickTickDue = []Time{{Field: "Due Date", Zone: "Timezone", AllDay: "Is All Day", Dates: LocalMidnight}}

// Apps are tried in this order.
var Apps = []App{
	{
		Name: "google-tasks", Label: "Google Tasks", Finished: true,
		Marks:    [][]string{{"kind=tasks#task"}, {"title", "task_type=PERSONAL_TASK"}, {"title", "status", "scheduled_time"}},
		Wrappers: []string{"kind=tasks#tasks", "kind=tasks#taskLists"},
		ID:       "id", Title: []string{"title"}, Status: []string{"status"}, Done: Time{Field: "completed"}, Deleted: "deleted",
		// Newer copies from Takeout schedule an item, and give it no due.
		Due: []Time{{Field: "due", Dates: AnyMidnight}, {Field: "scheduled_time.start", Dates: LocalMidnight}},
	},
	{
		Name: "microsoft-todo", Label: "Microsoft To Do", Finished: true,
		Marks: [][]string{{"title", "status", "dueDateTime"}, {"title", "status", "isReminderOn"}},
		ID:    "id", Title: []string{"title"}, Status: []string{"status"}, Touched: "lastModifiedDateTime",
		Due:  []Time{{Field: "dueDateTime.dateTime", Zone: "dueDateTime.timeZone", Dates: AlwaysDate}},
		Done: Time{Field: "completedDateTime.dateTime", Zone: "completedDateTime.timeZone", Dates: AnyMidnight},
	},
	{
		Name: "ticktick", Label: "TickTick (backup)", Finished: true,
		Marks: [][]string{{"Title", "Status", "Due Date", "taskId", "Completed Time"}, {"Title", "Status", "List Name", "Is All Day"}},
		ID:    "taskId", Title: []string{"Title"}, Due: tickTickDue, Status: []string{"Status"}, Words: tickTickWords,
		Done: Time{Field: "Completed Time"}, Kind: "Kind", NotTodos: []string{"note"},
	},
	{
		Name: "ticktick", Label: "TickTick (JSON)",
		Marks: [][]string{{"title", "status", "projectId", "isAllDay"}},
		ID:    "id", Title: []string{"title"}, Due: tickTickDue, Status: []string{"status"}, Words: tickTickWords,
		Done: Time{Field: "completedTime"}, Kind: "kind", NotTodos: []string{"note"},
	},
	{
		Name: "todoist", Label: "Todoist (JSON)",
		Marks: [][]string{{"content", "due", "checked"}, {"content", "due", "is_completed"}, {"content", "project_id", "priority"}},
		ID:    "id", Title: []string{"content"}, Due: times("due.datetime", "due.date", "deadline.date"),
		Status: []string{"checked", "is_completed", "completed"}, Done: Time{Field: "completed_at"}, Deleted: "is_deleted",
	},
	{
		Name: "todoist", Label: "Todoist (CSV)",
		Marks: [][]string{{"TYPE", "CONTENT", "DATE"}},
		Title: []string{"CONTENT"}, Due: []Time{{Field: "DATE", Zone: "TIMEZONE"}, {Field: "DEADLINE"}},
		Kind: "TYPE", NotTodos: []string{"section", "note", "meta"},
	},
	{
		Name: "taskwarrior", Label: "Taskwarrior", Finished: true,
		Marks: [][]string{{"uuid", "description", "status"}},
		ID:    "uuid", Title: []string{"description"}, Due: []Time{{Field: "due", Dates: LocalMidnight}},
		Status: []string{"status"}, Words: map[string]State{"recurring": Template}, Done: Time{Field: "end"},
	},
	{
		Name: "things", Label: "Things",
		Marks: [][]string{{"uuid", "title", "status", "deadline"}, {"uuid", "title", "status", "stop_date", "start"}},
		ID:    "uuid", Title: []string{"title"}, Due: times("deadline", "due_date"), Status: []string{"status"},
		Done: Time{Field: "stop_date"}, Deleted: "trashed", Kind: "type", NotTodos: []string{"heading"},
	},
	{
		Name: "asana", Label: "Asana (CSV)", Finished: true,
		Marks: [][]string{{"Task ID", "Name", "Due Date", "Completed At"}},
		ID:    "Task ID", Title: []string{"Name"}, Due: times("Due Date"), Done: Time{Field: "Completed At"},
	},
	{
		Name: "asana", Label: "Asana (JSON)", Finished: true,
		Marks: [][]string{{"gid", "name", "due_on"}, {"gid", "name", "completed"}},
		ID:    "gid", Title: []string{"name"}, Due: times("due_at", "due_on"), Status: []string{"completed"}, Done: Time{Field: "completed_at"},
	},
	{
		Name: "omi", Label: "Omi's action items", Finished: true, Heard: true,
		Marks: [][]string{{"id", "description", "due_at", "completed_at"}, {"id", "description", "completed", "conversation_id"}},
		ID:    "id", Title: []string{"description"}, Due: times("due_at"), Status: []string{"completed"}, Done: Time{Field: "completed_at"},
	},
	{
		// A conversation's own copy of an item need not be ticked when the item is.
		Name: "omi", Label: "Omi's action items, within conversations", Heard: true,
		Marks: [][]string{{"description", "due_at", "completed"}, {"description", "due_at", "completed_at"}},
		ID:    "id", Title: []string{"description"}, Due: times("due_at"), Status: []string{"completed"}, Done: Time{Field: "completed_at"},
	},
	{
		Name: "notion", Label: "Notion", Finished: true, Homemade: true,
		Marks: [][]string{{"Task name", "Status", "Due"}, {"Task name", "Status", "Due date"}},
		ID:    "id", Title: []string{"Task name", "Name", "Task"}, Due: times("Due", "Due date", "Deadline", "Date"),
	},
}

// Unknown is how any other list is read.
var Unknown = App{
	Name: Other, Label: "no known app", Homemade: true,
	ID: "id", Title: []string{"title", "name"}, Due: times("due", "due_date", "deadline"),
}

// Names are those that a plan may give.
func Names() (names []Name) {
	for _, app := range Apps {
		names = append(names, app.Name)
	}
	return append(slices.Compact(names), Other)
}
