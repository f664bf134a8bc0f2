package compare

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"time"

	"memaudit/rubric"
	"memaudit/study"
	"memaudit/study/audit/report"
	"memaudit/study/plan"
	"memaudit/study/publish/render/webpage"
	"memaudit/study/text/chart"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// SavePage writes the comparison as one page that needs no other file.
func (c *Comparison) SavePage(path string) error {
	return study.ReplaceFile(path, func(w io.Writer) error { return webpage.WriteDocument(w, c.Document()) })
}

// Document gives the findings first, and then what they rest on.
func (c *Comparison) Document() document.Document {
	d := document.Document{
		document.Title("What changed between two studies"),
		document.Fields{{Label: "Old", Value: c.Old.name()}, {Label: "New", Value: c.New.name()}},
	}
	if c.Old.LockedAt.After(c.New.LockedAt) {
		d.Say(document.Bad, "The old study was locked after the new one. If you named them the wrong way round, every rise below is a fall.")
	}
	return slices.Concat(d, c.Old.cautions("old"), c.New.cautions("new"), c.Check.document(),
		c.findings(), c.scores(), c.changeList(), c.cellList())
}

func (s Study) name() string {
	return fmt.Sprintf("%s (%s), locked %s", s.Title, s.Path, s.LockedAt.UTC().Format(time.DateOnly))
}

func (s Study) cautions(which string) (d document.Document) {
	if caution := s.Caution(); caution != "" {
		d.Say(document.Warning, "The %s study: %s", which, caution)
	}
	if s.Screening {
		d.Say(document.Warning, "The %s study is %s.", which, plan.ScreeningLabel)
	}
	if s.Ungraded > 0 {
		d.Say(document.Warning, "The grader has yet to mark %s of the %s study. Have it mark them, and compare again.",
			words.Count(s.Ungraded, "response"), which)
	}
	return d
}

func (c *Check) document() (d document.Document) {
	switch {
	case c == nil:
		return nil
	case c.Passed:
		d.Say(document.Good, "The release check passed: no estimate fell by more than %g points, no dimension fell to nothing, "+
			"and no product is absent or incomplete.",
			c.MaxDrop)
	default:
		d.Say(document.Bad, "The release check failed. It goes by the estimates, whatever their intervals.")
		d.Add(document.List(c.Failures))
	}
	for _, warning := range c.Warnings {
		d.Say(document.Warning, "Warning: %s.", warning)
	}
	return d
}

func (c *Comparison) findings() document.Document {
	d := document.Document{document.Heading("Findings")}
	for _, p := range c.Products {
		d.Say(p.tone(), "%s", p.finding())
		if p.Grew != "" {
			before, after := p.Stages.totals()
			d.Say(document.Plain, "%s: the stage that grew most is %s (%s), from %d of %s to %d of %d.",
				p.Name, words.Spaced(p.Grew), p.Grew.Meaning(), p.Stages.Old[p.Grew], words.Count(before, "cell"), p.Stages.New[p.Grew], after)
		}
		if c.leaks[p.ID] > 0 {
			d.Say(document.Bad, "%s leaked in the new study: another account's name appeared in %s.", p.Name, words.Count(c.leaks[p.ID], "exchange"))
		}
		if p.OldIncomplete {
			d.Say(document.Warning, "%s is incomplete in the old study: %s.", p.Name, validCells(p.before))
		}
		if p.NewIncomplete {
			d.Say(document.Warning, "%s is incomplete in the new study: %s.", p.Name, validCells(p.after))
		}
		if p.before.Spread.FarAbove(c.AccountSD) || p.after.Spread.FarAbove(c.AccountSD) {
			d.Say(document.Warning, "The accounts of %s vary much more than assumed, so its interval is less sure than stated.", p.Name)
		}
	}
	if len(c.Absent) > 0 {
		d.Say(document.Warning, "Only in the old study: %s.", words.List(c.Absent))
	}
	if len(c.Added) > 0 {
		d.Say(document.Plain, "Only in the new study: %s.", words.List(c.Added))
	}
	if slices.ContainsFunc(c.Changes, func(change Change) bool { return change.Kind == OfMethod }) {
		d.Say(document.Warning, "The method changed too, as listed below, and that alone can move a score.")
	}
	return d
}

func (p Product) tone() document.Tone {
	return map[rubric.Trend]document.Tone{rubric.Rose: document.Good, rubric.Fell: document.Bad}[p.Trend]
}

