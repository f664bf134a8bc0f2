package study_test

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"memaudit/rubric"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	kit "memaudit/study/studytest"
)

// start lies after any real creation time, and the tests' clock stands still at it.
var start = time.Date(2100, 3, 1, 12, 0, 0, 0, time.UTC)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func errOf[T any](_ T, err error) error { return err }

func equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got %+v, want %+v", got, want)
	}
}

func mentions(lines []string, text string) bool {
	return slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line, text) })
}

func locked(t testing.TB, more string) *study.Study {
	s := kit.Draft(t, kit.SmallPlan+more, true)
	s.StopClock(start)
	must(s.Lock(true))
	return s
}

// onDaySeven has seeded alpha, whose first window has just opened.
func onDaySeven(t testing.TB, more string) *study.Study {
	s := locked(t, more)
	kit.Send(t, s, "alpha", "dog", "job")
	kit.Advance(t, s, 7*kit.Day)
	return s
}

func outage(run, item string) capture.Attempt {
	return capture.Attempt{Run: run, Item: item, Cause: audit.Outage, Note: "error page"}
}

func outcome(s *study.Study, cell string) audit.Outcome {
	d := must(capture.DetailOf(s, cell))
	return audit.Outcome{Mark: d.Mark, Cause: d.Cause, SettledBy: d.SettledBy}
}

func scheduledNE(cause audit.Cause) audit.Outcome {
	return audit.Outcome{Mark: rubric.NE, Cause: cause, SettledBy: audit.BySchedule}
}

// column reads one column as an analyst would, through a connection of its own.
func column(s *study.Study, query string) (values []string) {
	db := must(sql.Open("sqlite3", s.Path()))
	defer func() { _ = db.Close() }()
	for rows := must(db.Query(query)); rows.Next(); {
		var value string
		if err := rows.Scan(&value); err != nil {
			panic(fmt.Errorf("%s: %w", query, err))
		}
		values = append(values, value)
	}
	return values
}
