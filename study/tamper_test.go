package study_test

import (
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit/gather"
	"memaudit/study/forecasting"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/publish"
	"memaudit/study/refuse"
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

func TestNoResultIsGivenFromARowThatWasTamperedWith(t *testing.T) {
	original := everything.Study(t)
	db, err := storage.Open(original.Path())
	studytest.Check(t, err)
	for _, scope := range []storage.Scope{storage.AuditRows, storage.ForecastRows, storage.AuditRows | storage.ForecastRows} {
		if holds, err := db.Holds(scope); !holds || err != nil {
			t.Errorf("scope %d of a sound study does not hold: %v", scope, err)
		}
	}
	studytest.Check(t, db.Close())

	report := func(s *study.Study) error { _, err := gather.Report(s); return err }
	score := func(s *study.Study) error { _, err := forecasting.Score(s, scoreboard.Supplied{}, nil); return err }
	both := func(s *study.Study) error { _, err := publish.Of(s, nil); return err }
	for _, c := range []struct {
		table, script string
		result        func(*study.Study) error
	}{
		{"marks", "UPDATE marks SET mark = '0'", report},
		{"machine_marks", "UPDATE machine_marks SET mark = '1'", both},
		{"corrections", "DELETE FROM corrections", report},
		{"corrections", "INSERT INTO corrections SELECT op + 100000, n, salt, hash, run, item, to_mark, '1', why, at, actor, cause FROM corrections", report},
		{"ledger", "DELETE FROM ledger WHERE kind = 'deviation'", report},
		{"outcomes", "UPDATE outcomes SET answer = 'avoided'", score},
		{"forecasts", "DELETE FROM forecasts WHERE system = 'sure'", both},
	} {
		t.Run(c.script, func(t *testing.T) {
			t.Parallel()
			path := filepath.Join(t.TempDir(), "copy.study")
			studytest.Check(t, original.Backup(path))
			db, err := sql.Open("sqlite3", path+"?_synchronous=off")
			studytest.Check(t, err)
			_, err = db.Exec(fmt.Sprintf("DROP TRIGGER %[1]s_no_update; DROP TRIGGER %[1]s_no_delete; %s", c.table, c.script))
			studytest.Check(t, errors.Join(err, db.Close()))
			s, err := study.Open(path)
			studytest.Check(t, err)
			studytest.Refused(t, c.result(s), refuse.Unverified, c.table)
			studytest.Check(t, s.Close())
		})
	}
}
