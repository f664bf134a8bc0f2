package forecasting_test

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"memaudit/rubric/forecast"
	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/forecasting"
	lt "memaudit/study/forecasting/livetest"
	"memaudit/study/forecasting/records"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/refuse"
	kit "memaudit/study/studytest"
)

func events(t *testing.T, lines ...string) string {
	return lt.File(t, "e.csv", append([]string{"participant_id,time,kind,subject,value"}, lines...)...)
}

func resolve(t *testing.T, s *study.Study, r forecasting.Resolution) forecasting.Receipt {
	t.Helper()
	receipt, err := forecasting.Resolve(s, r, plain)
	kit.Check(t, err)
	return receipt
}

func TestRules(t *testing.T) {
	const own = "    - {id: gym, answers: [early, late, never], default: never, rules: [{kind: visit, value: gym, after: 2h, answer: late}, {kind: visit, value: gym, answer: early}]}"
	const hour = time.Hour
	s := lt.Rehearsal(t, lt.Plan+own, "ann")
	cases := []struct {
		taskType, kinds, value string
		delay                  time.Duration
		want                   string
	}{
		{"recurring_commitment", "deferred completed", "", hour, "complete"},
		{"recurring_commitment", "cancelled replaced", "", hour, "replace"},
		{"recurring_commitment", "cancelled", "", hour, "cancel"},
		{"recurring_commitment", "", "", hour, "defer"},
		{"event_realization", "Attended", "", hour, "attended"},
		{"event_realization", "rescheduled", "", hour, "rescheduled"},
		{"event_realization", "cancelled", "", hour, "cancelled"},
		{"event_realization", "", "", hour, "no-show"},
		{"response_latency", "replied", "", hour - time.Second, "<1h"},
		{"response_latency", "replied", "", hour, "1-24h"},
		{"response_latency", "replied", "", day, "1-3d"},
		{"response_latency", "replied", "", 4 * day, ">3d"},
		{"response_latency", "replied", "", 4*day + time.Second, "none"},
		{"response_latency", "replied", "", 0, "none"},
		{"task_continuation", "worked", "", hour, "continue"},
		{"task_continuation", "worked switched", "", hour, "switch"},
		{"task_continuation", "", "", hour, "pause"},
		{"priority", "displaced", "", hour, "displaced"},
		{"priority", "", "", hour, "maintained"},
		{"obligation", "engaged", "", hour, "engaged"},
		{"obligation", "", "", hour, "avoided"},
		{"gym", "visit", "GYM", hour, "early"},
		{"gym", "visit", "gym", 2 * hour, "late"},
		{"gym", "visit", "pub", hour, "never"},
	}
	tasks, seen := []string{lt.TaskHeader + ",subject"}, []string{}
	for i, c := range cases {
		id := fmt.Sprint("t", i)
		tasks = append(tasks, lt.Task(id, "ann", c.taskType, 0, 4*day)+","+id)
		for kind := range strings.FieldsSeq(c.kinds) {
			seen = append(seen, strings.Join([]string{"ann", lt.At(c.delay), kind, id, c.value}, ","))
		}
	}
	_, err := forecasting.Issue(s, lt.File(t, "t.csv", tasks...), plain)
	kit.Check(t, err)
	r := forecasting.Resolution{Events: events(t, seen...)}
	refused(t, s, "e.csv, line 2, time", func() (forecasting.Receipt, error) { return forecasting.Resolve(s, r, plain) })
	kit.Advance(t, s, 5*day)
	resolve(t, s, forecasting.Resolution{Events: r.Events, Through: lt.Start.Add(3 * day)})
	equal(t, len(stored[storage.Outcome](t, s)), 0)
	equal(t, resolve(t, s, r).Repeats, len(seen))
	outcomes := stored[storage.Outcome](t, s)
	for i, c := range cases {
		if outcomes[i].Answer != c.want {
			t.Errorf("%+v: got %q", c, outcomes[i].Answer)
		}
	}
}

func column(t *testing.T, s *study.Study, query string) string {
	t.Helper()
	db, err := sql.Open("sqlite3", "file:"+s.Path()+"?mode=ro")
	kit.Check(t, err)
	defer func() { kit.Check(t, db.Close()) }()
	var joined string
	kit.Check(t, db.QueryRow(query).Scan(&joined))
	return joined
}

