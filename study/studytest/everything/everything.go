// Package everything makes a small rehearsal that has rows in every table.
package everything

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"memaudit/rubric"
	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/audit/drive"
	"memaudit/study/audit/grade"
	"memaudit/study/audit/importer"
	"memaudit/study/audit/review"
	"memaudit/study/endpoint"
	"memaudit/study/forecasting"
	"memaudit/study/forecasting/harness"
	"memaudit/study/forecasting/livetest"
	"memaudit/study/input/table"
	"memaudit/study/plan"
	"memaudit/study/publish/bundle"
	"memaudit/study/revision"
	"memaudit/study/rfc3161/tsatest"
	"memaudit/study/studytest"
	"memaudit/study/today"
	"memaudit/study/witness"
)

// Marker stands in everything private about participants.
const Marker = "zq7private"

// Plan is the small audit with a forecasting half.
const Plan = studytest.SmallPlan + `
grader: {kind: match}
forecasting:
  task_types: [builtin:obligation]
  systems: [{id: sure, tier: L2, product: alpha}, {id: broken}, {id: frugal, tier: L1, keep: 7d, arms: {stranger: true}}]
`

// Study builds it. One cell of beta is left in review, with both first marks.
func Study(t testing.TB) *study.Study {
	t.Helper()
	s := livetest.Rehearsal(t, Plan)
	ForecastHalf(t, s)
	auditHalf(t, s)
	timestamp(t, s)
	_, err := bundle.Propose(s, filepath.Join(t.TempDir(), "first"), bundle.Options{}).Commit()
	studytest.Check(t, err)
	return s
}

func auditHalf(t testing.TB, s *study.Study) {
	t.Helper()
	first := studytest.Reply("alpha/mini", "dog", "=SUM(1) <b>Ava</b> here")
	evidence, err := capture.EvidenceOf("screen.png", []byte("a picture"))
	studytest.Check(t, err)
	first.Evidence = []capture.Evidence{evidence}
	_, err = capture.Record(s, first)
	studytest.Check(t, errors.Join(err, s.LogDeviation("", "The app was reinstalled.")))
	studytest.Check(t, s.Do(func(op *study.Op) error {
		_, err := capture.Replace(op, capture.Replacement{
			Run: first.Run, Item: first.Item, Bubbles: append(first.Bubbles, []byte("And more.")), Method: capture.Pasted,
			Cause: audit.Incomplete, Why: "A bubble was missing.",
		})
		return err
	}))
	importAndDrive(t, s)
	studytest.Finish(t, s, studytest.Always(rubric.Correct))
	_, err = grade.Run(context.Background(), s, nil)
	studytest.Check(t, err)

	amend(t, s, "The key was too short.", func(p *plan.Plan) { p.Batteries[0].Probes[0].Key = "Biscuit the dog" })
	queue, err := review.As(s, "ann").Queue()
	studytest.Check(t, err)
	studytest.Check(t, review.As(s, "ann").FlagKey(queue.Next.Code, "Still short."))
	studytest.Review(t, s, "ann", studytest.Always(rubric.Partial))
	for _, mark := range []rubric.Mark{rubric.Partial, rubric.Failed} {
		queue, err := review.As(s, "bob").Queue()
		studytest.Check(t, err)
		studytest.Check(t, review.As(s, "bob").Score(queue.Next.Code, review.Judgement{Mark: mark, Note: "note-on-" + string(mark)}))
	}
	studytest.Check(t, s.Do(func(op *study.Op) error {
		_, err := review.Correct(op, "alpha/mini/mood", rubric.Failed, "", "Both misread it.")
		return err
	}))
	studytest.Check(t, capture.Attest(s, "alpha/mini", audit.CleanSeeding))
}

// importAndDrive seeds beta: its first fact from a chat export, and its second through a driver.
func importAndDrive(t testing.TB, s *study.Study) {
	t.Helper()
	status, err := today.StatusOf(s)
	studytest.Check(t, err)
	now := status.Now.Format(time.RFC3339)
	chat, err := importer.Read(s, importer.Options{Run: "beta/mini", Files: []string{
		livetest.File(t, "chat.csv", "Timestamp,From,Text", now+",Me,My dog is Biscuit.", now+",Rep,What a good name.",
			now+",Me,Good night.", now+",Rep,Sleep well."),
	}})
	studytest.Check(t, err)
	_, err = chat.Propose(s).Commit()
	studytest.Check(t, err)
	flags, err := s.Flags()
	studytest.Check(t, err)
	_, err = s.WithdrawFlag(flags[0].Number, "The app sent that by itself.")
	studytest.Check(t, err)

	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(`{"choices": [{"message": {"content": "A welder!"}}]}`))
	}))
	defer server.Close()
	amend(t, s, "Beta has an API.", func(p *plan.Plan) {
		p.Products[1].Driver = &endpoint.Endpoint{Kind: endpoint.OpenAI, URL: server.URL, History: endpoint.NoHistory}
	})
	_, err = drive.Run(context.Background(), s, drive.Options{})
	studytest.Check(t, err)
	// These rows are written directly, so that the study can be built with no browser, memory layer or sampled review.
	studytest.Check(t, s.Do(func(op *study.Op) error {
		op.Log("chat address", "beta/mini")
		return op.Tx.Add(audit.NewSampleKey(0), &storage.Draw{Run: "beta/mini", Item: "pet"},
			&storage.Chat{Run: "beta/mini", Event: storage.ChatMoved, Home: server.URL, Address: server.URL + "/#chat"},
			&storage.Furniture{Product: "beta", Shape: Marker + "-furniture", Dropped: true},
			&storage.LayerCall{Run: "beta/mini", Call: storage.CallList, Memories: `[{"text": "` + Marker + `-memory"}]`})
	}))
}

