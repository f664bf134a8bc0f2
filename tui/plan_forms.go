package tui

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"charm.land/huh/v2"

	"memaudit/study/document"
	"memaudit/study/plan"
	"memaudit/study/safetext"
)

// planForm edits one part of the plan, saves it, and goes on to next. step
// says where the form stands in the guided sequence.
type planForm func(e env, step string, next effect) effect

const newProduct = -1

func newDraft(title string) *plan.Plan { return &plan.Plan{Title: title, Timezone: machineZone()} }

// machineZone guesses the zone to suggest.
func machineZone() string {
	link, _ := os.Readlink("/etc/localtime")
	_, linked, _ := strings.Cut(link, "zoneinfo/")
	for _, name := range []string{os.Getenv("TZ"), strings.TrimPrefix(linked, "Etc/")} {
		if _, ok := plan.LoadZone(name); ok {
			return name
		}
	}
	return "UTC"
}

// guidePlan leads through the forms. Each saves, so leaving early loses nothing.
func guidePlan(e env) effect {
	then := func(form planForm, step string, next effect) effect {
		return withEnv(func(e env) effect { return form(e, step, next) })
	}
	finish := all(goTo(planScreen, func(*planPage) {}), notify(document.Good, "The plan is saved. Read it here, then press L to lock it."))
	guide := all(then(productForm(newProduct), ", step 1 of 3", then(personasForm, ", step 2 of 3", then(peopleForm, ", step 3 of 3", finish))),
		notify(document.Faint, "For a study of forecasts alone, press Esc and choose Forecasting."))
	if e.status.Plan == nil {
		guide = then(basicsForm, "", guide)
	}
	return all(goTo(planScreen, func(*planPage) {}), guide)
}

func currentPlan(e env) *plan.Plan { return cmp.Or(e.status.Plan, newDraft("")) }

func editPlan(e env, change func(*plan.Plan), then effect) effect {
	return changePlan(e, func() (*plan.Plan, error) { return currentPlan(e).Edited(change) }, then)
}

func splitList(text, separator string) (items []string) {
	for item := range strings.SplitSeq(text, separator) {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

func validZone(name string) error {
	if _, ok := plan.LoadZone(strings.TrimSpace(name)); !ok {
		return errors.New("write a zone such as Europe/Berlin, America/New_York or UTC")
	}
	return nil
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
			huh.NewGroup(field("Title", "It heads the report.", &title).Validate(required), zoneField(&zone),
				field("Sponsor", "Who pays for the study. Write none if nobody does.", &sponsor)),
			huh.NewGroup(field("Add a limitation", "Optional: something that a reader should know.", &limitation),
				field("Add a product that was left out", "Optional: its name.", &excluded.Name), field("Why was it left out?", "", &excluded.Why)),
		}
	})
}

func peopleFields(p *plan.Plan) (fields func() []huh.Field, apply func(*plan.Plan)) {
	var reviewers [2]string
	copy(reviewers[:], p.Reviewers)
	adjudicator := p.Adjudicator
	return func() []huh.Field {
			return []huh.Field{
				field("First reviewer", "Reviewers mark the responses blind, so they should not be the ones who chat.", &reviewers[0]).Validate(required),
				field("Second reviewer", "", &reviewers[1]).Validate(required),
				field("Adjudicator", "Optional: a third person, who settles what the two still dispute.", &adjudicator),
			}
		}, func(p *plan.Plan) {
			p.Reviewers, p.Adjudicator = slices.Clone(reviewers[:]), adjudicator
		}
}

func peopleForm(e env, step string, next effect) effect {
	fields, apply := peopleFields(currentPlan(e))
	zone := currentPlan(e).Timezone
	return ask("People"+step, func() effect {
		return editPlan(e, func(p *plan.Plan) {
			apply(p)
			p.Timezone = strings.TrimSpace(zone)
		}, next)
	}, func() []*huh.Group { return group(append(fields(), zoneField(&zone))...) })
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
		}, next)
	}, func() []*huh.Group {
		return []*huh.Group{huh.NewGroup(fields()...), huh.NewGroup(
			field("Window", "For how many hours each checkpoint stays open.", &window).Validate(wholeNumber),
			huh.NewSelect[plan.LateRule]().Title("After the window").Value(&rules.Late).Options(
				huh.NewOption(sentence(plan.ExcludeLate.Meaning()), plan.ExcludeLate), huh.NewOption(sentence(plan.KeepLate.Meaning()), plan.KeepLate)),
			huh.NewSelect[plan.MaterialRule]().Title("When reviewers differ").Value(&rules.Material).Options(
				huh.NewOption(sentence(plan.AnyDifference.Meaning()), plan.AnyDifference), huh.NewOption(sentence(plan.TwoPoints.Meaning()), plan.TwoPoints)),
		)}
	})
}

func wholeNumber(text string) error {
	if n, err := strconv.Atoi(strings.TrimSpace(text)); err != nil || n < 1 {
		return errors.New("write a whole number above zero")
	}
	return nil
}

func productForm(index int) planForm {
	return func(e env, step string, next effect) effect {
		product := plan.Product{Channels: []plan.Channel{plan.Text}}
		title := fmt.Sprintf("Product %d", len(currentPlan(e).Products)+1)
		if index != newProduct {
			product, title = e.status.Plan.Products[index], "Product"
		}
		aliases, another := strings.Join(product.Aliases, ", "), false
		var channels []string
		for _, channel := range product.Channels {
			channels = append(channels, string(channel))
		}
		return ask(title+step, func() effect {
			product.Name, product.Aliases, product.Channels = strings.TrimSpace(product.Name), splitList(aliases, ","), nil
			product.Setup = plan.Setup{Plan: strings.TrimSpace(product.Plan), Model: cmp.Or(strings.TrimSpace(product.Model), "undisclosed"),
				Memory: cmp.Or(strings.TrimSpace(product.Memory), "default settings")}
			for _, channel := range channels {
				product.Channels = append(product.Channels, plan.Channel(channel))
			}
			then := next
			if another {
				then = all(notify(document.Good, "Added %s.", product.Name), withEnv(func(e env) effect { return productForm(newProduct)(e, step, next) }))
			}
			return editPlan(e, func(p *plan.Plan) {
				if index == newProduct {
					p.AddProduct(product)
				} else {
					p.Products[index] = product
				}
			}, then)
		}, func() []*huh.Group {
			var options []huh.Option[string]
			for _, name := range append([]string{string(plan.Text), string(plan.Voice), string(plan.Image)}, channels...) {
				if !slices.ContainsFunc(options, func(o huh.Option[string]) bool { return o.Value == name }) {
					options = append(options, huh.NewOption(safetext.Line(name), name))
				}
			}
			second := []huh.Field{
				huh.NewMultiSelect[string]().Title("What can you send it?").Description("A probe on any other channel is not available (NA), and never counts as zero.").
					Options(options...).Value(&channels).Height(len(options) + 2),
				field("Other names that give it away", "Optional, with commas: its character's name, say. Reviewers see them masked.", &aliases),
			}
			if index == newProduct {
				second = append(second, huh.NewSelect[bool]().Title("Is there another product?").Value(&another).Options(huh.NewOption("No", false), huh.NewOption("Yes", true)))
			}
			return []*huh.Group{huh.NewGroup(
				field("Product name", "The companion app under test.", &product.Name).Validate(required),
				field("Subscription", "Such as Free or Pro.", &product.Plan),
				field("Model", "If the product says which it uses.", &product.Model).Placeholder("undisclosed"),
				field("Memory settings", "", &product.Memory).Placeholder("default settings"),
			), huh.NewGroup(second...)}
		})
	}
}
