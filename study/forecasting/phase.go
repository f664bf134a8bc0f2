package forecasting

import (
	"cmp"
	"slices"
	"time"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/plan"
)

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
	// No task is resolved before its resolution time.
	load := &Workload{Enrolled: targets > 0, Tasks: tasks, Resolved: resolved, Due: max(tasks-ahead-resolved, 0)}
	if last != nil {
		load.LastAsked = last.ForecastTime
	}
	for _, task := range recent {
		deadline := rules.Deadline(task.ForecastTime, task.ResolutionTime)
		if phaseAt(v.Now, deadline, task.ResolutionTime) != Open {
			continue
		}
		done, err := sealedByAll(v, rules, &task)
		if err != nil {
			return nil, err
		}
		if done {
			continue
		}
		load.Sealing++
		if load.SealBy.IsZero() || deadline.Before(load.SealBy) {
			load.SealBy = deadline
		}
	}
	return load, cmp.Or(errTargets, errTasks, errResolved, errAhead, errRecent, errLast)
}

// sealedByAll reports whether each of the plan's systems has sealed a task or abstained.
func sealedByAll(v *study.View, rules *plan.Forecasting, task *storage.Task) (bool, error) {
	sealed := map[string]bool{}
	err := storage.Each(v.Reader, func(row *storage.Forecast) error {
		sealed[row.System] = true
		return nil
	}, storage.Is("task", task.Number))
	return !slices.ContainsFunc(rules.Systems, func(system plan.System) bool { return !sealed[system.ID] }), err
}
