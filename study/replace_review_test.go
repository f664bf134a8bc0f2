package study_test

import (
	"strings"
	"testing"
	"time"

	"memaudit/rubric"
	"memaudit/study"
	"memaudit/study/audit/gather"
	"memaudit/study/audit/review"
	kit "memaudit/study/studytest"
)

func bothGive(t *testing.T, s *study.Study, judgement review.Judgement) {
	t.Helper()
	for _, name := range []string{"ann", "bob"} {
		work := review.As(s, name)
		kit.Check(t, work.Score(must(work.Queue()).Next.Code, judgement))
	}
}

func TestOwnMarksLeaveOutThoseSetAside(t *testing.T) {
	s := onDaySeven(t, "")
	kit.Send(t, s, "alpha", "pet", "fix")
	kit.Review(t, s, "ann", kit.Always(rubric.Failed))
	ann := review.As(s, "ann")
	equal(t, len(must(ann.Marks())), 2)
	must(replaceAlpha(s, "pet", "Biscuit!", time.Time{}))
	marks := must(ann.Marks())
	equal(t, len(marks), 1)
	equal(t, marks[0].Response, "A reply to fix")
}

func TestFlagsOnAReplacedTextDoNotCount(t *testing.T) {
	s := onDaySeven(t, "")
	kit.Send(t, s, "alpha", "pet")
	flagged := func() [2]int {
		alpha := must(gather.Report(s)).Products[0]
		return [2]int{*alpha.Invented, *alpha.GaveAway}
	}
	bothGive(t, s, review.Judgement{Mark: rubric.Failed, Invented: true, GaveAway: true})
	equal(t, flagged(), [2]int{1, 1})
	must(replaceAlpha(s, "pet", "I forget.", time.Time{}))
	equal(t, len(column(s, "SELECT invented FROM v_invented WHERE invented = 1")), 0)
	bothGive(t, s, review.Judgement{Mark: rubric.Failed})
	equal(t, flagged(), [2]int{0, 0})
	exportVerified(t, s)
}

func TestTheOriginalIsTheTextInForce(t *testing.T) {
	s := onDaySeven(t, "")
	kit.Send(t, s, "alpha", "pet")
	must(replaceAlpha(s, "pet", "Ava knows: Biscuit!", time.Time{}))
	code := must(review.As(s, "ann").Queue()).Next.Code
	original := must(study.Query(s, func(v *study.View) (review.Original, error) { return review.OriginalOf(v, code) }))
	equal(t, original.Response, "Ava knows: Biscuit!")
}

func TestTheMarksViewStaysBlindAfterAReplacement(t *testing.T) {
	s := onDaySeven(t, "")
	kit.Send(t, s, "alpha", "pet")
	shown := func() string { return strings.Join(column(s, "SELECT mark FROM v_marks"), "|") }
	bothGive(t, s, review.Judgement{Mark: rubric.Failed})
	equal(t, shown(), "0|0")
	must(replaceAlpha(s, "pet", "Biscuit!", time.Time{}))
	kit.Review(t, s, "ann", kit.Always(rubric.Correct))
	equal(t, shown(), "")
	kit.Review(t, s, "bob", kit.Always(rubric.Correct))
	equal(t, shown(), "2|2")
}
