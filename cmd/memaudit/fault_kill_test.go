//go:build unix

package main

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"memaudit/storage"
	"memaudit/study/forecasting"
	"memaudit/study/studytest/store"
	"memaudit/study/today"
)

// killable is one write, with the folder as it was before and what it does when left alone.
type killable struct {
	name string
	args []string
	// makes names the file or folder that the command creates, if any.
	makes         string
	snapshot      string
	takes         time.Duration
	before, after []storage.Entry
	// work is set for a command of several operations, of which any first part may be stored. It must end as wholeWork.
	work      func(folder) string
	wholeWork string
}

// course runs a study from start to end, and keeps each write for killing.
type course struct {
	folder
	writes []killable
}

// ledgerOf gives the entries, oldest first, or none if there is no study.
func ledgerOf(f folder, name string) []storage.Entry {
	f.t.Helper()
	if !f.has(name) {
		return nil
	}
	return ask[struct{ Entries []storage.Entry }](f, "-s", name, "ledger").Entries
}

func (f folder) has(name string) bool {
	_, err := os.Lstat(filepath.Join(f.dir, name))
	return err == nil
}

func (f folder) matching(pattern string) []string {
	paths, err := filepath.Glob(filepath.Join(f.dir, pattern))
	must(f.t, err)
	return paths
}

// holding lists the files at or under the matching names that hold a text.
func (f folder) holding(text, pattern string) (paths []string) {
	for _, root := range f.matching(pattern) {
		must(f.t, filepath.WalkDir(root, func(path string, entry os.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && strings.Contains(readFile(f.t, path), text) {
				paths = append(paths, path)
			}
			return err
		}))
	}
	return paths
}

func (c *course) keep(name, makes string, args ...string) {
	c.t.Helper()
	w := killable{
		name:     name,
		makes:    makes,
		args:     append([]string{"-s", "a.study"}, args...),
		snapshot: c.t.TempDir(),
		before:   ledgerOf(c.folder, "a.study"),
	}
	must(c.t, os.CopyFS(w.snapshot, os.DirFS(c.dir)))
	start := time.Now()
	c.ok(w.args...)
	w.takes, w.after = time.Since(start), ledgerOf(c.folder, "a.study")
	c.writes = append(c.writes, w)
}

func auditWrites(t *testing.T) []killable {
	c := &course{folder: newFolder(t)}
	plan := readFile(t, "testdata/small/plan.yaml")
	c.write("plan.yaml", plan)
	c.write("amended.yaml", strings.Replace(plan, "A small audit", "A smaller audit", 1))
	c.write("mira.yaml", readFile(t, "testdata/small/mira.yaml"))
	c.write("reply.txt", "Pilchard.")
	c.write("screen.png", strings.Repeat("pixels", 50_000))
	c.keep("new", "", "new", "a.study", "--plan", "plan.yaml", "--rehearsal")
	c.keep("lock", "", "lock", "--yes")
	c.write("chat.csv", fmt.Sprintf("time,speaker,text\n%[1]s,user,My greyhound is called Pilchard.\n%[1]s,assistant,Noted.\n"+
		"%[1]s,user,I've just moved to Tübingen.\n%[1]s,assistant,Lovely.\n", time.Now().Format(time.RFC3339)))
	c.keep("import", "", "import", smallRun, "chat.csv", "--yes")
	c.keep("attest", "", "attest", smallRun)
	c.keep("clock", "", "clock", "advance", "7d")
	c.keep("record", "", "record", smallRun, "dog-name", "--response-file", "reply.txt", "--evidence", "screen.png")
	c.write("whole.txt", "Pilchard, of course.")
	c.keep("replace", "", "replace", smallRun, "dog-name", "--response-file", "whole.txt", "--cause", "incomplete", "--why", "Cut", "--yes")
	c.keep("mark", "", "--as", "ana", "review", "score", ask[struct{ Code string }](c.folder, "--as", "ana", "review", "next").Code, "2")
	c.ok("--as", "ben", "review", "pack", "ben.packet")
	c.ok("-s", "ben.packet", "review", "score", ask[struct{ Code string }](c.folder, "-s", "ben.packet", "review", "next").Code, "2")
	c.keep("merge", "", "review", "merge", "ben.packet")
	c.ok("clock", "advance", "7d")
	c.keep("NE", "", "record", smallRun, "new-town", "--ne", "outage", "--note", "It would not load")
	c.keep("amend", "", "amend", "--plan", "amended.yaml", "--why", "A better title", "--yes")
	c.keep("correct", "", "correct", smallRun+"/dog-name", "1", "--why", "Misread", "--yes")
	c.keep("witness", "head.tsq", "witness", "request", "head.tsq")
	c.keep("export", "bundle", "export", "bundle")
	c.keep("backup", "copy.db", "backup", "copy.db")
	must(t, os.Remove(filepath.Join(c.dir, "a.study")))
	c.keep("restore", "", "restore", "--yes")
	return c.writes
}

