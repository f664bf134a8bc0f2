package forecast

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"memaudit/study/studytest/outside"
)

// record is a forecast or an outcome of the outside or the reference data, each set of which has one stratum.
type record struct {
	System string             `json:"system_id"`
	Target string             `json:"participant_id"`
	Task   string             `json:"task_id"`
	T      time.Time          `json:"forecast_time"`
	R      time.Time          `json:"resolution_time"`
	Answer string             `json:"observed_answer"`
	P      map[string]float64 `json:"probabilities"`
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func readCSV(name string) [][]string {
	return must(csv.NewReader(bytes.NewReader(must(os.ReadFile(name)))).ReadAll())
}

func readRecords(t *testing.T, name string) (records []record) {
	if strings.HasSuffix(name, ".jsonl") {
		for line := range bytes.Lines(must(os.ReadFile(name))) {
			var r record
			if err := json.Unmarshal(line, &r); err != nil {
				t.Fatal(err)
			}
			records = append(records, r)
		}
		return records
	}
	rows := readCSV(name)
	for _, row := range rows[1:] {
		r := record{P: map[string]float64{}}
		texts := map[string]*string{"system_id": &r.System, "participant_id": &r.Target, "task_id": &r.Task, "observed_answer": &r.Answer}
		times := map[string]*time.Time{"forecast_time": &r.T, "resolution_time": &r.R}
		for i, column := range rows[0] {
			if answer, ok := strings.CutPrefix(column, "p_"); ok {
				r.P[answer] = must(strconv.ParseFloat(row[i], 64))
			} else if texts[column] != nil {
				*texts[column] = row[i]
			} else if times[column] != nil {
				*times[column] = must(time.Parse(time.RFC3339, row[i]))
			}
		}
		records = append(records, r)
	}
	return records
}

func load(t *testing.T, folder, extension string) *Dataset {
	forecasts := readRecords(t, folder+"/forecasts"+extension)
	answers := slices.Sorted(maps.Keys(forecasts[0].P))
	d := &Dataset{Strata: []Stratum{{Type: "only", Answers: answers, Span: forecasts[0].R.Sub(forecasts[0].T)}}}
	target := func(id string) int32 {
		if !slices.Contains(d.Targets, Target{ID: id}) {
			d.Targets = append(d.Targets, Target{ID: id})
		}
		return int32(slices.Index(d.Targets, Target{ID: id}))
	}
	tasks := map[string]int32{}
	for _, r := range forecasts {
		if _, ok := tasks[r.Task]; !ok {
			tasks[r.Task] = int32(len(d.Tasks))
			d.Tasks = append(d.Tasks, Task{ID: r.Task, Target: target(r.Target), Outcome: Unresolved, T: At(r.T), R: At(r.R)})
		}
		if findSystem(d, r.System) == nil {
			d.Systems = append(d.Systems, System{ID: r.System})
		}
		var p []float64
		for _, answer := range answers {
			p = append(p, r.P[answer])
		}
		findSystem(d, r.System).say(tasks[r.Task], p...)
	}
	for _, r := range readRecords(t, folder+"/outcomes"+extension) {
		if i, ok := tasks[r.Task]; ok {
			d.Tasks[i].Outcome = int16(slices.Index(answers, r.Answer))
		} else {
			d.History = append(d.History, Past{TaskID: r.Task, Type: "only", Answer: r.Answer, Target: target(r.Target), R: At(r.R)})
		}
	}
	return d
}

func TestOutsideBaselines(t *testing.T) { compareBaselines(t, outside.Path(t, "cracker")) }

func compareBaselines(t *testing.T, folder string) {
	d := load(t, folder, ".csv")
	k := len(d.Strata[0].Answers)
	b, want := Fit(d, Defaults()), map[string][]string{}
	for _, row := range readCSV(folder + "/baselines.csv") {
		want[row[0]] = row[1:]
	}
	for i, task := range d.Tasks {
		for j, p := range slices.Concat(b.R1[b.Offset[i]:][:k], b.R2[b.Offset[i]:][:k]) {
			near(t, task.ID, p, must(strconv.ParseFloat(want[task.ID][j], 64)), 1e-8)
		}
		if strconv.FormatBool(b.Admitted[i]) != want[task.ID][2*k] {
			t.Fatalf("%s: admitted = %v", task.ID, b.Admitted[i])
		}
	}
}

func TestOutsideResults(t *testing.T) {
	for _, c := range []struct{ folder, extension, r1, r2 string }{
		{"cracker", ".csv", "", ""}, {"world-cup", ".csv", "", ""}, {"paper-row", ".jsonl", "R1", "R2"},
	} {
		t.Run(c.folder, func(t *testing.T) {
			d, s := load(t, outside.Path(t, c.folder), c.extension), Defaults()
			got := Score(d, must(Supply(d, Fit(d, s), c.r1, c.r2, s)), s, nil).Result
			var want Result
			if err := json.Unmarshal(must(os.ReadFile(outside.Path(t, c.folder+"/expected.json"))), &want); err != nil {
				t.Fatal(err)
			}
			if len(got.Systems) != len(want.Systems) {
				t.Fatalf("%d systems, want %d", len(got.Systems), len(want.Systems))
			}
			for i := range want.Systems {
				compareSystems(t, &got.Systems[i], &want.Systems[i])
			}
		})
	}
}

// compareSystems leaves out the intervals and what rests on them, since these results were made with another kind.
func compareSystems(t *testing.T, got, want *SystemResult) {
	type exact struct {
		id                                   string
		forecasts, targets, admitted, missed int
		calibration                          Status
	}
	words := func(r *SystemResult) exact {
		return exact{r.SystemID, r.NForecasts, r.NTargets, r.NR2Admitted, r.NMissing, r.Calibration.Status}
	}
	if words(got) != words(want) {
		t.Fatalf("got %+v, want %+v", words(got), words(want))
	}
	points := func(r *SystemResult) []*float64 {
		p := []*float64{
			r.LogScoreBits, r.Brier, r.Calibration.ECE, r.Permutation.TrueBits, r.Permutation.PermutedBits, r.Transplant.PermutedBits,
		}
		for _, e := range []*Estimate{r.SkillVsR1, r.SkillVsR2, r.Permutation.Loss, r.Transplant.Loss} {
			p = append(p, &cmp.Or(e, &Estimate{Bits: -999}).Bits)
		}
		for _, answer := range slices.Sorted(maps.Keys(want.Calibration.Answers)) {
			p = append(p, r.Calibration.Answers[answer].Intercept, r.Calibration.Answers[answer].Slope)
		}
		return p
	}
	for i, w := range points(want) {
		if w != nil {
			near(t, got.SystemID+" figure "+strconv.Itoa(i), *points(got)[i], *w, 1e-6)
		}
	}
}

func TestOutsideStrangers(t *testing.T) { compareWithStrangers(t, outside.Path(t, "stranger"), 1e-6) }

// compareWithStrangers scores each expected system and comparison with the control that it names, and compares whole intervals.
func compareWithStrangers(t *testing.T, folder string, tolerance float64) {
	var want struct {
		Systems     []SystemResult
		Comparisons []struct {
			On, Off, Stranger string
			Comparison
		}
		Without map[string]Verdict `json:"verdicts_without_strangers"`
	}
	if err := json.Unmarshal(must(os.ReadFile(folder+"/expected.json")), &want); err != nil || len(want.Comparisons) == 0 {
		t.Fatalf("%d comparisons, %v", len(want.Comparisons), err)
	}
	against := func(stranger string) *Scored {
		d := load(t, folder, ".csv")
		if err := d.FindStrangers(stranger); err != nil {
			t.Fatal(err)
		}
		s := scored(d)
		if s.system(stranger) != nil {
			t.Errorf("the control %s has a row", stranger)
		}
		return s
	}
	same := func(what string, got, want []*Estimate) {
		for i, w := range want {
			what := fmt.Sprint(what, ", estimate ", i)
			if (got[i] == nil) != (w == nil) {
				t.Fatalf("%s = %v, want %v", what, got[i], w)
			}
			if w != nil {
				near(t, what, got[i].Bits, w.Bits, tolerance)
				near(t, what+", lo", *got[i].Lo, *w.Lo, tolerance)
				near(t, what+", hi", *got[i].Hi, *w.Hi, tolerance)
			}
		}
	}
	estimates := func(r *SystemResult) []*Estimate {
		return []*Estimate{r.SkillVsR1, r.SkillVsR2, r.SkillVsHindsight, r.SkillVsR3, r.Permutation.Loss, r.Transplant.Loss}
	}
	words := func(r *SystemResult) string {
		return fmt.Sprint(r.Verdict, r.Calibration.Status, r.Permutation.Status, r.Transplant.Status)
	}
	for _, w := range want.Systems {
		got := against(w.Stranger).system(w.SystemID)
		same(w.SystemID, estimates(got), estimates(&w))
		if got.NForecasts != w.NForecasts || got.NR2Admitted != w.NR2Admitted || w.Verdict != "" && words(got) != words(&w) {
			t.Errorf("%s: %d, %d and %s, want %+v", w.SystemID, got.NForecasts, got.NR2Admitted, words(got), w)
		}
		if w.LogScoreBits != nil {
			near(t, "log score", *got.LogScoreBits, *w.LogScoreBits, tolerance)
			near(t, "Brier", *got.Brier, *w.Brier, tolerance)
		}
	}
	for _, w := range want.Comparisons {
		got := against(w.Stranger).Compare(w.On, w.Off)
		same(w.On+" over "+w.Off, []*Estimate{got.Difference, got.BeyondStranger}, []*Estimate{w.Difference, w.BeyondStranger})
		if w.Transplant.Loss != nil {
			same(w.On+" transplanted", []*Estimate{got.Transplant.Loss}, []*Estimate{w.Transplant.Loss})
		}
		if got.NTasks != w.NTasks || got.Credited != w.Credited {
			t.Errorf("%s over %s: %+v", w.On, w.Off, got)
		}
	}
	for id, verdict := range want.Without {
		if got := against("").system(id).Verdict; got != verdict {
			t.Errorf("%s without a stranger arm is %s, want %s", id, got, verdict)
		}
	}
}
