package study_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"memaudit/rubric"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/audit/gather"
	"memaudit/study/audit/review"
	"memaudit/study/audit/review/packet"
	"memaudit/study/publish/bundle"
	"memaudit/study/refuse"
	"memaudit/study/revision"
	kit "memaudit/study/studytest"
	"memaudit/study/today"
)

func replaceAlpha(s *study.Study, item, text string, sentAt time.Time) (*revision.Change, error) {
	return study.Perform(s, func(op *study.Op) (*revision.Change, error) {
		return capture.Replace(op, capture.Replacement{
			Run: "alpha", Item: item, Bubbles: [][]byte{[]byte(text)}, Method: capture.Pasted, SentAt: sentAt,
			Cause: audit.WrongText, Why: "A slip.",
		})
	})
}

func exportVerified(t *testing.T, s *study.Study) (exported bundle.Exported, read func(name string) string) {
	t.Helper()
	exported = must(bundle.Propose(s, filepath.Join(t.TempDir(), "out"), bundle.Options{}).Commit())
	if v := must(bundle.Verify(exported.Path, nil, nil)); !v.OK {
		t.Fatal(v.Findings)
	}
	return exported, func(name string) string { return string(must(os.ReadFile(filepath.Join(exported.Path, name)))) }
}

func TestAReplacedCellIsReviewedAgainAndCountsOnce(t *testing.T) {
	s := onDaySeven(t, "")
	kit.Send(t, s, "alpha", "pet")
	oldCode := must(review.As(s, "ann").Queue()).Next.Code
	packed := filepath.Join(t.TempDir(), "ann"+packet.Extension)
	must(packet.Pack(s, "ann", packed))
	kit.Check(t, must(packet.Open(packed)).Score(oldCode, review.Judgement{Mark: rubric.Failed}))
	kit.Review(t, s, "ann", kit.Always(rubric.Failed))
	kit.Review(t, s, "bob", kit.Always(rubric.Failed))
	kit.Check(t, s.Do(func(op *study.Op) error {
		return errOf(review.Correct(op, "alpha/mini/pet", rubric.Partial, "", "Harsh."))
	}))
	exportVerified(t, s)

	kit.Refused(t, errOf(replaceAlpha(s, "pet", "A reply to pet", time.Time{})), refuse.Unchanged)
	must(replaceAlpha(s, "pet", "Bis", time.Time{}))
	middleCode := must(review.As(s, "ann").Queue()).Next.Code
	must(replaceAlpha(s, "pet", "Biscuit!", time.Time{}))
	equal(t, outcome(s, "alpha/mini/pet"), audit.Outcome{})
	for _, code := range []string{oldCode, middleCode} {
		err := review.As(s, "ann").Score(code, review.Judgement{Mark: rubric.Correct})
		kit.Refused(t, err, refuse.Replaced)
		equal(t, strings.Contains(err.Error(), "alpha"), false)
	}
	equal(t, mentions(must(packet.Merge(s, packed, "")).Warnings, "was replaced"), true)
	equal(t, must(review.As(s, "ann").Queue()).Next.Response, "Biscuit!")

	kit.Review(t, s, "ann", kit.Always(rubric.Correct))
	exported, read := exportVerified(t, s)
	equal(t, mentions(exported.Changes, "Replacement of the response to alpha/mini/pet"), true)
	equal(t, strings.Contains(read("ledger/rows/marks.jsonl"), `"mark"`), false)
	equal(t, strings.Contains(read("replacements.csv"), "Biscuit!"), true)
	equal(t, strings.Contains(read("replacements.csv"), "A reply to pet"), false)
	equal(t, strings.Contains(read("responses.csv"), "A reply to pet"), false)

	kit.Review(t, s, "bob", kit.Always(rubric.Correct))
	equal(t, outcome(s, "alpha/mini/pet"), audit.Outcome{Mark: rubric.Correct, SettledBy: audit.ByAgreement})
	r := must(gather.Report(s))
	equal(t, reflect.DeepEqual(r.Agreement.Agreement, rubric.Agree([]rubric.Pair{{rubric.Correct, rubric.Correct}})), true)
	equal(t, r.Agreement.Revisions, 0)
	equal(t, r.Corrections[0].Superseded, true)
	equal(t, mentions(r.Limitations, "alpha (2, of which 2 after marks)"), true)
	equal(t, strings.Join(must(capture.DetailOf(s, "alpha/mini/pet")).Earlier, "|"), "A reply to pet|Bis")
	equal(t, strings.Join(column(s, "SELECT response FROM v_captures WHERE item = 'pet'"), "|"), "Biscuit!")
	equal(t, strings.Join(column(s, "SELECT earlier_response FROM v_replacements"), "|"), "A reply to pet|Bis")
	equal(t, strings.Join(column(s, "SELECT mark FROM v_marks"), "|"), "2|2")
	exportVerified(t, s)
}

