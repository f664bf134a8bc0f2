package forecasting_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"memaudit/rubric/forecast"
	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/forecasting"
	lt "memaudit/study/forecasting/livetest"
	"memaudit/study/forecasting/records"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/publish/bundle"
	kit "memaudit/study/studytest"
)

const strangerPlan = `
title: With a control
forecasting:
  task_types: [builtin:priority]
  systems: [{id: s, arms: {stranger: true, memory: true}}]
  constants: {admission_outcomes: 3, admission_days: 2}
`

func replay(t *testing.T, s *study.Study, lines ...string) {
	t.Helper()
	_, err := forecasting.SealFile(s, lt.File(t, "late.jsonl", lines...), true, plain)
	kit.Check(t, err)
}

func TestATrackKnowsOnlyWhatWasStoredInTime(t *testing.T) {
	for prompt, want := range map[bool]string{true: "[1,1] [0.25,0.75]", false: "[1,0] [0,0]"} {
		s := lt.Rehearsal(t, strangerPlan, "ann")
		_, err := forecasting.Enrol(s, "", lt.File(t, "h.csv", historyHeader, "h,ann,priority,"+lt.At(-day)+",displaced"), plain)
		kit.Check(t, err)
		lt.Issue(t, s, lt.Task("a", "ann", "priority", 0, day), lt.Task("b", "ann", "priority", 2*day, 3*day))
		_, err = seal(t, s, forecastOf("s.stranger", "a", 0.25), forecastOf("s.stranger", "b", 0.5))
		kit.Check(t, err)
		kit.Advance(t, s, day)
		if prompt {
			resolve(t, s, forecasting.Resolution{})
		}
		kit.Advance(t, s, 3*day)
		resolve(t, s, forecasting.Resolution{})
		rows := stored[storage.StrangerTrack](t, s)
		equal(t, len(rows), 2)
		equal(t, rows[1].Observed+" "+rows[1].Expected, want)
	}
}

func TestAStudyItsFilesAndItsBundleAgreeOnR3(t *testing.T) {
	const days = 10
	people, random := []string{"ann", "bob", "cy", "dee"}, rand.New(rand.NewPCG(1, 2))
	s := lt.Rehearsal(t, strangerPlan, people...)
	var tasks, live, late []string
	history := []string{historyHeader}
	outcomes := make([][]string, days)
	for i, who := range people {
		answer := func() string { return []string{"displaced", "maintained"}[(i+random.IntN(6)/5)%2] }
		history = append(history, strings.Join([]string{"old-" + who, who, "priority", lt.At(-day), answer()}, ","))
		for d := range days {
			id, from := fmt.Sprint(who, d), time.Duration(d)*day+time.Minute
			tasks = append(tasks, lt.Task(id, who, "priority", from, from+day/2))
			outcomes[d] = append(outcomes[d], strings.Join([]string{id, who, "priority", lt.At(from + day/2), answer()}, ","))
			says := func(system string) string {
				return with(forecastOf(system, id, float64(1+random.IntN(7))/8), fmt.Sprintf(
					`"participant_id":%q,"task_type":"priority","horizon":"12h","forecast_time":%q,"resolution_time":%q`,
					who, lt.At(from), lt.At(from+day/2)))
			}
			if live = append(live, says("s"), says("s.memory-off")); d%4 == 1 {
				late = append(late, says("s.stranger"))
			} else {
				live = append(live, says("s.stranger"))
			}
		}
	}
	_, err := forecasting.Enrol(s, "", lt.File(t, "h.csv", history...), plain)
	kit.Check(t, err)
	lt.Issue(t, s, tasks...)
	_, err = seal(t, s, live...)
	kit.Check(t, err)
	kit.Advance(t, s, day*3/4)
	for _, today := range outcomes {
		resolve(t, s, forecasting.Resolution{Outcomes: lt.File(t, "o.csv", append([]string{historyHeader}, today...)...), Resolver: "rita"})
		kit.Advance(t, s, day)
	}
	overR3 := func(board *scoreboard.Scoreboard, err error) string {
		kit.Check(t, err)
		equal(t, len(board.Systems), 2)
		if e := board.Systems[0].SkillVsR3; e != nil {
			return fmt.Sprintf("%.9f %.9f", e.Bits, *e.Lo)
		}
		return ""
	}
	score := func() string { return overR3(forecasting.Score(s, scoreboard.Supplied{}, nil)) }
	equal(t, score(), "")

	// The latest come first, so that each changes tracks that are stored already.
	for _, line := range slices.Backward(late) {
		replay(t, s, line)
	}
	dataset, _, err := records.Load(lt.File(t, "f.jsonl", slices.Concat(live, late)...),
		lt.File(t, "o.csv", slices.Concat(history, slices.Concat(outcomes...))...), plain)
	kit.Check(t, errors.Join(err, dataset.FindStrangers("")))
	locked, err := study.Query(s, forecasting.PlanOf)
	kit.Check(t, err)
	want := overR3(scoreboard.Of(dataset, forecast.Fit(dataset, locked.Settings()), locked.Settings(), scoreboard.Supplied{}, nil))
	equal(t, want != "", true)
	equal(t, score(), want)

	_, err = forecasting.ProposeWithdrawal(s, "bob", false).Commit()
	kit.Check(t, err)
	lt.Verified(t, s)
	done, err := bundle.Propose(s, filepath.Join(t.TempDir(), "bundle"), bundle.Options{}).Commit()
	kit.Check(t, err)
	kit.Check(t, bundle.ReadAny(done.Path, nil, func(opened bundle.Opened) error {
		published := overR3(forecasting.ScoreView(opened.View, scoreboard.Supplied{}, nil, nil))
		equal(t, published != "" && published != want, true)
		equal(t, published, score())
		return nil
	}))
}
