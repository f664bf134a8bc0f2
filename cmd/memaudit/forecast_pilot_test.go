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

// todoFate is empty for an item that leaves the list.
func todoFate(person, day int) string {
	return []string{"complete", "defer", "complete", "defer", "complete", "complete", ""}[(person+day)%7]
}

// export writes a person's files as they stand on a morning: what became of a day shows only on the next.
func (p *pilotRun) export(person, today int) {
	const stamp = "20060102T150405Z"
	who := pilotPeople[person]
	event := func(day, hour int, more string) string {
		return fmt.Sprintf("BEGIN:VEVENT\nUID:Secret-%s\nSUMMARY:Secret walk of %s\nDTSTART:%s\nDTEND:%s\n%sEND:VEVENT\n",
			who, who, p.at(day, hour).Format(stamp), p.at(day, hour+1).Format(stamp), more)
	}
	series, moved, todos, memories := "RRULE:FREQ=DAILY\n", "", "ID,Content,Due,Completed at\n", ""
	for day := range today + 1 {
		planned, done := p.at(day, 3).Format(stamp), ""
		memories += fmt.Sprintf(`{"id": "m%d", "created_at": %q, "memory": "Secret note of %s"}`+"\n",
			day, p.at(day, -1).Format(time.RFC3339), who)
		if day < today {
			switch eventFate(person, day) {
			case "cancelled":
				series += "EXDATE:" + planned + "\n"
			case "moved":
				moved += event(day, 6, "RECURRENCE-ID:"+planned+"\n")
			}
			switch fate := todoFate(person, day); {
			case fate == "":
				continue
			case fate == "complete":
				done = p.at(day, 4).Format(time.RFC3339)
			case day%2 == 0: // Done, but late.
				done = p.at(day, 9).Format(time.RFC3339)
			}
		}
		todos += fmt.Sprintf("Secret-%d,Secret chore of %s,%s,%s\n", day, who, p.at(day, 5).Format(time.RFC3339), done)
	}
	inbox := filepath.Join("inbox", who)
	must(p.t, os.MkdirAll(filepath.Join(p.dir, inbox), 0o700))
	p.write(inbox+"/calendar.ics", "BEGIN:VCALENDAR\nVERSION:2.0\n"+event(0, 3, series)+moved+"END:VCALENDAR\n")
	p.write(inbox+"/todo.csv", todos)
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
				want = todoFate(person, day)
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

func TestPilotGuideRunsThirtyDays(t *testing.T) {
	const skipped, stale, killed, missingFrom, missingTo, last = 9, 14, 17, 20, 23, 30
	p := startPilot(t)
	for day := range last + 1 {
		for person, who := range pilotPeople {
			if day != stale || who != "ben" {
				p.export(person, day)
			}
		}
		switch {
		case day == skipped:
		case day == stale:
			p.needsPerson("todo.csv is stale")
			p.ok("forecast", "resolve", "--yes") // It must give ben's waiting tasks no default answer.
		case day == killed:
			p.killDrive()
			p.follow(pilotDrive)
		case day >= missingFrom && day <= missingTo:
			must(t, os.Remove(filepath.Join(p.dir, "inbox/eve/todo.csv")))
			said := "inbox/eve/todo.csv is missing"
			if day == missingTo {
				said = "eve: 1 task unobserved"
			}
			p.needsPerson(said)
		default:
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

	// Ten tasks on each day that was driven, less ben's two and eve's four. The last day's are not due.
	const want = 10*30 - 2 - 4
	tasks, outcomes, forecasts := p.checkTasks(func(who string, day int, todo bool) bool { return who == "eve" && todo && day == missingFrom-1 })
	if tasks != want || outcomes != want-10 || forecasts != 2*want {
		t.Errorf("got %d tasks, %d outcomes and %d forecasts; want %d, %d and %d", tasks, outcomes, forecasts, want, want-10, 2*want)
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

func TestPilotHoldsBackBrokenExports(t *testing.T) {
	p := startPilot(t)
	p.exportAll(0)
	p.follow(pilotDrive)
	p.follow(pilotNextDay)
	p.exportAll(1)
	p.write("inbox/ana/todo.csv", "ID,Content,Due,Completed at\nx,Secret chore,soon,\n")
	p.write("inbox/eve/calendar.ics", "BEGIN:VCALENDAR\nVERSION:2.0\nEND:VCALENDAR\n")
	p.needsPerson("line 2")
	p.needsPerson("--accept-loss eve")
	if _, outcomes, _ := p.checkTasks(allObserved); outcomes != 8 {
		t.Errorf("got %d outcomes, want those of the 8 sound files", outcomes)
	}
	p.export(0, 1)
	p.ok("forecast", "drive", "--accept-loss", "eve")
	if _, outcomes, _ := p.checkTasks(allObserved); outcomes != 10 {
		t.Errorf("got %d outcomes once the files were mended and accepted, want 10", outcomes)
	}

	if status := p.ok("--json", "status"); !strings.Contains(status, "forecast drive") || !strings.Contains(status, "tasks are issued") {
		t.Errorf("Today does not offer the drive, or say that today's is done:\n%s", status)
	}
	if reminders := p.ok("calendar"); !strings.Contains(reminders, "RRULE:FREQ=DAILY;COUNT=30") {
		t.Errorf("there is no daily reminder:\n%s", reminders)
	}
}
