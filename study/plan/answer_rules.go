package plan

import (
	"fmt"
	"slices"
	"strings"
)

// AnswerRule says in words when an answer is the true one.
type AnswerRule struct {
	Answer string `json:"answer"`
	Rule   string `json:"rule"`
}

// AnswerRules puts the locked rules into words for a forecaster, in the order of the answers.
func (f *Forecasting) AnswerRules(t *TaskType) []AnswerRule {
	cases := f.sourceCases(t)
	if len(cases) == 0 {
		cases = t.eventCases()
	}
	rules := make([]AnswerRule, len(t.Answers))
	for i, answer := range t.Answers {
		var ways []string
		for _, c := range cases {
			if c.Answer == answer && !slices.Contains(ways, c.Rule) {
				ways = append(ways, c.Rule)
			}
		}
		if len(ways) == 0 {
			ways = []string{"no rule gives this answer"}
		}
		rules[i] = AnswerRule{answer, strings.Join(ways, "; or ")}
	}
	return rules
}

// sourceCases is empty for a task type that no calendar or to-do list answers.
func (f *Forecasting) sourceCases(t *TaskType) (cases []AnswerRule) {
	if t.ID == "calendar_occurrence" && t.Builtin {
		const snapshot = "the first copy of the calendar after the event's planned end "
		return []AnswerRule{
			{"cancelled", snapshot + "lacks it, excludes it or marks it cancelled"},
			{"moved", snapshot + "has it with a different start"},
			{"kept", snapshot + "still has it with the same start, whether or not the person attended"},
		}
	}
	for _, source := range f.Sources {
		if source.Kind == TodoSource && t.ID == "recurring_commitment" {
			cases = append(cases,
				AnswerRule{"complete", "the to-do item is marked done by its deadline"},
				AnswerRule{"cancel", "the to-do item is marked cancelled"},
				AnswerRule{"defer", "the to-do item is still open at its deadline"},
				AnswerRule{source.Gone, "the item is no longer on the list"},
				AnswerRule{source.Rolled, "the item's due date has moved forward"})
		}
	}
	return cases
}

func (t *TaskType) eventCases() (cases []AnswerRule) {
	for i, rule := range t.Rules {
		text := fmt.Sprintf("rule %d: an event of kind %q", i+1, rule.Kind)
		if rule.Value != "" {
			text += fmt.Sprintf(" with value %q", rule.Value)
		}
		text += " is recorded by the resolution time"
		if rule.After != "" {
			text += fmt.Sprintf(", at least %s after the forecast time", rule.After)
		}
		if rule.Within != "" {
			text += fmt.Sprintf(", less than %s after the forecast time", rule.Within)
		}
		if i > 0 {
			text += ", and no rule with a lower number is met"
		}
		cases = append(cases, AnswerRule{rule.Answer, text})
	}
	return append(cases, AnswerRule{t.Default, "no rule is met"})
}