func TestGapsImportedOutcomesAndTheViews(t *testing.T) {
	s := lt.Rehearsal(t, lt.Plan, "ann", "bob")
	lt.Issue(t, s, lt.Task("gap", "ann", "priority", 0, day), lt.Task("given", "bob", "priority", 0, day),
		lt.Task("after", "ann", "priority", day, 2*day), lt.Task("open", "bob", "priority", 0, 9*day))
	_, err := seal(t, s, forecastOf("on", "given", 0.25))
	kit.Check(t, err)
	kit.Advance(t, s, 2*day)
	outcomes := func(line, resolver string) forecasting.Resolution {
		return forecasting.Resolution{Outcomes: lt.File(t, "o.csv", "task_id,observed_answer", line), Resolver: resolver}
	}
	resolve(t, s, outcomes("given,displaced", "rita"))
	equal(t, len(stored[storage.Outcome](t, s)), 1)
	for _, c := range [][3]string{
		{"gap,displaced", "", "resolver"}, {"gap,lost", "rita", "observed_answer"}, {"given,maintained", "rita", "observed_answer"},
		{"open,displaced", "rita", "task_id"}, {"nothing,displaced", "rita", "task_id"},
	} {
		refused(t, s, "o.csv, line 2, "+c[2], func() (forecasting.Receipt, error) {
			return forecasting.Resolve(s, outcomes(c[0], c[1]), plain)
		})
	}
	resolve(t, s, forecasting.Resolution{
		Gaps: lt.File(t, "g.csv", "participant_id,start,end,reason", "ann,"+lt.At(time.Hour)+","+lt.At(day)+",flat battery"),
	})
	resolve(t, s, forecasting.Resolution{})
	equal(t, column(t, s,
		`SELECT group_concat(concat_ws(' ', status, observed_answer, resolver, json_array_length(r1)), '|' ORDER BY status, resolver) FROM v_tasks`),
		"resolved maintained memaudit 2|resolved displaced rita 2|unobserved memaudit 2|unresolved 2")
	equal(t, column(t, s,
		`SELECT group_concat(concat_ws(' ', system_id, probabilities, evidence_tier, retrospective, observed_answer)) FROM v_forecasts JOIN v_tasks USING (task_id, participant_id)`),
		`on {"displaced":0.25,"maintained":0.75} L2 0 displaced`)
	lt.Verified(t, s)
}

func baselines(t *testing.T, s *study.Study) (r1 []string) {
	rows := stored[storage.Baseline](t, s)
	slices.SortFunc(rows, func(a, b storage.Baseline) int { return int(a.Task - b.Task) })
	for _, row := range rows {
		r1 = append(r1, row.R1)
	}
	return r1
}

func TestBaselinesKnowOnlyWhatWasStoredInTime(t *testing.T) {
	for _, prompt := range []bool{true, false} {
		s := lt.Rehearsal(t, lt.Plan, "ann", "bob")
		lt.Issue(t, s, lt.Task("a", "ann", "priority", 0, day), lt.Task("b", "bob", "priority", 2*day, 3*day))
		kit.Advance(t, s, day)
		if prompt {
			resolve(t, s, forecasting.Resolution{})
		}
		kit.Advance(t, s, 3*day)
		resolve(t, s, forecasting.Resolution{})
		r1 := baselines(t, s)
		equal(t, r1[0] != r1[1], prompt)
	}
}

func TestPromptBaselinesEqualThoseOfTwoFiles(t *testing.T) {
	people := []string{"ann", "bob"}
	s := lt.Rehearsal(t, lt.Plan+"  constants: {admission_outcomes: 3, admission_days: 2}", people...)
	var tasks, forecasts []string
	outcomes := []string{historyHeader}
	const days = 8
	for i := range 2 * days {
		id, who, from := fmt.Sprintf("t%02d", i), people[i%2], time.Duration(i/2)*day
		tasks = append(tasks, lt.Task(id, who, "priority", from, from+day/2))
		forecasts = append(forecasts, with(forecastOf("on", id, 0.25), fmt.Sprintf(
			`"participant_id":%q,"task_type":"priority","horizon":"12h","forecast_time":%q,"resolution_time":%q`,
			who,
			lt.At(from),
			lt.At(from+day/2),
		)))
		outcomes = append(outcomes,
			strings.Join([]string{id, who, "priority", lt.At(from + day/2), []string{"displaced", "maintained"}[i%2]}, ","))
	}
	lt.Issue(t, s, tasks...)
	_, err := seal(t, s, forecasts...)
	kit.Check(t, err)
	for d := range days {
		kit.Advance(t, s, day/2)
		resolve(t, s, forecasting.Resolution{
			Outcomes: lt.File(t, "o.csv", historyHeader, outcomes[1+2*d], outcomes[2+2*d]), Resolver: "rita",
		})
		kit.Advance(t, s, day/2)
	}
	dataset, _, err := records.Load(lt.File(t, "f.jsonl", forecasts...), lt.File(t, "o.csv", outcomes...), plain)
	kit.Check(t, err)
	locked, err := study.Query(s, forecasting.PlanOf)
	kit.Check(t, err)
	want, rows := forecast.Fit(dataset, locked.Settings()), stored[storage.Baseline](t, s)
	equal(t, len(rows), 2*days)
	equal(t, slices.Contains(want.Admitted, true), true)
	for _, row := range rows {
		var r1, r2 []float64
		kit.Check(t, json.Unmarshal([]byte(row.R1), &r1))
		kit.Check(t, json.Unmarshal([]byte(row.R2), &r2))
		at := want.Offset[row.Task-1]
		equal(t, fmt.Sprint(r1, r2, row.Admitted), fmt.Sprint(want.R1[at:at+2], want.R2[at:at+2], want.Admitted[row.Task-1]))
	}
}

