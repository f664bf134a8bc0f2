package harness_test

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"memaudit/study"
	"memaudit/study/forecasting"
	"memaudit/study/forecasting/harness"
	"memaudit/study/forecasting/livetest"
	"memaudit/study/input/table"
	"memaudit/study/plan"
	"memaudit/study/refuse"
	"memaudit/study/studytest"
	"memaudit/study/studytest/store"
)

var seven = []string{"ann", "bob", "cat", "dan", "eve", "fay", "gus"}

// diaryStudy has tasks of ann at days -6 and -3, and one that is open. Each text spells its owner, topic and day.
func diaryStudy(t *testing.T, system string) *study.Study {
	s := livetest.Rehearsal(t, "title: Diaries\nforecasting:\n  task_types: [builtin:recurring_commitment]\n  systems: ["+system+"]", seven...)
	evidence := []string{"evidence_id,participant_id,time,tier,text,memory"}
	for _, who := range seven {
		for d := -9; d <= 1; d++ {
			for _, kind := range [][3]string{{"gym", "L1", ""}, {"tax", "L0", ""}, {"cam", "L4", ""}, {"sum", "L1", "summary"}} {
				at := livetest.At(time.Duration(d)*day - time.Hour)
				evidence = append(evidence, fmt.Sprintf("%s%d,%s,%s,%s,%s %s %d,%s", kind[0], d, who, at, kind[1], who, kind[0], d, kind[2]))
			}
		}
	}
	_, err := forecasting.AddEvidence(s, livetest.File(t, "evidence.csv", evidence...), table.Options{})
	studytest.Check(t, err)
	_, err = forecasting.Issue(s, livetest.File(t, "tasks.csv", livetest.TaskHeader+",subject",
		livetest.Task("second", "ann", commitment, -3*day, -2*day)+",Gym", livetest.Task("first", "ann", commitment, -6*day, -5*day)+",Gym",
		livetest.Task("open", "ann", commitment, 0, day)+",Gym"), table.Options{})
	studytest.Check(t, err)
	return s
}

type shownItem struct{ Text, Memory, About string }

type shown struct {
	Task struct {
		ID          string    `json:"task_id"`
		Participant string    `json:"participant_id"`
		T           time.Time `json:"forecast_time"`
	}
	Evidence []shownItem
	History  []json.RawMessage
}

func (s shown) memories() (texts []string) {
	for _, item := range s.Evidence {
		if item.Memory != "" {
			texts = append(texts, item.Text)
		}
	}
	return texts
}

// listener abstains, and keeps what each arm is shown.
type listener struct {
	arm   string
	heard map[string][]shown
}

func (l listener) Ask(_ context.Context, request []byte) ([]byte, error) {
	var s shown
	err := json.Unmarshal(request, &s)
	l.heard[l.arm] = append(l.heard[l.arm], s)
	return fmt.Appendf(nil, `{"task_id": %q, "abstain": true}`, s.Task.ID), err
}

func (listener) Stop() string { return "" }

func listen(t *testing.T, s *study.Study, replay bool) (map[string][]shown, error) {
	heard := map[string][]shown{}
	_, err := harness.Run(t.Context(), s, harness.Options{
		Replay: replay, Start: func(_ context.Context, arm plan.System) (harness.Forecaster, error) {
			return listener{arm.ID, heard}, nil
		},
	})
	return heard, err
}

func owners(s shown) []string {
	seen := map[string]bool{}
	for _, item := range s.Evidence {
		seen[item.Text[:3]] = true
	}
	return slices.Sorted(maps.Keys(seen))
}

func TestAStrangerArmKnowsOnlyFiveOtherPeople(t *testing.T) {
	s := diaryStudy(t, "{id: s, tier: L2, arms: {stranger: true}}")
	heard, err := listen(t, s, true)
	studytest.Check(t, err)
	for i, asked := range heard["s.stranger"] {
		own := heard["s"][i]
		if asked.Task.ID != own.Task.ID || slices.Contains(seven, asked.Task.Participant) || len(asked.History) > 0 || len(asked.Evidence) != len(own.Evidence) {
			t.Errorf("the stranger arm got %+v, and its system %+v", asked, own)
		}
		// The five have more on the task's subject than there is room for.
		for _, item := range asked.Evidence {
			if item.About == "" || !strings.Contains(item.Text, "gym") || dayOf(t, item.Text).After(asked.Task.T) {
				t.Errorf("%s was shown %+v", asked.Task.ID, item)
			}
		}
	}
	drawn := owners(heard["s.stranger"][0])
	if len(drawn) != 5 || slices.Contains(drawn, "ann") || !slices.Equal(drawn, owners(heard["s.stranger"][1])) {
		t.Fatalf("it was shown %v, then %v", drawn, owners(heard["s.stranger"][1]))
	}
	_, err = forecasting.ProposeWithdrawal(s, drawn[0], false).Commit()
	studytest.Check(t, err)
	heard, err = listen(t, s, false)
	studytest.Check(t, err)
	if now := owners(heard["s.stranger"][0]); len(now) != 5 || slices.Contains(now, drawn[0]) {
		t.Errorf("after %s withdrew, it was shown %v", drawn[0], now)
	}
}

