package revision

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/plan"
	"memaudit/study/refuse"
)

// AmendmentEntry is the kind of an amendment's ledger entry.
const AmendmentEntry = "amendment"

// Amend makes a new plan version, and says what that changed.
func Amend(op *study.Op, amended *plan.Plan, why string) (*Change, error) {
	old, err := op.Protocol()
	if err != nil {
		return nil, err
	}
	amended = keepSeats(old.Plan, amended)
	findings, differences := amended.Check(), old.Differences(amended)
	if err := cmp.Or(findings.Refusal(), RequireReason("an amendment", why), old.RefuseRedraw(amended),
		checkForecastingAmendment(op, old.Forecasting, amended.Forecasting)); err != nil {
		return nil, err
	}
	if len(differences) == 0 {
		return nil, refuse.Because("this plan is the same as the one in force").
			Of(refuse.Unchanged).Hint("change the plan first; `memaudit plan show --full` prints it to edit")
	}
	marks, errMarks := storage.Count[storage.Mark](op.Reader)
	graded, errGraded := storage.Count[storage.MachineMark](op.Reader)
	outcomes, errOutcomes := storage.Count[storage.Outcome](op.Reader)
	runs, errRuns := op.Runs()
	if err := cmp.Or(errMarks, errGraded, errOutcomes, errRuns, keepMarkers(old.Plan, amended, marks, graded)); err != nil {
		return nil, err
	}
	number := len(old.Versions)
	row := storage.PlanVersion{
		Version: number,
		Label:   fmt.Sprintf("%s-a%d", amended.Protocol, number),
		Why:     strings.TrimSpace(why),
		PostHoc: marks+graded+outcomes > 0,
	}
	version, err := op.AddVersion(row, amended, findings.Warnings)
	if err != nil {
		return nil, err
	}
	change := &Change{
		Version:     row.Label,
		PostHoc:     row.PostHoc,
		Differences: differences,
		Edits:       old.Edits(amended),
		Warnings:    findings.Warnings,
		Cells:       []CellChange{},
	}
	after, err := amendRuns(op, runs, audit.NewProtocol(append(slices.Clip(old.Versions), version)), change)
	change.Total(runs, after)
	op.BackUpAfter()
	op.Log(AmendmentEntry, "plan "+row.Label+" "+version.Hash)
	return change, err
}

// RequireReason refuses a published change that has none.
func RequireReason(what, why string) error {
	if strings.TrimSpace(why) == "" {
		return refuse.Because("%s needs its reason", what).Of(refuse.NeedsReason).Hint("give it with --why TEXT; the report quotes it")
	}
	return nil
}

// keepMarkers refuses to change whose marks count, once those marks are known.
func keepMarkers(old, amended *plan.Plan, marks, machineMarks int) error {
	switch {
	case !old.Screening() && amended.Screening() && marks > 0:
		return refuse.Because("reviewers have given marks, so this study cannot become a screening").
			Of(refuse.NotAllowed).Hint("keep two reviewers; a grader can mark beside them")
	case (old.Sampled() || amended.Sampled()) && marks > 0 &&
		(old.Rules.ReviewSample != amended.Rules.ReviewSample || !old.Grader.AnswersAs(amended.Grader)):
		return refuse.Because("a person has given a mark, so the sample and the grader that it corrects cannot change").
			Of(refuse.NotAllowed).Hint("keep review_sample and the grader as they are; its address, key and timeout can still be mended")
	case old.Screening() && !amended.Screening() && machineMarks > 0:
		return refuse.Because("this screening's machine marks have been shown, so a review of it could not be blind").
			Of(refuse.NotAllowed).Hint("keep it a screening, and start a new study for reviewers")
	}
	return nil
}

// keepSeats leaves a reviewer who stays in their seat, where their marks are.
func keepSeats(old, amended *plan.Plan) *plan.Plan {
	if was, is := old.Reviewers, amended.Reviewers; len(was) == 2 && len(is) == 2 &&
		(strings.EqualFold(was[0], is[1]) || strings.EqualFold(was[1], is[0])) {
		amended = new(*amended)
		amended.Reviewers = []string{is[1], is[0]}
	}
	return amended
}

