package render

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/tidwall/gjson"

	"memaudit/study"
	"memaudit/study/forecasting"
	lt "memaudit/study/forecasting/livetest"
	"memaudit/study/input/table"
	kit "memaudit/study/studytest"
	"memaudit/study/studytest/outside"
)

const forecastPlan = `
title: Small forecast
forecasting:
  systems: [{id: plain, tier: L2}, {id: deep, tier: L6}, {id: shy}]
  task_types:
    - builtin:priority
    - builtin:canary
    - {id: walk, answers: [out, in], rules: [{kind: left, answer: out}], default: in}
`

func forecastStudy(t *testing.T) *study.Study {
	t.Helper()
	s := lt.Rehearsal(t, forecastPlan, "annika")
	var manifests []string
	for _, tier := range []string{"L0", "L2", "L6"} {
		manifests = append(manifests, fmt.Sprintf(
			`{"participant_id":"annika","evidence_tier":%q,"evidence_start_time":%q,"evidence_end_time":%q,"modalities":["audio"],"synthetic":true}`,
			tier,
			lt.At(-kit.Day),
			lt.At(0),
		))
	}
	lt.Issue(t, s, lt.Task("a", "annika", "priority", 0, kit.Day), lt.Task("b", "annika", "canary", 0, kit.Day),
		lt.Task("c", "annika", "walk", 0, kit.Day))
	_, err := forecasting.SealFile(s, lt.File(t, "f.jsonl",
		`{"system_id":"plain","task_id":"a","probabilities":{"maintained":0.75,"displaced":0.25}}`,
		`{"system_id":"deep","task_id":"a","probabilities":{"maintained":0.5,"displaced":0.5}}`,
		`{"system_id":"shy","task_id":"a","abstain":true}`,
		`{"system_id":"plain","task_id":"b","probabilities":{"heads":0.5,"tails":0.5}}`,
		`{"system_id":"plain","task_id":"c","probabilities":{"out":0.25,"in":0.75}}`), false, table.Options{})
	kit.Check(t, err)
	_, err = forecasting.AddManifests(s, lt.File(t, "m.jsonl", manifests...), table.Options{})
	kit.Check(t, err)
	kit.Advance(t, s, 2*kit.Day)
	_, err = forecasting.Resolve(s,
		forecasting.Resolution{Events: lt.File(t, "e.csv", "participant_id,time,kind", "annika,"+lt.At(kit.Day+kit.Day/2)+",left")},
		table.Options{})
	kit.Check(t, err)
	return s
}

func TestTargetSpaceCountsWhatItLeavesOut(t *testing.T) {
	all, files := published(t, forecastStudy(t))
	want := fmt.Sprintf("forecasts.jsonl: 1 record\n    1 left out: %s\n    1 left out: %s\n    1 left out: %s\n    1 left out: %s\noutcomes.jsonl: 1 record\n",
		canaryTask, ownTaskType, abstention, foreignTier)
	if readMe := string(files["targetspace/README.txt"]); !strings.Contains(readMe, want) {
		t.Errorf("the README lacks %q:\n%s", want, readMe)
	}
	record := string(files["targetspace/forecasts.jsonl"])
	equal(t, gjson.Get(record, "[task_type,metadata.memaudit_task_type,metadata.sealing]").Raw,
		`["T4_attention_allocation","priority","self_attested"]`)
	equal(t, gjson.Get(record, "metadata.baselines.r1").IsArray() && len(gjson.Get(record, "metadata.seal").Str) == 64, true)

	var board leaderboard
	kit.Check(t, json.Unmarshal(files["targetspace/leaderboard.json"], &board))
	equal(t, len(board.Rows), 1)
	if got := *board.Rows[0].LogScoreNats; math.Abs(got-math.Log(0.75)) > 0.01 {
		t.Errorf("log_score is %v, which is not in nats", got)
	}
	equal(t, len(csvRows(t, files["leaderboard.csv"]))-1, len(all.Forecasting.Systems))
	for name, content := range files {
		if bytes.Contains(content, []byte("annika")) {
			t.Errorf("%s names a participant", name)
		}
	}
}

func TestTargetSpaceFilesMeetTheirSchemas(t *testing.T) {
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	_, files := rendered(t, forecastStudy(t))
	for name, schemaName := range map[string]string{
		"forecasts.jsonl": "forecast", "outcomes.jsonl": "outcome", "leaderboard.json": "leaderboard",
		"manifests.jsonl": "evidence_manifest",
	} {
		schema, err := compiler.Compile(outside.Path(t, "targetspace/"+schemaName+".schema.json"))
		kit.Check(t, err)
		records := [][]byte{files["targetspace/"+name]}
		if strings.HasSuffix(name, ".jsonl") {
			records = slices.Collect(bytes.Lines(records[0]))
		}
		equal(t, len(records) > 0, true)
		for _, record := range records {
			value, err := jsonschema.UnmarshalJSON(bytes.NewReader(record))
			kit.Check(t, err)
			kit.Check(t, schema.Validate(value))
		}
	}
}
