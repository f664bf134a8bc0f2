package main

import (
	"bytes"
	"io"
	"os"
	"slices"
	"time"

	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/input"
	"memaudit/study/plan"
	"memaudit/study/refuse"
	"memaudit/study/text/document"
	"memaudit/study/text/safetext"
	"memaudit/study/text/span"
	"memaudit/study/text/words"
	"memaudit/study/today"
)

type statusCmd struct {
	Runs bool `help:"List every account, and not one line for each product."`
}

func (c statusCmd) Run(g *globals, s *study.Study) error {
	status, err := today.StatusOf(s)
	if err != nil {
		return err
	}
	return show(g, status, func() document.Document { return status.Document(c.Runs) })
}

type nextCmd struct {
	RunID string `arg:"" name:"run" optional:"" help:"product/battery; else the most urgent run."`
}

func (c nextCmd) Run(g *globals, s *study.Study) error {
	next, err := capture.NextOf(s, c.RunID)
	if err != nil {
		return err
	}
	if g.JSON {
		return safetext.WriteJSON(os.Stdout, next)
	}
	zone, err := zoneOf(s)
	switch {
	case err != nil:
		return err
	case next.Day == nil:
		say("Nothing is left to send.")
		return nil
	case next.Item == nil:
		say("Nothing is due. For %s, %s opens %s.", *next.Run, audit.DayName(*next.Day), words.Time(next.OpensAt, zone))
		return nil
	}
	say("%s (%s, %d of %d, by %s):", s.Footing().Titled(*next.Run+" "+*next.Item), audit.DayName(*next.Day),
		next.Position, next.Of, next.Channel)
	if warning := next.Warning(zone); warning != "" {
		tell("warning", warning)
	}
	if next.NewChat {
		tell("note", "open a new chat in the same account for this message, and record it with --new-chat")
	}
	return printText(next.Say + "\n")
}

func zoneOf(s *study.Study) (*time.Location, error) {
	p, err := s.Plan()
	if err != nil {
		return nil, err
	}
	return p.Zone(), nil
}

type recordCmd struct {
	RunID           string   `arg:"" name:"run" help:"product/battery."`
	Item            string   `arg:"" help:"The fact or probe that was sent."`
	ResponseFile    []string `sep:"none" placeholder:"FILE" help:"The response, kept byte for byte; - is standard input. Repeat it for each bubble."`
	Evidence        []string `sep:"none" placeholder:"FILE" help:"A screenshot or recording to keep. May be repeated."`
	SentAt          string   `placeholder:"TIME" help:"When the message was sent, if not just now."`
	NewChat         bool     `help:"This message opened a new chat of the same account."`
	NE              string   `name:"ne" placeholder:"CAUSE" help:"Log a failure: outage, account_blocked, rate_limited, capture_lost, operator_error, retried or other."`
	Note            string   `placeholder:"TEXT" help:"What happened. An NE needs one."`
	WholeCheckpoint bool     `help:"With --ne: log this item and the rest of its checkpoint in one step."`
	ProductPlan     string   `placeholder:"TEXT" help:"The product's plan from now on, if it has changed."`
	Model           string   `placeholder:"TEXT" help:"The product's model from now on, if it has changed."`
	Memory          string   `placeholder:"TEXT" help:"The memory settings from now on, if they have changed."`
}

func (c recordCmd) Run(g *globals) error {
	if len(c.ResponseFile) == 0 && c.NE == "" {
		return usageError("give --response-file FILE, or --ne CAUSE --note TEXT")
	}
	record := capture.Record
	if c.WholeCheckpoint {
		if len(c.ResponseFile) > 0 {
			return usageError("--whole-checkpoint takes --ne CAUSE --note TEXT, and no --response-file")
		}
		record = capture.RecordMissed
	}
	if err := stdinOnce(c.ResponseFile, c.Evidence); err != nil {
		return err
	}
	return g.with(func(s *study.Study) error {
		attempt, err := c.attempt(s)
		if err != nil {
			return err
		}
		suspicions, err := capture.Suspicions(s, attempt.Run, attempt.Item, attempt.Bubbles)
		if err != nil {
			return err
		}
		receipt, err := record(s, attempt)
		for _, suspicion := range suspicions {
			receipt.Warnings = append(receipt.Warnings, suspicion+"; if that was a slip, `memaudit replace` mends it")
		}
		return conclude(g, receipt, err, receipt.Warnings...)
	})
}

func stdinOnce(lists ...[]string) error {
	files := slices.Concat(lists...)
	if first := slices.Index(files, input.Stdin); first >= 0 && slices.Contains(files[first+1:], input.Stdin) {
		return usageError("standard input can be read only once")
	}
	return nil
}

func (c recordCmd) attempt(s *study.Study) (capture.Attempt, error) {
	draft := capture.Draft{
		Method:   capture.FromFile,
		Evidence: c.Evidence,
		NewChat:  c.NewChat,
		Setup:    plan.Setup{Plan: c.ProductPlan, Model: c.Model, Memory: c.Memory},
	}
	for _, path := range c.ResponseFile {
		bubble, err := capture.ReadResponse(path)
		if err != nil {
			return capture.Attempt{}, err
		}
		draft.Bubbles = append(draft.Bubbles, bubble)
	}
	var err error
	draft.SentAt, err = optionalTime(s, c.SentAt)
	if err != nil {
		return capture.Attempt{}, err
	}
	attempt, err := draft.Attempt(c.RunID, c.Item)
	attempt.Cause, attempt.Note = audit.Cause(c.NE), c.Note
	return attempt, err
}

type attestCmd struct {
	RunID     string `arg:"" name:"run" help:"product/battery."`
	NoRetries bool   `help:"Vouch instead that no reply imported so far was regenerated or swiped."`
}

func (c attestCmd) Run(g *globals, s *study.Study) error {
	what := audit.CleanSeeding
	if c.NoRetries {
		what = audit.NoRetries
	}
	err := capture.Attest(s, c.RunID, what)
	return stored(g, err, "", "Attested for %s: %s", c.RunID, what.Statement())
}

type deviationCmd struct {
	RunID string `arg:"" name:"run" optional:"" help:"product/battery; else the whole study."`
	Note  string `required:"" placeholder:"TEXT" help:"What differed from the plan."`
}

func (c deviationCmd) Run(g *globals, s *study.Study) error {
	err := s.LogDeviation(c.RunID, c.Note)
	return stored(g, err, "", "Logged. The report will list it.")
}

type calendarCmd struct{}

func (calendarCmd) Run(_ *globals, s *study.Study) error {
	var calendar bytes.Buffer
	events, err := today.WriteCalendar(s, &calendar)
	if err != nil {
		return err
	}
	if events == 0 {
		tell("warning", today.NoReminders)
	}
	_, err = io.Copy(os.Stdout, &calendar)
	return err
}

type clockCmd struct {
	Advance clockAdvanceCmd `cmd:"" help:"Move a rehearsal's clock forward." example:"clock advance 7d"`
}

type clockAdvanceCmd struct {
	Span string `arg:"" help:"Such as 7d, 36h or 90m."`
}

func (c clockAdvanceCmd) Run(g *globals) error {
	by, ok := span.Parse(c.Span)
	if !ok {
		return refuse.Because("%q is not a span of time", c.Span).Hint("write it as 7d, 36h or 90m")
	}
	return g.with(func(s *study.Study) error {
		now, err := s.AdvanceClock(by)
		result := struct {
			Now time.Time `json:"now"`
		}{now}
		return done(g, result, err, "The rehearsal's clock reads %s.", words.Time(now, time.UTC))
	})
}
