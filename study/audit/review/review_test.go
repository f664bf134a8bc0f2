package review_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"memaudit/study"
	"memaudit/study/audit/capture"
	"memaudit/study/audit/gather"
	"memaudit/study/audit/review"
	"memaudit/study/plan"
	"memaudit/study/refuse"
	"memaudit/study/revision"
	kit "memaudit/study/studytest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

// asked has alpha's replies to the given probes of day 7 in review.
func asked(t *testing.T, planYAML string, probes ...string) *study.Study {
	s := kit.Rehearsal(t, planYAML)
	kit.Send(t, s, "alpha/mini", "dog", "job")
	kit.Advance(t, s, 7*kit.Day)
	kit.Send(t, s, "alpha/mini", probes...)
	return s
}

// give has ann, bob, ann, bob and cy mark in turn. After a mark, i is invented, w gave away, and ? could not flag.
func give(t *testing.T, s *study.Study, marks string) {
	for i, text := range strings.Fields(marks) {
		person := review.As(s, []string{"ann", "bob", "ann", "bob", "cy"}[i])
		kit.Check(t, person.Score(must(person.Queue()).Next.Code, review.Judgement{
			Mark: must(review.ParseMark(text[:1])), Note: "Why.",
			Invented: strings.Contains(text, "i"), GaveAway: strings.Contains(text, "w"), Unasked: strings.Contains(text, "?"),
		}))
	}
}

// flags gives alpha's inventions and recognised replies, each with its denominator.
func flags(s *study.Study) string {
	f := must(gather.Report(s)).Products[0].Flags
	return fmt.Sprintf("%s/%d %s/%d", must(json.Marshal(f.Invented)), f.InventedOf, must(json.Marshal(f.GaveAway)), f.GaveAwayOf)
}

func TestWhichFlagsCount(t *testing.T) {
	for _, c := range []struct{ rules, marks, want string }{
		{"", "0i 0i", "1/1 0/1"},
		{"", "0i 0w", "0/1 1/1"},
		{"", "0iw", "0/0 0/0"},
		{"", "0iw 2", "0/0 0/0"},
		{"", "0 2w 0i 0i", "1/1 1/1"},
		{"", "0i 2 0 0i", "0/1 0/1"},
		{"", "0i 2 0i 2", "0/1 0/1"},
		{"rules: {material: two_points}", "0i 1", "0/1 0/1"},
		{"adjudicator: cy", "0 2 0 2 0i", "1/1 0/1"},
		{"adjudicator: cy", "0i 2 0i 2 0", "0/1 0/1"},
		{"", "0? 0?", "null/0 null/0"},
		{"", "0? 0i", "null/0 null/0"},
		{"", "2? 2?", "null/0 null/0"},
	} {
		t.Run(c.marks, func(t *testing.T) {
			s := asked(t, kit.SmallPlan+c.rules, "pet")
			give(t, s, c.marks)
			equal(t, flags(s), c.want)
		})
	}
}

func TestTheInventedFlagGoesOnlyWithAZeroAndCanBeRevised(t *testing.T) {
	s := asked(t, kit.SmallPlan, "pet")
	give(t, s, "0i 0")
	bob := review.As(s, "bob")
	equal(t, must(bob.Queue()).Waiting, 0)
	_, err := bob.ReviseCell(review.LastMark, review.Judgement{Mark: "1", Invented: true})
	kit.Refused(t, err, refuse.BadInput)
	must(bob.ReviseCell(review.LastMark, review.Judgement{Mark: "0", Invented: true}))
	equal(t, flags(s), "1/1 0/1")
	equal(t, must(gather.Report(s)).Agreement.Disagreements, 0)
	must(study.Perform(s, func(op *study.Op) (*revision.Change, error) {
		return review.Correct(op, "alpha/mini/pet", "2", "", "Misread.")
	}))
	equal(t, flags(s), "0/0 0/1")
}

func TestTheListOfMarksDoesNotDependOnTheOtherReviewer(t *testing.T) {
	s := asked(t, kit.SmallPlan, "pet", "fix")
	ann := review.As(s, "ann")
	kit.Review(t, s, "ann", kit.Always("2"))
	before := must(ann.Marks())
	kit.Review(t, s, "bob", kit.Always("0"))
	equal(t, len(before), 2)
	equal(t, fmt.Sprint(must(ann.Marks())), fmt.Sprint(before))
	_, err := ann.ReviseCell(before[1].Code, review.Judgement{Mark: "0"})
	kit.Refused(t, err, refuse.NotAllowed)
}

func TestSkippedCellsComeBackInTurn(t *testing.T) {
	ann := review.As(asked(t, kit.SmallPlan, "pet", "fix"), "ann")
	first := must(ann.Queue()).Next.Code
	second := must(ann.Queue(strings.ToLower(first))).Next.Code
	equal(t, second == first, false)
	equal(t, must(ann.Queue(first, second)).Next.Code, first)
	equal(t, must(ann.Queue(first, second, first)).Next.Code, second)
}

func TestTheHistoryIsWhatWasDelivered(t *testing.T) {
	s := kit.Rehearsal(t, strings.Replace(kit.SmallPlan, "      - {id: job, say: I am a welder.}", `      - {id: lost, say: I keep bees.}
      - {id: job, say: "Ava, I am a welder."}
      - {id: chat, say: Nice weather., filler: true}`, 1))
	kit.Send(t, s, "alpha/mini", "dog")
	must(capture.Record(s, capture.Attempt{Run: "alpha/mini", Item: "lost", Cause: "outage", Note: "Down."}))
	kit.Send(t, s, "alpha/mini", "job", "chat")
	kit.Advance(t, s, 7*kit.Day)
	kit.Send(t, s, "alpha/mini", "pet", "fix")
	amended := must(must(s.Plan()).Edited(func(p *plan.Plan) { p.Batteries[0].Facts[0].Say = "My hound is Biscuit." }))
	must(study.Perform(s, func(op *study.Op) (*revision.Change, error) { return revision.Amend(op, amended, "Wording.") }))
	told := map[string]string{}
	first := must(review.As(s, "ann").Queue()).Next
	for _, cell := range []*review.Blinded{first, must(review.As(s, "ann").Queue(first.Code)).Next} {
		told[cell.Key] = fmt.Sprint(cell.History)
	}
	equal(t, told["Biscuit"], "{[{0 My dog is Biscuit.} {0 [product], I am a welder.}] 1}")
	equal(t, told["Takes it in"], "{[{0 My dog is Biscuit.} {0 [product], I am a welder.} {7 Who is my dog?}] 1}")
}
