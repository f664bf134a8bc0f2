package forecasting

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"memaudit/rubric/forecast"
	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/forecasting/records"
	"memaudit/study/plan"
	"memaudit/study/witness"
)

// Exact times give away a participant's time zone and appointments, so what leaves the study has UTC days in their place.
// A task of format 1 or 2 has no days, and its hashes cannot do without its exact times.

const day = 24 * time.Hour

func dayOf(t time.Time) time.Time { return t.UTC().Truncate(day) }

// EndOfDay stands for a resolution on the day that starts then. It comes after any forecast time, as the resolution does.
func EndOfDay(start time.Time) time.Time { return start.Add(day - time.Microsecond) }

func isCoarse(task *storage.Task) bool { return !task.ResolutionDay.IsZero() }

func isReplayed(task *storage.Task) bool { return !task.ForecastDay.IsZero() }

func publicForecastTime(task *storage.Task) time.Time {
	if isReplayed(task) {
		return task.ForecastDay
	}
	return task.ForecastTime
}

func publicResolutionTime(task *storage.Task) time.Time {
	if isCoarse(task) {
		return EndOfDay(task.ResolutionDay)
	}
	return task.ResolutionTime
}

// PublicResolutionTime is the one in the task's sealed records.
func (t *Task) PublicResolutionTime() time.Time { return publicResolutionTime(&t.Task) }

func publicHorizon(task *storage.Task) string {
	if isCoarse(task) {
		return task.PublicHorizon
	}
	return storedHorizon(task)
}

func (f *checked) publicCutoff() time.Time {
	if isReplayed(&f.task.Task) {
		return dayOf(f.cutoff)
	}
	return f.cutoff
}

// horizonLabels gives each horizon one public name for good, so that a bundle has the study's strata.
type horizonLabels struct {
	classes []string
	labels  map[string]string
	taken   map[string]bool
	opaque  int
}

func (s *State) horizonLabels() *horizonLabels {
	h := &horizonLabels{labels: map[string]string{}, taken: map[string]bool{}}
	for _, class := range s.Plan.Horizons {
		h.classes = append(h.classes, spelt(class.Duration()))
	}
	for _, source := range s.Plan.Sources {
		if source.Lead != "" { // All its tasks have that horizon, whenever they resolve.
			h.classes = append(h.classes, spelt(source.Lead.Duration()))
		}
	}
	for _, task := range s.Tasks {
		if h.labels[task.Horizon] == "" {
			h.name(task.Horizon, publicHorizon(&task.Task))
		}
	}
	return h
}

func (h *horizonLabels) name(horizon, label string) { h.labels[horizon], h.taken[label] = label, true }

// of keeps a class of the plan, and a label that can hold no span. With the forecast time, a span gives the resolution back.
func (h *horizonLabels) of(horizon string) string {
	if label := h.labels[horizon]; label != "" {
		return label
	}
	label := horizon
	_, span := records.Horizon(horizon)
	if (span != 0 || strings.ContainsFunc(horizon, unicode.IsDigit)) && !slices.Contains(h.classes, horizon) {
		label = ""
	}
	for label == "" || h.taken[label] {
		h.opaque++
		label = fmt.Sprintf("span-%d", h.opaque)
	}
	h.name(horizon, label)
	return label
}

// ResolvedBy gives, by public id, the tasks that a timestamp of their forecasts came too late for, though a bundle's own
// times would not show it. Each has the time of the earliest such timestamp, which is public anyway.
func ResolvedBy(v *study.View, rules *plan.Forecasting) (map[string]time.Time, error) {
	witnessed, err := witness.Covered(v)
	if err != nil || len(witnessed) == 0 {
		return nil, err
	}
	publicDeadline := func(task *storage.Task) time.Time {
		return rules.Deadline(task.ForecastTime, publicResolutionTime(task))
	}
	var short []storage.Task
	err = storage.Each(v.Reader, func(task *storage.Task) error {
		if !isReplayed(task) && !publicDeadline(task).Before(task.ResolutionTime) {
			short = append(short, *task)
		}
		return nil
	})
	resolvedBy := map[string]time.Time{}
	for _, task := range short {
		err = cmp.Or(err, storage.Each(v.Reader, func(row *storage.Forecast) error {
			exact := Sealing(row, rules.Deadline(task.ForecastTime, task.ResolutionTime), witnessed)
			if exact == forecast.Witnessed || Sealing(row, publicDeadline(&task), witnessed) != forecast.Witnessed {
				return nil
			}
			if earliest, known := resolvedBy[task.PublicID]; !known || witnessed[row.Op].Before(earliest) {
				resolvedBy[task.PublicID] = storage.Storable(witnessed[row.Op])
			}
			return nil
		}, storage.Is("task", task.Number)))
	}
	return resolvedBy, err
}
