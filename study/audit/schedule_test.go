package audit

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"memaudit/storage"
	"memaudit/study/plan"
)

func TestTheClockStartsAtTheLastDeliveredFact(t *testing.T) {
	for want, records := range map[time.Duration][]*storage.Record{
		1: {sent("f1", 0), sent("f2", 1)},
		2: {sent("f1", 2), sent("f2", 1)},
		3: {sent("f1", 3), failed("f2", 9)},
		4: {failed("f1", 9), sent("f2", 4)},
		5: {failed("f1", 0), failed("f2", 5)},
		6: {sent("f1", 6), sent("p1", 7*day)},
	} {
		expect(t, want.String(), emptyRun(testPlan()).after(records...).SeededAt().Sub(seeded))
	}
	expect(t, "true", emptyRun(testPlan()).after(sent("f1", 0)).SeededAt().IsZero())
}

func TestAWindowIncludesBothItsEnds(t *testing.T) {
	run := seededRun(testPlan())
	for since, want := range map[time.Duration]string{7*day - 1: "upcoming", 7 * day: "due", 9 * day: "due", 9*day + 1: "overdue"} {
		days := run.Checkpoints(seeded.Add(since))
		expect(t, "done true "+want, days[0].State, days[0].OpensAt.IsZero(), days[1].State)
	}
	days := emptyRun(testPlan()).Checkpoints(seeded)
	expect(t, "seeding due day 7 waiting", DayName(days[0].Day), days[0].State, DayName(days[1].Day), days[1].State)
}

func TestCheckpointsCountTheirItems(t *testing.T) {
	days := seededRun(testPlan()).marked("1a2 1b2").after(failed("p2", 7*day)).Checkpoints(seeded)
	for i, want := range []string{"2 0 0 0 0", "2 0 0 1 0", "3 1 0 2 2", "2 0 2 0 2"} {
		expect(t, want, days[i].Items, days[i].Open, days[i].NA, days[i].NE, days[i].Skipped)
	}
}

func turnText(turn Turn) string {
	item := "nothing"
	if turn.Step != nil {
		item = turn.Step.ID
	}
	return fmt.Sprint(item, " on day ", turn.Checkpoint.Day, ", giving up ", turn.GivesUp)
}

func TestNextPrefersAnOpenWindowToAnOverdueItem(t *testing.T) {
	run := seededRun(testPlan())
	for since, want := range map[time.Duration]string{
		day:      "nothing on day 7, giving up 0",
		7 * day:  "p1 on day 7, giving up 0",
		10 * day: "p1 on day 7, giving up 0",
		14 * day: "q2 on day 14, giving up 3",
	} {
		expect(t, want, turnText(run.Next(seeded.Add(since))))
	}
	// Where every item of the open window needs the overdue one, that comes first.
	chained := seededRun(testPlan(func(p *plan.Plan) {
		p.Batteries[0].Probes[3].Needs = []string{"p2"}
		p.Batteries[0].Probes[6].Needs = nil
	}))
	expect(t, "p1 on day 7, giving up 0", turnText(chained.Next(seeded.Add(14*day))))
	_, err := chained.Admit("q1", seeded.Add(14*day))
	expect(t, "true", strings.Contains(fmt.Sprint(err), "needs an overdue item"))
}

func TestAdmit(t *testing.T) {
	run := seededRun(testPlan())
	longWindows := seededRun(testPlan(func(p *plan.Plan) { p.Rules.WindowHours = new(240) }))
	for _, c := range []struct {
		run   *Run
		item  string
		since time.Duration
		want  string
	}{
		{run, "p1", 7 * day, "p1 on day 7, giving up 0"},
		{run, "p1", 20 * day, "p1 on day 7, giving up 0"},
		{run, "q2", 14 * day, "q2 on day 14, giving up 3"},
		{run, "p1", 7*day - 1, "too early"},
		{run, "p2", 7 * day, "p1 comes first"},
		{run, "q1", 14 * day, "needs an overdue item"},
		{run, "f1", 0, "only the first response counts"},
		{run, "v1", 30 * day, "is NA"},
		{run, "zz", 0, "has no item"},
		{run.after(failed("p2", 7*day)), "q1", 14 * day, "is NE (prerequisite_missing)"},
		{longWindows, "q2", 14 * day, "p1 comes first"},
		{emptyRun(testPlan()), "p1", 7 * day, "f1 comes first"},
	} {
		turn, err := c.run.Admit(c.item, seeded.Add(c.since))
		got := turnText(turn)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s after %v: got %q, want %q", c.item, c.since, got, c.want)
		}
	}
}

func TestSeedingGivenUpStartsNoClock(t *testing.T) {
	expect(t, "true", emptyRun(testPlan()).after(sent("p1", 7*day)).SeededAt().IsZero())
}

func TestAnOpenDayThatCanSendNothingHoldsNoLaterDayUp(t *testing.T) {
	run := seededRun(testPlan(func(p *plan.Plan) {
		probes := p.Batteries[0].Probes
		probes[3].Needs = []string{"p2"}
		probes[6].Day, probes[6].Needs = 15, nil
	}))
	turn, err := run.Admit("v2", seeded.Add(15*day))
	expect(t, "v2 on day 15, giving up 5 <nil>", turnText(turn), err)
}
