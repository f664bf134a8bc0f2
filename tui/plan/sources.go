package plan

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"charm.land/huh/v2"

	"memaudit/study/forecasting/daily"
	"memaudit/study/input"
	"memaudit/study/input/table"
	"memaudit/study/plan"
	"memaudit/study/text/document"
	"memaudit/study/text/span"
	"memaudit/tui/dialog"
	"memaudit/tui/shell"
	"memaudit/tui/widget"
)

const newSource = -1

// sourceChapters are the list of sources, and a chapter for each.
func sourceChapters(e shell.Env, edit func(planForm) shell.Action) []chapter {
	current := e.Status.Plan.Forecasting
	chapters := []chapter{{
		title: "Sources",
		doc: func() document.Document {
			d := document.Text(document.Plain, "A source is a calendar, to-do list or memory store that your own export keeps fresh "+
				"for each person. With sources, one command a day issues the tasks and answers them. Press Enter to add one.")
			return append(d, current.SourcesDocument()...)
		},
		actions: []shell.Action{shell.On("enter e", "add source", addSource)},
	}}
	for i, source := range current.Sources {
		form := func(e shell.Env, _ string, _ shell.Effect) shell.Effect { return sourceForm(e, i, source) }
		remove := func(p *plan.Plan) { p.Forecasting.Sources = slices.Delete(p.Forecasting.Sources, i, i+1) }
		chapters = append(chapters, chapter{
			title:   "Source: " + string(source.Kind),
			doc:     source.Document,
			actions: []shell.Action{edit(form), removal(e, "the source "+source.Path, remove)},
		})
	}
	if len(current.Sources) > 0 {
		for i := range chapters {
			chapters[i].actions = append(chapters[i].actions, shell.On("v", "preview", previewSources))
		}
	}
	return chapters
}

// addSource asks the kind first, since the other questions follow from it.
func addSource(e shell.Env) shell.Effect {
	var kind plan.SourceKind
	return shell.AskFor("Add a source", func() shell.Effect {
		return shell.All(shell.Pop, sourceForm(e, newSource, plan.StartingSource(kind)))
	}, widget.Select("What does it hold?", &kind,
		huh.NewOption("A calendar: will each event be kept, moved or cancelled?", plan.CalendarSource),
		huh.NewOption("A to-do list: will each item be done by its deadline?", plan.TodoSource),
		huh.NewOption("Evidence: memories or notes that the forecaster may read", plan.EvidenceSource)))
}

func sourceForm(e shell.Env, index int, source plan.Source) shell.Effect {
	pack, err := plan.BuiltinTaskTypes()
	if err != nil {
		return shell.Complain(err)
	}
	// The plan's own task type stands before the pack's.
	known := plan.Forecasting{TaskTypes: slices.Concat(e.Status.Plan.Forecasting.TaskTypes, pack)}
	f := &sourceFields{Source: source, taskType: known.TaskType(source.TaskType())}
	save := func() shell.Effect {
		return dialog.EditPlan(e, func(p *plan.Plan) { f.apply(p.Forecasting, index) }, nil)
	}
	if source.Kind == plan.TodoSource {
		return newListForm(e, f, save).ask()
	}
	return shell.Ask("Source: "+string(source.Kind), save, f.groups)
}

// sourceFields holds a source while it is edited.
type sourceFields struct {
	plan.Source
	// taskType is nil for evidence, which gives no tasks.
	taskType *plan.TaskType
}

func (f *sourceFields) groups() []*huh.Group {
	path := shell.Field("Where are each person's files?",
		"From the study's folder. {participant} stands for their id, and * for any name.", &f.Path).Validate(validSourcePath)
	if f.Kind == plan.EvidenceSource {
		return f.evidenceGroups(path)
	}
	timing := huh.NewGroup(path,
		spanField("How far ahead does it become a task?", "Such as 1d. If empty: a day for events, any time for to-dos.", &f.Lead),
		spanField("How old may a file be?", "No task is issued from an older one.", &f.Fresh),
		spanField("How long does a task wait for a newer file?", "After that it is unobserved, and is not scored.", &f.Grace))
	if f.Kind == plan.CalendarSource {
		return []*huh.Group{timing, huh.NewGroup(f.encodingField())}
	}
	return []*huh.Group{timing}
}

