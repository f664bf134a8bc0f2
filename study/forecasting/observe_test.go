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
	kit "memaudit/study/studytest"
)

// standing gives each task's answer in the order of issue, with - for an unobserved task and ? for an unresolved one.
func standing(t *testing.T, s *study.Study) string {
	t.Helper()
	return column(t, s, `SELECT group_concat(CASE WHEN o.task IS NULL THEN '?' ELSE coalesce(o.answer, '-') END, ' ' ORDER BY t.task)
		FROM tasks t LEFT JOIN outcomes o USING (task)`)
}

func TestAFileOfEventsAnswersOnlyThoseWhoAreInIt(t *testing.T) {
	s := lt.Rehearsal(t, lt.Plan, "ann", "bob", "cy")
	lt.Issue(t, s, lt.Task("a", "ann", "obligation", 0, day), lt.Task("a2", "ann", "priority", 0, day),
		lt.Task("b", "bob", "obligation", 0, day), lt.Task("c", "cy", "obligation", 0, day))
	kit.Advance(t, s, 2*day)
	engaged := func(who string) string { return events(t, who+","+lt.At(time.Hour)+",engaged,,") }
	receipt := resolve(t, s, forecasting.Resolution{Events: engaged("ann")})
	equal(t, standing(t, s), "engaged maintained ? ?")
	equal(t, strings.Contains(fmt.Sprint(receipt.Warnings), "not in the file: bob, cy;"), true)
	resolve(t, s, forecasting.Resolution{Events: engaged("bob")})
	equal(t, standing(t, s), "engaged maintained engaged ?")
	resolve(t, s, forecasting.Resolution{Events: events(t), Complete: true})
	equal(t, standing(t, s), "engaged maintained engaged avoided")
}

func TestAnEventWithATaskIDAnswersThatTaskAlone(t *testing.T) {
	s := lt.Rehearsal(t, lt.Plan, "ann", "bob")
	_, err := forecasting.Issue(s, lt.File(t, "t.csv", lt.TaskHeader+",subject", lt.Task("101", "ann", "obligation", 0, day)+",Taxes",
		lt.Task("any", "ann", "obligation", 0, day)+",", lt.Task("his", "bob", "obligation", 0, day)+","), plain)
	kit.Check(t, err)
	kit.Advance(t, s, 2*day)
	about := func(task string) forecasting.Resolution {
		return forecasting.Resolution{Events: lt.File(t, "e.csv", "participant_id,time,kind,task_id", "ann,"+lt.At(time.Hour)+",Ｅngaged.,"+task)}
	}
	for task, field := range map[string]string{"taks": "task_id", "his": "participant_id"} {
		refused(t, s, "e.csv, line 2, "+field, func() (forecasting.Receipt, error) { return forecasting.Resolve(s, about(task), plain) })
	}
	resolve(t, s, about("101.0"))
	equal(t, standing(t, s), "engaged avoided ?")
}

func TestAnEventThatNamesNoSubjectGivesNoDefaultAnswer(t *testing.T) {
	s := lt.Rehearsal(t, lt.Plan, "ann")
	_, err := forecasting.Issue(s, lt.File(t, "t.csv", lt.TaskHeader+",subject", lt.Task("a", "ann", "obligation", 0, day)+",taxes",
		lt.Task("b", "ann", "obligation", 0, day)+",dentist", lt.Task("c", "ann", "priority", 0, day)+",work"), plain)
	kit.Check(t, err)
	kit.Advance(t, s, 2*day)
	engaged := "ann," + lt.At(time.Hour) + ",engaged,"
	receipt := resolve(t, s, forecasting.Resolution{Events: events(t, engaged+" ,")})
	equal(t, standing(t, s), "? ? maintained")
	equal(t, strings.Contains(fmt.Sprint(receipt.Warnings), "may or may not answer them: a, b;"), true)
	resolve(t, s, forecasting.Resolution{Events: events(t, engaged+"taxes,")})
	equal(t, standing(t, s), "engaged avoided maintained")
}

func TestGapsVoidATaskOnlyOverTheLimit(t *testing.T) {
	const hour = time.Hour
	for key, want := range map[string]string{"": "avoided avoided - kept - defer", "\n  max_gap: 0": "- - - kept - defer"} {
		people := []string{"edge", "twice", "over"}
		s := lt.Rehearsal(t, lt.Plan+"    - builtin:calendar_occurrence"+key, people...)
		for _, who := range people {
			lt.Issue(t, s, lt.Task(who, who, "obligation", hour, 11*hour))
		}
		lt.Issue(t, s, lt.Task("event", "over", "calendar_occurrence", hour, 11*hour))
		var answers []forecasting.SourcedOutcome
		for _, heard := range []bool{true, false} {
			detail := storage.TaskDetail{TaskID: fmt.Sprint(heard), Source: "todo", Heard: heard}
			_, err := forecasting.IssueSourced(s, []forecasting.SourcedTask{
				{Participant: "over", TaskType: "recurring_commitment", ResolutionTime: lt.Start.Add(11 * hour), Horizon: day, Detail: detail},
			})
			kit.Check(t, err)
			answers = append(answers, forecasting.SourcedOutcome{TaskID: detail.TaskID, Answer: "defer", Method: "still open"})
		}
		kit.Advance(t, s, day)
		gap := func(who string, from, to time.Duration) string {
			return who + "," + lt.At(from) + "," + lt.At(to) + ",charger"
		}
		resolve(t, s, forecasting.Resolution{Complete: true, Events: events(t, "over,"+lt.At(2*hour)+",engaged,,"), Gaps: lt.File(t, "g.csv",
			"participant_id,start,end,reason", gap("edge", 9*hour, 20*hour), gap("twice", 3*hour, 4*hour+hour/2), gap("twice", 2*hour+hour/2, 4*hour),
			gap("over", 7*hour, 8*hour+hour/2), gap("over", 3*hour, 4*hour))})
		_, err := forecasting.ResolveSourced(s, answers)
		kit.Check(t, err)
		equal(t, standing(t, s), want)

		board, err := forecasting.Score(s, scoreboard.Supplied{}, nil)
		kit.Check(t, err)
		equal(t, fmt.Sprint(board.Shortfalls[0].Causes), "[{a gap in observation 2 0}]")
		equal(t, board.Private.Targets[board.Shortfalls[0].Participant], "over")
	}
}
