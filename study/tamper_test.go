package study_test

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/studytest"
	"memaudit/study/studytest/everything"
)

// changeable changes a column that no key or constraint guards.
func changeable(table string) string {
	if table == "ledger" {
		return "subject = 'forged'"
	}
	return "salt = randomblob(16)"
}

func TestARowEditedAddedOrRemovedInAnyTableIsFoundAndNamed(t *testing.T) {
	original := everything.Study(t)
	for _, table := range append(storage.Tables(), "ledger") {
		first := fmt.Sprintf("rowid = (SELECT min(rowid) FROM %s)", table)
		moved := "op = op + 1000"
		if table == "ledger" {
			moved += ", seq = seq + 1000"
		}
		for way, script := range map[string]string{
			"edited":  fmt.Sprintf("UPDATE %s SET %s WHERE %s", table, changeable(table), first),
			"removed": fmt.Sprintf("DELETE FROM %s WHERE %s", table, first),
			// The copy replaces a row that a unique column would clash with.
			"added": fmt.Sprintf("CREATE TEMP TABLE copy AS SELECT * FROM %[1]s WHERE %[2]s; UPDATE copy SET %[3]s; INSERT OR REPLACE INTO %[1]s SELECT * FROM copy",
				table, first, moved),
		} {
			t.Run(table+" "+way, func(t *testing.T) {
				t.Parallel()
				path := filepath.Join(t.TempDir(), "copy.study")
				studytest.Check(t, original.Backup(path))
				db, err := sql.Open("sqlite3", path+"?_synchronous=off")
				studytest.Check(t, err)
				result, err := db.Exec(fmt.Sprintf("DROP TRIGGER %[1]s_no_update; DROP TRIGGER %[1]s_no_delete; %s", table, script))
				studytest.Check(t, err)
				if rows, _ := result.RowsAffected(); rows != 1 {
					t.Fatalf("the study has no row in %s to tamper with", table)
				}
				studytest.Check(t, db.Close())
				v, err := study.VerifyFile(path, nil, nil)
				studytest.Check(t, err)
				if findings := fmt.Sprint(v.Findings); v.OK || !strings.Contains(findings, table) || !strings.Contains(findings, way) {
					t.Fatalf("findings: %s", findings)
				}
			})
		}
	}
}
