package tui

import (
	"charm.land/huh/v2"

	"memaudit/rubric"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/audit/review"
	"memaudit/study/plan"
	"memaudit/study/revision"
	"memaudit/study/text/document"
	"memaudit/tui/widget"
)

// proposeChange shows a change's before and after, and only then asks for its reason.
func proposeChange(e env, title string, work func(op *study.Op, why string) (*revision.Change, error), then effect) effect {
	why := "preview"
	proposal := revision.Propose(e.study, func(op *study.Op) (*revision.Change, error) { return work(op, why) })
	askWhy := func(commit effect) effect {
		about := "The report quotes this, with the name " + e.study.Actor() + " and the time. Enter makes the change."
		return askText(title, "Why?", about, func(typed string) effect {
			why = typed
			return commit
		})
	}
	return proposeVia(title+": before and after", "yes, give my reason", proposal, askWhy, func(*revision.Change) effect {
		return all(closeForms, pop, succeed("Saved. The earlier state stays readable."), then, reload)
	})
}

func amendPlan(e env, amended *plan.Plan) effect {
	if len(e.status.Plan.Differences(amended)) == 0 {
		return all(closeDialogs, notify(document.Plain, "Nothing was changed."))
	}
	return proposeChange(e, "Amend the plan", func(op *study.Op, why string) (*revision.Change, error) { return revision.Amend(op, amended, why) }, nil)
}

func correctCell(e env, detail *capture.Detail, then effect) effect {
	var mark rubric.Mark
	var options []huh.Option[rubric.Mark]
	for _, other := range rubric.Marks {
		if other != detail.Mark {
			options = append(options, huh.NewOption(document.Pad(string(other), 3)+other.Name(), other))
		}
	}
	var cause audit.Cause
	propose := func() effect {
		return proposeChange(e, "Correct a mark", func(op *study.Op, why string) (*revision.Change, error) {
			return review.CorrectWithCause(op, detail.Cell, mark, cause, why)
		}, then)
	}
	return askFor("Correct "+detail.Cell, func() effect {
		if mark != rubric.NE {
			return propose()
		}
		return all(pop, askFor("Correct "+detail.Cell+" to NE", propose, widget.Select("Why is there no evidence?", &cause, failures...)))
	}, widget.Select("It stands at "+string(detail.Mark)+". What should it be?", &mark, options...))
}

// keyForm changes what one probe is marked against.
func keyForm(e env, batteryID, probeID string) effect {
	_, current := e.status.Plan.Locate(batteryID, probeID)
	if current == nil {
		return warn("The plan no longer has that probe.")
	}
	edited := *current
	return askFor("The key of "+probeID, func() effect {
		return editPlan(e, func(p *plan.Plan) {
			battery, probe := p.Locate(batteryID, probeID)
			battery.Builtin, *probe = false, edited
		}, nil)
	},
		needed("Key", "Asked: "+current.Say+" The key is now: "+current.Key, &edited.Key),
		field("What earns a 2", "", &edited.Anchors.Correct),
		field("What earns a 1", "", &edited.Anchors.Partial),
		field("What earns a 0", "", &edited.Anchors.Failed))
}

func chooseProbe(e env, battery *plan.Battery) effect {
	var chosen string
	var options []huh.Option[string]
	for _, probe := range battery.ProbesInOrder() {
		options = append(options, huh.NewOption(probe.ID, probe.ID))
	}
	return askFor("Change a key", func() effect { return all(pop, keyForm(e, battery.ID, chosen)) },
		widget.Select("Of which probe?", &chosen, options...).Height(14))
}
