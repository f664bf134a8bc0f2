package forecasting

import (
	"slices"

	"github.com/tidwall/gjson"

	"memaudit/storage"
	"memaudit/study"
)

// CheckSeals reports each forecast that is not what its seal says, is not about
// its task, comes twice, or entered the ledger after its deadline.
func CheckSeals(v *study.View, report func(row storage.Stamp, problem string)) error {
	s, err := Load(v)
	if err != nil {
		return err
	}
	var record Record
	seen := map[string][]bool{} // by system, and then by task
	return storage.Each(s.Reader, func(row *storage.Forecast) error {
		sealedAt, err := s.timeOf(row.Op)
		at, known := s.indexOf(row.Task)
		if seen[row.System] == nil {
			seen[row.System] = make([]bool, len(s.Tasks))
		}
		switch {
		// Valid recurses without limit, so Decode first refuses what is nested deeply.
		case SealOf(row.Record) != row.Seal || !record.Decode(row.Record) || !gjson.Valid(row.Record):
			report(row.Stamp, "the forecast does not match its seal")
		case !known || !record.isAbout(s.Tasks[at]) || record.SystemID != row.System:
			report(row.Stamp, "the sealed forecast is not about the task or system that its row names")
		case seen[row.System][at]:
			report(row.Stamp, "the system has a second forecast for this task")
		case !row.Retrospective && sealedAt.After(s.Deadline(s.Tasks[at])):
			report(row.Stamp, "it was sealed after its deadline, and is not labelled retrospective")
		default:
			seen[row.System][at] = true
		}
		return err
	})
}

func (r *Record) isAbout(task *Task) bool {
	return r.TaskID == task.PublicID && r.ParticipantID == task.Target && r.TaskType == task.TaskType &&
		slices.Equal(r.AnswerSpace, task.Answers) &&
		r.ForecastTime.Equal(task.ForecastTime) &&
		r.ResolutionTime.Equal(task.ResolutionTime)
}
