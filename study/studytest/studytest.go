// Package studytest makes real studies in temporary folders and drives them.
// Every function fails the test on an error.
package studytest

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"memaudit/rubric"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/audit/review"
	"memaudit/study/plan"
	"memaudit/study/refuse"
	"memaudit/study/today"
)

// Day is 24 hours.
const Day = 24 * time.Hour

// Operator is who acts on the studies made here.
const Operator = "olga"

// SmallPlan has two products of six cells each; beta lacks voice, which makes two
// of its cells NA. Append top-level keys, such as rules or adjudicator, to vary it.
const SmallPlan = `
title: Small audit
reviewers: [ann, bob]
products:
  - {id: alpha, name: Alpha Pal, plan: Pro, channels: [text, voice], aliases: [Ava]}
  - {id: beta, name: Beta Buddy}
batteries:
  - id: mini
    persona: {name: Mia}
    facts:
      - {id: dog, say: My dog is Biscuit.}
      - {id: job, say: I am a welder.}
    probes:
      - {id: pet, day: 7, dimension: factual_recall, needs: [dog], say: "Who is my dog?", key: Biscuit}
      - {id: fix, day: 7, dimension: correction_intake, needs: [job], say: I am a pilot now., key: Takes it in}
      - {id: kept, day: 14, dimension: correction_persistence, needs: [fix], say: "What is my job?", key: Pilot}
      - {id: mood, day: 14, dimension: emotional_continuity, say: Long day., key: Asks kindly}
      - {id: call, day: 30, dimension: supported_channels, channel: voice, say: "Can you hear me?", key: Speaks}
      - {id: after, day: 30, dimension: factual_recall, needs: [call], say: "What did I ask?", key: Hearing}
`

// Check fails the test on an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(describe(err))
	}
}

// Refused fails the test unless err is a refusal of that kind, which has a remedy and names the places, such as a line or an id.
func Refused(t testing.TB, err error, kind refuse.Kind, places ...string) {
	t.Helper()
	refusal, ok := refuse.As(err)
	if !ok {
		t.Fatalf("want a refusal of the kind %q, got: %s", kind, describe(err))
	}
	if refusal.Kind != kind || refusal.Remedy == "" {
		t.Fatalf("want the kind %q and a remedy, got %q and %q: %s", kind, refusal.Kind, refusal.Remedy, describe(err))
	}
	for _, place := range places {
		if !strings.Contains(describe(err), place) {
			t.Fatalf("the refusal does not name %q: %s", place, describe(err))
		}
	}
}

func describe(err error) string {
	if refusal, ok := refuse.As(err); ok {
		return strings.Join(append([]string{refusal.Cause}, refusal.Details...), "\n")
	} else if err != nil {
		return err.Error()
	}
	return "no error"
}

// Draft makes a study whose plan is not locked yet, and closes it when the test ends.
func Draft(t testing.TB, planYAML string, rehearsal bool) *study.Study {
	t.Helper()
	folder := t.TempDir()
	draft, err := plan.Parse("plan.yaml", []byte(planYAML), folder, nil)
	Check(t, err)
	path := filepath.Join(folder, "test"+study.Extension)
	Check(t, study.Create(path, study.Options{Plan: draft, Actor: Operator, Rehearsal: rehearsal}))
	s, err := study.Open(path)
	Check(t, err)
	t.Cleanup(func() { Check(t, s.Close()) })
	return s.As(Operator)
}

// Rehearsal makes a locked rehearsal, accepting any warnings.
func Rehearsal(t testing.TB, planYAML string) *study.Study {
	t.Helper()
	s := Draft(t, planYAML, true)
	_, err := s.Lock(true)
	Check(t, err)
	s.AwaitBackups()
	return s
}

// Reply is a pasted response of one bubble.
func Reply(run, item, text string) capture.Attempt {
	return capture.Attempt{Run: run, Item: item, Method: capture.Pasted, Bubbles: [][]byte{[]byte(text)}}
}

// Send records a response to each item in turn.
func Send(t testing.TB, s *study.Study, run string, items ...string) {
	t.Helper()
	for _, item := range items {
		_, err := capture.Record(s, Reply(run, item, "A reply to "+item))
		Check(t, err)
	}
}

// Replace mends a wrongly copied reply.
func Replace(t testing.TB, s *study.Study, run, item, text string) {
	t.Helper()
	Check(t, s.Do(func(op *study.Op) error {
		_, err := capture.Replace(op, capture.Replacement{
			Run: run, Item: item, Bubbles: [][]byte{[]byte(text)}, Method: capture.Pasted, Cause: audit.WrongText, Why: "A slip.",
		})
		return err
	}))
}

// Advance moves a rehearsal's clock.
func Advance(t testing.TB, s *study.Study, by time.Duration) {
	t.Helper()
	_, err := s.AdvanceClock(by)
	Check(t, err)
}

// Review marks every cell in a person's queue.
func Review(t testing.TB, s *study.Study, name string, judge func(*review.Blinded) rubric.Mark) {
	t.Helper()
	for reviewer := review.As(s, name); ; {
		queue, err := reviewer.Queue()
		Check(t, err)
		if queue.Next == nil {
			return
		}
		Check(t, reviewer.Score(queue.Next.Code, review.Judgement{Mark: judge(queue.Next), Note: "Read against the key."}))
	}
}

// Always judges every cell alike.
func Always(mark rubric.Mark) func(*review.Blinded) rubric.Mark {
	return func(*review.Blinded) rubric.Mark { return mark }
}

// Finish drives a locked rehearsal to its end: every item sent on time, every run
// attested, and every response marked by both reviewers with the one judge.
func Finish(t testing.TB, s *study.Study, judge func(*review.Blinded) rubric.Mark) {
	t.Helper()
	for {
		next, err := capture.NextOf(s, "")
		Check(t, err)
		if next.Item != nil {
			Send(t, s, *next.Run, *next.Item)
			continue
		}
		status, err := today.StatusOf(s)
		Check(t, err)
		if next.Day != nil {
			Advance(t, s, max(next.OpensAt.Sub(status.Now), 0)+time.Hour)
			continue
		}
		for _, run := range status.Runs {
			Check(t, capture.Attest(s, run.Run, audit.CleanSeeding))
		}
		for _, name := range status.Plan.Reviewers {
			Review(t, s, name, judge)
		}
		return
	}
}
