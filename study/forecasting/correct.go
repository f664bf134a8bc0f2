package forecasting

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"memaudit/rubric/forecast"
	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/forecasting/records"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/refuse"
	"memaudit/study/revision"
	"memaudit/study/text/words"
)

const (
	correctEntry = "correct_outcome"
	// byCorrection is the method of an outcome that was corrected.
	byCorrection = "post_hoc_correction"
)

// Correct changes the outcome of a task, named by the organizer's id or its public one.
// The earlier outcome stays readable, and frozen baselines stay as they are.
func Correct(op *study.Op, taskID, answer, why string) (*revision.Change, error) {
	state, err := Load(op.View)
	if err != nil {
		return nil, err
	}
	task, err := state.correctable(strings.TrimSpace(taskID))
	if err != nil {
		return nil, err
	}
	answer, err = task.correctedAnswer(strings.TrimSpace(answer))
	if err != nil {
		return nil, err
	}
	why = strings.TrimSpace(why)
	warnings, err := state.checkReason(task, why)
	if err != nil {
		return nil, err
	}
	sealed, err := storage.Count[storage.Forecast](op.Reader, storage.Is("task", task.Number))
	if err != nil {
		return nil, err
	}
	// A task whose forecast time has come keeps the baselines that the outcomes of that time gave.
	var due change
	if err := state.freeze(&due); err != nil {
		return nil, err
	}
	row := &storage.OutcomeCorrection{
		Target: task.Target, Task: task.Number, From: task.Outcome.Answer, To: answer, Why: why, At: op.Now, Actor: op.Study().Actor(),
	}
	op.Log(correctEntry, "1 outcome")
	return &revision.Change{
		PostHoc: true, Differences: []string{}, Warnings: warnings, Cells: []revision.CellChange{}, Totals: []revision.TotalChange{},
		Outcome: &revision.OutcomeChange{
			TaskID: task.Detail.TaskID, PublicID: task.PublicID, ParticipantID: state.Participant(task.Target).ParticipantID,
			Before: cmp.Or(row.From, scoreboard.Unobserved), After: cmp.Or(row.To, scoreboard.Unobserved), Forecasts: sealed,
			Subject: task.Detail.Subject, Question: task.Detail.Question,
		},
	}, op.Tx.Add(append(due.rows, row)...)
}

func (s *State) correctable(id string) (*Task, error) {
	task := s.byID[id]
	if at := slices.IndexFunc(s.Tasks, func(t *Task) bool { return t.PublicID == id }); task == nil && at >= 0 {
		task = s.Tasks[at]
	}
	switch {
	case task == nil:
		return nil, refuse.Because("no task %q has been issued", id).Of(refuse.Missing).Hint("give its task_id, which `memaudit forecast status --all` shows, or its public id")
	case task.Outcome == nil:
		return nil, refuse.Because("task %s has no outcome to correct yet", id).Of(refuse.TooEarly).Hint("resolve it first, once it is due")
	case task.TaskType == forecast.CanaryType:
		return nil, refuse.Because("task %s is a canary, and changing its random outcome could hide a leak", id).Hint("leave it as it is")
	}
	return task, nil
}

// correctedAnswer spells an answer as the plan does; it is empty for unobserved.
func (t *Task) correctedAnswer(typed string) (string, error) {
	answer := records.AnswerAmong(t.Answers, typed)
	if !slices.Contains(t.Answers, answer) {
		if !strings.EqualFold(typed, scoreboard.Unobserved) {
			return "", refuse.Because("%q is no answer to task %s", typed, t.Detail.TaskID).
				Of(refuse.BadInput).Hint("choose from %s, or %s", strings.Join(t.Answers, ", "), scoreboard.Unobserved)
		}
		answer = ""
	}
	if answer == t.Outcome.Answer {
		return "", refuse.Because("task %s stands at %s already", t.Detail.TaskID, cmp.Or(answer, scoreboard.Unobserved)).
			Of(refuse.Unchanged).Hint("give another answer, or leave it")
	}
	return answer, nil
}

