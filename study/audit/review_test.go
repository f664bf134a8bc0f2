package audit

import (
	"testing"

	"memaudit/storage"
	"memaudit/study/plan"
)

func TestHowMarksSettleACell(t *testing.T) {
	plain, tolerant, judged := testPlan(), testPlan(twoPoints), testPlan(adjudicated)
	for _, c := range []struct {
		captured, current *plan.Plan
		marks, want       string
	}{
		{plain, plain, "1a2", "waits for 1"},
		{plain, plain, "1b2", "waits for 1"},
		{plain, plain, "1a2 1b2", "2 agreement waits for 0"},
		{plain, plain, "1aNE 1bNE", "NE other agreement waits for 0"},
		{plain, plain, "1a2 1b1", "waits for 2"},
		{plain, plain, "1a2 1b1 1b2", "2 revision waits for 0"},
		{plain, plain, "1a2 1b0 2a1 2b1", "1 round_2 waits for 0"},
		{plain, plain, "1a2 1b0 2a2 2b1", "1 lower_mark waits for 0"},
		{plain, plain, "1a2 1b0 2a2 2bNE", "waits for 3"},
		{plain, plain, "1a2 1b0 2aNA 2b2", "waits for 3"},
		{plain, plain, "1a2 1c2 3a2 4a2 0b2", "waits for 1"},
		{tolerant, tolerant, "1a2 1b1", "1 one_point_gap waits for 0"},
		{tolerant, tolerant, "1a2 1b0 2a2 2b1", "1 round_2 waits for 0"},
		{judged, judged, "1a2 1b0 2a2 2b0 3a2", "waits for 3"},
		{judged, judged, "1a2 1b0 2a2 2b0", "waits for 3"},
		{judged, judged, "1a2 1b0 2a2 2b0 3c1", "1 adjudicator waits for 0"},
		// An amendment does not change the rules for what is already captured.
		{plain, tolerant, "1a2 1b1", "waits for 2"},
		{plain, judged, "1a2 1b0 2a2 2b0", "0 lower_mark waits for 0"},
		{judged, plain, "1a2 1b0 2a2 2b0", "0 lower_mark waits for 0"},
	} {
		t.Run(c.marks, func(t *testing.T) {
			step := seededRun(c.captured, c.current).marked(c.marks).Step("p1")
			expect(t, c.want, standing(step), "waits for", step.Waiting)
			expect(t, string(step.SettledBy), step.ReviewedBy)
		})
	}
}

func TestARevisionCannotHideADisagreement(t *testing.T) {
	for marks, want := range map[string]string{
		"1a2": "[ ] false 0", "1a1 1a2 1b2": "[2 2] true 1", "1a2 1b0 1b2": "[2 0] true 1", "1a2 1b0 2a1 2b1": "[2 0] true 0",
	} {
		step := seededRun(testPlan()).marked(marks).Step("p1")
		pair, both := step.FirstPair()
		expect(t, want, pair, both, step.Revisions)
	}
}

func TestWhoIsWaitedFor(t *testing.T) {
	run := seededRun(testPlan(adjudicated))
	disputed := run.marked("1b0 1a2 2b1")
	step := disputed.Step("p1")
	expect(t, "true false false", step.WaitsFor(0), step.WaitsFor(1), step.WaitsFor(Adjudicator))
	expect(t, "true true false false", step.Marked(), step.HasMarkAfter(FirstRound), step.HasMarkAfter(SecondRound),
		run.Step("p1").Marked())
	expect(t, "1 2", step.LastMark().Mark, run.marked("1b0 1a2").Step("p1").LastMark().Mark)
	expect(t, "[1 2 0] 1 0", disputed.Workload.Marked, disputed.Workload.Captured, disputed.Workload.Settled)
	expect(t, "<nil>", run.marked("1a2 1b0 2a2").Step("p1").MarkBy(FirstRound, Adjudicator))
	expect(t, "1", run.marked("1a2 1b2").Workload.Settled)

	owed := func(want string, seat Seat, runs ...*Run) {
		t.Helper()
		round, cells := Owed(runs, seat)
		expect(t, want, round, cells)
	}
	owed("2 1", 0, disputed)
	owed("0 0", 1, disputed)
	owed("1 2", 0, disputed, run.marked(""), run.marked("1b2"))
	owed("3 1", Adjudicator, run.marked("1a2 1b0 2a2 2b0"))
}

func amendedAt(op int64, item string, reopens bool) storage.AmendedCell {
	return storage.AmendedCell{Stamp: storage.Stamp{Op: op}, Run: "alpha/b", Item: item, Reopens: reopens}
}

func TestAChangedKeyVoidsEarlierMarksAndCorrections(t *testing.T) {
	correction := storage.Correction{Stamp: storage.Stamp{Op: 20}, Run: "alpha/b", Item: "p1", To: "0"}
	corrected := seededRun(testPlan()).marked("1a2 1b2").With(Rows{Corrections: []*storage.Correction{&correction}})
	for _, c := range []struct {
		amended storage.AmendedCell
		want    string
	}{
		{amendedAt(5, "p1", true), "0 correction true false"},
		{amendedAt(30, "p1", false), "0 correction true false"},
		{amendedAt(30, "p2", true), "0 correction true false"},
		{amendedAt(15, "p1", true), "false false"},
		{amendedAt(30, "p1", true), "false true"},
	} {
		step := corrected.With(Rows{Amended: []*storage.AmendedCell{&c.amended}}).Step("p1")
		expect(t, c.want, standing(step), step.Correction != nil, Superseded(correction, []storage.AmendedCell{c.amended}))
	}

	reopened := amendedAt(30, "p1", true)
	remarked := corrected.With(Rows{Amended: []*storage.AmendedCell{&reopened}, Marks: []*Mark{
		MarkOf(&storage.Mark{Stamp: storage.Stamp{Op: 31}, Item: "p1", Round: 1, Seat: 0, Mark: "1"}),
		MarkOf(&storage.Mark{Stamp: storage.Stamp{Op: 32}, Item: "p1", Round: 1, Seat: 1, Mark: "1"}),
	}})
	expect(t, "1 agreement", standing(remarked.Step("p1")))
	reopened.Run = "beta/b"
	expect(t, "false", Superseded(correction, []storage.AmendedCell{reopened}))
}

func TestADoubtIsAnsweredByALaterChangeToItsOwnCell(t *testing.T) {
	flag := storage.KeyFlag{Stamp: storage.Stamp{Op: 10}, Run: "alpha/b", Item: "p1"}
	elsewhere, withdrawn := amendedAt(11, "p1", true), amendedAt(12, "p1", false)
	elsewhere.Run, withdrawn.Change = "beta/b", Withdrawn
	beside := []storage.AmendedCell{amendedAt(9, "p1", true), amendedAt(11, "p2", true), amendedAt(11, "p1", false), elsewhere}
	expect(t, "<nil>", AnswerTo(flag, beside))
	expect(t, "12 13", AnswerTo(flag, append(beside, withdrawn)).Op, AnswerTo(flag, append(beside, amendedAt(13, "p1", true))).Op)
}
