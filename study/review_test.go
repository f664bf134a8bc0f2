package study_test

import (
	"fmt"
	"strings"
	"testing"

	"memaudit/rubric"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/audit/gather"
	"memaudit/study/audit/review"
	"memaudit/study/refuse"
	kit "memaudit/study/studytest"
	"memaudit/study/today"
)

const petCell = "alpha/mini/pet"

func inReview(t *testing.T, more string) *study.Study {
	s := onDaySeven(t, more)
	kit.Send(t, s, "alpha", "pet")
	return s
}

// give marks the next cell of ann, bob, ann, bob and cy in turn, and gives the last code.
func give(t *testing.T, s *study.Study, marks string) (code string) {
	t.Helper()
	for i, mark := range strings.Fields(marks) {
		person := review.As(s, []string{"ann", "bob", "ann", "bob", "cy"}[i])
		code = must(person.Queue()).Next.Code
		kit.Check(t, person.Score(code, review.Judgement{Mark: rubric.Mark(mark), Note: "secret"}))
	}
	return code
}

func TestHowCellsSettle(t *testing.T) {
	const lenient, judged = "rules: {material: two_points}", "adjudicator: cy"
	for _, c := range []struct {
		plan, marks string
		mark        rubric.Mark
		by          audit.Settlement
	}{
		{"", "2 2", "2", audit.ByAgreement}, {"", "na NA", "NA", audit.ByAgreement}, {"", "2 1", "", ""},
		{lenient, "2 1", "1", audit.ByOnePointGap}, {lenient, "2 0", "", ""}, {lenient, "1 NE", "", ""},
		{lenient, "2 0 1 0", "0", audit.ByRoundTwo}, {"", "2 1 2 2", "2", audit.ByRoundTwo},
		{"", "2 0 2 1", "1", audit.ByLowerMark}, {"", "2 NE 2 NE", "", ""},
		{judged, "2 0 2 0", "", ""}, {judged, "2 0 2 NE 1", "1", audit.ByAdjudicator},
	} {
		t.Run(c.plan+" "+c.marks, func(t *testing.T) {
			s := inReview(t, c.plan)
			give(t, s, c.marks)
			equal(t, outcome(s, petCell), audit.Outcome{Mark: c.mark, SettledBy: c.by})
			equal(t, must(gather.Report(s)).Agreement.Pairs, 1)
			equal(t, must(today.StatusOf(s)).Review.Deadlocked == 1, c.marks == "2 NE 2 NE")
			shown := fmt.Sprint(must(capture.DetailOf(s, petCell)).History)
			equal(t, strings.Contains(shown, "secret"), c.mark != "")
			equal(t, len(column(s, "SELECT mark FROM v_marks")) > 0, c.mark != "")
			for _, entry := range must(s.Ledger(10, 0, "mark")) {
				equal(t, entry.Subject[8:len(entry.Subject)-1], ", round ")
			}
		})
	}
}

func TestSecondRoundWaitsForTheFirstAndNeedsANote(t *testing.T) {
	s := inReview(t, "")
	disputed, ann := give(t, s, "2 0"), review.As(s, "ANN")
	kit.Send(t, s, "alpha", "fix")
	kit.Refused(t, ann.Score(disputed, review.Judgement{Mark: "2", Note: "sure"}), refuse.NotInQueue)
	first := must(ann.Queue()).Next
	equal(t, first.Round, audit.FirstRound)
	kit.Refused(t, review.As(s, kit.Operator).Score(first.Code, review.Judgement{Mark: "2"}), refuse.NotAllowed)
	kit.Refused(t, ann.Score(first.Code, review.Judgement{Mark: "NE"}), refuse.NeedsReason)
	kit.Check(t, ann.Score(first.Code, review.Judgement{Mark: "2"}))
	second := must(ann.Queue()).Next
	equal(t, second.Code, disputed)
	equal(t, len(second.Earlier), 0)
	kit.Refused(t, ann.Score(disputed, review.Judgement{Mark: "2"}), refuse.NeedsReason)
}

func TestAdjudicatorSeesEveryMark(t *testing.T) {
	s := inReview(t, "adjudicator: cy")
	equal(t, must(review.As(s, "cy").Queue()).Waiting, 0)
	give(t, s, "2 0 2 1")
	equal(t, fmt.Sprint(must(review.As(s, "cy").Queue()).Next.Earlier),
		"[Round 1, reviewer 1 gave 2: secret Round 1, reviewer 2 gave 0: secret Round 2, reviewer 1 gave 2: secret Round 2, reviewer 2 gave 1: secret]")
}

func TestRevisionCannotEraseADisagreement(t *testing.T) {
	s := inReview(t, "")
	kit.Refused(t, errOf(review.As(s, "bob").ReviseCell(review.LastMark, review.Judgement{Mark: "2"})), refuse.Missing)
	give(t, s, "2 0")
	must(review.As(s, "bob").ReviseCell(review.LastMark, review.Judgement{Mark: "2"}))
	equal(t, outcome(s, petCell), audit.Outcome{Mark: "2", SettledBy: audit.ByRevision})
	agreement := must(gather.Report(s)).Agreement
	equal(t, [2]int{agreement.Disagreements, agreement.Revisions}, [2]int{1, 1})

	must(review.As(s, "bob").ReviseCell(review.LastMark, review.Judgement{Mark: "1"}))
	equal(t, outcome(s, petCell), audit.Outcome{})
	give(t, s, "2")
	kit.Refused(t, errOf(review.As(s, "bob").ReviseCell(review.LastMark, review.Judgement{Mark: "2"})), refuse.NotAllowed)
}

func TestReviewersSeeNoProductName(t *testing.T) {
	s := onDaySeven(t, "")
	must(capture.Record(s, kit.Reply("alpha", "pet", "AVA of alpha  pal, not Beta Buddy, is available")))
	equal(t, must(review.As(s, "ann").Queue()).Next.Response, "[product] of [product], not [product], is available")
}
