package experiment

import "memaudit/rubric/forecast"

// MeanKept averages the bytes, by task, behind a system's scored forecasts. It takes the admitted
// ones if there are any, since skill over routine rests on those. If one was not measured, there is no mean.
func MeanKept(d *forecast.Dataset, baselines *forecast.Baselines, system forecast.System, bytes map[int32]int64) (float64, bool) {
	if len(bytes) == 0 {
		return 0, false
	}
	var tasks, admitted []int32
	for _, f := range system.Forecasts {
		task := d.Tasks[f.Task]
		if task.Outcome < 0 || d.Strata[task.Stratum].Type == forecast.CanaryType {
			continue
		}
		tasks = append(tasks, f.Task)
		if baselines.Admitted[f.Task] {
			admitted = append(admitted, f.Task)
		}
	}
	if len(admitted) > 0 {
		tasks = admitted
	}
	if len(tasks) == 0 {
		return 0, false
	}
	var sum int64
	for _, task := range tasks {
		size, measured := bytes[task]
		if !measured {
			return 0, false
		}
		sum += size
	}
	return float64(sum) / float64(len(tasks)), true
}
