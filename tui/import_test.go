package tui_test

import (
	"strings"
	"testing"
	"time"

	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/forecasting/livetest"
	"memaudit/study/studytest"
)

func TestImportLeadsBackToItsFormAndOffersEncodings(t *testing.T) {
	t.Parallel()
	s := studytest.Rehearsal(t, studytest.SmallPlan)
	studytest.Advance(t, s, time.Until(livetest.Start.Add(time.Hour)))
	chat := livetest.File(t, "chat.txt", "2100-01-04, 09:10 - Mia: My dog is Biscuit", "2100-01-04, 09:11 - Pal: \xc4\xe0!")
	c := openOn(t, s)
	c.do("imissing.txt"+enter, "annot read missing.txt", "Of which run?")
	c.do(ctrlU+chat+strings.Repeat(enter, 4), "not UTF-8", "Cyrillic")
	c.do(enter, "nothing is written yet", "Äà!")
	c.do(esc, "Import a chat export", "chat.txt")
	c.do(strings.Repeat(enter, 4), "not UTF-8")
	c.do(down+down+down+enter, "nothing is written yet", "Да!")
	c.do("y", "Imported 1 item", "regenerated or swiped?")
	c.do(down+enter, "You attested")
	wantResponse(t, s, "alpha/mini/dog", "Да!")
}

func TestAFalseFlagIsWithdrawnFromToday(t *testing.T) {
	t.Parallel()
	s := studytest.Rehearsal(t, studytest.SmallPlan)
	studytest.Check(t, s.Do(func(op *study.Op) error {
		op.Log("import", "alpha/mini")
		return op.Deviate("alpha/mini", "pet", audit.Coached, "a message may have reminded it")
	}))
	c := openOn(t, s)
	c.do("F", "Which flag is false?", "may have reminded it")
	c.do(enter, "Why is it false?", "may have reminded it")
	c.do("It was about food"+enter, "Withdrawn.")
	c.do("F", "no automatic flag")
}
