package today

import (
	"cmp"
	"fmt"

	"memaudit/study/audit"
	"memaudit/study/forecasting"
	"memaudit/study/plan"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// Document lays the status out by product or, with everyRun, by account.
func (s *Status) Document(everyRun bool) document.Document {
	now, lock := s.Titled(words.Time(s.Now, s.Zone)), "not locked yet"
	if s.LockHash != nil {
		lock = *s.LockHash
	}
	d := document.Document{
		document.Title(cmp.Or(s.Title, "Untitled study")),
		document.Fields{{Label: "Now", Value: now}, {Label: "Lock", Value: lock}},
	}
	if s.Screening {
		d.Say(document.Warning, "A screening: %s.", plan.ScreeningLabel)
	}
	products, todo := ByProduct(s.Runs), s.Todo
	switch {
	case len(s.Runs) == 0:
	case everyRun || len(products) == len(s.Runs):
		d.Add(s.runTable())
	default:
		todo = s.Grouped(todo)
		d.Add(s.productTable(products))
		d.Say(document.Faint, "`memaudit status --runs` shows each account.")
	}
	if s.PileUps() != "" {
		d.Add(document.Heading("Workload"))
		d.Add(s.Workload()...)
	}
	var list document.List
	for _, task := range todo {
		list = append(list, fmt.Sprintf("%s (memaudit %s)", task.Text, task.Command))
	}
	if len(list) > 0 {
		d.Add(document.Heading("To do"), list)
	}
	if unanswered := s.Unanswered(); len(unanswered) > 0 {
		const shown = 10
		d.Add(document.Heading("Items with no answer"))
		d.Add(forecasting.UnansweredDocument(unanswered, shown)...)
	}
	return d
}

func (s *Status) runTable() *document.Table {
	table := document.NewTable("Run", "Checkpoint", ">Done", "State", "Window")
	for _, run := range s.Runs {
		for _, c := range run.Checkpoints {
			window := ""
			if c.State != audit.Done && !c.OpensAt.IsZero() {
				window = words.Time(c.OpensAt, s.Zone) + " to " + words.Time(c.ClosesAt, s.Zone)
			}
			table.Row(run.Run, audit.DayName(c.Day), fmt.Sprintf("%d/%d", c.Items-c.Open, c.Items), withNE(string(c.State), c.NE), window)
		}
	}
	return table
}

func (s *Status) productTable(products []Product) *document.Table {
	table := document.NewTable("Product", "Checkpoint", ">Done", "Accounts", "The first")
	for _, product := range products {
		for _, day := range Days(product.Runs) {
			t, first := TallyOf(product.Runs, day), ""
			switch {
			case t.OpensAt.IsZero() || t.State == audit.Done:
			case t.State == audit.Upcoming:
				first = "opens " + words.Time(t.OpensAt, s.Zone)
			case t.State == audit.Due:
				first = "closes " + words.Time(t.ClosesAt, s.Zone)
			default:
				first = "closed " + words.Time(t.ClosesAt, s.Zone)
			}
			table.Row(product.ID, audit.DayName(day), fmt.Sprintf("%d/%d", t.Items-t.Open, t.Items),
				withNE(fmt.Sprintf("%d/%d %s", t.InState, t.Runs, t.State), t.NE), first)
		}
	}
	return table
}

func withNE(state string, cells int) string {
	if cells == 0 {
		return state
	}
	return fmt.Sprintf("%s, with %d NE", state, cells)
}
