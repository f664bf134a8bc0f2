package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"charm.land/huh/v2"
	"github.com/charmbracelet/x/ansi"

	"memaudit/study/audit/power"
	"memaudit/study/plan"
	"memaudit/study/plan/benchmark"
	"memaudit/study/refuse"
	"memaudit/study/text/document"
	"memaudit/study/text/safetext"
	"memaudit/tui/dialog"
	"memaudit/tui/shell"
	"memaudit/tui/widget"
)

// personaSource is where a plan's personas come from.
type personaSource int

const (
	drawnOnly personaSource = iota
	chosenOnly
	drawnAndChosen
)

func personasForm(e shell.Env, step string, next shell.Effect) shell.Effect {
	p := dialog.CurrentPlan(e)
	chosen, err := newBatteryChoice(e, p)
	if err != nil {
		return shell.Complain(err)
	}
	source := drawnAndChosen
	switch {
	case len(chosen.ids) == 0:
		source = drawnOnly
	case p.Personas == 0:
		source = chosenOnly
	}
	accounts, filler := cmp.Or(p.Personas, power.SuggestedAccounts), strconv.Itoa(p.Filler)
	if step != "" && accounts == plan.DefaultPersonas {
		accounts = power.SuggestedAccounts // In the guide, that number is only what a plan gets for naming none.
	}
	tradeOff, err := accountsField(p, &accounts)
	if err != nil {
		return shell.Complain(err)
	}
	byHand := slices.ContainsFunc(p.Products, func(product plan.Product) bool { return product.Sender() == nil })
	return shell.Ask("Personas"+step, func() shell.Effect {
		file := widget.CleanPath(chosen.file)
		if source == drawnOnly {
			file = ""
		}
		return readOwn(file, func(own benchmark.Own) shell.Effect {
			then := next
			if len(own.Warnings) > 0 {
				for i, warning := range own.Warnings {
					own.Warnings[i] = shell.InKeys(warning)
				}
				then = shell.All(next, shell.Display("What does not fit", document.Document{document.List(own.Warnings)}))
			}
			return saveStep(func(p *plan.Plan) {
				var batteries []plan.Battery
				if source != drawnOnly {
					for _, id := range chosen.ids {
						batteries = append(batteries, chosen.offered[id])
					}
					batteries = append(batteries, own.Batteries...)
				}
				personas, messages := 0, 0
				if source != chosenOnly {
					personas = accounts
					messages, _ = strconv.Atoi(strings.TrimSpace(filler)) // The field has checked it.
				}
				setPersonas(p, personas, messages, batteries)
			}, then)
		})
	}, func() []*huh.Group {
		return []*huh.Group{
			huh.NewGroup(widget.Select("Whom will you play?", &source,
				huh.NewOption("People drawn at random for this study (recommended)", drawnOnly),
				huh.NewOption("The built-in personas, or my own", chosenOnly),
				huh.NewOption("Both", drawnAndChosen)).
				Description("A persona is a made-up life, and needs its own fresh account in every product. " +
					"The built-in ones are public, so a product can earn marks on them without remembering.")),
			huh.NewGroup(tradeOff).WithHideFunc(func() bool { return source == chosenOnly }),
			huh.NewGroup(shell.Field("Filler", "How many messages of small talk follow each drawn persona's facts, to push those out of "+
				"a context window. Every product needs an API for this.", &filler).Validate(validFiller)).
				WithHideFunc(func() bool { return source == chosenOnly || byHand && p.Filler == 0 }),
			huh.NewGroup(chosen.fields()...).WithHideFunc(func() bool { return source == drawnOnly }),
		}
	})
}

// readOwn asks for another sample if a benchmark's first makes no battery.
func readOwn(file string, then func(benchmark.Own) shell.Effect) shell.Effect {
	return shell.HoldKeys(func() (shell.Effect, error) {
		own, err := benchmark.ReadOwn(file)
		if refusal, ok := refuse.As(err); ok && refusal.Kind == refuse.BenchmarkSample {
			return shell.All(shell.RecoverTop, askSample(file, refusal.Cause, then)), nil
		}
		return shell.WithEnv(func(shell.Env) shell.Effect { return then(own) }), err
	}, shell.Itself)
}

