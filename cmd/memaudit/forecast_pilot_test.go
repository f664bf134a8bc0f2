package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/forecasting"
)

var pilotPeople = []string{"ana", "ben", "cho", "dev", "eve"}

// pilotRun follows the guide to the pilot. All that its people write holds the word Secret.
type pilotRun struct {
	folder
	guide string
	start time.Time
	// apps has each person's to-do app. Without it they all keep a plain table.
	apps []todoApp
	// While hold is set, the model reports each request on asked and never answers.
	hold  atomic.Bool
	asked chan struct{}
}

// The guide's blocks of commands, in order.
const (
	pilotSetUp = iota
	pilotDrive
	pilotNextDay
	pilotPublish
)

func (p *pilotRun) block(language string, n int) string {
	return regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(p.guide, -1)[n][1]
}

func (p *pilotRun) follow(n int) {
	p.t.Helper()
	for line := range strings.Lines(p.block("sh", n)) {
		p.ok(strings.Fields(line)[1:]...)
	}
}

func startPilot(t *testing.T) *pilotRun {
	p := &pilotRun{folder: newFolder(t), guide: readFile(t, "../../docs/forecasting/pilot.md"), asked: make(chan struct{}, 100)}
	model := httptest.NewServer(http.HandlerFunc(p.answer))
	t.Cleanup(model.Close)
	plan := regexp.MustCompile(`http://[^/]+`).ReplaceAllString(p.block("yaml", 0), model.URL)
	p.write("plan.yaml", plan)
	p.write("people.csv", p.block("csv", 0))
	p.follow(pilotSetUp)
	p.start = time.Now().UTC().Truncate(time.Second)
	return p
}

func (p *pilotRun) answer(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	if p.hold.Load() {
		p.asked <- struct{}{}
		<-r.Context().Done()
		return
	}
	reply := `{"probabilities": {"complete": 0.5, "defer": 0.3, "cancel": 0.1, "replace": 0.1}}`
	if strings.Contains(string(body), `"moved":`) {
		reply = `{"probabilities": {"kept": 0.6, "moved": 0.2, "cancelled": 0.2}}`
	}
	content, _ := json.Marshal(reply)
	_, _ = fmt.Fprintf(w, `{"choices": [{"finish_reason": "stop", "message": {"role": "assistant", "content": %s}}]}`, content)
}

func (p *pilotRun) at(day, hour int) time.Time {
	return p.start.Add(time.Duration(24*day+hour) * time.Hour)
}

func eventFate(person, day int) string {
	return []string{"kept", "kept", "moved", "kept", "cancelled"}[(person+day)%5]
}

func (p *pilotRun) appOf(person int) todoApp {
	if p.apps == nil {
		return plainTable
	}
	return p.apps[person]
}

// todoFate is empty for an item that leaves the list, as a cancelled one does in an app with no such state.
func (p *pilotRun) todoFate(person, day int) string {
	fate := []string{"complete", "defer", "complete", "defer", "complete", "cancel", ""}[(person+day)%7]
	if fate == "cancel" && !p.appOf(person).cancels {
		return ""
	}
	return fate
}

// export writes a person's files as they stand on a morning: what became of a day shows only on the next.
func (p *pilotRun) export(person, today int) {
	who := pilotPeople[person]
	zone, err := time.LoadLocation(regexp.MustCompile(who + ",true,(.*)").FindStringSubmatch(p.block("csv", 0))[1])
	must(p.t, err)
	event := func(day, hour int, more string) string {
		return fmt.Sprintf("BEGIN:VEVENT\nUID:Secret-%s\nSUMMARY:Secret walk of %s\nDTSTART:%s\nDTEND:%s\n%sEND:VEVENT\n",
			who, who, p.at(day, hour).Format(compactTime), p.at(day, hour+1).Format(compactTime), more)
	}
	series, moved, memories := "RRULE:FREQ=DAILY\n", "", ""
	var chores []chore
	for day := range today + 1 {
		planned := p.at(day, 3).Format(compactTime)
		c := chore{id: fmt.Sprint("Secret-", day), title: "Secret chore of " + who, number: len(chores) + 1, due: p.at(day, 5).In(zone)}
		memories += fmt.Sprintf(`{"id": "m%d", "created_at": %d, "memory": "Secret note of %s"}`+"\n", day, p.at(day, -1).Unix(), who)
		if day < today {
			switch eventFate(person, day) {
			case "cancelled":
				series += "EXDATE:" + planned + "\n"
			case "moved":
				moved += event(day, 6, "RECURRENCE-ID:"+planned+"\n")
			}
			switch fate := p.todoFate(person, day); {
			case fate == "":
				continue
			case fate == "cancel":
				c.cancelled = true
			case fate == "complete":
				c.done = p.at(day, 4).In(zone)
			case day%2 == 0: // Done, but late.
				c.done = p.at(day, 23).Add(30 * time.Minute).In(zone)
			}
		}
		chores = append(chores, c)
	}
	inbox, app := filepath.Join("inbox", who), p.appOf(person)
	must(p.t, os.MkdirAll(filepath.Join(p.dir, inbox), 0o700))
	if p.apps != nil { // A real calendar has something old and odd in it.
		moved += "BEGIN:VEVENT\nSUMMARY:Secret ferry\nDTSTART:20190601T080000Z\nRRULE:\nEND:VEVENT\n"
	}
	p.write(inbox+"/calendar.ics", "BEGIN:VCALENDAR\nVERSION:2.0\n"+event(0, 3, series)+moved+"END:VCALENDAR\n")
	p.write(inbox+"/"+app.file, app.export(chores))
	p.write(inbox+"/memories.jsonl", memories)
}

