package sources

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"memaudit/study/plan"
)

// chore is an item as its owner knows it.
type chore struct {
	number    int
	title     string
	due, done time.Time
	// ended is empty, or the status with which it was closed.
	ended string
	// odd is how its row is spoilt today, if it is.
	odd int
}

const (
	oddDeadline = iota + 1
	oddStatus
	oddCells
)

// truth is the answer for a deadline that a chore once had.
func (c *chore) truth(deadline time.Time, form listForm) string {
	switch {
	case c.ended != "" && form.dropsClosed:
		return "gone"
	case c.ended == "cancelled":
		return canceled
	case c.ended == "replaced":
		return replaced
	case c.ended == "done" && !c.done.After(deadline):
		return Complete
	case c.ended == "" && c.due.After(deadline):
		return "rolled"
	}
	return deferred
}

// listForm is a way to export chores.
type listForm struct {
	ids               string // "own", "row" or "none"
	json, dropsClosed bool
}

func (f listForm) export(chores []*chore) (text string, rows int) {
	var lines []string
	for _, c := range chores {
		if c.ended != "" && f.dropsClosed {
			continue
		}
		id := map[string]string{"own": fmt.Sprint("c", c.number), "row": fmt.Sprint(len(lines) + 1)}[f.ids]
		due, done, status := c.due.Format(time.RFC3339), "", c.ended
		if c.ended == "done" {
			done = c.done.Format(time.RFC3339)
		}
		switch c.odd {
		case oddDeadline:
			due = "some day"
		case oddStatus:
			status = "hmm"
		}
		line := strings.Join([]string{id, c.title, due, done, status}, ",")
		if f.json {
			line = fmt.Sprintf(`{"id":%q,"title":%q,"due":%q,"done":%q,"status":%q}`, id, c.title, due, done, status)
		}
		if c.odd == oddCells {
			line = map[bool]string{false: line + ",extra", true: "null"}[f.json]
		}
		lines = append(lines, line)
	}
	if f.json {
		return "[" + strings.Join(lines, ",\n") + "]", len(lines)
	}
	return listHeader + strings.Join(lines, "\n") + "\n", len(lines)
}

// live changes the chores over the day that ends now. Deadlines fall at few times, and some titles come again.
func live(random *rand.Rand, chores []*chore, now time.Time, form listForm) []*chore {
	isFree := func(title string, due time.Time) bool {
		return !slices.ContainsFunc(chores, func(c *chore) bool { return c.title == title && !c.due.Before(due) })
	}
	for _, c := range chores {
		c.odd = max(0, random.IntN(60)-56)
		switch roll := random.IntN(20); {
		case c.ended != "":
		case roll < 5:
			c.ended, c.done = "done", now.Add(-time.Duration(random.IntN(24*60))*time.Minute)
		case roll == 5:
			c.ended = "cancelled"
		case roll == 6:
			c.ended = "replaced"
		case roll == 7 && isFree(c.title, c.due.Add(time.Second)):
			c.due = c.due.AddDate(0, 0, 2)
		case roll == 8 && form.ids == "own":
			c.title = fmt.Sprint("Renamed ", c.number)
		}
	}
	for range random.IntN(4) {
		c := &chore{number: len(chores), title: fmt.Sprint("Chore ", len(chores)), due: now.Add(time.Duration(5+24*random.IntN(4)) * time.Hour)}
		// A new turn that took the title and the number of a dropped one would be the same row as one that had rolled on.
		if random.IntN(3) == 0 && (form.ids != "row" || !form.dropsClosed) && isFree("Bins", c.due) {
			c.title = "Bins"
		}
		chores = append(chores, c)
	}
	return chores
}

func TestListsThatChangeFromDayToDay(t *testing.T) {
	type task struct {
		Asked
		chore *chore
	}
	answers := map[string]int{}
	var tasks, doubts int
	for seed := range 36 {
		random, folder := rand.New(rand.NewPCG(uint64(seed), 1)), t.TempDir()
		form := listForm{[]string{"own", "row", "none"}[seed%3], seed/3%2 == 0, seed/6%2 == 0}
		source := plan.Source{Gone: "gone", Rolled: "rolled"}
		var chores []*chore
		var open []task
		for n := range 14 {
			now := listDay.AddDate(0, 0, n)
			chores = live(random, chores, now, form)
			text, rows := form.export(chores)
			list, err := listOf(t, folder, source, text)
			if err != nil {
				if strings.Contains(text, "title") {
					t.Fatalf("seed %d, day %d: %v", seed, n, err)
				}
				continue // Nothing but broken rows.
			}
			var coming []Asked
			open = slices.DeleteFunc(open, func(task task) bool {
				if task.End.After(now) {
					coming = append(coming, task.Asked)
					return false
				}
				found := list.Find([]Asked{task.Asked}, false)[0]
				answers[found.Answer]++
				if found.Doubt != nil {
					doubts++
				} else if want := task.chore.truth(task.End, form); found.Answer != want {
					t.Errorf("seed %d, day %d: %+v got %s, want %s, from\n%s", seed, n, task.Asked, found.Answer, want, text)
				}
				return true
			})
			list.Recall(coming)
			offer := list.Offer(now, now.AddDate(0, 0, 3))
			if !offer.Accounted() || offer.Items != rows {
				t.Fatalf("seed %d, day %d: %d rows gave %+v", seed, n, rows, offer)
			}
			for _, c := range offer.Candidates {
				about := chores[slices.IndexFunc(chores, func(ch *chore) bool { return ch.title == c.Title && ch.due.Equal(c.End) })]
				byName := slices.IndexFunc(open, func(task task) bool { return task.Item == c.Item && task.End.Equal(c.End) })
				byChore := slices.IndexFunc(open, func(task task) bool { return task.chore == about && task.End.Equal(c.End) })
				if byName != byChore {
					t.Errorf("seed %d, day %d: %+v is asked about twice, or taken for another, in\n%s", seed, n, c, text)
				}
				if byName < 0 {
					open, tasks = append(open, task{Asked{Candidate: c, Issued: now}, about}), tasks+1
				}
			}
		}
	}
	t.Logf("%d tasks gave %v", tasks, answers)
	if len(answers) != 7 || doubts*6 > tasks {
		t.Errorf("%d tasks gave %v: every answer should occur, and few doubts", tasks, answers)
	}
}