func askSample(file, cause string, then func(benchmark.Own) shell.Effect) shell.Effect {
	sample, probes := "", "30"
	return shell.AskFor("Choose a sample", func() shell.Effect {
		options := benchmark.Options{Sample: strings.TrimSpace(sample)}
		options.Probes, _ = strconv.Atoi(strings.TrimSpace(probes)) // The field has checked it.
		return shell.HoldKeys(func() (benchmark.Own, error) {
			battery, warnings, err := benchmark.Convert(file, options)
			if err != nil {
				return benchmark.Own{}, err
			}
			return benchmark.Own{Batteries: []plan.Battery{*battery}, Warnings: warnings}, nil
		}, then)
	},
		shell.Field("A LoCoMo sample_id, or LongMemEval question ids with commas", "The file's first would not do: "+cause+".", &sample),
		shell.Field("At most how many probes?", "", &probes).Validate(shell.WholeNumber))
}

// setPersonas keeps the drawn batteries, with any key that was amended. Completing the plan fits them to the new numbers.
func setPersonas(p *plan.Plan, personas, filler int, chosen []plan.Battery) {
	drawn := slices.DeleteFunc(p.Batteries, func(b plan.Battery) bool { return !b.Drawn })
	p.Personas, p.Filler, p.Batteries = personas, filler, slices.Concat(drawn, chosen)
}

// accountsField offers each number of drawn personas with what it can show and what it costs.
func accountsField(p *plan.Plan, accounts *int) (huh.Field, error) {
	trial, err := p.Edited(func(p *plan.Plan) { setPersonas(p, *accounts, p.Filler, nil) })
	if err != nil {
		return nil, err
	}
	estimate, err := power.Of(trial)
	if err != nil {
		return nil, err
	}
	var options []huh.Option[int]
	for _, option := range estimate.Options {
		options = append(options, huh.NewOption(option.Label(), option.Accounts))
	}
	return widget.Select("How many accounts in each product?", accounts, options...).Description(estimate.Legend()), nil
}

func validFiller(text string) error {
	n, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil || n < 0 || n > plan.MaxFiller {
		return fmt.Errorf("write a whole number from 0 to %d", plan.MaxFiller)
	}
	return nil
}

// batteryChoice is the part of the form for the personas that are not drawn.
type batteryChoice struct {
	ids     []string
	file    string
	options []huh.Option[string]
	offered map[string]plan.Battery
}

func newBatteryChoice(e shell.Env, p *plan.Plan) (*batteryChoice, error) {
	c := &batteryChoice{offered: map[string]plan.Battery{}}
	offer := func(id, summary string, battery plan.Battery) {
		const frameAndTick = 14
		label := ansi.Truncate(safetext.Line(id+": "+summary), min(e.Width, shell.WidestForm)-frameAndTick, "…")
		c.offered[id], c.options = battery, append(c.options, huh.NewOption(label, id))
	}
	for _, battery := range p.Batteries {
		if !battery.Drawn {
			c.ids = append(c.ids, battery.ID)
			offer(battery.ID, battery.Persona.Summary, battery)
		}
	}
	for _, name := range plan.Builtins() {
		if _, ok := c.offered[name]; ok {
			continue
		}
		summary, err := plan.BuiltinSummary(name)
		if err != nil {
			return nil, err
		}
		offer(name, summary, plan.UseBuiltin(name))
	}
	return c, nil
}

func (c *batteryChoice) fields() []huh.Field {
	return []huh.Field{
		widget.Ticks("Which personas?", "Each is one account in every product. "+power.OneAccount, &c.ids, c.options).
			Height(min(len(c.options), 8) + 3),
		shell.Field("A persona of your own",
			"Most people leave this empty. It takes a file of facts and questions, or one from the benchmarks LoCoMo or LongMemEval.",
			&c.file),
	}
}
