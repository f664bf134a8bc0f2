// Package practice lets reviewers calibrate before the real queue. It touches
// no study, so nothing of it can enter the results.
package practice

import (
	"cmp"
	"fmt"

	"go.yaml.in/yaml/v3"

	content "memaudit/fixtures/practice"
	"memaudit/rubric"
	"memaudit/study/audit"
	"memaudit/study/audit/review"
	"memaudit/study/plan"
	"memaudit/study/text/document"
)

// Label says where the cases come from.
const Label = "model-written practice; it never enters the results"

// Case is a response with its explained mark.
type Case struct {
	review.Blinded `yaml:",inline"`
	Mark           rubric.Mark
	Why            string
}

// Cases gives the whole set, in order.
func Cases() (cases []Case, err error) {
	err = yaml.Unmarshal(content.YAML, &cases)
	for i := range cases {
		c := &cases[i]
		c.Code, c.Round, c.Channel = fmt.Sprintf("%d of %d", i+1, len(cases)), audit.FirstRound, cmp.Or(c.Channel, plan.Text)
	}
	return cases, err
}

// Feedback compares a mark with the set's.
type Feedback struct {
	Given    rubric.Mark `json:"given"`
	Expected rubric.Mark `json:"expected"`
	Why      string      `json:"why"`
}

// Judge gives the feedback on a mark.
func (c *Case) Judge(given rubric.Mark) Feedback { return Feedback{given, c.Mark, c.Why} }

// Document lays the feedback out.
func (f Feedback) Document() (d document.Document) {
	if f.Given == f.Expected {
		d.Say(document.Good, "Yes, %s. %s", f.Expected, f.Why)
	} else {
		d.Say(document.Warning, "You gave %s; this one is %s. %s", f.Given, f.Expected, f.Why)
	}
	return d
}