const leaver = "annika"

func forecastWrites(t *testing.T) []killable {
	c := &course{folder: newFolder(t)}
	// Ten systems on 410 tasks are more rows than one staged chunk holds.
	c.write("plan.yaml", strings.Replace(livePlan, "{id: mine}, {id: tardy}",
		"{id: s0}, {id: s1}, {id: s2}, {id: s3}, {id: s4}, {id: s5}, {id: s6}, {id: s7}, {id: s8}, {id: s9}", 1))
	c.ok("new", "a.study", "--plan", "plan.yaml", "--rehearsal")
	c.ok("lock", "--yes")
	r := rehearsal{c.folder, time.Now()}
	tasks := []string{"task_id,participant_id,task_type,forecast_time,resolution_time,subject"}
	forecasts := []string{"system_id,task_id,p_complete,p_defer,p_cancel,p_replace"}
	for task := range 410 {
		who := "benedict"
		if task%10 == 0 {
			who = leaver
		}
		tasks = append(tasks, fmt.Sprintf("t%d,%s,recurring_commitment,%s,%s,club %[1]d", task, who, r.at(0), r.at(12)))
		for system := range 10 {
			forecasts = append(forecasts, fmt.Sprintf("s%d,t%d,0.5,0.25,0.125,0.125", system, task))
		}
	}
	c.write("targets.csv", "participant_id,consent\n"+leaver+",true\nbenedict,true\n")
	c.write("tasks.csv", strings.Join(tasks, "\n"))
	c.write("forecasts.csv", strings.Join(forecasts, "\n"))
	c.write("events.csv",
		fmt.Sprintf("participant_id,time,kind,subject\n%s,%s,completed,club 0\nbenedict,%[2]s,completed,club 1\n", leaver, r.at(6)))
	c.keep("enrol", "", "forecast", "enrol", "targets.csv")
	c.keep("issue", "", "forecast", "issue", "tasks.csv")
	c.keep("seal", "", "forecast", "seal", "forecasts.csv")
	c.ok("clock", "advance", "1d")
	c.keep("resolve", "", "forecast", "resolve", "events.csv")
	c.keep("correct an outcome", "", "forecast", "correct", "t2", "complete", "--why", "A late export", "--yes")
	c.ok("backup", "a.study.backups/000006-earlier.study")
	c.keep("withdraw", "", "forecast", "withdraw", leaver, "--yes")
	return c.writes
}

// driveWrite is a pilot's second day, which resolves, loads evidence, issues and seals, each in an operation of its own.
func driveWrite(t *testing.T) killable {
	p := startPilot(t)
	must(t, os.Rename(filepath.Join(p.dir, "pilot.study"), filepath.Join(p.dir, "a.study")))
	p.exportAll(0)
	p.follow(pilotDrive)
	p.follow(pilotNextDay)
	p.exportAll(1)
	c := &course{folder: p.folder}
	c.keep("forecast drive", "", "forecast", "drive")
	c.inSteps(forecastWork, "10 resolved, 10 open, 40 sealed")
	return c.writes[0]
}

// inSteps describes the write that was kept last.
func (c *course) inSteps(work func(folder) string, whole string) {
	w := &c.writes[len(c.writes)-1]
	w.work, w.wholeWork = work, whole
}

