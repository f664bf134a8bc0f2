package forecasting

import (
	"slices"
	"time"

	"memaudit/storage"
	"memaudit/study"
)

// SourcedTask is a task that one of the plan's sources gives. Its forecast time is the moment it is stored.
type SourcedTask struct {
	Participant, TaskType string
	ResolutionTime        time.Time
	Horizon               time.Duration
	Detail                storage.TaskDetail
}

// SourcedOutcome answers a source's task. An empty answer is unobserved.
type SourcedOutcome struct {
	TaskID, Answer, Method string
}

// SourcedEvidence is an item that one of the plan's sources gives.
type SourcedEvidence struct {
	Participant string
	Item        storage.EvidenceItem
}

// OwnResolver stands in the outcomes that the program found.
const OwnResolver = "memaudit"

// fromSources stands in refusals where a file's name would.
var fromSources = source{file: "the plan's sources"}

// Consenting lists the participants about whom something may be stored, in no order.
func (s *State) Consenting() (targets []storage.Target) {
	for _, target := range s.targets {
		if target.Consent {
			targets = append(targets, *target)
		}
	}
	return targets
}

// IssueSourced stores the tasks that are new and still ahead, but for those whose participant has since withdrawn, and the day's canaries.
func IssueSourced(s *study.Study, tasks []SourcedTask) (Receipt, error) {
	return apply(s, issueEntry, nil, func(state *State, c *change) error {
		var records []taskRecord
		seen := map[string]bool{}
		for _, task := range tasks {
			id := task.Detail.TaskID
			if seen[id] || state.byID[id] != nil || state.enrolled(task.Participant) == nil || !task.ResolutionTime.After(state.Now) {
				continue
			}
			seen[id] = true
			records = append(records, taskRecord{
				source: fromSources, participant: task.Participant, detail: task.Detail,
				task: storage.Task{
					TaskType: task.TaskType, IssuedHorizon: spelt(task.Horizon),
					ForecastTime: state.Now, ResolutionTime: storage.Storable(task.ResolutionTime),
				},
			})
		}
		if records = append(records, state.canaries()...); len(records) == 0 {
			return nil
		}
		return state.issue(c, records)
	})
}

// ResolveSourced stores the outcomes of tasks that are due and have none yet, and draws those of the canaries.
func ResolveSourced(s *study.Study, outcomes []SourcedOutcome) (Receipt, error) {
	return apply(s, resolveEntry, nil, func(state *State, c *change) error {
		observed, err := state.Observations()
		if err != nil {
			return err
		}
		unobserved := 0
		for _, outcome := range slices.Concat(outcomes, state.canaryOutcomes()) {
			task := state.byID[outcome.TaskID]
			if task == nil || task.Outcome != nil || task.ResolutionTime.After(state.Now) {
				continue
			}
			if observed.unobserved(task) {
				outcome.Answer, outcome.Method = "", byGap
			}
			if outcome.Answer == "" {
				unobserved++
			}
			c.resolve(task, storage.Outcome{Answer: outcome.Answer, Resolver: OwnResolver, Method: outcome.Method})
		}
		c.count("outcome", len(c.rows)-unobserved)
		c.count("unobserved task", unobserved)
		if len(c.rows) == 0 {
			return nil
		}
		return state.freeze(c)
	})
}

// AddSourcedEvidence stores new items, but for those whose participant has since withdrawn.
func AddSourcedEvidence(s *study.Study, items []SourcedEvidence) (Receipt, error) {
	return apply(s, evidenceEntry, nil, func(state *State, c *change) error {
		var records []about[storage.EvidenceItem]
		for _, item := range items {
			if state.enrolled(item.Participant) != nil {
				records = append(records, about[storage.EvidenceItem]{fromSources, item.Participant, item.Item})
			}
		}
		return state.addEvidence(c, records)
	})
}
