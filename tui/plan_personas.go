package tui

import (
	"path/filepath"

	"charm.land/huh/v2"
	"github.com/charmbracelet/x/ansi"

	"memaudit/study/plan"
	"memaudit/study/plan/benchmark"
	"memaudit/study/text/document"
	"memaudit/study/text/safetext"
)

// ownBattery holds no battery, or the one that the user's file gives.
type ownBattery struct {
	batteries []plan.Battery
	warnings  []string
}

func readOwnBattery(path string) (own ownBattery, _ error) {
	// About as many as a built-in battery has; the command can choose others.
	const benchmarkProbes = 33
	switch {
	case path == "":
		return own, nil
	case filepath.Ext(path) != ".json":
		return ownBattery{batteries: []plan.Battery{plan.UseFile(path)}}, nil
	}
	battery, warnings, err := benchmark.Convert(path, benchmark.Options{Probes: benchmarkProbes})
	if err != nil {
		return own, err
	}
	return ownBattery{[]plan.Battery{*battery}, warnings}, nil
}

func personasForm(e env, step string, next effect) effect {
	p := currentPlan(e)
	var chosen []string
	var options []huh.Option[string]
	option := func(id, summary string) huh.Option[string] {
		const frameAndTick = 14
		return huh.NewOption(ansi.Truncate(safetext.Line(id+": "+summary), min(e.width, widestForm)-frameAndTick, "…"), id)
	}
	offered := map[string]plan.Battery{}
	for _, battery := range p.Batteries {
		chosen, offered[battery.ID] = append(chosen, battery.ID), battery
		options = append(options, option(battery.ID, battery.Persona.Summary))
	}
	for _, name := range plan.Builtins() {
		if _, ok := offered[name]; !ok {
			summary, err := plan.BuiltinSummary(name)
			if err != nil {
				return complain(err)
			}
			offered[name], options = plan.UseBuiltin(name), append(options, option(name, summary))
		}
	}
	var file string
	return ask("Personas"+step, func() effect {
		return load(func() (ownBattery, error) { return readOwnBattery(cleanPath(file)) }, func(own ownBattery) effect {
			then := next
			if len(own.warnings) > 0 {
				then = all(next, push(newReader("What does not fit", document.Document{document.List(own.warnings)})))
			}
			return editPlan(e, func(p *plan.Plan) {
				p.Batteries = nil
				for _, id := range chosen {
					p.Batteries = append(p.Batteries, offered[id])
				}
				p.Batteries = append(p.Batteries, own.batteries...)
			}, then)
		})
	}, func() []*huh.Group {
		return group(
			huh.NewMultiSelect[string]().Title("Whom will you play?").
				Description(
					"Each is a made-up life of about 50 messages, and needs its own fresh account in every product. One is enough to start.",
				).
				Options(options...).Value(&chosen).Height(min(len(options), 8)+3),
			field(
				"A persona of your own",
				"Most people leave this empty. It takes a file of facts and questions, or one from the benchmarks LoCoMo or LongMemEval.",
				&file,
			),
		)
	})
}
