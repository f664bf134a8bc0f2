// Package grade has a machine mark the responses. Whether its marks settle anything is for package audit to say.
package grade

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/review"
	"memaudit/study/endpoint"
	"memaudit/study/plan"
	"memaudit/study/refuse"
	"memaudit/study/text/words"
)

const (
	// A rate limit or an overload is sat out this often for one cell, if it is no longer than longestWait.
	mostWaits   = 3
	longestWait = 30 * time.Second
	// mostSilences is how many cells in a row may time out before the grader counts as gone.
	mostSilences = 3
	mostProblems = 10
)

// Outcome says what a grading did. It holds counts, and never a mark.
type Outcome struct {
	Graded int `json:"graded"`
	// Unmarked counts the responses that still have no machine mark.
	Unmarked  int  `json:"unmarked"`
	Screening bool `json:"screening"`
	// Problems are the first of the grader's failures.
	Problems []string `json:"problems"`
}

// Summary is the outcome in a sentence or two.
func (o Outcome) Summary() string {
	summary := "Graded " + words.Count(o.Graded, "response")
	if o.Graded+o.Unmarked == 0 {
		summary = "No response waits for the grader"
	}
	if o.Screening {
		summary += " (" + plan.ScreeningLabel + ")"
	}
	if o.Unmarked > 0 {
		summary += fmt.Sprintf("; %s left unmarked", words.Number(o.Unmarked))
	}
	return summary + "."
}

// grading is one call of Run.
type grading struct {
	Outcome
	study    *study.Study
	protocol *audit.Protocol
	progress study.Progress
	// grader lasts for the whole grading, and with it what has been learnt of its server.
	grader outsider
	// tried and total count cells.
	tried, total, silences int
}

// cell is a response to mark, and then its verdict.
type cell struct {
	run, item string
	card      *review.Blinded
	Verdict
}

// Run marks every response that has no machine mark. A failure of the grader is no error: it is among the outcome's problems.
func Run(ctx context.Context, s *study.Study, progress study.Progress) (Outcome, error) {
	g := &grading{Outcome: Outcome{Problems: []string{}}, study: s, progress: progress.Part(0, 1)}
	runs, err := study.Query(s, g.begin)
	if err != nil {
		return g.Outcome, err
	}
	for _, run := range runs {
		goOn, err := g.gradeRun(ctx, run.ID)
		if err != nil {
			return g.Outcome, err
		}
		if !goOn {
			break
		}
	}
	runs, err = study.Query(s, waitingRuns)
	for _, run := range runs {
		g.Unmarked += run.Workload.Ungraded
	}
	return g.Outcome, err
}

func waitingRuns(v *study.View) ([]*audit.Run, error) {
	runs, err := v.Runs()
	return slices.DeleteFunc(slices.Clone(runs), func(run *audit.Run) bool { return run.Workload.Ungraded == 0 }), err
}

func (g *grading) begin(v *study.View) (runs []*audit.Run, err error) {
	g.protocol, err = v.Protocol()
	if err != nil {
		return nil, err
	}
	if g.protocol.Grader == nil || !g.protocol.HasAudit() {
		return nil, refuse.Because("the plan names no grader for an audit").
			Hint("add one by an amendment, such as `grader: {kind: match}`, or under Grader on the Plan screen")
	}
	g.Screening = g.protocol.Screening()
	runs, err = waitingRuns(v)
	for _, run := range runs {
		g.total += run.Workload.Ungraded
	}
	return runs, err
}

// sameVersion refuses to go on under a plan that has been amended since the grading began.
func (g *grading) sameVersion(v *study.View) error {
	protocol, err := v.Protocol()
	if err == nil && len(protocol.Versions) != len(g.protocol.Versions) {
		return refuse.Because("the plan was amended during the grading").Hint("grade again; the marks so far are kept")
	}
	return err
}

func (g *grading) ungraded(id string) (run *audit.Run, cells []cell, err error) {
	err = g.study.Read(func(v *study.View) error {
		if err := g.sameVersion(v); err != nil {
			return err
		}
		run, err = v.Run(id)
		if err != nil {
			return err
		}
		var places []study.Place
		for i := range run.Steps {
			if run.Steps[i].Ungraded() {
				places = append(places, study.Place{Run: run, Step: &run.Steps[i]})
			}
		}
		cards, err := review.Cards(v, places, audit.FirstRound)
		for i, card := range cards {
			cells = append(cells, cell{run: id, item: places[i].Step.ID, card: card})
		}
		return err
	})
	return run, cells, err
}

