package today

import (
	"fmt"
	"slices"
	"time"

	"memaudit/study/audit"
	"memaudit/study/text/words"
)

// Product is a product with its accounts.
type Product struct {
	ID, Name string
	Runs     []RunStatus
}

// ByProduct groups runs that are in the plan's order.
func ByProduct(runs []RunStatus) (products []Product) {
	for _, run := range runs {
		if len(products) == 0 || products[len(products)-1].ID != run.ProductID {
			products = append(products, Product{ID: run.ProductID, Name: run.Product})
		}
		last := &products[len(products)-1]
		last.Runs = append(last.Runs, run)
	}
	return products
}

// Days lists the days on which any of the runs sends something, seeding first.
func Days(runs []RunStatus) (days []int) {
	for _, run := range runs {
		for _, c := range run.Checkpoints {
			days = append(days, c.Day)
		}
	}
	slices.Sort(days)
	return slices.Compact(days)
}

// Tally is one checkpoint over several runs.
type Tally struct {
	// State is the most pressing among the runs, and InState counts those that are in it.
	State           audit.State
	Runs, InState   int
	Items, Open, NE int
	// OpensAt and ClosesAt are the earliest window among the runs in that state.
	OpensAt, ClosesAt time.Time
}

var pressingFirst = []audit.State{audit.Overdue, audit.Due, audit.Upcoming, audit.Waiting, audit.Done}

// TallyOf sums a day. Its Runs is 0 if no run has that day.
func TallyOf(runs []RunStatus, day int) (t Tally) {
	for _, run := range runs {
		for _, c := range run.Checkpoints {
			if c.Day == day {
				t.add(c)
			}
		}
	}
	return t
}

func (t *Tally) add(c audit.Checkpoint) {
	if t.Runs == 0 || slices.Index(pressingFirst, c.State) < slices.Index(pressingFirst, t.State) {
		t.State, t.InState = c.State, 0
	}
	if c.State == t.State {
		if t.InState == 0 || c.OpensAt.Before(t.OpensAt) {
			t.OpensAt, t.ClosesAt = c.OpensAt, c.ClosesAt
		}
		t.InState++
	}
	t.Runs++
	t.Items += c.Items
	t.Open += c.Open
	t.NE += c.NE
}

// chore is what the tasks that share a line have in common. It is zero for a task that keeps its own line.
type chore struct {
	product string
	task    Task
	day     int
	late    bool
}

// Grouped gives one line to the same chore in several accounts of a product, where the first of them stood.
// That line's subject and command are those of the most pressing account.
func (s *Status) Grouped(todo []Todo) (grouped []Todo) {
	lineOf := map[chore]int{}
	for _, task := range todo {
		at, seen := lineOf[task.chore]
		if !seen || task.chore == (chore{}) {
			at = len(grouped)
			lineOf[task.chore] = at
			grouped = append(grouped, task)
		} else {
			grouped[at].messages += task.messages
			grouped[at].newChat = grouped[at].newChat || task.newChat
		}
		grouped[at].Subjects = append(grouped[at].Subjects, task.Subject)
	}
	for i := range grouped {
		if line := &grouped[i]; len(line.Subjects) > 1 {
			line.Text = s.choreText(line)
		}
	}
	return grouped
}

func (s *Status) choreText(line *Todo) string {
	c, accounts := line.chore, words.Count(len(line.Subjects), "account")
	probes, left := words.Count(line.messages, "probe"), words.Span(line.closesAt.Sub(s.Now))
	var text string
	switch {
	case c.task == AttestRun:
		text = "confirm that " + accounts + " were seeded by the rules"
	case c.day == audit.SeedingDay:
		text = fmt.Sprintf("seed %s, %s in all", accounts, words.Count(line.messages, "fact"))
	case c.late:
		text = fmt.Sprintf("%s of %s overdue in %s, by up to %s", probes, audit.DayName(c.day), accounts, left)
	case line.newChat:
		text = fmt.Sprintf("send %s for %s in new chats of %s, the first within %s", probes, audit.DayName(c.day), accounts, left)
	default:
		text = fmt.Sprintf("send %s for %s in %s, the first within %s", probes, audit.DayName(c.day), accounts, left)
	}
	if c.task == DriveRun {
		text += ", by its driver"
	}
	return c.product + ": " + text
}