func (p *pilotRun) needsPerson(want string) {
	p.t.Helper()
	got := p.run("", "forecast", "drive")
	if got.code != 1 || !strings.Contains(strings.Join(strings.Fields(got.stderr), " "), want) {
		p.t.Fatalf("the drive exited %d, and should name %q:\n%s", got.code, want, got.stderr)
	}
}

// killDrive kills a drive while it waits for the model, after a second one has stood back.
func (p *pilotRun) killDrive() {
	p.hold.Store(true)
	defer p.hold.Store(false)
	drive := exec.CommandContext(p.t.Context(), binary, "forecast", "drive")
	drive.Dir = p.dir
	must(p.t, drive.Start())
	ended := make(chan error, 1)
	go func() { ended <- drive.Wait() }()
	select {
	case <-p.asked:
	case err := <-ended:
		p.t.Fatalf("the drive ended without asking the model: %v", err)
	}
	if second := p.run("", "forecast", "drive"); second.code != 0 || !strings.Contains(second.stderr, "another forecast drive") {
		p.t.Errorf("a second drive exited %d:\n%s", second.code, second.stderr)
	}
	must(p.t, drive.Process.Kill())
	if err := <-ended; err == nil {
		p.t.Error("the drive ended by itself, so no kill was tested")
	}
}

// checkTasks holds each outcome against what the person did, and counts the tasks and the outcomes.
func (p *pilotRun) checkTasks(unobserved func(who string, day int, todo bool) bool) (tasks, outcomes, forecasts int) {
	s, err := study.Open(filepath.Join(p.dir, "pilot.study"))
	must(p.t, err)
	defer func() { must(p.t, s.Close()) }()
	must(p.t, s.Read(func(v *study.View) error {
		state, err := forecasting.Load(v)
		must(p.t, err)
		for _, task := range state.Tasks {
			tasks++
			if task.Outcome == nil {
				continue
			}
			outcomes++
			who := state.Participant(task.Target).ParticipantID
			person, day := int(who[0]-'a'), int(task.ResolutionTime.Sub(p.start).Hours())/24
			want, todo := eventFate(person, day), task.TaskType == "recurring_commitment"
			if todo {
				want = p.todoFate(person, day)
			}
			if unobserved(who, day, todo) {
				want = ""
			}
			if task.Outcome.Answer != want {
				p.t.Errorf("%s, day %d, %s: got %q, want %q", who, day, task.TaskType, task.Outcome.Answer, want)
			}
		}
		forecasts, err = storage.Count[storage.Forecast](v.Reader)
		return err
	}))
	return tasks, outcomes, forecasts
}

// pilotArms counts the guide's two systems, and the stranger arm of each.
const pilotArms = 4

