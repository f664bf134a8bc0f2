package tui

import (
	"cmp"
	"context"
	"slices"

	"memaudit/study/audit/drive"
	"memaudit/study/endpoint/browser"
	"memaudit/study/plan"
	"memaudit/study/text/document"
)

func hasDrivers(e env) bool {
	return e.status.Locked && slices.ContainsFunc(e.status.Plan.Products, func(p plan.Product) bool { return p.Driver != nil })
}

func driveProducts(e env) effect {
	return confirmDrive(e, "Drive", "Send every message that is due to these products, and record their replies?", drive.Options{})
}

func fastForward(e env) effect {
	const question = "Send these products all their messages, advancing the rehearsal's clock to each checkpoint? " +
		"The clock cannot go back. It stops for anything that needs a person."
	return confirmDrive(e, "Fast-forward", question, drive.Options{FastForward: true})
}

func confirmDrive(e env, title, question string, options drive.Options) effect {
	var targets document.List
	for _, product := range e.status.Plan.Products {
		if product.Driver != nil {
			targets = append(targets, product.Name+": "+product.Driver.String())
		}
	}
	d := document.Document{document.Paragraph{Text: question}, targets}
	var mend []action
	for _, run := range e.status.Runs {
		if run.Why == "" {
			continue
		}
		d.Say(document.Warning, "%s is held, since %s. %s", run.Run, run.Why, cmp.Or(pageRemedies[run.Trouble], "Mend that first; sending tries it again."))
		if mend == nil && run.Trouble != "" && !run.Trouble.OfThisMachine() {
			mend = []action{
				on("s", "sign in "+run.Run, always(all(pop, signIn(e, run.Run)))),
				on("t", "teach its page", func(env) effect { return all(pop, teachPage(e, run.ProductID)) }),
			}
		}
	}
	send := whileTimeStands("Sending", func(t *task) (drive.Outcome, error) {
		// Someone is watching, and has just said yes, so a held run goes on.
		options.Resume, options.Progress = true, t.progress
		options.Remedy = func(string, browser.Trouble) string { return "press d on Today, which says how to mend that" }
		return drive.Run(context.Background(), e.study, options)
	}, func(outcome drive.Outcome) effect {
		return all(receiptNotice(outcome.Summary(), append(outcome.Problems, outcome.Notes...)), reload)
	})
	return display(title, d, append([]action{on("y", "send", always(all(pop, send)))}, mend...)...)
}

var pageRemedies = map[browser.Trouble]string{
	browser.NoBrowser:    "Install one, and send again.",
	browser.ProfileInUse: "Close that window, and send again.",
	browser.NeedsSignIn:  "Press s to open it and sign in.",
	browser.PartMissing:  "Press t to teach the page again if it has changed, or s to look at it.",
	browser.ChatGone:     "Press s to look, and sign in. If the product has dropped the conversation, log that with n on Today, and send again.",
	browser.AlreadySent:  "Press s to look. Record its reply on Capture, or give the run a fresh account.",
	browser.ChatShared:   "Press s to sign in to another account, or t to give it another address.",
}
