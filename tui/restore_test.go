package tui_test

import (
	"database/sql"
	"errors"
	"os"
	"testing"

	"memaudit/study/studytest"
	"memaudit/tui"
)

func TestADamagedStudyOffersItsBackup(t *testing.T) {
	t.Parallel()
	s, run := seeded(t, studytest.SmallPlan)
	studytest.Check(t, s.Close())
	studytest.Check(t, os.Truncate(s.Path(), 5000))
	c := open(t, tui.Options{Path: s.Path()})
	c.see("Restore from a backup", "-recent.study")
	c.do("y", "Restored")
	c.do(esc, "To do", run+": confirm")
}

func TestAnEditedStudyIsRestoredFromItsVerification(t *testing.T) {
	t.Parallel()
	s, _ := seeded(t, studytest.SmallPlan)
	studytest.Check(t, s.Close())
	db, err := sql.Open("sqlite3", s.Path())
	studytest.Check(t, err)
	_, err = db.Exec("DROP TRIGGER responses_no_update; UPDATE responses SET response = x'4e6f'")
	studytest.Check(t, errors.Join(err, db.Close()))
	c := openOn(t, s)
	c.goTo("Ledger")
	c.do("v", "Verification failed")
	c.do("r", "Restore from a backup")
	c.do("y", "Restored")
	c.do(esc, "To do")
	c.goTo("Ledger")
	c.do("v", "Verified")
}
