package study

import (
	"memaudit/storage"
	"memaudit/study/plan"
)

// inherited lists what the drafts that came from elsewhere would reach. The lock accepts it, so afterwards there is none.
func (v *View) inherited() (reaches []plan.Reach, err error) {
	if locked, err := v.Locked(); err != nil || locked {
		return nil, err
	}
	err = storage.Each(v.Reader, func(draft *storage.PlanDraft) error {
		if !draft.Inherited {
			return nil
		}
		p, err := plan.FromJSON(draft.JSON)
		if err == nil {
			reaches = append(reaches, p.Reaches()...)
		}
		return err
	})
	return reaches, err
}

// CheckPlan gives the findings that the lock would have for p as this study's plan.
func (s *Study) CheckPlan(p *plan.Plan) (plan.Findings, error) {
	inherited, err := Query(s, (*View).inherited)
	return p.CheckInheriting(inherited), err
}

// Unaccepted reports whether something came with another study's plan, and still waits for the lock.
func (s *Study) Unaccepted(kind plan.ReachKind, value string) (bool, error) {
	inherited, err := Query(s, (*View).inherited)
	return plan.Reach{Kind: kind, Value: value}.Among(inherited), err
}
