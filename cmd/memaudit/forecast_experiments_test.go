package main

import (
	"slices"
	"strings"
	"testing"
)

// The cohort's personal signal is all in the memories plans and mood, at tier L2.
const plantedPlan = `title: Planted
forecasting:
  task_types: [builtin:recurring_commitment, builtin:canary]
  systems:
    - id: dynamic
      model: dynamic
      tier: L3
      self_report: true
      costs: {joules: 900, stored_bytes: 0}
      arms:
        stranger: true
        tiers: [L1, L2]
        history: [shuffled]
        withhold: [smalltalk, routine, holidays, mood, plans]
        declare:
          - {arm: L1, costs: {joules: 100, worn_hours: 5}}
          - {arm: L2, costs: {joules: 300, worn_hours: 5, captured_bytes: 70, stored_bytes: 1000}}
    - {id: static, model: static, tier: L3, self_report: true, stranger: dynamic, arms: {history: [shuffled]}}
  primary: [dynamic, static.shuffled-history]
`

type contrastJSON struct {
	On, Off, Reason string
	Factors         []string
	Tasks           int `json:"n_tasks"`
	Difference      struct{ Bits, Lo, Hi float64 }
	Credited        bool
}

type ratioJSON struct {
	Cost        string
	BitsPerUnit *float64 `json:"bits_per_unit"`
	NoRatio     string   `json:"no_ratio"`
}

type armJSON struct {
	ID    string                 `json:"system_id"`
	Skill struct{ Bits float64 } `json:"skill_vs_r2"`
	Gated bool
}

type experimentsJSON struct {
	Primary contrastJSON
	Tiers   []struct {
		Sufficient string `json:"minimum_sufficient_tier"`
		Steps      []struct {
			armJSON
			Gain contrastJSON
		}
	}
	Memories []struct {
		contrastJSON
		Memory string
		Rank   int
	}
	PerByte []struct {
		armJSON
		ratioJSON
	} `json:"skill_per_byte"`
	Efficiency []struct {
		On     string
		Ratios []ratioJSON
	} `json:"evidence_efficiency"`
	History []struct{ Loss contrastJSON }
	Ladder  []struct {
		ID   string `json:"system_id"`
		Rung int
	}
	Recall []struct {
		armJSON
		Product, Sentence string
		Recall            struct{ Percent float64 }
	} `json:"recall_beside_foresight"`
}

func TestForecastExperimentsFindWhatWasPlanted(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.ok("forecast", "simulate", "cohort", "--signal", "0.1", "--targets", "24", "--days", "70", "--start", "2024-01-08")
	f.write("plan.yaml", plantedPlan)
	f.ok("new", "a.study", "--plan", "plan.yaml", "--rehearsal")
	f.ok("lock", "--yes")
	f.ok("forecast", "enrol", "cohort/targets.jsonl")
	f.ok("forecast", "issue", "cohort/tasks.jsonl")
	f.ok("forecast", "resolve", "cohort/events.jsonl")
	f.ok("forecast", "evidence", "cohort/evidence.jsonl")
	f.ok("forecast", "run", "--replay", "--", binary, "forecast", "example")
	x := ask[experimentsJSON](f, "forecast", "experiments")

	t.Run("the tier with the signal suffices", x.wantTiers)
	t.Run("only the memories with the signal are credited", x.wantMemories)
	t.Run("order matters only to the dynamic model", x.wantOrder)
	t.Run("a ratio needs one factor and an added cost", x.wantRatios)
}

func (x experimentsJSON) wantTiers(t *testing.T) {
	if len(x.Tiers) != 1 || len(x.Tiers[0].Steps) != 3 || x.Tiers[0].Sufficient != "L2" {
		t.Fatalf("got %+v, want three tiers, of which L2 suffices", x.Tiers)
	}
	for _, step := range x.Tiers[0].Steps {
		if step.Gain.Credited != (step.ID == "dynamic.L2") || step.Gated == (step.ID == "dynamic.L1") {
			t.Errorf("got %+v, want L1 alone ungated, and credit only for the step to L2", step)
		}
	}
}

