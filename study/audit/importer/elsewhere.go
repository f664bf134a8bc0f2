package importer

import (
	"memaudit/study/audit"
	"memaudit/study/refuse"
	"memaudit/study/text/words"
)

// Two products may both say "Noted.", so it takes several different replies, or long ones, to show one chat in two places.
const (
	tellingReplies = 3
	tellingLength  = 80
)

// checkElsewhere refuses a page or an export whose new replies are mostly those of another run.
// It reads what the pass has recorded, so it comes at the pass's end.
func (im *importing) checkElsewhere() error {
	if len(im.result.Recorded) == 0 {
		return nil
	}
	runs, err := im.Runs()
	if err != nil {
		return err
	}
	for _, other := range runs {
		if other.ID == im.run.ID || other.Script.Battery.ID != im.run.Script.Battery.ID {
			continue
		}
		if err := im.checkAgainst(other); err != nil {
			return err
		}
	}
	return nil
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
