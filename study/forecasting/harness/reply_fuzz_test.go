package harness

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"memaudit/storage"
	"memaudit/study/forecasting"
)

func FuzzParseReply(f *testing.F) {
	f.Add(`{"task_id":"t","probabilities":{"no":0.25,"yes":0.75}}`)
	f.Add(`{"task_id":"t","probabilities":{"no":null,"PRIVATE":1e999}}`)
	f.Add(`{"task_id":"t","abstain":true}`)
	task := &forecasting.Task{Detail: &storage.TaskDetail{TaskID: "t"}, Stratum: &forecasting.Stratum{Answers: []string{"no", "yes"}}}
	f.Fuzz(func(t *testing.T, line string) {
		got, failed := parseReply([]byte(line), "s", task)
		switch {
		case failed != nil:
			if got != nil || failed.cause != forecasting.Malformed || strings.Contains(failed.detail, "PRIVATE") {
				t.Fatalf("%q failed as %+v", line, failed)
			}
		case !json.Valid([]byte(line)) || got.Abstain != (len(got.P) == 0):
			t.Fatalf("%q gave %+v", line, got)
		case !got.Abstain && (len(got.P) != 2 || min(got.P[0], got.P[1]) < 0 || math.Abs(got.P[0]+got.P[1]-1) > 0.02):
			t.Fatalf("%q gave %v, which is no distribution", line, got.P)
		}
	})
}
