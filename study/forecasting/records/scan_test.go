package records

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"memaudit/study/forecasting/records/scan"
	"memaudit/study/input"
	"memaudit/study/input/table"
	"memaudit/study/refuse"
)

func readByTableAlone(path string, k *scan.Kind, o table.Options, visit func(*scan.Record, faultFunc)) ([]string, error) {
	file, err := input.OpenFile(path, o.Encoding)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readRows(file, k, o, 0, refuse.Problems{}, visit)
}

const soundCSV = "system_id,participant_id,task_id,task_type,forecast_time,resolution_time,answer_space,p_yes,p_no\n" +
	"s,ann,t1,reply,2026-01-01T08:00:00Z,2026-01-02T08:00:00Z,no|yes,0.7,0.3\n" +
	"z,ann,t1,reply,2026-01-01T08:00:00Z,2026-01-02T08:00:00Z,,0.5,0.5\n"

func TestScannerTakesOrdinaryCSV(t *testing.T) {
	var p []float64
	in := strings.NewReader(soundCSV)
	lines, whole := scan.Lines(in, 50, &scan.ForecastsToScore, check, func(r *scan.Record) { p = append(p, r.P...) })
	if !whole || lines != 3 || !slices.Equal(p, []float64{0.3, 0.7, 0.5, 0.5}) {
		t.Errorf("%d lines, whole %v, %v", lines, whole, p)
	}
}

// The table reader decodes JSON with encoding/json, so this holds the scanner to the library.
func FuzzScannerAgreesWithTable(f *testing.F) {
	for _, members := range []string{
		`"series": "caf\u00e9 \"x\""`, `"series": " padded "`, `"series": 17`, `"series": 1.5`, `"series": null`,
		`"series": "\ud800"`, "\"series\": \"\xe9\"",
		`"Series": "a"`, `"taskid": "t"`, `"task_id": "t7"`, `"p_yes": 0.5`, `"x": 1, "x": 2`, `"x": {"y": [1, -2.5e3, true, null, "\n"]}`,
		`"x": 01`, `"x": null`, `"x": ""`,
		`"x": ` + strings.Repeat("[", 70) + strings.Repeat("]", 70), `"answer_space": []`, `"answer_space": ["no", "late", "yes"]`,
		`"answer_space": ["no", 1]`,
		`"abstain": false`, `"abstain": true`, `"timezone": "Asia/Tokyo", "case": "Routine", "evidence_tier": "l6"`,
		`"evidence_cutoff_time": "2026-01-01T09:00:00.5+05:30"`, `"evidence_cutoff_time": "2026-01-01 07:00"`,
		`"evidence_cutoff_time": "1066-01-01T07:00:00Z"`,
	} {
		f.Add(join(soundForecast, with(rival(), members), edit(soundForecast, "t1", "t2")), join(soundOutcome, with(soundHistory, members)))
	}
	f.Add(edit(join(soundForecast, "", rival("0.7", "7e-1", "0.2", "0.20000000000000001")), "\n", "\r\n"), "")
	for _, change := range [][]string{
		{"", ""}, {",", "\t"}, {",", ";"}, {"\n", "\r\n"}, {"\n", "\r"}, {"ann", `"a,""n"`}, {"ann", "\"a\nn\""},
		{"ann", " Zo\xeb "}, {"0.7", "70%"},
		{"no|yes", `"[""no"", ""yes""]"`}, {"no|yes", "null"}, {"T08:00:00Z", " 08:00:00+01:00"}, {"Z", ""}, {"p_no", "P no"}, {"z,", "s,"},
	} {
		f.Add(edit(soundCSV, change...), edit("task_id,observed_answer\nt1,YES\ntask_id,observed_answer\n", change...))
	}
	f.Add(soundForecast+soundForecast, soundOutcome+",")
	f.Fuzz(func(t *testing.T, forecastText, outcomeText string) {
		forecasts, outcomes := save(t, "f.jsonl", forecastText), save(t, "o.jsonl", outcomeText)
		got, gotWarnings, gotErr := Load(forecasts, outcomes, table.Options{})
		want, wantWarnings, wantErr := load(forecasts, outcomes, table.Options{}, readByTableAlone)
		if !reflect.DeepEqual(got, want) || !slices.Equal(gotWarnings, wantWarnings) || told(gotErr) != told(wantErr) {
			t.Errorf("got  %+v %q %s\nwant %+v %q %s", got, gotWarnings, told(gotErr), want, wantWarnings, told(wantErr))
		}
		toSeal := func(read readFunc) (list []string) {
			_, err := read(forecasts, &scan.ForecastsToSeal, table.Options{}, func(r *scan.Record, _ faultFunc) {
				list = append(list, fmt.Sprintln(r.Line, r.Text, r.Times, r.Answers, r.P, r.Abstain, string(r.Rest)))
			})
			if err != nil {
				return []string{told(err)}
			}
			return list
		}
		if got, want := toSeal(read), toSeal(readByTableAlone); !slices.Equal(got, want) {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	})
}

func TestManyBlocksGiveTheTablesDatasetOnAnyNumberOfCores(t *testing.T) {
	var forecastText, outcomeText strings.Builder
	writeStudy(&forecastText, &outcomeText, 40, 50)
	forecasts, outcomes := save(t, "f.jsonl", forecastText.String()), save(t, "o.jsonl", outcomeText.String())
	want, _, err := load(forecasts, outcomes, table.Options{}, readByTableAlone)
	if err != nil {
		t.Fatal(told(err))
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, cores := range []int{1, 2, 7} {
		runtime.GOMAXPROCS(cores)
		if got, _, err := Load(forecasts, outcomes, table.Options{}); !reflect.DeepEqual(got, want) {
			t.Errorf("%d cores give another dataset: %s", cores, told(err))
		}
	}
}

func TestScannerTakesOrdinaryLinesWhereverBlocksEnd(t *testing.T) {
	var text strings.Builder
	writeStudy(&text, &strings.Builder{}, 2, 5)
	for _, size := range []int{1, 100, 600, scan.BlockSize} {
		last := 0
		in := strings.NewReader(strings.TrimSpace(text.String()))
		lines, whole := scan.Lines(in, size, &scan.ForecastsToScore, check, func(r *scan.Record) {
			last++
			if r.Line != last {
				t.Errorf("line %d came as %d", last, r.Line)
			}
		})
		if !whole || lines != 40 || last != 40 {
			t.Errorf("blocks of %d: %d lines, %d records, whole %v", size, lines, last, whole)
		}
	}
}

func TestLongLineIsRefusedByItsLimit(t *testing.T) {
	long := with(rival(), `"question": "`+strings.Repeat("x", 2<<20)+`"`)
	_, _, err := Load(save(t, "f.jsonl", join(soundForecast, long)), save(t, "o.jsonl", soundOutcome), table.Options{})
	if !strings.Contains(told(err), "1 MiB") {
		t.Error(told(err))
	}
}
