package plan

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"charm.land/huh/v2"

	"memaudit/rubric/forecast"
	"memaudit/study/plan"
	"memaudit/study/text/words"
	"memaudit/tui/dialog"
	"memaudit/tui/shell"
	"memaudit/tui/widget"
)

const newSystem = ""

// systemFields holds a system while it is edited.
type systemFields struct {
	plan.System
	// was is the id that it had, or newSystem.
	was string
	// tierWas is the tier that its arms were chosen for.
	tierWas        plan.Tier
	withhold, keep string
	products       []plan.Product
	arms           []plan.Experiment
	costs          []string
	more           bool
}

func systemForm(id string) planForm {
	return func(e shell.Env, step string, next shell.Effect) shell.Effect {
		fields := newSystemFields(e, id)
		return shell.Ask("System"+step, func() shell.Effect { return dialog.EditPlan(e, fields.apply, next) }, fields.groups)
	}
}

func newSystemFields(e shell.Env, id string) *systemFields {
	f := &systemFields{System: plan.StartingSystem(), was: id, products: dialog.CurrentPlan(e).Products}
	for _, system := range declaredSystems(dialog.CurrentPlan(e)) {
		if system.ID == id {
			f.System = system
		}
	}
	f.tierWas, f.withhold, f.keep = f.Tier, strings.Join(f.Arms.Withhold, ", "), words.List(f.Arms.Keep)
	f.arms = f.Arms.Experiments()
	for _, cost := range f.Costs.List() {
		f.costs = append(f.costs, "")
		if *cost.Amount != nil {
			f.costs[len(f.costs)-1] = strconv.FormatFloat(**cost.Amount, 'f', -1, 64)
		}
	}
	return f
}

func tierOptions() (tiers []huh.Option[plan.Tier]) {
	for tier := range forecast.MaxTier + 1 {
		tiers = append(tiers, huh.NewOption(tier.String()+": "+tier.Evidence(), plan.Tier(tier.String())))
	}
	return tiers
}

func (f *systemFields) groups() []*huh.Group {
	products := []huh.Option[string]{huh.NewOption("none", "")}
	for _, product := range f.products {
		products = append(products, widget.Option(product.Name, product.ID))
	}
	var costs []huh.Field
	for i, cost := range f.Costs.List() {
		costs = append(costs, shell.Field(shell.Sentence(words.Spaced(cost.Name)), "", &f.costs[i]).Inline(true).Validate(shell.Parses(shell.OptionalNumber)))
	}
	brief := func() bool { return !f.more }
	return []*huh.Group{
		huh.NewGroup(
			shell.Needed("The system that forecasts", "Its system_id in the forecast files, such as assistant.", &f.ID),
			shell.Field("Its model", "", &f.Model),
			widget.Select("The richest evidence that it reads", &f.Tier, tierOptions()...).Inline(true),
			widget.Either("Anything more?", &f.more, "No", "Its memory, experiments on it, and costs"),
		),
		huh.NewGroup(
			widget.Select("Its memory", &f.Memory, huh.NewOption("On", plan.On), huh.NewOption("Off", plan.Off)),
			widget.Either("Does it read what people say of themselves?", &f.SelfReport, "No", "Yes"),
			widget.Select("The audited product whose memory it uses", &f.Product, products...).Height(min(len(products), 5)+1),
		).WithHideFunc(brief),
		huh.NewGroup(
			widget.Ticks("Experiments on it", "Each adds arms: the same system with one thing changed.", &f.arms,
				widget.Named(plan.Experiments)).Height(len(plan.Experiments)+2).Validate(f.canRun),
			shell.Field("Memories to withhold, one at a time",
				"Optional: their names, with commas, or top:3 for the three most often shown.", &f.withhold),
			shell.Field("How little could it keep? Limits to try", "Optional, with commas: an age such as 7d, or a count such as newest:100.",
				&f.keep),
		).WithHideFunc(brief),
		huh.NewGroup(costs...).Title("What its evidence cost").
			Description("Each is optional. Privacy, and the arms' own costs, are in the YAML: E on Plan.").WithHideFunc(brief),
	}
}

// canRun refuses an experiment that would switch off what the system does not use, since it would get no arm.
func (f *systemFields) canRun(chosen []plan.Experiment) error {
	switch {
	case !f.SelfReport && slices.Contains(chosen, plan.SelfReportOff):
		return errors.New("it reads no self-report; untick that, or press Esc and say that it reads what people say of themselves")
	case f.Memory == plan.Off && (slices.Contains(chosen, plan.MemoryOff) || slices.Contains(chosen, plan.MemoryByTier)):
		return errors.New("its memory is off already; untick that, or press Esc and switch it on")
	}
	return nil
}

func (f *systemFields) apply(p *plan.Plan) {
	system := f.System
	system.ID, system.Arms = strings.TrimSpace(system.ID), f.ArmsFor(f.arms, shell.SplitList(f.withhold, ","))
	if system.Tier == f.tierWas && len(f.Arms.Tiers) > 0 && slices.Contains(f.arms, plan.LowerTiers) {
		system.Arms.Tiers = f.Arms.Tiers // A plan may name higher tiers too, which the form does not show.
	}
	system.Arms.Keep = nil
	for _, policy := range shell.SplitList(f.keep, ",") {
		system.Arms.Keep = append(system.Arms.Keep, plan.Retention(policy))
	}
	for i, cost := range system.Costs.List() {
		*cost.Amount, _ = shell.OptionalNumber(f.costs[i]) // The field has checked it.
	}
	p.Forecasting.PutSystem(f.was, system)
}
