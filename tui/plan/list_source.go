package plan

import (
	"slices"
	"strings"
	"time"

	"charm.land/huh/v2"

	"memaudit/study/forecasting/daily"
	"memaudit/study/input/todoapp"
	"memaudit/study/plan"
	"memaudit/study/text/document"
	"memaudit/tui/shell"
	"memaudit/tui/widget"
)

const listTitle = "Source: todo"

// listForm edits a to-do source. With an export to try, it shows how that is read, and asks how the export is written only if that is wrong.
type listForm struct {
	*sourceFields
	zone   *time.Location
	save   func() shell.Effect
	sample string
}

func newListForm(e shell.Env, fields *sourceFields, save func() shell.Effect) *listForm {
	zone, _ := plan.LoadZone(e.Status.Plan.Timezone)
	return &listForm{sourceFields: fields, zone: zone, save: save}
}

func (f *listForm) ask() shell.Effect {
	next := func() shell.Effect {
		if f.sample = widget.CleanPath(f.sample); f.sample == "" {
			return shell.All(shell.Pop, f.askSpelling())
		}
		return f.try()
	}
	return shell.Ask(listTitle, next, func() []*huh.Group {
		answers := []huh.Option[string]{huh.NewOption("Nobody can tell: leave it unobserved", "")}
		for _, answer := range f.taskType.Answers {
			answers = append(answers, widget.Option("Its answer is "+answer, answer))
		}
		return append(f.groups(),
			huh.NewGroup(
				widget.Select("An item has left the list. What does that mean?", &f.Gone, answers...).
					Description("Many exports leave finished items out."),
				widget.Select("An item's date has moved on. What does that mean?", &f.Rolled, answers...).
					Description("Many apps move a repeating item on when it is done.")),
			huh.NewGroup(shell.Field("One person's export, to try it on",
				"You will see which app wrote it, and how five items are read. It may stay empty.", &f.sample).Key(shell.PathKey)))
	})
}

// try replaces the form on top with what the export gives.
func (f *listForm) try() shell.Effect {
	type trial struct {
		shown document.Document
		read  bool
	}
	source, path := f.trimmed(), f.sample
	return shell.HoldKeys(func() (trial, error) {
		shown, read := daily.TryList(source, path, f.zone)
		return trial{shown, read}, nil
	}, func(t trial) shell.Effect {
		right := t.read
		above := func(a widget.Area) []string { return a.Page("As it is read", t.shown) }
		return shell.All(shell.Pop, shell.AskBelow(above, listTitle, func() shell.Effect {
			if right {
				return f.save()
			}
			return shell.All(shell.Pop, f.askSpelling())
		}, huh.NewSelect[bool]().Title("Is that what the app shows?").Value(&right).Options(
			huh.NewOption("Yes: save the source", true), huh.NewOption("No: say how the export is written", false))))
	})
}

func (f *listForm) askSpelling() shell.Effect {
	lists := []*[]string{&f.Statuses.Open, &f.Statuses.Done, &f.Statuses.Cancelled, &f.Statuses.Replaced}
	typed := make([]string, len(lists))
	for i, list := range lists {
		typed[i] = strings.Join(*list, ", ")
	}
	next := func() shell.Effect {
		for i, list := range lists {
			*list = nil
			for word := range strings.SplitSeq(typed[i], ",") {
				if word = strings.TrimSpace(word); word != "" {
					*list = append(*list, word)
				}
			}
		}
		if f.sample == "" {
			return f.save()
		}
		return f.try()
	}
	apps := slices.Concat([]huh.Option[todoapp.Name]{huh.NewOption("Know it by each file's fields", todoapp.Name(""))}, widget.Named(todoapp.Names()))
	c := &f.Columns
	return shell.Ask(listTitle, next, func() []*huh.Group {
		return []*huh.Group{
			huh.NewGroup(widget.Select("Which app writes it?", &f.App, apps...).Description("Keep the first if people use different apps.")),
			columnGroup("A known app needs none.\nWrite due.date for a field within a field.",
				column("What tells items apart", "id", &c.ID),
				column("What is to be done", "title", &c.Title),
				column("Its deadline", "due", &c.Due),
				column("When it was done", "done", &c.Done),
				column("Whether it was cancelled", "cancelled", &c.Cancelled)),
			huh.NewGroup(
				column("Still open", "Not started", &typed[0]), column("Done", "Completed", &typed[1]),
				column("Cancelled", "Abandoned", &typed[2]), column("Replaced by another", "Superseded", &typed[3])).
				Title("Has it statuses of its own?").Description("Put commas between them. The usual English ones are known."),
			huh.NewGroup(f.dateOrderField(), f.encodingField(),
				widget.Select("What is a deadline at midnight UTC?", &f.MidnightUTC,
					huh.NewOption("As the app means it, if that is known", plan.Midnight("")),
					huh.NewOption("That whole day", plan.MidnightIsDate),
					huh.NewOption("That very time", plan.MidnightIsTime))),
		}
	})
}
