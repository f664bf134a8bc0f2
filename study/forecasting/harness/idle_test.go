package harness_test

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/forecasting"
	"memaudit/study/forecasting/harness"
	"memaudit/study/forecasting/livetest"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/input/table"
	"memaudit/study/plan"
	"memaudit/study/publish/bundle"
	"memaudit/study/refuse"
	"memaudit/study/studytest"
	"memaudit/study/studytest/store"
)

// choreStudy has one item of ann's, three days old, and a task that began so many days from now.
func choreStudy(t *testing.T, system, memory string, faults store.Faults, days int) *study.Study {
	s := livetest.Rehearsal(t, "title: Chores\nforecasting:\n  task_types: [builtin:obligation]\n"+
		"  systems: [{id: s, "+system+", "+store.Serve(t, faults).Layer()+", arms: {memory: true}}, {id: absent}]", "ann")
	_, err := forecasting.AddEvidence(s, livetest.File(t, "e.csv", "evidence_id,participant_id,time,tier,text,memory",
		"e,ann,"+livetest.At(-3*day)+",L2,tax true,"+memory), table.Options{})
	studytest.Check(t, err)
	from := day * time.Duration(days)
	_, err = forecasting.Issue(s, livetest.File(t, "t.csv", livetest.TaskHeader+",subject",
		livetest.Task("t", "ann", "obligation", from, from+day)+",tax"), table.Options{})
	studytest.Check(t, err)
	return s
}

func readNotes(t *testing.T, s *study.Study, replay bool) error {
	_, err := harness.Run(t.Context(), s, harness.Options{
		Systems: []string{"s"}, Replay: replay,
		Start: func(context.Context, plan.System) (harness.Forecaster, error) { return noteReader{}, nil },
	})
	return err
}

func TestABundleSaysWhetherALayerWasTested(t *testing.T) {
	blind := store.Faults{Misses: func(store.Memory) bool { return true }}
	for _, c := range []struct {
		system, memory string
		faults         store.Faults
		part           scoreboard.LayerPart
		says           string
	}{
		{"tier: L2, keep: 1d", "plans", store.Faults{}, scoreboard.ToldNothing, "its layer was told nothing"},
		{"tier: L2, keep: 1d", "", blind, scoreboard.FoundNothing, "its searches returned nothing"},
		{"tier: L2", "", store.Faults{}, scoreboard.NothingNew, "given all that its layer was told"},
		{"tier: L2, keep: 1d", "", store.Faults{}, scoreboard.Added, ""},
	} {
		s := choreStudy(t, c.system, c.memory, c.faults, 0)
		studytest.Check(t, readNotes(t, s, false))
		studytest.Advance(t, s, 2*day)
		_, err := forecasting.Resolve(s, forecasting.Resolution{
			Outcomes: livetest.File(t, "o.csv", "task_id,observed_answer,resolver", "t,engaged,olga"),
		}, table.Options{})
		studytest.Check(t, err)
		exported, err := bundle.Propose(s, filepath.Join(t.TempDir(), "out"), bundle.Options{}).Commit()
		studytest.Check(t, err)
		studytest.Check(t, bundle.Read(exported.Path, func(float64) {}, func(opened bundle.Opened) error {
			scores, lift := opened.Results.Forecasting, opened.Results.Experiments.Memory[0]
			opening := strings.Join(opened.Results.Brief().Found, " ")
			if scores.Layers["s"] != c.part || (lift.Difference == nil) != c.part.Idle() || !strings.Contains(lift.Reason, c.says) {
				t.Errorf("want %s, got %s and %+v", c.part, scores.Layers["s"], lift.Comparison)
			}
			if !strings.Contains(opening, c.says) || strings.Contains(opening, "not tested") != (c.says != "") {
				t.Errorf("%s opens with: %s", c.part, opening)
			}
			system, err := scores.System("s")
			if advice := system.Remedy; strings.Contains(advice, "two people") == c.part.Idle() {
				t.Errorf("%s is advised: %s", c.part, advice)
			}
			if fmt.Sprint(scores.WithoutForecasts) != "[absent]" {
				t.Errorf("without forecasts: %v", scores.WithoutForecasts)
			}
			return err
		}))
	}
}

func TestAReplayThatWouldTellALayerNothingSealsNothing(t *testing.T) {
	for remedy, s := range map[string]*study.Study{
		"raw-evidence.jsonl": choreStudy(t, "tier: L2, keep: 1d", "plans", store.Faults{}, -2),
		"tier: L2":           choreStudy(t, "keep: 1d", "", store.Faults{}, -2),
		"evidence's times":   choreStudy(t, "tier: L2, keep: 1d", "", store.Faults{}, -4),
	} {
		refusal, refused := refuse.As(readNotes(t, s, true))
		sealed, err := study.Query(s, func(v *study.View) (int, error) { return storage.Count[storage.Forecast](v.Reader) })
		if !refused || !strings.Contains(refusal.Remedy, remedy) || sealed > 0 || err != nil {
			t.Errorf("want the remedy %q; got %+v, with %d sealed, %v", remedy, refusal, sealed, err)
		}
	}
}

func TestTheLockWarnsOfALayerWithoutKeep(t *testing.T) {
	for system, warned := range map[string]bool{"tier: L2": true, "tier: L2, keep: 1d": false} {
		locked, err := choreStudy(t, system, "", store.Faults{}, 0).Plan()
		studytest.Check(t, err)
		if warnings := fmt.Sprint(locked.Check().Warnings); strings.Contains(warnings, "with no keep") != warned {
			t.Errorf("%s: %s", system, warnings)
		}
	}
}
