package forecasting

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"memaudit/rubric/forecast"
	"memaudit/storage"
)

// mostCounted is far above any study's outcomes, and keeps a forged count from overflowing a sum.
const mostCounted = 1e12

// freezeTracks stores the track of each due task that a stranger arm has forecast. late are the forecasts of a replay that
// is being sealed. They may be of earlier tasks than some that have a track already, which is then stored again: otherwise
// the order of a replay's replies would change a figure. A track concerns one person, so no withdrawal changes another's.
func (s *State) freezeTracks(c *change, d *forecast.Dataset, late []checked) error {
	for _, system := range s.Plan.Systems {
		sealedLate := slices.ContainsFunc(late, func(f checked) bool { return f.SystemID == system.ID })
		if !system.IsStranger() || late != nil && !sealedLate {
			continue
		}
		stranger, errForecasts := s.forecastsOf(system.ID, late)
		frozen, errFrozen := s.frozenTrack(system.ID)
		if err := cmp.Or(errForecasts, errFrozen); err != nil {
			return err
		}
		asStored := sync.OnceValue(func() *forecast.Track { return forecast.TrackAsStored(d, stranger, s.Plan.Settings()) })
		asReplayed := sync.OnceValue(func() *forecast.Track { return forecast.TrackOf(d, stranger, s.Plan.Settings()) })
		for _, f := range stranger.Forecasts {
			task, replayed, isFrozen := s.Tasks[f.Task], d.Tasks[f.Task].Replayed, frozen.Offset[f.Task] >= 0
			if !s.isDue(task, replayed) || isFrozen && !sealedLate {
				continue
			}
			track := asStored
			if replayed {
				track = asReplayed
			}
			if isFrozen && track().Forecasts(f.Task, len(task.Answers)) <= frozen.Forecasts(f.Task, len(task.Answers)) {
				continue
			}
			from := track().Offset[f.Task]
			observed, errObserved := json.Marshal(track().Observed[from:][:len(task.Answers)])
			expected, errExpected := json.Marshal(track().Expected[from:][:len(task.Answers)])
			if err := cmp.Or(errObserved, errExpected); err != nil {
				return err
			}
			c.rows = append(c.rows, &storage.StrangerTrack{
				Target: task.Target, Task: task.Number, System: system.ID, Observed: string(observed), Expected: string(expected),
			})
		}
	}
	return nil
}

// freezeLateTracks goes with the sealing of a replay, whose tasks no later resolution may come to freeze.
func (s *State) freezeLateTracks(c *change, late []checked) error {
	controls := map[string]bool{}
	for _, system := range s.Plan.Systems {
		controls[system.ID] = system.IsStranger()
	}
	if !slices.ContainsFunc(late, func(f checked) bool { return controls[f.SystemID] }) {
		return nil
	}
	d, err := s.fittingDataset()
	if err != nil {
		return err
	}
	return s.freezeTracks(c, d, late)
}

// forecastsOf gives one system's stored probabilities, and those among some that are about to be stored.
func (s *State) forecastsOf(id string, fresh []checked) (*forecast.System, error) {
	system := &forecast.System{ID: id}
	var record Record
	err := storage.Each(s.Reader, func(row *storage.Forecast) error {
		at, known := s.indexOf(row.Task)
		if !known || !record.Decode(row.Record) {
			return fmt.Errorf("%w: the forecast sealed as %s cannot be read", storage.ErrDamaged, row.Seal)
		}
		if !record.Abstain {
			system.Forecasts = append(system.Forecasts, forecast.Forecast{Task: int32(at), Offset: uint32(len(system.P))})
			system.P = record.appendProbabilities(system.P, s.Tasks[at].Answers)
		}
		return nil
	}, storage.Is("system", id))
	for _, f := range fresh {
		if at, _ := s.indexOf(f.task.Number); f.SystemID == id && !f.Abstain {
			system.Forecasts = append(system.Forecasts, forecast.Forecast{Task: int32(at), Offset: uint32(len(system.P))})
			system.P = append(system.P, f.P...)
		}
	}
	return system, err
}

func (s *State) frozenTrack(id string) (*forecast.Track, error) {
	t := &forecast.Track{Offset: slices.Repeat([]int32{-1}, len(s.Tasks))}
	impossible := func(count float64) bool { return count < 0 || count > mostCounted }
	return t, storage.Each(s.Reader, func(row *storage.StrangerTrack) error {
		at, ok := s.indexOf(row.Task)
		if !ok {
			return nil
		}
		from := len(t.Observed)
		end := from + len(s.Tasks[at].Answers)
		t.Offset[at], t.Observed, t.Expected = int32(from), appendNumbers(t.Observed, row.Observed), appendNumbers(t.Expected, row.Expected)
		if len(t.Observed) != end || len(t.Expected) != end ||
			slices.ContainsFunc(t.Observed[from:], impossible) || slices.ContainsFunc(t.Expected[from:], impossible) {
			return fmt.Errorf("%w: the track of %s on task %s cannot be read", storage.ErrDamaged, id, s.Tasks[at].PublicID)
		}
		return nil
	}, storage.Is("system", id))
}

// describeSystems tells a dataset what the plan says of each system, and gives each control its frozen track.
func (s *State) describeSystems(d *forecast.Dataset) (err error) {
	for _, planned := range s.Plan.Systems {
		at := slices.IndexFunc(d.Systems, func(system forecast.System) bool { return system.ID == planned.ID })
		if at < 0 {
			continue
		}
		system := &d.Systems[at]
		system.ArmOf, system.Stranger, system.IsControl = planned.ArmOf, s.Plan.StrangerOf(planned), planned.IsStranger()
		if system.IsControl {
			if system.Track, err = s.frozenTrack(system.ID); err != nil {
				return err
			}
		}
	}
	return nil
}
