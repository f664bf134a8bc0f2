package importer

import (
	"cmp"
	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/refuse"
	"memaudit/study/text/words"
	"slices"
	"strings"
)

// Two products may both say "Noted.", so it takes several different replies, or long ones, to show one chat in two places.
const (
	tellingReplies = 3
	tellingLength  = 80
)

// checkElsewhere refuses a page or an export whose new replies are mostly those of another run.
// It reads what the pass has recorded, so it comes at the pass's end.
func (im *importing) checkElsewhere() error {
	if !im.result.Writes() {
		return nil
	}
	runs, err := im.Runs()
	if err != nil {
		return err
	}
	var replies []string
	for _, line := range im.result.Recorded {
		if record := im.run.Step(line.Item).Record; record != nil && record.Delivered {
			response, err := im.Response(im.run.ID, line.Item)
			if err != nil {
				return err
			}
			replies = append(replies, response.Text())
		}
	}
	if err := im.checkNames(replies); err != nil {
		return err
	}
	for _, other := range runs {
		switch ours := im.run.Script.Battery.ID; {
		case other.ID == im.run.ID:
		case other.Script.Battery.ID == ours:
			err = im.checkAgainst(other)
		case other.Product.ID == im.run.Product.ID:
			err = im.checkPersona(other)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// checkNames refuses a chat in which most replies, with whatever stands around them, name another product.
func (im *importing) checkNames(replies []string) error {
	if len(replies) < tellingReplies || !im.result.Writes() {
		return nil
	}
	if named := capture.StrangersNamed(im.run, replies...); len(named) > 0 {
		return refuse.Because("this %s seems to be that of %s, since most of its replies name %q; nothing was recorded for %s",
			im.chat.source(), named[0].Product, named[0].Name, im.run.ID).Of(refuse.ChatElsewhere).
			Hint("use the chat of this run's own account; if this product goes by that name too, amend it into its aliases")
	}
	return nil
}

// checkPersona refuses an export that follows another persona's script. Personas share many questions, so it does match in part.
func (im *importing) checkPersona(other *audit.Run) error {
	script, ours, theirs := scriptOf(other), 0, 0
	for _, e := range im.chat.exchanges {
		switch key := matchKey(e.Text); {
		case e.before(im.chat.lockedAt):
		case script[key] == nil && im.script[key] != nil:
			ours++
		case script[key] != nil && im.script[key] == nil:
			theirs++
		}
	}
	if theirs < tellingReplies || theirs <= ours {
		return nil
	}
	return refuse.Because("this export follows the script of %s, with %s that %s does not have; nothing was recorded",
		other.Script.Battery.ID, words.Count(theirs, "message"), im.run.ID).Of(refuse.ChatElsewhere).
		Hint("import it into the run of that persona")
}

func (im *importing) checkAgainst(other *audit.Run) error {
	delivered := func(step *audit.Step) bool { return step != nil && step.Record != nil && step.Record.Delivered }
	compared, shared, length, distinct := 0, 0, 0, map[string]bool{}
	for _, line := range im.result.Recorded {
		if !delivered(im.run.Step(line.Item)) || !delivered(other.Step(line.Item)) {
			continue
		}
		ours, err := im.Response(im.run.ID, line.Item)
		if err != nil {
			return err
		}
		theirs, err := im.Response(other.ID, line.Item)
		if err != nil {
			return err
		}
		compared++
		if !sameReply(ours.Text(), theirs.Text()) {
			continue
		}
		shared++
		if reply := unstyled(ours.Text()); !distinct[reply] {
			distinct[reply], length = true, length+len(reply)
		}
	}
	if 2*shared <= compared || len(distinct) < tellingReplies && length < tellingLength {
		return nil
	}
	return refuse.Because("this %s seems to be that of %s, which has %d of its %s word for word; nothing was recorded for %s",
		im.chat.source(), other.ID, shared, words.Count(len(im.result.Recorded), "new item"), im.run.ID).Of(refuse.ChatElsewhere).
		Hint("use the chat of this run's own account; if both products really said the same, record each reply by itself")
}

// checkFurniture refuses a page that sets another product's name beside its replies.
func (pg *paging) checkFurniture() error {
	var furniture []string
	for _, e := range pg.page.Exchanges {
		furniture = append(furniture, strings.Join(e.LeftOut(), "\n"))
	}
	return pg.checkNames(furniture)
}

// checkDiffering refuses a page that has another run's replies where the study has this run's.
func (pg *paging) checkDiffering() error {
	differing := slices.DeleteFunc(slices.Clone(pg.shown.Exchanges), func(e Exchange) bool { return e.Fate != Differs })
	if len(differing) < tellingReplies {
		return nil
	}
	runs, err := pg.Runs()
	for _, other := range runs {
		theirs := map[string]bool{}
		for _, e := range differing {
			if step := other.Step(e.Item); step != nil && step.Record != nil && step.Record.Delivered {
				response, failed := pg.Response(other.ID, e.Item)
				if err = cmp.Or(err, failed); sameReply(response.Text(), e.Reply) {
					theirs[e.Reply] = true
				}
			}
		}
		if len(theirs) >= tellingReplies && err == nil {
			return refuse.Because("this page seems to be that of %s, which has %d of its replies word for word; nothing was recorded for %s",
				other.ID, len(theirs), pg.run.ID).Of(refuse.ChatElsewhere).Hint("copy the chat of this run's own account")
		}
	}
	return err
}