// applyCorrections gives each task its latest outcome. The outcome keeps the stamp of its
// resolution, which says from when the baselines may learn from it.
func (s *State) applyCorrections(only []storage.Filter) error {
	return storage.Each(s.Reader, func(row *storage.OutcomeCorrection) error {
		at, ok := s.indexOf(row.Task)
		if !ok {
			return nil
		}
		task := s.Tasks[at]
		if task.Outcome == nil || task.Outcome.Answer != row.From || row.To != "" && !slices.Contains(task.Answers, row.To) {
			return fmt.Errorf("%w: a correction of task %s does not follow from its outcome", storage.ErrDamaged, task.PublicID)
		}
		task.Corrections = append(task.Corrections, *row)
		amend(task.Outcome, row)
		return nil
	}, only...)
}

func amend(outcome *storage.Outcome, by *storage.OutcomeCorrection) {
	outcome.Answer, outcome.Resolver, outcome.Method = by.To, by.Actor, byCorrection
}

// hasHad reports whether an answer is the task's outcome, or was before a correction.
func (t *Task) hasHad(answer string) bool {
	return t.Outcome != nil && t.Outcome.Answer == answer ||
		slices.ContainsFunc(t.Corrections, func(c storage.OutcomeCorrection) bool { return c.From == answer })
}

// CorrectionsAfter lists the corrections that came after an operation, the oldest first, by public id.
func CorrectionsAfter(v *study.View, op int64) (list []scoreboard.Correction, err error) {
	rows, err := storage.All[storage.OutcomeCorrection](v.Reader, storage.After(op))
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		task, err := storage.Last[storage.Task](v.Reader, storage.Is("task", row.Task))
		if err != nil || task == nil {
			return nil, cmp.Or(err, fmt.Errorf("%w: a corrected outcome has no task", storage.ErrDamaged))
		}
		list = append(list, scoreboard.Correction{
			TaskID: task.PublicID, From: row.From, To: row.To, Why: row.Why, Author: row.Actor, At: row.At, PostHoc: true,
		})
	}
	return list, nil
}

// A shorter word of a title says little by itself.
const shortestTellingWord = 5

// checkReason keeps private words out of a correction's reason, since that is published.
// It only warns of single words of the task's title, which may be ordinary ones.
func (s *State) checkReason(task *Task, why string) (warnings []string, err error) {
	if why == "" || !utf8.ValidString(why) {
		return nil, refuse.Because("a correction needs a reason, in UTF-8 text").
			Of(refuse.NeedsReason).Hint("say why the outcome was wrong; the report quotes it")
	}
	reason := words.PhraseOf(why)
	texts, err := s.privateTexts(task)
	if err != nil {
		return nil, err
	}
	for _, private := range texts {
		if reason.GivesAway(private) {
			return nil, refuse.Because("the reason is published, and %q is private", private).
				Of(refuse.Private).Hint("say why without naming a person or a task, as in \"the export was late\"")
		}
	}
	warnings = []string{}
	for _, word := range words.Split(task.Detail.Subject) {
		if utf8.RuneCountInString(word) >= shortestTellingWord && reason.Contains(words.PhraseOf(word)) {
			warnings = append(warnings, fmt.Sprintf("the reason is published, and %q is a word of the task's private title", word))
		}
	}
	return warnings, nil
}

// privateTexts are the task's own texts, everyone's id, and every title or memory of several words.
func (s *State) privateTexts(task *Task) ([]string, error) {
	phrases := map[string]bool{}
	note := func(text string) {
		if strings.Contains(strings.TrimSpace(text), " ") {
			phrases[text] = true
		}
	}
	for _, other := range s.Tasks {
		note(other.Detail.Subject)
	}
	err := storage.Each(s.Reader, func(item *storage.EvidenceItem) error {
		note(item.Text)
		return nil
	})
	own := []string{task.Detail.TaskID, task.Detail.Subject, task.Detail.Series, task.Detail.Item, task.Detail.Question}
	return slices.Concat(slices.Sorted(maps.Keys(s.targets)), own, slices.Sorted(maps.Keys(phrases))), err
}
