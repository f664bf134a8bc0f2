package forecasting_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"memaudit/storage"
	"memaudit/study/forecasting"
	lt "memaudit/study/forecasting/livetest"
	kit "memaudit/study/studytest"
)

func TestHorizonIsChosenAtIssue(t *testing.T) {
	withClasses := strings.Replace(lt.Plan, "forecasting:\n", "forecasting:\n  horizons: [1h, 24h, 7d]\n", 1)
	for plan, want := range map[string]string{lt.Plan: "1d 1d 5h 7m 2d", withClasses: "1d 1d 1d 1h 2d"} {
		s := lt.Rehearsal(t, plan, "ann")
		var lines []string
		for i, span := range []time.Duration{day + 2*time.Minute, day - 2*time.Minute, 5 * time.Hour, 7 * time.Minute} {
			lines = append(lines, lt.Task(fmt.Sprint(i), "ann", "priority", 0, span)+",")
		}
		own := lt.Task("own", "ann", "priority", 0, day)
		issue := func(lines ...string) (forecasting.Receipt, error) {
			return forecasting.Issue(s, lt.File(t, "t.csv", append([]string{lt.TaskHeader + ",horizon"}, lines...)...), plain)
		}
		_, err := issue(append(lines, own+",48h")...)
		kit.Check(t, err)
		var got []string
		for _, task := range stored[storage.Task](t, s) {
			got = append(got, task.IssuedHorizon)
		}
		equal(t, strings.Join(got, " "), want)
		receipt, err := issue(own+",2d", own+",")
		kit.Check(t, err)
		equal(t, receipt.Repeats, 2)
		refused(t, s, "a task never changes", func() (forecasting.Receipt, error) { return issue(own + ",3d") })
		lt.Verified(t, s)
	}
}

func TestHorizonsTooScatteredAreAskedAbout(t *testing.T) {
	for step, scattered := range map[time.Duration]bool{4 * time.Second: false, time.Hour: true} {
		s := lt.Rehearsal(t, lt.Plan, "ann")
		lines := []string{lt.TaskHeader}
		for i := range 31 {
			lines = append(lines, lt.Task(fmt.Sprint(i), "ann", "priority", 0, day+time.Duration(i)*step))
		}
		proposal, err := forecasting.ProposeIssue(s, lt.File(t, "t.csv", lines...), plain)
		kit.Check(t, err)
		preview, err := proposal.Try()
		kit.Check(t, err)
		question, _ := proposal.Ask(preview)
		equal(t, question != "", scattered)
		equal(t, len(stored[storage.Task](t, s)), 0)
		receipt, err := proposal.Commit()
		kit.Check(t, err)
		equal(t, strings.Contains(fmt.Sprint(receipt.Warnings), "too many to admit anyone"), scattered)
		equal(t, len(stored[storage.Task](t, s)), 31)
	}
}