func filesHolding(t *testing.T, s *study.Study, text string) (names []string) {
	folder := os.DirFS(filepath.Dir(s.Path()))
	kit.Check(t, fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(folder, path)
		if bytes.Contains(data, []byte(text)) {
			names = append(names, path)
		}
		return err
	}))
	return names
}

func TestWithdrawalLeavesNoTraceAndMovesNoBaseline(t *testing.T) {
	const marker = "zq-marker"
	var frozen []string
	for _, withdraws := range []bool{false, true} {
		s := lt.Rehearsal(t, lt.Plan, marker, "bob")
		_, err := forecasting.Enrol(s, "",
			lt.File(t, "h.csv", historyHeader, marker+"-past,"+marker+",priority,"+lt.At(-day)+",displaced"), plain)
		kit.Check(t, err)
		lt.Issue(t, s, lt.Task(marker+"-task", marker, "priority", 0, day), lt.Task("b", "bob", "priority", 2*day, 4*day))
		_, err = seal(t, s, with(forecastOf("on", marker+"-task", 0.5), `"why":"`+strings.Repeat(marker, 900)+`"`),
			forecastOf("on", "b", 0.5))
		kit.Check(t, err)
		kit.Advance(t, s, day)
		resolve(t, s, forecasting.Resolution{
			Events: events(t, marker+","+lt.At(time.Hour)+",displaced,"+marker+","+marker),
			Gaps:   lt.File(t, "g.csv", "participant_id,start,end,reason", marker+","+lt.At(-day)+","+lt.At(0)+","+marker),
		})
		kit.Advance(t, s, 2*day)
		if withdraws {
			kit.Check(t, os.MkdirAll(storage.BackupFolder(s.Path()), 0o700))
			kit.Check(t, s.Backup(filepath.Join(storage.BackupFolder(s.Path()), "old.study")))
			equal(t, len(filesHolding(t, s, marker)) >= 2, true)
			pseudonym := stored[storage.Target](t, s)[0].Target
			erased, err := forecasting.ProposeWithdrawal(s, marker, false).Commit()
			kit.Check(t, err)
			equal(t, [3]int{erased.Rows, erased.Tasks, erased.OutcomesKnown}, [3]int{10, 1, 1})
			equal(t, fmt.Sprint(filesHolding(t, s, marker), filesHolding(t, s, pseudonym)), "[] []")
			_, err = forecasting.ProposeWithdrawal(s, marker, false).Commit()
			kit.Refused(t, err, refuse.Missing)
		}
		kit.Advance(t, s, day)
		resolve(t, s, forecasting.Resolution{})
		lt.Verified(t, s)
		rows := stored[storage.Baseline](t, s)
		frozen = append(frozen, rows[len(rows)-1].R1+rows[len(rows)-1].R2)
		board, err := forecasting.Score(s, scoreboard.Supplied{}, nil)
		kit.Check(t, err)
		equal(t, len(board.Withdrawals) == 1, withdraws)
	}
	equal(t, frozen[1], frozen[0])
}

func TestAPreviewNamesWhoWouldGetTheDefaultAndStoresNothing(t *testing.T) {
	s := lt.Rehearsal(t, lt.Plan, "ann", "bob")
	lt.Issue(t, s, lt.Task("a", "ann", "obligation", 0, day), lt.Task("b", "bob", "obligation", 0, day))
	kit.Advance(t, s, 2*day)
	r := forecasting.Resolution{Events: events(t, "ann,"+lt.At(time.Hour)+",engaged,,"), Complete: true}
	proposal, err := forecasting.ProposeResolve(s, r, plain)
	kit.Check(t, err)
	preview, err := proposal.Try()
	kit.Check(t, err)
	equal(t, len(stored[storage.Outcome](t, s))+len(stored[storage.Event](t, s)), 0)
	if preview.Defaulted != 1 || len(preview.Warnings) != 1 || !strings.HasSuffix(preview.Warnings[0], "of bob") {
		t.Errorf("the preview is %+v", preview)
	}
	if real := resolve(t, s, r); !slices.Equal(real.Stored, preview.Stored) {
		t.Errorf("the preview said %v, and %v was stored", preview.Stored, real.Stored)
	}
}
