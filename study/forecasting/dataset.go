package forecasting

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"memaudit/rubric/forecast"
	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/plan"
	"memaudit/study/witness"
)

// tasksDataset puts the tasks in columns, in the order of s.Tasks. Scoring uses only
// their public parts, so that a bundle gives the same figures.
func (s *State) tasksDataset() (*forecast.Dataset, map[string]int32) {
	d := &forecast.Dataset{Tasks: make([]forecast.Task, len(s.Tasks))}
	targets, strata := map[string]int32{}, map[[2]string]int32{}
	for i, task := range s.Tasks {
		key := [2]string{task.TaskType, task.Horizon}
		if _, ok := strata[key]; !ok {
			strata[key] = int32(len(d.Strata))
			d.Strata = append(d.Strata, forecast.Stratum{
				Type: task.TaskType, Answers: task.Answers, Horizon: task.Horizon, Span: task.Span,
			})
		}
		label, _ := forecast.ParseCase(task.Case) // It was checked at issue.
		d.Tasks[i] = forecast.Task{
			ID: task.PublicID, Target: targetIndex(d, targets, task.Target), Stratum: strata[key], Case: label,
			T: forecast.At(task.ForecastTime), R: forecast.At(task.ResolutionTime), Outcome: forecast.Unresolved,
			ByDay: isReplayed(&task.Task),
		}
		if task.Outcome != nil {
			d.Tasks[i].Outcome = forecast.Unobserved
			if answer := slices.Index(task.Answers, task.Outcome.Answer); answer >= 0 {
				d.Tasks[i].Outcome = int16(answer)
			}
		}
	}
	return d, targets
}

func targetIndex(d *forecast.Dataset, known map[string]int32, pseudonym string) int32 {
	if _, ok := known[pseudonym]; !ok {
		known[pseudonym] = int32(len(d.Targets))
		d.Targets = append(d.Targets, forecast.Target{ID: pseudonym})
	}
	return known[pseudonym]
}

// fittingDataset adds what only the baselines need: zones, series, history, and
// when each outcome was stored. Ties are ordered by the organizer's task ids.
func (s *State) fittingDataset() (*forecast.Dataset, error) {
	d, targets := s.tasksDataset()
	series := map[string]int32{"": 0}
	seriesIndex := func(name string) int32 {
		if _, ok := series[name]; !ok {
			series[name] = int32(len(series))
		}
		return series[name]
	}
	for i, task := range s.Tasks {
		issuedAt, err := s.timeOf(task.Op)
		if err != nil {
			return nil, err
		}
		fitted := &d.Tasks[i]
		fitted.ID, fitted.Series, fitted.Replayed = task.Detail.TaskID, seriesIndex(task.Detail.Series), issuedAt.After(s.Deadline(task))
		if task.Outcome != nil {
			storedAt, err := s.timeOf(task.Outcome.Op)
			if err != nil {
				return nil, err
			}
			fitted.StoredAt = forecast.At(storedAt)
		}
	}
	history, err := storage.All[storage.PastOutcome](s.Reader)
	for _, past := range history {
		storedAt, timeErr := s.timeOf(past.Op)
		err = cmp.Or(err, timeErr)
		d.History = append(d.History, forecast.Past{
			TaskID: past.TaskID, Type: past.TaskType, Answer: past.Answer, Target: targetIndex(d, targets, past.Target),
			Series: seriesIndex(past.Series), R: forecast.At(past.ResolutionTime), StoredAt: forecast.At(storedAt),
		})
	}
	for i := range d.Targets {
		if zone, ok := plan.LoadZone(s.Participant(d.Targets[i].ID).Timezone); ok {
			d.Targets[i].Zone = zone
		}
	}
	return d, err
}

// freeze stores the baselines and the stranger arms' tracks that are due.
func (s *State) freeze(c *change) error {
	d, err := s.freezeBaselines(c)
	if err != nil {
		return err
	}
	return s.freezeTracks(c, d, nil)
}

// isDue says whether all that a task's baselines may know is stored.
func (s *State) isDue(task *Task, replayed bool) bool {
	return task.Outcome != nil || !replayed && task.ForecastTime.Before(s.Now)
}

