package bundle_test

import (
	"encoding/json"
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/forecasting"
	lt "memaudit/study/forecasting/livetest"
	"memaudit/study/forecasting/proof"
	"memaudit/study/input/table"
	"memaudit/study/publish"
	"memaudit/study/publish/bundle"
	"memaudit/study/rfc3161/tsatest"
	kit "memaudit/study/studytest"
	"memaudit/study/witness"
)

const timesPlan = `
title: Times
forecasting:
  horizons: [1h, 1d]
  systems: [{id: live}, {id: replay}]
  task_types: [builtin:priority]
`

// odd marks each private time, which no other time of these studies shares.
const odd = 37*time.Minute + 41*time.Second

// oddOnes matches those times, the deadlines just before them, and the exact horizons.
var oddOnes = regexp.MustCompile(`(2099|2100)-\d\d-\d\d.\d\d:37:4[01]|\b(313m|301m|20261s)\b`)

func sealLines(t *testing.T, s *study.Study, retrospective bool, lines ...string) {
	t.Helper()
	lines = append([]string{"system_id,task_id,p_maintained,p_displaced,evidence_cutoff_time"}, lines...)
	_, err := forecasting.SealFile(s, lt.File(t, "f.csv", lines...), retrospective, table.Options{})
	kit.Check(t, err)
}

// timedStudy has nine days of replayed tasks, each day's earlier than the last, and live ones that resolve within seal_within and after it.
func timedStudy(t *testing.T) *study.Study {
	s := lt.Rehearsal(t, timesPlan, "ann", "bob")
	tasks, outcomes := []string{lt.TaskHeader + ",horizon"}, []string{"task_id,observed_answer"}
	var live, replayed []string
	add := func(id, who string, from, to time.Duration, horizon string) {
		tasks = append(tasks, lt.Task(id, who, "priority", from, to)+","+horizon)
		outcomes = append(outcomes, id+","+[]string{"maintained", "maintained", "displaced"}[len(tasks)%3])
	}
	for _, who := range []string{"ann", "bob"} {
		for i := range 9 {
			id, from := fmt.Sprint(who, i), time.Duration(i-12)*kit.Day-time.Duration(i)*time.Hour+odd
			add(id, who, from, from+5*time.Hour, []string{"", "313m", "301m"}[i%3])
			replayed = append(replayed, fmt.Sprintf("replay,%s,0.%d,0.%d,%s", id, i+1, 9-i, lt.At(from-time.Hour)))
		}
		add(who+"-soon", who, 0, odd, "")
		add(who+"-later", who, 0, 5*time.Hour+odd, "20261s")
		live = append(live, "live,"+who+"-soon,0.6,0.4,", "live,"+who+"-later,0.7,0.3,")
	}
	_, err := forecasting.Issue(s, lt.File(t, "t.csv", tasks...), table.Options{})
	kit.Check(t, err)
	sealLines(t, s, false, live...)
	authority := tsatest.New(t)
	_, err = witness.Send(s, authority.Serve(), authority.Roots)
	kit.Check(t, err)
	sealLines(t, s, true, replayed...)
	_, err = forecasting.AddManifests(s, lt.File(t, "m.jsonl", fmt.Sprintf(`{"participant_id":"ann","evidence_tier":"L0","modalities":["text"],`+
		`"synthetic":true,"evidence_start_time":%q,"evidence_end_time":%q,"missing_periods":[[%q,%q]]}`,
		lt.At(odd-20*kit.Day), lt.At(odd-kit.Day), lt.At(odd-9*kit.Day), lt.At(odd-8*kit.Day))), table.Options{})
	kit.Check(t, err)
	kit.Advance(t, s, kit.Day)
	_, err = forecasting.Resolve(s, forecasting.Resolution{Outcomes: lt.File(t, "o.csv", outcomes...), Resolver: "diary"}, table.Options{})
	kit.Check(t, err)
	return s
}

// sameFigures compares two reports but for their horizons' names, and the order that follows from those.
func sameFigures(t *testing.T, place string, own, published gjson.Result) {
	t.Helper()
	switch {
	case own.IsObject():
		for key, value := range own.ForEach {
			if key.Str != "horizon" && (key.Str != "name" || !strings.HasSuffix(place, "horizons")) {
				sameFigures(t, place+"."+key.Str, value, published.Get(key.Str))
			}
		}
	case own.IsArray() && len(own.Array()) == len(published.Array()):
		ours, theirs := own.Array(), published.Array()
		if strings.HasSuffix(place, "strata") || strings.HasSuffix(place, "horizons") {
			byScore := func(a, b gjson.Result) int { return int(1e6 * (a.Get("brier").Num - b.Get("brier").Num)) }
			slices.SortFunc(ours, byScore)
			slices.SortFunc(theirs, byScore)
		}
		for i := range ours {
			sameFigures(t, place, ours[i], theirs[i])
		}
	case own.Type == gjson.Number && published.Type == gjson.Number && math.Abs(own.Num-published.Num) < 1e-9:
	case own.Type != published.Type || own.String() != published.String():
		t.Errorf("%s is %s in the study and %s in the bundle", place, own.Raw, published.Raw)
	}
}