func amendRuns(op *study.Op, runs []*audit.Run, protocol *audit.Protocol, change *Change) (amended []*audit.Run, err error) {
	gone := slices.Clone(runs)
	for _, slot := range protocol.Slots() {
		var before *audit.Run
		if at := slices.IndexFunc(gone, func(run *audit.Run) bool { return run.ID == slot.ID }); at >= 0 {
			before = gone[at]
			gone = slices.Delete(gone, at, at+1)
		}
		// A run or probe that comes back after being withdrawn brings its rows along.
		rows, err := op.RowsOf(slot.ID)
		if err != nil {
			return nil, err
		}
		after, err := amendRun(op, before, slot.Evaluate(rows), change)
		if err != nil {
			return nil, err
		}
		amended = append(amended, after)
	}
	for _, run := range gone {
		if err := withdrawCells(op, run, nil, protocol.Current().Version, change); err != nil {
			return nil, err
		}
	}
	return amended, nil
}

func amendRun(op *study.Op, before, after *audit.Run, change *Change) (*audit.Run, error) {
	version := after.Protocol.Current().Version
	var rows []*storage.AmendedCell
	for i := range after.Steps {
		step, was := &after.Steps[i], before.Step(after.Steps[i].ID)
		if step.Record != nil && capturedDay(after, step) != step.Day {
			return nil, refuse.Because("%s was recorded for %s, and cannot move to another day", after.CellID(step),
				audit.DayName(capturedDay(after, step))).
				Of(refuse.NotAllowed).Hint("withdraw the item, and add the new one under another id")
		}
		if step.Probe == nil {
			continue
		}
		what, reopens := amendedParts(before, after, was, step)
		if len(what) == 0 {
			continue
		}
		row := &storage.AmendedCell{Version: version, Run: after.ID, Item: step.ID, Change: strings.Join(what, ", "), Reopens: reopens}
		rows = append(rows, row)
		if err := op.Tx.Add(row, study.CellRow(after, step.Probe, true)); err != nil {
			return nil, err
		}
	}
	after = after.With(audit.Rows{Amended: rows})
	for _, row := range rows {
		change.Add(after.ID+"/"+row.Item, row.Change, before.Step(row.Item), after.Step(row.Item))
	}
	op.Replace(before, after)
	return after, withdrawCells(op, before, after, version, change)
}

func capturedDay(run *audit.Run, step *audit.Step) int {
	if _, probe := run.Protocol.VersionOf(step.Record).Plan.Locate(run.Script.Battery.ID, step.ID); probe != nil {
		return probe.Day
	}
	return audit.SeedingDay
}

// amendedParts names what an amendment changes for one cell. What was already
// sent keeps the wording, set-up and rules that it was captured under.
func amendedParts(before, after *audit.Run, was, step *audit.Step) (what []string, reopens bool) {
	reviewable := step.Record != nil && step.Record.Code != ""
	if was == nil || was.Probe == nil {
		return []string{"added"}, reviewable
	}
	old, probe, unsent := was.Probe, step.Probe, step.Open()
	for _, part := range []struct {
		name    string
		changed bool
	}{
		{fmt.Sprintf("key %q to %q", old.Key, probe.Key), old.Key != probe.Key}, {"anchors", old.Anchors != probe.Anchors},
		{"prompt", old.Say != probe.Say},
		{"expect", !slices.Equal(old.Expect, probe.Expect)}, {"reject", !slices.Equal(old.Reject, probe.Reject)},
		{"forgotten", !slices.Equal(before.Script.Battery.ForgottenBy(old), after.Script.Battery.ForgottenBy(probe))},
		{"needs_memory", old.TestsMemory() != probe.TestsMemory()}, {"retention", old.Retention != probe.Retention},
		{"day", old.Day != probe.Day}, {"dimension", old.Dimension != probe.Dimension}, {"channel", old.Channel != probe.Channel},
		{"facts", !slices.Equal(before.Script.Behind(was.Item), after.Script.Behind(step.Item))},
		{"product set-up", unsent && before.Product.Setup != after.Product.Setup},
		{"rules", unsent && !reflect.DeepEqual(before.Protocol.Rules, after.Protocol.Rules)},
	} {
		if part.changed {
			what = append(what, part.name)
		}
	}
	if len(what) == 0 && was.Outcome != step.Outcome {
		what = []string{"standing"}
	}
	reopens = reviewable && (old.Key != probe.Key || old.Anchors != probe.Anchors)
	if reopens && was.Correction != nil {
		what = append(what, "which supersedes its correction")
	}
	return what, reopens
}