// freezeBaselines stores the baselines of every task whose forecast time has come. They
// follow from what was stored by then, so it does not matter when this runs, as
// long as it runs before a withdrawal erases part of the crowd. A task issued
// after its deadline had nothing stored by then, and is fitted as in a plain file.
// It gives the dataset that they were fitted to.
func (s *State) freezeBaselines(c *change) (*forecast.Dataset, error) {
	frozen, errFrozen := s.frozenBaselines()
	d, errDataset := s.fittingDataset()
	if err := cmp.Or(errFrozen, errDataset); err != nil {
		return nil, err
	}
	asStored := sync.OnceValue(func() *forecast.Baselines { return forecast.FitAsStored(d, s.Plan.Settings()) })
	asReplayed := sync.OnceValue(func() *forecast.Baselines { return forecast.Fit(d, s.Plan.Settings()) })
	for i, task := range s.Tasks {
		replayed := d.Tasks[i].Replayed
		if frozen.Offset[i] >= 0 || !s.isDue(task, replayed) {
			continue
		}
		fit := asStored
		if replayed {
			fit = asReplayed
		}
		fitted := fit()
		from := int(fitted.Offset[i])
		r1, errR1 := json.Marshal(fitted.R1[from : from+len(task.Answers)])
		r2, errR2 := json.Marshal(fitted.R2[from : from+len(task.Answers)])
		if err := cmp.Or(errR1, errR2); err != nil {
			return nil, err
		}
		c.rows = append(c.rows, &storage.Baseline{
			Target: task.Target, Task: task.Number, R1: string(r1), R2: string(r2), Admitted: fitted.Admitted[i],
		})
	}
	return d, nil
}

func (s *State) frozenBaselines() (*forecast.Baselines, error) {
	b := &forecast.Baselines{
		Source:   forecast.Frozen,
		Offset:   slices.Repeat([]int32{-1}, len(s.Tasks)),
		Admitted: make([]bool, len(s.Tasks)),
	}
	return b, storage.Each(s.Reader, func(row *storage.Baseline) error {
		at, ok := s.indexOf(row.Task)
		if !ok {
			return nil
		}
		b.Offset[at], b.Admitted[at] = int32(len(b.R1)), row.Admitted
		end := len(b.R1) + len(s.Tasks[at].Answers)
		b.R1, b.R2 = appendNumbers(b.R1, row.R1), appendNumbers(b.R2, row.R2)
		if len(b.R1) != end || len(b.R2) != end {
			return fmt.Errorf("%w: the baselines of task %s cannot be read", storage.ErrDamaged, s.Tasks[at].PublicID)
		}
		return nil
	})
}

// appendNumbers gives nil unless list is a JSON array of numbers.
func appendNumbers(numbers []float64, list string) []float64 {
	array := gjson.Parse(list)
	for _, number := range array.ForEach {
		if number.Type != gjson.Number {
			return nil
		}
		numbers = append(numbers, number.Num)
	}
	if !array.IsArray() || !gjson.Valid(list) {
		return nil
	}
	return numbers
}

