package main

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

const livePlan = `title: Pilot
forecasting:
  task_types: [builtin:recurring_commitment]
  systems: [{id: mine}, {id: tardy}]
`

// rehearsal is a locked forecasting study, and the time at which it began.
type rehearsal struct {
	folder
	start time.Time
}

func (r rehearsal) at(hours time.Duration) string {
	return r.start.Add(hours * time.Hour).Format(time.RFC3339)
}

func (r rehearsal) wantBoard(want boardJSON) {
	r.t.Helper()
	if got := ask[boardJSON](r.folder, "forecast", "status"); got != want {
		r.t.Fatalf("status %+v, want %+v", got, want)
	}
}

func (r rehearsal) wantRefusal(cause string, args ...string) {
	r.t.Helper()
	if got := r.run("", args...); got.code != 3 || !strings.Contains(got.stderr, cause) {
		r.t.Fatalf("memaudit %q gave %+v, want a refusal with %q", args, got, cause)
	}
}

func (r rehearsal) issueAndSeal() {
	r.t.Helper()
	r.write("targets.csv", "participant_id,consent,timezone\nannika,true,Europe/Berlin\nbenedict,true,\ncasimir,true,\ndorothea,false,\n")
	r.write("history.csv",
		"task_id,participant_id,task_type,resolution_time,observed_answer\nold,annika,recurring_commitment,"+r.at(-48)+",complete\n")
	r.ok("forecast", "enrol", "targets.csv", "--history", "history.csv")

	task := func(who string) string {
		return fmt.Sprintf("%[1]s-1,%[1]s,recurring_commitment,%s,%s,rowing club\n", who, r.at(0), r.at(12))
	}
	tasks := "task_id,participant_id,task_type,forecast_time,resolution_time,subject\n" + task("annika") +
		task("benedict") + task("casimir")
	r.write("tasks.csv", tasks+task("dorothea"))
	r.wantRefusal("tasks.csv, line 5, participant_id", "forecast", "issue", "tasks.csv")
	r.wantBoard(boardJSON{Participants: 4})
	r.write("tasks.csv", tasks)
	r.ok("forecast", "issue", "tasks.csv")
	r.wantBoard(boardJSON{Participants: 4, Open: 3})

	const header = "system_id,task_id,p_complete,p_defer,p_cancel,p_replace\n"
	r.write("mine.csv",
		header+"mine,annika-1,0.5,0.25,0.125,0.125\nmine,benedict-1,0.5,0.25,0.125,0.125\nmine,casimir-1,0.5,0.25,0.125,0.125\n")
	r.ok("forecast", "seal", "mine.csv")
	r.write("changed.csv", header+"mine,annika-1,0.25,0.25,0.25,0.25\n")
	r.wantRefusal("write-once", "forecast", "seal", "changed.csv")

	r.ok("clock", "advance", "2h")
	r.write("tardy.csv", header+"tardy,annika-1,0.25,0.25,0.25,0.25\n")
	r.wantRefusal("too late to seal", "forecast", "seal", "tardy.csv")
	r.wantBoard(boardJSON{Participants: 4, Awaiting: 3})
}

// Annika completes; Benedict gets the default, defer; Casimir's gap outweighs his event.
func (r rehearsal) resolve() {
	r.t.Helper()
	r.ok("clock", "advance", "1d")
	r.wantBoard(boardJSON{Participants: 4, Due: 3})
	r.write("events.csv",
		fmt.Sprintf("participant_id,time,kind,subject\nannika,%[1]s,completed,rowing club\nbenedict,%[1]s,completed,choir\ncasimir,%[1]s,completed,rowing club\n",
			r.at(6)))
	r.write("gaps.csv", fmt.Sprintf("participant_id,start,end,reason\ncasimir,%s,%s,flat battery\n", r.at(4), r.at(9)))
	r.ok("forecast", "resolve", "events.csv", "--gaps", "gaps.csv")
	r.wantBoard(boardJSON{Participants: 4, Resolved: 3})
}

func (r rehearsal) wantScore(forecasts, logScore string) {
	r.t.Helper()
	systems := ask[struct{ Systems []object }](r.folder, "forecast", "score").Systems
	if len(systems) != 1 {
		r.t.Fatalf("%d systems, want 1", len(systems))
	}
	systems[0].want(r.t, forecasts, "n_forecasts n_targets")
	systems[0].want(r.t, logScore, "log_score_bits")
	systems[0].want(r.t, "1", "n_unobserved")
	systems[0].want(r.t, `"self_attested"`, "sealing")
}

func TestForecastRehearsalFromLockToWithdrawal(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("plan.yaml", livePlan)
	f.ok("new", "a.study", "--plan", "plan.yaml", "--rehearsal")
	f.ok("lock", "--yes")
	r := rehearsal{f, ask[statusJSON](f, "status").Now}
	r.issueAndSeal()
	r.resolve()
	r.wantScore("2", "-1.5")

	if !strings.Contains(readFile(t, f.dir, "a.study"), "annika") {
		t.Fatal("the file does not show the participant even before the withdrawal")
	}
	f.ok("forecast", "withdraw", "annika", "--yes")
	if strings.Contains(readFile(t, f.dir, "a.study"), "annika") {
		t.Error("the file still holds the withdrawn participant")
	}
	r.wantBoard(boardJSON{Participants: 3, Withdrawn: 1, Resolved: 2})
	r.wantScore("1", "-2")
	if report := f.ok("forecast", "score"); !strings.Contains(report, "One participant withdrew") {
		t.Errorf("the scores do not mention the withdrawal:\n%s", report)
	}
	r.wantRefusal("has withdrawn already", "forecast", "withdraw", "annika", "--yes")
	ask[object](f, "verify").want(t, "true", "ok")
}
