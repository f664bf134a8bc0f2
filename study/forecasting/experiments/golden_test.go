package experiments

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/exp/golden"

	"memaudit/rubric"
	"memaudit/rubric/forecast"
	"memaudit/study/audit"
	"memaudit/study/audit/report"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/plan"
	"memaudit/study/text/document"
)

// cues are the log odds that each of a task's four hidden signs adds to its outcome.
var cues = [4]float64{1.2, 0.9, 0.6, 0.25}

// simulated is a small study with an arm for every question. Each arm sees some of the cues.
var simulated = sync.OnceValue(func() *scoreboard.Scoreboard {
	const targets, days, day = 10, 60, forecast.Instant(24 * time.Hour / time.Microsecond)
	arms := []struct {
		arm
		sees []int
	}{
		{system("full", product("alpha"), spends(900, 4096), hosted(plan.Places[1])), []int{0, 1, 2, 3}},
		{system("full.memory-off", memoryOff), nil},
		{system("full.no-self-report", noSelfReport), []int{0, 1, 2}},
		{system("full.L0", tier("L0"), spends(100, 512)), nil},
		{system("full.L1", tier("L1"), spends(300, 1024), hosted(plan.Places[0])), []int{0, 1, 2, 3}},
		{system("full.without-plans", without("plans")), []int{1, 2, 3}},
		{system("full.without-pets", without("pets")), []int{0, 1, 2, 3}},
		{system("full.without-moods", without("moods")), []int{0, 1, 2}},
		{system("full.shuffled-history", history(plan.ShuffledHistory)), []int{2}},
		{system("full.dropped-30", dropped), []int{0, 2}},
		{system("small", model("small"), product("beta")), []int{2}},
		{system("full.stranger"), nil},
	}
	d := &forecast.Dataset{Strata: []forecast.Stratum{{Type: "plans", Answers: []string{"no", "yes"}, Horizon: "1d", Span: 24 * time.Hour}}}
	locked := &plan.Forecasting{Primary: []string{"full", "full.memory-off"}, HeldOut: []string{"plans"}}
	for _, a := range arms {
		locked.Systems = append(locked.Systems, a.System)
	}
	for _, a := range locked.Systems {
		d.Systems = append(d.Systems, forecast.System{ID: a.ID, ArmOf: a.ArmOf, Stranger: locked.StrangerOf(a), IsControl: a.IsStranger()})
	}
	for i := range targets {
		d.Targets = append(d.Targets, forecast.Target{ID: fmt.Sprint("p", i)})
	}
	baselines := &forecast.Baselines{Source: forecast.Frozen}
	random := rand.New(rand.NewPCG(1, 2))
	for n := range int32(targets * days) {
		signs := random.Uint32()
		chance := func(seen ...int) float64 {
			odds := 0.0
			for _, cue := range seen {
				odds += cues[cue] * (2*float64(signs>>cue&1) - 1)
			}
			return 1 / (1 + math.Exp(-odds))
		}
		at := forecast.Instant(20000+n/targets) * day
		task := forecast.Task{ID: fmt.Sprint("t", n), Target: n % targets, Case: forecast.Case(n % 3), T: at, R: at + day}
		if random.Float64() < chance(0, 1, 2, 3) {
			task.Outcome = 1
		}
		d.Tasks = append(d.Tasks, task)
		baselines.Offset = append(baselines.Offset, 2*n)
		baselines.R1 = append(baselines.R1, 0.5, 0.5)
		baselines.Admitted = append(baselines.Admitted, true)
		for i, a := range arms {
			s, p := &d.Systems[i], chance(a.sees...)
			s.Forecasts = append(s.Forecasts, forecast.Forecast{Task: n, Offset: uint32(2 * n), Tier: a.Tier.Level()})
			s.P = append(s.P, 1-p, p)
		}
	}
	baselines.R2 = baselines.R1
	settings := forecast.Defaults()
	board, err := scoreboard.Of(d, baselines, settings, scoreboard.Supplied{}, nil)
	if err != nil {
		panic(err)
	}
	board.Plan, board.Simulated = locked, true
	board.Measured = []scoreboard.MeasuredCost{{SystemID: "full", Requests: 600}, {SystemID: "full.stranger", Requests: 600}}
	board.DeclinedInReplay = map[string]int{"full.dropped-30": 40}
	covered, low := board.Scored.Among("full", func(id string) bool { return id > "p2" })
	board.Coverage = &scoreboard.Coverage{LowBelow: 0.5, Systems: []scoreboard.SystemCoverage{{SystemID: "full", Covered: covered, Low: low}}}
	return board
})

func audited(id, name string, marks ...rubric.Mark) report.Product {
	return report.Product{ID: id, Name: name, Score: rubric.Score{Tally: rubric.Count(marks)}}
}

func reportOf(products ...report.Product) *report.Report {
	r := &report.Report{Products: products}
	for _, p := range products {
		r.Standings.Products = append(r.Standings.Products, rubric.Standing{ID: p.ID, Condition: rubric.NewChats, Earned: p.Earned()})
	}
	return r
}

func text(d document.Document) string {
	return strings.Join(d.Lines(100, document.Unpainted), "\n") + "\n"
}

// Run with -update to rewrite the files in testdata.
func TestReport(t *testing.T) {
	recall := reportOf(audited("alpha", "Alpha", "2", "1", "NE"), audited("beta", "Beta", "2", "0"))
	recall.Products[0].Layer = report.Layer{RetrievalScore: true, Stages: map[audit.Stage]int{audit.Stages[0]: 1, audit.NotRetrieved: 1}}
	d := slices.Concat(simulated().Document(false), Of(simulated(), recall).Document())
	t.Run("text", func(t *testing.T) { golden.RequireEqual(t, text(d)) })
	t.Run("markdown", func(t *testing.T) {
		var out strings.Builder
		if err := d.WriteMarkdown(&out); err != nil {
			t.Fatal(err)
		}
		golden.RequireEqual(t, out.String())
	})
}

func TestAStudyWithoutArmsSaysWhatEachQuestionNeeds(t *testing.T) {
	board := stated(system("only"), system("waiting", memoryOff))
	board.Systems[1].NForecasts = 0
	golden.RequireEqual(t, text(Of(board, nil).Document()))
}
