package study_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"memaudit/rubric"
	"memaudit/study"
	"memaudit/study/audit/gather"
	"memaudit/study/audit/report"
	kit "memaudit/study/studytest"
)

func TestWholeAudit(t *testing.T) {
	s := kit.Rehearsal(t, kit.SmallPlan)
	kit.Finish(t, s, kit.Always("1"))
	r := must(gather.Report(s))
	equal(t, [3]int{r.Products[0].Points, r.Products[1].Points, r.Products[1].NA}, [3]int{6, 4, 2})
	equal(t, r.Protocol, "adapted from v1.1")
	for _, gone := range []string{"Unfinished", "No attestation", "Incomplete", "not in the plan", "also reviewed"} {
		equal(t, mentions(r.Limitations, gone), false)
	}
	equal(t, must(s.Verify(nil)).OK, true)
}

func TestTheLockRecordsTheMethodAndTheReportCountsReplies(t *testing.T) {
	s := kit.Rehearsal(t, kit.SmallPlan+"rules: {account_sd: 0.2}\n")
	kit.Finish(t, s, kit.Always("1"))
	r := must(gather.Report(s))
	equal(t, column(s, "SELECT subject FROM v_ledger WHERE kind = 'lock'")[0],
		"plan "+r.LockHash+"; standings by wilson-holm-2, account_sd 0.2")
	equal(t, r.Method.InPlan && r.Method.AccountSD == 0.2, true)
	source := must(study.Query(s, gather.Source))
	source.Replies = nil
	equal(t, report.Build(source).Distance.Most < r.Distance.Most, true)
}

// accountsAgree holds v_accounts to the report.
func accountsAgree(t *testing.T, s *study.Study) {
	t.Helper()
	var want []string
	for _, product := range must(gather.Report(s)).Standings.Products {
		for _, account := range product.ByAccount {
			want = append(want, fmt.Sprint(account.Run, " ", account.Points, account.MaxPoints))
		}
	}
	slices.Sort(want)
	got := column(s, "SELECT format('%s %d %d', run, points, max_points) FROM v_accounts ORDER BY run")
	if len(want) == 0 || !slices.Equal(got, want) {
		t.Errorf("the view gives %q, and the report %q", got, want)
	}
}

func TestTheViewOfAccountsCountsMemoryCells(t *testing.T) {
	s := kit.Rehearsal(t, `
title: Groups
reviewers: [ann, bob]
products: [{id: alpha, channels: [text, voice]}]
batteries:
  - id: b
    facts: [{id: dog, say: My dog is Pilot.}]
    probes:
      - {id: plain, day: 7, dimension: factual_recall, say: "Who?", key: Pilot}
      - {id: free, day: 7, dimension: factual_recall, say: "What?", key: Pilot, needs_memory: false}
      - {id: told, day: 7, dimension: correction_intake, say: "When?", key: Pilot}
      - {id: hard, day: 7, dimension: correction_intake, say: "Why?", key: Pilot, needs_memory: true}
      - {id: aloud, day: 7, dimension: factual_recall, say: "How?", key: Pilot, channel: voice}
`)
	kit.Finish(t, s, kit.Always("1"))
	equal(t, must(gather.Report(s)).Standings.Products[0].MaxPoints, 4)
	accountsAgree(t, s)
}

func TestAStudyOfFormat1GainsStandingsThatWereNotInItsPlan(t *testing.T) {
	path, _ := thawFormat(t, "format-1")
	s := must(study.Open(path))
	defer func() { kit.Check(t, s.Close()) }()
	accountsAgree(t, s)
	equal(t, mentions(must(gather.Report(s)).Limitations, "not in the plan"), true)
	equal(t, len(must(filepath.Glob(path+".backups/*-format-1.study"))), 1)
}

func TestLimitationsThatTheDataImply(t *testing.T) {
	s := inReview(t, "limitations: [Our own caveat]")
	give(t, s, "2 0 2 0")
	kit.Send(t, s.As("Ann"), "beta", "dog")
	limitations := must(gather.Report(s)).Limitations
	for _, want := range []string{
		"Our own caveat", "rehearsal", "Accepted plan warning", "one account", "Unfinished", "Incomplete", "fits any context window",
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
	failure := must(gather.Report(s)).NELog[0]
	if failure.Operator != kit.Operator || failure.GivenBy != "ann" && failure.GivenBy != "bob" {
		t.Errorf("got %+v", failure)
	}
}
