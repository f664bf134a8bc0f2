package daily

import (
	"fmt"
	"os"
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
	"memaudit/study/forecasting/records/manifest"
	"memaudit/study/forecasting/sources"
	"memaudit/study/input/table"
	"memaudit/study/plan"
	kit "memaudit/study/studytest"
)

var noon = time.Date(2100, 1, 4, 12, 0, 0, 0, time.UTC)

// offering is a reading that gives these candidates, and panics if it is asked for an answer.
type offering []sources.Candidate

func (o offering) Offer(time.Time, time.Time) sources.Offer {
	return sources.Offer{Items: len(o), Asking: len(o), Candidates: o}
}

func (offering) Recall([]sources.Asked) {}

func (offering) Holds(sources.Asked) bool { return false }

func (offering) Find([]sources.Asked, bool) []sources.Finding { panic("out of range") }

func TestRewrittenEvidenceDatesFromItsSnapshot(t *testing.T) {
	stored := shelf{}
	s := &Snapshot{Written: noon, Evidence: sources.Evidence{Items: []sources.Item{{ID: "a", Text: "tea", Time: noon.Add(-time.Hour)}}}}
	last := s.newEvidence(stored)[0].Item
	for _, rewrite := range []func(*sources.Item){
		func(item *sources.Item) { item.Text = "coffee" }, func(item *sources.Item) { item.SelfReport = true },
		func(item *sources.Item) { item.Memory.Own = true }, func(item *sources.Item) { item.Tier = 2 },
	} {
		rewrite(&s.Items[0])
		next := s.newEvidence(stored)[0].Item
		if next.Supersedes != last.EvidenceID || !next.Time.Equal(noon) || len(s.newEvidence(stored)) > 0 {
			t.Errorf("got %+v after %+v", next, last)
		}
		last = next
	}
}

func TestRepeatsOfATitleAreOneSeriesWhateverTheirIDs(t *testing.T) {
	var list offering
	for id, title := range []string{"Pay rent", "pay rent!", "Go to gym", ""} {
		list = append(list, sources.Candidate{Item: fmt.Sprint(id), Title: title, End: noon.Add(time.Hour)})
	}
	tasks, _ := (&Snapshot{Source: plan.Source{Kind: plan.TodoSource}, Zone: time.UTC, Reading: list}).Tasks(noon)
	var series []string
	for _, task := range tasks {
		series = append(series, task.Detail.Series)
	}
	if want := []string{"pay rent", "pay rent", "go to gym", "3"}; !slices.Equal(series, want) {
		t.Errorf("got %q, want %q", series, want)
	}
}

func TestAReaderThatPanicsCostsOnlyItsFile(t *testing.T) {
	source, ann := plan.StartingSource(plan.TodoSource), storage.Target{Target: "p-1", ParticipantID: "ann"}
	due := &forecasting.Task{Task: storage.Task{ResolutionTime: noon}, Detail: &storage.TaskDetail{}}
	r := &round{now: noon, open: map[feed][]*forecasting.Task{{ann.Target, source.Name()}: {due}}}
	read := func() (*Snapshot, error) { return &Snapshot{Source: source, Written: noon, Reading: offering{{}}}, nil }
	var outcome Outcome
	fresh := r.readFeed(ann, source, read, false, &outcome)
	if fresh != nil || outcome.Waiting != 1 || !strings.Contains(fmt.Sprint(outcome.Problems), "inbox/ann/todo.csv could not be read") {
		t.Errorf("got %+v", outcome)
	}
}

const notesPlan = `
title: Notes
forecasting:
  task_types: [builtin:canary]
  systems: [{id: m, tier: L2}]
  sources: [{kind: evidence, path: "{participant}.csv", tier: L2}]
`

// driveOn writes these people's notes, takes away the others', and drives.
func driveOn(t *testing.T, s *study.Study, people ...string) Outcome {
	t.Helper()
	for _, who := range []string{"ann", "bob"} {
		path := filepath.Join(s.Folder(), who+".csv")
		kit.Check(t, os.RemoveAll(path))
		if slices.Contains(people, who) {
			kit.Check(t, os.WriteFile(path, []byte("time,text\n2100-01-01,Likes tea\nsoon,Odd one\nsoon,Odd two\n"), 0o600))
		}
	}
	outcome, err := Drive(t.Context(), s, Options{})
	kit.Check(t, err)
	return outcome
}

func TestEachDayHasOneCanaryForEachPerson(t *testing.T) {
	s := lt.Rehearsal(t, notesPlan, "ann", "bob")
	const days = 16
	for range days {
		driveOn(t, s, "ann")
		if again := driveOn(t, s, "ann"); len(again.Stored) > 0 {
			t.Fatalf("a second drive stored %v", again.Stored)
		}
		kit.Advance(t, s, day-time.Minute)
	}
	board, err := forecasting.BoardOf(s)
	kit.Check(t, err)
	sides := map[string]int{}
	for _, task := range board.Latest {
		sides[task.Answer]++
	}
	if len(board.Tasks) != 2 || len(sides) != 2 || sides["heads"]+sides["tails"] != 2*(days-1) {
		t.Errorf("%d are open, and the rest fell %v", len(board.Tasks), sides)
	}
	// Each odd row is named once, however many days it is there.
	if len(board.Unanswered) != 2 || !strings.Contains(board.Unanswered[0].String(), `ann, skipped: ann.csv, line 4, "Odd two"`) {
		t.Errorf("got %v", board.Unanswered)
	}
}

func TestTheDrivesManifestsCountDaysAndBarNothing(t *testing.T) {
	s := lt.Rehearsal(t, notesPlan, "ann", "bob")
	manifestOf := func(who string) *manifest.Manifest {
		m, err := study.Query(s, func(v *study.View) (*manifest.Manifest, error) {
			person, err := storage.Last[storage.Target](v.Reader, storage.Is("participant_id", who))
			kit.Check(t, err)
			set, err := forecasting.Manifests(v)
			return set.For(person.Target, "m", forecast.ParseTier("L2")), err
		})
		kit.Check(t, err)
		return m
	}
	for _, drives := range [][][]string{{{"ann", "bob"}, {}}, {{"ann"}}, {{"ann"}}, {{"ann"}, {"ann", "bob"}}} {
		kit.Advance(t, s, day)
		for _, people := range drives {
			driveOn(t, s, people...)
		}
	}
	if ann, bob := manifestOf("ann"), manifestOf("bob"); ann.Coverage != 1 || bob.Coverage != 0.5 || len(bob.Missing) != 1 ||
		!slices.Equal(bob.Modalities, []string{"memories"}) {
		t.Errorf("ann has %+v, and bob %+v", ann, bob)
	}

	// A manifest that runs to the end of today must not refuse a forecast made this morning.
	board, err := forecasting.BoardOf(s)
	kit.Check(t, err)
	_, err = forecasting.SealFile(s, lt.File(t, "f.csv", "system_id,task_id,p_heads,p_tails", "m,"+board.Tasks[0].TaskID+",0.5,0.5"), false, table.Options{})
	kit.Check(t, err)

	_, err = forecasting.AddManifests(s, lt.File(t, "m.csv", "participant_id,evidence_tier,evidence_start_time,evidence_end_time,modalities,synthetic,consent",
		"ann,L2,"+lt.At(0)+","+lt.At(day)+",text,false,false"), table.Options{})
	kit.Check(t, err)
	kit.Advance(t, s, day)
	if driveOn(t, s, "ann", "bob"); manifestOf("ann").Consent {
		t.Error("the drive's manifest overruled a refusal of consent")
	}
	lt.Verified(t, s)
}
