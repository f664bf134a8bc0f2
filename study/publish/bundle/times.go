package bundle

import (
	"time"

	"memaudit/storage"
	"memaudit/study/forecasting"
)

var (
	tasksTable     = storage.TableOf[storage.Task]()
	manifestsTable = storage.TableOf[storage.Manifest]()
)

// coarser names the public column that stands in for each of a participant's exact times.
var coarser = map[string]string{
	"forecast_time": "forecast_day", "resolution_time": "resolution_day", "horizon": "public_horizon",
	"start_time": "start_day", "end_time": "end_day", "missing_periods": "missing_days",
}

func isReplayedTask(row storage.RawRow) bool {
	return row.Layout.Table == tasksTable && row.Value("forecast_day") != nil
}

// coarseTime is what the replica has in place of an exact time. For a resolution, that is the latest that it can have been.
func (d *disclosed) coarseTime(row storage.RawRow, column string) storage.Value {
	coarse := textOf(row, coarser[column])
	if column != "resolution_time" {
		return coarse
	}
	day, err := time.Parse(time.RFC3339, coarse)
	if err != nil {
		return coarse // Reading the task will refuse it.
	}
	latest := forecasting.EndOfDay(day)
	if by := d.about.ResolvedBy[textOf(row, "public_id")]; !by.Before(day) && by.Before(latest) {
		latest = by
	}
	return storage.FormatTime(latest)
}
