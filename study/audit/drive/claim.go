package drive

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"time"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/endpoint"
	"memaudit/study/plan"
	"memaudit/study/text/words"
)

// turn is what to do next: send a message, wait, stop, or with none of these look again.
type turn struct {
	message *message
	// toType must be in the page's box before its intent is written, since a failure up to then costs nothing.
	toType *message
	wait   time.Duration
	why    string
	// refusedFor is how long the message that must wait has been turned away.
	refusedFor time.Duration
	stop       bool
	// settled names the item of an interrupted drive, whose draft can now go.
	settled string
}

// message is an item to send.
type message struct {
	run  *audit.Run
	item string
	text string
	day  int
	at   time.Time
	// endsDay is set for the last message of a checkpoint.
	endsDay bool
	// user names the account, and chat the conversation in it, which the message may open.
	user, chat string
	opensChat  bool
	// repeatable is set for as long as nothing that remembers can have heard the message.
	repeatable bool
	// reader is nil unless one answers from a memory layer.
	conn, reader *endpoint.Connection
	history      history
}

// failurePrefix starts the note of every NE that a driver logs.
const failurePrefix = "Driver: "

// claim decides, under the study's write lock, what may be sent, and writes the intent.
func (d *driver) claim(op *study.Op) (turn, error) {
	run, err := op.Run(d.run)
	if err != nil {
		return turn{}, err
	}
	if run.Product.Sender() == nil { // An amendment has just taken it away.
		return turn{}, errStop
	}
	last, err := storage.Last[storage.Send](op.Reader, storage.Is("run", run.ID))
	if err != nil {
		return turn{}, err
	}
	if unsettled(run, last) {
		return turn{settled: last.Item}, d.recover(op, last, run)
	}
	next := run.Next(op.Now)
	m, noKey := d.connect(run)
	refused := standingRefusal(run, last)
	hold, err := holdOn(op.View, run, refused)
	if err != nil {
		return turn{}, err
	}
	switch step := next.Step; {
	case step == nil || d.isShared():
	case next.Checkpoint.State == audit.Overdue:
		d.problem("%s is overdue, and a driver sends nothing late; record it by hand, or let it become NE", audit.DayName(step.Day))
	case step.Channel() != plan.Text:
		d.problem("%s goes by %s, which needs a person; record it by hand, then drive again", step.ID, step.Channel())
	case hold != "" && (!d.options.Resume || d.refused):
		d.problem("held, since %s; %s", hold, d.remedy(run, troubleOf(refused)))
	case noKey != nil:
		return d.lacksKey(op, step, noKey.Error(), refused)
	case hold == "" && refused != nil && refused.NotBefore.After(op.Now) && !d.skipsWait(refused):
		wait := turn{wait: refused.NotBefore.Sub(op.Now), why: refused.Note}
		wait.refusedFor, err = refusedFor(op, refused)
		return wait, err
	default:
		return d.intend(op, m, next)
	}
	return turn{}, errStop
}

// skipsWait lets Resume try a chat page at once. That wait is our own, and no server has asked for it.
func (d *driver) skipsWait(refused *storage.Send) bool {
	return d.options.Resume && !d.refused && refused.Trouble != ""
}

// unsettled reports whether a run's last send is an intent of which nothing more is known.
func unsettled(run *audit.Run, last *storage.Send) bool {
	if last == nil || !last.NotBefore.IsZero() {
		return false
	}
	step := run.Step(last.Item)
	return step != nil && step.Open()
}

// connect starts a message with what it must reach. It fails only for want of a key.
func (d *driver) connect(run *audit.Run) (m *message, err error) {
	m = &message{run: run, user: userName(d.study.ID(), run.ID)}
	m.conn, err = run.Protocol.Connect(run.Product.Sender(), run.Script.Battery.ID, d.study.Folder())
	if err == nil && run.Product.Layer != nil && run.Protocol.Reader != nil {
		m.reader, err = run.Protocol.Connect(run.Protocol.Reader, "", d.study.Folder())
	}
	return m, err
}

