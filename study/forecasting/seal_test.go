package forecasting_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/gowebpki/jcs"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/forecasting"
	lt "memaudit/study/forecasting/livetest"
	kit "memaudit/study/studytest"
)

func forecastOf(system, task string, displaced float64) string {
	return fmt.Sprintf(`{"system_id":%q,"task_id":%q,"probabilities":{"maintained":%g,"displaced":%g}}`, system,
		task, 1-displaced, displaced)
}

func with(record, field string) string { return "{" + field + "," + record[1:] }

func seal(t *testing.T, s *study.Study, lines ...string) (forecasting.Receipt, error) {
	return forecasting.SealFile(s, lt.File(t, "f.jsonl", lines...), false, plain)
}

func TestSealIsWriteOnceAndHeldAgainstItsTask(t *testing.T) {
	s := lt.Rehearsal(t, lt.Plan, "ann")
	lt.Issue(t, s, lt.Task("a", "ann", "priority", 0, day))
	for repeats := range 2 {
		receipt, err := seal(t, s, forecastOf("on", "a", 0.25))
		kit.Check(t, err)
		equal(t, receipt.Repeats, repeats)
	}
	other := forecastOf("off", "a", 0.5)
	for _, c := range [][2]string{
		{forecastOf("on", "a", 0.5), "probabilities"},
		{forecastOf("off", "a", 0.75), "probabilities"},
		{forecastOf("off", "a", 1.5), "probabilities"},
		{`{"system_id":"on","task_id":"a","abstain":true}`, "probabilities"},
		{strings.Replace(other, "displaced", "lost", 1), "probabilities"},
		{forecastOf("nobody", "a", 0.5), "system_id"},
		{forecastOf("on", "z", 0.5), "task_id"},
		{with(other, `"participant_id":"bob"`), "participant_id"},
		{with(other, `"task_type":"obligation"`), "task_type"},
		{with(other, `"horizon":"2d"`), "horizon"},
		{with(other, `"evidence_tier":"L1"`), "evidence_tier"},
		{with(other, `"resolution_time":"`+lt.At(2*day)+`"`), "resolution_time"},
		{with(other, `"evidence_cutoff_time":"`+lt.At(time.Second)+`"`), "evidence_cutoff_time"},
	} {
		refused(t, s, "f.jsonl, line 2, "+c[1], func() (forecasting.Receipt, error) { return seal(t, s, other, c[0]) })
	}
	equal(t, len(stored[storage.Forecast](t, s)), 1)
}

func TestSealingEndsOnceTheOutcomeCouldBeKnown(t *testing.T) {
	s := lt.Rehearsal(t, lt.Plan, "ann", "bob")
	lt.Issue(t, s, lt.Task("long", "ann", "priority", 0, day), lt.Task("short", "ann", "priority", 0, 30*time.Minute),
		lt.Task("seen", "bob", "priority", 0, day))
	late := func(task, why string) {
		t.Helper()
		refused(t, s, why, func() (forecasting.Receipt, error) { return seal(t, s, forecastOf("off", task, 0.5)) })
	}
	kit.Advance(t, s, time.Minute)
	resolve(t, s, forecasting.Resolution{Events: events(t, "bob,"+lt.At(time.Minute)+",displaced,,")})
	late("seen", "an event that resolves it")
	kit.Advance(t, s, 54*time.Minute)
	late("short", "resolution time has come")
	_, err := seal(t, s, forecastOf("on", "long", 0.5))
	kit.Check(t, err)
	kit.Advance(t, s, 6*time.Minute)
	late("long", "its deadline was")
	_, err = forecasting.SealFile(s, lt.File(t, "f.jsonl", forecastOf("off", "long", 0.5)), true, plain)
	kit.Check(t, err)
	rows := stored[storage.Forecast](t, s)
	equal(t, fmt.Sprint(rows[0].Retrospective, rows[1].Retrospective), "false true")
}

func TestRecordsAreCanonicalAndSealedByTheirHash(t *testing.T) {
	labels, err := json.Marshal([]string{"\ufb33", "😀", `q"\`, "<é>&", "a\u2028\tb", "1", "10"})
	kit.Check(t, err)
	s := lt.Rehearsal(t, lt.Plan+fmt.Sprintf("    - {id: odd, answers: %s, rules: [{kind: k, answer: '1'}], default: '10'}", labels), "ann")
	lt.Issue(t, s, lt.Task("private-id", "ann", "odd", 1500*time.Microsecond, day))
	_, err = seal(t, s, `{"system_id":"off","task_id":"private-id","abstain":true}`,
		`{"system_id":"on","task_id":"private-id","why":"private-note","probabilities":`+
			`{"\ufb33":1e-7,"😀":0.30000000000000004,"q\"\\":-0.0,"<é>&":5e-324,"a\u2028\tb":0.000001,"1":0.70,"10":1E-21}}`)
	kit.Check(t, err)
	rows := stored[storage.Forecast](t, s)
	equal(t, len(rows), 2)
	for _, row := range rows {
		var record forecasting.Record
		equal(t, record.Decode(row.Record), true)
		canonical, err := jcs.Transform([]byte(row.Record))
		kit.Check(t, err)
		equal(t, row.Record, string(canonical))
		equal(t, row.Seal, fmt.Sprintf("%x", sha256.Sum256([]byte(row.Record))))
		equal(t, bytes.Contains([]byte(row.Record), []byte("private-")), false)
		equal(t, record.Abstain || record.Probabilities["😀"] == 0.30000000000000004, true)
	}
}