// Dataset gives every sealed forecast with the frozen baselines.
func (s *State) Dataset(progress func(done float64)) (*forecast.Dataset, *forecast.Baselines, error) {
	d, _ := s.tasksDataset()
	baselines, err := s.frozenBaselines()
	if err != nil {
		return nil, nil, err
	}
	for i, task := range s.Tasks {
		if task.Outcome != nil && baselines.Offset[i] < 0 {
			return nil, nil, fmt.Errorf("%w: task %s has no baselines", storage.ErrDamaged, task.PublicID)
		}
	}
	total, errTotal := storage.Count[storage.Forecast](s.Reader)
	witnessed, errWitnessed := witness.Covered(s.View)
	if err := cmp.Or(errTotal, errWitnessed); err != nil {
		return nil, nil, err
	}
	systems, read := map[string]int{}, 0
	s.declinedInReplay = map[string]int{}
	var record Record
	seen := map[string][]bool{}
	err = storage.Each(s.Reader, func(row *storage.Forecast) error {
		read++
		if read%8192 == 0 {
			progress(float64(read) / float64(total))
		}
		if _, ok := systems[row.System]; !ok {
			systems[row.System] = len(d.Systems)
			d.Systems = append(d.Systems, forecast.System{ID: row.System, Live: true})
		}
		at, known := s.indexOf(row.Task)
		readable := record.Decode(row.Record) && known
		if s.badSeal != nil {
			if sound, err := s.checkSeal(row, &record, readable, seen); !sound {
				return err
			}
		} else if !readable {
			return fmt.Errorf("%w: the forecast sealed as %s cannot be read", storage.ErrDamaged, row.Seal)
		}
		s.addForecast(&d.Systems[systems[row.System]], at, row, &record, witnessed)
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	return d, baselines, s.describeSystems(d)
}

func (s *State) addForecast(system *forecast.System, at int, row *storage.Forecast, record *Record, witnessed witness.Witnessed) {
	system.Live = system.Live && !row.Retrospective
	if record.Abstain {
		// After the outcome, abstaining is just dropping a forecast.
		if !row.Retrospective {
			system.Abstained = append(system.Abstained, int32(at))
		} else if task := s.Tasks[at]; task.Outcome != nil && task.Outcome.Answer != "" && task.TaskType != forecast.CanaryType {
			s.declinedInReplay[system.ID]++
		}
		return
	}
	system.Forecasts = append(system.Forecasts, forecast.Forecast{
		Task: int32(at), Offset: uint32(len(system.P)), Tier: plan.Tier(record.EvidenceTier).Level(),
		Sealing: Sealing(row, s.Deadline(s.Tasks[at]), witnessed),
	})
	system.P = record.appendProbabilities(system.P, s.Tasks[at].Answers)
}

func (r *Record) appendProbabilities(p []float64, answers []string) []float64 {
	for _, answer := range answers {
		p = append(p, r.Probabilities[answer])
	}
	return p
}

// Sealing labels a stored forecast.
func Sealing(row *storage.Forecast, deadline time.Time, witnessed witness.Witnessed) forecast.Sealing {
	if row.Retrospective {
		return forecast.Retrospective
	}
	if witnessed.By(row.Op, deadline) {
		return forecast.Witnessed
	}
	return forecast.SelfAttested
}

// Score scores the study's sealed forecasts against their frozen baselines.
func Score(s *study.Study, supplied scoreboard.Supplied, progress study.Progress) (*scoreboard.Scoreboard, error) {
	return study.QueryChecked(s, storage.ForecastRows, func(v *study.View) (*scoreboard.Scoreboard, error) {
		return ScoreView(v, supplied, nil, progress)
	})
}

// ScoreView is Score within a view.
func ScoreView(v *study.View, supplied scoreboard.Supplied, seals SealFinder, progress study.Progress) (*scoreboard.Scoreboard, error) {
	state, err := Load(v)
	if err != nil {
		return nil, err
	}
	state.badSeal = seals
	const reading = 0.8
	dataset, baselines, err := state.Dataset(progress.Part(0, reading))
	if err != nil {
		return nil, err
	}
	board, err := scoreboard.Of(dataset, baselines, state.Plan.Settings(), supplied, progress.Part(reading, 1))
	if err != nil {
		return nil, err
	}
	manifests, errManifests := Manifests(v)
	measured, errMeasured := state.measuredCosts()
	kept, errKept := state.keptBytes(dataset, baselines)
	corrections, errCorrections := CorrectionsAfter(v, 0)
	parts, errParts := state.layerParts(dataset)
	same, errSame := state.sameInput(dataset)
	shortfalls, errShortfalls := state.shortfalls()
	if err := cmp.Or(errManifests, errMeasured, errKept, errCorrections, errParts, errSame, errShortfalls); err != nil {
		return nil, err
	}
	board.NoteLayers(parts)
	for _, planned := range state.Plan.Declared() {
		if !slices.ContainsFunc(dataset.Systems, func(s forecast.System) bool { return s.ID == planned.ID }) {
			board.WithoutForecasts = append(board.WithoutForecasts, planned.ID)
		}
	}
	board.SplitByCoverage(manifests)
	board.Measured, board.KeptBytes, board.Corrections = measured, kept, corrections
	board.SameInput, board.Shortfalls = same, shortfalls
	board.Footing, board.Plan = v.Study().Footing(), state.Plan
	board.DeclinedInReplay = state.declinedInReplay
	board.Private = scoreboard.Names{Targets: map[string]string{}, Tasks: make(map[string]string, len(state.byID))}
	for id, task := range state.byID {
		board.Private.Tasks[task.PublicID] = id
	}
	for _, task := range state.Tasks {
		board.Private.Targets[task.Target] = state.Participant(task.Target).ParticipantID
		if task.Outcome != nil && task.Outcome.Method == byDefault {
			board.DefaultOutcomes++
		}
	}
	return board, storage.Each(v.Reader, func(row *storage.Withdrawal) error {
		board.Withdrawals = append(board.Withdrawals, scoreboard.Withdrawal{At: row.At, Tasks: row.Tasks, OutcomesKnown: row.OutcomesKnown})
		return nil
	})
}
