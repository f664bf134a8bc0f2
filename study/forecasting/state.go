package forecasting

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"golang.org/x/text/unicode/norm"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/forecasting/records"
	"memaudit/study/plan"
	"memaudit/study/refuse"
)

// State is a live study's participants and tasks, in one view.
type State struct {
	*study.View
	Plan *plan.Forecasting
	// Tasks are in the order of their numbers.
	Tasks []*Task

	targets  map[string]*storage.Target // by the organizer's id
	byTarget map[string]*storage.Target // by pseudonym
	byID     map[string]*Task
	storedAt map[int64]time.Time
	// declinedInReplay counts each system's retrospective abstentions, once Dataset has run.
	declinedInReplay map[string]int
	badSeal          SealFinder
}

// Task joins a task's rows.
type Task struct {
	storage.Task
	// Detail is empty, and shared, in a bundle, which withholds it.
	Detail  *storage.TaskDetail
	Outcome *storage.Outcome
	// Corrections, the oldest first, are applied to Outcome already.
	Corrections []storage.OutcomeCorrection
	*Stratum
}

// Stratum is what the tasks of one type and horizon share.
type Stratum struct {
	Type *plan.TaskType
	// Answers are in byte order.
	Answers []string
	Horizon string
	Span    time.Duration
}

// PlanOf gives the locked forecasting plan, and refuses a study without one.
func PlanOf(v *study.View) (*plan.Forecasting, error) {
	protocol, err := v.Protocol()
	if err != nil {
		return nil, err
	}
	if protocol.Forecasting == nil {
		return nil, refuse.Because("this study's plan has no forecasting section").Of(refuse.NoForecasting).
			Hint("add one by an amendment, or score two files with `memaudit forecast score --forecasts F --outcomes O`")
	}
	return protocol.Forecasting, nil
}

// Load reads the participants, and the tasks that the filters let through.
func Load(v *study.View, only ...storage.Filter) (*State, error) {
	s, err := loadParticipants(v)
	if err != nil {
		return nil, err
	}
	return s, s.loadTasks(only)
}

// EachTask visits the tasks in the order of their numbers, with only a part of them in memory.
func EachTask(v *study.View, visit func(*Task) error) error {
	const atOnce = 8192
	var numbers []int64
	err := storage.Each(v.Reader, func(task *storage.Task) error {
		numbers = append(numbers, task.Number)
		return nil
	})
	if err != nil {
		return err
	}
	slices.Sort(numbers)
	for some := range slices.Chunk(slices.Compact(numbers), atOnce) {
		part, err := Load(v, storage.Between(some[0], some[len(some)-1]))
		if err != nil {
			return err
		}
		for _, task := range part.Tasks {
			if err := visit(task); err != nil {
				return err
			}
		}
	}
	return nil
}

func loadParticipants(v *study.View) (s *State, err error) {
	s = &State{View: v, targets: map[string]*storage.Target{}, byTarget: map[string]*storage.Target{}, byID: map[string]*Task{}}
	s.Plan, err = PlanOf(v)
	if err != nil {
		return nil, err
	}
	return s, storage.Each(s.Reader, func(row *storage.Target) error {
		target := new(*row)
		s.targets[target.ParticipantID], s.byTarget[target.Target] = target, target
		return nil
	})
}

func (s *State) loadTasks(only []storage.Filter) error {
	type stratumKey struct{ taskType, horizon string }
	strata, withheld := map[stratumKey]*Stratum{}, &storage.TaskDetail{}
	err := storage.Each(s.Reader, func(row *storage.Task) error {
		key := stratumKey{row.TaskType, storedHorizon(row)}
		if strata[key] == nil {
			taskType := s.Plan.TaskType(row.TaskType)
			if taskType == nil {
				return fmt.Errorf("%w: task type %s is not in the plan", storage.ErrDamaged, row.TaskType)
			}
			_, span := records.Horizon(key.horizon)
			strata[key] = &Stratum{taskType, slices.Sorted(slices.Values(taskType.Answers)), key.horizon, span}
		}
		s.Tasks = append(s.Tasks, &Task{Task: *row, Detail: withheld, Stratum: strata[key]})
		return nil
	}, only...)
	slices.SortFunc(s.Tasks, func(a, b *Task) int { return cmp.Compare(a.Number, b.Number) })
	return cmp.Or(err,
		storage.Each(s.Reader, func(row *storage.TaskDetail) error {
			if at, ok := s.indexOf(row.Task); ok {
				s.Tasks[at].Detail, s.byID[row.TaskID] = new(*row), s.Tasks[at]
			}
			return nil
		}, only...),
		storage.Each(s.Reader, func(row *storage.Outcome) error {
			if at, ok := s.indexOf(row.Task); ok {
				s.Tasks[at].Outcome = new(*row)
			}
			return nil
		}, only...),
		s.applyCorrections(only),
	)
}

func (s *State) indexOf(number int64) (int, bool) {
	// Numbers have no holes unless someone withdrew.
	if len(s.Tasks) > 0 {
		if guess := number - s.Tasks[0].Number; guess >= 0 && guess < int64(len(s.Tasks)) && s.Tasks[guess].Number == number {
			return int(guess), true
		}
	}
	return slices.BinarySearchFunc(s.Tasks, number, func(t *Task, number int64) int { return cmp.Compare(t.Number, number) })
}

// Participant gives the organizer's record of the person behind a pseudonym.
func (s *State) Participant(pseudonym string) storage.Target {
	if target := s.byTarget[pseudonym]; target != nil {
		return *target
	}
	return storage.Target{Target: pseudonym, ParticipantID: pseudonym}
}

// enrolled finds a participant however the accents in their id are encoded, or gives nil.
func (s *State) enrolled(id string) *storage.Target { return s.targets[norm.NFC.String(id)] }

// consenting finds a participant about whom something may be stored, or notes why not.
func (s *State) consenting(c *change, at source, id string) *storage.Target {
	switch target := s.enrolled(id); {
	case target == nil:
		c.fault(at, "participant_id", "%q is not enrolled, or has withdrawn", id)
	case !target.Consent:
		c.fault(at, "participant_id", "%q has not given consent", id)
	default:
		return target
	}
	return nil
}

// Deadline is the last moment at which a task can be sealed.
func (s *State) Deadline(task *Task) time.Time {
	return s.Plan.Deadline(task.ForecastTime, task.ResolutionTime)
}

// timeOf says when an operation was stored; rows that are not stored yet have the view's time.
func (s *State) timeOf(op int64) (time.Time, error) {
	if op == 0 {
		return s.Now, nil
	}
	if at, ok := s.storedAt[op]; ok {
		return at, nil
	}
	if s.storedAt == nil {
		s.storedAt = map[int64]time.Time{}
	}
	err := s.EachEntry(func(entry storage.Entry) error {
		s.storedAt[op] = entry.At
		return nil
	}, storage.Is("op", op))
	return s.storedAt[op], err
}
