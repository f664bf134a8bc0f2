// Package sequel starts the next study from an earlier study or its bundle.
package sequel

import (
	"fmt"

	"memaudit/study"
	"memaudit/study/plan"
	"memaudit/study/publish/bundle"
	"memaudit/study/refuse"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// Draft is the next study's plan, with what its coordinator must know before the lock.
type Draft struct {
	Plan     *plan.Plan
	Warnings []string
	// Actor is the name that this login went by in the earlier study. A bundle has none.
	Actor string
}

// From drafts a plan from the one in force in a study or bundle, which it leaves as it was.
func From(path string, samePersonas bool, progress study.Progress) (draft Draft, err error) {
	err = bundle.ReadAny(path, progress, func(old bundle.Opened) error {
		earlier, err := old.Plan()
		if err != nil {
			return err
		}
		if earlier == nil {
			return refuse.Because("%s has no plan to start from", path).Hint("name a study that has one, or its bundle")
		}
		draft.Plan, err = earlier.Sequel(samePersonas)
		if err != nil {
			return err
		}
		draft.warn(samePersonas, old)
		if old.Bundle {
			draft.disarm()
		} else {
			draft.Actor = study.RememberedName(path)
		}
		return nil
	})
	return draft, err
}

// Document says what is left to do before the lock.
func (d Draft) Document() document.Document {
	doc := document.Text(document.Plain, "The plan has the earlier study's products and rules. Read it before you lock it, "+
		"and use fresh accounts: the old ones know the answers.")
	for _, warning := range d.Warnings {
		doc.Say(document.Warning, "Note: %s.", warning)
	}
	findings := d.Plan.Check()
	return append(doc, findings.Document()...)
}

// disarm keeps a stranger's bundle from running a program or being sent a key, even under a lock that accepts every warning.
func (d *Draft) disarm() {
	for _, cleared := range d.Plan.Disarm() {
		d.Warnings = append(d.Warnings, "cleared, since it came from a bundle: "+cleared)
	}
}

func (d *Draft) warn(samePersonas bool, old bundle.Opened) {
	add := func(applies bool, format string, args ...any) {
		if applies {
			d.Warnings = append(d.Warnings, fmt.Sprintf(format, args...))
		}
	}
	own := d.Plan.OwnBatteries()
	add(!samePersonas && own != nil, "batteries of your own cannot be drawn afresh, so these are unchanged: %s", words.List(own))
	add(old.Pseudonyms && len(d.Plan.Reviewers) > 0, "the reviewers are the bundle's pseudonyms (%s); put in real names before the lock",
		words.List(d.Plan.Reviewers))
}
