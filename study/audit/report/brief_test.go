package report

import (
	"fmt"
	"strings"
	"testing"

	"memaudit/study/plan"
)

func TestTheBriefClaimsOnlyWhatTheStandingsDo(t *testing.T) {
	const all, most, none = "22 22 22 22 22", "22 22 22 22 11", "00 00 00 00 00"
	two := func(personas int, scripts ...string) Source {
		return played(drawnPlan(personas, "Beta", "Gamma"), scripts...)
	}
	controlled := drawnPlan(4, "Beta", "Gamma", "Oracle")
	controlled.Products[2].Control = plan.Ceiling
	rehearsal, screening := Build(two(4, all, none)), Build(two(4, all, none))
	rehearsal.Rehearsal, screening.Screening = true, true
	for name, c := range map[string]struct {
		report                *Report
		headline, says, never string
	}{
		"a lead": {Build(two(4, none, all)), "Gamma recalled more than Beta within one chat", "Gamma is ahead of Beta.", "Unfinished"},
		"a lead over all": {
			Build(played(drawnPlan(4, "Beta", "Gamma", "Delta"), none, all, none)),
			"Gamma recalled most within one chat, of the 3 products compared", "Beta and Delta cannot be told apart", "Beta is ahead",
		},
		"a lead over some": {
			Build(contested()), "Some products recalled more than others within one chat, but none was shown to lead them all",
			"Alpha is ahead of Gamma.", "recalled most",
		},
		"no lead":     {Build(two(2, all, most)), "This study cannot tell the products apart", "may still differ", "is ahead"},
		"one account": {Build(two(1, all, none)), "With one account each, no product can be called ahead", "only the one account", "95%"},
		"one product": {Build(clean()), "Alpha was tested without a rival", "memory past day 30", "is ahead"},
		"incomplete": {
			Build(two(4, "22 22 x 22 x", "00 11 22 22 22")), "This study cannot tell the products apart",
			"Beta is incomplete: only 8 of its 16", "is ahead",
		},
		"controls": {
			Build(played(controlled, most, none, all)), "Beta recalled more than Gamma within one chat",
			"“Oracle” is no rival, but a yardstick for the top", "Oracle is ahead",
		},
		"unfinished": {
			Build(two(2, "22", "")), "So far: Too few answers were marked to compare the products", "Unfinished: no mark yet", "is ahead",
		},
		"just locked": {Build(two(2, "", "")), "There is no memory score to report", "Nothing can be concluded", "95%"},
		"rehearsal":   {rehearsal, "Beta recalled more than Gamma within one chat", "these are not findings", "simulated"},
		"screening":   {screening, "Machine marks alone put no product ahead", "machine-marked, not protocol v1.1", "Two reviewers"},
	} {
		brief := c.report.Brief()
		said := fmt.Sprint(brief, c.report.MethodInBrief()[:3])
		if brief.Headline != c.headline || !strings.Contains(said, c.says) || strings.Contains(said, c.never) {
			t.Errorf("%s: %s", name, said)
		}
	}
}