func TestABundleHasDaysAndTheStudysFigures(t *testing.T) {
	t.Parallel()
	s := timedStudy(t)
	b := export(t, s, bundle.Options{Publish: []string{bundle.Everything}})
	b.finds()
	proved := exported{t, t.TempDir()}
	kit.Check(t, proof.Write(s, "ann1", "replay", filepath.Join(proved.path, "proof.json")))
	if exact := oddOnes.FindString(b.text() + proved.read("proof.json")); exact != "" {
		t.Errorf("%s is public", exact)
	}
	for _, public := range []string{
		`"forecast_time":"2100-01-04T09:00:00Z","horizon":"1h","resolution_time":"2100-01-04T23:59:59.999999Z"`,
		`"forecast_time":"2099-12-24T00:00:00Z","horizon":"span-1"`, `"sealing":"witnessed"`,
	} {
		if !strings.Contains(b.read("targetspace/forecasts.jsonl"), public) {
			t.Errorf("no forecast has %s", public)
		}
	}

	all, err := publish.Of(s, nil)
	kit.Check(t, err)
	own, err := json.Marshal(all)
	kit.Check(t, err)
	if !gjson.GetBytes(own, "experiments.reactivity.0").Exists() || !strings.Contains(string(own), `"horizon":"313m"`) {
		t.Errorf("the study has no first week, or lacks its own horizons: %s", own)
	}
	for _, part := range []string{"forecasting", "experiments.reactivity"} {
		sameFigures(t, part, gjson.GetBytes(own, part), gjson.Get(b.read("report.json"), part))
	}
}

func TestATimestampAfterAWithheldResolutionWitnessesNothing(t *testing.T) {
	t.Parallel()
	s := lt.Rehearsal(t, timesPlan, "ann")
	lt.Issue(t, s, lt.Task("soon", "ann", "priority", 0, odd), lt.Task("later", "ann", "priority", 0, kit.Day))
	sealLines(t, s, false, "live,soon,0.6,0.4,", "live,later,0.6,0.4,")
	// No authority signs a time ahead, so this one has no reply.
	kit.Check(t, s.Do(func(op *study.Op) error {
		op.Log("timestamp", "late")
		return op.Tx.Add(&storage.Timestamp{Seq: op.Head.Seq, At: time.Now().Add(50 * time.Minute)})
	}))
	kit.Check(t, s.Read(func(v *study.View) error {
		state, err := forecasting.Load(v)
		kit.Check(t, err)
		late, err := forecasting.ResolvedBy(v, state.Plan)
		if by := late[state.Tasks[0].PublicID].Sub(lt.Start); len(late) != 1 || by.Round(10*time.Minute) != 50*time.Minute {
			t.Errorf("the timestamp came too late for %v", late)
		}
		return err
	}))

	b := export(t, timedStudy(t), bundle.Options{})
	first, _, _ := strings.Cut(b.read("targetspace/forecasts.jsonl"), "\n")
	word := fmt.Sprintf(`"resolved_by": {%s: %q}, "open_pairs"`, gjson.Get(first, "task_id").Raw, lt.At(0))
	b.forge("edition.json", `"open_pairs"`, word).finds("forecasts", "after its deadline")
}

func TestAnEarlierReleasesExactTimesAreAFind(t *testing.T) {
	t.Parallel()
	frozen := exported{t, "../../testdata/format-2"}.copyFor(t)
	s, err := study.Open(filepath.Join(frozen.path, "frozen.study"))
	kit.Check(t, err)
	defer func() { kit.Check(t, s.Close()) }()
	seen, err := bundle.Propose(s, filepath.Join(frozen.path, "out"), bundle.Options{}).Try()
	kit.Check(t, err)
	for _, table := range []string{"tasks", "manifests"} {
		if !slices.ContainsFunc(seen.Finds, func(f bundle.Find) bool {
			return strings.Contains(f.What, "exact times") && strings.Contains(f.Place, table)
		}) {
			t.Errorf("%s are no find: %+v", table, seen.Finds)
		}
	}
}
