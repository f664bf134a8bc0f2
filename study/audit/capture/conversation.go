package capture

import (
	"maps"
	"slices"
	"time"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/plan"
)

// recentExchanges bounds the reading, since a run may hold thousands of filler messages.
const recentExchanges = 30

// Conversation is what lies around the item that is due.
type Conversation struct {
	// Earlier are the latest exchanges, oldest first, and Older counts those before them.
	Earlier []Exchange
	Older   int
	// Ahead is the item that is due, then the rest of its checkpoint.
	Ahead []Message

	lastSentAt time.Time
}

// Exchange is a message that was recorded. Reply is empty if none came.
type Exchange struct {
	Day        int
	Say, Reply string
	Cause      audit.Cause
}

// Message is an item that has no record yet.
type Message struct {
	Item, Say string
	Channel   plan.Channel
}

// ConversationAt reads the conversation that leads to an item.
func ConversationAt(s *study.Study, runID, item string) (Conversation, error) {
	return queryRun(s, runID, func(v *study.View, run *audit.Run) (Conversation, error) {
		c := Conversation{Older: max(len(run.Rows.Records)-recentExchanges, 0), Ahead: ahead(run, item)}
		for _, record := range run.Rows.Records[c.Older:] {
			c.lastSentAt = record.SentAt
			step := run.Step(record.Item)
			if step == nil || step.Record != record {
				continue // An amendment withdrew the item, or a later record stands for it.
			}
			exchange := Exchange{Day: step.Day, Say: step.Say, Cause: audit.Cause(record.Cause)}
			if record.Delivered {
				response, err := v.Response(runID, record.Item)
				if err != nil {
					return Conversation{}, err
				}
				exchange.Say, exchange.Reply = response.Prompt, response.Text()
			}
			c.Earlier = append(c.Earlier, exchange)
		}
		return c, nil
	})
}

// ahead leaves out what needs an overdue item, which recording the first one gives up.
func ahead(run *audit.Run, item string) []Message {
	first := run.Step(item)
	if first == nil || !first.Open() {
		return nil
	}
	messages := []Message{{first.ID, first.Say, first.Channel()}}
	after := run.With(audit.Rows{Records: []*storage.Record{{Item: item, Delivered: true}}})
	for i := range after.Steps {
		if step := &after.Steps[i]; step.Day == first.Day && step.Open() {
			messages = append(messages, Message{step.ID, step.Say, step.Channel()})
		}
	}
	return messages
}

// Copied counts the messages ahead that have been copied, up to the first that has not.
func (c Conversation) Copied(d Draft) int {
	first := slices.IndexFunc(c.Ahead, func(m Message) bool { return d.CopiedAt[m.Item].IsZero() })
	if first < 0 {
		return len(c.Ahead)
	}
	return first
}

// DatedByCopy times a reply by its message's copy when later messages have gone ahead of it, so that their times still follow.
func (d Draft) DatedByCopy(c Conversation) Draft {
	toldByHand := !d.SentAt.IsZero() && !d.SentAt.Equal(d.PastedAt)
	if toldByHand || c.Copied(d) < 2 {
		return d
	}
	d.SentAt = d.CopiedAt[c.Ahead[0].Item]
	if d.SentAt.Before(c.lastSentAt) {
		d.SentAt = c.lastSentAt
	}
	return d
}

// NoteCopy keeps the time at which a message was first copied, and gives all such times of its run.
func NoteCopy(s *study.Study, run, item string) (map[string]time.Time, error) {
	return changeCopies(s, run, func(copies map[string]time.Time, now time.Time) {
		if copies[item].IsZero() {
			copies[item] = now
		}
	})
}

// ForgetCopy is for a message that was copied and not sent.
func ForgetCopy(s *study.Study, run, item string) (map[string]time.Time, error) {
	return changeCopies(s, run, func(copies map[string]time.Time, _ time.Time) { delete(copies, item) })
}

// TidyCopies drops the times of the items that have been recorded. One that is left over is never used.
func TidyCopies(s *study.Study, run string) {
	if copies, _ := readCopies(s, run); len(copies) > 0 {
		_, _ = changeCopies(s, run, func(map[string]time.Time, time.Time) {})
	}
}

func changeCopies(s *study.Study, runID string, change func(map[string]time.Time, time.Time)) (map[string]time.Time, error) {
	return queryRun(s, runID, func(v *study.View, run *audit.Run) (copies map[string]time.Time, err error) {
		err = withDrafts(s, func() (err error) {
			copies, err = readCopies(s, runID)
			if err != nil {
				return err
			}
			change(copies, v.Now)
			maps.DeleteFunc(copies, func(item string, _ time.Time) bool {
				step := run.Step(item)
				return step == nil || !step.Open()
			})
			if len(copies) == 0 {
				return removeDraftFile(copiesPath(s, runID))
			}
			return writeDraftFile(copiesPath(s, runID), copies)
		})
		return copies, err
	})
}

// The times belong to the run, so that they outlast the draft of any one item.
func copiesPath(s *study.Study, run string) string { return draftPath(s, run, "") }

func readCopies(s *study.Study, run string) (map[string]time.Time, error) {
	copies := map[string]time.Time{}
	err := readDraftFile(copiesPath(s, run), &copies)
	return copies, err
}
