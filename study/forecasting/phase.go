package forecasting

import (
	"cmp"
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
	// Sealing counts the tasks between their forecast time and their deadline, the first of which is SealBy.
	Sealing int       `json:"sealing"`
	SealBy  time.Time `json:"seal_by,omitzero"`
}

// WorkloadOf reads only the unresolved tasks.
func WorkloadOf(v *study.View, rules *plan.Forecasting) (*Workload, error) {
	targets, errTargets := storage.Count[storage.Target](v.Reader)
	tasks, errTasks := storage.Count[storage.Task](v.Reader)
	load := &Workload{Enrolled: targets > 0, Tasks: tasks, Resolved: tasks}
	err := storage.Each(v.Reader, func(task *storage.Task) error {
		load.Resolved--
		deadline := rules.Deadline(task.ForecastTime, task.ResolutionTime)
		switch phase := phaseAt(v.Now, deadline, task.ResolutionTime); {
		case phase == Due:
			load.Due++
		case phase == Open && !v.Now.Before(task.ForecastTime):
			load.Sealing++
			if load.SealBy.IsZero() || deadline.Before(load.SealBy) {
				load.SealBy = deadline
			}
		}
		return nil
	}, storage.WithoutOutcome())
	return load, cmp.Or(errTargets, errTasks, err)
}
