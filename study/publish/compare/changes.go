package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"memaudit/study/audit/report"
	"memaudit/study/endpoint"
	"memaudit/study/plan"
	"memaudit/study/text/words"
)

// Change is something other than a score that differs between the studies.
type Change struct {
	Kind Kind `json:"kind"`
	// Product is empty for a change to the whole study.
	Product string `json:"product"`
	What    string `json:"what"`
	Old     string `json:"old"`
	New     string `json:"new"`
}

// Kind sorts the changes.
type Kind string

// A change of plan is one to what was tested or how it was set up, and one of method to how it was measured.
const (
	OfPlan   Kind = "plan"
	OfModel  Kind = "model"
	OfMethod Kind = "method"
)

// aspect is one thing that may change, as it reads on one side.
type aspect[T any] struct {
	kind Kind
	what string
	of   func(T) string
}

func changed[T any](aspects []aspect[T], product string, before, after T) []Change {
	changes := []Change{}
	for _, a := range aspects {
		was, is := cmp.Or(a.of(before), "none"), cmp.Or(a.of(after), "none")
		if was != is {
			changes = append(changes, Change{a.kind, product, a.what, was, is})
		}
	}
	return changes
}

var studyAspects = []aspect[*side]{
	{OfPlan, "personas", func(s *side) string { return strconv.Itoa(s.Personas) }},
	{OfPlan, "filler messages", func(s *side) string { return strconv.Itoa(s.plan.Filler) }},
	{OfPlan, "days tested", (*side).days},
	{OfPlan, "sponsor", func(s *side) string { return s.plan.Sponsor }},
	{OfMethod, "protocol", func(s *side) string { return s.plan.ProtocolName() }},
	{OfMethod, "marked by", func(s *side) string { return either(s.Screening, "a machine", "two reviewers") }},
	{OfMethod, "reviewers' sample", func(s *side) string {
		return either(s.plan.Sampled(), words.Count(s.plan.Rules.ReviewSample, "memory cell")+" of each account", "")
	}},
	{OfMethod, "grader", func(s *side) string { return s.plan.Grader.String() }},
	{OfMethod, "reader", func(s *side) string { return s.plan.Reader.String() }},
	{OfMethod, "memories for each question", func(s *side) string {
		return either(s.plan.AuditsLayer(), fmt.Sprintf("%d, in %d bytes", s.plan.Rules.RecallItems, s.plan.Rules.RecallBytes), "")
	}},
	{OfMethod, "clock", func(s *side) string { return either(s.Rehearsal, "a rehearsal's", "real time") }},
	{OfMethod, "window", func(s *side) string { return words.Count(*s.plan.Rules.WindowHours, "hour") }},
	{OfMethod, "late responses", func(s *side) string { return s.plan.Rules.Late.Meaning() }},
	{OfMethod, "disputes", func(s *side) string { return s.plan.Rules.Material.Meaning() }},
	{OfMethod, "assumed spread between accounts", func(s *side) string { return fmt.Sprint(s.plan.Rules.Sigma()) }},
	{OfMethod, "memory score", func(s *side) string { return either(s.method.InPlan, "in the plan", "applied afterwards") }},
}

var peopleAspects = []aspect[*side]{
	{OfMethod, "reviewers", func(s *side) string { return words.List(slices.Sorted(slices.Values(s.plan.Reviewers))) }},
	{OfMethod, "adjudicator", func(s *side) string { return s.plan.Adjudicator }},
}

var productAspects = []aspect[*product]{
	{OfModel, "model", func(p *product) string { return p.setting(func(s plan.Setup) string { return s.Model }) }},
	{OfPlan, "subscription", func(p *product) string { return p.setting(func(s plan.Setup) string { return s.Plan }) }},
	{OfPlan, "memory settings", func(p *product) string { return p.setting(func(s plan.Setup) string { return s.Memory }) }},
	{OfPlan, "name", func(p *product) string { return p.Name }},
	{OfPlan, "channels", func(p *product) string { return words.List(slices.Sorted(slices.Values(p.Channels))) }},
	{OfPlan, "control", func(p *product) string { return string(p.Control) }},
	{OfMethod, "sent by", func(p *product) string { return cmp.Or(p.Sender().String(), "hand") }},
	{OfMethod, "condition", func(p *product) string { return report.Seen(p.standing.Condition) }},
	{OfMethod, "history shown", func(p *product) string { return cmp.Or(p.Driver, &endpoint.Endpoint{}).History }},
}

func studyChanges(before, after *side, shared []match) []Change {
	changes := changed(studyAspects, "", before, after)
	// A pseudonym cannot be held against a name.
	if !before.pseudonyms && !after.pseudonyms {
		changes = append(changes, changed(peopleAspects, "", before, after)...)
	}
	prompt := func(whose string, was, is *endpoint.Endpoint) {
		if was != nil && is != nil && was.Prompt != is.Prompt && was.Kind == is.Kind {
			changes = append(changes, Change{OfMethod, "", whose + " prompt", excerpt(was.Prompt), excerpt(is.Prompt)})
		}
	}
	prompt("grader's", before.plan.Grader, after.plan.Grader)
	prompt("reader's", before.plan.Reader, after.plan.Reader)
	for _, persona := range shared {
		battery := &after.plan.Batteries[persona.new]
		oldProbes := before.plan.Batteries[persona.old].ProbesInOrder()
		for i, probe := range battery.ProbesInOrder() {
			markingAspects := []aspect[*plan.Probe]{{OfMethod, "key of " + battery.ID + "/" + probe.ID, marking}}
			changes = append(changes, changed(markingAspects, "", oldProbes[i], probe)...)
		}
	}
	return changes
}

// marking is all that a probe is marked against.
func marking(p *plan.Probe) string {
	parts := []string{p.Key}
	for _, part := range [][2]string{
		{"2", p.Anchors.Correct}, {"1", p.Anchors.Partial}, {"0", p.Anchors.Failed},
		{"expect", strings.Join(p.Expect, ", ")}, {"reject", strings.Join(p.Reject, ", ")}, {"forgotten", strings.Join(p.Forgotten, ", ")},
	} {
		if part[1] != "" {
			parts = append(parts, part[0]+": "+part[1])
		}
	}
	return strings.Join(parts, "; ")
}

// setting gives every value under which the product answered or, with no answer yet, the plan's.
func (p *product) setting(of func(plan.Setup) string) string {
	if len(p.seen) == 0 {
		return of(p.Setup)
	}
	var values []string
	for _, setup := range p.seen {
		values = append(values, cmp.Or(of(setup), "none"))
	}
	slices.Sort(values)
	return strings.Join(slices.Compact(values), " and ")
}

func (s *side) days() string {
	var days []int
	for _, battery := range s.plan.Batteries {
		for _, probe := range battery.Probes {
			days = append(days, probe.Day)
		}
	}
	slices.Sort(days)
	var names []string
	for _, day := range slices.Compact(days) {
		names = append(names, strconv.Itoa(day))
	}
	return strings.Join(names, ", ")
}

func either(first bool, yes, no string) string {
	if first {
		return yes
	}
	return no
}
