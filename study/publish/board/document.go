package board

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"memaudit/rubric/forecast"
	"memaudit/study"
	"memaudit/study/audit/report"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/publish/bundle"
	"memaudit/study/publish/render/webpage"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

type column struct {
	title string
	cell  func(Row) string
}

var (
	nameColumns = []column{
		{"Study", func(r Row) string { return r.study.label() }},
		{"System", func(r Row) string { return r.SystemID }},
	}
	verdictColumns = []column{
		{"Verdict", Row.verdict},
		{">People", func(r Row) string { return words.Number(r.People) }},
		{"Sealing", func(r Row) string { return words.Spaced(r.Sealing.String()) }},
	}
	skillColumns = []column{
		{">Over R1", func(r Row) string { return scoreboard.Brief(r.SkillVsR1) }},
		{">Over R2", func(r Row) string { return scoreboard.Brief(r.SkillVsR2) }},
		{">Over R3", func(r Row) string { return scoreboard.Brief(r.SkillVsR3) }},
	}
	gateColumns = []column{
		{"Calibration", func(r Row) string { return gateMark(r.Calibration) }},
		{"Permutation", func(r Row) string { return gateMark(r.Permutation) }},
	}
)

func gateMark(status forecast.Status) string {
	if status == forecast.NotAssessable {
		return report.Nothing
	}
	return string(status)
}

// label marks what is no finding, on each row.
func (s *Study) label() string {
	if s.Rehearsal {
		return s.Name + " (" + s.Kind() + ")"
	}
	return s.Name
}

func (r Row) verdict() string {
	var limits []string
	if r.Directional {
		limits = append(limits, "directional")
	}
	if len(r.study.OwnConstants) > 0 {
		limits = append(limits, "own constants")
	}
	if len(r.study.Leaks) > 0 {
		limits = append(limits, "a leak in its audit")
	}
	if limits == nil {
		return words.Spaced(r.Verdict)
	}
	return words.Spaced(r.Verdict) + " (" + words.List(limits) + ")"
}

// Document is for a terminal, where one row of every column would not fit.
func (b *Board) Document() document.Document {
	return b.laidOut(verdictColumns, skillColumns, gateColumns)
}

// SavePage writes the board as one page that needs no other file.
func (b *Board) SavePage(path string) error {
	page := b.laidOut(slices.Concat(verdictColumns, skillColumns, gateColumns))
	return study.ReplaceFile(path, func(w io.Writer) error { return webpage.WriteDocument(w, page) })
}

// laidOut gives each tier a table for each set of columns.
func (b *Board) laidOut(tables ...[]column) document.Document {
	d := document.Document{document.Title("Forecasts across teams")}
	d.Say(document.Plain, "Each study forecast its own people, and some people are easier to forecast than others. So this is no ranking: "+
		"studies are in alphabetical order, and skills can be compared only within one study.")
	for _, omitted := range b.LeftOff {
		d.Say(document.Warning, "Left off: %s", omitted.Sentence())
	}
	if len(b.Studies) == 0 {
		return d
	}
	for _, tier := range b.Tiers {
		d.Add(document.Heading(tier.heading()))
		for _, columns := range tables {
			d.Add(tier.table(slices.Concat(nameColumns, columns)))
		}
	}
	d.Add(document.Heading("The studies"))
	for _, s := range b.Studies {
		d.Add(document.Subheading(s.label()), s.fields())
	}
	d.Add(document.Heading("How to read it"), b.terms())
	d.Say(document.Faint, "Every bundle shown was verified, and its scores were computed again from its sealed forecasts. Its people, outcomes, "+
		"tiers, frozen baselines, stranger arm and choice of timestamp authority are its team's word. "+
		"A score certifies predictive skill only: not understanding, cause, or permission to act on anyone.")
	return d
}

// Sentence names the bundle, and says why it has no rows.
func (o Omitted) Sentence() string {
	if len(o.Findings) > 0 {
		return fmt.Sprintf("%s, since %s (%s).", o.Path, o.Reason, words.Shortened(o.Findings[0], 160))
	}
	return fmt.Sprintf("%s, since %s.", o.Path, o.Reason)
}

