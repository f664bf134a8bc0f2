package tui_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/endpoint/layer"
	"memaudit/study/forecasting"
	"memaudit/study/forecasting/livetest"
	"memaudit/study/input/table"
	"memaudit/study/publish/bundle"
	"memaudit/study/studytest"
	"memaudit/tui"
)

const twoSystems = `
title: Pilot
forecasting:
  task_types: [builtin:priority]
  systems: [{id: ours}, {id: vendor}]
`

func TestASystemGetsItsSelfReportArmItsLayerAndItsStranger(t *testing.T) {
	t.Parallel()
	enters := func(n int) string { return strings.Repeat(enter, n) }
	s := studytest.Draft(t, twoSystems, true)
	c := openOn(t, s)
	c.goTo("Plan")
	c.do("G", "vendor", "none, so it can earn")
	c.do(enters(4)+down+enters(4)+"G "+enter, "It reads no self-report")
	c.do(esc, "what people say of themselves?")
	c.do(enter+down+enters(2), "Experiments on it")
	c.do(enters(9), "no-self-report")

	c.do("m"+down+down+enter+"http://127.0.0.1:9"+enters(2), "The budget")
	c.do(esc, "Does a store serve")
	c.do(enters(3)+ctrlU+"3"+enters(2), "Memory layer", "127.0.0.1:9")
	c.do("s", "None: it can earn", "vendor.stranger", "That of ours")
	c.do("G"+enter, "Stranger arm  ours.stranger")
	p := soundPlan(t, s)
	if vendor := p.Forecasting.Declared()[1]; !vendor.Arms.SelfReport || vendor.Layer == nil || p.Reader != nil ||
		p.Rules.Budget() != (layer.Budget{Items: 3, Bytes: 1000}) {
		t.Errorf("the system is %+v, with %v", vendor, p.Rules.Budget())
	}

	c.do("k"+enter+"2"+enters(4)+"j", "Stranger arm  ours2.stranger", "› System: vendor")
	c.do("kdy", "none, so it can earn")
	c.press("Gmg" + enter)
	c.gone("127.0.0.1:9")
	c.see("system_id")
	if p := soundPlan(t, s); p.Rules.Budget() != (layer.Budget{}) {
		t.Errorf("no layer is left, but %v is", p.Rules.Budget())
	}
}

// sealedByBoth has one open task, which both systems have sealed by hand.
func sealedByBoth(t *testing.T, planYAML string) *study.Study {
	t.Helper()
	s := livetest.Rehearsal(t, planYAML, "ann")
	livetest.Issue(t, s, livetest.Task("a", "ann", "priority", 0, studytest.Day))
	forecasts := livetest.File(t, "f.csv", "system_id,task_id,p_maintained,p_displaced", "ours,a,0.5,0.5", "vendor,a,0.5,0.5")
	_, err := forecasting.SealFile(s, forecasts, false, table.Options{})
	studytest.Check(t, err)
	return s
}

func TestAControlIsAwaitedOnlyIfThePlanAsksForIt(t *testing.T) {
	t.Parallel()
	c := openOn(t, sealedByBoth(t, twoSystems))
	c.see("1 task not due yet")
	c.goTo("Forecasts")
	c.see("Tasks await", "2 of 2")

	c = openOn(t, sealedByBoth(t, strings.Replace(twoSystems, "{id: ours}", "{id: ours, arms: {stranger: true}}", 1)))
	c.see("for the stranger arm's 1 task")
	c.goTo("Forecasts")
	c.see("for the control ours.stranger", "2 of 3")
}

func TestAWithdrawalsLayerUsersAreShownAndCanBeSaved(t *testing.T) {
	t.Chdir(t.TempDir())
	s := sealedByBoth(t, twoSystems)
	targets, err := study.Query(s, func(v *study.View) ([]storage.Target, error) { return storage.All[storage.Target](v.Reader) })
	studytest.Check(t, err)
	var want string
	for i := range 30 {
		feed := &storage.LayerFeed{Target: targets[0].Target, System: "ours", User: fmt.Sprintf("user-%02d", i)}
		studytest.Check(t, forecasting.LogLayer(s, feed.Target, feed))
		want += "ours\t" + feed.User + "\n"
	}
	c := openOn(t, s)
	c.goTo("Forecasts")
	c.do("wann"+enter, "This cannot be undone")
	c.do("y", "delete 30 users", "user-00")
	c.do("G", "user-29", "Erased")
	c.do("s"+enter, "Saved users-to-delete.txt")
	c.do(esc, "1 withdrew")
	if got, err := os.ReadFile("users-to-delete.txt"); string(got) != want {
		t.Errorf("the list is %q, %v", got, err)
	}
}

func TestABoardIsMadeFromTheWelcomeScreen(t *testing.T) {
	t.Chdir(t.TempDir())
	studytest.Check(t, os.MkdirAll("teams/notes", 0o700))
	for path, title := range map[string]string{"teams/a": "Spring", "late": "Summer"} {
		_, err := bundle.Propose(sealedByBoth(t, strings.Replace(twoSystems, "Pilot", title, 1)), path, bundle.Options{}).Commit()
		studytest.Check(t, err)
	}
	c := openSized(t, tui.Options{}, 120, 40)
	c.do("Gkkk", "› Board")
	c.do(enter+"teams"+enter, "Spring (rehearsal)", "Passed over, as no bundle: teams/notes")
	c.do("alate"+enter, "Spring (rehearsal)", "Summer (rehearsal)")
	c.do("x"+enter, "Wrote board.html")
	c.do(esc, "› Board")
	if page, err := os.ReadFile("board.html"); !strings.Contains(string(page), "Summer (rehearsal)") {
		t.Errorf("the page is %q, %v", page, err)
	}
}
