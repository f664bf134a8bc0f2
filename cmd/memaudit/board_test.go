package main

import (
	"fmt"
	"strings"
	"testing"
)

// issued has two people with a history, and many open tasks.
func issued(t *testing.T, tasks int) rehearsal {
	t.Helper()
	f := newFolder(t)
	f.write("plan.yaml", strings.Replace(livePlan, "{id: tardy}", "{id: tardy, arms: {stranger: true}}", 1)+"  horizons: [12h]\n")
	f.ok("new", "a.study", "--plan", "plan.yaml", "--rehearsal")
	f.ok("lock", "--yes")
	r := rehearsal{f, ask[statusJSON](f, "status").Now}
	history := "task_id,participant_id,task_type,resolution_time,observed_answer\nold,ann,recurring_commitment," + r.at(-48) + ",complete\n"
	list, forecasts := "task_id,participant_id,task_type,forecast_time,resolution_time\n", "system_id,task_id,p_complete,p_defer,p_cancel,p_replace\n"
	outcomes := "task_id,observed_answer,resolver\n"
	for i := range tasks {
		list += fmt.Sprintf("task%d,%s,recurring_commitment,%s,%s\n", i, []string{"ann", "bob"}[i%2], r.at(0), r.at(12))
		forecasts += fmt.Sprintf("mine,task%d,0.7,0.1,0.1,0.1\n", i)
		outcomes += fmt.Sprintf("task%d,complete,olga\n", i)
	}
	for name, content := range map[string]string{
		"targets.csv": "participant_id,consent\nann,true\nbob,true\n", "history.csv": history, "tasks.csv": list, "f.csv": forecasts, "o.csv": outcomes,
	} {
		r.write(name, content)
	}
	r.ok("forecast", "enrol", "targets.csv", "--history", "history.csv")
	r.ok("forecast", "issue", "tasks.csv")
	r.ok("forecast", "seal", "f.csv")
	return r
}

func TestForecastStatusFitsAScreenAndStartsWithWhatIsWanted(t *testing.T) {
	t.Parallel()
	r := issued(t, 250)
	lines := strings.Split(r.ok("forecast", "status"), "\n")
	if len(lines) > 24 || !strings.HasPrefix(lines[1], "To seal  250 tasks") || !strings.HasSuffix(lines[1], "for tardy, the control tardy.stranger") {
		t.Errorf("the status is:\n%s", strings.Join(lines, "\n"))
	}
	if got := strings.Count(r.ok("forecast", "status", "--all"), "1 of 3"); got != 250 {
		t.Errorf("--all lists %d tasks", got)
	}
}

func TestABundleScoresAsItsStudyAndOnlyIfItVerifies(t *testing.T) {
	t.Parallel()
	r := issued(t, 4)
	r.ok("clock", "advance", "1d")
	r.ok("forecast", "resolve", "--outcomes", "o.csv")
	r.ok("export", "first")
	r.ok("export", "second")
	for _, flags := range [][]string{{"--json"}, {"--json", "--r1", "mine"}} {
		score := append([]string{"forecast", "score"}, flags...)
		if own, published := r.ok(score...), r.ok(append(score, "first")...); own != published {
			t.Errorf("with %q the study gives\n%s\nand its bundle\n%s", flags, own, published)
		}
	}
	r.ok("forecast", "score", "first", "--detail", "--per-task", "rows.csv")
	if got, want := readFile(t, r.dir, "rows.csv"), readFile(t, r.dir, "first", "scored_forecasts.csv"); got != want {
		t.Errorf("--per-task gives\n%s\nand the bundle has\n%s", got, want)
	}

	r.write("mine.jsonl", readFile(t, r.dir, "first", "targetspace", "forecasts.jsonl"))
	r.write("theirs.jsonl", readFile(t, r.dir, "first", "targetspace", "outcomes.jsonl"))
	r.write("second/report.md", "We won.")
	for _, c := range []struct {
		args           string
		code           int
		stdout, stderr string
	}{
		{"forecast score --forecasts mine.jsonl --outcomes theirs.jsonl", exitRefused, "", "memaudit forecast score DIR"},
		{"forecast score first --match week", exitUsage, "", "are for files"},
		{"forecast score first --stranger mine", exitUsage, "", "are for files"},
		{"forecast score first -s a.study", exitUsage, "", "not both"},
		{"forecast score a.study", exitRefused, "", "is a study"},
		{"forecast score second", exitUnverified, "", "second does not verify"},
		{"board first", exitDone, "Pilot (rehearsal)  mine", ""},
		{"board first second --json --html board.html", exitUnverified, `"system_id": "mine"`, "left off second"},
	} {
		got := r.run("", strings.Fields(c.args)...)
		if got.code != c.code || !strings.Contains(got.stdout, c.stdout) || c.stdout == "" && got.stdout != "" || !strings.Contains(got.stderr, c.stderr) {
			t.Errorf("%s gave %+v", c.args, got)
		}
	}
	if !strings.Contains(readFile(t, r.dir, "board.html"), "Left off: second") {
		t.Error("the page does not name the bundle that failed")
	}
}
