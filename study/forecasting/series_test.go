package forecasting_test

import (
	"fmt"
	"strings"
	"testing"

	"memaudit/study/forecasting"
	lt "memaudit/study/forecasting/livetest"
	"memaudit/study/input/table"
	kit "memaudit/study/studytest"
)

func TestRepeatedSubjectsWithoutASeriesAreWarnedOf(t *testing.T) {
	for labels, warned := range map[string]bool{
		"gym, gym, tax,": true, "gym,g gym,g tax,": false, "gym, tax,": false, "gym, gym,": false,
	} {
		lines := []string{lt.TaskHeader + ",subject,series"}
		for i, label := range strings.Fields(labels) {
			lines = append(lines, lt.Task(fmt.Sprint("t", i), "ann", "priority", 0, kit.Day)+","+label)
		}
		receipt, err := forecasting.Issue(lt.Rehearsal(t, lt.Plan, "ann"), lt.File(t, "tasks.csv", lines...), table.Options{})
		kit.Check(t, err)
		equal(t, strings.Contains(fmt.Sprint(receipt.Warnings), "with no series, in 2 tasks"), warned)
	}
}