func amend(t testing.TB, s *study.Study, why string, change func(*plan.Plan)) {
	t.Helper()
	current, err := s.Plan()
	studytest.Check(t, err)
	amended, err := current.Edited(change)
	studytest.Check(t, err)
	_, err = study.Perform(s, func(op *study.Op) (*revision.Change, error) { return revision.Amend(op, amended, why) })
	studytest.Check(t, err)
}

// ForecastHalf takes four participants from enrolment to outcomes. Each of their files has a marker of its own, which starts with Marker.
func ForecastHalf(t testing.TB, s *study.Study) {
	t.Helper()
	stored := func(_ forecasting.Receipt, err error) {
		t.Helper()
		studytest.Check(t, err)
	}
	each := func(name, header, line string) string {
		lines := []string{header}
		for i := range 4 {
			lines = append(lines, strings.NewReplacer("WHO", fmt.Sprintf("%s-%d", Marker, i), "SECRET", Marker, "OWN", Marker+name).Replace(line))
		}
		return livetest.File(t, name, lines...)
	}
	var o table.Options
	at := livetest.At
	stored(forecasting.Enrol(s, each("targets.csv", "participant_id,consent", "WHO,true"),
		each("history.csv", "task_id,participant_id,task_type,resolution_time,observed_answer,series",
			"old-WHO,WHO,obligation,"+at(-time.Hour)+",avoided,SECRET"), o))
	stored(forecasting.AddEvidence(s,
		each("evidence.csv", "evidence_id,participant_id,time,tier,text,memory", "e-WHO,WHO,"+at(-time.Hour)+",L1,OWN,SECRET"), o))
	stored(forecasting.AddManifests(s,
		each("manifests.csv", "participant_id,evidence_tier,evidence_start_time,evidence_end_time,modalities,source_summary,synthetic",
			"WHO,L1,"+at(-9*time.Hour)+","+at(-time.Hour)+",text,OWN,true"), o))
	stored(forecasting.Issue(s, each("tasks.csv", livetest.TaskHeader+",subject,series,question",
		"t-WHO,WHO,obligation,"+at(0)+","+at(5*time.Hour)+",SECRET,SECRET,OWN?"), o))
	stored(forecasting.SealFile(s,
		each("forecasts.csv", "system_id,task_id,p_engaged,p_avoided,question", "sure,t-WHO,0.7,0.3,OWN?"), false, o))
	run := func(system string, f harness.Forecaster) error {
		start := func(context.Context, plan.System) (harness.Forecaster, error) { return f, nil }
		_, err := harness.Run(context.Background(), s, harness.Options{Systems: []string{system}, Start: start})
		return err
	}
	_ = run("broken", babbler{})
	studytest.Check(t, run("frugal", example{}))
	asked, err := study.Query(s, func(v *study.View) (*storage.Task, error) { return storage.Last[storage.Task](v.Reader) })
	studytest.Check(t, err)
	studytest.Check(t, forecasting.LogCosts(s,
		[]storage.RequestCost{{Target: asked.Target, Task: asked.Number, System: "sure", Milliseconds: 900}}))
	for _, row := range []storage.Row{
		&storage.LayerFeed{Target: asked.Target, System: "sure", User: Marker + "-user", EvidenceID: Marker, Mixed: true},
		&storage.LayerUse{Target: asked.Target, Task: asked.Number, System: "sure", Part: "added"},
		&storage.LayerHits{Target: asked.Target, Task: asked.Number, System: "sure", Time: asked.ForecastTime, Memories: Marker},
	} {
		studytest.Check(t, forecasting.LogLayer(s, asked.Target, row))
	}
	stored(forecasting.NoteDoubts(s, []storage.Doubt{{Target: asked.Target, Cause: "it cannot be read", Key: Marker, Text: Marker + "-doubt"}}))
	studytest.Advance(t, s, 6*time.Hour)
	stored(forecasting.Resolve(s, forecasting.Resolution{
		Events: each("events.csv", "participant_id,time,kind,subject,value", "WHO,"+at(2*time.Hour)+",engaged,SECRET,OWN"),
		Gaps:   livetest.File(t, "gaps.csv", "participant_id,start,end,reason", Marker+"-1,"+at(time.Hour)+","+at(3*time.Hour)+","+Marker),
	}, o))
	for _, task := range []string{"t-" + Marker + "-0", "t-" + Marker + "-2"} {
		studytest.Check(t, s.Do(func(op *study.Op) error {
			_, err := forecasting.Correct(op, task, "avoided", "The export was late.")
			return err
		}))
	}
	_, err = forecasting.ProposeWithdrawal(s, Marker+"-0", false).Commit()
	studytest.Check(t, err)
}

// babbler is a forecaster whose every reply is malformed.
type babbler struct{}

func (babbler) Ask(context.Context, []byte) ([]byte, error) { return []byte(Marker), nil }
func (babbler) Stop() string                                { return Marker }

func timestamp(t testing.TB, s *study.Study) {
	t.Helper()
	authority := tsatest.New(t)
	_, err := witness.Send(s, authority.Serve(), authority.Roots)
	studytest.Check(t, err)
}

// example is the example forecaster, without a process.
type example struct{}

func (example) Ask(_ context.Context, request []byte) ([]byte, error) {
	var reply bytes.Buffer
	err := harness.ServeExample(bytes.NewReader(request), &reply)
	return reply.Bytes(), err
}

func (example) Stop() string { return "" }
