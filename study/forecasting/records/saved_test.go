package records

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"memaudit/study/input/table"
)

func TestNAIsAnEmptyCellUnlessItIsAnAnswer(t *testing.T) {
	const rows = "system_id,participant_id,task_id,task_type,forecast_time,resolution_time,p_EU,p_NA,p_SA," +
		"evidence_cutoff_time,horizon,case,timezone,evidence_tier,abstain,answer_space\n" +
		"m,ann,t1,place,2026-01-20T08:00:00Z,2026-01-20T17:00:00Z,0.2,0.8,?,?,?,?,?,?,?,?\n"
	const outcomes = "task_id,observed_answer,resolution_time\nt1,NA,?\n"
	want, _ := loadText(t, ".csv", edit(rows, "?", ""), edit(outcomes, "?", ""))
	if answers := want.Strata[0].Answers; len(answers) != 2 || answers[want.Tasks[0].Outcome] != "NA" {
		t.Fatalf("got %q and %+v", answers, want.Tasks)
	}
	// The scanner takes the first, and the title sends the second to the table reader.
	for title, separator := range map[string]string{"": ",", "From R\n": "\t"} {
		got, _ := loadText(t, ".csv", title+edit(rows, "?", "NA", ",", separator), title+edit(outcomes, "?", "NA", ",", separator))
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v, want %+v", title, got, want)
		}
	}
	_, warnings := loadText(t, ".csv", edit(rows, "horizon", "series", "?", "NA"), edit(outcomes, "?", ""))
	if !strings.Contains(fmt.Sprint(warnings), "line 2, series: NA is read as text") {
		t.Errorf("got %q", warnings)
	}
}

func TestWholeNumbersAsPandasWritesThem(t *testing.T) {
	const columns = "system_id,participant_id,task_id,task_type,forecast_time,resolution_time,p_0,p_1\n" +
		"s,ann,t1,reply,2026-01-01T08:00:00Z,2026-01-02T08:00:00Z,0.2,0.8\n"
	const rows = "task_id,participant_id,task_type,resolution_time,observed_answer\nt1,,,,1.0\nt0,ann,reply,2025-12-01T08:00:00Z,0.0\n"
	numbered := edit(soundForecast, `"yes"`, `"1"`, `"no"`, `"0"`)
	lines := join(edit(soundOutcome, `"yes"`, "1.0"), edit(soundHistory, `"no"`, `"0.0"`))
	for _, forecasts := range []string{columns, numbered} {
		for _, outcomes := range []string{rows, lines, "Title\n" + edit(rows, ",", ";", ".", ",")} {
			d, _ := loadText(t, "", forecasts, outcomes)
			if d.Strata[0].Answers[d.Tasks[0].Outcome] != "1" || d.History[0].Answer != "0" {
				t.Errorf("%s: got %+v and %+v", outcomes, d.Tasks, d.History)
			}
		}
	}
	ambiguous := save(t, "f", edit(numbered, `"late"`, `"01"`))
	for outcome, want := range map[string]string{
		edit(soundOutcome, "yes", "1.0"): "not among", edit(soundHistory, `"no"`, "1.0"): "could be",
	} {
		if _, _, err := Load(ambiguous, save(t, "o", outcome), table.Options{}); !strings.Contains(told(err), want) {
			t.Errorf("%s: got %s", outcome, told(err))
		}
	}
	if got := AnswerAmong([]string{"1", "1.0"}, "1.0") + " " + AnswerAmong([]string{"1"}, "1.000"); got != "1.0 1.000" {
		t.Errorf("got %s", got)
	}
}

func TestOnePersonDoesNotBecomeTwoInSilence(t *testing.T) {
	for id, want := range map[string]int{"Ann": 1, `a\tnn`: 1, `ann\u0000`: 0, "anna": 0} {
		if _, warnings := loadText(t, "", soundForecast, join(soundOutcome, edit(soundHistory, "ann", id))); len(warnings) != want {
			t.Errorf("%s: got %q", id, warnings)
		}
	}
}