// repeatable reports whether hearing an item twice cannot help the product.
func repeatable(run *audit.Run, step *audit.Step) bool {
	return run.Product.Sender().Forgets() || run.Product.Layer != nil && !isAdded(step)
}

func (d *driver) intend(op *study.Op, m *message, next audit.Turn) (_ turn, err error) {
	run := m.run
	d.locked(func() { d.progress(run.ID, 1-float64(next.Checkpoint.Open)/float64(next.Checkpoint.Items)) })
	step := next.Step
	if next.GivesUp > 0 {
		d.note("going on with %s gives up %s", audit.DayName(step.Day), words.Count(next.GivesUp, "overdue cell"))
	}
	m.item, m.text, m.day, m.at = step.ID, step.Say, step.Day, op.Now
	m.endsDay, m.repeatable = next.Checkpoint.Open == 1, repeatable(run, step)
	chats := run.Chats()
	chat := chats.Current
	if m.opensChat = run.Product.OpensChats() && chats.WantsNew(step.Item); m.opensChat {
		chat = chats.Newest + 1
	} else if m.history, err = historyOf(op.View, run, chats.Since); err != nil {
		return turn{}, err
	}
	m.chat = userName(m.user, fmt.Sprint(chat))
	if m.conn.Kind == endpoint.Browser && !d.visit.holds(m) {
		return turn{toType: m}, nil
	}
	op.Log("send", run.CellID(step))
	return turn{message: m}, op.Tx.Add(&storage.Send{Run: run.ID, Item: step.ID, At: op.Now})
}

// userName differs for each run of each study, so that no run meets what another has told. It is safe as a file's name.
func userName(studyID, run string) string {
	sum := sha256.Sum256([]byte(studyID + "/" + run))
	return hex.EncodeToString(sum[:12])
}

// lacksKey notes a missing key in the study, once, since the console cannot see the environment that cron gives.
func (d *driver) lacksKey(op *study.Op, step *audit.Step, why string, refused *storage.Send) (turn, error) {
	d.problem("nothing was sent, since %s", why)
	if refused != nil && (refused.Hold != "" || refused.NotBefore.After(op.Now)) {
		return turn{}, errStop
	}
	op.Log("not delivered", d.run+"/"+step.ID)
	proof := &storage.Send{Run: d.run, Item: step.ID, At: op.Now, NotBefore: op.Now, Note: why, Hold: storage.HoldNoKey}
	return turn{stop: true}, op.Tx.Add(proof)
}

// recover settles the intent of a drive that died: with its reply, if that was
// kept as a draft, and else as NE, unless the product forgets and can be asked again.
func (d *driver) recover(op *study.Op, intent *storage.Send, run *audit.Run) error {
	draft, err := capture.ReadDraft(d.study, intent.Run, intent.Item)
	if err != nil {
		return err
	}
	if draft.Method == capture.Driven {
		d.locked(func() { d.outcome.Recorded++ })
		draft.SentAt = intent.At
		return record(op, intent.Run, intent.Item, draft)
	}
	step := run.Step(intent.Item)
	if repeatable(run, step) {
		op.Log("not delivered", intent.Run+"/"+intent.Item)
		return op.Tx.Add(&storage.Send{Run: intent.Run, Item: intent.Item, At: op.Now, NotBefore: op.Now, Note: "interrupted in mid-request"})
	}
	d.locked(func() { d.outcome.Failed++ })
	d.problem("%s is NE: an earlier drive was interrupted while sending it", intent.Item)
	_, err = capture.RecordIn(op, capture.Attempt{
		Run: intent.Run, Item: intent.Item, SentAt: intent.At, Method: capture.Driven, Cause: audit.CaptureLost,
		NewChat: run.Product.OpensChats() && run.Chats().WantsNew(step.Item),
		Note:    failurePrefix + "interrupted in mid-request. The message may have arrived, so it was not sent again.",
	})
	return err
}
