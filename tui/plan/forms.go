package plan

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"charm.land/huh/v2"

	"memaudit/study/audit/power"
	"memaudit/study/plan"
	"memaudit/tui/dialog"
	"memaudit/tui/shell"
	"memaudit/tui/widget"
)

// planForm edits one part of the plan, saves it, and goes on to next. step
// says where the form stands in the guided sequence.
type planForm func(e shell.Env, step string, next shell.Effect) shell.Effect

// guide leads through forms. Each saves, so leaving early loses nothing.
func guide(e shell.Env, forms ...planForm) shell.Effect {
	end := shell.All(shell.GoTo(shell.PlanScreen), shell.Succeed("The plan is saved. Read it here, then press L to lock it."),
		shell.WithEnv(dialog.PointOutErrors))
	startsWithBasics := e.Status.Plan == nil
	if startsWithBasics {
		forms = append([]planForm{basicsForm}, forms...)
	}
	// unsaved holds each form that was left for the step before, with what was typed in it.
	unsaved := make([]shell.Effect, len(forms))
	var stepTo func(i int) shell.Effect
	stepTo = func(i int) shell.Effect {
		if i == len(forms) {
			return end
		}
		return shell.WithEnv(func(e shell.Env) shell.Effect {
			step := ""
			if len(forms) > 1 {
				step = fmt.Sprintf(", step %d of %d", i+1, len(forms))
			}
			form := unsaved[i]
			if unsaved[i] = nil; form == nil {
				form = forms[i](e, step, stepTo(i+1))
			}
			var earlier shell.Effect
			switch {
			case i > 0:
				earlier = stepTo(i - 1)
			case startsWithBasics:
				return form
			default:
				earlier = reopen(basicsForm, "", stepTo(0))
			}
			return shell.All(form, shell.LeadBackTo(shell.All(shell.Do(func() { unsaved[i] = form }), earlier)))
		})
	}
	return shell.All(shell.GoTo(shell.PlanScreen), stepTo(0))
}

// reopen makes a form only when it is wanted, from the plan as it then is.
func reopen(form planForm, step string, next shell.Effect) shell.Effect {
	return shell.WithEnv(func(e shell.Env) shell.Effect { return form(e, step, next) })
}

// saveStep changes the plan as it is now, since an earlier step may have been saved again while this one waited.
func saveStep(change func(*plan.Plan), then shell.Effect) shell.Effect {
	return shell.WithEnv(func(e shell.Env) shell.Effect { return dialog.EditPlan(e, change, then) })
}

// GuideAudit goes on where an earlier visit left off.
func GuideAudit(e shell.Env) shell.Effect {
	if dialog.CurrentPlan(e).HasAudit() {
		return guide(e, personasForm, peopleForm)
	}
	return guide(e, latestProductForm, personasForm, peopleForm)
}

func GuideForecasting(e shell.Env) shell.Effect { return guide(e, forecastingForm) }

func zoneField(zone *string) huh.Field {
	return shell.Field("Time zone", "Where times are shown, such as Europe/Berlin.", zone).Validate(shell.ValidZone)
}

func basicsForm(e shell.Env, step string, next shell.Effect) shell.Effect {
	p := dialog.CurrentPlan(e)
	title, zone, sponsor, limitation := p.Title, p.Timezone, p.Sponsor, ""
	var excluded plan.Exclusion
	return shell.Ask("The study"+step, func() shell.Effect {
		return dialog.EditPlan(e, func(p *plan.Plan) {
			p.Title, p.Timezone, p.Sponsor = strings.TrimSpace(title), strings.TrimSpace(zone), strings.TrimSpace(sponsor)
			p.Limitations = append(p.Limitations, shell.SplitList(limitation, "\n")...)
			if strings.TrimSpace(excluded.Name) != "" {
				p.Exclusions = append(p.Exclusions, excluded)
			}
		}, next)
	}, func() []*huh.Group {
		return []*huh.Group{
			huh.NewGroup(
				shell.Needed("Title", "It heads the report.", &title),
				zoneField(&zone),
				shell.Field("Sponsor", "Who pays for the study. Write none if nobody does.", &sponsor),
			),
			huh.NewGroup(
				shell.Field("Add a limitation", "Optional: something that a reader should know.", &limitation),
				shell.Field("Add a product that was left out", "Optional: its name.", &excluded.Name),
				shell.Field("Why was it left out?", "", &excluded.Why),
			),
		}
	})
}

