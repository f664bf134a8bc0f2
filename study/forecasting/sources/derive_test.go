package sources

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"memaudit/study/input/table"
)

func TestDeriveLeavesOutWhatItsOutcomeWouldChoose(t *testing.T) {
	file := saved(t, calendarOf("UID:a@g|DTSTART;TZID=Europe/Paris:20260323T090000|RRULE:FREQ=WEEKLY;COUNT=3"+"|CREATED:20260323T000000Z|EXDATE:20260330T070000Z",
		"UID:s|DTSTART:20260601T090000Z", "UID:o|RECURRENCE-ID:20260330T070000Z"))
	got, err := Derive(filepath.Join(t.TempDir(), "out"), Derivation{file[0], "p1", "", paris, newYear, nextYear, day, newYear})
	must(t, err)
	counts := []int{got.Tasks, got.Kept, got.Cancelled, got.SingleEvents, got.NoSeries, got.CreatedLate}
	if !slices.Equal(counts, []int{2, 1, 1, 1, 1, 1}) || !strings.Contains(got.Warnings[1], "not happened yet") {
		t.Errorf("got %+v", got)
	}
}

func TestDeriveOnARealCalendar(t *testing.T) {
	data := os.Getenv("MEMAUDIT_TESTDATA")
	if data == "" {
		t.Skip("MEMAUDIT_TESTDATA is not set")
	}
	dir := filepath.Join(t.TempDir(), "out")
	from, to := time.Date(2022, 1, 1, 0, 0, 0, 0, paris), time.Date(2024, 9, 1, 0, 0, 0, 0, paris)
	_, err := Derive(dir, Derivation{filepath.Join(data, "calendar", "calendar.ics"), "p1", "", paris, from, to, day, to})
	must(t, err)
	surplus := map[string]int{}
	count := func(path, series string, by int) {
		_, err := table.Read(path, table.Spec{}, table.Options{}, func(r *table.Row) {
			surplus[r.Need("planned_start")+" "+seriesOf(r.Need(series))+" "+r.Need("observed_answer")] += by
		})
		must(t, err)
	}
	count(filepath.Join(dir, "outcomes.csv"), "series", 1)
	count(filepath.Join(data, "calendar", "expected.csv"), "uid", -1)
	for row, n := range surplus {
		if n != 0 {
			t.Errorf("%+d of %s", n, row)
		}
	}
}

func TestDeriveNamesWhatItSkipsByLineAndNotByTitle(t *testing.T) {
	file := saved(t, calendarOf(
		"UID:leave|DTSTART;VALUE=DATE:20260302|RRULE:FREQ=DAILY;COUNT=4|EXDATE:20260302T230000Z|SUMMARY:Secret",
		"UID:leave|RECURRENCE-ID;VALUE=DATE:20260305|SUMMARY:Secret, perhaps",
		"DTSTART:20190601T080000Z|SUMMARY:Secret"))
	got, err := Derive(filepath.Join(t.TempDir(), "out"), Derivation{file[0], "p1", "", paris, newYear, nextYear, day, nextYear})
	must(t, err)
	warnings := strings.Join(got.Warnings, "\n")
	if got.Kept != 2 || got.Cancelled != 1 || got.Skipped != 2 || !strings.Contains(warnings, "line 14") || strings.Contains(warnings, "Secret") {
		t.Errorf("got %+v", got)
	}
}
