package forecasting

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"memaudit/rubric/forecast"
	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/forecasting/records"
	"memaudit/study/forecasting/records/manifest"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/input/table"
	"memaudit/study/plan"
	"memaudit/study/refuse"
	"memaudit/study/text/words"
)

// Submission is a batch of forecasts to seal.
type Submission struct {
	// Name stands in refusals, before each forecast's line.
	Name      string
	Forecasts []*records.Forecast
	// Retrospective admits past tasks, and labels every forecast so.
	Retrospective bool
	// Harnessed says that the harness itself held back evidence after each cutoff.
	Harnessed bool
	// KeptBytes, if set, measures the evidence behind a task's forecast, to be stored with its seal.
	KeptBytes func(*Task) (bytes int64, measured bool)
	// LayerPart, if set, says what a memory layer gave to a task's forecast, to be stored with its seal.
	LayerPart func(*Task) scoreboard.LayerPart
	// Inputs has what the harness sent, by task id.
	Inputs   map[string]Input
	Warnings []string
}

// checked is a forecast that may be sealed.
type checked struct {
	*records.Forecast
	task   *Task
	cutoff time.Time
	tier   forecast.Tier
}

// SealFile seals the forecasts of a file.
func SealFile(s *study.Study, path string, retrospective bool, o table.Options) (_ Receipt, err error) {
	if _, err := study.Query(s, PlanOf); err != nil {
		return Receipt{}, err
	}
	submission := Submission{Name: path, Retrospective: retrospective}
	var answers []string
	submission.Warnings, err = records.EachForecast(path, o, func(reused *records.Forecast, _ func(string, string, ...any)) {
		f := new(*reused)
		if !slices.Equal(answers, f.Answers) {
			answers = slices.Clone(f.Answers)
		}
		f.Answers, f.P, f.Rest = answers, slices.Clone(f.P), slices.Clone(f.Rest)
		submission.Forecasts = append(submission.Forecasts, f)
	})
	if err != nil {
		return Receipt{}, err
	}
	return Seal(s, submission)
}

// Seal stores forecasts, write-once, while their outcome cannot be known.
func Seal(s *study.Study, submission Submission) (Receipt, error) {
	return apply(s, sealEntry, submission.Warnings, func(state *State, c *change) error {
		fresh, err := state.checkSubmission(c, submission)
		if err != nil || len(fresh) == 0 {
			return err
		}
		abstentions, first := 0, fresh[0].task
		for _, f := range fresh {
			if f.Abstain {
				abstentions++
			}
			if state.Deadline(f.task).Before(state.Deadline(first)) {
				first = f.task
			}
		}
		label := "sealed forecast"
		if submission.Retrospective {
			label = "retrospective forecast"
		}
		c.count(label, len(fresh)-abstentions)
		c.count("abstention", abstentions)
		// In task order, the index grows at one end.
		slices.SortStableFunc(fresh, func(a, b checked) int { return cmp.Compare(a.task.Number, b.task.Number) })
		c.addKeptBytes(fresh, submission.KeptBytes)
		c.addLayerUses(fresh, submission.LayerPart)
		c.addInputs(fresh, submission.Inputs)
		c.lazyRows = func(yield func(storage.Row, error) bool) { sealRows(fresh, submission.Retrospective, yield) }
		c.atCommit = func(op *study.Op) error {
			if !submission.Retrospective && op.Now.After(state.Deadline(first)) {
				return refuse.Because("the deadline of task %s passed while the file was being sealed", first.Detail.TaskID).
					Hint("leave that task out, and seal sooner")
			}
			return nil
		}
		if submission.Retrospective {
			return state.freezeLateTracks(c, fresh)
		}
		return nil
	})
}

func sealRows(forecasts []checked, retrospective bool, yield func(storage.Row, error) bool) {
	sealer := newSealer()
	for i := range forecasts {
		f := &forecasts[i]
		record, err := sealer.canonical(f)
		if !yield(&storage.Forecast{
			Target:        f.task.Target,
			Task:          f.task.Number,
			System:        f.SystemID,
			Retrospective: retrospective,
			Seal:          SealOf(record),
			Record:        record,
		}, err) {
			return
		}
		if note := f.note(); note != nil && !yield(note, nil) {
			return
		}
	}
}

// note is nil where the record and the task say all that there is.
func (f *checked) note() *storage.ForecastNote {
	var cutoff time.Time
	if isReplayed(&f.task.Task) && !f.cutoff.Equal(f.task.ForecastTime) {
		cutoff = storage.Storable(f.cutoff)
	}
	if len(f.Rest) == 0 && cutoff.IsZero() {
		return nil
	}
	return &storage.ForecastNote{Target: f.task.Target, Task: f.task.Number, System: f.SystemID, Rest: string(f.Rest), Cutoff: cutoff}
}

type slot struct {
	task   int64
	system string
}