func (x experimentsJSON) wantMemories(t *testing.T) {
	if len(x.Memories) != 5 {
		t.Fatalf("got %+v, want five memories", x.Memories)
	}
	for _, m := range x.Memories {
		if planted := m.Memory == "plans" || m.Memory == "mood"; m.Credited != planted || (m.Rank <= 2) != planted {
			t.Errorf("got %+v, want plans and mood first, and alone credited", m)
		}
	}
}

func (x experimentsJSON) wantOrder(t *testing.T) {
	if len(x.History) != 2 {
		t.Fatalf("got %+v, want two shuffled arms", x.History)
	}
	if loss := x.History[0].Loss; loss.On != "dynamic" || !loss.Credited {
		t.Errorf("got %+v, want a credited loss for the dynamic model", loss)
	}
	wantNear(t, "the static model's loss", x.History[1].Loss.Difference.Bits, 0, pointTolerance)
	var dynamic []string
	for _, claim := range x.Ladder {
		if claim.Rung == 3 {
			dynamic = append(dynamic, claim.ID)
		}
	}
	if !slices.Equal(dynamic, []string{"dynamic"}) {
		t.Errorf("on the third rung: %v, want only dynamic, of %+v", dynamic, x.Ladder)
	}
}

func (x experimentsJSON) wantRatios(t *testing.T) {
	if p := x.Primary; p.Credited || len(p.Factors) != 2 || !strings.Contains(p.Reason, "more than one factor") {
		t.Errorf("got %+v, want two factors and no credit", p)
	}
	if len(x.Efficiency) != 3 || len(x.PerByte) != 3 || len(x.Tiers) != 1 {
		t.Fatalf("got %+v and %+v, want three of each", x.Efficiency, x.PerByte)
	}
	const missing, zero = "not declared", "no added cost"
	wantNoRatio := func(ratio ratioJSON, why string) {
		t.Helper()
		if ratio.BitsPerUnit != nil || !strings.Contains(ratio.NoRatio, why) {
			t.Errorf("got %+v, want no ratio, and %q", ratio, why)
		}
	}
	wantRatio := func(ratio ratioJSON, want float64) {
		t.Helper()
		if ratio.BitsPerUnit == nil {
			t.Fatalf("got %+v, want a ratio", ratio)
		}
		wantNear(t, ratio.Cost, *ratio.BitsPerUnit, want, 1e-12)
	}
	confounded, toL2 := x.Efficiency[1].Ratios, x.Efficiency[2].Ratios
	for _, ratio := range confounded {
		wantNoRatio(ratio, "more than one factor")
	}
	l2 := x.Tiers[0].Steps[1]
	wantRatio(toL2[0], l2.Gain.Difference.Bits/(300-100))
	wantNoRatio(toL2[1], zero)
	for _, ratio := range toL2[2:] {
		wantNoRatio(ratio, missing)
	}
	wantNoRatio(x.PerByte[0].ratioJSON, zero)
	wantRatio(x.PerByte[1].ratioJSON, l2.Skill.Bits/1000)
	wantNoRatio(x.PerByte[2].ratioJSON, missing)
}

func TestForecastCompareCreditsOnlyAPersonalLift(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.ok("forecast", "simulate", "cohort", "--signal", "0.1", "--targets", "30", "--days", "80")
	for on, credited := range map[string]bool{"reads-person": true, "holidays-plus-routine": false} {
		files := []string{"--forecasts", "cohort/forecasts.jsonl", "--outcomes", "cohort/outcomes.jsonl"}
		got := ask[contrastJSON](f, append([]string{"forecast", "compare", on, "routine-replay"}, files...)...)
		if got.Tasks != 30*80 || got.Difference.Bits < 0.01 || got.Credited != credited {
			t.Errorf("got %+v, want a lift on 2,400 tasks, and credited %t", got, credited)
		}
	}
}

func TestTheDemoSetsRecallBesideForesight(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.ok("demo", "--no-console")
	rows := ask[struct{ Experiments experimentsJSON }](f, "report").Experiments.Recall
	if len(rows) != 2 {
		t.Fatalf("got %+v, want two products", rows)
	}
	for _, row := range rows {
		predicts := row.Product == "quillby"
		if row.Recall.Percent <= 0 || row.Gated != predicts || strings.Contains(row.Sentence, "memory helps it predict:") != predicts {
			t.Errorf("got %+v, want a recall score, and only quillby's memory to predict", row)
		}
	}
}