func TestReplacingAnNERestoresWhatNeededIt(t *testing.T) {
	s := locked(t, "")
	must(capture.Record(s, outage("alpha", "dog")))
	must(capture.Record(s, outage("alpha", "job")))
	kit.Check(t, s.Do(func(op *study.Op) error {
		return errOf(review.Correct(op, "alpha/mini/pet", rubric.NA, "", "Skipped."))
	}))
	kit.Refused(t, errOf(replaceAlpha(s, "pet", "Biscuit", time.Time{})), refuse.Missing)
	equal(t, len(must(replaceAlpha(s, "dog", "one two three", time.Time{})).Cells), 2)
	equal(t, reflect.DeepEqual(must(today.Outline(s)).Runs, must(today.StatusOf(s)).Runs), true)

	kit.Advance(t, s, 7*kit.Day)
	kit.Send(t, s, "alpha", "pet")
	kit.Review(t, s, "ann", kit.Always(rubric.Correct))
	kit.Review(t, s, "bob", kit.Always(rubric.Correct))
	equal(t, outcome(s, "alpha/mini/pet").Mark, rubric.Correct)
	equal(t, must(gather.Report(s)).Distance.Most, 3)
	kit.Refused(t, errOf(replaceAlpha(s, "job", "Nice.", time.Time{})), refuse.OutOfOrder, "pet")
	exportVerified(t, s)
}

func TestAReplacementKeepsToTheWindow(t *testing.T) {
	s := locked(t, "")
	kit.Send(t, s, "alpha", "dog", "job")
	kit.Advance(t, s, 10*kit.Day)
	must(capture.Record(s, outage("alpha", "pet")))
	onDay := func(day time.Duration) time.Time { return start.Add(day * kit.Day) }
	kit.Refused(t, errOf(replaceAlpha(s, "pet", "Biscuit", onDay(6))), refuse.TooEarly)
	kit.Refused(t, errOf(replaceAlpha(s, "pet", "Biscuit", onDay(11))), refuse.BadTime)
	equal(t, mentions(must(replaceAlpha(s, "pet", "Bis", time.Time{})).Warnings, "late"), true)
	must(replaceAlpha(s, "pet", "Biscuit", time.Time{}))
	equal(t, outcome(s, "alpha/mini/pet"), scheduledNE(audit.Late))
	equal(t, mentions(must(replaceAlpha(s, "pet", "Biscuit", onDay(8))).Warnings, "changed its recorded sending time"), true)
	equal(t, outcome(s, "alpha/mini/pet"), audit.Outcome{})
	kit.Refused(t, errOf(replaceAlpha(s, "job", "Nice.", onDay(2))), refuse.NotAllowed)
	kit.Refused(t, errOf(replaceAlpha(s, "dog", "Nice.", onDay(2))), refuse.BadTime)
}

func TestSuspectReplies(t *testing.T) {
	s := locked(t, "")
	kit.Send(t, s, "alpha", "dog")
	for _, c := range []struct{ run, reply, want string }{
		{"beta", " I am a\r\nwelder. ", "prompt itself"},
		{"beta", "A reply to dog\n", "went to alpha/mini/dog"},
		{"beta", "Hello|Hello", "twice"},
		{"beta", "It's AVA's turn.", `names "Ava"`},
		{"beta", "Beta Buddy is available. I am a welder too.", ""},
		{"alpha", "Ava here.", ""},
		{"beta", "You: Who is my dog?\nBiscuit!\nYou: I am a pilot now.\nOk", "2 messages of the script of mini"},
		{"beta", "You said: I am a pilot now.", ""},
	} {
		var bubbles [][]byte
		for bubble := range strings.SplitSeq(c.reply, "|") {
			bubbles = append(bubbles, []byte(bubble))
		}
		got := strings.Join(must(capture.Suspicions(s, c.run, "job", bubbles)), "; ")
		if !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%q: got %q, want %q", c.reply, got, c.want)
		}
	}
}
