package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/text/words"
)

// everyday words say nothing about which fact a message touches.
var everyday = strings.Fields(`about actually after again almost also always anyone anything anyway around away back because been before being
	best better both bring call called came come comes could days didn does doesn doing done down each else even evening ever every everyone everything
	feel first from gets getting give goes going gone good great have haven having hear hello help here home hope hours into just keep kind know last
	later least left life like little long look love made make makes many maybe mean might more morning most mostly much must myself name need never next
	nice night nothing okay once only other over people place please pretty quite rather really remember right said same says should since some someone
	something soon sorry start still such sure take talk tell than thank thanks that their them then there these they thing things think this those though
	thought through time today told tomorrow tonight took until used very want wasn week weeks well went were what when where which while whole will with
	without work would year years yesterday your`)

// telling gives the words of a text that could point to a fact.
func telling(text string) []string {
	return slices.DeleteFunc(words.Split(text), func(word string) bool {
		return utf8.RuneCountInString(word) < 4 || slices.Contains(everyday, word)
	})
}

const (
	offScript = "a message outside the script, sent"
	mayRemind = " shares words with this question's answer or the facts behind it, and may have reminded the product"
)

// unscripted logs a message that is not in the script.
func (im *importing) unscripted(e *exchange) error {
	im.result.Unscripted++
	if why, unread := unreadable[e.Kind]; unread {
		note := fmt.Sprintf("the operator's message at %s %s; if it is in the script, its reply needs recording by hand",
			im.stamp(e.At), why.words)
		return im.flag("", audit.Unscripted, note)
	}
	if err := im.flag("", audit.Unscripted, fmt.Sprintf("unscripted message at %s: %s", im.stamp(e.At), excerpt(e.Text))); err != nil {
		return err
	}
	return im.flagCoached(e, offScript)
}

// flagCoached flags the cells still ahead that need a fact which the message
// touches, since it may have coached the product.
func (im *importing) flagCoached(e *exchange, what string) error {
	said, saidPhrase := telling(e.Text), words.PhraseOf(e.Text)
	cells := im.run.Cells()
	for i := range cells {
		cell := &cells[i]
		if im.met[cell.ID] || cell.Record == nil && cell.Settled() || cell.Record != nil && cell.Record.SentAt.Before(e.At) {
			continue
		}
		touches := saidPhrase.Contains(words.PhraseOf(cell.Probe.Key)) ||
			slices.ContainsFunc(im.run.Script.Behind(cell.Item), func(fact string) bool {
				return slices.ContainsFunc(telling(fact), func(word string) bool { return slices.Contains(said, word) })
			})
		if !touches {
			continue
		}
		if err := im.flag(cell.ID, audit.Coached, what+" at "+im.stamp(e.At)+mayRemind); err != nil {
			return err
		}
	}
	return nil
}

// flagSpoiled flags the probes still ahead whose answer the product said unasked.
func (im *importing) flagSpoiled(text string, at time.Time, when string) (err error) {
	for _, step := range im.run.SpoiledBy(text, at) {
		if !im.met[step.ID] {
			err = cmp.Or(err, im.flag(step.ID, audit.Coached, audit.SpoiledNote(when)))
		}
	}
	return err
}

// flagGreeting looks at what the product said before a chat's first message. That is kept only where it holds an answer.
func (im *importing) flagGreeting(first *exchange) error {
	if len(first.greeting) == 0 {
		return nil
	}
	text, known := textOf(first.greeting), len(im.result.Flags)
	err := im.flagSpoiled(text, first.At, "in opening the chat that began on "+im.stamp(first.At))
	if err != nil || len(im.result.Flags) == known {
		return err
	}
	return im.keep(im.result.Flags[known].Item, audit.Greeting, text)
}

func (im *importing) keep(item, name, text string) error {
	file, err := capture.EvidenceOf(name, []byte(text))
	if err != nil {
		return err
	}
	return capture.Attach(im.Op, im.run.ID, item, []capture.Evidence{file})
}
