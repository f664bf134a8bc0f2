package main

import (
	"fmt"
	"strings"
	"time"
)

const compactTime = "20060102T150405Z"

// chore is a to-do, with its times in its owner's zone.
type chore struct {
	id, title string
	number    int
	due, done time.Time
	cancelled bool
}

// status picks an app's word.
func (c chore) status(open, done, cancelled string) string {
	switch {
	case c.cancelled:
		return cancelled
	case c.done.IsZero():
		return open
	}
	return done
}

// ifDone writes the time of completion in UTC, by a layout.
func (c chore) ifDone(layout string) string {
	if c.done.IsZero() {
		return ""
	}
	return c.done.UTC().Format(layout)
}

// todoApp writes a list as one app exports it.
type todoApp struct {
	file, head, between, tail string
	cancels                   bool
	row                       func(chore) string
}

func (a todoApp) export(chores []chore) string {
	var rows []string
	for _, c := range chores {
		rows = append(rows, a.row(c))
	}
	return a.head + strings.Join(rows, a.between+"\n") + a.tail + "\n"
}

var (
	plainTable = todoApp{file: "todo.csv", head: "id,title,due,done\n", row: func(c chore) string {
		return strings.Join([]string{c.id, c.title, c.due.Format(time.RFC3339), c.ifDone(time.RFC3339)}, ",")
	}}
	googleTasks = todoApp{"todo.json", `{"kind": "tasks#tasks", "items": [`, ",", "]}", true, func(c chore) string {
		return fmt.Sprintf(`{"kind": "tasks#task", "id": %q, "title": %q, "status": %q, "deleted": %t, "due": "%sT00:00:00.000Z"%s}`,
			c.id, c.title, c.status("needsAction", "completed", "needsAction"), c.cancelled, c.due.Format(time.DateOnly),
			c.ifDone(`, "completed": "2006-01-02T15:04:05.000Z"`))
	}}
	microsoftToDo = todoApp{"todo.json", `{"value": [`, ",", "]}", false, func(c chore) string {
		const date = `{"dateTime": "2006-01-02T00:00:00.0000000", "timeZone": "UTC"}`
		done := ""
		if !c.done.IsZero() {
			done = `, "completedDateTime": ` + c.done.Format(date) + c.ifDone(`, "lastModifiedDateTime": "2006-01-02T15:04:05Z"`)
		}
		return fmt.Sprintf(`{"id": %q, "title": %q, "status": %q, "isReminderOn": false, "dueDateTime": %s%s}`,
			c.id, c.title, c.status("notStarted", "completed", ""), c.due.Format(date), done)
	}}
	tickTick = todoApp{
		file: "todo.csv", cancels: true,
		head: "\"Version: 7.2\"\n\"Status: \n0 Normal\n-1 Abandoned \n2 Completed\"\n" +
			"List Name,Title,Kind,Due Date,Status,Completed Time,Timezone,Is All Day,taskId\n",
		row: func(c chore) string {
			const layout = "2006-01-02T15:04:05-0700"
			midnight := time.Date(c.due.Year(), c.due.Month(), c.due.Day(), 0, 0, 0, 0, c.due.Location())
			return fmt.Sprintf("Inbox,%s,TEXT,%s,%s,%s,%s,true,%s",
				c.title, midnight.UTC().Format(layout), c.status("0", "2", "-1"), c.ifDone(layout), c.due.Location(), c.id)
		},
	}
	taskwarrior = todoApp{"todo.json", "[", ",", "]", true, func(c chore) string {
		return fmt.Sprintf(`{"id": %s, "uuid": %q, "description": %q, "status": %q, "due": %q%s}`, c.status(fmt.Sprint(c.number), "0", "0"),
			c.id, c.title, c.status("pending", "completed", "deleted"), c.due.UTC().Format(compactTime), c.ifDone(`, "end": "`+compactTime+`"`))
	}}
	omiActionItems = todoApp{"todo.json", "[", ",", "]", false, func(c chore) string {
		return fmt.Sprintf(`{"id": %q, "description": %q, "completed": %t, "due_at": %q, "completed_at": %s, "conversation_id": "c"}`,
			c.id, c.title, !c.done.IsZero(), c.due.Format(time.RFC3339), c.status("null", c.ifDone(`"`+time.RFC3339+`"`), ""))
	}}
)
