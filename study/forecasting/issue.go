package forecasting

import (
	"cmp"
	"crypto/rand"
	"strings"

	"memaudit/rubric/forecast"
	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/input/table"
	"memaudit/study/text/words"
)

type taskRecord struct {
	source
	participant string
	task        storage.Task
	detail      storage.TaskDetail
}

// Issue stores the tasks of a file.
func Issue(s *study.Study, path string, o table.Options) (Receipt, error) {
	return committed(ProposeIssue(s, path, o))
}

// ProposeIssue reads a file of tasks. It asks about those that are too scattered to admit anyone.
func ProposeIssue(s *study.Study, path string, o table.Options) (study.Proposal[Receipt], error) {
	var warnings []string
	records, err := readAll(path, []string{"task_id", "participant_id", "task_type", "forecast_time", "resolution_time"},
		o, &warnings, parseTask)
	return propose(s, issueEntry, warnings, func(state *State, c *change) error { return state.issue(c, records) }), err
}

func parseTask(at source, row *table.Row) taskRecord {
	record := taskRecord{
		source:      at,
		participant: row.Need("participant_id"),
		task: storage.Task{
			TaskType: row.Need("task_type"), Case: strings.ToLower(row.Optional("case")), IssuedHorizon: row.Optional("horizon"),
			ForecastTime: storage.Storable(row.Time("forecast_time")), ResolutionTime: storage.Storable(row.Time("resolution_time")),
		},
		detail: storage.TaskDetail{
			TaskID:   row.Need("task_id"),
			Subject:  row.Label("subject"),
			Series:   row.Label("series"),
			Question: row.Optional("question"),
		},
	}
	if !row.Faulty() && !record.task.ResolutionTime.After(record.task.ForecastTime) {
		row.Fault("resolution_time", "it must come after forecast_time")
	}
	if _, known := forecast.ParseCase(record.task.Case); !known {
		row.Fault("case", "%q is neither routine nor transition", record.task.Case)
	}
	return record
}

func (s *State) issue(c *change, records []taskRecord) error {
	history, err := s.history()
	number, past := int64(0), 0
	var issued []*storage.Task
	for _, task := range s.Tasks {
		number = max(number, task.Number)
	}
	for _, record := range records {
		target, taskType := s.consenting(c, record.source, record.participant), s.taskType(c, record.source, record.task.TaskType)
		if target == nil || taskType == nil {
			continue
		}
		task := &Task{Task: record.task, Detail: &record.detail}
		task.Target, task.Detail.Target = target.Target, target.Target
		_, inHistory := history[task.Detail.TaskID]
		if earlier := s.byID[task.Detail.TaskID]; earlier != nil && earlier.sameAs(task) {
			c.Repeats++
			continue
		} else if earlier != nil || inHistory {
			c.fault(record.source, "task_id", "%q already names a different task, and a task never changes", task.Detail.TaskID)
			continue
		}
		task.Number, task.PublicID = number+1, randomID("t-")
		task.Detail.Task, task.Detail.Secret = task.Number, []byte(rand.Text())
		task.IssuedHorizon = s.horizonAtIssue(task.Task)
		number = task.Number
		if task.Detail.Source == "" { // A source gives more each day, so today's strata say nothing of admission.
			issued = append(issued, &task.Task)
		}
		if s.Now.After(s.Deadline(task)) {
			past++
		}
		s.byID[task.Detail.TaskID] = task
		c.rows = append(c.rows, &task.Task, task.Detail)
	}
	err = cmp.Or(err, s.warnOfSettledTasks(c))
	c.count("task", len(c.rows)/2)
	if past > 0 {
		c.warn("the deadline of %s has passed already: they can only be replayed, as retrospective", words.Count(past, "task"))
	}
	return cmp.Or(err, s.warnOfStrata(c, issued))
}

func (t *Task) sameAs(other *Task) bool {
	return t.Target == other.Target && t.TaskType == other.TaskType && t.Case == other.Case && t.keepsHorizon(other) &&
		t.ForecastTime.Equal(other.ForecastTime) && t.ResolutionTime.Equal(other.ResolutionTime) &&
		t.Detail.Subject == other.Detail.Subject && t.Detail.Series == other.Detail.Series && t.Detail.Question == other.Detail.Question
}
