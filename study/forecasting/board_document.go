package forecasting

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

const dayAndTime = "2 Jan 15:04"

// Overview fits one screen, however large the study.
func (b *Board) Overview() document.Document {
	const shown = 3
	d := append(b.attention(), b.counts())
	if len(b.Tasks) > 0 {
		d.Add(b.taskList(shown)...)
	}
	return slices.Concat(d, noAnswers(recent(b.Unanswered, b.Now), shown), b.layerUserList(shown))
}

func (b *Board) layerUserList(most int) (d document.Document) {
	if len(b.LayerUsers) == 0 {
		return nil
	}
	users := document.NewTable("User", "In the memory layer of")
	for _, held := range b.LayerUsers[:min(most, len(b.LayerUsers))] {
		users.Row(held.User, held.System)
	}
	d.Say(document.Warning, "Withdrawals left %s to delete from a memory layer, if you have not yet.", words.Count(len(b.LayerUsers), "user"))
	d.Add(users)
	if more := len(b.LayerUsers) - most; more > 0 {
		d.Say(document.Faint, "And %d more.", more)
	}
	return d
}

// Document is the overview with the first few hundred tasks, and the latest outcomes.
func (b *Board) Document() document.Document { return b.listing(listed) }

// Whole is Document with every unresolved task, and every item that got no answer.
func (b *Board) Whole() document.Document { return b.listing(max(len(b.Tasks), len(b.Unanswered))) }

func (b *Board) listing(most int) document.Document {
	return slices.Concat(b.attention(), document.Document{b.counts()}, b.taskList(most), noAnswers(b.Unanswered, most), b.outcomeList(),
		b.layerUserList(len(b.LayerUsers)))
}

func noAnswers(items []Unanswered, most int) document.Document {
	if len(items) == 0 {
		return nil
	}
	return append(document.Document{document.Subheading("Items with no answer")}, UnansweredDocument(items, most)...)
}

func (b *Board) counts() document.Fields {
	withdrawn := ""
	if b.Withdrawn > 0 {
		withdrawn = "; " + words.Number(b.Withdrawn) + " withdrew"
	}
	return document.Fields{
		{Label: "Enrolled", Value: words.Count(b.Participants, "participant") + ", with " + words.Count(b.History, "earlier outcome") + withdrawn},
		{Label: "Open", Value: words.Count(b.Open, "task") + " can be sealed"},
		{Label: "Awaiting", Value: words.Number(b.Awaiting) + " closed, before their resolution time"},
		{Label: "Due", Value: words.Number(b.Due) + " can be resolved"},
		{Label: "Resolved", Value: words.Number(b.Resolved)},
	}
}

// attention starts with sealing, which cannot wait.
func (b *Board) attention() document.Document {
	var unsealed, missed, due []PendingTask
	for _, task := range b.Tasks {
		if lacks := len(task.SealedBy) < b.Systems; lacks && task.Phase == Open {
			unsealed = append(unsealed, task)
		} else if lacks {
			missed = append(missed, task)
		}
		if task.Phase == Due {
			due = append(due, task)
		}
	}
	var fields document.Fields
	add := func(label, format string, args ...any) {
		fields = append(fields, document.Field{Label: label, Value: fmt.Sprintf(format, args...), Tone: document.Warning})
	}
	first := func(tasks []PendingTask) string {
		return slices.MinFunc(tasks, byUrgency).until().In(b.zone).Format(dayAndTime)
	}
	if len(unsealed) > 0 {
		add("To seal", "%s, the first by %s, for %s", words.Count(len(unsealed), "task"), first(unsealed), b.lacking(unsealed))
	}
	if len(due) > 0 {
		add("To resolve", "%s, the first due since %s", words.Count(len(due), "task"), first(due))
	}
	if len(missed) > 0 {
		add("Missed", "%s closed without a forecast from %s", words.Count(len(missed), "unresolved task"), b.lacking(missed))
	}
	if fields == nil {
		return nil
	}
	return document.Document{fields}
}

// lacking names the first few systems and arms that have not sealed all the tasks.
func (b *Board) lacking(tasks []PendingTask) string {
	const named = 3
	var names []string
	for _, system := range b.systems {
		if !slices.ContainsFunc(tasks, func(task PendingTask) bool { return !slices.Contains(task.SealedBy, system.ID) }) {
			continue
		}
		if system.IsStranger() {
			names = append(names, "the control "+system.ID)
		} else {
			names = append(names, system.ID)
		}
	}
	if len(names) > named {
		return fmt.Sprintf("%s and %d more", words.List(names[:named]), len(names)-named)
	}
	return words.List(names)
}

// until is when the task leaves its phase, or else when it fell due.
func (t PendingTask) until() time.Time {
	if t.Phase == Open {
		return t.SealBy
	}
	return t.ResolutionTime
}

func byUrgency(x, y PendingTask) int {
	order := []Phase{Due, Open, Awaiting}
	return cmp.Or(slices.Index(order, x.Phase)-slices.Index(order, y.Phase), x.until().Compare(y.until()))
}

func (b *Board) taskList(most int) (d document.Document) {
	tasks := slices.SortedStableFunc(slices.Values(b.Tasks), byUrgency)
	table := document.NewTable("Task", "State", "Until", ">Systems that sealed")
	for _, task := range tasks[:min(len(tasks), most)] {
		when := ""
		if task.Phase != Due {
			when = task.until().In(b.zone).Format(dayAndTime)
		}
		name := b.name(task.TaskID, task.ParticipantID, task.Subject, task.ResolutionTime, task.sourced)
		table.Row(name, string(task.Phase), when, fmt.Sprintf("%d of %d", len(task.SealedBy), b.Systems))
	}
	if len(tasks) > 0 {
		d.Add(table)
	}
	if len(tasks) > most {
		d.Say(document.Faint, "And %s more.", words.Number(len(tasks)-most))
	}
	return d
}

func (b *Board) outcomeList() document.Document {
	if len(b.Latest) == 0 {
		return nil
	}
	outcomes := document.NewTable("Task", "Outcome", "From")
	for _, task := range b.Latest {
		from := cmp.Or(map[string]string{byRule: "the rules", byDefault: "no event, so the default answer"}[task.Method], task.Method)
		if task.Method == byCorrection || task.Answer == "" {
			from = whyUnobserved(task.Method)
		}
		outcomes.Row(b.Name(task), cmp.Or(task.Answer, "unobserved"), from)
	}
	return document.Document{document.Subheading("Latest outcomes"), outcomes}
}
