package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"memaudit/study/forecasting"
	"memaudit/study/rfc3161/tsatest"
)

func (p *pilotRun) exportAll(day int) {
	for person := range pilotPeople {
		p.export(person, day)
	}
}

// amend changes the plan's text, and gives what the command said.
func (p *pilotRun) amend(from, to string) outcome {
	p.write("amended.yaml", strings.Replace(readFile(p.t, p.dir, "plan.yaml"), from, to, 1))
	return p.run("", "amend", "--plan", "amended.yaml", "--why", "a test", "--yes")
}

func allObserved(string, int, bool) bool { return false }

func TestDriveGetsATimestampOnlyFromTheTrustedAuthority(t *testing.T) {
	p := startPilot(t)
	trusted, stranger := tsatest.New(t), tsatest.New(t)
	witness := fmt.Sprintf("  witness: {url: %q, roots: roots.pem}\n  systems:", trusted.Serve())
	if got := p.amend("  systems:", witness); got.code != 0 {
		t.Fatal(got.stderr)
	}
	p.exportAll(0)
	p.write("roots.pem", readFile(t, stranger.Roots))
	p.needsPerson("root")
	if _, _, forecasts := p.checkTasks(allObserved); forecasts != 20 {
		t.Errorf("got %d forecasts, want all 20 sealed in spite of the timestamp", forecasts)
	}
	p.write("roots.pem", readFile(t, trusted.Roots))
	type drive struct{ Timestamped bool }
	first, again := ask[drive](p.folder, "forecast", "drive"), ask[drive](p.folder, "forecast", "drive")
	if !first.Timestamped || again.Timestamped {
		t.Errorf("timestamped: %v, then %v with nothing new; want once", first, again)
	}
	p.ok("verify")
}

func TestAMissingOneOfSeveralFilesCancelsNothing(t *testing.T) {
	p := startPilot(t)
	p.exportAll(0)
	work := strings.ReplaceAll(readFile(t, p.dir, "inbox/ana/calendar.ics"), "UID:", "UID:work")
	p.write("inbox/ana/work.ics", work)
	p.follow(pilotDrive)
	p.follow(pilotNextDay)
	p.exportAll(1)
	must(t, os.Remove(filepath.Join(p.dir, "inbox/ana/work.ics")))
	const held = "inbox/ana/*.ics is missing or has been emptied, and the rest lack 1 of 2 open tasks"
	p.needsPerson(held)
	p.write("inbox/ana/work.ics", "BEGIN:VCALENDAR\nEND:VCALENDAR\n")
	p.needsPerson(held)
	p.write("inbox/ana/work.ics", work)
	p.follow(pilotDrive)
	if _, outcomes, _ := p.checkTasks(allObserved); outcomes != 11 {
		t.Errorf("got %d outcomes, want 11", outcomes)
	}
}

func TestARenamedColumnIsMendedByAnAmendment(t *testing.T) {
	p := startPilot(t)
	p.exportAll(0)
	p.follow(pilotDrive)
	p.follow(pilotNextDay)
	p.exportAll(1)
	for _, who := range pilotPeople {
		list := "inbox/" + who + "/todo.csv"
		p.write(list, strings.Replace(readFile(t, p.dir, list), "Completed at", "Finished", 1))
	}
	p.needsPerson("Completed at")
	if got := p.amend("lead: 1d", "lead: 2d"); !strings.Contains(got.stderr, "has tasks") {
		t.Errorf("the rules of a source with tasks were amended:\n%s", got.stderr)
	}
	if got := p.amend("Completed at", "Finished"); got.code != 0 {
		t.Fatal(got.stderr)
	}
	p.follow(pilotDrive)
	if _, outcomes, _ := p.checkTasks(allObserved); outcomes != 10 {
		t.Errorf("got %d outcomes, want 10", outcomes)
	}
}

func TestAColumnThatThePlanDoesNotNameIsMissedToo(t *testing.T) {
	p := startPilot(t)
	list := func(lastColumn string) {
		p.write("inbox/ana/todo.csv", "ID,Content,Due,Completed at,"+lastColumn+"\n1,Secret,"+p.at(0, 5).Format(time.RFC3339)+",,\n")
	}
	p.exportAll(0)
	list("cancelled")
	p.follow(pilotDrive)
	p.follow(pilotNextDay)
	p.exportAll(1)
	list("dropped")
	p.needsPerson("no longer has its column cancelled")
	p.ok("forecast", "drive", "--accept-loss", "ana")
}

