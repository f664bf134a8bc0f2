package daily

import (
	"slices"
	"strconv"
	"testing"
	"time"

	"memaudit/study/forecasting/sources"
	"memaudit/study/plan"
)

var noon = time.Date(2100, 1, 4, 12, 0, 0, 0, time.UTC)

func TestTodoAnswers(t *testing.T) {
	at := func(hours time.Duration) time.Time { return noon.Add(hours * time.Hour) }
	source := plan.Source{Gone: "gone", Rolled: "rolled"}
	for name, c := range map[string]struct {
		rows []sources.Todo
		want string
	}{
		"open":                      {[]sources.Todo{{Due: noon}}, "defer"},
		"done at the deadline":      {[]sources.Todo{{Due: noon, Completed: true, Done: noon}}, "complete"},
		"done late":                 {[]sources.Todo{{Due: noon, Completed: true, Done: at(1)}}, "defer"},
		"cancelled":                 {[]sources.Todo{{Due: noon, Cancelled: true}}, "cancel"},
		"gone":                      {nil, "gone"},
		"only earlier turns":        {[]sources.Todo{{Due: at(-48), Completed: true, Done: at(-49)}, {Due: at(-24)}}, "gone"},
		"rolled":                    {[]sources.Todo{{Due: at(24)}}, "rolled"},
		"rolled, done before":       {[]sources.Todo{{Due: at(24), Completed: true, Done: at(-30)}}, "rolled"},
		"rolled, done in its time":  {[]sources.Todo{{Due: at(24), Completed: true, Done: at(-1)}}, "complete"},
		"rolled and cancelled":      {[]sources.Todo{{Due: at(24), Cancelled: true}}, "cancel"},
		"rolled, done late":         {[]sources.Todo{{Due: at(24), Completed: true, Done: at(3)}}, "defer"},
		"its own turn among others": {[]sources.Todo{{Due: at(24)}, {Due: noon, Cancelled: true}}, "cancel"},
	} {
		if got := todoFinding(source, c.rows, at(-10), noon).answer; got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestRewrittenEvidenceDatesFromItsSnapshot(t *testing.T) {
	stored := shelf{}
	s := &Snapshot{Source: plan.Source{Tier: "L1"}, Written: noon, Items: []sources.Item{{ID: "a", Text: "tea", Time: noon.Add(-time.Hour)}}}
	first := s.newEvidence(stored)[0].Item
	s.Items[0].Text = "coffee"
	second := s.newEvidence(stored)[0].Item
	if second.Supersedes != first.EvidenceID || !second.Time.Equal(noon) || len(s.newEvidence(stored)) > 0 {
		t.Errorf("got %+v after %+v", second, first)
	}
}

func TestRepeatsOfATitleAreOneSeriesWhateverTheirIDs(t *testing.T) {
	s := &Snapshot{Source: plan.Source{Kind: plan.TodoSource}, Zone: time.UTC}
	for id, title := range []string{"Pay rent", "pay rent!", "Go to gym", ""} {
		s.Todos = append(s.Todos, sources.Todo{ID: strconv.Itoa(id), Title: title, Due: noon.Add(time.Hour)})
	}
	var series []string
	for _, task := range s.Tasks(noon) {
		series = append(series, task.Detail.Series)
	}
	if want := []string{"pay rent", "pay rent", "go to gym", "3"}; !slices.Equal(series, want) {
		t.Errorf("got %q, want %q", series, want)
	}
}
