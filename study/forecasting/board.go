package forecasting

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/plan"
)

// Board is what is open, sealed and awaiting resolution.
type Board struct {
	Now          time.Time     `json:"now"`
	Rehearsal    bool          `json:"rehearsal"`
	Participants int           `json:"participants"`
	Withdrawn    int           `json:"withdrawn"`
	Resolved     int           `json:"resolved"`
	Open         int           `json:"open"`
	Awaiting     int           `json:"awaiting"`
	Due          int           `json:"due"`
	Systems      int           `json:"systems"`
	History      int           `json:"past_outcomes"`
	Tasks        []PendingTask `json:"tasks"`
	// Latest are the last few outcomes, the newest first.
	Latest []ResolvedTask `json:"latest_outcomes"`
	// LayerUsers are those that withdrawals left to delete. Nothing here can tell whether that has been done.
	LayerUsers []LayerUser `json:"layer_users,omitempty"`
	// Unanswered has every item of the sources that got no answer, the newest first.
	Unanswered []Unanswered `json:"unanswered"`

	zone    *time.Location
	systems []plan.System
}

// PendingTask is a task without an outcome.
type PendingTask struct {
	TaskID         string    `json:"task_id"`
	ParticipantID  string    `json:"participant_id"`
	Subject        string    `json:"subject"`
	TaskType       string    `json:"task_type"`
	Answers        []string  `json:"answer_space"`
	ForecastTime   time.Time `json:"forecast_time"`
	SealBy         time.Time `json:"seal_by"`
	ResolutionTime time.Time `json:"resolution_time"`
	Phase          Phase     `json:"phase"`
	SealedBy       []string  `json:"sealed_by"`
	sourced        bool
}

// ResolvedTask is a task's outcome. Answer is empty if it went unobserved.
type ResolvedTask struct {
	TaskID         string    `json:"task_id"`
	Answer         string    `json:"observed_answer"`
	Method         string    `json:"resolution_method"`
	ParticipantID  string    `json:"participant_id"`
	Subject        string    `json:"subject"`
	ResolutionTime time.Time `json:"resolution_time"`
	Answers        []string  `json:"answer_space"`
	// sourced is set if one of the plan's sources gave the task.
	sourced bool
}

// Name tells the task from others in a list.
func (b *Board) Name(task ResolvedTask) string {
	return b.name(task.TaskID, task.ParticipantID, task.Subject, task.ResolutionTime, task.sourced)
}

// name adds to the id of a source's task, which says nothing, what a person would know it by.
func (b *Board) name(id, participant, subject string, resolution time.Time, sourced bool) string {
	if !sourced {
		return id
	}
	return fmt.Sprintf("%s, %s: %s (%s)", participant, resolution.In(b.zone).Format("2 Jan"), subject, id)
}

// listed is how many tasks of each kind a board shows.
const listed = 200

func (b *Board) addLatest(state *State) error {
	v := state.View
	outcomes, err := storage.Latest[storage.Outcome](v.Reader, listed)
	b.Latest = []ResolvedTask{}
	for _, outcome := range outcomes {
		detail, errDetail := storage.Last[storage.TaskDetail](v.Reader, storage.Is("task", outcome.Task))
		correction, errCorrection := storage.Last[storage.OutcomeCorrection](v.Reader, storage.Is("task", outcome.Task))
		task, errTask := storage.Last[storage.Task](v.Reader, storage.Is("task", outcome.Task))
		err = cmp.Or(err, errDetail, errCorrection, errTask)
		if correction != nil {
			amend(&outcome, correction)
		}
		if detail != nil && task != nil {
			b.Latest = append(b.Latest, ResolvedTask{
				detail.TaskID, outcome.Answer, outcome.Method, state.Participant(task.Target).ParticipantID, detail.Subject,
				task.ResolutionTime, state.Plan.TaskType(task.TaskType).Answers, detail.Source != "",
			})
		}
	}
	return err
}

// BoardOf reads only the unresolved tasks, so it stays quick in a large study.
func BoardOf(s *study.Study) (*Board, error) {
	return study.Query(s, func(v *study.View) (*Board, error) {
		state, err := Load(v, storage.WithoutOutcome())
		if err != nil {
			return nil, err
		}
		protocol, err := v.Protocol()
		if err != nil {
			return nil, err
		}
		b := &Board{
			Now:          v.Now,
			Rehearsal:    s.Rehearsal(),
			Participants: len(state.targets),
			Systems:      len(state.Plan.Systems),
			Tasks:        []PendingTask{},
			zone:         protocol.Zone,
			systems:      state.Plan.Systems,
		}
		var errResolved, errWithdrawn, errHistory, errUsers error
		b.LayerUsers, errUsers = leftInLayers(v.Reader)
		b.Resolved, errResolved = storage.Count[storage.Outcome](v.Reader)
		b.Withdrawn, errWithdrawn = storage.Count[storage.Withdrawal](v.Reader)
		b.History, errHistory = storage.Count[storage.PastOutcome](v.Reader)
		if err := cmp.Or(errResolved, errWithdrawn, errHistory, errUsers, b.addLatest(state)); err != nil {
			return nil, err
		}
		doubts, err := storage.All[storage.Doubt](v.Reader)
		if err != nil {
			return nil, err
		}
		slices.Reverse(doubts)
		if b.Unanswered, err = state.unanswered(doubts); err != nil {
			return nil, err
		}
		for _, task := range state.Tasks {
			b.add(state, task)
		}
		return b, storage.Each(v.Reader, func(row *storage.Forecast) error {
			if at, ok := state.indexOf(row.Task); ok {
				b.Tasks[at].SealedBy = append(b.Tasks[at].SealedBy, row.System)
			}
			return nil
		}, storage.WithoutOutcome())
	})
}

