package sources

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"memaudit/study"
	"memaudit/study/input"
	"memaudit/study/refuse"
	"memaudit/study/text/safetext"
	"memaudit/study/text/words"
)

// Derivation asks for the tasks that one old export would have given.
type Derivation struct {
	File, Participant string
	Encoding          input.Encoding
	Zone              *time.Location
	From, To          time.Time
	Lead              time.Duration
	Now               time.Time
}

// Derived counts what was taken from an export, and what was left out.
type Derived struct {
	Path         string   `json:"path"`
	Tasks        int      `json:"tasks"`
	Kept         int      `json:"kept"`
	Moved        int      `json:"moved"`
	Cancelled    int      `json:"cancelled"`
	SingleEvents int      `json:"single_events"`
	NoSeries     int      `json:"without_series"`
	CreatedLate  int      `json:"created_late"`
	Warnings     []string `json:"warnings"`
}

// Summary says what was written.
func (d Derived) Summary() string {
	return fmt.Sprintf("Wrote %s and their outcomes to %s: %d kept, %d moved, %d cancelled. Left out: %s.",
		words.Count(d.Tasks, "task"), d.Path, d.Kept, d.Moved, d.Cancelled, d.leftOut())
}

func (d Derived) leftOut() string {
	return fmt.Sprintf("%s, %s whose series is absent, and %s whose series was created after the forecast time",
		words.Count(d.SingleEvents, "single event"), words.Count(d.NoSeries, "changed occurrence"),
		words.Count(d.CreatedLate, "occurrence"))
}

// Derive writes tasks.csv and outcomes.csv to a new folder.
func Derive(dir string, d Derivation) (Derived, error) {
	if d.Participant == "" || safetext.SpreadsheetCell(d.Participant) != d.Participant {
		return Derived{}, refuse.Because("%q cannot be a participant's id", d.Participant).Hint("start it with a letter, as in p01")
	}
	if !d.From.Before(d.To) {
		return Derived{}, refuse.Because("the period is empty").Of(refuse.EmptyPeriod).Hint("give a --to that is after --from")
	}
	calendar, err := ReadCalendar([]string{d.File}, d.Encoding, d.Zone)
	if err != nil {
		return Derived{}, err
	}
	taken, result := d.choose(calendar)
	if len(taken) == 0 {
		return Derived{}, refuse.Because("%s gives no task in that period; left out: %s", d.File, result.leftOut()).
			Hint("choose a period in which the calendar has repeating events")
	}
	result.Path = dir
	result.Warnings = []string{"one export cannot show deleted series, or the end of a series that was cut short, so it overstates kept"}
	switch edited, last := calendar.lastEdited(), taken[len(taken)-1]; {
	case last.plannedEnd.After(d.Now):
		result.Warnings = append(result.Warnings,
			"some occurrences have not happened yet, and their answers are only today's plans: --to must not be after the day of the export")
	case !edited.IsZero() && last.Planned.After(edited):
		result.Warnings = append(result.Warnings, fmt.Sprintf(
			"the calendar was last edited on %s, and later occurrences count as kept: --to must not be after the day of the export",
			edited.In(d.Zone).Format(time.DateOnly)))
	}
	return result, study.WriteNewFolder(dir, func(folder string) error { return d.write(folder, taken) })
}

func (c *Calendar) lastEdited() (last time.Time) {
	for _, events := range c.series {
		for _, e := range events {
			if e.modified.After(last) {
				last = e.modified
			}
		}
	}
	return last
}

// choose takes only what was sure to be on the calendar at its forecast time, whatever became of it.
func (d Derivation) choose(c *Calendar) (taken []entry, counts Derived) {
	fates := map[string]int{}
	for series := range c.series {
		for _, e := range c.expand(series, d.To) {
			switch {
			case !within(cmp.Or(e.Planned, e.Start), d.From, d.To):
			case e.Planned.IsZero(), e.planner != nil && !e.planner.recurs():
				counts.SingleEvents++
			case e.planner == nil:
				counts.NoSeries++
			case e.planner.created.After(e.Planned.Add(-d.Lead)):
				counts.CreatedLate++
			default:
				taken = append(taken, e)
				fates[e.fate(e.Planned)]++
			}
		}
	}
	slices.SortFunc(taken, func(a, b entry) int { return cmp.Or(a.Planned.Compare(b.Planned), cmp.Compare(a.Series, b.Series)) })
	counts.Tasks, counts.Kept, counts.Moved, counts.Cancelled = len(taken), fates[Kept], fates[Moved], fates[Cancelled]
	return taken, counts
}

// write leaves out titles, which may have been edited after the event, and gives every task the lead as its horizon,
// since events of different lengths would each make a stratum.
func (d Derivation) write(folder string, taken []entry) error {
	shared := []string{"task_id", "participant_id", "task_type", "series", "forecast_time", "resolution_time", "horizon"}
	tasks := [][]string{shared}
	outcomes := [][]string{slices.Concat(shared, []string{"planned_start", "observed_answer", "resolver"})}
	for _, e := range taken {
		task := []string{
			"cal-" + contentID(d.Participant+"\x00"+e.Series, e.Planned), d.Participant, "calendar_occurrence",
			safetext.SpreadsheetCell(e.Series),
			e.Planned.Add(-d.Lead).Format(time.RFC3339), e.plannedEnd.Format(time.RFC3339), spanOf(d.Lead),
		}
		tasks = append(tasks, task)
		outcomes = append(outcomes, slices.Concat(task, []string{e.Planned.Format(time.RFC3339), e.fate(e.Planned), "calendar export"}))
	}
	return errors.Join(writeCSV(filepath.Join(folder, "tasks.csv"), tasks), writeCSV(filepath.Join(folder, "outcomes.csv"), outcomes))
}

func spanOf(d time.Duration) string {
	switch {
	case d%day == 0:
		return fmt.Sprintf("%dd", d/day)
	case d%time.Hour == 0:
		return fmt.Sprintf("%dh", d/time.Hour)
	}
	return fmt.Sprintf("%dm", d/time.Minute)
}

func writeCSV(path string, rows [][]string) error {
	var text bytes.Buffer
	if err := csv.NewWriter(&text).WriteAll(rows); err != nil {
		return err
	}
	return os.WriteFile(path, text.Bytes(), 0o600)
}
