package tui

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"charm.land/huh/v2"

	"memaudit/study/plan"
	"memaudit/tui/widget"
)

// planForm edits one part of the plan, saves it, and goes on to next. step
// says where the form stands in the guided sequence.
type planForm func(e env, step string, next effect) effect

// guide leads through forms. Each saves, so leaving early loses nothing.
func guide(e env, forms ...planForm) effect {
	end := all(goTo(planScreen), succeed("The plan is saved. Read it here, then press L to lock it."), pointOutErrors)
	if e.status.Plan == nil {
		forms = append([]planForm{basicsForm}, forms...)
	}
	var stepTo func(i int) effect
	stepTo = func(i int) effect {
		if i == len(forms) {
			return end
		}
		return withEnv(func(e env) effect {
			step := ""
			if len(forms) > 1 {
				step = fmt.Sprintf(", step %d of %d", i+1, len(forms))
			}
			form := forms[i](e, step, stepTo(i+1))
			if i == 0 {
				return form
			}
			return all(form, leadBackTo(stepTo(i-1)))
		})
	}
	return all(goTo(planScreen), stepTo(0))
}

// guideAudit goes on where an earlier visit left off.
func guideAudit(e env) effect {
	if currentPlan(e).HasAudit() {
		return guide(e, personasForm, peopleForm)
	}
	return guide(e, latestProductForm, personasForm, peopleForm)
}

func guideForecasting(e env) effect { return guide(e, startForecasting) }

func currentPlan(e env) *plan.Plan { return cmp.Or(e.status.Plan, plan.NewDraft("")) }

func editPlan(e env, change func(*plan.Plan), then effect) effect {
	return changePlan(e, func() (*plan.Plan, error) { return currentPlan(e).Edited(change) }, then)
}

func zoneField(zone *string) huh.Field {
	return field("Time zone", "Where times are shown, such as Europe/Berlin.", zone).Validate(validZone)
}

func basicsForm(e env, step string, next effect) effect {
	p := currentPlan(e)
	title, zone, sponsor, limitation := p.Title, p.Timezone, p.Sponsor, ""
	var excluded plan.Exclusion
	return ask("The study"+step, func() effect {
		return editPlan(e, func(p *plan.Plan) {
			p.Title, p.Timezone, p.Sponsor = strings.TrimSpace(title), strings.TrimSpace(zone), strings.TrimSpace(sponsor)
			p.Limitations = append(p.Limitations, splitList(limitation, "\n")...)
			if strings.TrimSpace(excluded.Name) != "" {
				p.Exclusions = append(p.Exclusions, excluded)
			}
		}, next)
	}, func() []*huh.Group {
		return []*huh.Group{
			huh.NewGroup(
				needed("Title", "It heads the report.", &title),
				zoneField(&zone),
				field("Sponsor", "Who pays for the study. Write none if nobody does.", &sponsor),
			),
			huh.NewGroup(
				field("Add a limitation", "Optional: something that a reader should know.", &limitation),
				field("Add a product that was left out", "Optional: its name.", &excluded.Name),
				field("Why was it left out?", "", &excluded.Why),
			),
		}
	})
}

func peopleFields(p *plan.Plan) (fields func() []huh.Field, apply func(*plan.Plan)) {
	var reviewers [2]string
	copy(reviewers[:], p.Reviewers)
	adjudicator := p.Adjudicator
	fields = func() []huh.Field {
		return []huh.Field{
			field("First reviewer", "Not the one who chats: they mark blind. Name none to mark by machine alone.", &reviewers[0]),
			field("Second reviewer", "", &reviewers[1]).Validate(func(name string) error {
				if strings.TrimSpace(reviewers[0]) == "" {
					return nil
				}
				return required(name)
			}),
			field("Adjudicator", "Optional: a third person, who settles what the two still dispute.", &adjudicator),
		}
	}
	return fields, func(p *plan.Plan) {
		p.Reviewers, p.Adjudicator = splitList(reviewers[0]+"\n"+reviewers[1], "\n"), adjudicator
		if len(p.Reviewers) == 0 {
			p.Adjudicator = "" // There is nobody to decide between.
		}
	}
}

func peopleForm(e env, step string, next effect) effect {
	fields, apply := peopleFields(currentPlan(e))
	zone := currentPlan(e).Timezone
	return askFor("People"+step, func() effect {
		return editPlan(e, func(p *plan.Plan) {
			apply(p)
			p.Timezone = strings.TrimSpace(zone)
		}, orGrader(step, next))
	}, append(fields(), zoneField(&zone))...)
}

func rulesForm(e env, step string, next effect) effect {
	fields, apply := peopleFields(e.status.Plan)
	rules := e.status.Plan.Rules
	window := strconv.Itoa(*rules.WindowHours)
	return ask("People and rules"+step, func() effect {
		hours, _ := strconv.Atoi(strings.TrimSpace(window))
		rules.WindowHours = &hours
		return editPlan(e, func(p *plan.Plan) {
			apply(p)
			p.Rules = rules
		}, orGrader(step, next))
	}, func() []*huh.Group {
		return []*huh.Group{huh.NewGroup(fields()...), huh.NewGroup(
			field("Window", "For how many hours each checkpoint stays open.", &window).Validate(wholeNumber),
			widget.Select("After the window", &rules.Late,
				huh.NewOption(sentence(plan.ExcludeLate.Meaning()), plan.ExcludeLate),
				huh.NewOption(sentence(plan.KeepLate.Meaning()), plan.KeepLate)),
			widget.Select("When reviewers differ", &rules.Material,
				huh.NewOption(sentence(plan.AnyDifference.Meaning()), plan.AnyDifference),
				huh.NewOption(sentence(plan.TwoPoints.Meaning()), plan.TwoPoints)),
		)}
	})
}
