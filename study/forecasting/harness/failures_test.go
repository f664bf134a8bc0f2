package harness_test

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/forecasting"
	"memaudit/study/forecasting/harness"
	"memaudit/study/forecasting/livetest"
	"memaudit/study/plan"
	"memaudit/study/refuse"
	"memaudit/study/studytest"
)

func openStudy(t *testing.T, ids ...string) *study.Study {
	s := livetest.Rehearsal(t, livetest.Plan, "ann")
	var tasks []string
	for _, id := range ids {
		tasks = append(tasks, livetest.Task(id, "ann", commitment, 0, day))
	}
	livetest.Issue(t, s, tasks...)
	return s
}

func wantCauses(t *testing.T, s *study.Study, want ...forecasting.Cause) {
	t.Helper()
	misses, err := study.Query(s, func(v *study.View) ([]storage.Miss, error) { return storage.All[storage.Miss](v.Reader) })
	if err != nil || !slices.EqualFunc(misses, want, func(m storage.Miss, c forecasting.Cause) bool { return m.Cause == string(c) }) {
		t.Errorf("misses: %+v, %v; want %v", misses, err, want)
	}
}

func TestFailuresAreLoggedAndARunResumes(t *testing.T) {
	s := openStudy(t, "fine-1", "crash", "huge", "prose", "abstain", "other", "sum", "fine-2")
	o, sent := child(t, "faulty", "on")
	outcome, err := harness.Run(t.Context(), s, o)
	if err != nil || outcome.Summary() != "Sealed 2 forecasts and 1 abstention for 1 arm; 5 missing." || len(sent()) != 6 {
		t.Fatalf("%+v, %v, in %d processes", outcome, err, len(sent()))
	}
	wantCauses(t, s, forecasting.Crashed, forecasting.Oversized, forecasting.Malformed, forecasting.Malformed, forecasting.Malformed)

	o, _ = child(t, "sound", "on")
	outcome, err = harness.Run(t.Context(), s, o)
	if err != nil || outcome.Total() != (harness.Arm{Asked: 5, Sealed: 5, Already: 3}) {
		t.Fatalf("resuming: %+v, %v", outcome, err)
	}
	_, err = forecasting.ProposeWithdrawal(s, "ann", false).Commit()
	studytest.Check(t, err)
	wantCauses(t, s)
	livetest.Verified(t, s)
}

func TestAHangIsCutShort(t *testing.T) {
	s := openStudy(t, "hang")
	o, _ := child(t, "faulty", "on")
	o.Timeout = 100 * time.Millisecond
	_, err := harness.Run(t.Context(), s, o)
	studytest.Check(t, err)
	wantCauses(t, s, forecasting.Hung)
}

func TestFiveFailuresInARowEndAnArm(t *testing.T) {
	s := openStudy(t, "fine", "crash-1", "crash-2", "crash-3", "crash-4", "crash-5", "fine-2")
	o, _ := child(t, "faulty")
	outcome, err := harness.Run(t.Context(), s, o)
	studytest.Refused(t, err, refuse.Stopped, "out of cheese")
	if outcome.Total() != (harness.Arm{Asked: 12, Sealed: 2, Missing: 10}) || !outcome.Arms[1].GaveUp {
		t.Errorf("%+v", outcome)
	}
}

func TestWhatCannotRunIsRefused(t *testing.T) {
	s := openStudy(t, "fine")
	_, err := harness.Run(t.Context(), s, harness.Options{Start: harness.Command([]string{filepath.Join(t.TempDir(), "absent")})})
	studytest.Refused(t, err, refuse.BadInput)
	_, err = harness.Run(t.Context(), s, harness.Options{Start: harness.Example, Systems: []string{"nobody"}})
	studytest.Refused(t, err, refuse.Missing)
}

// meddler acts before each of the example's replies.
type meddler struct {
	harness.Forecaster
	act func()
}

func (m meddler) Ask(ctx context.Context, request []byte) ([]byte, error) {
	m.act()
	return m.Forecaster.Ask(ctx, request)
}

func meddling(act func()) harness.Options {
	return harness.Options{Systems: []string{"on"}, Start: func(ctx context.Context, system plan.System) (harness.Forecaster, error) {
		f, err := harness.Example(ctx, system)
		return meddler{f, act}, err
	}}
}

func TestAPassedDeadlineLosesOnlyItsTask(t *testing.T) {
	s := openStudy(t, "roomy")
	livetest.Issue(t, s, livetest.Task("tight", "ann", commitment, -50*time.Minute, day))
	outcome, err := harness.Run(t.Context(), s, meddling(func() {
		if _, err := s.AdvanceClock(15 * time.Minute); err != nil {
			t.Error(err)
		}
	}))
	if err != nil || outcome.Total() != (harness.Arm{Asked: 2, Sealed: 1, Missing: 1}) {
		t.Fatalf("%+v, %v", outcome, err)
	}
	wantCauses(t, s, forecasting.Late)
}

func TestAnInterruptionSealsWhatCameBack(t *testing.T) {
	s := openStudy(t, "a", "b")
	ctx, cancel := context.WithCancel(t.Context())
	outcome, err := harness.Run(ctx, s, meddling(cancel))
	if !errors.Is(err, context.Canceled) || outcome.Total() != (harness.Arm{Asked: 1, Sealed: 1}) {
		t.Fatalf("%+v, %v", outcome, err)
	}
}

func TestAReplayLeavesOpenTasksAlone(t *testing.T) {
	outcome, err := harness.Run(t.Context(), openStudy(t, "a"), harness.Options{Start: harness.Example, Replay: true})
	if err != nil || outcome.Total().Asked != 0 || len(outcome.Warnings) != 1 {
		t.Fatalf("%+v, %v", outcome, err)
	}
}
