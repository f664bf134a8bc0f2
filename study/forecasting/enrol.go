package forecasting

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/forecasting/records"
	"memaudit/study/input/table"
	"memaudit/study/plan"
	"memaudit/study/text/words"
)

// randomID says nothing about what it names. The prefix keeps a spreadsheet from reading a number.
func randomID(prefix string) string { return prefix + strings.ToLower(rand.Text()[:16]) }

// Enrol stores participants, and outcomes from before the study. Either path may be empty.
func Enrol(s *study.Study, targetsPath, historyPath string, o table.Options) (Receipt, error) {
	return committed(ProposeEnrol(s, targetsPath, historyPath, o))
}

// ProposeEnrol reads the files of Enrol. After a withdrawal it asks about anyone new, since the study cannot remember who withdrew.
func ProposeEnrol(s *study.Study, targetsPath, historyPath string, o table.Options) (study.Proposal[Receipt], error) {
	var warnings []string
	targets, errTargets := readAll(targetsPath, []string{"participant_id", "consent"}, o, &warnings, parseTarget)
	history, errHistory := readAll(historyPath, []string{"task_id", "participant_id", "task_type", "resolution_time", "observed_answer"},
		o, &warnings, parsePast)
	return propose(s, enrolEntry, warnings, func(state *State, c *change) error {
		return cmp.Or(state.warnOfNewcomers(c, state.enrol(c, targets)), state.addHistory(c, history))
	}), cmp.Or(errTargets, errHistory)
}

func parseTarget(at source, row *table.Row) about[storage.Target] {
	target := storage.Target{ParticipantID: norm.NFC.String(row.Need("participant_id")), Timezone: row.Optional("timezone")}
	var given bool
	target.Consent, given = row.Bool("consent")
	if !given && !row.Faulty() {
		row.Fault("consent", "it is empty; write true or false")
	}
	if _, ok := plan.LoadZone(target.Timezone); !ok && target.Timezone != "" {
		row.Fault("timezone", "%q is an unknown time zone; use a name such as Europe/Berlin", target.Timezone)
	}
	return about[storage.Target]{at, target.ParticipantID, target}
}

func parsePast(at source, row *table.Row) about[storage.PastOutcome] {
	return about[storage.PastOutcome]{at, row.Need("participant_id"), storage.PastOutcome{
		TaskID: row.Need("task_id"), TaskType: row.Need("task_type"), Series: row.Label("series"),
		ResolutionTime: storage.Storable(row.Time("resolution_time")), Answer: row.Need("observed_answer"),
	}}
}

func (s *State) enrol(c *change, rows []about[storage.Target]) (stored []storage.Target) {
	withoutConsent := 0
	for _, record := range rows {
		target := record.row
		switch known := s.targets[target.ParticipantID]; {
		case known == nil:
			target.Target = randomID("p-")
		case known.Consent == target.Consent && known.Timezone == target.Timezone:
			c.Repeats++
			continue
		case known.Consent || known.Op == 0:
			c.fault(record.source, "participant_id",
				"%q is enrolled already, with another consent or zone; to take consent back, withdraw them", target.ParticipantID)
			continue
		default:
			target.Target = known.Target
		}
		stored = append(stored, target)
		if !target.Consent {
			withoutConsent++
		}
		s.targets[target.ParticipantID], s.byTarget[target.Target] = &target, &target
		c.rows = append(c.rows, &target)
	}
	c.count("participant", len(stored))
	if withoutConsent > 0 {
		c.warn("no consent from %s: no task can be issued for them until they are enrolled again with it",
			words.Count(withoutConsent, "participant"))
	}
	return stored
}

func (s *State) warnOfNewcomers(c *change, stored []storage.Target) error {
	var newcomers, zoneless []string
	for _, target := range stored {
		newcomers = append(newcomers, target.ParticipantID)
		if target.Consent && target.Timezone == "" {
			zoneless = append(zoneless, target.ParticipantID)
		}
	}
	if len(zoneless) > 0 && len(s.Plan.Sources) > 0 {
		c.warn("no timezone is given for %s, so their files are read in the study's zone", words.List(zoneless))
	}
	withdrawals, err := storage.Count[storage.Withdrawal](s.Reader)
	if c.afterWithdrawal = len(newcomers) > 0 && withdrawals > 0; c.afterWithdrawal {
		c.warn("this adds %s; someone has withdrawn, and must not be among them", words.List(newcomers))
	}
	return err
}

func (s *State) history() (map[string]storage.PastOutcome, error) {
	known := map[string]storage.PastOutcome{}
	return known, storage.Each(s.Reader, func(row *storage.PastOutcome) error {
		known[row.TaskID] = *row
		return nil
	})
}

// taskType finds a locked task type, or notes that there is none.
func (s *State) taskType(c *change, at source, id string) *plan.TaskType {
	taskType := s.Plan.TaskType(id)
	if taskType == nil {
		var ids []string
		for _, t := range s.Plan.TaskTypes {
			ids = append(ids, t.ID)
		}
		c.fault(at, "task_type", "%q is not in the locked plan, which has %s", id, words.List(ids))
	}
	return taskType
}

func (s *State) addHistory(c *change, rows []about[storage.PastOutcome]) error {
	known, err := s.history()
	stored := 0
	for _, record := range rows {
		past := record.row
		target, taskType := s.consenting(c, record.source, record.participant), s.taskType(c, record.source, past.TaskType)
		if target == nil || taskType == nil {
			continue
		}
		earlier, seen := known[past.TaskID]
		past.Target, past.Answer, earlier.Stamp = target.Target, records.AnswerAmong(taskType.Answers, past.Answer), storage.Stamp{}
		switch {
		case seen && earlier == past:
			c.Repeats++
		case seen || s.byID[past.TaskID] != nil:
			c.fault(record.source, "task_id", "%q already names another task or outcome", past.TaskID)
		case !slices.Contains(taskType.Answers, past.Answer):
			c.fault(record.source, "observed_answer", "%q is not among the answers (%s)", past.Answer, words.List(taskType.Answers))
		case past.ResolutionTime.After(s.Now):
			c.fault(record.source, "resolution_time", "it lies in the future, and history must be past")
		default:
			stored++
			known[past.TaskID] = past
			c.rows = append(c.rows, &past)
		}
	}
	c.count("past outcome", stored)
	return err
}