func TestALayerIsNeverToldWhatAnArmMayNotKnow(t *testing.T) {
	layer := store.Serve(t, store.Faults{})
	s := diaryStudy(t, "{id: s, tier: L2, keep: 1d, "+layer.Layer()+
		", arms: {memory: true, stranger: true, tiers: [L0], history: [zero, short], withhold: 'top:1'}}")
	live, err := listen(t, s, false)
	studytest.Check(t, err)
	// The layer knows the present by now, so the replay must not search the same users.
	replayed, err := listen(t, s, true)
	studytest.Check(t, err)
	for _, search := range layer.Searches() {
		if slices.ContainsFunc(search.Results, func(m store.Memory) bool { return m.Time.After(search.Time) }) {
			t.Errorf("a search at %s gave %v", search.Time, search.Results)
		}
	}
	latest, once := map[string]time.Time{}, map[store.Memory]bool{}
	for _, added := range layer.Added() {
		if once[added] || added.Time.Before(latest[added.User]) || strings.Contains(added.Text, "cam") || strings.Contains(added.Text, "sum") {
			t.Errorf("it was told %+v", added)
		}
		latest[added.User], once[added] = added.Time, true
	}
	want := map[string]string{
		"s":               "[ann gym -3 ann gym -4 ann gym -5 ann gym -6 ann gym -7]",
		"s.L0":            "[ann tax -3 ann tax -4 ann tax -5 ann tax -6 ann tax -7]",
		"s.without-top-1": "[ann gym -3 ann gym -4 ann gym -5 ann gym -7]",
		"s.memory-off":    "[]",
		"s.zero-history":  "[]",
	}
	for arm, memories := range want {
		if got := fmt.Sprint(replayed[arm][1].memories()); got != memories {
			t.Errorf("%s was shown %s, want %s", arm, got, memories)
		}
	}
	on, off, stranger := live["s"][0], live["s.memory-off"][0], live["s.stranger"][0]
	if len(off.Evidence) != 2 || !slices.Equal(off.Evidence, on.Evidence[:2]) {
		t.Errorf("with memory %v, and without %v", on.Evidence, off.Evidence)
	}
	if got := owners(stranger); len(stranger.memories()) != 5 || len(got) != 5 || slices.Contains(got, "ann") {
		t.Errorf("the stranger arm was shown %v", stranger.Evidence)
	}

	erased, err := forecasting.ProposeWithdrawal(s, "ann", false).Commit()
	studytest.Check(t, err)
	for _, added := range layer.Added() {
		if strings.HasPrefix(added.Text, "ann") != strings.Contains(erased.Summary(), added.User) {
			t.Fatalf("%+v, and the withdrawal says: %s", added, erased.Summary())
		}
	}
	status, err := forecasting.BoardOf(s)
	studytest.Check(t, err)
	unlisted := func(user forecasting.LayerUser) bool { return !slices.Contains(status.LayerUsers, user) }
	if len(status.LayerUsers) != len(erased.LayerUsers) || slices.ContainsFunc(erased.LayerUsers, unlisted) {
		t.Errorf("the withdrawal named %v, and the status lists %v", erased.LayerUsers, status.LayerUsers)
	}
	livetest.Verified(t, s)
}

func TestAnArmIsNotAskedWithoutItsSearch(t *testing.T) {
	for call, status := range map[string]int{"add": http.StatusInternalServerError, "search": http.StatusUnauthorized} {
		down := true
		layer := store.Serve(t, store.Faults{Fails: func(asked string, w http.ResponseWriter) bool {
			if asked == call && down {
				w.WriteHeader(status)
			}
			return asked == call && down
		}})
		s := diaryStudy(t, "{id: s, tier: L2, "+layer.Layer()+", arms: {memory: true}}")
		heard, err := listen(t, s, false)
		studytest.Refused(t, err, refuse.Stopped, "memory layer of s")
		if len(heard["s"]) != 0 || len(heard["s.memory-off"]) != 1 {
			t.Errorf("with %s down, the arms were asked %v", call, heard)
		}
		down = false
		heard, err = listen(t, s, false)
		studytest.Check(t, err)
		// Ten days of two items, less the two adds that may have arrived.
		if want := map[string]int{"add": 18, "search": 20}[call]; len(heard["s"]) != 1 || len(layer.Added()) != want {
			t.Errorf("once %s worked, it was asked %d times, and told %d items", call, len(heard["s"]), len(layer.Added()))
		}
	}
}

// crasher fails every request of a stranger arm.
type crasher struct{ listener }

func (c crasher) Ask(ctx context.Context, request []byte) ([]byte, error) {
	if c.arm == "s.stranger" {
		return []byte("?"), nil
	}
	return c.listener.Ask(ctx, request)
}

func TestAStrangerArmThatFailsIsNoError(t *testing.T) {
	s := diaryStudy(t, "{id: s, arms: {stranger: true}}")
	for _, who := range seven {
		livetest.Issue(t, s, livetest.Task("of-"+who, who, commitment, 0, day))
	}
	outcome, err := harness.Run(t.Context(), s, harness.Options{Start: func(_ context.Context, arm plan.System) (harness.Forecaster, error) {
		return crasher{listener{arm.ID, map[string][]shown{}}}, nil
	}})
	studytest.Check(t, err)
	if !outcome.Arms[1].GaveUp || !strings.Contains(strings.Join(outcome.Warnings, " "), "s.stranger was given up") {
		t.Errorf("%+v", outcome)
	}
}
