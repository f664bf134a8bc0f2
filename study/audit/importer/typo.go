package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"memaudit/study/audit"
	"memaudit/study/audit/importer/chatlog"
	"memaudit/study/text/words"
)

// mistyped gives the item that an exchange off the script was meant to send, if there is one. next is what followed it.
func (im *importing) mistyped(e *exchange, next []exchange) (*audit.Step, error) {
	wording := im.nearestWording(e.Text)
	unmet := slices.IndexFunc(im.script[wording], func(item string) bool { return !im.met[item] })
	if e.Kind != chatlog.Text || unmet < 0 {
		return nil, nil
	}
	step := im.run.Step(im.script[wording][unmet])
	if step.Record != nil && step.Record.Delivered {
		bubbles, _, err := im.storedBubbles(step, e)
		if bubbles == 0 {
			return nil, err
		}
	} else if len(next) > 0 && matchKey(next[0].Text) == wording {
		return nil, nil // The operator saw the slip, and sent the right words.
	}
	return step, nil
}

// nearestWording goes by letters and digits, of which one in ten may be wrong. It is empty where none fits, or two fit alike.
func (im *importing) nearestWording(text string) (nearest string) {
	// In a shorter message, one letter makes another word.
	const shortest = 6
	letters := func(text string) []rune { return []rune(strings.ToLower(words.Squeezed(text))) }
	sent, fewest := letters(text), len(text)
	for wording := range im.script {
		meant := letters(wording)
		allowed := max(len(meant)/10, 1)
		if len(meant) < shortest || max(len(sent)-len(meant), len(meant)-len(sent)) > allowed {
			continue
		}
		switch slips := words.Slips(sent, meant); {
		case slips > allowed:
		case slips < fewest:
			nearest, fewest = wording, slips
		case slips == fewest:
			nearest = ""
		}
	}
	return nearest
}

// flagTypo also flags the probes whose very answer was mistyped, since the product never heard it.
func (im *importing) flagTypo(step *audit.Step, sent string) error {
	err := im.flag(step.ID, audit.Typo, fmt.Sprintf("sent in slightly other words than the script's, as %q", plain(sent)))
	cells := im.run.Cells()
	for i := range cells {
		cell := &cells[i]
		if slices.Contains(im.run.Script.Behind(cell.Item), step.Say) && cell.AnsweredIn(step.Say) && !cell.AnsweredIn(sent) {
			err = cmp.Or(err, im.flag(cell.ID, audit.Typo, fmt.Sprintf("its answer was mistyped when the product was told it, in %q", plain(sent))))
		}
	}
	return err
}