func (g *grading) gradeRun(ctx context.Context, id string) (goOn bool, err error) {
	run, cells, err := g.ungraded(id)
	if err != nil {
		return false, err
	}
	if g.protocol.Grader.Kind != endpoint.Match {
		return g.askAbout(ctx, cells)
	}
	matcher := NewMatcher(run.Script.Battery, g.protocol.Masker.Mask)
	for i := range cells {
		mark := matcher.Mark
		if g.protocol.VersionOf(run.Step(cells[i].item).Record).Plan.Retrieves(run.Product.ID) {
			mark = matcher.MarkRetrieved
		}
		cells[i].Verdict = mark(cells[i].item, cells[i].card.Response)
	}
	g.advance(len(cells))
	return true, g.store(cells...)
}

// askAbout stores each mark as it comes, since it may have cost time and money.
func (g *grading) askAbout(ctx context.Context, cells []cell) (goOn bool, err error) {
	if g.grader.Connection == nil {
		g.grader.Connection, err = g.protocol.Connect(g.protocol.Grader, "", g.study.Folder())
		if err != nil {
			g.Problems = append(g.Problems, fmt.Sprintf("%v for the grader", err))
			return false, nil
		}
	}
	for _, c := range cells {
		c.Verdict, err = askPatiently(ctx, g.grader, c.card)
		g.advance(1)
		switch {
		case ctx.Err() != nil:
			return false, ctx.Err()
		case g.endsGrading(err):
			g.Problems = append(g.Problems, fmt.Sprintf("the grader cannot be used now: %v", err))
			return false, nil
		case err == nil:
			if err := g.store(c); err != nil {
				return false, err
			}
		case len(g.Problems) < mostProblems:
			g.Problems = append(g.Problems, fmt.Sprintf("%s/%s is left unmarked: %v", c.run, c.item, err))
		}
	}
	return true, nil
}

func askPatiently(ctx context.Context, grader outsider, card *review.Blinded) (Verdict, error) {
	for waits := 0; ; waits++ {
		verdict, err := grader.ask(ctx, card)
		failed, _ := errors.AsType[*endpoint.Error](err)
		if failed == nil || failed.Concern != endpoint.ForAWhile || failed.Wait > longestWait || waits == mostWaits {
			return verdict, err
		}
		select {
		case <-time.After(failed.Wait):
		case <-ctx.Done():
			return Verdict{}, ctx.Err()
		}
	}
}

// endsGrading tells a failure that every cell would meet from one that may be this cell's own, which must not block the rest.
func (g *grading) endsGrading(err error) bool {
	failed, _ := errors.AsType[*endpoint.Error](err)
	if failed != nil && failed.Symptom == endpoint.TimedOut {
		g.silences++
		return g.silences == mostSilences
	}
	g.silences = 0
	return failed != nil && (failed.Concern == endpoint.ForAWhile || failed.Concern == endpoint.UntilMended)
}

func (g *grading) advance(cells int) {
	g.tried += cells
	g.progress(min(float64(g.tried)/float64(g.total), 1))
}

// store passes over a cell that was replaced, or graded by someone else, while the grader was at work.
func (g *grading) store(cells ...cell) error {
	stored, err := study.Perform(g.study, func(op *study.Op) (stored int, err error) {
		if err := g.sameVersion(op.View); err != nil {
			return 0, err
		}
		for _, c := range cells {
			run, err := op.Run(c.run)
			if err != nil {
				return 0, err
			}
			if step := run.Step(c.item); !step.Ungraded() || step.Record.Code != c.card.Code {
				continue
			}
			row := &storage.MachineMark{Run: c.run, Item: c.item, Version: g.protocol.Current().Version, Mark: string(c.Mark), Reason: c.Reason}
			if err := op.Tx.Add(row); err != nil {
				return 0, err
			}
			op.Advance(run, audit.Rows{MachineMarks: []*storage.MachineMark{row}})
			stored++
		}
		if stored > 0 {
			op.Log("machine marks", words.Count(stored, "response"))
		}
		return stored, nil
	})
	if err == nil {
		g.Graded += stored
	}
	return err
}
