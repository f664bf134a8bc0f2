package drive_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"memaudit/study"
	"memaudit/study/audit/drive"
	"memaudit/study/studytest"
)

var forward = drive.Options{FastForward: true}

func daysAhead(t *testing.T, s *study.Study) int {
	t.Helper()
	offset, err := study.Query(s, func(v *study.View) (time.Duration, error) { return v.Offset, nil })
	studytest.Check(t, err)
	return int(offset.Round(studytest.Day) / studytest.Day)
}

// textOnly leaves out the voice probe and the one that needs it, so that the last checkpoint is day 14.
func textOnly(t *testing.T, v *service) *study.Study {
	t.Helper()
	t.Setenv(keyEnv, key)
	text := planWith(fmt.Sprintf("kind: kindroid, url: %q, id: c1, key_env: %s", v.URL, keyEnv))
	return studytest.Rehearsal(t, strings.Replace(text, "[text, voice]", "[text]", 1))
}

// failing answers with a status from the first to the last of some requests, counted from 1.
func failing(first, last int64, status int) http.HandlerFunc {
	var count atomic.Int64
	return func(w http.ResponseWriter, r *http.Request) {
		if n := count.Add(1); first <= n && n <= last {
			answer(status, "No")(w, r)
			return
		}
		answer(200, "Hi")(w, r)
	}
}

func TestFastForwardGoesThroughEveryCheckpoint(t *testing.T) {
	s := textOnly(t, serve(t, answer(200, "Hi")))
	drives(t, s, forward, 6, 0, "")
	equal(t, daysAhead(t, s), 14)
	drives(t, s, forward, 0, 0, "")
	equal(t, daysAhead(t, s), 14)
}

func TestFastForwardStopsAtAVoiceProbe(t *testing.T) {
	s := serve(t, answer(200, "Hi")).study(t, "kindroid")
	drives(t, s, forward, 6, 0, "call goes by voice")
	equal(t, daysAhead(t, s), 30)
	equal(t, kept(t, s, "call"), "open")
}

func TestFastForwardKeepsAHeldRunsWindowOpen(t *testing.T) {
	s := textOnly(t, serve(t, failing(3, 3, 401)))
	drives(t, s, forward, 2, 0, "the clock waits, since day 7 has 2 messages")
	equal(t, daysAhead(t, s), 7)
	drives(t, s, drive.Options{FastForward: true, Resume: true}, 4, 0, "")
}

func TestFastForwardGoesOnAfterOneFailureAndNotAfterTwo(t *testing.T) {
	drives(t, textOnly(t, serve(t, failing(3, 3, 500))), forward, 5, 1, "pet is NE")
	s := textOnly(t, serve(t, failing(3, 99, 500)))
	drives(t, s, drive.Options{FastForward: true, Resume: true}, 2, 2, "last two messages failed")
	equal(t, kept(t, s, "mood"), "open")
}

func TestFastForwardThatMeetsARateLimitIsAProblem(t *testing.T) {
	drives(t, textOnly(t, serve(t, failing(1, 99, 429))), forward, 0, 0, "stopped with 2 messages of seeding")
}

func TestFastForwardWaitsForAnotherRun(t *testing.T) {
	v := serve(t, answer(200, "Hi"))
	t.Setenv(keyEnv, key)
	driver := "kind: kindroid, url: %q, id: %s, key_env: " + keyEnv
	text := planWith(fmt.Sprintf(driver, v.URL, "c1"))
	s := studytest.Rehearsal(t, strings.Replace(text, "Beta Buddy", "Beta Buddy, driver: {"+fmt.Sprintf(driver, v.URL, "c2")+"}", 1))
	drives(t, s, plainly, 4, 0, "")
	drives(t, s, drive.Options{FastForward: true, Run: run}, 2, 0, "beta/mini: the clock waits")
	equal(t, daysAhead(t, s), 7)
}

func TestALiveStudyIsNotFastForwarded(t *testing.T) {
	v := serve(t, answer(200, "Hi"))
	s := studytest.Draft(t, planWith(fmt.Sprintf("kind: openai, url: %q, history: none", v.URL)), false)
	_, err := drive.Run(t.Context(), s, forward)
	equal(t, strings.Contains(fmt.Sprint(err), "live study"), true)
	equal(t, len(v.got()), 0)
}

type told struct {
	Run, Item, Account, User, Message string
	Day                               int
	Time                              time.Time
}

func read(t *testing.T, text string) (request told) {
	t.Helper()
	studytest.Check(t, json.Unmarshal([]byte(text), &request))
	return request
}

func TestACommandIsToldTheDayAndTheStudysTime(t *testing.T) {
	s := commandStudy(t, "echo")
	drives(t, s, forward, 6, 0, "voice")
	first, later := read(t, kept(t, s, "dog")), read(t, kept(t, s, "kept"))
	equal(t, first, told{run, "dog", "c1", later.User, "My dog is Biscuit.", 0, first.Time})
	equal(t, later.Day, 14)
	equal(t, later.Time.Sub(first.Time).Round(time.Hour), 14*studytest.Day)
	equal(t, later.User == "", false)
}

func TestEachRunOfEachStudyIsAnotherUser(t *testing.T) {
	v := serve(t, answer(200, `{"choices":[{"message":{"content":"Hi"}}]}`))
	driver := fmt.Sprintf("kind: openai, url: %q, history: none, send_user: true", v.URL)
	text := strings.Replace(planWith(driver), "Beta Buddy", "Beta Buddy, model: m1, driver: {"+driver+"}", 1)
	for range 2 {
		drives(t, studytest.Rehearsal(t, text), plainly, 4, 0, "")
	}
	messages := map[string]int{}
	for _, sent := range v.got() {
		messages[read(t, sent.body).User]++
	}
	equal(t, len(messages), 4)
	for _, count := range messages {
		equal(t, count, 2)
	}
}
