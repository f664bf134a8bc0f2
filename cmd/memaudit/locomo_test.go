package main

import (
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"memaudit/rubric"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/audit/review"
	"memaudit/study/studytest"
)

// recordedAnswer is a real model's response with three model-labelled marks.
type recordedAnswer struct {
	Run      string      `json:"run"`
	Item     string      `json:"item"`
	Prompt   string      `json:"prompt"`
	Response string      `json:"response"`
	Judge1   rubric.Mark `json:"judge1"`
	Judge2   rubric.Mark `json:"judge2"`
	Judge3   rubric.Mark `json:"judge3"`
}

func TestLoCoMoAuditGivesTheIndependentResult(t *testing.T) {
	t.Parallel()
	data := outsideData(t, "locomo-audit")
	var answers []recordedAnswer
	for line := range strings.Lines(readFile(t, data, "responses.jsonl")) {
		answers = append(answers, decode[recordedAnswer](t, line))
	}
	f := newFolder(t)
	f.ok("new", "locomo.study", "--plan", filepath.Join(data, "plan.yaml"), "--rehearsal")
	f.ok("lock", "--yes")
	// A process for each of its thousands of steps would take minutes.
	s, err := study.Open(filepath.Join(f.dir, "locomo.study"))
	must(t, err)
	for _, days := range []time.Duration{7, 7, 16} {
		sendWhatIsDue(t, s, answers)
		studytest.Advance(t, s, days*studytest.Day)
	}
	sendWhatIsDue(t, s, answers)
	// The second judge's last first-round mark opens round 2, so the first returns once.
	for _, judge := range []string{"judge1", "judge2", "judge1", "judge3"} {
		// A blind reviewer knows a cell only by its prompt and response.
		studytest.Review(t, s, judge, func(cell *review.Blinded) rubric.Mark {
			answer := find(t, answers, func(a recordedAnswer) bool { return a.Prompt == cell.Prompt && a.Response == cell.Response })
			return map[string]rubric.Mark{"judge1": answer.Judge1, "judge2": answer.Judge2, "judge3": answer.Judge3}[judge]
		})
	}
	must(t, s.Close())
	f.ok("verify")
	compareReports(t, ask[reportJSON](f, "report"), decode[reportJSON](t, readFile(t, data, "expected.json")))
}

func sendWhatIsDue(t *testing.T, s *study.Study, answers []recordedAnswer) {
	for {
		next, err := capture.NextOf(s, "")
		must(t, err)
		if next.Item == nil {
			return
		}
		response := "Noted."
		if next.Kind == audit.Probe {
			response = find(t, answers, func(a recordedAnswer) bool { return a.Run == *next.Run && a.Item == *next.Item && a.Prompt == next.Say }).Response
		}
		_, err = capture.Record(s, studytest.Reply(*next.Run, *next.Item, response))
		must(t, err)
	}
}

func find(t *testing.T, answers []recordedAnswer, matches func(recordedAnswer) bool) recordedAnswer {
	t.Helper()
	at := slices.IndexFunc(answers, matches)
	if at < 0 {
		t.Fatal("no recorded answer matches what the program showed")
	}
	return answers[at]
}

func compareReports(t *testing.T, got, want reportJSON) {
	t.Helper()
	near := func(a, b float64) bool { return math.Abs(a-b) <= 1e-6 }
	sameProduct := func(a, b productJSON) bool { return a.tallyJSON == b.tallyJSON && near(a.Percent, b.Percent) }
	if len(want.Products) == 0 || !slices.EqualFunc(got.Products, want.Products, sameProduct) {
		t.Errorf("products:\n got %+v\nwant %+v", got.Products, want.Products)
	}
	figures := func(a agreementJSON) []float64 {
		return []float64{a.Exact, a.Kappa, a.KappaLinear, a.KappaQuadratic, a.AlphaOrdinal}
	}
	if got.Agreement.pairCountsJSON != want.Agreement.pairCountsJSON ||
		!slices.EqualFunc(figures(got.Agreement), figures(want.Agreement), near) {
		t.Errorf("agreement:\n got %+v\nwant %+v", got.Agreement, want.Agreement)
	}
}
