package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"memaudit/study/forecasting"
	"memaudit/study/forecasting/scoreboard"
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
	if _, _, forecasts := p.checkTasks(allObserved); forecasts != 10*pilotArms {
		t.Errorf("got %d forecasts, want all sealed in spite of the timestamp", forecasts)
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
	work := strings.NewReplacer("UID:", "UID:work", "Secret walk of ana", "Meeting").Replace(readFile(t, p.dir, "inbox/ana/calendar.ics"))
	p.write("inbox/ana/work.ics", work)
	p.follow(pilotDrive)
	p.follow(pilotNextDay)
	p.exportAll(1)
	must(t, os.Remove(filepath.Join(p.dir, "inbox/ana/work.ics")))
	p.says("ana: no answer for", "forecast", "drive")
	p.write("inbox/ana/work.ics", "BEGIN:VCALENDAR\nEND:VCALENDAR\n")
	p.says("ana: no answer for", "forecast", "drive")
	p.hasOutcomes(10)
	p.write("inbox/ana/work.ics", work)
	p.follow(pilotDrive)
	p.hasOutcomes(11)
}

func TestARenamedColumnIsMendedByAnAmendment(t *testing.T) {
	p := startPilot(t)
	p.exportAll(0)
	p.follow(pilotDrive)
	p.follow(pilotNextDay)
	p.exportAll(1)
	for _, who := range pilotPeople {
		list := "inbox/" + who + "/todo.csv"
		p.write(list, strings.Replace(readFile(t, p.dir, list), "done", "Erledigt", 1))
	}
	p.says("ana: no answer for", "forecast", "drive")
	p.hasOutcomes(5)
	if got := p.amend("lead: 1d", "lead: 2d"); !strings.Contains(got.stderr, "has tasks") {
		t.Errorf("the rules of a source with tasks were amended:\n%s", got.stderr)
	}
	if got := p.amend("kind: todo", "kind: todo, columns: {done: Erledigt}"); got.code != 0 {
		t.Fatal(got.stderr)
	}
	p.follow(pilotDrive)
	p.hasOutcomes(10)
}

func TestDriveWarnsOfAFileThatCanGiveNoTask(t *testing.T) {
	p := startPilot(t)
	p.exportAll(0)
	p.write("inbox/ana/todo.csv", "id,title,due,done\n")
	p.write("inbox/ben/todo.csv", "id,title,due,done\n1,Secret,,\n")
	p.write("inbox/cho/calendar.ics", "BEGIN:VCALENDAR\nEND:VCALENDAR\n")
	notes := ask[struct{ Notes []string }](p.folder, "forecast", "drive").Notes
	for i, want := range []string{"holds no item", "has a deadline", "holds no item"} {
		if len(notes) != 3 || !strings.HasPrefix(notes[i], pilotPeople[i]) || !strings.Contains(notes[i], want) {
			t.Fatalf("want %q of %s in %q", want, pilotPeople[i], notes)
		}
	}
}

func TestAWithdrawnPersonDoesNotComeBackUnnoticed(t *testing.T) {
	p := startPilot(t)
	p.exportAll(0)
	p.says("delete inbox/cho/*.ics, inbox/cho/todo.*", "forecast", "withdraw", "cho", "--yes")
	p.says("the files of cho are not read", "forecast", "drive")
	if got := p.run("", "forecast", "enrol", "people.csv"); got.code != 3 || !strings.Contains(got.stdout, "this adds cho") {
		t.Errorf("the old list was not asked about: %+v", got)
	}
	p.says("the files of cho are not read", "forecast", "drive")
	p.says("Stored 1 participant", "forecast", "enrol", "people.csv", "--yes")
	p.write("more.csv", "participant_id,consent,tz\nfay,true,Asia/Seoul\n")
	p.says("no timezone is given for fay", "forecast", "enrol", "more.csv", "--yes")
}

func TestABundleSaysWhatWasNotTestedAndWhatGotNoAnswer(t *testing.T) {
	p := startPilot(t)
	drive := func(day int) {
		p.exportAll(day)
		for _, who := range pilotPeople {
			p.write("inbox/"+who+"/memories.jsonl", `{"created_at": "never", "memory": "Secret"}`+"\n")
		}
		if day > 0 {
			p.write("inbox/ben/todo.csv", "id,title,due,done\nother,Secret,2000-01-01,\n")
		}
		p.follow(pilotDrive)
	}
	drive(0)
	p.follow(pilotNextDay)
	drive(1)
	p.ok("clock", "advance", "3d")
	drive(4)
	p.follow(pilotPublish)
	type board struct{ Unanswered []scoreboard.Shortfall }
	own, published := ask[board](p.folder, "forecast", "score").Unanswered, ask[board](p.folder, "forecast", "score", "bundle").Unanswered
	causes := []scoreboard.CauseCount{{Cause: "it has left the list", Unobserved: 1}, {Cause: "its row cannot be read", Skipped: 1}}
	if len(own) != 5 || !slices.Equal(own[0].Causes, causes) || !reflect.DeepEqual(own, published) {
		t.Errorf("the study has %+v, and its bundle %+v", own, published)
	}
	const reason = "Not tested: without was sent just what with-memory was sent, since there was no memory to show."
	p.says(reason, "forecast", "experiments")
	for _, text := range []string{reason, "it has left the list (1)"} {
		if files := p.holding(text, "bundle"); !slices.ContainsFunc(files, func(name string) bool { return strings.HasSuffix(name, ".html") }) {
			t.Errorf("%q is not on the page, but in %v", text, files)
		}
	}
	if leaks := p.holding("Secret", "bundle"); len(leaks) > 0 {
		t.Errorf("private text is in %v", leaks)
	}
}

func TestASickDayAndAProductiveDayNeedNobody(t *testing.T) {
	p := startPilot(t)
	if got := p.amend("kind: todo", "kind: todo, gone: complete"); got.code != 0 {
		t.Fatal(got.stderr)
	}
	export := func(day int, status string) {
		p.exportAll(day)
		calendar, list := "BEGIN:VCALENDAR\n", "id,title,due,done\n"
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
