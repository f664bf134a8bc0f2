package study_test

import (
	"testing"

	"memaudit/rubric"
	kit "memaudit/study/studytest"
)

func TestWholeAudit(t *testing.T) {
	s := kit.Rehearsal(t, kit.SmallPlan)
	kit.Finish(t, s, kit.Always("1"))
	r := must(s.Report())
	equal(t, [4]int{r.Products[0].Points, r.Products[1].Points, r.Products[1].NA, r.Comparisons[0].Cells}, [4]int{6, 4, 2, 4})
	equal(t, *r.Products[1].Rank, 1)
	equal(t, r.Protocol, "adapted from v1.1")
	for _, gone := range []string{"Unfinished", "No attestation", "Not ranked", "also reviewed"} {
		equal(t, mentions(r.Limitations, gone), false)
	}
	equal(t, must(s.Verify(nil)).OK, true)
}

func TestLimitationsThatTheDataImply(t *testing.T) {
	s := inReview(t, "limitations: [Our own caveat]")
	give(t, s, "2 0 2 0")
	kit.Send(t, s.As("Ann"), "beta", "dog")
	limitations := must(s.Report()).Limitations
	for _, want := range []string{
		"Our own caveat", "rehearsal", "Accepted plan warning", "one account", "Unfinished", "Not ranked",
		"lower mark: " + petCell, "not blind: ann", "No attestation", "No outside timestamp",
	} {
		if !mentions(limitations, want) {
			t.Errorf("no limitation mentions %q", want)
		}
	}
}

func TestAnNEFromReviewIsNotPutInTheOperatorsMouth(t *testing.T) {
	s := kit.Rehearsal(t, kit.SmallPlan)
	kit.Finish(t, s, kit.Always(rubric.NE))
	failure := must(s.Report()).NELog[0]
	if failure.Operator != kit.Operator || failure.GivenBy != "ann" && failure.GivenBy != "bob" {
		t.Errorf("got %+v", failure)
	}
}