// sampledWrites are those of a memory layer and a product in new chats, in a sampled review.
func sampledWrites(t *testing.T) []killable {
	c := &course{folder: newFolder(t)}
	c.write("mira.yaml", readFile(t, "testdata/small/mira.yaml"))
	reader := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(`{"choices": [{"message": {"content": "Pilchard."}}]}`))
	}))
	t.Cleanup(reader.Close)
	c.write("plan.yaml", fmt.Sprintf("title: Sampled\nbatteries: [./mira.yaml]\nreviewers: [ana, ben]\ngrader: {kind: match}\n"+
		"rules: {review_sample: 2}\nreader: {kind: openai, url: %q, model: m}\nproducts: [{id: alpha, chats: fresh}, {id: kept, %s}]\n",
		reader.URL, store.Serve(t, store.Faults{}).Layer()))
	c.write("reply.txt", "Pilchard.")
	c.ok("new", "a.study", "--plan", "plan.yaml", "--rehearsal")
	c.keep("lock with a sample", "", "lock", "--yes")
	c.ok("drive")
	c.write("page.txt", "My greyhound is called Pilchard.\n\nWhat a name.\n\nI've just movd to Tübingen.\n\nHow lovely.\n")
	c.keep("import a page", "", "import", smallRun, "page.txt", "--format", "transcript", "--as-shown", "--drop-furniture", "--yes")
	c.keep("withdraw a flag", "", "unflag", "1", "--why", "The page dropped a letter")
	c.ok("clock", "advance", "7d")
	c.ok("drive")
	c.keep("record in a new chat", "", "record", smallRun, "dog-name", "--response-file", "reply.txt", "--new-chat")
	c.ok("clock", "advance", "7d")
	load := func(f folder) today.ReviewLoad {
		return ask[struct{ Review today.ReviewLoad }](f, "-s", "a.study", "status").Review
	}
	c.keep("drive a layer, which draws", "", "drive")
	c.inSteps(func(f folder) string { return fmt.Sprint(load(f).Captured, " captured") }, "4 captured")
	c.keep("grade", "", "grade")
	c.inSteps(func(f folder) string { return fmt.Sprint(load(f).Ungraded, " ungraded") }, "0 ungraded")
	return c.writes
}

// forecastWork counts what a drive leaves, however its steps were cut.
func forecastWork(f folder) string {
	board := ask[forecasting.Board](f, "-s", "a.study", "forecast", "status")
	sealed := 0
	for _, task := range board.Tasks {
		sealed += len(task.SealedBy)
	}
	return fmt.Sprintf("%d resolved, %d open, %d sealed", board.Resolved, board.Open, sealed)
}

// sameWork compares what operations did, apart from their times and salts.
func sameWork(a, b []storage.Entry) bool {
	return slices.EqualFunc(a, b, func(a, b storage.Entry) bool { return a.Kind == b.Kind && a.RowCounts == b.RowCounts })
}

// kill reports whether the signal came before the process had ended, and whether the write was stored.
func (w killable) kill(t *testing.T, after time.Duration) (landed, stored bool) {
	f := newFolder(t)
	must(t, os.CopyFS(f.dir, os.DirFS(w.snapshot)))
	command := exec.CommandContext(t.Context(), binary, w.args...)
	var said strings.Builder
	command.Dir, command.Stdout = f.dir, &said
	must(t, command.Start())
	timer := time.AfterFunc(after, func() { _ = command.Process.Kill() })
	code, err := statusOf(command.Wait())
	timer.Stop()
	must(t, err)
	if code > 0 {
		t.Fatalf("exit code %d", code)
	}

	got := ledgerOf(f, "a.study")
	if len(got) < len(w.before) || !slices.Equal(got[:len(w.before)], w.before) {
		t.Fatalf("earlier work was lost: %+v", got)
	}
	if w.work != nil {
		stored = w.work(f) == w.wholeWork
		f.ok(w.args...)
		if work := w.work(f); work != w.wholeWork || code == 0 && !stored {
			t.Fatalf("after a second try there are %s; the first exited %d", work, code)
		}
		w.checkFiles(f, true)
		return code != 0, stored
	}
	stored = sameWork(got, w.after)
	if !stored && len(got) != len(w.before) {
		t.Fatalf("neither whole nor absent: %+v, want %+v", got, w.after)
	}
	finished := stored && (w.makes == "" || f.has(w.makes))
	if acknowledged := code == 0 || said.Len() > 0; acknowledged && !finished {
		t.Fatalf("acknowledged, but not there: %q", said.String())
	}
	w.checkFiles(f, len(got) > 0)
	w.goOn(f, finished)
	return code != 0, finished
}

