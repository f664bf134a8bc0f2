package today

import (
	"cmp"
	"slices"

	"memaudit/study/audit/drive"
	"memaudit/study/audit/grade"
	"memaudit/study/endpoint"
	"memaudit/study/endpoint/browser"
	"memaudit/study/plan"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
	"memaudit/tui/dialog"
	"memaudit/tui/shell"
)

func hasDrivers(e shell.Env) bool {
	return e.Status.Locked && slices.ContainsFunc(e.Status.Plan.Products, func(p plan.Product) bool { return p.Sender() != nil })
}

func driveProducts(e shell.Env) shell.Effect {
	return confirmDrive(e, "Drive", "Send every message that is due to these products, and record their replies?", drive.Options{})
}

func fastForward(e shell.Env) shell.Effect {
	const question = "Send these products all their messages, advancing the rehearsal's clock to each checkpoint? " +
		"The clock cannot go back. It stops for anything that needs a person."
	return confirmDrive(e, "Fast-forward", question, drive.Options{FastForward: true})
}

func confirmDrive(e shell.Env, title, question string, options drive.Options) shell.Effect {
	var targets document.List
	for _, product := range e.Status.Plan.Products {
		if product.Sender() != nil {
			targets = append(targets, product.Name+": "+product.Sender().String())
		}
	}
	d := document.Document{document.Paragraph{Text: question}, targets}
	var mend []shell.Action
	for _, run := range e.Status.Runs {
		if run.Why == "" {
			continue
		}
		d.Say(document.Warning, "%s is held, since %s. %s", run.Run, run.Why, cmp.Or(holdRemedies[run.Trouble], "Mend that first; sending tries it again."))
		if mend == nil && run.Trouble != "" && run.Trouble != drive.LayerEmptied && !run.Trouble.OfThisMachine() {
			mend = []shell.Action{
				shell.On("s", "sign in "+run.Run, shell.Always(shell.All(shell.Pop, dialog.SignIn(e, run.Run)))),
				shell.On("t", "teach its page", func(shell.Env) shell.Effect { return shell.All(shell.Pop, dialog.TeachPage(e, run.ProductID)) }),
			}
		}
	}
	send := shell.All(shell.FreeKeys("Sending", func(t *shell.Task) (drive.Outcome, error) {
		// Someone is watching, and has just said yes, so a held run goes on.
		options.Resume, options.Progress = true, t.Progress
		options.Remedy = func(string, browser.Trouble) string { return "press d on Today, which says how to mend that" }
		return drive.Run(t.UntilQuit(), e.Study, options)
	}, func(outcome drive.Outcome) shell.Effect {
		return shell.All(shell.ReceiptNotice(outcome.Summary(), append(outcome.Problems, outcome.Notes...)), shell.Reload)
	}), shell.RacingClock)
	return shell.Display(title, d, append([]shell.Action{shell.On("y", "send", shell.Always(shell.All(shell.Pop, send)))}, mend...)...)
}

var holdRemedies = map[browser.Trouble]string{
	browser.NoBrowser:    "Install one, and send again.",
	browser.ProfileInUse: "Close that window, and send again.",
	browser.NeedsSignIn:  "Press s to open it and sign in.",
	browser.PartMissing:  "Press t to teach the page again if it has changed, or s to look at it.",
	browser.ChatGone:     "Press s to look, and sign in. If the product has dropped the conversation, log that with n on Today, and send again.",
	browser.AlreadySent:  "Press s to look. Record its reply on Capture, or give the run a fresh account.",
	browser.ChatShared:   "Press s to sign in to another account, or t to give it another address.",
	drive.LayerEmptied:   "It must keep its memories on disk. If it has really lost them, log that with n on Today, and send again.",
}

// gradeCells asks first where responses would leave this program.
func gradeCells(e shell.Env) shell.Effect {
	run := shell.FreeKeys("Grading", func(t *shell.Task) (grade.Outcome, error) {
		return grade.Run(t.UntilQuit(), e.Study, t.Progress)
	}, func(outcome grade.Outcome) shell.Effect {
		return shell.All(shell.ReceiptNotice(outcome.Summary(), outcome.Problems), shell.Reload)
	})
	grader := e.Status.Plan.Grader
	if grader.Kind == endpoint.Match {
		return run
	}
	question := "Send " + words.Count(e.Status.Review.Ungraded, "response") + " to " + grader.String() + " to be marked?"
	return shell.Confirm("Grade", document.Text(document.Plain, question), "grade", shell.All(shell.Pop, run))
}
