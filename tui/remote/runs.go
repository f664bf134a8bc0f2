package remote

import (
	"fmt"
	"net/url"
	"slices"
	"time"

	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/refuse"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
	"memaudit/study/today"
)

// runLine is a run as the operator chooses it.
type runLine struct {
	today.RunStatus
	Standing string
}

func lineOf(run today.RunStatus, zone *time.Location) runLine {
	switch next := run.Next; {
	case next.Item != nil:
		return runLine{run, fmt.Sprintf("%s, %s %d of %d", audit.DayName(*next.Day), next.Kind, next.Position, next.Of)}
	case next.Day != nil:
		return runLine{run, audit.DayName(*next.Day) + " opens " + words.Time(next.OpensAt, zone)}
	}
	return runLine{run, "no message is left to send"}
}

// ToAttest is true of a run that is seeded, and that nobody has vouched for.
func (r runLine) ToAttest() bool { return !r.SeededAt.IsZero() && !r.Attested }

func listRuns(v *visit) error {
	status, err := today.StatusOf(v.study)
	if err != nil {
		return err
	}
	var lines []runLine
	for _, run := range status.Runs {
		lines = append(lines, lineOf(run, status.Zone))
	}
	slices.SortStableFunc(lines, func(a, b runLine) int { return capture.CompareUrgency(a.Next, b.Next) })
	return v.show("runs", lines)
}

// runPage is a run with the message to send, if one is due.
type runPage struct {
	runLine
	// Overdue is set while the page catches up on a checkpoint that the open one would give up.
	Overdue bool
	Draft   capture.Draft
	Reply   string
	Warning string
	// Doubts are why the reply was not recorded, and Doubted is its digest, by which the operator vouches for it.
	Doubts  []string
	Doubted string
	Last    *capture.Exchange
}

func (p runPage) Instruction() string  { return capture.Instruction(p.Next.Channel, p.Product) }
func (p runPage) OwesChatAnswer() bool { return p.Draft.OwesChatAnswer(p.Next) }
func (p runPage) Statement() string    { return audit.CleanSeeding.Statement() }
func (p runPage) Left() int            { return p.Next.Of - p.Next.Position + 1 }
func (p runPage) MaxUpload() int       { return capture.MaxUploadSize }

func (p runPage) ChatRequest() document.Document {
	return append(p.Next.ChatRequest(p.Product, p.Persona), document.Paragraph{Text: capture.WhyANewChat, Tone: document.Faint})
}

// The query's "at" chooses between a run's open checkpoint and its overdue one.
const atOverdue, atCurrent = "overdue", "current"

// readRun gives the page of the run that the request names, at the message that wanted accepts or else the current one.
func readRun(v *visit, wanted func(overdue *capture.Next) bool) (runPage, error) {
	status, err := today.StatusOf(v.study)
	if err != nil {
		return runPage{}, err
	}
	at := slices.IndexFunc(status.Runs, func(run today.RunStatus) bool { return run.Run == v.field("run") })
	if at < 0 {
		return runPage{}, refuse.Because("the study has no run %q", v.field("run")).Of(refuse.Missing).Hint("choose one from the list")
	}
	run := status.Runs[at]
	overdue := run.Next.Overdue != nil && wanted(run.Next.Overdue)
	if overdue {
		run.Next = *run.Next.Overdue
	}
	page := runPage{runLine: lineOf(run, status.Zone), Overdue: overdue}
	if run.Next.Item == nil {
		return page, nil
	}
	draft, err := capture.ReadDraft(v.study, run.Run, *run.Next.Item)
	if err != nil {
		return runPage{}, err
	}
	page.Draft, page.Reply = draft, replyOf(draft)
	page.Warning = draft.DatedByPaste(status.Now).Warning(run.Next, status.Zone)
	talk, err := capture.ConversationAt(v.study, run.Run, *run.Next.Item)
	if n := len(talk.Earlier); n > 0 {
		page.Last = &talk.Earlier[n-1]
	}
	return page, err
}

func showRun(v *visit) error {
	page, err := readRun(v, func(overdue *capture.Next) bool {
		return v.field("at") == atOverdue || v.field("at") != atCurrent && capture.HasPaste(v.study, overdue)
	})
	if err != nil {
		return err
	}
	return v.show("run", page)
}

func (v *visit) backToRun() error {
	return v.goTo("run", url.Values{"run": {v.field("run")}, "at": v.r.Form["at"]})
}

func attest(v *visit) error {
	if err := capture.Attest(v.study, v.field("run"), audit.CleanSeeding); err != nil {
		return err
	}
	v.tell(document.Good, "Attested for "+v.field("run")+".")
	return v.goTo("", nil)
}