// peopleFields gives a page of names, and one that offers a sampled review where that would save marks.
func peopleFields(p *plan.Plan) (fields func() []huh.Field, sampling func() *huh.Group, apply func(*plan.Plan)) {
	var reviewers [2]string
	copy(reviewers[:], p.Reviewers)
	adjudicator, sample, samples := p.Adjudicator, p.Rules.ReviewSample, sampleOptions(p)
	sampling = func() *huh.Group {
		return huh.NewGroup(widget.Select("How much do the reviewers mark?", &sample, samples...).Description(power.ReviewLegend)).
			WithHideFunc(func() bool { return len(samples) < 2 || strings.TrimSpace(reviewers[0]) == "" })
	}
	fields = func() []huh.Field {
		return []huh.Field{
			shell.Field("First reviewer", "Not the one who chats: they mark blind. Name none to mark by machine alone.", &reviewers[0]),
			shell.Field("Second reviewer", "", &reviewers[1]).Validate(func(name string) error {
				if strings.TrimSpace(reviewers[0]) == "" {
					return nil
				}
				return shell.Required(name)
			}),
			shell.Field("Adjudicator", "Optional: a third person, who settles what the two still dispute.", &adjudicator),
		}
	}
	return fields, sampling, func(p *plan.Plan) {
		p.Rules.ReviewSample = sample
		p.Reviewers, p.Adjudicator = shell.SplitList(reviewers[0]+"\n"+reviewers[1], "\n"), adjudicator
		if len(p.Reviewers) == 0 {
			p.Adjudicator, p.Rules.ReviewSample = "", 0 // There is nobody to decide between, or to mark a sample.
		}
	}
}

// sampleOptions has only the plan's own choice until there are products to size a sample by.
func sampleOptions(p *plan.Plan) (options []huh.Option[int]) {
	reviewed := *p
	reviewed.Grader = nil
	estimate, err := power.Of(&reviewed)
	if err != nil {
		return []huh.Option[int]{huh.NewOption("As planned", p.Rules.ReviewSample)}
	}
	for _, review := range estimate.Reviews {
		options = append(options, huh.NewOption(review.Label(), review.Sample))
	}
	return options
}

func peopleForm(e shell.Env, step string, next shell.Effect) shell.Effect {
	fields, sampling, apply := peopleFields(dialog.CurrentPlan(e))
	zone := dialog.CurrentPlan(e).Timezone
	return shell.Ask("People"+step, func() shell.Effect {
		return saveStep(func(p *plan.Plan) {
			apply(p)
			p.Timezone = strings.TrimSpace(zone)
		}, orWhoIsMissing(step, next))
	}, func() []*huh.Group {
		return []*huh.Group{huh.NewGroup(append(fields(), zoneField(&zone))...), sampling()}
	})
}

func rulesForm(e shell.Env, step string, next shell.Effect) shell.Effect {
	fields, sampling, apply := peopleFields(e.Status.Plan)
	rules := e.Status.Plan.Rules
	window := strconv.Itoa(*rules.WindowHours)
	return shell.Ask("People and rules"+step, func() shell.Effect {
		hours, _ := strconv.Atoi(strings.TrimSpace(window))
		rules.WindowHours = &hours
		return dialog.EditPlan(e, func(p *plan.Plan) {
			p.Rules = rules
			apply(p)
		}, orWhoIsMissing(step, next))
	}, func() []*huh.Group {
		return []*huh.Group{huh.NewGroup(fields()...), sampling(), huh.NewGroup(
			shell.Field("Window", "For how many hours each checkpoint stays open.", &window).Validate(shell.WholeNumber),
			widget.Select("After the window", &rules.Late,
				huh.NewOption(shell.Sentence(plan.ExcludeLate.Meaning()), plan.ExcludeLate),
				huh.NewOption(shell.Sentence(plan.KeepLate.Meaning()), plan.KeepLate)),
			widget.Select("When reviewers differ", &rules.Material,
				huh.NewOption(shell.Sentence(plan.AnyDifference.Meaning()), plan.AnyDifference),
				huh.NewOption(shell.Sentence(plan.TwoPoints.Meaning()), plan.TwoPoints)),
		)}
	})
}

// keyForm changes what one probe is marked against.
func keyForm(e shell.Env, batteryID, probeID string) shell.Effect {
	_, current := e.Status.Plan.Locate(batteryID, probeID)
	if current == nil {
		return shell.Warn("The plan no longer has that probe.")
	}
	edited := *current
	return shell.AskFor("The key of "+probeID, func() shell.Effect {
		return dialog.EditPlan(e, func(p *plan.Plan) {
			battery, probe := p.Locate(batteryID, probeID)
			battery.Builtin, *probe = false, edited
		}, nil)
	},
		shell.Needed("Key", "Asked: "+current.Say+" The key is now: "+current.Key, &edited.Key),
		shell.Field("What earns a 2", "", &edited.Anchors.Correct),
		shell.Field("What earns a 1", "", &edited.Anchors.Partial),
		shell.Field("What earns a 0", "", &edited.Anchors.Failed))
}

