package forecast

import "math"

// Track is how each task's target had gone until its forecast time, in that stratum, beside what a stranger arm had expected.
// From the two, R3 can tell a person who often skips from one who is often asked about the gym.
type Track struct {
	// Offset is where a task's numbers start, or -1 where it has none.
	Offset []int32
	// Observed counts the outcomes, history included. Expected sums the stranger arm's floored forecasts of them, where it
	// made one. Scoring fills in the rest, since the mean that stands in for them moves as long as a study runs.
	Observed, Expected []float64
}

// Forecasts counts the stranger arm's forecasts in the track of a task with k answers. Each adds up to 1.
func (t *Track) Forecasts(task int32, k int) float64 {
	return math.Round(sum(t.Expected[t.Offset[task]:][:k]))
}

// TrackOf gives the track of every task that a stranger arm forecast. It counts the outcomes that Fit would.
func TrackOf(d *Dataset, stranger *System, s Settings) *Track { return track(d, stranger, s, false) }

// TrackAsStored counts the outcomes that FitAsStored would.
func TrackAsStored(d *Dataset, stranger *System, s Settings) *Track {
	return track(d, stranger, s, true)
}

func track(d *Dataset, stranger *System, s Settings, asStored bool) *Track {
	t := &Track{Offset: unplaced(len(d.Tasks))}
	said, size := unplaced(len(d.Tasks)), 0
	for _, forecast := range stranger.Forecasts {
		said[forecast.Task], t.Offset[forecast.Task] = int32(forecast.Offset), int32(size)
		size += len(d.Strata[d.Tasks[forecast.Task].Stratum].Answers)
	}
	t.Observed, t.Expected = make([]float64, size), make([]float64, size)

	f := fitter{d, &Baselines{Past: joinHistory(d)}, s, asStored}
	type key struct{ target, stratum int32 }
	items := map[key][]int32{}
	for item := -int32(len(f.b.Past)); item < int32(len(d.Tasks)); item++ {
		task := taskOf(d, f.b, item)
		own := key{task.Target, task.Stratum}
		items[own] = append(items[own], item)
	}
	var p []float64
	for own, items := range items {
		k := len(d.Strata[own.stratum].Answers)
		observed, expected := make([]float64, k), make([]float64, k)
		forecasts, resolutions := f.schedule(items)
		for _, issue := range forecasts {
			for ; len(resolutions) > 0 && resolutions[0].compare(issue) <= 0; resolutions = resolutions[1:] {
				item := resolutions[0].item
				observed[taskOf(d, f.b, item).Outcome]++
				if item >= 0 && said[item] >= 0 {
					p = floored(p[:0], stranger.P[said[item]:][:k], s.Floor)
					addTo(expected, p)
				}
			}
			if issue.item >= 0 && said[issue.item] >= 0 {
				copy(t.Observed[t.Offset[issue.item]:], observed)
				copy(t.Expected[t.Offset[issue.item]:], expected)
			}
		}
	}
	return t
}

func addTo(sums, values []float64) {
	for a, v := range values {
		sums[a] += v
	}
}
