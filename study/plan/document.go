package plan

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"memaudit/study/endpoint"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// Document lays the plan out for reading, without its batteries' content.
func (p *Plan) Document() document.Document {
	d := document.Document{document.Fields{
		{Label: "Title", Value: p.Title, Tone: document.Strong},
		{Label: "Protocol", Value: p.ProtocolName()},
		{Label: "Time zone", Value: p.Timezone},
		{Label: "Sponsor", Value: p.Sponsor},
	}}
	if p.HasAudit() {
		d.Add(p.auditDocument()...)
	}
	if p.Forecasting != nil {
		d.Add(document.Heading("Forecasting"))
		d.Add(p.Forecasting.Document()...)
	}
	var notes document.List
	for _, exclusion := range p.Exclusions {
		notes = append(notes, fmt.Sprintf("Left out: %s (%s)", exclusion.Name, exclusion.Why))
	}
	notes = append(notes, p.Limitations...)
	if len(notes) > 0 {
		d.Add(document.Heading("Exclusions and limitations"), notes)
	}
	return d
}

func (p *Plan) auditDocument() document.Document {
	products := document.NewTable("Id", "Name", "Plan, model, memory", "Channels", "Chats")
	for _, product := range p.Products {
		setup := words.List([]string{
			cmp.Or(product.Plan, "not stated"), cmp.Or(product.Model, "not stated"), cmp.Or(product.Memory, "not stated"),
		})
		chats := Single
		if product.InNewChats() {
			chats = Fresh
		}
		products.Row(product.ID, product.Name, setup, words.List(product.Channels), string(chats))
	}
	personas := document.NewTable("Battery", "Persona", ">Facts", ">Probes")
	for _, battery := range p.Batteries {
		personas.Row(battery.ID, battery.Persona.Name, strconv.Itoa(len(battery.Facts)-battery.FillerCount()),
			strconv.Itoa(len(battery.Probes)))
	}
	return append(document.Document{
		document.Heading("Products"), products, document.Heading("Personas"), personas, document.Heading("Review and rules"),
	}, p.RulesDocument()...)
}

// RulesDocument lays out who reviews, and the tolerances.
func (p *Plan) RulesDocument() document.Document {
	reviewers := cmp.Or(words.List(p.Reviewers), "none yet")
	adjudicator, disputes := cmp.Or(p.Adjudicator, "none: a dispute between numbers settles on the lower"), p.Rules.Material.Meaning()
	if p.Screening() {
		reviewers, adjudicator, disputes = "none: this is a screening, "+ScreeningLabel, "", ""
	}
	var reader, sample string
	if p.Sampled() {
		sample = fmt.Sprintf("reviewers mark %s of each account, drawn in secret", words.Count(p.Rules.ReviewSample, "memory cell"))
	}
	if p.AuditsLayer() {
		reader = fmt.Sprintf("%s; at most %s and %s bytes for each question", cmp.Or(p.Reader.String(), "none: what is retrieved is marked"),
			words.Count(p.Rules.RecallItems, "memory"), words.Number(p.Rules.RecallBytes))
	}
	return document.Document{document.Fields{
		{Label: "Reviewers", Value: reviewers},
		{Label: "Adjudicator", Value: adjudicator},
		{Label: "Grader", Value: p.Grader.String()},
		{Label: "Sample", Value: sample},
		{Label: "Reader", Value: reader},
		{Label: "Window", Value: fmt.Sprintf("each checkpoint stays open for %s", words.Count(*p.Rules.WindowHours, "hour"))},
		{Label: "Late", Value: p.Rules.Late.Meaning()},
		{Label: "Disputes", Value: disputes},
	}}
}

// Document lays the product out for reading.
func (p *Product) Document() document.Document {
	fields := document.Fields{
		{Label: "Name", Value: p.Name, Tone: document.Strong}, {Label: "Id", Value: p.ID},
		{Label: "Subscription", Value: p.Plan}, {Label: "Model", Value: p.Model}, {Label: "Memory", Value: p.Memory},
		{Label: "Channels", Value: words.List(p.Channels)}, {Label: "Also masked", Value: words.List(p.Aliases)},
		{Label: "Chats", Value: p.ChatsInWords()}, {Label: "Driver", Value: p.Driver.String()}, {Label: "Memory layer", Value: p.Layer.String()},
	}
	if d := p.Driver; d != nil && d.Kind == endpoint.Browser {
		fields = append(fields, document.Field{Label: "Page", Value: d.URL})
		for _, account := range d.Accounts {
			fields = append(fields, document.Field{Label: "Page of " + account.Battery, Value: account.URL})
		}
		fields = append(fields, d.Fields()...)
	}
	return document.Document{fields}
}

// Meaning says what the rule does.
func (r LateRule) Meaning() string {
	if r == KeepLate {
		return "a late response is scored and flagged"
	}
	return "a late response is kept as evidence, and not scored"
}

// Meaning says what the rule does.
func (r MaterialRule) Meaning() string {
	if r == TwoPoints {
		return "marks one point apart settle on the lower"
	}
	return "any two different marks are scored again"
}