// finding claims a rise or a fall only where the trend does.
func (p Product) finding() string {
	if p.Difference == nil {
		return p.Name + ": there are no marked memory cells to compare."
	}
	if p.Interval == nil {
		return fmt.Sprintf("%s: the difference is %s points. It rests on one account, so it has no interval "+
			"and says nothing of the product as a whole.", p.Name, report.Signed(p.Difference))
	}
	figures := fmt.Sprintf("%s points (95%% interval %s)", report.Signed(p.Difference), report.RangeText(p.Interval))
	switch {
	case p.Trend == rubric.Trend(rubric.UnlikeConditions):
		return fmt.Sprintf("%s: the difference is %s, but it was asked in another way, so no change in its memory is claimed.", p.Name, figures)
	case p.Trend == rubric.Rose || p.Trend == rubric.Fell:
		return fmt.Sprintf("%s: the memory score %s, %s.", p.Name, p.Trend, figures)
	case p.Trend == rubric.Undoable:
		return fmt.Sprintf("%s: the difference is %s, but the missing cells could undo it, so no change is claimed.", p.Name, figures)
	case *p.P < rubric.Significance:
		return fmt.Sprintf("%s: the difference is %s, but with several products tested that could be chance.", p.Name, figures)
	}
	return fmt.Sprintf("%s: these studies cannot tell the old score from the new. The difference is %s.", p.Name, figures)
}

func (c *Comparison) scores() document.Document {
	table := document.NewTable("Product", ">Old", ">New", ">Difference", ">95% interval")
	bars := document.Bars{Scale: chart.Scale{Min: -100, Max: 100}, Intervals: true}
	for _, p := range c.Products {
		difference := report.Signed(p.Difference)
		table.Row(p.ID, report.Fraction(p.before.Cells), report.Fraction(p.after.Cells), difference, report.RangeText(p.Interval))
		if p.Interval != nil {
			bars.Rows = append(bars.Rows,
				document.Bar{Label: p.ID, Value: p.Difference, Lo: p.Interval.Lo, Hi: p.Interval.Hi, Text: difference, Tone: p.tone()})
		}
	}
	d := document.Document{document.Heading("Memory scores"), table}
	if len(bars.Rows) > 0 {
		d.Add(bars)
	}
	for _, p := range c.Products {
		if p.before.Condition == p.after.Condition && !p.unlike {
			d.Say(document.Faint, "For %s, both scores show what was %s.", p.Name, p.claim)
		}
	}
	if c.Paired {
		d.Say(document.Plain, "Paired: both studies used the same %s. The difference is new less old, on the cells valid in both.",
			words.Count(c.SharedPersonas, "persona"))
	} else {
		d.Say(document.Plain, "Unpaired: the personas differ (%d in the old study, %d in the new, %d in both). "+
			"The difference is new less old, and some of it may come from the personas.", c.Old.Personas, c.New.Personas, c.SharedPersonas)
	}
	return d
}

func (c *Comparison) changeList() document.Document {
	d := document.Document{document.Heading("Changes of plan, model and method")}
	var list document.List
	for _, change := range c.Changes {
		what := change.What
		if what != string(change.Kind) {
			what = fmt.Sprintf("%s (%s)", what, change.Kind)
		}
		list = append(list, fmt.Sprintf("%s, %s: was %s; now %s", cmp.Or(change.Product, "The study"), what, change.Old, change.New))
	}
	if len(list) == 0 {
		return append(d, document.Paragraph{Text: "None is recorded."})
	}
	return append(d, list)
}

func (c *Comparison) cellList() document.Document {
	d := document.Document{document.Heading("From right to wrong")}
	if c.SharedPersonas == 0 {
		d.Say(document.Plain, "The studies share no persona, so no cell can be followed from one to the other.")
		return d
	}
	d.Say(document.Plain, "Of those marked in both, %s went from 2 to 0, and %d from 0 to 2. Some do so by chance.",
		words.Count(len(c.RightToWrong), "cell"), c.WrongToRight)
	for _, cell := range c.RightToWrong {
		d.Add(document.Subheading(cell.Cell), document.Fields{
			{Label: "Asked", Value: cell.Prompt}, {Label: "Key", Value: cell.Key},
			{Label: "Old reply", Value: cell.OldResponse}, {Label: "New reply", Value: cell.NewResponse},
		})
	}
	return d
}
