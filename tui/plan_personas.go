package tui

import (
	"charm.land/huh/v2"
	"github.com/charmbracelet/x/ansi"

	"memaudit/study/plan"
	"memaudit/study/plan/benchmark"
	"memaudit/study/text/document"
	"memaudit/study/text/safetext"
	"memaudit/tui/widget"
)

func personasForm(e env, step string, next effect) effect {
	p := currentPlan(e)
	var chosen []string
	var options []huh.Option[string]
	option := func(id, summary string) huh.Option[string] {
		const frameAndTick = 14
		return huh.NewOption(ansi.Truncate(safetext.Line(id+": "+summary), min(e.Width, widestForm)-frameAndTick, "…"), id)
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
	return askFor("Personas"+step, func() effect {
		return holdKeys(func() (benchmark.Own, error) { return benchmark.ReadOwn(widget.CleanPath(file)) }, func(own benchmark.Own) effect {
			then := next
			if len(own.Warnings) > 0 {
				then = all(next, display("What does not fit", document.Document{document.List(own.Warnings)}))
			}
			return editPlan(e, func(p *plan.Plan) {
				p.Batteries = nil
				for _, id := range chosen {
					p.Batteries = append(p.Batteries, offered[id])
				}
				p.Batteries = append(p.Batteries, own.Batteries...)
			}, then)
		})
	},
		widget.Ticks("Whom will you play?",
			"Each is a made-up life of about 50 messages, and needs its own fresh account in every product. "+
				"One is enough to start.",
			&chosen, options).Height(min(len(options), 8)+3),
		field("A persona of your own",
			"Most people leave this empty. It takes a file of facts and questions, or one from the benchmarks LoCoMo or LongMemEval.",
			&file))
}
