package records

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"memaudit/rubric/forecast"
	"memaudit/study/input/table"
	"memaudit/study/refuse"
	"memaudit/study/studytest/outside"
)

const (
	soundForecast = `{"system_id": "s", "participant_id": "ann", "task_id": "t1", "task_type": "reply", "horizon": "24h", ` +
		`"forecast_time": "2026-01-01T08:00:00Z", "resolution_time": "2026-01-02T08:00:00Z", "probabilities": {"yes": 0.7, "no": 0.2, "late": 0.1}}`
	soundOutcome = `{"task_id": "t1", "observed_answer": "yes"}`
	soundHistory = `{"task_id": "t0", "participant_id": "ann", "task_type": "reply", "resolution_time": "2025-12-01T08:00:00Z", "observed_answer": "no"}`
)

func edit(line string, oldNew ...string) string { return strings.NewReplacer(oldNew...).Replace(line) }
func with(line, members string) string          { return "{" + members + ", " + line[1:] }
func join(lines ...string) string               { return strings.Join(lines, "\n") + "\n" }
func rival(oldNew ...string) string             { return edit(soundForecast, append(oldNew, `"s"`, `"z"`)...) }

func save(t testing.TB, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func told(err error) string {
	if refusal, ok := refuse.As(err); ok {
		return refusal.Cause + "\n" + strings.Join(refusal.Details, "\n")
	}
	return fmt.Sprint(err)
}

func loadText(t *testing.T, extension, forecasts, outcomes string) (*forecast.Dataset, []string) {
	t.Helper()
	d, warnings, err := Load(save(t, "f"+extension, forecasts), save(t, "o"+extension, outcomes), table.Options{})
	if err != nil {
		t.Fatal(told(err))
	}
	return d, warnings
}

func TestRefusalsNameFileLineAndField(t *testing.T) {
	other := edit(soundForecast, "t1", "t2")
	many := ""
	for i := range 998 {
		many += fmt.Sprintf(`"a%d": 0, `, i)
	}
	for _, c := range []struct{ name, forecast, outcome, field, says string }{
		{"above one", edit(other, "0.7", "1.7"), "", "probabilities", "from 0 to 1"},
		{"negative", edit(other, "0.7", "0.9", "0.1", "-0.1"), "", "probabilities", "from 0 to 1"},
		{"not finite", edit(other, "0.7", "1e999"), "", "probabilities", "not a number"},
		{"sum", edit(other, "0.7", "0.25", `0.2, "late": 0.1`, "0.25"), "", "probabilities", "sum to 0.5"},
		{"one answer", edit(other, `0.7, "no": 0.2, "late": 0.1`, "1"), "", "probabilities", "two answers"},
		{"too many answers", edit(other, `"yes"`, many+`"yes"`), "", "probabilities", "1,000"},
		{"answer twice", edit(other, `"no"`, `"yes"`), "", `"yes"`, "repeated"},
		{"missing answer", with(other, `"answer_space": ["yes", "no", "late", "never"]`), "", "probabilities", `"never" is missing`},
		{"unknown answer", with(other, `"answer_space": ["yes", "no"]`), "", "probabilities", `"late" is unknown`},
		{"late evidence", with(other, `"evidence_cutoff_time": "2026-01-01T08:00:01Z"`), "", "evidence_cutoff_time", "after the forecast time"},
		{"resolved at once", edit(other, "01-02T", "01-01T"), "", "resolution_time", "not after"},
		{"no participant", edit(other, `"participant_id": "ann", `, ""), "", "participant_id", ""},
		{"tier", with(other, `"evidence_tier": "L7"`), "", "evidence_tier", "L0 to L6"},
		{"case", with(other, `"case": "odd"`), "", "case", "neither"},
		{"zone", with(other, `"timezone": "Local"`), "", "timezone", "not a time zone"},
		{"two zones", with(other, `"timezone": "Asia/Tokyo"`), "", "timezone", "Europe/Berlin"},
		{"two forecasts", edit(soundForecast, "0.7", "0.6", "0.2", "0.3"), "", "probabilities", "on line 1"},
		{"two times from one system", edit(soundForecast, "01T08", "01T09"), "", "forecast_time", "on line 1"},
		{"forecast and abstention", edit(soundForecast, `"probabilities"`, `"abstain": true, "x"`), "", "abstain", "on line 1"},
		{"target", rival("ann", "bob"), "", "participant_id", "on line 1"},
		{"type", rival("reply", "call"), "", "task_type", "on line 1"},
		{"answers", rival("late", "never"), "", "probabilities", "on line 1"},
		{"horizon", rival("24h", "2d"), "", "horizon", "on line 1"},
		{"resolution", rival("01-02T", "01-03T"), "", "resolution_time", "on line 1"},
		{"series", with(rival(), `"series": "b"`), "", "series", "differs"},
		{"two cases", with(rival(), `"case": "transition"`), "", "case", "differs"},
		{"two outcomes", "", edit(soundOutcome, "yes", "no"), "observed_answer", "on line 1"},
		{"foreign outcome", "", edit(soundOutcome, "yes", "Yes"), "observed_answer", "not among"},
		{"outcome's target", "", with(soundOutcome, `"participant_id": "bob"`), "participant_id", "f.jsonl"},
		{"outcome's type", "", with(soundOutcome, `"task_type": "call"`), "task_type", "f.jsonl"},
		{"outcome's time", "", with(soundOutcome, `"resolution_time": "2026-01-02T09:00:00Z"`), "resolution_time", "f.jsonl"},
		{"outcome's answers", "", with(soundOutcome, `"answer_space": ["yes", "no"]`), "answer_space", "f.jsonl"},
		{"bare history", "", edit(soundOutcome, "t1", "t9"), "participant_id", "nobody forecast"},
		{"two histories", "", edit(soundHistory, `"no"`, `"yes"`), "observed_answer", "on line 2"},
	} {
		t.Run(c.name, func(t *testing.T) {
			first := with(soundForecast, `"series": "a", "case": "routine", "timezone": "Europe/Berlin"`)
			_, _, err := Load(
				save(t, "f.jsonl", join(first, "", c.forecast)),
				save(t, "o.jsonl", join(soundOutcome, soundHistory, c.outcome)),
				table.Options{},
			)
			refusal, ok := refuse.As(err)
			if !ok || len(refusal.Details) != 1 {
				t.Fatalf("want one fault, got %s", told(err))
			}
			file := "f.jsonl"
			if c.forecast == "" {
				file = "o.jsonl"
			}
			for _, want := range []string{file, "line 3", c.field, c.says} {
				if !strings.Contains(told(err), want) {
					t.Errorf("%q is not in %s", want, told(err))
				}
			}
		})
	}
}

func TestFirstTwentyFaultsComeInLineOrder(t *testing.T) {
	lines := []string{soundForecast}
	for range 15 {
		lines = append(lines, rival("ann", "bob"), rival("0.7", "0.5"))
	}
	_, _, err := Load(save(t, "f.jsonl", join(lines...)), save(t, "o.jsonl", soundOutcome), table.Options{})
	refusal, ok := refuse.As(err)
	if !ok || len(refusal.Details) != 21 || refusal.Details[20] != "and 10 more" {
		t.Fatal(told(err))
	}
	for i, detail := range refusal.Details[:20] {
		if !strings.Contains(detail, fmt.Sprint("line ", i+2)) {
			t.Errorf("fault %d is %s", i, detail)
		}
	}
}

func TestCheckProbabilities(t *testing.T) {
	for sound, lists := range map[bool][][]float64{
		true:  {{0.7, 0.2, 0.1}, {0.333, 0.333, 0.333}, {0.5, 0.501}, {0.499, 0.5}, {0, 1}},
		false: {{0.25, 0.25}, {0.5, 0.50101}, {0.49899, 0.5}, {math.NaN(), 1}, {math.Inf(1), 0}, {1.0005, 0}, {1}},
	} {
		for _, p := range lists {
			if err := CheckProbabilities([]string{"a", "b", "c"}[:len(p)], p); (err == nil) != sound {
				t.Errorf("%v: %v", p, err)
			}
		}
	}
}

func TestHorizon(t *testing.T) {
	for text, want := range map[string]string{"24h": "1d", "1 day": "1d", "1d12h": "36h", "1.1h": "66m", "1w": "7d", "1.5s": "1.5s", " soon ": "soon", "": ""} {
		got, span := Horizon(text)
		if again, same := Horizon(got); got != want || again != got || same != span || (span == 0) != (want == "soon" || want == "") {
			t.Errorf("%q gives %q, %v", text, got, span)
		}
	}
}

func TestRepeatsLaterTimesAndHistory(t *testing.T) {
	d, warnings := loadText(t, ".jsonl",
		join(soundForecast, soundForecast, soundForecast, rival("01T08", "01T09", "24h", "1d"), edit(soundForecast, "t1", "t2")),
		join(soundOutcome, soundHistory, soundOutcome, soundHistory))
	at := func(day, hour int) forecast.Instant {
		return forecast.At(time.Date(2026, 1, day, hour, 0, 0, 0, time.UTC))
	}
	want := &forecast.Dataset{
		Targets: []forecast.Target{{ID: "ann"}},
		Strata:  []forecast.Stratum{{Type: "reply", Answers: []string{"late", "no", "yes"}, Horizon: "1d", Span: 24 * time.Hour}},
		Tasks: []forecast.Task{
			{ID: "t1", Outcome: 2, T: at(1, 9), R: at(2, 8)},
			{ID: "t2", Outcome: forecast.Unresolved, T: at(1, 8), R: at(2, 8)},
		},
		History: []forecast.Past{{TaskID: "t0", Type: "reply", Answer: "no", R: at(-30, 8)}},
		Systems: []forecast.System{
			{
				ID:        "s",
				Forecasts: []forecast.Forecast{{Tier: forecast.NoTier}, {Task: 1, Offset: 3, Tier: forecast.NoTier}},
				P:         []float64{0.1, 0.2, 0.7, 0.1, 0.2, 0.7},
			},
			{ID: "z", Forecasts: []forecast.Forecast{{Tier: forecast.NoTier}}, P: []float64{0.1, 0.2, 0.7}},
		},
	}
	if !reflect.DeepEqual(d, want) {
		t.Errorf("got  %+v\nwant %+v", d, want)
	}
	if len(warnings) != 3 || !strings.Contains(warnings[0], "2 records, from line 2") || !strings.Contains(warnings[1], "latest") ||
		!strings.Contains(warnings[2], "o.jsonl") {
		t.Errorf("warnings: %q", warnings)
	}
}

func TestRepeatsAreFoundAmongManySystems(t *testing.T) {
	var lines []string
	for i := range 2 * denseSystems {
		lines = append(lines, rival(`"s"`, fmt.Sprint(i)))
	}
	d, warnings := loadText(t, ".jsonl", join(append(lines, lines...)...), soundOutcome)
	if len(d.Systems) != len(lines) || len(warnings) != 1 || !strings.Contains(warnings[0], "32 records") {
		t.Errorf("%d systems, warnings %q", len(d.Systems), warnings)
	}
}

func TestHeadingsMatchAnswersDespiteCaseOnlyIfUnambiguous(t *testing.T) {
	const forecasts = "system_id,participant_id,task_id,task_type,forecast_time,resolution_time,p_no,p_yes,p_late\n" +
		"s,ann,t1,reply,2026-01-01T08:00:00Z,2026-01-02T08:00:00Z,0.3,0.7,\n"
	d, _ := loadText(
		t,
		".csv",
		forecasts,
		"task_id,participant_id,task_type,resolution_time,observed_answer\nt1,,,,YES\nt0,ann,reply,2025-12-01T08:00:00Z,No\n",
	)
	if d.Tasks[0].Outcome != 1 || d.History[0].Answer != "no" || len(d.Strata[0].Answers) != 2 {
		t.Errorf("got %+v", d)
	}
	if find([]string{"Ab", "aB"}, "ab", true) != -1 || find([]string{"Ab", "aB"}, "aB", true) != 1 {
		t.Error("an ambiguous answer was matched, or an exact one was not")
	}
}

// facts lists a Dataset's contents without its indexes.
func facts(d *forecast.Dataset) (list []string) {
	for _, s := range d.Systems {
		for _, f := range s.Forecasts {
			task := d.Tasks[f.Task]
			stratum := d.Strata[task.Stratum]
			list = append(
				list,
				fmt.Sprintln(
					s.ID,
					task.ID,
					d.Targets[task.Target],
					stratum,
					task.T,
					task.R,
					task.Outcome,
					f.Tier,
					s.P[f.Offset:][:len(stratum.Answers)],
				),
			)
		}
	}
	for _, past := range d.History {
		list = append(list, fmt.Sprintln(past.TaskID, d.Targets[past.Target], past.Type, past.Answer, past.R))
	}
	slices.Sort(list)
	return list
}

func TestOrderOfRowsAndAnswersChangesNothing(t *testing.T) {
	var forecasts, outcomes strings.Builder
	writeStudy(&forecasts, &outcomes, 5, 10)
	forecasts.WriteString(join(soundForecast, rival("01T08", "01T09")))
	outcomes.WriteString(join(soundOutcome, soundHistory))
	want, _ := loadText(t, ".jsonl", forecasts.String(), outcomes.String())
	shuffle := func(text string) string {
		lines := strings.Split(
			edit(text, `"yes": 0.7, "no": 0.2`, `"no": 0.2, "yes": 0.7`, `["occurs", "moves"`, `["moves", "occurs"`),
			"\n",
		)
		rand.New(rand.NewPCG(1, 2)).Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
		return join(lines...)
	}
	got, _ := loadText(t, ".jsonl", shuffle(forecasts.String()), shuffle(outcomes.String()))
	if len(facts(want)) != 203 || !slices.Equal(facts(got), facts(want)) {
		t.Errorf("got  %q\nwant %q", facts(got), facts(want))
	}
}

func TestOutsideDataLoads(t *testing.T) {
	for _, c := range []struct {
		forecasts, outcomes       string
		records, tasks, histories int
	}{
		{"targetspace/sample_forecasts.jsonl", "targetspace/sample_outcomes.jsonl", 36, 6, 0},
		{"paper-row/forecasts.jsonl", "paper-row/outcomes.jsonl", 3200, 800, 0},
		{"cracker/forecasts.csv", "cracker/outcomes.csv", 5224, 2612, 680},
		{"world-cup/forecasts.csv", "world-cup/outcomes.csv", 176, 176, 0},
	} {
		d, warnings, err := Load(outside.Path(t, c.forecasts), outside.Path(t, c.outcomes), table.Options{})
		if err != nil || len(warnings) > 0 {
			t.Fatalf("%s: %s, warnings %q", c.forecasts, told(err), warnings)
		}
		if len(facts(d)) != c.records+c.histories || len(d.Tasks) != c.tasks || len(d.History) != c.histories {
			t.Errorf("%s: %d facts, %d tasks, %d in history", c.forecasts, len(facts(d)), len(d.Tasks), len(d.History))
		}
	}
}

func TestEachForecast(t *testing.T) {
	path := save(t, "f.jsonl", join(
		`{"system_id": "s", "task_id": "a", "question": "Why?", "probabilities": {"y": 0.75, "n": 0.25}, "metadata": {"k":[1]}}`,
		`{"system_id": "s", "task_id": "b", "abstain": true}`,
		`{"system_id": "s", "task_id": "c"}`,
		`{"system_id": "s", "task_id": "d", "abstain": true}`))
	var got []string
	_, err := EachForecast(path, table.Options{}, func(f *Forecast, fault func(field, format string, args ...any)) {
		got = append(got, fmt.Sprint(f.Line, f.TaskID, f.Answers, f.P, f.Abstain, f.Tier, f.ForecastTime.IsZero(), string(f.Rest)))
		if f.Abstain {
			fault("task_id", "no task %s", f.TaskID)
		}
	})
	want := []string{
		`1a[n y] [0.25 0.75] false undeclared true{"question":"Why?","metadata":{"k":[1]}}`,
		"2b[] [] true undeclared true",
		"4d[] [] true undeclared true",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	refusal, ok := refuse.As(err)
	if !ok || len(refusal.Details) != 3 || !strings.Contains(refusal.Details[0], "no task b") ||
		!strings.Contains(refusal.Details[1], "probabilities") || !strings.Contains(refusal.Details[2], "no task d") {
		t.Error(told(err))
	}
}