func (b *Board) add(s *State, task *Task) {
	phase := phaseAt(s.Now, s.Deadline(task), task.ResolutionTime)
	switch phase {
	case Open:
		b.Open++
	case Awaiting:
		b.Awaiting++
	case Due:
		b.Due++
	}
	b.Tasks = append(b.Tasks, PendingTask{
		task.Detail.TaskID, s.Participant(task.Target).ParticipantID, task.Detail.Subject, task.TaskType, task.Answers,
		task.ForecastTime, s.Deadline(task), task.ResolutionTime, phase, []string{}, task.Detail.Source != "",
	})
}

// Phase is where an unresolved task stands.
type Phase string

// A task can be sealed while it is open, then awaits its resolution time, then is due.
const (
	Open     Phase = "open"
	Awaiting Phase = "awaiting"
	Due      Phase = "due"
)

func phaseAt(now, deadline, resolution time.Time) Phase {
	switch {
	case !now.Before(resolution):
		return Due
	case now.After(deadline):
		return Awaiting
	}
	return Open
}

// Workload is how far a live forecasting study has come.
type Workload struct {
	Enrolled bool `json:"enrolled"`
	Tasks    int  `json:"tasks"`
	Resolved int  `json:"resolved"`
	// Due counts the tasks that wait for their events.
	Due int `json:"due"`
	// Sealing counts the tasks between their forecast time and their deadline that a system has yet to seal.
	// SealBy is the first of those deadlines.
	Sealing int       `json:"sealing"`
	SealBy  time.Time `json:"seal_by,omitzero"`
	// SealingForSystems is set if any of those waits for more than a stranger arm.
	SealingForSystems bool `json:"-"`
	// Unanswered has the items of the sources that wait for an answer, or went without one in the last week.
	Unanswered []Unanswered `json:"unanswered,omitempty"`
	// LastAsked is the forecast time of the task that was issued last.
	LastAsked time.Time `json:"-"`
}

// WorkloadOf follows every mark in the console, so it counts by index, and reads only the tasks of the last sealing window.
func WorkloadOf(v *study.View, rules *plan.Forecasting) (*Workload, error) {
	targets, errTargets := storage.Count[storage.Target](v.Reader)
	tasks, errTasks := storage.Count[storage.Task](v.Reader)
	resolved, errResolved := storage.Count[storage.Outcome](v.Reader)
	ahead, errAhead := storage.Count[storage.Task](v.Reader, storage.ResolvingAfter(v.Now))
	recent, errRecent := storage.All[storage.Task](v.Reader, storage.ForecastWithin(v.Now.Add(-rules.SealWithin.Duration()), v.Now))
	last, errLast := storage.Last[storage.Task](v.Reader)
	unanswered, errUnanswered := recentlyUnanswered(v)
	// No task is resolved before its resolution time.
	load := &Workload{Enrolled: targets > 0, Tasks: tasks, Resolved: resolved, Due: max(tasks-ahead-resolved, 0), Unanswered: unanswered}
	if last != nil {
		load.LastAsked = last.ForecastTime
	}
	for _, task := range recent {
		deadline := rules.Deadline(task.ForecastTime, task.ResolutionTime)
		if phaseAt(v.Now, deadline, task.ResolutionTime) != Open {
			continue
		}
		awaited, err := yetToSeal(v, rules, &task)
		if err != nil {
			return nil, err
		}
		if len(awaited) == 0 {
			continue
		}
		load.Sealing++
		load.SealingForSystems = load.SealingForSystems || slices.ContainsFunc(awaited, func(s plan.System) bool { return !s.IsStranger() })
		if load.SealBy.IsZero() || deadline.Before(load.SealBy) {
			load.SealBy = deadline
		}
	}
	return load, cmp.Or(errTargets, errTasks, errResolved, errAhead, errRecent, errLast, errUnanswered)
}

// yetToSeal lists the plan's systems that have neither sealed a task nor abstained.
func yetToSeal(v *study.View, rules *plan.Forecasting, task *storage.Task) ([]plan.System, error) {
	sealed := map[string]bool{}
	err := storage.Each(v.Reader, func(row *storage.Forecast) error {
		sealed[row.System] = true
		return nil
	}, storage.Is("task", task.Number))
	return slices.DeleteFunc(slices.Clone(rules.Systems), func(system plan.System) bool { return sealed[system.ID] }), err
}
