package tui

import (
	"slices"

	"charm.land/huh/v2"

	"memaudit/rubric"
	"memaudit/study"
	"memaudit/study/audit/capture"
	"memaudit/study/audit/review"
	"memaudit/study/plan"
	"memaudit/study/text/document"
)

// proposeChange shows a change's before and after, and only then asks for its reason.
func proposeChange(e env, title string, work func(op *study.Op, why string) (*study.Change, error), then effect) effect {
	because := func(why string) func(*study.Op) (*study.Change, error) {
		return func(op *study.Op) (*study.Change, error) { return work(op, why) }
	}
	return load(func() (*study.Change, error) { return e.study.Preview(because("preview")) }, func(preview *study.Change) effect {
		return all(closeForms, confirm(title+": before and after", preview.Document(), "yes, give my reason", func() effect {
			return askText(
				title,
				"Why?",
				"The report quotes this, with the name "+e.study.Actor()+" and the time. Enter makes the change.",
				func(why string) effect {
					return write(
						func() (*study.Change, error) { return study.Perform(e.study.Do, because(why)) },
						func(*study.Change) effect {
							return all(pop, pop, notify(document.Good, "Saved. The earlier state stays readable."), then)
						},
					)
				},
			)
		}))
	})
}

func amendPlan(e env, amended *plan.Plan) effect {
	if len(e.status.Plan.Differences(amended)) == 0 {
		return all(closeDialogs, notify(document.Plain, "Nothing was changed."))
	}
	return proposeChange(e, "Amend the plan", func(op *study.Op, why string) (*study.Change, error) { return op.Amend(amended, why) }, nil)
}

func correctCell(e env, detail *capture.Detail, then effect) effect {
	var mark rubric.Mark
	return ask("Correct "+detail.Cell, func() effect {
		return proposeChange(e, "Correct a mark", func(op *study.Op, why string) (*study.Change, error) {
			return review.Correct(op, detail.Cell, mark, why)
		}, then)
	}, func() []*huh.Group {
		var options []huh.Option[rubric.Mark]
		for _, other := range rubric.Marks {
			if other != detail.Mark {
				options = append(options, huh.NewOption(document.Pad(string(other), 3)+other.Name(), other))
			}
		}
		return group(
			huh.NewSelect[rubric.Mark]().Title(
				"It stands at " + string(detail.Mark) + ". What should it be?",
			).Options(
				options...).Value(
				&mark,
			),
		)
	})
}

// keyForm changes what one probe is marked against.
func keyForm(e env, batteryID, probeID string) effect {
	locate := func(p *plan.Plan) (*plan.Battery, *plan.Probe) {
		for i := range p.Batteries {
			if at := slices.IndexFunc(
				p.Batteries[i].Probes,
				func(probe plan.Probe) bool { return probe.ID == probeID },
			); at >= 0 &&
				p.Batteries[i].ID == batteryID {
				return &p.Batteries[i], &p.Batteries[i].Probes[at]
			}
		}
		return nil, nil
	}
	_, current := locate(e.status.Plan)
	if current == nil {
		return notify(document.Warning, "The plan no longer has that probe.")
	}
	edited := *current
	return ask("The key of "+probeID, func() effect {
		return editPlan(e, func(p *plan.Plan) {
			battery, probe := locate(p)
			battery.Builtin, *probe = false, edited
		}, nil)
	}, func() []*huh.Group {
		return group(
			field("Key", "Asked: "+current.Say+" The key is now: "+current.Key, &edited.Key).Validate(required),
			field(
				"What earns a 2",
				"",
				&edited.Anchors.Correct,
			),
			field("What earns a 1", "", &edited.Anchors.Partial),
			field("What earns a 0", "", &edited.Anchors.Failed),
		)
	})
}

func chooseProbe(e env, battery *plan.Battery) effect {
	var chosen string
	return ask("Change a key", func() effect { return all(pop, keyForm(e, battery.ID, chosen)) }, func() []*huh.Group {
		var options []huh.Option[string]
		for _, probe := range battery.ProbesInOrder() {
			options = append(options, huh.NewOption(probe.ID, probe.ID))
		}
		return group(huh.NewSelect[string]().Title("Of which probe?").Options(options...).Value(&chosen).Height(14))
	})
}
