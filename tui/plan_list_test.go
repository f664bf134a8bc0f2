package tui_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"memaudit/study/studytest"
	"memaudit/tui"
)

func TestASourcesFormKnowsTheAppAndShowsItsItems(t *testing.T) {
	t.Chdir(t.TempDir())
	studytest.Check(t, studytest.Draft(t, `
title: Pilot
timezone: Europe/Berlin
forecasting:
  task_types: [builtin:recurring_commitment]
  systems: [{id: mine, tier: L1}]
  sources: [{kind: todo, path: "inbox/{participant}/tasks.csv"}]
`, true).Backup("pilot.study"))
	studytest.Check(t, os.WriteFile("tasks.csv", []byte(`Task name,Status,Due
Renew the permit,Not started,"March 10, 2027"
Ring Bo,Erledigt,"March 9, 2027 2:00 PM (GMT+2)"
Oil the gate,Not started,"March 11, 2027"
Wash the car,Not started,"March 12, 2027"
Sort the attic,Not started,
Mend the fence,Not started,"March 13, 2027"
`), 0o600))
	enters := func(n int) string { return strings.Repeat(enter, n) }

	c := open(t, tui.Options{})
	c.see("Open pilot.study")
	c.do(enter, "[Today]")
	c.goTo("Plan")
	c.do("Gk"+enters(7), "to try it on")
	c.do("tasks.csv"+enter, "Read as Notion: 6 items", "10 Mar 2027", "9 Mar 2027 13:00 CET", "Mend the fence", "its status is not known")
	c.do(down+enter, "Which app writes it?")
	c.do(enters(7)+"Erledigt, Fertig"+enters(6), "Read as Notion", "13:00 CET  done")
	c.do(enter, "done: Erledigt, Fertig")
	c.quit()
	if got := storedForecasting(t).Sources[0]; !slices.Equal(got.Statuses.Done, []string{"Erledigt", "Fertig"}) || got.App != "" {
		t.Errorf("the source is %+v", got)
	}
}
