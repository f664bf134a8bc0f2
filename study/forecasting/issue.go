package forecasting

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"memaudit/rubric/forecast"
	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/forecasting/records"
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
	labels := s.horizonLabels()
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
		task.ResolutionDay, task.PublicHorizon = dayOf(task.ResolutionTime), labels.of(task.IssuedHorizon)
		number = task.Number
		if task.Detail.Source == "" { // A source gives more each day, so today's strata say nothing of admission.
			issued = append(issued, &task.Task)
		}
		if s.Now.After(s.Deadline(task)) {
			task.ForecastDay = dayOf(task.ForecastTime)
			past++
		}
		s.byID[task.Detail.TaskID] = task
		c.rows = append(c.rows, &task.Task, task.Detail)
	}
	err = cmp.Or(err, s.warnOfSettledTasks(c))
	s.warnOfMissingSeries(c, issued)
	c.count("task", len(c.rows)/2)
	if past > 0 {
		c.warn("the deadline of %s has passed already: they can only be replayed, as retrospective", words.Count(past, "task"))
	}
	return cmp.Or(err, s.warnOfStrata(c, issued))
}

// warnOfMissingSeries speaks where a tally of a person's outcomes by subject would know more than their routine does.
// With one subject to a task type, the routine is that tally already.
func (s *State) warnOfMissingSeries(c *change, issued []*storage.Task) {
	type habit struct{ target, taskType string }
	subjects, bare := map[habit]map[string]int{}, map[*storage.Task]string{}
	for _, task := range s.byID {
		if task.Detail.Series != "" || task.TaskType == forecast.CanaryType {
			continue
		}
		key := habit{task.Target, task.TaskType}
		if subjects[key] == nil {
			subjects[key] = map[string]int{}
		}
		subjects[key][task.Detail.Subject]++
		bare[&task.Task] = task.Detail.Subject
	}
	repeats := 0
	for _, task := range issued {
		if counts := subjects[habit{task.Target, task.TaskType}]; bare[task] != "" && len(counts) > 1 && counts[bare[task]] > 1 {
			repeats++
		}
	}
	if repeats > 0 {
		c.warn("a person's subject repeats, with no series, in %s: their routine cannot tell the subjects apart, so counting their "+
			"past outcomes by subject can earn target_specific; give such tasks a series, such as the subject itself", words.Count(repeats, "task"))
	}
}

func (t *Task) sameAs(other *Task) bool {
	return t.Target == other.Target && t.TaskType == other.TaskType && t.Case == other.Case && t.keepsHorizon(other) &&
		t.ForecastTime.Equal(other.ForecastTime) && t.ResolutionTime.Equal(other.ResolutionTime) &&
		t.Detail.Subject == other.Detail.Subject && t.Detail.Series == other.Detail.Series && t.Detail.Question == other.Detail.Question
}

// spelt is the one spelling of a span, to the second.
func spelt(span time.Duration) string {
	horizon, _ := records.Horizon(fmt.Sprintf("%ds", int64(span.Round(time.Second).Seconds())))
	return horizon
}

// horizonAtIssue is the task's own horizon, or else the one that the plan gives it.
func (s *State) horizonAtIssue(task storage.Task) string {
	if own, _ := records.Horizon(task.IssuedHorizon); own != "" {
		return own
	}
	return spelt(s.Plan.HorizonOf(task.ResolutionTime.Sub(task.ForecastTime)))
}

// storedHorizon never consults the plan: seals cover the horizon, so it cannot change after issue.
func storedHorizon(task *storage.Task) string {
	if task.IssuedHorizon != "" {
		return task.IssuedHorizon
	}
	return spelt(task.ResolutionTime.Sub(task.ForecastTime))
}

// keepsHorizon says whether a repeat of the task leaves its horizon as it is.
func (t *Task) keepsHorizon(repeat *Task) bool {
	given, _ := records.Horizon(repeat.IssuedHorizon)
	return given == "" || given == storedHorizon(&t.Task)
}

// spread counts the tasks of one type by person and horizon.
type spread struct {
	byHorizon map[string]map[string]int
	byTarget  map[string]int
	// history counts each person's earlier outcomes, which join every stratum of their type.
	history map[string]int
}

func (sp *spread) add(task *storage.Task) {
	horizon := storedHorizon(task)
	if sp.byHorizon[horizon] == nil {
		sp.byHorizon[horizon] = map[string]int{}
	}
	sp.byHorizon[horizon][task.Target]++
	sp.byTarget[task.Target]++
}

// most is the largest number of outcomes that one person can have among these tasks.
func (sp *spread) most(tasks map[string]int) (most int) {
	for target, n := range tasks {
		most = max(most, n+sp.history[target])
	}
	return most
}

// spreads covers the types of the new tasks, with the stored tasks of those types.
func (s *State) spreads(issued []*storage.Task) (map[string]*spread, error) {
	spreads := map[string]*spread{}
	for _, task := range issued {
		if spreads[task.TaskType] == nil {
			spreads[task.TaskType] = &spread{map[string]map[string]int{}, map[string]int{}, map[string]int{}}
		}
		spreads[task.TaskType].add(task)
	}
	for _, task := range s.Tasks {
		if sp := spreads[task.TaskType]; sp != nil {
			sp.add(&task.Task)
		}
	}
	return spreads, storage.Each(s.Reader, func(past *storage.PastOutcome) error {
		if sp := spreads[past.TaskType]; sp != nil {
			sp.history[past.Target]++
		}
		return nil
	})
}

// warnOfStrata speaks where it is the horizons, and not a young study, that keep everyone from admission.
func (s *State) warnOfStrata(c *change, issued []*storage.Task) error {
	const fewHorizons = 3
	spreads, err := s.spreads(issued)
	needed := s.Plan.Settings().AdmissionOutcomes
	for _, taskType := range s.Plan.TaskTypes {
		sp := spreads[taskType.ID]
		if sp == nil || taskType.ID == forecast.CanaryType {
			continue
		}
		horizons, most := len(sp.byHorizon), 0
		for _, tasks := range sp.byHorizon {
			most = max(most, sp.most(tasks))
		}
		many := horizons > max(fewHorizons, len(s.Plan.Horizons))
		if most <= needed && (many || sp.most(sp.byTarget) > needed) {
			c.Scattered = true
			c.warn("tasks of type %s have %d different horizons, too many to admit anyone: a person needs %s in one before skill "+
				"over routine is tested, and has at most %d; give the tasks a horizon column, or the plan fewer classes in forecasting.horizons",
				taskType.ID, horizons, words.Count(needed, "earlier outcome"), most-1)
		} else if many {
			c.warn("tasks of type %s have %d different horizons, and each needs its own history before it tests skill over routine",
				taskType.ID, horizons)
		}
	}
	return err
}