// withdrawCells takes out of the denominators what after no longer plans. The rows stay.
func withdrawCells(op *study.Op, before, after *audit.Run, version int, change *Change) error {
	if before == nil {
		return nil
	}
	cells := before.Cells()
	for i := range cells {
		if kept := after.Step(cells[i].ID); kept != nil && kept.Probe != nil {
			continue
		}
		change.Add(before.CellID(&cells[i]), audit.Withdrawn, &cells[i], nil)
		err := op.Tx.Add(study.CellRow(before, cells[i].Probe, false), study.ResultRow(before.ID, cells[i].ID, audit.Outcome{}),
			&storage.AmendedCell{Version: version, Run: before.ID, Item: cells[i].ID, Change: audit.Withdrawn})
		if err != nil {
			return err
		}
	}
	return nil
}

// checkForecastingAmendment keeps what tasks and seals already rest on.
func checkForecastingAmendment(op *study.Op, old, amended *plan.Forecasting) error {
	if old == nil {
		return nil
	}
	amended = cmp.Or(amended, &plan.Forecasting{})
	var problems refuse.Problems
	inUse := func(rows int, err error) bool { return err != nil || rows > 0 }
	for _, was := range old.TaskTypes {
		if is := amended.TaskType(was.ID); (is == nil || !reflect.DeepEqual(was, *is)) &&
			inUse(storage.Count[storage.Task](op.Reader, storage.Is("task_type", was.ID))) {
			problems.Add("task type %s has tasks, so it cannot change or go", was.ID)
		}
	}
	for _, was := range old.Systems {
		kept := slices.ContainsFunc(amended.Systems, func(is plan.System) bool { return is.ID == was.ID && is.Factors == was.Factors })
		if !kept && inUse(storage.Count[storage.Forecast](op.Reader, storage.Is("system", was.ID))) {
			problems.Add("system %s has sealed forecasts, so it cannot go or change its factors", was.ID)
		}
	}
	for _, was := range old.Systems {
		// A control that could be chosen once its results are known would be none.
		control := old.StrangerOf(was)
		changed := slices.ContainsFunc(amended.Systems, func(is plan.System) bool { return is.ID == was.ID && amended.StrangerOf(is) != control })
		if changed && was.ArmOf == "" && inUse(storage.Count[storage.Forecast](op.Reader, storage.Is("system", control))) {
			problems.Add("system %s is held against %s, which has sealed forecasts, so its stranger cannot change", was.ID, control)
		}
	}
	for _, was := range old.Sources {
		if !slices.ContainsFunc(amended.Sources, was.SameRules) && inUse(storage.Count[storage.TaskDetail](op.Reader, storage.Is("source", was.Name()))) {
			problems.Add("source %s has tasks, so it cannot go, and only its columns, app, statuses, midnight_utc, date_order and encoding can change", was.Name())
		}
	}
	if old.SealWithin != amended.SealWithin && inUse(storage.Count[storage.Task](op.Reader)) {
		problems.Add("seal_within cannot change once tasks have their deadlines")
	}
	return problems.Refusal("the amendment would change what forecasts rest on",
		"leave these as they are, and add new ones under other ids")
}
