package tui_test

import (
	"testing"

	"memaudit/study"
	"memaudit/study/studytest"
	"memaudit/tui"
)

func TestTheNextStudyAsksWhoYouAre(t *testing.T) {
	old := studytest.Rehearsal(t, studytest.SmallPlan)
	studytest.Check(t, old.As("Ines").RememberActor())
	for typed, want := range map[string]string{"Noor": "Noor", "": "Ines"} {
		t.Chdir(t.TempDir())
		c := open(t, tui.Options{})
		c.see("Next study")
		c.do(down+down+down+enter, "The earlier study", "Your name")
		c.do(old.Path()+enter+"next"+enter+enter+enter+typed+enter, "Created next.study")
		c.quit()
		if got := study.RememberedName("next.study"); got != want {
			t.Errorf("after %q the console acts as %q", typed, got)
		}
	}
}
