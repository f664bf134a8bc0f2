package records_test

import (
	"errors"
	"strings"
	"testing"

	"memaudit/study/forecasting/livetest"
	"memaudit/study/forecasting/records"
	"memaudit/study/input/table"
	"memaudit/study/refuse"
)

func TestAnExportedRecordIsKnownInAnyShape(t *testing.T) {
	const (
		header   = "system_id,participant_id,task_id,task_type,forecast_time,resolution_time,p_no,p_yes"
		cells    = "s,ann,a,walk,2030-01-01T00:00:00Z,2030-01-02T00:00:00Z,0.5,0.5"
		outcome  = `{"task_id":"a","observed_answer":"yes"}`
		metadata = `"metadata":{"study":"live","memaudit_task_type":"walk"}`
		own      = `{"system_id":"s","participant_id":"ann","task_id":"a","task_type":"walk","forecast_time":"2030-01-01T00:00:00Z",` +
			`"resolution_time":"2030-01-02T00:00:00Z","probabilities":{"no":0.5,"yes":0.5}}`
	)
	with := func(record, member string) string { return strings.TrimSuffix(record, "}") + "," + member + "}" }
	for name, c := range map[string]struct {
		forecasts, outcomes string
		refused             bool
	}{
		"after a user's own":   {own + "\n" + with(own, metadata), outcome, true},
		"as an array":          {"[" + with(own, metadata) + "]", outcome, true},
		"without its metadata": {with(own, `"protocol_version":"memaudit-1"`), outcome, true},
		"only the outcomes":    {own, with(outcome, metadata), true},
		"flattened":            {header + ",metadata.memaudit_task_type\n" + cells + ",walk", outcome, true},
		"through Python":       {header + ",metadata\n" + cells + ",{'memaudit_task_type': 'walk'}", outcome, true},
		"another protocol":     {with(own, `"protocol_version":"1.0","metadata":{"for":"memaudit"}`), with(outcome, `"resolver":"memaudit"`), false},
		"a column named study": {header + ",study\n" + cells + ",pilot", outcome, false},
	} {
		_, _, err := records.Load(livetest.File(t, "f", c.forecasts), livetest.File(t, "o", c.outcomes), table.Options{})
		if c.refused && !errors.Is(err, refuse.Exported) || !c.refused && err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
