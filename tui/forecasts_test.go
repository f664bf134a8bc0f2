package tui_test

import (
	"strings"
	"testing"
	"time"

	"memaudit/study/forecasting/livetest"
	"memaudit/tui"
)

func TestAWholeForecastingStudyByKeysAlone(t *testing.T) {
	t.Chdir(t.TempDir())
	c := open(t, tui.Options{})
	c.see("› New study")
	c.do(down+down+enter, "It heads the report")
	c.do("Pilot"+enter+down+strings.Repeat(enter, 4), "What will be forecast?")
	c.do(enter+enter+"mine"+strings.Repeat(enter, 4), "The plan is saved")
	c.do("G"+enter+strings.Repeat(enter, 3)+down+strings.Repeat(enter, 4)+" "+enter+enter+enter, "What its evidence cost")
	c.do("40"+strings.Repeat(enter, 6), "memory-off", "joules        40")
	c.do("Ly", "Locked", "enrol the participants")

	in := func(after time.Duration) string { return time.Now().Add(after).Format(time.RFC3339) }
	load := func(advice, shown string, lines ...string) {
		t.Helper()
		c.see(advice)
		c.do("o"+enter, "Its columns")
		c.do(livetest.File(t, "records.csv", lines...)+enter, shown)
	}
	c.press(enter)
	load("load the participants", "Stored 2 participants", "participant_id,consent", "ann,yes", "bob,yes")
	load("issue tasks", "Stored 2 tasks", livetest.TaskHeader+",subject",
		"a,ann,recurring_commitment,"+in(0)+","+in(12*time.Hour)+",Piano practice",
		"b,bob,recurring_commitment,"+in(0)+","+in(12*time.Hour)+",run")
	load("Tasks are open", "Stored 2 sealed forecasts", "system_id,task_id,P_Complete,p_defer,p_cancel,p_replace",
		"mine,a,70%,10%,10%,10%", "mine,b,0.7,0.1,0.1,0.1")
	c.do("t"+enter, "It is now")
	load("Tasks are due", `b ("run" against the`, "participant_id,time,kind,subject", "ann,"+in(time.Hour)+",completed,piano practice",
		"bob,"+in(time.Hour)+",completed,jog")
	c.do("y", "a     complete  the rules", "b     defer     no event")
	c.do("c", "defer      b", "complete   a")
	c.do(enter+enter, "from defer to complete")
	c.do("yThe export was late."+enter, "a correction, post hoc")
	c.do(tab+tab, "Beats the crowd?")
	c.do("G", "2 forecasts about 2 targets")
	c.do("wcat"+enter, "is not enrolled")
	c.do(ctrlU+"bob"+enter, "This cannot be undone")
	c.do("y", "Erased", "1 forecast about 1 target")
	c.do("x"+enter+enter, "Exported edition 1", "Text that will be public")
	c.press(esc)
	c.goTo("Ledger")
	c.do("b"+enter, "Verified")
	c.do("p", "New file")
	c.do(enter, "Saved", "-today.html")
}
