package bundle_test

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"memaudit/rubric"
	"memaudit/study"
	"memaudit/study/publish/bundle"
	"memaudit/study/refuse"
	"memaudit/study/studytest"
)

func TestAnEditedStudyIsNotExportedAndWarnsUntilItVerifies(t *testing.T) {
	s := studytest.Rehearsal(t, studytest.SmallPlan)
	studytest.Finish(t, s, studytest.Always(rubric.Failed))
	s.AwaitBackups()
	db, err := sql.Open("sqlite3", s.Path())
	studytest.Check(t, err)
	defer func() { studytest.Check(t, db.Close()) }()
	warned := func() bool {
		other, err := study.Open(s.Path())
		studytest.Check(t, err)
		studytest.Check(t, other.Close())
		return strings.Contains(strings.Join(other.Warnings(), ""), "last check of this study failed")
	}
	for edit, undo := range map[string]string{
		"DROP TRIGGER marks_no_update; UPDATE marks SET mark = '2' WHERE seat = 0": "UPDATE marks SET mark = '0'",
		"ALTER TABLE marks ADD COLUMN extra TEXT":                                  "ALTER TABLE marks DROP COLUMN extra",
	} {
		_, err = db.Exec(edit)
		studytest.Check(t, err)
		parent := t.TempDir()
		_, err = bundle.Propose(s, filepath.Join(parent, "out"), bundle.Options{}).Commit()
		studytest.Refused(t, err, refuse.Unverified, "table marks")
		if left, _ := os.ReadDir(parent); !errors.Is(err, refuse.Unverified) || len(left) > 0 || !warned() {
			t.Fatalf("%s: got %v, left %v, warned: %t", edit, err, left, warned())
		}
		_, err = db.Exec(undo)
		studytest.Check(t, err)
		if v, err := study.VerifyFile(s.Path(), nil, nil); err != nil || !v.OK || warned() || s.LastCheckFailed() {
			t.Fatalf("%s: got %+v, %v, warned: %t", undo, v, err, warned())
		}
	}
}
