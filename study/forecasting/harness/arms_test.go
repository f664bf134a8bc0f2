package harness_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"memaudit/study"
	"memaudit/study/forecasting"
	"memaudit/study/forecasting/harness"
	"memaudit/study/forecasting/livetest"
	"memaudit/study/input/table"
	"memaudit/study/refuse"
	"memaudit/study/studytest"
)

const (
	day        = studytest.Day
	commitment = "recurring_commitment"
	armsPlan   = `
title: Arms
forecasting:
  task_types: [builtin:recurring_commitment]
  systems:
    - id: s
      tier: L2
      self_report: true
      arms:
        memory: true
        self_report: true
        tiers: [L0]
        history: [zero, short, shuffled]
        withhold: [plans, absent]
        dropped: [0.5]
        misassigned: [0.5]
    - {id: other}
`
)

// pastStudy has resolved tasks at days -10 and -5. Each text, and each series,
// spells its owner, kind and day, so that a leak shows whatever its stamp says.
func pastStudy(t *testing.T) *study.Study {
	s := livetest.Rehearsal(t, armsPlan, "ann", "bob")
	evidence := []string{"evidence_id,participant_id,time,tier,text,memory,self_report"}
	history := []string{"task_id,participant_id,task_type,resolution_time,observed_answer,series"}
	for _, who := range []string{"ann", "bob"} {
		for d := -20; d <= 2; d++ {
			at := livetest.At(time.Duration(d) * day)
			for _, kind := range [][4]string{
				{"plain", "L0", "false", ""}, {"plans", "L2", "plans", ""}, {"lone", "L1", "true", ""}, {"diary", "L1", "", "true"},
				{"screen", "L3", "", ""},
			} {
				evidence = append(evidence, fmt.Sprintf("own-%s%d,%s,%s,%s,%s %s %d,%s,%s", kind[0], d, who, at,
					kind[1], who, kind[0], d, kind[2], kind[3]))
			}
			if d < 0 {
				history = append(history, fmt.Sprintf("own-%s%d,%s,%s,%s,defer,%s past %d", who, d, who, commitment, at, who, d))
			}
		}
	}
	evidence = append(evidence, "edge,ann,"+livetest.At(-5*day+time.Microsecond)+",L0,ann plain -4,,", evidence[1])
	receipt, err := forecasting.AddEvidence(s, livetest.File(t, "evidence.csv", evidence...), table.Options{})
	if err != nil || receipt.Repeats != 1 {
		t.Fatalf("adding evidence: %+v, %v", receipt, err)
	}
	_, err = forecasting.Enrol(s, "", livetest.File(t, "history.csv", history...), table.Options{})
	studytest.Check(t, err)
	_, err = forecasting.Issue(s, livetest.File(t, "tasks.csv", livetest.TaskHeader+",case,series",
		livetest.Task("second", "ann", commitment, -5*day, -4*day)+",transition,ann task -4",
		livetest.Task("first", "ann", commitment, -10*day, -9*day)+",transition,ann task -9",
		livetest.Task("future", "ann", commitment, day, 2*day)+",,"), table.Options{})
	studytest.Check(t, err)
	events := livetest.File(t, "events.csv", "participant_id,time,kind,value", "ann,"+livetest.At(-5*day+time.Hour)+",completed,secret")
	_, err = forecasting.Resolve(s, forecasting.Resolution{Events: events}, table.Options{})
	studytest.Check(t, err)
	return s
}

func (r request) texts() (texts []string) {
	for _, item := range r.Evidence {
		texts = append(texts, item.Text)
	}
	for _, past := range r.History {
		texts = append(texts, past.Series)
	}
	return texts
}

func (r request) times() (times []time.Time) {
	for _, item := range r.Evidence {
		times = append(times, item.Time)
	}
	for _, past := range r.History {
		times = append(times, past.Time)
	}
	return times
}

func dayOf(t *testing.T, text string) time.Time {
	var who, kind string
	var d time.Duration
	_, err := fmt.Sscan(text, &who, &kind, &d)
	studytest.Check(t, err)
	return livetest.Start.Add(d * day)
}

func TestNoArmSeesTheFutureOrAHigherTier(t *testing.T) {
	s := pastStudy(t)
	o, sent := child(t, "sound", "s")
	o.Replay = true
	outcome, err := harness.Run(t.Context(), s, o)
	studytest.Check(t, err)
	if len(outcome.Arms) != 11 || len(sent()) != 11 || outcome.Total().Sealed != 22 {
		t.Fatalf("%d processes for %+v", len(sent()), outcome)
	}
	if len(outcome.Warnings) != 1 || !strings.Contains(outcome.Warnings[0], `"absent"`) {
		t.Errorf("warnings: %q", outcome.Warnings)
	}
	for _, requests := range sent() {
		if len(requests) != 2 || requests[0].Task.ID != "first" || requests[1].Task.ID != "second" {
			t.Fatalf("a process was asked %+v", requests)
		}
		for _, r := range requests {
			for i, text := range r.texts() {
				if dayOf(t, text).After(r.Task.T) || r.times()[i].After(r.Task.T) {
					t.Errorf("%q reached task %s", text, r.Task.ID)
				}
			}
			for _, word := range []string{"screen", "L3", "secret", "transition", "own-", "shuffled", "dropped", "misassigned", "without"} {
				if strings.Contains(r.raw, word) {
					t.Errorf("a request has %q", word)
				}
			}
		}
	}
	livetest.Verified(t, s)

	_, err = forecasting.ProposeWithdrawal(s, "ann", false).Commit()
	studytest.Check(t, err)
	livetest.Verified(t, s)
}

