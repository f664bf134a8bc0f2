package forecasting_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"memaudit/study"
	"memaudit/study/forecasting"
	lt "memaudit/study/forecasting/livetest"
	kit "memaudit/study/studytest"
)

func TestAWithdrawalDeletesOnlyTheCopiesThatItsQuestionNamed(t *testing.T) {
	s := lt.Rehearsal(t, lt.Plan, "ann")
	setAside := func(number string) string {
		path := filepath.Join(s.Path()+study.DamagedEnding+number, filepath.Base(s.Path()))
		kit.Check(t, os.Mkdir(filepath.Dir(path), 0o700))
		kit.Check(t, os.WriteFile(path, []byte("overwritten"), 0o600))
		return path
	}
	setAside("1")
	proposal := forecasting.ProposeWithdrawal(s, "ann", false)
	preview, err := proposal.Try()
	kit.Check(t, err)
	question, _ := proposal.Ask(preview)
	equal(t, strings.Contains(question, "delete 1 damaged file"), true)

	later := setAside("2")
	_, err = proposal.Commit()
	equal(t, err != nil && strings.Contains(err.Error(), later), true)
	left, err := s.DamagedCopies()
	kit.Check(t, err)
	equal(t, strings.Join(left, " "), later)
}
