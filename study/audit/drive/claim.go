package drive

import (
	"slices"
	"strings"
	"time"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/plan"
	"memaudit/study/text/words"
)

// turn is what to do next: send a message, wait, or with neither look again.
type turn struct {
	message *message
	wait    time.Duration
	why     string
	// settled names the item of an interrupted drive, whose draft can now go.
	settled string
}

// message is an item whose intent is in the study.
type message struct {
	run     *audit.Run
	item    string
	text    string
	at      time.Time
	key     string
	history []exchange
}

type exchange struct{ prompt, response string }

// failurePrefix starts the note of every NE that a driver logs.
const failurePrefix = "Driver: "

// claim decides, under the study's write lock, what may be sent, and writes the intent.
func (d *driver) claim(op *study.Op) (turn, error) {
	run, err := op.Run(d.run)
	if err != nil {
		return turn{}, err
	}
	if run.Product.Driver == nil { // An amendment has just taken it away.
		return turn{}, errStop
	}
	last, err := storage.Last[storage.Send](op.Reader, storage.Is("run", run.ID))
	if err != nil {
		return turn{}, err
	}
	if last != nil && last.NotBefore.IsZero() {
		if step := run.Step(last.Item); step != nil && step.Open() {
			return turn{settled: last.Item}, d.recover(op, last)
		}
	}
	next := run.Next(op.Now)
	key, missingKey := keyOf(run)
	switch step := next.Step; {
	case step == nil:
	case next.Checkpoint.State == audit.Overdue:
		d.problem("%s is overdue, and a driver sends nothing late; record it by hand, or let it become NE", audit.DayName(step.Day))
	case step.Channel() != plan.Text:
		d.problem("%s goes by %s, which needs a person; record it by hand, then drive again", step.ID, step.Channel())
	case missingKey != "":
		d.problem("nothing was sent, since the environment variable %s holds no key", missingKey)
	case keepsFailing(run) && !d.options.Resume:
		d.problem("held, since its last two messages failed; mend the cause, then drive with --resume")
	case last != nil && last.NotBefore.After(op.Now) && !driverAmendedSince(run, last):
		return turn{wait: last.NotBefore.Sub(op.Now), why: last.Note}, nil
	default:
		d.progress(1 - float64(next.Checkpoint.Open)/float64(next.Checkpoint.Items))
		m := &message{run: run, item: step.ID, text: step.Say, at: op.Now, key: key}
		m.history, err = historyOf(op.View, run)
		if err != nil {
			return turn{}, err
		}
		if next.GivesUp > 0 {
			d.note("going on with %s gives up %s", audit.DayName(step.Day), words.Count(next.GivesUp, "overdue cell"))
		}
		op.Log("send", run.CellID(step))
		return turn{message: m}, op.Tx.Add(&storage.Send{Run: run.ID, Item: step.ID, At: op.Now})
	}
	return turn{}, errStop
}

// keepsFailing stops a wrong key or id from using up a run, one item each time that cron calls.
func keepsFailing(run *audit.Run) bool {
	records := run.Rows.Records
	return len(records) >= 2 && !slices.ContainsFunc(records[len(records)-2:], func(r *storage.Record) bool {
		return r.Delivered || !strings.HasPrefix(r.Note, failurePrefix)
	})
}

// recover settles the intent of a drive that died: with its reply, if that was
// kept as a draft, and else as NE.
func (d *driver) recover(op *study.Op, intent *storage.Send) error {
	draft, err := capture.ReadDraft(d.study, intent.Run, intent.Item)
	if err != nil {
		return err
	}
	attempt := capture.Attempt{Run: intent.Run, Item: intent.Item, SentAt: intent.At, Method: capture.Driven}
	if draft.Method == capture.Driven {
		attempt.Bubbles = draft.Bubbles
		d.outcome.Recorded++
	} else {
		attempt.Cause, attempt.Note = audit.CaptureLost,
			failurePrefix+"interrupted in mid-request. The message may have arrived, so it was not sent again."
		d.outcome.Failed++
		d.problem("%s is NE: an earlier drive was interrupted while sending it", intent.Item)
	}
	_, err = capture.RecordIn(op, attempt)
	return err
}

func historyOf(v *study.View, run *audit.Run) (history []exchange, err error) {
	if driver := run.Product.Driver; !driver.Kind.Traits().Stateless || driver.History != plan.AllHistory {
		return nil, nil
	}
	for _, record := range run.Rows.Records {
		if !record.Delivered {
			continue
		}
		response, err := v.Response(run.ID, record.Item)
		if err != nil {
			return nil, err
		}
		history = append(history, exchange{response.Prompt, string(response.Body)})
	}
	return history, nil
}

// driverAmendedSince is true when the wait that a send earned was for another address or command.
func driverAmendedSince(run *audit.Run, send *storage.Send) bool {
	for _, version := range slices.Backward(run.Protocol.Versions) {
		if version.Op < send.Op {
			return !slices.ContainsFunc(version.Plan.Products, func(p plan.Product) bool {
				return p.ID == run.Product.ID && p.Driver.String() == run.Product.Driver.String()
			})
		}
	}
	return false
}