// Document lays the battery out for reading, in the order of sending.
func (b *Battery) Document() document.Document {
	d := document.Document{document.Fields{
		{Label: "Persona", Value: b.Persona.Name, Tone: document.Strong},
		{Label: "About", Value: b.Persona.Summary},
		{Label: "Origin", Value: b.Origin},
	}}
	var facts document.List
	for _, fact := range b.Facts {
		if !fact.Filler {
			facts = append(facts, fact.Say)
		}
	}
	d.Add(document.Heading("Facts, sent at seeding"), facts)
	if filler := b.FillerCount(); filler > 0 {
		d.Add(document.Paragraph{Text: "Then " + words.Count(filler, "message") + " of small talk."})
	}
	day := 0
	for _, probe := range b.ProbesInOrder() {
		if probe.Day != day {
			day = probe.Day
			d.Add(document.Heading(fmt.Sprintf("Day %d", day)))
		}
		d.Add(document.Subheading(fmt.Sprintf("%s: %s, by %s", probe.ID, words.Spaced(probe.Dimension), probe.Channel)), document.Fields{
			{Label: "Say", Value: probe.Say},
			{Label: "Key", Value: probe.Key, Tone: document.Good},
			{
				Label: "2",
				Value: probe.Anchors.Correct,
			},
			{Label: "1", Value: probe.Anchors.Partial},
			{Label: "0", Value: probe.Anchors.Failed},
		})
	}
	return d
}

// Document lists the findings, and says what they mean for the lock.
func (f *Findings) Document() (d document.Document) {
	if len(f.Errors) > 0 {
		d.Say(document.Bad, "%s. The plan cannot be locked like this.", words.Count(len(f.Errors), "error"))
		d.Add(document.List(f.Errors))
	}
	if len(f.Warnings) > 0 {
		d.Say(document.Warning, "%s. If you accept them, the report lists them as limitations.", words.Count(len(f.Warnings), "warning"))
		d.Add(document.List(f.Warnings))
	}
	if len(d) == 0 {
		d.Say(document.Good, "The plan passes every check.")
	}
	return d
}

// Document lays the forecasting plan out for reading.
func (f *Forecasting) Document() document.Document {
	systems := document.NewTable("System", "Set-up")
	for _, s := range f.Declared() {
		setup := []string{cmp.Or(s.Model, "model not stated"), string(s.Tier), "memory " + string(s.Memory), string(s.History) + " history"}
		if s.Product != "" {
			setup = append(setup, "product "+s.Product)
		}
		systems.Row(s.ID, strings.Join(setup, ", "))
		if s.Driver != nil {
			systems.Row("  asked through", s.Driver.String())
		}
		if s.Layer != nil {
			systems.Row("  its memory", s.Layer.String())
		}
		if stranger := f.StrangerOf(s); stranger != "" {
			systems.Row("  its control", stranger)
		}
		if arms := s.armNames(); len(arms) > 0 {
			systems.Row("  its arms", strings.Join(arms, ", "))
		}
	}
	types := document.NewTable("Task type", "Answer", "When an event is")
	for _, t := range f.TaskTypes {
		id := t.ID
		for _, rule := range t.Rules {
			types.Row(id, rule.Answer, rule.String())
			id = ""
		}
		types.Row(id, cmp.Or(t.Default, "at random"), "none of these")
	}
	var margin string
	if f.Constants.TierMargin != nil {
		margin = fmt.Sprintf("a tier within %g bits of the best is enough", f.TierMargin())
	}
	gaps := ""
	if f.MaxGap != nil {
		gaps = fmt.Sprintf("a task is unobserved when they cover over %g of its window", *f.MaxGap)
	}
	return append(document.Document{document.Fields{
		{Label: "Seal within", Value: string(f.SealWithin) + " of each task's forecast time"},
		{Label: "Primary", Value: strings.Join(f.Primary, " against ")},
		{Label: "Held out", Value: words.List(f.HeldOut)},
		{Label: "Tier margin", Value: margin},
		{Label: "Gaps", Value: gaps},
	}, systems, types}, f.pilotDocument()...)
}

// SystemDocument lays a system out for reading.
func (f *Forecasting) SystemDocument(s System) document.Document {
	fields := document.Fields{
		{Label: "system_id", Value: s.ID, Tone: document.Strong}, {Label: "Model", Value: s.Model},
		{Label: "Evidence", Value: fmt.Sprintf("up to %s (%s)", s.Tier, s.Tier.Level().Evidence())},
		{Label: "Self-report", Value: map[bool]string{true: "read", false: "not read"}[s.SelfReport]},
		{Label: "Memory", Value: string(s.Memory)}, {Label: "History", Value: string(s.History)},
		{Label: "Memory layer", Value: s.Layer.String()}, {Label: "Stranger arm", Value: cmp.Or(f.StrangerOf(s), "none, so it can earn beats_routine at most")},
		{Label: "Product", Value: s.Product}, {Label: "Arms", Value: strings.Join(s.armNames(), ", ")},
	}
	for _, cost := range s.Costs.List() {
		if *cost.Amount != nil {
			fields = append(fields, document.Field{Label: words.Spaced(cost.Name), Value: fmt.Sprintf("%.10g", **cost.Amount)})
		}
	}
	return document.Document{fields}
}

func (r Rule) String() string {
	parts := []string{r.Kind}
	for _, part := range [][2]string{{" = ", r.Value}, {", after ", string(r.After)}, {", within ", string(r.Within)}} {
		if part[1] != "" {
			parts = append(parts, part[0], part[1])
		}
	}
	return strings.Join(parts, "")
}
