package drive

import (
	"fmt"
	"reflect"
	"slices"
	"time"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/endpoint/browser"
	"memaudit/study/plan"
	"memaudit/study/text/words"
)

// Hold says why a run's driver needs a person before it can send what is due. It is zero if it does not.
type Hold struct {
	Why string `json:"held,omitempty"`
	// Trouble is set where the cause lies with a chat page, its browser or a layer that came up empty.
	Trouble browser.Trouble `json:"held_by,omitempty"`
}

// Held gives a run's Hold.
func Held(v *study.View, runID string) (Hold, error) {
	run, err := v.Run(runID)
	if err != nil {
		return Hold{}, err
	}
	last, err := storage.Last[storage.Send](v.Reader, storage.Is("run", run.ID))
	if err != nil {
		return Hold{}, err
	}
	refused := standingRefusal(run, last)
	why, err := holdOn(v, run, refused)
	if err != nil {
		return Hold{}, err
	}
	if refused != nil && (refused.Hold == storage.HoldNoKey || troubleOf(refused).OfThisMachine()) {
		why = refused.Note
	}
	if why == "" {
		return Hold{}, nil
	}
	return Hold{why, troubleOf(refused)}, nil
}

func troubleOf(refused *storage.Send) browser.Trouble {
	if refused == nil {
		return ""
	}
	return browser.Trouble(refused.Trouble)
}

func (j *job) remedy(run *audit.Run, trouble browser.Trouble) string {
	if j.options.Remedy != nil {
		return j.options.Remedy(run.ID, trouble)
	}
	signIn := "sign in with `memaudit browser login " + run.ID + "`"
	switch trouble {
	case browser.NoBrowser:
		return "install one, or name it in " + browser.Variable + ", then drive again"
	case browser.ProfileInUse:
		return "close that window, then drive again"
	case browser.NeedsSignIn:
		return signIn + " and quit that browser, then drive again"
	case browser.PartMissing:
		return "if the page has changed, run `memaudit browser teach " + run.Product.ID + "`; to look at it, `memaudit browser login " +
			run.ID + "`; to try again as it is, drive with --resume"
	case browser.ChatGone:
		return signIn + " and look; if the product has dropped the conversation, say so with `memaudit deviation " + run.ID +
			" --note TEXT`, then drive with --resume"
	case LayerEmptied:
		return "have it keep its memories on disk, and start a new study; if it has really lost them, say so with " +
			"`memaudit deviation --note TEXT`, then drive with --resume"
	case browser.AlreadySent:
		return "look with `memaudit browser login " + run.ID + "`; record its reply by hand, or give the run a fresh account, then drive with --resume"
	case browser.ChatShared:
		return "give each run an account of its own, by `memaudit browser login RUN` or by amending its url, then drive with --resume"
	}
	return "mend the cause, then drive with --resume"
}

// standingRefusal is the last send if it did not arrive, unless the driver has been amended since.
func standingRefusal(run *audit.Run, last *storage.Send) *storage.Send {
	if last == nil || last.NotBefore.IsZero() || amendedSince(run, last) {
		return nil
	}
	return last
}

// holdOn gives the reason for which only --resume goes on with a run, if there is one.
func holdOn(v *study.View, run *audit.Run, refused *storage.Send) (string, error) {
	closes := run.Next(v.Now).Checkpoint.ClosesAt
	if closes.IsZero() { // Seeding has no window, but is not left waiting for longer than one.
		closes = v.Now.Add(run.Protocol.Rules.Window())
	}
	switch {
	case refused == nil:
		if failing, err := keepsFailing(v, run); !failing {
			return "", err
		}
		return "its last two messages failed", nil
	case refused.Hold == storage.HoldRefused:
		return refused.Note, nil
	case refused.NotBefore.After(v.Now) && refused.NotBefore.After(closes):
		return fmt.Sprintf("a wait of %s would outlast the window (%s)", words.Span(refused.NotBefore.Sub(v.Now)), refused.Note), nil
	}
	return "", nil
}

// keepsFailing stops a fault that proves nothing from using up a run, one item each time that cron calls.
// An NE is a driver's failure if the item's last send is an intent, with no proof that it did not arrive.
func keepsFailing(v *study.View, run *audit.Run) (bool, error) {
	records := run.Rows.Records
	if len(records) < 2 {
		return false, nil
	}
	for _, record := range records[len(records)-2:] {
		if record.Delivered {
			return false, nil
		}
		last, err := storage.Last[storage.Send](v.Reader, storage.Is("run", run.ID), storage.Is("item", record.Item))
		if err != nil || last == nil || !last.NotBefore.IsZero() {
			return false, err
		}
	}
	return true, nil
}

// amendedSince is true when a send went to another address, command, account or model than the plan's.
func amendedSince(run *audit.Run, send *storage.Send) bool {
	for _, version := range slices.Backward(run.Protocol.Versions) {
		if version.Op < send.Op {
			return !slices.ContainsFunc(version.Plan.Products, func(p plan.Product) bool {
				sameReader := p.Layer == nil || reflect.DeepEqual(version.Plan.Reader, run.Protocol.Reader)
				return p.ID == run.Product.ID && p.Model == run.Product.Model && reflect.DeepEqual(p.Sender(), run.Product.Sender()) && sameReader
			})
		}
	}
	return false
}

// longestPassing is how long a refusal may go on before someone is told that it does not pass.
const longestPassing = 6 * time.Hour

// refusedFor is how long an item has been turned away.
func refusedFor(op *study.Op, refused *storage.Send) (time.Duration, error) {
	sends, err := storage.All[storage.Send](op.Reader, storage.Is("run", refused.Run), storage.Is("item", refused.Item))
	if err != nil {
		return 0, err
	}
	since := refused.At
	for _, send := range slices.Backward(sends) {
		if send.Hold != "" {
			break
		}
		since = send.At
	}
	return refused.At.Sub(since), nil
}