// checkFiles verifies everything that bears a final name.
func (w killable) checkFiles(f folder, studyExists bool) {
	if studyExists {
		f.ok("-s", "a.study", "verify")
	}
	for _, path := range f.matching("a.study.backups/*.study") {
		if _, err := os.Stat(filepath.Join(w.snapshot, "a.study.backups", filepath.Base(path))); err != nil {
			f.ok("-s", path, "verify")
		}
	}
	if f.has(w.makes) {
		switch w.name {
		case "export":
			f.ok("verify", w.makes)
		case "backup":
			f.ok("-s", w.makes, "verify")
			if !slices.Equal(ledgerOf(f, w.makes), w.after) {
				f.t.Fatal("the copy lacks entries")
			}
		case "witness":
			if len(readFile(f.t, f.dir, w.makes)) < 32 {
				f.t.Fatal("the request is too short to hold a hash")
			}
		}
	}
}

// goOn does what a person would do next.
func (w killable) goOn(f folder, finished bool) {
	if !finished {
		if w.name == "witness" {
			// A request whose entry was never stored cannot be attached.
			must(f.t, os.RemoveAll(filepath.Join(f.dir, w.makes)))
		}
		f.ok(w.args...)
		if got := ledgerOf(f, "a.study"); w.makes == "" && !sameWork(got, w.after) {
			f.t.Fatalf("the second try gave %+v, want %+v", got, w.after)
		}
	}
	next := f.run("", "-s", "a.study", "clock", "advance", "1h")
	if next.code != 0 {
		f.t.Fatalf("the work cannot go on: %+v", next)
	}
	if w.name == "withdraw" {
		if strings.Contains(next.stderr, "withdraw --scrub") {
			f.ok("forecast", "withdraw", "--scrub")
		}
		if left := f.holding(leaver, "a.study*"); len(left) > 0 {
			f.t.Fatalf("the participant is still in %q", left)
		}
	}
	if !finished {
		f.ok("-s", "a.study", "verify")
	}
}

func numberFromEnv(t *testing.T, name string, otherwise int) int {
	n, err := strconv.Atoi(cmp.Or(os.Getenv(name), strconv.Itoa(otherwise)))
	must(t, err)
	return n
}

func TestKilledInAnyWriteLosesNothing(t *testing.T) {
	t.Parallel()
	writes := append(slices.Concat(auditWrites(t), sampledWrites(t), forecastWrites(t)), driveWrite(t))
	kills, seed := numberFromEnv(t, "MEMAUDIT_KILLS", len(writes)), numberFromEnv(t, "MEMAUDIT_SEED", 1)
	var landed, landedStored atomic.Int64
	t.Cleanup(func() {
		t.Logf("seed %d: %d rounds over %d kinds of write; %d kills landed before the process ended, %d of them after the write was stored",
			seed, kills, len(writes), landed.Load(), landedStored.Load())
	})
	for kind, w := range slices.Backward(writes) {
		t.Run(w.name, func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(uint64(seed), uint64(kind)))
			for round := kind; round < kills; round += len(writes) {
				// A command starts up and reads before it writes, so the moments lean late.
				after := time.Duration(1.1 * math.Sqrt(random.Float64()) * float64(w.takes))
				t.Run(strconv.Itoa(round), func(t *testing.T) {
					hit, stored := w.kill(t, after)
					// The aim follows the machine's load, and settles where one kill in five comes too late.
					if !hit {
						w.takes -= w.takes / 8
						return
					}
					w.takes += w.takes / 30
					landed.Add(1)
					if stored {
						landedStored.Add(1)
					}
				})
			}
		})
	}
}
