// Package daily runs a forecasting study from people's own records: the sources that its plan locks.
package daily

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"memaudit/study"
	"memaudit/study/forecasting"
	"memaudit/study/forecasting/harness"
	"memaudit/study/forecasting/sources"
	"memaudit/study/refuse"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
	"memaudit/study/witness"
)

// Options adjust one drive.
type Options struct {
	// AcceptLoss names the participants whose files are right, so that what is absent from them is truly gone.
	AcceptLoss []string
	Progress   study.Progress
	// Waiting, if set, is told why a system pauses, and for how long.
	Waiting func(notice string)
}

// Outcome is what a drive did. It is shown and never stored, since a problem may quote a private file.
type Outcome struct {
	Stored []forecasting.Stored `json:"stored"`
	// Waiting counts the tasks that are due, and wait for a newer file.
	Waiting     int           `json:"waiting"`
	Read        []Account     `json:"read"`
	Arms        []harness.Arm `json:"arms"`
	Timestamped bool          `json:"timestamped"`
	// Problems need a person; Notes do not.
	Problems []string `json:"problems"`
	Notes    []string `json:"notes"`

	stoodBack bool
}

// Account says what became of every item of one person's calendar or to-do list.
type Account struct {
	Participant string `json:"participant_id"`
	Source      string `json:"source"`
	Items       int    `json:"items"`
	// Asking counts those that give a task, today's or an earlier day's.
	Asking  int                  `json:"with_task"`
	Passed  map[sources.Pass]int `json:"passed_over"`
	Skipped int                  `json:"skipped"`
}

// Summary is the outcome in a few short sentences.
func (o Outcome) Summary() string {
	if o.stoodBack {
		return "Nothing was done."
	}
	parts := []string{forecasting.Receipt{Stored: o.Stored}.Summary()}
	if run := (harness.Outcome{Arms: o.Arms}); run.Total().Asked > 0 {
		parts = append(parts, run.Summary())
	}
	if o.Timestamped {
		parts = append(parts, "Timestamped.")
	}
	if o.Waiting > 0 {
		parts = append(parts, "Waiting for a newer file: "+words.Count(o.Waiting, "task")+".")
	}
	return strings.Join(parts, " ")
}

// Document lays the outcome out, with its problems and notes.
func (o Outcome) Document() document.Document {
	d := document.Text(document.Strong, o.Summary())
	for _, problem := range o.Problems {
		d.Say(document.Bad, "%s", problem)
	}
	for _, note := range o.Notes {
		d.Say(document.Warning, "%s", note)
	}
	return d
}

func (o *Outcome) problem(format string, args ...any) {
	o.Problems = append(o.Problems, fmt.Sprintf(format, args...))
}

func (o *Outcome) note(format string, args ...any) {
	o.Notes = append(o.Notes, fmt.Sprintf(format, args...))
}

func (o *Outcome) add(receipt forecasting.Receipt, err error) error {
	o.Stored, o.Notes = append(o.Stored, receipt.Stored...), append(o.Notes, receipt.Warnings...)
	return err
}

// explain puts an error on one line, with a refusal's places and remedy.
func explain(err error) string {
	refusal, ok := refuse.As(err)
	if !ok {
		return err.Error()
	}
	const places = 3 // The cause counts them all.
	parts := slices.Concat([]string{refusal.Cause}, refusal.Details[:min(places, len(refusal.Details))], []string{refusal.Remedy})
	return strings.TrimSuffix(strings.Join(parts, "; "), "; ")
}

