package main

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// recordedAnswer is a real model's response with three model-labelled marks.
type recordedAnswer struct {
	Run      string `json:"run"`
	Item     string `json:"item"`
	Prompt   string `json:"prompt"`
	Response string `json:"response"`
	Judge1   string `json:"judge1"`
	Judge2   string `json:"judge2"`
	Judge3   string `json:"judge3"`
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
	for _, days := range []int{7, 7, 16} {
		sendWhatIsDue(f, answers)
		f.ok("clock", "advance", fmt.Sprintf("%dd", days))
	}
	sendWhatIsDue(f, answers)
	// The second judge's last first-round mark opens round 2, so the first returns once.
	for _, judge := range []string{"judge1", "judge2", "judge1", "judge3"} {
		markQueue(f, judge, answers)
	}
	f.ok("verify")
	compareReports(t, ask[reportJSON](f, "report"), decode[reportJSON](t, readFile(t, data, "expected.json")))
}

func sendWhatIsDue(f folder, answers []recordedAnswer) {
	for next := ask[nextJSON](f, "next"); next.Item != nil; next = ask[nextJSON](f, "next") {
		response := "Noted."
		if next.Kind == "probe" {
			response = find(f.t, answers, func(a recordedAnswer) bool {
				return a.Run == next.Run && a.Item == *next.Item && a.Prompt == next.Say
			}).Response
		}
		f.record(next.Run, *next.Item, response)
	}
}

// markQueue knows a cell only by its prompt and response, as a blind reviewer does.
func markQueue(f folder, judge string, answers []recordedAnswer) {
	for {
		turn := ask[reviewJSON](f, "--as", judge, "review", "next")
		if turn.Code == nil {
			return
		}
		answer := find(f.t, answers, func(a recordedAnswer) bool { return a.Prompt == turn.Prompt && a.Response == turn.Response })
		marks := map[string]string{"judge1": answer.Judge1, "judge2": answer.Judge2, "judge3": answer.Judge3}
		f.ok("--as", judge, "review", "score", *turn.Code, marks[judge], "--note", "as recorded")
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
