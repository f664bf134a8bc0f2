package plan

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"memaudit/fixtures/taskpack"
	"memaudit/rubric/forecast"
	"memaudit/study/plan/yaml"
	"memaudit/study/refuse"
	"memaudit/study/text/span"
	"memaudit/study/text/words"
)

// TaskType is a kind of question, with the rule that answers it from events.
type TaskType struct {
	ID       string   `yaml:"id" json:"id"`
	Question string   `yaml:"question,omitempty" json:"question,omitempty"`
	Answers  []string `yaml:"answers,flow" json:"answers"`
	Rules    []Rule   `yaml:"rules" json:"rules"`
	// Default answers when no rule is met. A canary without one is drawn at random.
	Default string `yaml:"default,omitempty" json:"default,omitempty"`
	// SelfReport is set where the events are what the person says of themselves.
	SelfReport bool `yaml:"self_report,omitempty" json:"self_report,omitempty"`
	Builtin    bool `yaml:"-" json:"builtin,omitempty"`
	source     string
}

// Rule gives an answer if an event meets all its conditions. The delay is
// counted from the task's forecast time: at least After, and under Within.
type Rule struct {
	Kind   string    `yaml:"kind" json:"kind"`
	Value  string    `yaml:"value,omitempty" json:"value,omitempty"`
	After  span.Span `yaml:"after,omitempty" json:"after,omitempty"`
	Within span.Span `yaml:"within,omitempty" json:"within,omitempty"`
	Answer string    `yaml:"answer" json:"answer"`
}

// Meets reports whether an event satisfies the rule. Letter case does not count.
func (r Rule) Meets(kind, value string, delay time.Duration) bool {
	return strings.EqualFold(kind, r.Kind) && (r.Value == "" || strings.EqualFold(value, r.Value)) &&
		(r.After == "" || delay >= r.After.Duration()) && (r.Within == "" || delay < r.Within.Duration())
}

// UnmarshalYAML reads a task type, or builtin:NAME.
func (t *TaskType) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.Scalar {
		*t = TaskType{source: strings.TrimSpace(node.Value)}
		return nil
	}
	type content TaskType
	return node.Decode((*content)(t))
}

// MarshalYAML writes a built-in task type by its name.
func (t TaskType) MarshalYAML() (any, error) {
	if t.Builtin {
		return builtinPrefix + t.ID, nil
	}
	type content TaskType
	return content(t), nil
}

// BuiltinTaskTypes gives the task pack.
func BuiltinTaskTypes() ([]TaskType, error) {
	var pack []TaskType
	err := yaml.Decode("the task pack", taskpack.YAML, fileRules, &pack)
	for i := range pack {
		pack[i].Builtin = true
	}
	return pack, err
}

func (f *Forecasting) resolveTaskTypes(earlier *Plan) error {
	known, err := BuiltinTaskTypes()
	if err != nil {
		return err
	}
	var names []string
	for _, t := range known {
		names = append(names, builtinPrefix+t.ID)
	}
	// The study's own copy stands, whatever a later release ships.
	if earlier != nil && earlier.Forecasting != nil {
		known = slices.Concat(earlier.Forecasting.TaskTypes, known)
	}
	for i, wanted := range f.TaskTypes {
		if wanted.source == "" {
			continue
		}
		at := slices.IndexFunc(known, func(t TaskType) bool { return t.Builtin && builtinPrefix+t.ID == wanted.source })
		if at < 0 {
			return refuse.Because("there is no task type %q", wanted.source).
				Of(refuse.Missing).Hint("define it in the plan, or choose from %s", words.List(names))
		}
		f.TaskTypes[i] = known[at]
	}
	return nil
}

func (t *TaskType) check(f *Findings) {
	place := "task type " + t.ID
	distinct := slices.Compact(slices.Sorted(slices.Values(t.Answers)))
	if len(distinct) < 2 || len(distinct) != len(t.Answers) || distinct[0] == "" || len(distinct) > forecast.MaxAnswers {
		f.fail("%s: it needs from 2 to %s different answers", place, words.Number(forecast.MaxAnswers))
	}
	if len(t.Rules) == 0 {
		f.fail("%s: it has no rules; say which events give which answer", place)
	}
	if !slices.Contains(t.Answers, t.Default) && (t.Default != "" || t.ID != forecast.CanaryType) {
		f.fail("%s: default is %q; name the answer that holds when no rule is met", place, t.Default)
	}
	for i, rule := range t.Rules {
		if rule.Kind == "" || !slices.Contains(t.Answers, rule.Answer) {
			f.fail("%s, rule %d: it needs the kind of an event, and one of the answers (%s)", place, i+1, words.List(t.Answers))
		}
		if within := rule.Within.Duration(); within > 0 && rule.After.Duration() >= within {
			f.fail("%s, rule %d: it can never be met; make after shorter than within", place, i+1)
		}
		for _, length := range []span.Span{rule.After, rule.Within} {
			if _, ok := span.Parse(string(length)); length != "" && !ok {
				f.fail("%s, rule %d: %q is no span of time; write one such as 90m or 3d", place, i+1, length)
			}
		}
	}
}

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
				AnswerRule{"replace", "the to-do item is marked replaced"},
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
