package tui

import (
	"context"
	"slices"

	"memaudit/study/audit/drive"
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
	for _, run := range e.status.Runs {
		if run.Held != "" {
			d.Say(document.Warning, "%s is held, since %s. Mend that first; sending tries it again.", run.Run, run.Held)
		}
	}
	send := whileTimeStands("Sending", func(t *task) (drive.Outcome, error) {
		// Someone is watching, and has just said yes, so a held run goes on.
		options.Resume, options.Progress = true, t.progress
		return drive.Run(context.Background(), e.study, options)
	}, func(outcome drive.Outcome) effect {
		return all(receiptNotice(outcome.Summary(), append(outcome.Problems, outcome.Notes...)), reload)
	})
	return confirm(title, d, "send", all(pop, send))
}