func (s *State) checkSubmission(c *change, submission Submission) ([]checked, error) {
	sealed, errSealed := s.seals(submission.Forecasts)
	observed, errObserved := s.Observations()
	manifests, errManifests := LoadedManifests(s.View)
	if err := cmp.Or(errSealed, errObserved, errManifests); err != nil {
		return nil, err
	}
	systems := map[string]plan.System{}
	for _, system := range s.Plan.Systems {
		systems[system.ID] = system
	}
	fresh := make([]checked, 0, len(submission.Forecasts))
	inFile := make(map[slot]int32, len(submission.Forecasts))
	sealer := newSealer()
	sealOf := func(f *checked) string {
		record, _ := sealer.canonical(f) // An error comes again when the row is made.
		return SealOf(record)
	}
	for _, given := range submission.Forecasts {
		at := source{submission.Name, given.Line}
		f, ok := s.match(c, at, given, systems)
		if !ok {
			continue
		}
		key := slot{f.task.Number, f.SystemID}
		earlier := sealed[key]
		if first, repeated := inFile[key]; repeated {
			earlier = sealOf(&fresh[first])
		}
		field, why := manifests.Check(manifest.Use{
			Participant: f.task.Target, System: f.SystemID, Tier: f.tier, Cutoff: f.cutoff, HeldBack: submission.Harnessed,
		})
		switch {
		case earlier != "" && earlier == sealOf(&f):
			c.Repeats++
		case earlier != "":
			c.fault(at, "probabilities", "%s has a different forecast for task %s already, and a seal is write-once", f.SystemID, f.TaskID)
		case !submission.Retrospective && s.TooLate(f.task, observed) != "":
			c.fault(at, "task_id", "too late to seal %s: %s", f.TaskID, s.TooLate(f.task, observed))
			c.remedy = "remove the late lines; a file of those alone can be loaded as past forecasts (--retrospective), and is labelled so"
		case field != "" && !f.Abstain: // A system that may not look must still be able to decline.
			c.fault(at, field, "%s", why)
		default:
			inFile[key] = int32(len(fresh))
			fresh = append(fresh, f)
		}
	}
	return fresh, nil
}

// seals gives the stored seals of the tasks that these forecasts concern.
func (s *State) seals(forecasts []*records.Forecast) (map[slot]string, error) {
	first, last := int64(0), int64(-1)
	for _, f := range forecasts {
		if task := s.byID[f.TaskID]; task != nil {
			first, last = min(cmp.Or(first, task.Number), task.Number), max(last, task.Number)
		}
	}
	sealed := map[slot]string{}
	return sealed, storage.Each(s.Reader, func(row *storage.Forecast) error {
		sealed[slot{row.Task, row.System}] = row.Seal
		return nil
	}, storage.Between(first, last))
}

// TooLate says why a task can no longer be sealed, or is empty if it can.
func (s *State) TooLate(task *Task, observed *Observations) string {
	switch {
	case !s.Now.Before(task.ResolutionTime) || task.Outcome != nil:
		return "its resolution time has come"
	case s.Now.After(s.Deadline(task)):
		return "its deadline was " + s.Deadline(task).Format(time.RFC3339)
	case observed.answer(task) != "":
		return "an event that resolves it is already stored"
	}
	return ""
}

// match holds a forecast against its task and its system's declaration.
func (s *State) match(c *change, at source, f *records.Forecast, systems map[string]plan.System) (checked, bool) {
	before := c.problems.Count()
	system, declared := systems[f.SystemID]
	if !declared {
		c.fault(at, "system_id", "%q is not a system of the locked plan, which has %s", f.SystemID,
			words.List(slices.Sorted(maps.Keys(systems))))
	}
	task := s.byID[f.TaskID]
	if task == nil {
		c.fault(at, "task_id", "no task %q has been issued", f.TaskID)
	}
	if task == nil || !declared {
		return checked{}, false
	}
	result := checked{Forecast: f, task: task, cutoff: cmp.Or(f.EvidenceCutoff, task.ForecastTime), tier: system.Tier.Level()}
	differs := func(field string, wrong bool, want string) {
		if wrong {
			c.fault(at, field, "it disagrees with task %s, which has %s", f.TaskID, want)
		}
	}
	participant := s.Participant(task.Target).ParticipantID
	differs("participant_id", f.ParticipantID != "" && s.enrolled(f.ParticipantID) != s.byTarget[task.Target], participant)
	differs("task_type", f.TaskType != "" && f.TaskType != task.TaskType, task.TaskType)
	if f.Horizon != "" && f.Horizon != task.Horizon {
		_, span := records.Horizon(f.Horizon)
		exact := task.ResolutionTime.Sub(task.ForecastTime).Round(time.Second)
		differs("horizon", span != 0 && span != task.Span && span != exact, task.Horizon)
	}
	if r := f.ResolutionTime; !r.IsZero() && !storage.Storable(r).Equal(task.ResolutionTime) {
		differs("resolution_time", true, task.ResolutionTime.Format(time.RFC3339))
	}
	if storage.Storable(f.ForecastTime).After(task.ForecastTime) {
		differs("forecast_time", true, task.ForecastTime.Format(time.RFC3339))
	}
	if !f.Abstain {
		if problem := f.Align(task.Answers); problem != "" {
			c.fault(at, "probabilities", "%s", problem)
		}
	}
	if storage.Storable(result.cutoff).After(task.ForecastTime) {
		c.fault(at, "evidence_cutoff_time", "it comes after the task's forecast time")
	}
	if f.Tier > result.tier {
		c.fault(at, "evidence_tier", "%s is above the %s that the plan locks for %s", f.Tier, result.tier, f.SystemID)
	}
	return result, c.problems.Count() == before
}