func TestFivePeopleWithFiveAppsNeedNobodyForThirtyDays(t *testing.T) {
	const skipped, uncharged, killed, last = 9, 14, 17, 30
	p := startPilot(t)
	// At this hour everyone has over five hours of their day left, and a new day before the next drive.
	morning := time.Date(2090, 1, 4, 6, 0, 0, 0, time.UTC)
	p.ok("clock", "advance", fmt.Sprintf("%ds", int(morning.Sub(p.start).Seconds())))
	p.start, p.apps = morning, []todoApp{googleTasks, microsoftToDo, tickTick, taskwarrior, omiActionItems}
	for day := range last + 1 {
		p.exportAll(day)
		switch day {
		case uncharged + 1:
			gap := "," + p.at(uncharged, 1).Format(time.RFC3339) + "," + p.at(uncharged, 4).Format(time.RFC3339) + ",charger\n"
			p.write("gaps.csv", "participant_id,start,end,reason\nana"+gap+"eve"+gap)
			p.ok("forecast", "resolve", "--gaps", "gaps.csv")
		case killed:
			p.killDrive()
		}
		if day != skipped {
			p.follow(pilotDrive)
		}
		if day < last {
			p.follow(pilotNextDay)
		}
	}
	entries := len(ledgerOf(p.folder, "pilot.study"))
	p.follow(pilotDrive)
	if again := len(ledgerOf(p.folder, "pilot.study")); again != entries {
		t.Errorf("a second drive on one day took the ledger from %d entries to %d", entries, again)
	}

	// Ten tasks on each day that was driven. The last day's are not due, and an item that left its list waits three days.
	const want = 10 * 30
	waiting := 0
	for person := range pilotPeople {
		for day := last - 3; day < last; day++ {
			if p.todoFate(person, day) == "" {
				waiting++
			}
		}
	}
	// Of the two with a gap, only eve has a list that a device had to hear.
	tasks, outcomes, forecasts := p.checkTasks(func(who string, day int, todo bool) bool { return who == "eve" && todo && day == uncharged })
	if tasks != want || outcomes != want-10-waiting || forecasts != pilotArms*want {
		t.Errorf("got %d tasks, %d outcomes and %d forecasts; want %d, %d and %d", tasks, outcomes, forecasts, want, want-10-waiting, pilotArms*want)
	}

	costs := strings.Join(strings.Fields(p.ok("forecast", "experiments")), " ")
	if !strings.Contains(costs, fmt.Sprintf("with-memory %d not counted not counted", want)) {
		t.Errorf("the measured costs are not those of %d requests without token counts:\n%s", want, costs)
	}

	p.follow(pilotPublish)
	if leaks := p.holding("Secret", "bundle"); len(leaks) > 0 || strings.Contains(p.ok("--json", "ledger"), "Secret") {
		t.Errorf("private text is in the ledger or the bundle: %v", leaks)
	}
	if len(p.holding("of cho", "pilot.study*")) == 0 {
		t.Fatal("the study holds none of cho's text to erase")
	}
	p.ok("forecast", "withdraw", "cho", "--yes")
	if left := p.holding("of cho", "pilot.study*"); len(left) > 0 {
		t.Errorf("after a withdrawal, their text is still in %v", left)
	}
}

// says fails unless a command succeeds and says something, however its lines are broken.
func (p *pilotRun) says(want string, args ...string) {
	p.t.Helper()
	got := p.run("", args...)
	if got.code != 0 || !strings.Contains(strings.Join(strings.Fields(got.stdout+got.stderr), " "), want) {
		p.t.Errorf("%v exited %d, and should say %q:\n%s%s", args, got.code, want, got.stdout, got.stderr)
	}
}

func (p *pilotRun) hasOutcomes(want int) {
	p.t.Helper()
	if _, outcomes, _ := p.checkTasks(allObserved); outcomes != want {
		p.t.Errorf("got %d outcomes, want %d", outcomes, want)
	}
}

func TestABrokenExportCostsOnlyItsOwnAnswers(t *testing.T) {
	p := startPilot(t)
	p.exportAll(0)
	p.follow(pilotDrive)
	p.follow(pilotNextDay)
	for person, who := range pilotPeople {
		if who != "ben" {
			p.export(person, 1)
		}
	}
	p.write("inbox/ana/todo.csv", "id,title,due,done\nx,Secret odd one,soon,\n")
	p.write("inbox/eve/calendar.ics", "BEGIN:VCALENDAR\nVERSION:2.0\nEND:VCALENDAR\n")
	must(t, os.Remove(filepath.Join(p.dir, "inbox/cho/todo.csv")))
	p.needsPerson("inbox/ben/todo.csv is stale")
	p.needsPerson("inbox/cho/todo.* is missing")
	p.ok("forecast", "resolve", "--yes") // It must give the waiting tasks no default answer.
	p.hasOutcomes(5)
	for _, command := range [][]string{{"status"}, {"forecast", "status"}, {"forecast", "status", "--all"}} {
		p.says(`ana, skipped: inbox/ana/todo.csv, line 2, "Secret odd one": its deadline cannot be read`, command...)
		p.says(`eve, waiting: inbox/eve/calendar.ics, "Secret walk of eve"`, command...)
	}
	for person := range 4 {
		p.export(person, 1)
	}
	p.ok("forecast", "drive", "--accept-loss", "eve")
	p.hasOutcomes(10)
	if status := p.ok("status"); strings.Contains(status, ", waiting:") {
		t.Errorf("a task that has its answer is still listed:\n%s", status)
	}

	if status := p.ok("--json", "status"); !strings.Contains(status, "forecast drive") || !strings.Contains(status, "tasks are issued") {
		t.Errorf("Today does not offer the drive, or say that today's is done:\n%s", status)
	}
	if reminders := p.ok("calendar"); !strings.Contains(reminders, "RRULE:FREQ=DAILY;COUNT=30") {
		t.Errorf("there is no daily reminder:\n%s", reminders)
	}
}