func (f *sourceFields) evidenceGroups(path huh.Field) []*huh.Group {
	c := &f.Columns
	return []*huh.Group{
		huh.NewGroup(path, widget.Select("How rich is this evidence?", &f.Tier, tierOptions()...).
			Description("A system is shown only the evidence at its own tier or below.").Inline(true)),
		huh.NewGroup(
			widget.Select("What are its rows, unless they say?", &f.Memory,
				huh.NewOption("Memories, or raw evidence if they are a transcript", plan.Switch("")),
				huh.NewOption("Raw evidence, which a memory layer is told", plan.Off),
				huh.NewOption("Memories", plan.On)).Inline(true),
			widget.Select("Is it what people say of themselves?", &f.SelfReport,
				huh.NewOption("No", false), huh.NewOption("Yes: self-report", true)).Inline(true),
			widget.Select("In a transcript, whose words are read?", &f.Speakers,
				huh.NewOption("Only the wearer's", plan.Speakers("")), huh.NewOption("Everyone's", plan.Everyone)).Inline(true)),
		columnGroup("Only the first two must be in the file.",
			column("When it was noted", "time", &c.Time),
			column("What it says", "text", &c.Text),
			column("What tells items apart", "id", &c.ID),
			column("How sure the store is", "confidence", &c.Confidence),
			column("Who said it", "speaker", &c.Speaker),
			column("Until when it holds", "valid_until", &c.ValidUntil),
			column("The item that it replaces", "supersedes", &c.Supersedes)),
		huh.NewGroup(f.dateOrderField(), f.encodingField()),
	}
}

func (f *sourceFields) dateOrderField() huh.Field {
	return widget.Select("How does your export write the 3rd of April?", &f.DateOrder,
		huh.NewOption("2027-04-03, or with the month's name", table.DateOrder("")),
		huh.NewOption("03/04/2027: day first", table.DayFirst),
		huh.NewOption("04/03/2027: month first", table.MonthFirst),
		huh.NewOption("27/04/03: a short year first", table.YearFirst))
}

func (f *sourceFields) encodingField() huh.Field {
	known := func(name string) error { return input.Encoding(strings.TrimSpace(name)).Validate() }
	return shell.Field("Its encoding, if not UTF-8", "Excel's plain CSV is often windows-1252.", (*string)(&f.Encoding)).Validate(known)
}

// trimmed is the source as it has been typed so far.
func (f *sourceFields) trimmed() plan.Source {
	source := f.Source
	c := &source.Columns
	for _, text := range []*string{
		&source.Path, (*string)(&source.Lead), (*string)(&source.Fresh), (*string)(&source.Grace), (*string)(&source.Encoding),
		&c.ID, &c.Title, &c.Due, &c.Done, &c.Cancelled, &c.Time, &c.Text, &c.Confidence, &c.Speaker, &c.ValidUntil, &c.Supersedes,
	} {
		*text = strings.TrimSpace(*text)
	}
	return source
}

func (f *sourceFields) apply(to *plan.Forecasting, index int) {
	source := f.trimmed()
	if f.taskType != nil && to.TaskType(f.taskType.ID) == nil {
		to.TaskTypes = append(to.TaskTypes, *f.taskType)
	}
	if index == newSource {
		to.Sources = append(to.Sources, source)
		return
	}
	to.Sources[index] = source
}

func columnGroup(note string, columns ...huh.Field) *huh.Group {
	return huh.NewGroup(columns...).Title("What does your export call each column?").
		Description("Leave one empty if it has the name shown. " + note)
}

func column(purpose, name string, value *string) huh.Field {
	return shell.Field(document.Pad(purpose, 27), "", value).Placeholder(name).Inline(true)
}

// spanField may stay empty, which leaves the span to its default.
func spanField(title, description string, value *span.Span) huh.Field {
	return shell.Field(title, description, (*string)(value)).Validate(func(text string) error {
		return shell.ValidSpan(cmp.Or(strings.TrimSpace(text), "1d"))
	})
}

func validSourcePath(path string) error {
	if !strings.Contains(path, plan.ParticipantMark) {
		return errors.New("put {participant} in the path, so that each person has files of their own")
	}
	return nil
}

func previewSources(e shell.Env) shell.Effect {
	return shell.FreeKeys("Reading the sources", func(*shell.Task) (*daily.Prospect, error) { return daily.Preview(e.Study) },
		func(prospect *daily.Prospect) shell.Effect {
			return shell.Display("What the sources would give", prospect.Document())
		})
}
