package today

import (
	"fmt"
	"slices"
	"time"

	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/audit/drive"
	"memaudit/study/plan"
	"memaudit/study/text/words"
)

// Stage is one of the protocol's steps.
type Stage struct {
	Name    string `json:"name"`
	Started bool   `json:"started"`
	Done    bool   `json:"done"`
}

// stages are lock, seed, each checkpoint, the review of the evidence, and report.
func (s *Status) stages() []Stage {
	stages := []Stage{{"Lock", true, s.Locked}}
	if f := s.Forecasts; f != nil && len(s.Runs) == 0 {
		resolved := f.Tasks > 0 && f.Resolved == f.Tasks
		return append(stages, Stage{"Enrol", true, f.Enrolled}, Stage{"Issue and seal", f.Enrolled, resolved},
			Stage{"Resolve", f.Tasks > 0, resolved}, Stage{"Score", f.Resolved > 0, resolved && s.exported > 0})
	}
	days := append(Days(s.Runs), audit.SeedingDay)
	if !s.Locked {
		for _, c := range plan.Checkpoints {
			days = append(days, c.Day)
		}
	}
	slices.Sort(days)
	captured := s.Locked
	for _, day := range slices.Compact(days) {
		stage := Stage{Name: fmt.Sprintf("Day %d", day), Done: s.Locked}
		if day == audit.SeedingDay {
			stage.Name = "Seed"
		}
		for _, run := range s.Runs {
			for _, c := range run.Checkpoints {
				if c.Day == day {
					stage.Done = stage.Done && c.State == audit.Done
					stage.Started = stage.Started || c.State != audit.Waiting && c.State != audit.Upcoming
				}
			}
		}
		captured = captured && stage.Done
		stages = append(stages, stage)
	}
	reviewed := captured && !s.outline && s.Review.Settled == s.Review.Captured
	marking := "Review"
	if s.Screening {
		marking = "Grade"
	}
	return append(stages, Stage{marking, s.Review.Captured > 0, reviewed}, Stage{"Report", reviewed, reviewed && s.exported > 0})
}

// Task is a kind of thing to do.
type Task string

// The kinds of Todo.
const (
	VerifyStudy    Task = "verify"
	WritePlan      Task = "write_plan"
	LockPlan       Task = "lock"
	SendItems      Task = "capture"
	DriveRun       Task = "drive"
	AttestRun      Task = "attest"
	ReviewCells    Task = "review"
	GradeCells     Task = "grade"
	AmendPlan      Task = "amend"
	RunForecasts   Task = "forecast"
	DriveForecasts Task = "forecast-drive"
	GetTimestamp   Task = "witness"
	WaitForDay     Task = "wait"
	ReadResults    Task = "report"
)

// Todo is one thing that waits for someone.
type Todo struct {
	Task Task   `json:"task"`
	Text string `json:"text"`
	// Subject is the run or the reviewer concerned.
	Subject string `json:"subject,omitempty"`
	Urgent  bool   `json:"urgent,omitempty"`
	// Command does the same from a shell.
	Command string `json:"command,omitempty"`

	// Subjects are those of all the tasks that a line of Grouped stands for.
	Subjects []string `json:"-"`
	chore    chore
	messages int
	newChat  bool
	closesAt time.Time
}

// TodoFor gives the most pressing thing that waits in a run.
func (s *Status) TodoFor(run string) (Todo, bool) {
	for _, todo := range s.Todo {
		if todo.Subject == run && slices.Contains([]Task{SendItems, DriveRun, AttestRun}, todo.Task) {
			return todo, true
		}
	}
	return Todo{}, false
}

// todo lists what waits, the most pressing first.
func (s *Status) todo() []Todo {
	if !s.CheckFailed {
		return s.protocolTodo()
	}
	verify := Todo{Task: VerifyStudy, Urgent: true, Command: "verify", Text: "The last check failed: verify the study, or restore a backup"}
	return append([]Todo{verify}, s.protocolTodo()...)
}

func (s *Status) protocolTodo() []Todo {
	switch {
	case s.Plan == nil || !s.Locked && !s.Screening && len(s.Plan.Reviewers) == 0 && (s.Plan.HasAudit() || s.Plan.Forecasting == nil):
		return []Todo{{Task: WritePlan, Text: "Write the plan: products, personas and reviewers", Command: "plan edit"}}
	case !s.Locked:
		return []Todo{{Task: LockPlan, Text: "Check the plan and lock it", Command: "lock"}}
	}
	todo := s.sendingTodo()
	for _, run := range s.Runs {
		if !run.Attested && !run.SeededAt.IsZero() {
			todo = append(todo, Todo{Task: AttestRun, Subject: run.Run, Command: "attest " + run.Run,
				Text: run.Run + ": confirm that it was seeded by the rules", chore: chore{product: run.ProductID, task: AttestRun}})
		}
	}
	todo = slices.Concat(todo, s.reviewTodo(), s.forecastTodo())
	if next := s.Next; next.Item == nil && next.Day != nil {
		todo = append(todo, Todo{
			Task:    WaitForDay,
			Subject: *next.Run,
			Command: "calendar",
			Text: fmt.Sprintf("Come back for %s: it opens %s, in %s", audit.DayName(*next.Day), words.Time(next.OpensAt, s.Zone),
				words.Span(next.OpensAt.Sub(s.Now))),
		})
	}
	if report := s.Steps[len(s.Steps)-1]; len(s.Runs) > 0 && report.Started {
		text := "Every cell is settled: read the results and export them"
		if report.Done {
			text = fmt.Sprintf("Done: edition %d is exported, and no result has changed since", s.exported)
		}
		if n := s.Review.secondLooks; n > 0 && !report.Done {
			look := "Take a second look at " + words.Count(n, "cell") + " where the grader disagrees (optional)"
			todo = append(todo, Todo{Task: ReadResults, Text: look, Command: "report"})
		}
		todo = append(todo, Todo{Task: ReadResults, Text: text, Command: "report"})
	}
	if s.unwitnessed != "" {
		todo = append(todo, Todo{
			Task:    GetTimestamp,
			Text:    "Get an outside timestamp for " + s.unwitnessed + " (optional)",
			Command: "witness send URL --roots PEM",
		})
	}
	return append([]Todo{}, todo...)
}