func TestEachArmsFilter(t *testing.T) {
	s := pastStudy(t)
	last := func(arm string) request {
		o, sent := child(t, "sound", arm)
		o.Replay = true
		_, err := harness.Run(t.Context(), s, o)
		studytest.Check(t, err)
		return sent()[0][1]
	}
	// Withholding a memory that nobody has leaves everything.
	full := last("s.without-absent")
	if len(full.Evidence) != 16*4 || len(full.History) != 16+1 {
		t.Fatalf("the full request has %q", full.texts())
	}
	has := func(kinds ...string) func(string) bool {
		return func(text string) bool { return slices.Contains(kinds, strings.Fields(text)[1]) }
	}
	for arm, removed := range map[string]func(string) bool{
		"s.memory-off":     has("plans", "lone"),
		"s.no-self-report": has("diary"),
		"s.L0":             has("plans", "lone", "diary"),
		"s.without-plans":  has("plans"),
		"s.zero-history":   func(string) bool { return true },
		"s.short-history":  func(text string) bool { return dayOf(t, text).Before(livetest.Start.Add(-12 * day)) },
	} {
		if got, want := last(arm).texts(), slices.DeleteFunc(full.texts(), removed); !slices.Equal(got, want) {
			t.Errorf("%s saw %q, want %q", arm, got, want)
		}
	}

	shuffled, n := last("s.shuffled-history"), len(full.Evidence)
	sorted := func(r request) []string { return slices.Sorted(slices.Values(r.texts())) }
	if !slices.Equal(sorted(shuffled), sorted(full)) || !slices.Equal(shuffled.times(), full.times()) ||
		slices.Equal(shuffled.texts()[:n], full.texts()[:n]) || slices.Equal(shuffled.texts()[n:], full.texts()[n:]) {
		t.Errorf("shuffled saw %q", shuffled.texts())
	}

	dropped := last("s.dropped-50")
	if kept := len(dropped.Evidence); kept < n/4 || kept > 3*n/4 || len(dropped.History) != len(full.History) {
		t.Errorf("dropped saw %q", dropped.texts())
	}

	swapped := 0
	for i, item := range last("s.misassigned-50").Evidence {
		own := full.Evidence[i]
		if strings.HasPrefix(item.Text, "bob") && item.Tier == own.Tier && item.Time.Equal(own.Time) {
			swapped++
		} else if item != own {
			t.Errorf("%+v became %+v", own, item)
		}
	}
	if swapped < n/4 || swapped > 3*n/4 {
		t.Errorf("%d of %d items were swapped", swapped, n)
	}
}

func TestBadEvidenceIsRefused(t *testing.T) {
	s := pastStudy(t)
	for line, want := range map[string]string{"x,ann,L7": "no tier", "x,eve,L0": "not enrolled", "edge,ann,L0": "different item"} {
		_, err := forecasting.AddEvidence(s,
			livetest.File(t, "e.csv", "evidence_id,participant_id,tier,time,text", line+","+livetest.At(0)+",hello"), table.Options{})
		studytest.Refused(t, err, refuse.BadInput, want)
	}
}

func TestEvidenceWithoutConsentReachesNoArm(t *testing.T) {
	for _, denied := range []string{"ann", "bob"} {
		s := pastStudy(t)
		_, err := forecasting.AddManifests(s, livetest.File(t, "manifests.csv",
			"participant_id,evidence_tier,evidence_start_time,evidence_end_time,modalities,synthetic,consent",
			fmt.Sprintf("%s,L1,%s,%s,text,true,false", denied, livetest.At(-20*day), livetest.At(0))), table.Options{})
		studytest.Check(t, err)
		o, sent := child(t, "sound", "s.misassigned-50")
		o.Replay = true
		outcome, err := harness.Run(t.Context(), s, o)
		studytest.Check(t, err)
		// The tasks are ann's; bob is only where misassigned evidence comes from.
		if total := outcome.Total(); total.Sealed+total.Abstained != 2 || (total.Abstained == 2) != (denied == "ann") {
			t.Errorf("without the consent of %s: %+v", denied, outcome)
		}
		for _, r := range slices.Concat(sent()...) {
			if strings.Contains(r.raw, denied+" ") {
				t.Errorf("%s gave no consent, and a request has %q", denied, r.texts())
			}
		}
	}
}
