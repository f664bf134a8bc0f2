package report

import (
	"fmt"
	"slices"

	"memaudit/rubric"
	"memaudit/study/audit"
	"memaudit/study/endpoint"
	"memaudit/study/plan"
	"memaudit/study/text/chart"
	"memaudit/study/text/document"
	"memaudit/study/text/tidy"
	"memaudit/study/text/words"
)

// Machine is what the plan's grader did.
type Machine struct {
	Kind   endpoint.Kind `json:"kind"`
	Grader string        `json:"grader"`
	// Unmarked counts the responses that have no machine mark yet.
	Unmarked int `json:"unmarked"`
	// Agreement pairs each mark that reviewers settled with the machine's. It is nil in a screening, where they are one and the same.
	Agreement  *rubric.Agreement `json:"agreement"`
	SecondLook []SecondLook      `json:"second_look"`
}

// SecondLook is a settled cell on which the machine differs by two points.
type SecondLook struct {
	Cell    string      `json:"cell"`
	Settled rubric.Mark `json:"settled"`
	Machine rubric.Mark `json:"machine"`
	Reason  string      `json:"reason"`
}

// machineMarked lists the cells whose machine mark may be shown.
func (r *Report) machineMarked() []Cell {
	return slices.DeleteFunc(slices.Clone(r.Cells), func(cell Cell) bool { return cell.ShownMachineMark() == nil })
}

func (r *Report) weighMachine(source Source) {
	grader := source.Protocol.Grader
	if grader == nil || !source.Protocol.HasAudit() {
		return
	}
	r.Machine = &Machine{Kind: grader.Kind, Grader: grader.String(), SecondLook: []SecondLook{}}
	for _, cell := range r.Cells {
		// A bundle cannot tell whether a cell in review has a machine mark, so with reviewers only settled cells count.
		if cell.Ungraded() && (cell.Run.LeftToMachine(cell.Step) || cell.Settled()) {
			r.Machine.Unmarked++
		}
	}
	if r.Screening {
		r.Agreement.Undefined = "a screening has no reviewers"
		for i := range r.Products {
			r.Products[i].Flags = Flags{}
		}
		return
	}
	var pairs []rubric.Pair
	for _, step := range r.machineMarked() {
		if !step.Run.LeftToMachine(step.Step) {
			pairs = append(pairs, rubric.Pair{step.Mark, rubric.Mark(step.Machine.Mark)})
		}
	}
	r.Machine.SecondLook = append(r.Machine.SecondLook, SecondLooksIn(source.Runs)...)
	agreement := rubric.Agree(pairs)
	if agreement.Undefined != "" {
		agreement.Undefined = "too few settled cells have a machine mark, or all their marks are the same"
	}
	r.Machine.Agreement = &agreement
}

// SecondLooksIn finds them without a report.
func SecondLooksIn(runs []*audit.Run) (looks []SecondLook) {
	for _, run := range runs {
		for i := range run.Steps {
			step := &run.Steps[i]
			if mark := step.ShownMachineMark(); mark != nil && (rubric.Pair{step.Mark, rubric.Mark(mark.Mark)}).Opposite() {
				looks = append(looks, SecondLook{run.CellID(step), step.Mark, rubric.Mark(mark.Mark), mark.Reason})
			}
		}
	}
	return looks
}

// SecondLooks lists the settled cells on which the machine differs by two points.
func (r *Report) SecondLooks() []SecondLook {
	if r.Machine == nil {
		return nil
	}
	return r.Machine.SecondLook
}

// Marking says who gave the marks, and how far they agreed.
func (r *Report) Marking() document.Document {
	if r.Screening {
		return r.machineMarks()
	}
	return slices.Concat(r.Reviewers(), r.machineMarks())
}

func (r *Report) machineMarks() document.Document {
	m := r.Machine
	if m == nil {
		return nil
	}
	d := document.Document{document.Heading("Machine marks")}
	switch {
	case r.Screening:
		d.Say(document.Plain, "This is a screening: %s. The marks come from %s, and no reviewer checked them, so there are no agreement figures.",
			plan.ScreeningLabel, m.Grader)
	case r.Sampling != nil:
		d.Say(document.Plain, "Outside the sample, the marks come from %s. No reviewer was shown them. These figures are of the sample.", m.Grader)
	default:
		d.Say(document.Plain, "The responses were also marked by %s. No reviewer was shown those marks, and they settled nothing.", m.Grader)
	}
	if m.Unmarked > 0 {
		d.Say(document.Warning, "The grader has yet to mark %s.", words.Count(m.Unmarked, "response"))
	}
	a := m.Agreement
	if a == nil || a.Exact == nil {
		return d
	}
	d.Add(document.Bars{Scale: chart.Scale{Min: 0, Max: 1}, Rows: []document.Bar{
		{Label: "Same as settled", Value: a.Exact, Text: share(a.Pairs-a.Disagreements, a.Pairs, 100**a.Exact)},
		statisticBar("Cohen's kappa", a.Kappa, a.NumericPairs),
	}})
	d.Say(document.Faint, "The settled marks include corrections, so one made after a second look raises these figures.")
	if len(m.SecondLook) == 0 {
		d.Say(document.Plain, "On no settled cell does the machine differ by two points.")
		return d
	}
	table := document.NewTable("Cell", ">Settled", ">Machine", "The machine's reason")
	for _, look := range m.SecondLook {
		table.Row(look.Cell, string(look.Settled), string(look.Machine), look.Reason)
	}
	d.Add(document.Subheading("For a second look: two points apart"), table)
	return d
}

func (r *Report) screeningLimitations(p *audit.Protocol) []string {
	if !r.Screening {
		return nil
	}
	list := []string{fmt.Sprintf("This is a screening, %s: the marks come from %s, and no reviewer checked them.", plan.ScreeningLabel, p.Grader)}
	if p.Grader.Kind != endpoint.Match {
		return list
	}
	list = append(list, "Matching words cannot read a denial or a paraphrase, or see through a list of guesses. "+
		"It is for checking one's own system, and not for judging another's.")
	keyOnly := 0
	for _, cell := range r.Cells {
		if cell.SettledBy == audit.ByMachine && len(cell.Probe.Expect) == 0 {
			keyOnly++
		}
	}
	if keyOnly > 0 {
		list = append(list, fmt.Sprintf("In %s the probe has no expected values, so only a reply that holds its whole key earned points.",
			words.Count(keyOnly, "cell")))
	}
	return list
}

// MachineTable has a row for every settled cell that the grader has marked.
func (r *Report) MachineTable() tidy.Table {
	return tidy.Of("machine_marks", "The grader's standing mark on each settled cell.", slices.Values(r.machineMarked()),
		tidy.Text("cell", "product/battery/probe", func(s Cell) string { return s.ID }),
		tidy.Text("plan_version", "The version whose grader and key gave it", func(s Cell) string {
			return s.Run.Protocol.Numbered(s.Machine.Version).Label
		}),
		tidy.MaybeWhole("machine_points", "0, 1 or 2", func(s Cell) (int, bool) { return rubric.Mark(s.Machine.Mark).Points() }),
		tidy.MaybeWhole("settled_points", "The cell's points; empty for NA and NE", func(s Cell) (int, bool) { return s.Mark.Points() }),
		tidy.Text("reason", "The grader's reason", func(s Cell) string { return s.Machine.Reason }),
		tidy.Flag("reviewed", "Whether the cell went to the reviewers", func(s Cell) bool { return !s.Run.LeftToMachine(s.Step) }))
}
