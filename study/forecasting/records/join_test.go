package records

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"memaudit/rubric/forecast"
	"memaudit/study/input/table"
)

func joinedWithZoe(t *testing.T, outcomeRows string) (*forecast.Dataset, []string) {
	t.Helper()
	forecasts, outcomes := filepath.Join(t.TempDir(), "f.csv"), filepath.Join(t.TempDir(), "o.csv")
	for path, text := range map[string]string{
		forecasts: "system_id,participant_id,task_id,task_type,forecast_time,resolution_time,p_yes,p_no\n" +
			"s,Zoe\u0308,t,k,2027-03-14T08:00:00Z,2027-03-15T08:00:00Z,0.75,0.25\n",
		outcomes: "task_id,observed_answer,participant_id,task_type,resolution_time\n" + outcomeRows,
	} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	d, warnings, err := Load(forecasts, outcomes, table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return d, warnings
}

func TestAnAccentEncodedTwoWaysIsOneParticipant(t *testing.T) {
	d, warnings := joinedWithZoe(t, "t,yes,Zo\u00eb,,\nt0,no,Zo\u00eb,k,2027-03-01T08:00:00Z\nt1,no,Zoe\u0308,k,2027-03-02T08:00:00Z\n")
	if len(d.Targets) != 1 || len(d.History) != 2 || len(warnings) > 0 {
		t.Errorf("%+v, %q", d, warnings)
	}
}

func TestOutcomesThatResolveNothingAreWarnedOf(t *testing.T) {
	if _, warnings := joinedWithZoe(t, ""); len(warnings) != 1 || !strings.Contains(warnings[0], "nothing is scored") {
		t.Errorf("%q", warnings)
	}
}