func (t Tier) heading() string {
	if level := forecast.ParseTier(t.Tier); level != forecast.NoTier {
		return fmt.Sprintf("Evidence up to %s: %s", t.Tier, level.Evidence())
	}
	return "Evidence not declared"
}

func (t Tier) table(columns []column) *document.Table {
	var titles []string
	for _, c := range columns {
		titles = append(titles, c.title)
	}
	table := document.NewTable(titles...)
	for _, row := range t.Rows {
		var cells []string
		for _, c := range columns {
			cells = append(cells, c.cell(row))
		}
		table.Row(cells...)
	}
	return table
}

func (s *Study) fields() document.Fields {
	fields := document.Fields{
		{Label: "Title", Value: s.Title},
		{Label: "Bundle", Value: fmt.Sprintf("%s, edition %d of %s", s.Path, s.Edition, s.ExportedAt.UTC().Format("2 January 2006"))},
		{Label: "Tasks", Value: words.Spaced(words.List(s.TaskTypes))},
		{Label: "Its own ranking", Value: s.ranking()},
		{Label: "Lock hash", Value: s.LockHash},
	}
	warn := func(applies bool, label, text string) {
		if applies {
			fields = append(fields, document.Field{Label: label, Value: text, Tone: document.Warning})
		}
	}
	warn(s.Rehearsal, "Caution", s.Caution())
	warn(len(s.Leaks) > 0, "Between accounts", strings.Join(s.Leaks, " "))
	warn(len(s.NotTested) > 0, "Not tested", strings.Join(s.NotTested, " "))
	warn(len(s.WithoutForecasts) > 0, "No forecasts", words.List(s.WithoutForecasts)+", though planned")
	warn(s.EarlierRelease, "Method", bundle.Rescored)
	warn(len(s.OwnConstants) > 0, "Own constants", "its plan set "+words.List(s.OwnConstants)+", so its verdicts meet another standard")
	warn(s.Withdrawals > 0, "Withdrew", words.Count(s.Withdrawals, "participant"))
	warn(s.Corrections > 0, "Corrected", words.Count(s.Corrections, "outcome")+", post hoc")
	warn(s.Amendments > 0, "Amended", words.Count(s.Amendments, "change")+" to the plan after the lock")
	warn(len(s.Forks) > 0, "Two histories", "it began as the same study as "+words.List(s.Forks)+", and neither continues the other")
	return fields
}

// ranking stays out of the tables, where it could be read across studies.
func (s *Study) ranking() string {
	var places []string
	for _, row := range s.rows {
		if row.Rank != nil {
			places = append(places, fmt.Sprintf("%d. %s", *row.Rank, row.SystemID))
		}
	}
	if len(places) < 2 {
		return ""
	}
	return strings.Join(places, ", ")
}

func (b *Board) terms() (terms document.Fields) {
	for _, tier := range b.Tiers {
		for _, row := range tier.Rows {
			meaning := document.Field{Label: words.Spaced(row.Verdict), Value: scoreboard.VerdictMeaning(row.Verdict), Tone: scoreboard.Tone(row.Verdict)}
			if !slices.Contains(terms, meaning) {
				terms = append(terms, meaning)
			}
		}
	}
	return append(terms, document.Fields{
		{Label: "directional", Value: fmt.Sprintf("it rests on under %d people, and only points the way", forecast.DirectionalBelow)},
		{Label: "Over R1, R2, R3", Value: "Skill in bits, with its 95% interval, over the crowd (R1), each person's routine (R2), " +
			"and that routine with what the task and other people's evidence tell, with no past outcomes (R3). 0 is no better."},
		{Label: "Calibration", Value: "Whether its probabilities match how often things happen."},
		{Label: "Permutation", Value: "Whether its skill collapses on the wrong person, as it should."},
		{Label: "Sealing", Value: "What shows that the forecasts came first: an outside timestamp (witnessed), " +
			"the team's word (self attested), or nothing (retrospective)."},
		{Label: report.Nothing, Value: "It cannot be assessed."},
	}...)
}
