package harness_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"memaudit/study/forecasting"
	"memaudit/study/forecasting/harness"
	"memaudit/study/forecasting/livetest"
	"memaudit/study/input/table"
	"memaudit/study/plan"
	"memaudit/study/publish"
	"memaudit/study/studytest"
	"memaudit/study/studytest/store"
)

const trust = 0.85

// noteReader believes the first note that it is shown on a task's subject, whoever it is about.
type noteReader struct{}

func (noteReader) Ask(_ context.Context, request []byte) ([]byte, error) {
	var asked struct {
		Task struct {
			ID      string `json:"task_id"`
			Subject string
		}
		Evidence []shownItem
	}
	err := json.Unmarshal(request, &asked)
	engaged := 0.5
	if at := slices.IndexFunc(asked.Evidence, func(e shownItem) bool { return strings.HasPrefix(e.Text, asked.Task.Subject+" ") }); at >= 0 {
		engaged = map[bool]float64{true: trust, false: 1 - trust}[strings.HasSuffix(asked.Evidence[at].Text, "true")]
	}
	return fmt.Appendf(nil, `{"task_id": %q, "probabilities": {"engaged": %g, "avoided": %g}}`, asked.Task.ID, engaged, 1-engaged), err
}

func (noteReader) Stop() string { return "" }

// thirtyDays gives everyone a chore a day. Personal notes say what that person means to do; generic ones, what becomes of such a chore.
func thirtyDays(t *testing.T, personal bool) *publish.Results {
	const people, chores = 30, 8
	random, layer := rand.New(rand.NewPCG(1, 2)), store.Serve(t, store.Faults{})
	var ids []string
	for i := range people {
		ids = append(ids, fmt.Sprint("u", i))
	}
	s := livetest.Rehearsal(t, "title: Thirty days\nforecasting:\n  task_types: [builtin:obligation]\n  primary: [s, s.memory-off]\n"+
		"  systems: [{id: s, tier: L1, keep: 1h, "+layer.Layer()+", arms: {memory: true, stranger: true}}]", ids...)
	check := func(_ forecasting.Receipt, err error) { t.Helper(); studytest.Check(t, err) }
	// Half the people mostly engage and half mostly avoid, so that each has a routine to beat.
	leans := func(person int) bool { return random.Float64() < []float64{0.3, 0.7}[person%2] }
	history := []string{"task_id,participant_id,task_type,resolution_time,observed_answer"}
	evidence := []string{"evidence_id,participant_id,time,tier,text"}
	for person, who := range ids {
		for d := 1; d <= 25; d++ {
			answer := map[bool]string{true: "engaged", false: "avoided"}[leans(person)]
			history = append(history, fmt.Sprintf("old-%s-%d,%s,obligation,%s,%s", who, d, who, livetest.At(-time.Duration(d)*day), answer))
		}
		for chore := 0; chore < chores && !personal; chore++ {
			evidence = append(evidence, fmt.Sprintf("n%d,%s,%s,L1,chore%[1]d %[4]v", chore, who, livetest.At(-day), chore%2 == 0))
		}
	}
	check(forecasting.Enrol(s, "", livetest.File(t, "history.csv", history...), table.Options{}))
	var tasks, events [30][]string
	for d := range 30 {
		morning := time.Duration(d) * day
		for person, who := range ids {
			expected := leans(person)
			subject := fmt.Sprint("chore", 2*random.IntN(chores/2)+map[bool]int{false: 1}[expected])
			if personal {
				subject = fmt.Sprint("errand", d)
				evidence = append(evidence, fmt.Sprintf("n%d,%s,%s,L1,%s %v", d, who, livetest.At(morning-3*time.Hour), subject, expected))
			}
			tasks[d] = append(tasks[d], livetest.Task(fmt.Sprint(who, "-", d), who, "obligation", morning, morning+5*time.Hour)+","+subject)
			kind := map[bool]string{true: "engaged", false: "opened"}[expected == (random.Float64() < trust)]
			events[d] = append(events[d], fmt.Sprintf("%s,%s,%s,%s", who, livetest.At(morning+2*time.Hour), kind, subject))
		}
	}
	// The study holds the whole month's evidence from the first day on.
	check(forecasting.AddEvidence(s, livetest.File(t, "evidence.csv", evidence...), table.Options{}))
	for d := range 30 {
		check(forecasting.Issue(s, livetest.File(t, "tasks.csv", append([]string{livetest.TaskHeader + ",subject"}, tasks[d]...)...), table.Options{}))
		_, err := harness.Run(t.Context(), s, harness.Options{
			Start: func(context.Context, plan.System) (harness.Forecaster, error) { return noteReader{}, nil },
		})
		studytest.Check(t, err)
		studytest.Advance(t, s, day)
		file := livetest.File(t, "events.csv", append([]string{"participant_id,time,kind,subject"}, events[d]...)...)
		check(forecasting.Resolve(s, forecasting.Resolution{Events: file}, table.Options{}))
	}
	for _, search := range layer.Searches() {
		if slices.ContainsFunc(search.Results, func(m store.Memory) bool { return m.Time.After(search.Time) }) {
			t.Fatalf("a search at %s gave %v", search.Time, search.Results)
		}
	}
	results, err := publish.Of(s, nil)
	studytest.Check(t, err)
	return results
}

func TestOverThirtyDaysOnlyAStoreOfPersonalFactsEarnsCredit(t *testing.T) {
	for _, personal := range []bool{true, false} {
		t.Run(fmt.Sprint("personal ", personal), func(t *testing.T) {
			t.Parallel()
			lift := thirtyDays(t, personal).Experiments.Primary
			if lift.Credited != personal || !lift.Difference.AboveZero() || lift.NTasks != 900 {
				t.Errorf("%d tasks, a lift of %.3f bits, credited %v: %s", lift.NTasks, lift.Difference.Bits, lift.Credited, lift.Reason)
			}
		})
	}
}
