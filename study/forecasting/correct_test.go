package forecasting_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/forecasting"
	lt "memaudit/study/forecasting/livetest"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/input/table"
	"memaudit/study/refuse"
	"memaudit/study/revision"
	kit "memaudit/study/studytest"
)

func correct(s *study.Study, task, answer, why string) error {
	return s.Do(func(op *study.Op) error {
		_, err := forecasting.Correct(op, task, answer, why)
		return err
	})
}

func TestACorrectionReachesEveryReaderAndGoesWithItsPerson(t *testing.T) {
	s := lt.Rehearsal(t, lt.Plan, "ann")
	lt.Issue(t, s, lt.Task("a", "ann", "priority", 0, day), lt.Task("b", "ann", "priority", 0, 9*day))
	_, err := seal(t, s, forecastOf("on", "a", 0.25))
	kit.Check(t, err)
	kit.Advance(t, s, 2*day)
	original := forecasting.Resolution{Outcomes: lt.File(t, "o.csv", "task_id,observed_answer", "a,maintained"), Resolver: "rita"}
	resolve(t, s, original)
	kit.Refused(t, correct(s, "z", "displaced", "Late."), refuse.Missing)
	kit.Refused(t, correct(s, "b", "displaced", "Late."), refuse.TooEarly)
	kit.Refused(t, correct(s, "a", "lost", "Late."), refuse.BadInput)
	kit.Refused(t, correct(s, "a", "maintained", "Late."), refuse.Unchanged)
	kit.Refused(t, correct(s, "a", "displaced", " "), refuse.NeedsReason)
	kit.Refused(t, correct(s, "a", "displaced", "Ann synced late."), refuse.Private)
	const standing = "SELECT status || ' ' || coalesce(observed_answer, '-') FROM v_tasks WHERE status <> 'unresolved'"
	kit.Check(t, correct(s, "a", "unobserved", "Late."))
	equal(t, column(t, s, standing), "unobserved -")
	kit.Check(t, correct(s, stored[storage.Task](t, s)[0].PublicID, "displaced", "It came in."))
	equal(t, column(t, s, standing), "resolved displaced")
	equal(t, column(t, s, "SELECT count(*) FROM v_outcome_corrections"), "2")
	equal(t, stored[storage.Outcome](t, s)[0].Answer, "maintained")
	equal(t, resolve(t, s, original).Repeats, 1)

	scores, err := forecasting.Score(s, scoreboard.Supplied{}, nil)
	kit.Check(t, err)
	equal(t, fmt.Sprintf("%.3f %d", *scores.Systems[0].LogScoreBits, len(scores.Corrections)), "-2.000 2")
	board, err := forecasting.BoardOf(s)
	kit.Check(t, err)
	equal(t, board.Latest[0].Answer, "displaced")

	_, err = forecasting.ProposeWithdrawal(s, "ann", false).Commit()
	kit.Check(t, err)
	equal(t, len(stored[storage.OutcomeCorrection](t, s)), 0)
	lt.Verified(t, s)
}

func TestOnlyLaterBaselinesLearnFromACorrection(t *testing.T) {
	s := lt.Rehearsal(t, lt.Plan, "ann", "bob")
	lt.Issue(t, s, lt.Task("a", "ann", "priority", 0, 3*day),
		lt.Task("before", "bob", "priority", 5*day, 8*day), lt.Task("after", "bob", "priority", 7*day, 10*day))
	kit.Advance(t, s, 4*day)
	resolve(t, s, forecasting.Resolution{})
	kit.Advance(t, s, 2*day)
	kit.Check(t, correct(s, "a", "displaced", "Late."))
	kit.Advance(t, s, 5*day)
	resolve(t, s, forecasting.Resolution{})
	equal(t, column(t, s, "SELECT group_concat(round(r1 ->> 0, 2), ' ' ORDER BY forecast_time) FROM v_tasks"), "0.5 0.33 0.67")
}

func TestACommitmentDoneBeforeItsTaskIsNamed(t *testing.T) {
	s := lt.Rehearsal(t, lt.Plan, "ann")
	issue := func(id, subject string, from time.Duration) string {
		line := lt.Task(id, "ann", "recurring_commitment", from, from+day) + "," + subject
		receipt, err := forecasting.Issue(s, lt.File(t, "t.csv", lt.TaskHeader+",subject", line), plain)
		kit.Check(t, err)
		return fmt.Sprint(receipt.Warnings)
	}
	const warning = "came before the forecast time"
	issue("yesterday", "gym", -day)
	done := "ann," + lt.At(-time.Hour) + ",completed,"
	resolve(t, s, forecasting.Resolution{Events: events(t, done+"gym,", done+"Tax,")})
	equal(t, strings.Contains(issue("today", "gym", 0), warning), false)
	equal(t, strings.Contains(issue("tax", "tax", 0), "follows: tax;"), true)
	kit.Advance(t, s, 2*day)
	equal(t, strings.Contains(fmt.Sprint(resolve(t, s, forecasting.Resolution{}).Warnings), "follows: tax;"), true)
}

func TestNoSealIsAskedForOnceAllAreMade(t *testing.T) {
	s := lt.Rehearsal(t, lt.Plan, "ann")
	lt.Issue(t, s, lt.Task("a", "ann", "priority", 0, day))
	for sealed, system := range []string{"on", "off"} {
		_, err := seal(t, s, forecastOf(system, "a", 0.5))
		kit.Check(t, err)
		kit.Check(t, s.Read(func(v *study.View) error {
			rules, err := forecasting.PlanOf(v)
			kit.Check(t, err)
			load, err := forecasting.WorkloadOf(v, rules)
			equal(t, load.Sealing, 1-sealed)
			return err
		}))
	}
}

func TestAReasonNamesNobodyAndNoTitle(t *testing.T) {
	s := lt.Rehearsal(t, lt.Plan, "ann", "bob")
	_, err := forecasting.Issue(s, lt.File(t, "tasks.csv", lt.TaskHeader+",subject",
		lt.Task("a", "ann", "priority", 0, day)+",Divorce papers", lt.Task("b", "bob", "priority", 0, day)+",See the therapist"), table.Options{})
	kit.Check(t, err)
	kit.Advance(t, s, 2*day)
	resolve(t, s, forecasting.Resolution{Outcomes: lt.File(t, "o.csv", "task_id,observed_answer", "a,maintained"), Resolver: "rita"})
	_, err = forecasting.AddEvidence(s, lt.File(t, "e.csv", "evidence_id,participant_id,time,tier,text", "e,bob,"+lt.At(0)+",L1,Fears dogs"),
		table.Options{})
	kit.Check(t, err)
	kit.Refused(t, correct(s, "a", "displaced", "He fears dogs."), refuse.Private, "Fears dogs")
	kit.Refused(t, correct(s, "a", "displaced", "Bob told us."), refuse.Private, "bob")
	kit.Refused(t, correct(s, "a", "displaced", "Mixed up with 'see the therapist'."), refuse.Private, "See the therapist")
	for why, warnings := range map[string]int{"The divorce was put off.": 1, "The export was late.": 0} {
		change, err := revision.Propose(s, func(op *study.Op) (*revision.Change, error) { return forecasting.Correct(op, "a", "displaced", why) }).Try()
		kit.Check(t, err)
		equal(t, len(change.Warnings), warnings)
	}
}
