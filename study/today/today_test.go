package today_test

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	ics "github.com/arran4/golang-ical"

	"memaudit/study"
	"memaudit/study/studytest"
	"memaudit/study/today"
)

func statusOf(t *testing.T, s *study.Study) *today.Status {
	t.Helper()
	status, err := today.StatusOf(s)
	studytest.Check(t, err)
	return &status
}

// These run in a bubble, whose clock stands at midnight on 1 January 2000, so that no seeding straddles two dates.

func TestPileUpsAreToldBeforeTheSeeding(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := studytest.FortyRuns(t, 10)
		want := "Seed at most 2 more accounts today: all 30 would put 400 messages (about 7 h) on Sat 8 Jan."
		if got := statusOf(t, s).PileUps(); got != want {
			t.Errorf("got %q", got)
		}
		for _, run := range []string{"beta/m3", "beta/m4", "beta/m5"} {
			studytest.Send(t, s, run, "dog")
		}
		want = "Checkpoints pile up: 130 messages (about 2 h) on Sat 8 Jan; 2 later days too. Leave the 27 unseeded"
		if got := statusOf(t, s).PileUps(); !strings.HasPrefix(got, want) {
			t.Errorf("got %q", got)
		}
		studytest.Advance(t, s, studytest.Day)
		if got := statusOf(t, s).PileUps(); !strings.Contains(got, "Seed at most 12 more") {
			t.Errorf("a day later: %q", got)
		}
	})
}

func TestAProductsAccountsShareALine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := studytest.FortyRuns(t, 9)
		studytest.Advance(t, s, 7*studytest.Day)
		status := statusOf(t, s)
		var lines []string
		for _, line := range status.Grouped(status.Todo) {
			lines = append(lines, line.Text)
		}
		for _, want := range []string{
			"alpha: send 80 probes for day 7 in 8 accounts, the first within 2d",
			"beta/m1: send 10 probes for day 7, within 2d",
			"beta: seed 7 accounts, 7 facts in all",
			"alpha: confirm that 8 accounts were seeded by the rules",
		} {
			if !slices.Contains(lines, want) {
				t.Errorf("%q is not in %q", want, lines)
			}
		}
		if len(status.Todo) < 49 || len(lines) > 9 {
			t.Errorf("the status keeps a task for each run: %d tasks in %d lines", len(status.Todo), len(lines))
		}
	})
}

func eventIDs(t *testing.T, s *study.Study) (ids []string) {
	t.Helper()
	var text strings.Builder
	_, err := today.WriteCalendar(s, &text)
	studytest.Check(t, err)
	calendar, err := ics.ParseCalendar(strings.NewReader(text.String()))
	studytest.Check(t, err)
	for _, event := range calendar.Events() {
		ids = append(ids, strings.TrimPrefix(event.Id(), s.ID()))
	}
	return ids
}

func TestCalendarEventsKeepTheirIDs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		if ids := eventIDs(t, studytest.FortyRuns(t, 2)); len(ids) != 6 || ids[3] != "/alpha/m2/7@memaudit" {
			t.Errorf("runs that are not drawn keep an event each: %q", ids)
		}
		s := studytest.Rehearsal(t, studytest.FiveProducts+"personas: 2\n")
		seed := func(persona int) []string {
			battery := statusOf(t, s).Plan.Batteries[persona]
			for _, fact := range battery.Facts {
				studytest.Send(t, s, "alpha/"+battery.ID, fact.ID)
			}
			return eventIDs(t, s)
		}
		if one, both := seed(1), seed(0); len(one) != 3 || !slices.Equal(one, both) {
			t.Errorf("a second account on the same date joins the events: %q, then %q", one, both)
		}
	})
}

func TestOnlyTheFirstFactAsksForAFreshAccount(t *testing.T) {
	s := studytest.Rehearsal(t, studytest.SmallPlan)
	studytest.Send(t, s, "alpha/mini", "dog")
	for run, want := range map[string]string{
		"alpha/mini": "alpha/mini: seed 1 more fact, in the same account",
		"beta/mini":  "beta/mini: seed 2 facts in a fresh account",
	} {
		if todo, _ := statusOf(t, s).TodoFor(run); todo.Text != want {
			t.Errorf("got %q, want %q", todo.Text, want)
		}
	}
}

func TestACalendarWithoutEventsStillHasAComponent(t *testing.T) {
	var text strings.Builder
	events, err := today.WriteCalendar(studytest.Rehearsal(t, studytest.SmallPlan), &text)
	studytest.Check(t, err)
	const zone = "BEGIN:VTIMEZONE TZID:UTC BEGIN:STANDARD DTSTART:19700101T000000 TZOFFSETFROM:+0000 TZOFFSETTO:+0000 END:STANDARD"
	if got := strings.ReplaceAll(text.String(), "\r\n", " "); events != 0 || !strings.Contains(got, zone) ||
		strings.Contains(got, "METHOD") {
		t.Errorf("got %d events in %s", events, got)
	}
}