func (s *Status) sendingTodo() []Todo {
	runs := slices.DeleteFunc(slices.Clone(s.Runs), func(run RunStatus) bool { return run.Next.Item == nil })
	slices.SortStableFunc(runs, func(a, b RunStatus) int { return capture.CompareUrgency(a.Next, b.Next) })
	todo := []Todo{}
	for _, run := range runs {
		next := run.Next
		left := next.Of - next.Position + 1
		driven := run.Driven && !run.Pasted && !next.Late && next.Channel == plan.Text
		newChat, where := next.NewChat && !driven, ""
		if newChat {
			where = " in a new chat"
		}
		text := fmt.Sprintf("%s: send %s for %s%s, within %s", run.Run, words.Count(left, "probe"), audit.DayName(*next.Day), where,
			words.Span(next.ClosesAt.Sub(s.Now)))
		switch {
		case next.Kind == audit.Fact && next.Position > 1:
			text = fmt.Sprintf("%s: seed %s, in the same account", run.Run, words.Count(left, "more fact"))
		case next.Kind == audit.Fact:
			text = fmt.Sprintf("%s: seed %s in a fresh account", run.Run, words.Count(left, "fact"))
		case next.Late:
			text = fmt.Sprintf("%s: %s of %s overdue by %s", run.Run, words.Count(left, "probe"), audit.DayName(*next.Day),
				words.Span(s.Now.Sub(next.ClosesAt)))
		}
		task := Todo{
			Task: SendItems, Subject: run.Run, Text: text, Urgent: next.Late, Command: "next " + run.Run,
			messages: left, closesAt: next.ClosesAt, newChat: newChat,
		}
		if driven {
			task.Task, task.Text, task.Command = DriveRun, text+", by its driver", "drive "+run.Run
		}
		switch {
		case run.Pasted:
			task.Text = run.Run + ": a pasted reply waits to be recorded, so do not send its message again"
		case run.Why != "" && task.Task == DriveRun:
			task.Text = run.Run + " is held, since " + run.Why
			task.Urgent, task.Command = true, task.Command+" --resume"
			if run.Trouble == drive.LayerEmptied {
				task.Text += "; to score that, log a deviation first"
			}
		default:
			task.chore = chore{run.ProductID, task.Task, *next.Day, next.Late}
		}
		todo = append(todo, task)
	}
	return todo
}

func (s *Status) reviewTodo() (todo []Todo) {
	for _, queue := range s.Review.Queues {
		text := fmt.Sprintf("%s has %s to mark", queue.Name, words.Count(queue.Waiting, "response"))
		if queue.Round == audit.SecondRound {
			text += " again, in round 2"
		}
		if queue.Adjudicator {
			text = fmt.Sprintf("%s has %s to settle", queue.Name, words.Count(queue.Waiting, "disagreement"))
		}
		if queue.Waiting > 0 {
			todo = append(todo, Todo{Task: ReviewCells, Subject: queue.Name, Text: text, Command: "--as " + queue.Name + " review next"})
		}
	}
	if n := s.Review.Ungraded; n > 0 && !s.outline {
		todo = append(todo, Todo{Task: GradeCells, Text: "Have the grader mark " + words.Count(n, "response"), Command: "grade"})
	}
	if n := s.Review.Deadlocked; n > 0 {
		todo = append(todo, Todo{Task: AmendPlan, Urgent: true, Command: "amend",
			Text: fmt.Sprintf("Name an adjudicator by amendment: %s cannot settle without one", words.Count(n, "cell"))})
	}
	if n := s.Review.KeyFlags; n > 0 {
		todo = append(todo, Todo{Task: AmendPlan, Command: "report",
			Text: fmt.Sprintf("Reviewers raised %s about a key: amend the plan if they are right", words.Count(n, "doubt"))})
	}
	return todo
}

// UntilNextOpening gives the whole hours that reach the next checkpoint to open, and its day. They are 0 if none is to come.
func (s Status) UntilNextOpening() (wait time.Duration, day int) {
	for _, run := range s.Runs {
		for _, c := range run.Checkpoints {
			until := c.OpensAt.Sub(s.Now)
			if c.State == audit.Upcoming && (wait == 0 || until < wait) {
				wait, day = until, c.Day
			}
		}
	}
	return (wait + time.Hour - 1).Truncate(time.Hour), day
}

// NextFor is the message of the wanted run if it has one due, and else the most urgent.
// catchUp prefers an overdue item to the open checkpoint that would give it up.
func (s Status) NextFor(wanted string, catchUp bool) capture.Next {
	for _, run := range s.Runs {
		if run.Run != wanted {
			continue
		}
		if catchUp && run.Next.Overdue != nil {
			return *run.Next.Overdue
		}
		if run.Next.Item != nil {
			return run.Next
		}
	}
	return s.Next
}

// DueRuns names the runs that have a message to send.
func (s Status) DueRuns() (runs []string) {
	for _, run := range s.Runs {
		if run.Next.Item != nil {
			runs = append(runs, run.Run)
		}
	}
	return runs
}