// Drive does a day's work. Each step stores all or nothing and skips what is stored, so a drive that was killed is just run again.
// What one participant's files or one system get wrong is a problem in the outcome, and the rest goes on.
func Drive(ctx context.Context, s *study.Study, o Options) (Outcome, error) {
	outcome := Outcome{Stored: []forecasting.Stored{}, Read: []Account{}, Arms: []harness.Arm{}, Problems: []string{}, Notes: []string{}}
	path, err := filepath.EvalSymlinks(s.Path())
	if err != nil {
		return outcome, err
	}
	// The system frees this lock when its holder dies.
	lock := flock.New(path + ".forecast-lock")
	alone, err := lock.TryLock()
	if err != nil {
		return outcome, err
	}
	if !alone {
		outcome.stoodBack = true
		outcome.note("another forecast drive is at work on this study")
		return outcome, nil
	}
	defer func() { _ = lock.Unlock() }()
	r, err := study.Query(s, newRound)
	if err == nil {
		err = r.drive(ctx, s, o, &outcome)
	}
	return outcome, err
}

func (r *round) drive(ctx context.Context, s *study.Study, o Options, outcome *Outcome) error {
	if err := r.check(o); err != nil {
		return err
	}
	if err := r.read(ctx, o, outcome); err != nil {
		return err
	}
	// Outcomes and evidence go first, so that today's baselines and forecasters see them.
	if err := outcome.add(forecasting.ResolveSourced(s, r.outcomes)); err != nil {
		return err
	}
	if err := outcome.add(forecasting.NoteDoubts(s, r.doubts)); err != nil {
		return err
	}
	if err := outcome.add(forecasting.AddSourcedEvidence(s, r.evidence)); err != nil {
		return err
	}
	if err := outcome.add(forecasting.NoteIntake(s, r.intakes)); err != nil {
		return err
	}
	if err := outcome.add(forecasting.IssueSourced(s, r.tasks)); err != nil {
		return err
	}
	if err := r.forecast(ctx, s, o, outcome); err != nil {
		return err
	}
	return r.witness(s, outcome)
}

func (r *round) check(o Options) error {
	if len(r.plan.Sources) == 0 && !r.plan.HasDriver() {
		return refuse.Because("the plan names no sources and no system's driver, so there is nothing to drive").Of(refuse.NothingToDrive).
			Hint("add them by an amendment, or load files with `memaudit forecast issue` and `memaudit forecast seal`")
	}
	if len(r.people) == 0 {
		return refuse.Because("nobody is enrolled with consent").Of(refuse.NobodyEnrolled).Hint("run `memaudit forecast enrol FILE` first")
	}
	for _, id := range o.AcceptLoss {
		if !r.consents(id) {
			return refuse.Because("%q is not enrolled with consent", id).Hint("name the participant whose file lost its tasks")
		}
	}
	return nil
}

func (r *round) forecast(ctx context.Context, s *study.Study, o Options, outcome *Outcome) error {
	for _, system := range r.plan.Declared() {
		if system.Driver == nil {
			outcome.note("%s has no driver; run a forecaster with `memaudit forecast run`, or load its forecasts with `memaudit forecast seal`", system.ID)
		}
	}
	if !r.plan.HasDriver() {
		return nil
	}
	run, err := harness.Run(ctx, s, harness.Options{Progress: o.Progress, Waiting: o.Waiting})
	outcome.Arms, outcome.Notes = run.Arms, append(outcome.Notes, run.Warnings...)
	if _, refused := refuse.As(err); refused && ctx.Err() == nil {
		outcome.problem("%s", explain(err))
		return nil
	}
	if missing := run.Total().Missing; missing > 0 {
		outcome.problem("%s; run the drive again within %s of the tasks' issue", words.Count(missing, "missing forecast"), r.plan.SealWithin)
	}
	return err
}

func (r *round) witness(s *study.Study, outcome *Outcome) error {
	authority := r.plan.Witness
	if authority == nil {
		return nil
	}
	worth, err := study.Query(s, func(v *study.View) (string, error) { return witness.Worthwhile(v, r.plan) })
	if err != nil || worth == "" {
		return err
	}
	roots := authority.Roots
	if !filepath.IsAbs(roots) {
		roots = filepath.Join(r.folder, roots)
	}
	if _, err := witness.SendAsLocked(s, authority.URL, roots); err != nil {
		outcome.problem("%s", explain(err))
		return nil
	}
	outcome.Timestamped = true
	return nil
}