func TestDriveWarnsOfAFileThatCanGiveNoTask(t *testing.T) {
	p := startPilot(t)
	p.exportAll(0)
	p.write("inbox/ana/todo.csv", "ID,Content,Due,Completed at\n")
	p.write("inbox/ben/todo.csv", "ID,Content,Due,Completed at\n1,Secret,,\n")
	p.write("inbox/cho/calendar.ics", "BEGIN:VCALENDAR\nEND:VCALENDAR\n")
	notes := ask[struct{ Notes []string }](p.folder, "forecast", "drive").Notes
	for i, want := range []string{"holds no item", "has a deadline", "holds no event"} {
		if len(notes) != 3 || !strings.HasPrefix(notes[i], pilotPeople[i]) || !strings.Contains(notes[i], want) {
			t.Fatalf("want %q of %s in %q", want, pilotPeople[i], notes)
		}
	}
}

func TestAWithdrawnPersonDoesNotComeBackUnnoticed(t *testing.T) {
	p := startPilot(t)
	p.exportAll(0)
	said := func(want string, args ...string) {
		t.Helper()
		got := p.run("", args...)
		if got.code != 0 || !strings.Contains(strings.Join(strings.Fields(got.stdout+got.stderr), " "), want) {
			t.Errorf("%v exited %d, and should say %q:\n%s%s", args, got.code, want, got.stdout, got.stderr)
		}
	}
	said("delete inbox/cho/*.ics, inbox/cho/todo.csv", "forecast", "withdraw", "cho", "--yes")
	said("the files of cho are not read", "forecast", "drive")
	if got := p.run("", "forecast", "enrol", "people.csv"); got.code != 3 || !strings.Contains(got.stdout, "this adds cho") {
		t.Errorf("the old list was not asked about: %+v", got)
	}
	said("the files of cho are not read", "forecast", "drive")
	said("Stored 1 participant", "forecast", "enrol", "people.csv", "--yes")
	p.write("more.csv", "participant_id,consent,tz\nfay,true,Asia/Seoul\n")
	said("no timezone is given for fay", "forecast", "enrol", "more.csv", "--yes")
}

func TestAnExportWithoutThePastCancelsNothing(t *testing.T) {
	p := startPilot(t)
	calendar := func(hours ...int) {
		text := "BEGIN:VCALENDAR\n"
		for _, hour := range hours {
			text += fmt.Sprintf("BEGIN:VEVENT\nUID:%d\nDTSTART:%s\nEND:VEVENT\n", hour, p.at(0, hour).Format("20060102T150405Z"))
		}
		p.write("inbox/ana/calendar.ics", text+"END:VCALENDAR\n")
	}
	p.exportAll(0)
	calendar(3, 5, 100)
	p.follow(pilotDrive)
	p.follow(pilotNextDay)
	p.exportAll(1)
	calendar(100)
	p.write("inbox/ben/todo.csv", "ID,Content,Due,Completed at\nother,Secret,2000-01-01,\n")
	got := p.run("", "--json", "forecast", "drive")
	for _, want := range []string{"has lost 2 of 2 open tasks", "ben: 1 task unobserved"} {
		if got.code != 1 || !strings.Contains(got.stdout, want) {
			t.Errorf("the drive exited %d, and should say %q:\n%s", got.code, want, got.stdout)
		}
	}
}

func TestASickDayAndAProductiveDayNeedNobody(t *testing.T) {
	p := startPilot(t)
	if got := p.amend("      lead: 1d\n", "      lead: 1d\n      gone: complete\n"); got.code != 0 {
		t.Fatal(got.stderr)
	}
	export := func(day int, status string) {
		p.exportAll(day)
		calendar, list := "BEGIN:VCALENDAR\n", "ID,Content,Due,Completed at\n"
		for i := range 3 {
			calendar += fmt.Sprintf("BEGIN:VEVENT\nUID:%d\nDTSTART:%s\nSTATUS:%s\nEND:VEVENT\n", i, p.at(0, 3+i).Format("20060102T150405Z"), status)
			list += fmt.Sprintf("%d-%d,Habit %[2]d,%s,\n", day, i, p.at(day, 5).Format(time.RFC3339))
		}
		p.write("inbox/ana/calendar.ics", calendar+"END:VCALENDAR\n")
		p.write("inbox/ana/todo.csv", list)
	}
	export(0, "CONFIRMED")
	p.follow(pilotDrive)
	p.follow(pilotNextDay)
	export(1, "CANCELLED")
	p.follow(pilotDrive)
	answers := map[string]int{}
	for _, task := range ask[forecasting.Board](p.folder, "forecast", "status").Latest {
		if task.ParticipantID == "ana" {
			answers[task.Answer]++
		}
	}
	if want := map[string]int{"cancelled": 3, "complete": 3}; !maps.Equal(answers, want) {
		t.Errorf("got %v, want %v", answers, want)
	}
}
