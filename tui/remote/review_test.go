package remote_test

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"memaudit/rubric"
	"memaudit/study/audit/capture"
	"memaudit/study/studytest"
)

func TestAReviewersLinkReachesNoProductOtherMarkOrFile(t *testing.T) {
	t.Parallel()
	s := serve(t, strings.Replace(studytest.SmallPlan, "Small audit", "Alpha Pal on trial", 1))
	s.toDay7()
	attempt := studytest.Reply(run, "pet", "I am Ava, of Alpha Pal. "+markup)
	check(t, attempt.Keep("shot.png", []byte("picture"), false))
	_, err := capture.Record(s.study, attempt)
	check(t, err)
	code := s.queue("ann").Next.Code
	mark := func(who, round, choice, note string, more ...string) answer {
		return s.post(who, "mark", append([]string{"code", code, "round", round, "choice", choice, "note", note}, more...)...)
	}
	lookEverywhere := func(who string, hidden ...string) {
		t.Helper()
		for _, got := range []answer{
			s.get(who, ""), s.get(who, "marks"), s.get(who, "revise"), s.get(who, "revise?code="+code), s.get(who, "?code=X&round=3"),
			s.get(who, "?round=3&code="+code), s.get(who, "run?run="+run), s.get(who, "shot.png"), mark(who, "9", "2", ""), s.post(who, "flag", "code", code),
		} {
			got.lacks(append(hidden, "Alpha", "alpha", "Ava", "Beta", "mini", "shot.png", "olga", filepath.Base(s.study.Path()), "memaudit review")...)
			if strings.Contains(got.body, "<img") {
				t.Errorf("a reply's markup is live in %s", got.body)
			}
		}
	}
	s.get("ann", "").is(http.StatusOK, "[product]", markup, "My dog is Biscuit.")
	mark("bob", "1", "a", "Bob's first thought").is(http.StatusOK, "Saved NA")
	lookEverywhere("ann", "Bob's", "bob")
	mark("ann", "1", "e", "", "gave_away", "on").is(http.StatusUnprocessableEntity, "needs a note", code, "checked")
	mark("ann", "1", "2", "Ann's first thought").is(http.StatusOK, "Round 2")
	lookEverywhere("ann", "Bob's", "bob")
	lookEverywhere("cy", "Bob's", "Ann's")

	mark("ann", "1", "2", "Ann's first thought").is(http.StatusUnprocessableEntity, "not in your queue")
	if queue := s.queue("ann"); queue.Waiting != 1 {
		t.Fatalf("a form of round 1 gave the mark of round 2: %+v", queue)
	}
	mark("ann", "2", "1", "Ann's second").is(http.StatusOK)
	mark("ann", "1", "0", "Stale", "revising", "yes").is(http.StatusUnprocessableEntity, "another round", "you gave 1")
	mark("ann", "2", "2", "Ann's third", "revising", "yes").is(http.StatusOK, "Saved 2")
	mark("bob", "2", "i", "Ava made it up").is(http.StatusOK, "Saved 0 invented")
	lookEverywhere("ann", "made it up")
	lookEverywhere("cy")
	s.get("cy", "").is(http.StatusOK, "reviewer 1 gave 2", "[product] made it up")
	mark("cy", "3", "1", "").is(http.StatusOK, "Nothing waits")
	if got := s.detail("pet").Mark; got != rubric.Partial {
		t.Errorf("it settled as %s", got)
	}
}

func TestSkippingAndFlaggingKeepToTheirCell(t *testing.T) {
	t.Parallel()
	s := serve(t, studytest.SmallPlan)
	s.toDay7()
	studytest.Send(t, s.study, run, "pet", "fix")
	first := s.queue("ann").Next.Code
	page := s.get("ann", "?skip="+first).is(http.StatusOK).lacks("Response " + first)
	_, rest, _ := strings.Cut(page.content(), "<h1>Response ")
	second, _, _ := strings.Cut(rest, "<")
	s.post("ann", "flag", "code", second, "round", "1", "flag", "Too strict").is(http.StatusOK, "Flagged", "Response "+second)
	s.post("ann", "mark", "code", second, "round", "1", "choice", "2", "skip", first).is(http.StatusOK, "Response "+first, "skipped before")
	s.get("ann", "practice?case=0&choice=2").is(http.StatusOK, "Practice 1 of", "Next")
}