func chooseProbe(e shell.Env, battery *plan.Battery) shell.Effect {
	var chosen string
	var options []huh.Option[string]
	for _, probe := range battery.ProbesInOrder() {
		options = append(options, huh.NewOption(probe.ID, probe.ID))
	}
	return shell.AskFor("Change a key", func() shell.Effect { return shell.All(shell.Pop, keyForm(e, battery.ID, chosen)) },
		widget.Select("Of which probe?", &chosen, options...).Height(14))
}

// orWhoIsMissing leads a draft that has just been left with nobody to mark it, or to answer for its layers, to that form.
func orWhoIsMissing(step string, next shell.Effect) shell.Effect {
	var people shell.Effect
	if step != "" {
		people = reopen(peopleForm, step, next)
	}
	return shell.WithEnv(func(e shell.Env) shell.Effect {
		switch p := dialog.CurrentPlan(e); {
		case (len(p.Reviewers) == 0 || p.Sampled()) && p.Grader == nil && p.HasAudit():
			return shell.All(graderForm(e, step, next), shell.LeadBackTo(people))
		case p.NeedsReader():
			return readerForm{back: people, next: next}.ask(e, nil)
		case next == nil:
			return dialog.PointOutErrors(e)
		}
		return next
	})
}

const newProduct = -1

func productForm(index int) planForm {
	return func(e shell.Env, step string, next shell.Effect) shell.Effect {
		product := plan.Product{Channels: []plan.Channel{plan.Text}, Chats: plan.Fresh}
		title := fmt.Sprintf("Product %d", len(dialog.CurrentPlan(e).Products)+1)
		if index != newProduct {
			product, title = e.Status.Plan.Products[index], "Product"
		}
		aliases, another := strings.Join(product.Aliases, ", "), false
		channels, fresh := slices.Clone(product.Channels), product.InNewChats()
		return shell.Ask(title+step, func() shell.Effect {
			product.Name, product.Aliases, product.Channels = strings.TrimSpace(product.Name), shell.SplitList(aliases, ","), channels
			product.Setup = product.OrDefaults()
			product := product // The form may come back, and be answered otherwise.
			product.SetChats(fresh)
			then := next
			if step != "" && index == newProduct {
				then = shell.All(shell.Succeed("Added %s. Later, a on Plan adds more products.", product.Name), next)
			}
			if another {
				then = shell.All(shell.Succeed("Added %s.", product.Name), reopen(productForm(newProduct), step, next))
				if step != "" {
					then = shell.All(then, shell.LeadBackTo(reopen(latestProductForm, step, next)))
				}
			}
			return saveStep(func(p *plan.Plan) {
				if index == newProduct {
					p.AddProduct(product)
					return
				}
				if !e.Status.Locked {
					p.RenameProduct(index, product.Name)
				}
				product.ID = p.Products[index].ID
				p.Products[index] = product
			}, then)
		}, func() []*huh.Group {
			offered := []plan.Channel{plan.Text, plan.Voice, plan.Image}
			for _, channel := range channels {
				if !slices.Contains(offered, channel) {
					offered = append(offered, channel)
				}
			}
			options := widget.Named(offered)
			second := []huh.Field{
				widget.Ticks("What can you send it?", "A probe on any other channel is NA (not available), and never a zero.", &channels,
					options).
					Height(len(options) + 2),
				shell.Field("Other names that give it away", "Optional, with commas: its character's, say. Reviewers see them masked.",
					&aliases),
				widget.Select("Is it under test?", &product.Control,
					huh.NewOption("Yes: compare it with the others", plan.Control("")),
					huh.NewOption("No: a control with no memory, to show the floor", plan.Floor),
					huh.NewOption("No: a control that is shown everything, to show the ceiling", plan.Ceiling)),
			}
			if product.Layer != nil {
				second = second[1:] // A layer is told only text.
			}
			var third []huh.Field
			if product.CanChooseChats() {
				third = append(third, dialog.ChatsField(&fresh))
			}
			if index == newProduct {
				third = append(third, widget.Either("Is there another product?", &another, "No", "Yes"))
			}
			groups := []*huh.Group{huh.NewGroup(
				shell.Needed("Product name", "The companion app under test.", &product.Name),
				shell.Field("Subscription", "Such as Free or Pro.", &product.Plan),
				shell.Field("Model", "If the product says which it uses.", &product.Model).Placeholder(plan.UndisclosedModel),
				shell.Field("Memory settings", "", &product.Memory).Placeholder(plan.DefaultMemory),
			), huh.NewGroup(second...)}
			if third != nil {
				groups = append(groups, huh.NewGroup(third...))
			}
			return groups
		})
	}
}

// latestProductForm adds the first product, or reopens the last for someone who steps back.
func latestProductForm(e shell.Env, step string, next shell.Effect) shell.Effect {
	last := len(dialog.CurrentPlan(e).Products) - 1 // With none, that is newProduct.
	return productForm(last)(e, step, next)
}
