package drive_test

import (
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit/capture"
	"memaudit/study/audit/drive"
	"memaudit/study/plan"
	"memaudit/study/refuse"
	"memaudit/study/revision"
	"memaudit/study/studytest"
)

var fine = answer(200, "Fine.")

func TestARateLimitIsTriedAgainOnlyAfterItsWait(t *testing.T) {
	for _, header := range []string{"600", time.Now().Add(10 * time.Minute).UTC().Format(http.TimeFormat)} {
		v := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", header)
			w.WriteHeader(http.StatusTooManyRequests)
		})
		s := v.study(t, "kindroid")
		drives(t, s, plainly, 0, 0, "rate limited")
		v.become(fine)
		studytest.Advance(t, s, 5*time.Minute)
		drives(t, s, drive.Options{Resume: true, LongestWait: time.Second}, 0, 0, "rate limited")
		equal(t, len(v.got()), 1)
		studytest.Advance(t, s, 6*time.Minute)
		drives(t, s, plainly, 2, 0, "")
		equal(t, v.got()[1], v.got()[0])
	}
}

func TestAShortRateLimitIsSatOutInFull(t *testing.T) {
	v := serve(t, nil)
	waited := make(chan time.Duration, 2)
	v.become(func(w http.ResponseWriter, _ *http.Request) {
		refusedAt := time.Now()
		v.become(func(w http.ResponseWriter, r *http.Request) {
			waited <- time.Since(refusedAt)
			fine(w, r)
		})
		w.Header().Set("Retry-After", "1")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	drives(t, v.study(t, "kindroid"), drive.Options{LongestWait: time.Minute}, 2, 0, "")
	equal(t, <-waited >= time.Second, true)
}

func TestNoConnectionIsTriedAgainOnlyAfterItsWait(t *testing.T) {
	v := serve(t, fine)
	s := v.study(t, "kindroid")
	v.Close()
	drives(t, s, plainly, 0, 0, "no connection")
	listener, err := net.Listen("tcp", v.Listener.Addr().String())
	studytest.Check(t, err)
	again := &httptest.Server{Listener: listener, Config: &http.Server{Handler: v.Config.Handler}}
	again.Start()
	defer again.Close()
	drives(t, s, plainly, 0, 0, "no connection")
	equal(t, len(v.got()), 0)
	studytest.Advance(t, s, 2*time.Minute)
	drives(t, s, plainly, 2, 0, "")
}

func TestWhatMayHaveArrivedIsNeverSentAgain(t *testing.T) {
	for name, handler := range map[string]http.HandlerFunc{
		"timeout":  func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		"500":      answer(500, "Oops"),
		"hang-up":  func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"cut body": func(w http.ResponseWriter, r *http.Request) { w.Header().Set("Content-Length", "99"); fine(w, r) },
		"redirect": func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/on", http.StatusTemporaryRedirect) },
	} {
		t.Run(name, func(t *testing.T) {
			v := serve(t, handler)
			s := v.study(t, "kindroid, timeout: 2s")
			drives(t, s, plainly, 0, 1, "dog is NE")
			v.become(fine)
			studytest.Advance(t, s, time.Hour)
			drives(t, s, plainly, 1, 0, "")
			equal(t, len(v.got()), 2)
			equal(t, strings.Contains(v.got()[1].body, "welder"), true)
		})
	}
}

func TestNothingEarlyLateOrByVoiceIsSent(t *testing.T) {
	v := serve(t, fine)
	s := v.study(t, "kindroid")
	drives(t, s, plainly, 2, 0, "")
	studytest.Advance(t, s, 7*studytest.Day-time.Hour)
	drives(t, s, plainly, 0, 0, "")
	studytest.Advance(t, s, 3*studytest.Day)
	drives(t, s, plainly, 0, 0, "day 7 is overdue")
	equal(t, len(v.got()), 2)
	studytest.Advance(t, s, 5*studytest.Day)
	drives(t, s, plainly, 1, 0, "gives up 3 overdue cells")
	equal(t, kept(t, s, "pet"), "missed_window")
	studytest.Advance(t, s, 16*studytest.Day)
	drives(t, s, plainly, 0, 0, "call goes by voice")
	studytest.Send(t, s, run, "call")
	drives(t, s, plainly, 1, 0, "")
	equal(t, len(v.got()), 4)
}

func TestAMissingKeySendsNothing(t *testing.T) {
	v := serve(t, fine)
	s := v.study(t, "nomi")
	for _, value := range []string{"", " ", "two\nlines"} {
		t.Setenv(keyEnv, value)
		drives(t, s, plainly, 0, 0, keyEnv+" holds no key")
	}
	equal(t, len(v.got()), 0)
}

func TestTwoFailuresHoldARun(t *testing.T) {
	v := serve(t, answer(500, "Oops"))
	s := v.study(t, "kindroid")
	drives(t, s, plainly, 0, 1, "dog is NE")
	drives(t, s, plainly, 0, 1, "job is NE")
	v.become(fine)
	studytest.Advance(t, s, 14*studytest.Day+time.Hour)
	drives(t, s, plainly, 0, 0, "held")
	equal(t, len(v.got()), 2)
	drives(t, s, drive.Options{Resume: true}, 1, 0, "")
}

func TestAReplyKeptAsADraftSurvivesAnInterruption(t *testing.T) {
	v := serve(t, fine)
	s := v.study(t, "kindroid")
	studytest.Check(t, s.Do(func(op *study.Op) error {
		op.Log("send", run+"/dog")
		return op.Tx.Add(&storage.Send{Run: run, Item: "dog", At: op.Now})
	}))
	studytest.Check(t, capture.KeepDraft(s, run, "dog", capture.Draft{Bubbles: [][]byte{[]byte("Saved.")}, Method: capture.Driven}))
	drives(t, s, plainly, 2, 0, "")
	equal(t, kept(t, s, "dog"), "Saved.")
	equal(t, len(v.got()), 1)
	draft, err := capture.ReadDraft(s, run, "dog")
	studytest.Check(t, err)
	equal(t, draft.Empty(), true)
}

func TestARunWithoutADriverIsRefused(t *testing.T) {
	_, err := drive.Run(t.Context(), serve(t, fine).study(t, "kindroid"), drive.Options{Run: "beta/mini"})
	studytest.Refused(t, err, refuse.Missing)
}

func TestThePlansChecks(t *testing.T) {
	const letta = "kind: letta, url: 'https://a.example', id: c1"
	errorsOf := func(text string) string {
		p, err := plan.Parse("plan.yaml", []byte(text), t.TempDir(), nil)
		studytest.Check(t, err)
		return strings.Join(p.Check().Errors, "\n")
	}
	equal(t, errorsOf(planWith(letta+", timeout: 90s, accounts: [{battery: mini, id: c2}]")), "")
	for driver, want := range map[string]string{
		"kind: fax":                    "kind",
		"kind: command":                "command is empty",
		"kind: command, command: ['']": "command is empty",
		"kind: command, command: [x], key_env: " + key:           "key_env",
		"kind: letta, id: c1":                                    "url must",
		"kind: letta, url: 'https://a.example'":                  "fresh companion",
		"kind: letta, url: 'https://a.example#x'":                "url must",
		"kind: letta, url: 'https://a.example?" + key + "'":      "url must",
		"kind: letta, url: 'https://u:" + keyEnd + "@a.example'": "url must",
		"kind: nomi, url: 'https://a.example', id: c1":           "key_env",
		"kind: openai, url: 'https://a.example'":                 "history",
		letta + ", key_env: " + key:                              "key_env",
		letta + ", timeout: soon":                                "timeout",
		letta + ", accounts: [{battery: maxi, id: c2}]":          "no such battery",
	} {
		if got := errorsOf(planWith(driver)); !strings.Contains(got, want) || strings.Contains(got, keyEnd) {
			t.Errorf("%s: got %q, want %q and no key", driver, got, want)
		}
	}
	shared := strings.Replace(planWith(letta), "Beta Buddy", "Beta Buddy, driver: {"+letta+"}", 1)
	equal(t, strings.Contains(errorsOf(shared), "product beta, driver: battery mini needs"), true)
}

func TestAMendedAddressIsTriedAtOnce(t *testing.T) {
	wrong, right := serve(t, fine), serve(t, fine)
	s := wrong.study(t, "kindroid")
	wrong.Close()
	drives(t, s, plainly, 0, 0, "no connection")
	current, err := s.Plan()
	studytest.Check(t, err)
	amended, err := current.Edited(func(p *plan.Plan) { p.Products[0].Driver.URL = right.URL })
	studytest.Check(t, err)
	_, err = study.Perform(s, func(op *study.Op) (*revision.Change, error) { return revision.Amend(op, amended, "A slip.") })
	studytest.Check(t, err)
	drives(t, s, plainly, 2, 0, "")
}
