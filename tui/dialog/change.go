package dialog

import (
	"cmp"

	"memaudit/study"
	"memaudit/study/plan"
	"memaudit/study/revision"
	"memaudit/study/text/document"
	"memaudit/tui/shell"
)

// ProposeChange shows a change's before and after, and only then asks for its reason.
func ProposeChange(e shell.Env, title string, work func(op *study.Op, why string) (*revision.Change, error), then shell.Effect) shell.Effect {
	why := "preview"
	proposal := revision.Propose(e.Study, func(op *study.Op) (*revision.Change, error) { return work(op, why) })
	askWhy := func(commit shell.Effect) shell.Effect {
		about := "The report quotes this, with the name " + e.Study.Actor() + " and the time. Enter makes the change."
		return shell.AskText(title, "Why?", about, func(typed string) shell.Effect {
			why = typed
			return commit
		})
	}
	return shell.ProposeVia(title+": before and after", "yes, give my reason", proposal, askWhy, func(*revision.Change) shell.Effect {
		return shell.All(shell.CloseForms, shell.Pop, shell.Succeed("Saved. The earlier state stays readable."), then, shell.Reload)
	})
}

func amendPlan(e shell.Env, amended *plan.Plan) shell.Effect {
	if len(e.Status.Plan.Differences(amended)) == 0 {
		return shell.All(shell.CloseDialogs, shell.Notify(document.Plain, "Nothing was changed."))
	}
	return ProposeChange(e, "Amend the plan", func(op *study.Op, why string) (*revision.Change, error) { return revision.Amend(op, amended, why) }, nil)
}

// ChangePlan saves an edited plan as the draft or, after the lock, proposes it as an amendment.
func ChangePlan(e shell.Env, edited func() (*plan.Plan, error), then shell.Effect) shell.Effect {
	if e.Status.Locked {
		return shell.HoldKeys(edited, func(amended *plan.Plan) shell.Effect { return amendPlan(e, amended) })
	}
	return shell.HoldKeys(func() (*plan.Plan, error) {
		draft, err := edited()
		if err != nil {
			return nil, err
		}
		return draft, e.Study.SaveDraft(draft)
	}, func(draft *plan.Plan) shell.Effect {
		if then == nil {
			then = shell.WithEnv(PointOutErrors)
		}
		return shell.All(shell.CloseDialogs, shell.UsePlan(draft), then, shell.Reload)
	})
}

// PointOutErrors tells of a draft's error now, and not only at the lock.
func PointOutErrors(e shell.Env) shell.Effect {
	if e.Status.Locked {
		return nil
	}
	return shell.FreeKeys(shell.NoBar, func(*shell.Task) (shell.Effect, error) {
		if problems := e.Status.Plan.Check().Errors; len(problems) > 0 {
			return shell.Warn("Saved, but it cannot be locked yet: %s.", problems[0]), nil
		}
		return nil, nil
	}, shell.Itself)
}

func CurrentPlan(e shell.Env) *plan.Plan { return cmp.Or(e.Status.Plan, plan.NewDraft("")) }

func EditPlan(e shell.Env, change func(*plan.Plan), then shell.Effect) shell.Effect {
	return ChangePlan(e, func() (*plan.Plan, error) { return CurrentPlan(e).Edited(change) }, then)
}
