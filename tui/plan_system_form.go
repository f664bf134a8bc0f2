package tui

import (
	"slices"
	"strconv"
	"strings"

	"charm.land/huh/v2"

	"memaudit/rubric/forecast"
	"memaudit/study/plan"
	"memaudit/study/text/safetext"
	"memaudit/study/text/words"
)

const newSystem = ""

const (
	memoryArms   = "Memory off"
	tierArms     = "Each lower tier"
	historyArms  = "Zero, short and shuffled history"
	degradedArms = "Evidence dropped, or the wrong person's"
)

// systemFields holds a system while it is edited.
type systemFields struct {
	plan.System
	// was is the id that it had, or newSystem.
	was, withhold string
	products      []plan.Product
	arms, costs   []string
	more          bool
}

func systemForm(id string) planForm {
	return func(e env, step string, next effect) effect {
		fields := newSystemFields(e, id)
		return ask("System"+step, func() effect { return editPlan(e, fields.apply, next) }, fields.groups)
	}
}

func newSystemFields(e env, id string) *systemFields {
	f := &systemFields{System: plan.System{Factors: plan.Factors{Tier: "L1", Memory: plan.On}}, was: id, products: currentPlan(e).Products}
	for _, system := range declaredSystems(currentPlan(e)) {
		if system.ID == id {
			f.System = system
		}
	}
	f.withhold = strings.Join(f.Arms.Withhold, ", ")
	for name, has := range map[string]bool{
		memoryArms: f.Arms.Memory, tierArms: len(f.Arms.Tiers) > 0, historyArms: len(f.Arms.History) > 0, degradedArms: len(f.Arms.Dropped)+len(f.Arms.Misassigned) > 0,
	} {
		if has {
			f.arms = append(f.arms, name)
		}
	}
	for _, cost := range f.Costs.List() {
		f.costs = append(f.costs, "")
		if *cost.Amount != nil {
			f.costs[len(f.costs)-1] = strconv.FormatFloat(**cost.Amount, 'f', -1, 64)
		}
	}
	return f
}

func (f *systemFields) groups() []*huh.Group {
	var tiers []huh.Option[plan.Tier]
	for tier := range forecast.MaxTier + 1 {
		tiers = append(tiers, huh.NewOption(tier.String()+": "+tier.Evidence(), plan.Tier(tier.String())))
	}
	products := []huh.Option[string]{huh.NewOption("none", "")}
	for _, product := range f.products {
		products = append(products, huh.NewOption(safetext.Line(product.Name), product.ID))
	}
	var costs []huh.Field
	for i, cost := range f.Costs.List() {
		costs = append(costs, field(sentence(words.Spaced(cost.Name)), "", &f.costs[i]).Inline(true).Validate(validNumber))
	}
	brief := func() bool { return !f.more }
	return []*huh.Group{
		huh.NewGroup(
			field("The system that forecasts", "Its system_id in the forecast files, such as assistant.", &f.ID).Validate(required),
			field("Its model", "", &f.Model),
			huh.NewSelect[plan.Tier]().Title("The richest evidence that it reads").Inline(true).Options(tiers...).Value(&f.Tier),
			huh.NewSelect[bool]().Title(
				"Anything more?",
			).Value(
				&f.more,
			).Options(
				huh.NewOption("No", false),
				huh.NewOption("Its memory, experiments on it, and costs", true),
			),
		),
		huh.NewGroup(
			huh.NewSelect[plan.Switch]().Title(
				"Its memory",
			).Options(
				huh.NewOption("On", plan.On),
				huh.NewOption("Off", plan.Off),
			).Value(
				&f.Memory,
			),
			huh.NewSelect[bool]().Title(
				"Does it read what people say of themselves?",
			).Options(
				huh.NewOption("No", false),
				huh.NewOption("Yes", true),
			).Value(
				&f.SelfReport,
			),
			huh.NewSelect[string]().Title(
				"The audited product whose memory it uses",
			).Options(
				products...).Value(
				&f.Product,
			).Height(
				min(len(products), 5)+1,
			),
		).WithHideFunc(brief),
		huh.NewGroup(
			huh.NewMultiSelect[string]().Title("Experiments on it").Description("Each adds arms: the same system with one thing changed.").
				Options(huh.NewOptions(memoryArms, tierArms, historyArms, degradedArms)...).Value(&f.arms).Height(6),
			field(
				"Memories to withhold, one at a time",
				"Optional, with commas: names from the evidence's memory column.",
				&f.withhold,
			),
		).WithHideFunc(brief),
		huh.NewGroup(
			costs...).Title(
			"What its evidence cost",
		).Description(
			"Each is optional. Privacy, and the arms' own costs, are in the YAML: E on Plan.",
		).WithHideFunc(
			brief,
		),
	}
}

func (f *systemFields) apply(p *plan.Plan) {
	system := f.System
	system.ID, system.Arms = strings.TrimSpace(system.ID), f.chosenArms()
	for i, cost := range system.Costs.List() {
		*cost.Amount, _ = optionalNumber(f.costs[i]) // The field has checked it.
	}
	systems := &p.Forecasting.Systems
	if at := slices.IndexFunc(*systems, func(s plan.System) bool { return s.ID == f.was }); at >= 0 {
		(*systems)[at] = system
	} else {
		*systems = append(*systems, system)
	}
}

// chosenArms keeps the details of the arms that the system had already.
func (f *systemFields) chosenArms() plan.Arms {
	was, chosen := f.Arms, func(name string) bool { return slices.Contains(f.arms, name) }
	arms := plan.Arms{
		Memory:     f.Memory == plan.On && chosen(memoryArms),
		SelfReport: f.SelfReport && was.SelfReport,
		Withhold:   splitList(f.withhold, ","),
		Declare:    was.Declare,
	}
	if chosen(tierArms) {
		for level := range f.Tier.Level() {
			if tier := plan.Tier(level.String()); len(was.Tiers) == 0 || slices.Contains(was.Tiers, tier) {
				arms.Tiers = append(arms.Tiers, tier)
			}
		}
	}
	if chosen(historyArms) {
		arms.History = was.History
		if len(was.History) == 0 {
			arms.History = plan.Histories
		}
	}
	if chosen(degradedArms) {
		arms.Dropped, arms.Misassigned = was.Dropped, was.Misassigned
		if len(was.Dropped)+len(was.Misassigned) == 0 {
			arms.Dropped, arms.Misassigned = []float64{0.3}, []float64{0.3}
		}
	}
	return arms
}
