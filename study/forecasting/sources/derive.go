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
	"memaudit/study/plan"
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
	Skipped      int      `json:"skipped"`
	Warnings     []string `json:"warnings"`
}

// Summary says what was written.
func (d Derived) Summary() string {
	return fmt.Sprintf("Wrote %s and their outcomes to %s: %d kept, %d moved, %d cancelled. Left out: %s.",
		words.Count(d.Tasks, "task"), d.Path, d.Kept, d.Moved, d.Cancelled, d.leftOut())
}

func (d Derived) leftOut() string {
	skipped := ""
	if d.Skipped > 0 {
		skipped = words.Count(d.Skipped, "event") + " that could not be understood, "
	}
	return skipped + fmt.Sprintf("%s, %s whose series is absent, and %s whose series was created after the forecast time",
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
	calendar, err := ReadCalendar([]string{d.File}, plan.Source{Encoding: d.Encoding}, d.Zone)
	if err != nil {
		return Derived{}, err
	}
	taken, doubts, result := d.choose(calendar)
	switch {
	case len(taken) > maxDerived:
		return Derived{}, refuse.Because("%s gives over %s in that period, which is the limit", d.File, words.Count(maxDerived, "task")).
			Of(refuse.TooLarge).Hint("choose a shorter period")
	case len(taken) == 0:
		refusal := refuse.Because("%s gives no task in that period; left out: %s", d.File, result.leftOut())
		refusal.Details = firstDoubts(doubts)
		return Derived{}, refusal.Hint("choose a period in which the calendar has repeating events")
	}
	result.Path = dir
	result.Warnings = []string{"one export cannot show deleted series, or the end of a series that was cut short, so it overstates kept"}
	switch edited, last := calendar.lastEdited(), taken[len(taken)-1]; {
	case last.plannedEnd.After(d.Now):
		result.Warnings = append(result.Warnings,
			"some occurrences have not happened yet, and their answers are only today's plans: --to must not be after the day of the export")
	case !edited.IsZero() && last.planned.After(edited):
		result.Warnings = append(result.Warnings, fmt.Sprintf(
			"the calendar was last edited on %s, and later occurrences count as kept: --to must not be after the day of the export",
			edited.In(d.Zone).Format(time.DateOnly)))
	}
	result.Warnings = append(result.Warnings, firstDoubts(doubts)...)
	return result, study.WriteNewFolder(dir, func(folder string) error { return d.write(folder, taken) })
}

// firstDoubts names events by their lines alone, as the files that are written have no titles either.
func firstDoubts(doubts []Doubt) (lines []string) {
	const most = 20
	for _, doubt := range doubts[:min(len(doubts), most)] {
		doubt.Title = ""
		lines = append(lines, "skipped "+doubt.String())
	}
	if len(doubts) > most {
		lines = append(lines, "skipped "+words.Count(len(doubts)-most, "more event"))
	}
	return lines
}

// lastEdited is zero if no event says.
func (c *Calendar) lastEdited() time.Time {
	var last int64
	for _, e := range c.placed {
		last = max(last, e.modified)
	}
	if last == 0 {
		return time.Time{}
	}
	return time.Unix(last, 0)
}

// maxDerived bounds the rows that a few frequent rules and a long period can ask for.
const maxDerived = 500_000

// pastTurn is an occurrence with its answer.
type pastTurn struct {
	item, answer        string
	planned, plannedEnd time.Time
}

// choose takes only what was sure to be on the calendar at its forecast time, whatever became of it. It stops once past the limit.
func (d Derivation) choose(c *Calendar) (taken []pastTurn, doubts []Doubt, counts Derived) {
	doubted := map[Doubt]bool{}
	skip := func(doubt *Doubt) {
		if !doubted[*doubt] {
			doubted[*doubt], doubts = true, append(doubts, *doubt)
		}
	}
	for _, e := range c.unreadable {
		skip(e.doubt)
	}
	for parts := range c.eachSeries() {
		taken = append(taken, d.chooseAmong(c, parts, &counts, skip)...)
		if len(taken) > maxDerived {
			return taken, doubts, counts
		}
	}
	fates := map[string]int{}
	for _, t := range taken {
		fates[t.answer]++
	}
	slices.SortFunc(taken, func(a, b pastTurn) int { return cmp.Or(a.planned.Compare(b.planned), cmp.Compare(a.item, b.item)) })
	counts.Tasks, counts.Kept, counts.Moved, counts.Cancelled = len(taken), fates[Kept], fates[Moved], fates[Cancelled]
	counts.Skipped = len(doubts)
	return taken, doubts, counts
}

func (d Derivation) chooseAmong(c *Calendar, parts []*event, counts *Derived, skip func(*Doubt)) (taken []pastTurn) {
	type identity struct {
		item    string
		planned time.Time
	}
	at, shared := map[identity]int{}, sharesUID(parts)
	turns := turnsOf(parts, d.From, d.To)
	slices.SortFunc(turns, inOrder)
	for _, t := range turns {
		switch when := cmp.Or(t.planned, t.start); {
		case when.Before(d.From) || !when.Before(d.To):
		case c.unread(t) != nil: // It is among the doubts already.
		case t.planner == nil:
			counts.NoSeries++
		case !t.planner.recurs():
			counts.SingleEvents++
		case t.planner.created > t.planned.Add(-d.Lead).Unix() && t.planner.created > 0:
			counts.CreatedLate++
		default:
			found := c.fate(t, occurrence{wordingOf(t.planner.title), t.planned}, byUID)
			id := identity{askedTurn{turn: t, shared: shared}.item(), t.planned}
			earlier, isCopy := at[id]
			if isCopy && taken[earlier].answer != found.Answer {
				taken[earlier].answer, found.Doubt = "", t.doubt(copiesDiffer)
			}
			if found.Doubt != nil {
				found.Doubt.Remedy = "settle it in the calendar, and export it again"
				skip(found.Doubt)
			}
			if !isCopy {
				at[id], taken = len(taken), append(taken, pastTurn{id.item, found.Answer, t.planned, t.plannedEnd})
			}
		}
	}
	return slices.DeleteFunc(taken, func(t pastTurn) bool { return t.answer == "" })
}

// write leaves out titles, which may have been edited after the event, and gives every task the lead as its horizon,
// since events of different lengths would each make a stratum.
func (d Derivation) write(folder string, taken []pastTurn) error {
	shared := []string{"task_id", "participant_id", "task_type", "series", "forecast_time", "resolution_time", "horizon"}
	tasks := [][]string{shared}
	outcomes := [][]string{slices.Concat(shared, []string{"planned_start", "observed_answer", "resolver"})}
	for _, e := range taken {
		task := []string{
			"cal-" + contentID(d.Participant+"\x00"+e.item, e.planned), d.Participant, "calendar_occurrence",
			safetext.SpreadsheetCell(e.item),
			e.planned.Add(-d.Lead).Format(time.RFC3339), e.plannedEnd.Format(time.RFC3339), spanOf(d.Lead),
		}
		tasks = append(tasks, task)
		outcomes = append(outcomes, slices.Concat(task, []string{e.planned.Format(time.RFC3339), e.answer, "calendar export"}))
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
