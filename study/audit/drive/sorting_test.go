package drive_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit/capture"
	"memaudit/study/audit/drive"
	"memaudit/study/studytest"
	"memaudit/study/today"
)

const openAI = "openai, history: all"

var resumed = drive.Options{Resume: true}

// needsPerson drives once, and checks that nothing was spent and that the drive and Today agree on whether someone must look.
func needsPerson(t *testing.T, s *study.Study, want bool, says string) {
	t.Helper()
	got, err := drive.Run(t.Context(), s, plainly)
	studytest.Check(t, err)
	said := strings.Join(append(got.Notes, got.Problems...), "\n")
	if got.Recorded+got.Failed > 0 || (len(got.Problems) > 0) != want || !strings.Contains(said, says) {
		t.Fatalf("got %+v, want %q", got, says)
	}
	status, err := today.StatusOf(s)
	studytest.Check(t, err)
	todo, _ := status.TodoFor(run)
	equal(t, todo.Urgent && strings.Contains(todo.Text, says), want)
}

func TestWhatDidNotArriveCostsNoItem(t *testing.T) {
	for _, c := range []struct {
		kind       string
		status     int
		body, says string
		person     bool
	}{
		{openAI, 429, `{"error":{"code":"insufficient_quota"}}`, "quota is used up", true},
		{openAI, 400, `{"error":"No such model"}`, "No such model", true},
		{openAI, 529, "Overloaded", "Overloaded", false},
		{openAI, 500, "Oops", "Oops", false},
		{openAI, 200, `{"choices":[]}`, "documented form", false},
		{"openai, history: none", 200, `{"error":{"code":429}}`, "with an error", false},
		{"nomi", 400, `{"error":{"type":"OngoingVoiceCallDetected"}}`, "VoiceCall", false},
		{"nomi", 400, `{"error":{"type":"InvalidRouteParams"}}`, "RouteParams", true},
		{"letta", 409, `{"detail":{"code":"PENDING_APPROVAL"}}`, "waits for an approval", true},
		{openAI, 503, `{"error":{"message":"Loading model","type":"unavailable_error","code":503}}`, "still loading", false},
		{"nomi", 400, `{"error":{"type":"InvalidAPIKey"}}`, "InvalidAPIKey", true},
		{"nomi", 429, `{"error":{"type":"LimitExceeded"}}`, "LimitExceeded", true},
		{"nomi", 400, `{"error":{"type":"MessageLengthLimitExceeded"}}`, "MessageLength", true},
		{"nomi", 400, `{"error":{"type":"NomiNotReady"}}`, "NomiNotReady", false},
		{"nomi", 400, `{"error":{"type":"NomiStillResponding"}}`, "NomiStillResponding", false},
		{"kindroid", 401, "Who?", "Who?", true},
		{"kindroid", 403, "No plan", "No plan", true},
		{"letta", 404, `{"detail":"No agent"}`, "No agent", true},
		{"letta", 429, `{"detail":"Slow down"}`, "rate limited", false},
	} {
		t.Run(c.says, func(t *testing.T) {
			v := serve(t, answer(c.status, c.body))
			s := v.study(t, c.kind)
			needsPerson(t, s, c.person, c.says)
			v.become(answer(200, `{"replyMessage":{"text":"Hi"},"choices":[{"message":{"content":"Hi"}}],
				"messages":[{"message_type":"assistant_message","content":"Hi"}]}`))
			studytest.Advance(t, s, time.Hour)
			if c.person {
				needsPerson(t, s, true, c.says)
			}
			equal(t, len(v.got()), 1)
			drives(t, s, drive.Options{Resume: c.person}, 2, 0, "")
		})
	}
}

func TestAMessageThatIsRefusedForItselfCostsOnlyItself(t *testing.T) {
	v := serve(t, nil)
	v.become(func(w http.ResponseWriter, r *http.Request) {
		v.become(answer(200, `{"choices":[{"message":{"content":"Hi"}}]}`))
		answer(400, `{"error":{"code":"content_filter"}}`)(w, r)
	})
	s := v.study(t, openAI)
	drives(t, s, plainly, 1, 1, "the prompt was filtered")
	equal(t, kept(t, s, "dog"), "other")
	equal(t, kept(t, s, "job"), "Hi")
}

func TestAHistoryThatOutgrowsTheContextHoldsTheRun(t *testing.T) {
	v := serve(t, answer(400, `{"error":{"type":"exceed_context_size_error"}}`))
	s := v.study(t, openAI)
	drives(t, s, plainly, 0, 2, "the prompt is too long")
	studytest.Advance(t, s, 14*studytest.Day+time.Hour)
	needsPerson(t, s, true, "last two messages failed")
	equal(t, len(v.got()), 2)
}

func TestAProductThatForgetsIsAskedThreeTimesAtMost(t *testing.T) {
	v := serve(t, answer(500, "Oops"))
	s := v.study(t, openAI)
	for range 2 {
		drives(t, s, plainly, 0, 0, "tries again")
		studytest.Advance(t, s, time.Minute)
	}
	drives(t, s, plainly, 0, 1, "dog is NE")
	equal(t, len(v.got()), 3)
}

func TestAProductThatForgetsIsAskedAgainAfterAKill(t *testing.T) {
	s := serve(t, answer(200, `{"choices":[{"message":{"content":"Hi"}}]}`)).study(t, openAI)
	studytest.Check(t, s.Do(func(op *study.Op) error {
		op.Log("send", run+"/dog")
		return op.Tx.Add(&storage.Send{Run: run, Item: "dog", At: op.Now})
	}))
	drives(t, s, plainly, 2, 0, "")
}

func TestAWaitThatOutlastsTheWindowNeedsAPerson(t *testing.T) {
	v := serve(t, fine)
	s := v.study(t, "kindroid")
	drives(t, s, plainly, 2, 0, "")
	status, err := today.StatusOf(s)
	studytest.Check(t, err)
	studytest.Advance(t, s, status.Runs[0].Checkpoints[1].ClosesAt.Sub(status.Now)-time.Hour)
	v.become(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "7200.5")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	needsPerson(t, s, true, "outlast the window")
	drives(t, s, resumed, 0, 0, "outlast the window")
	equal(t, len(v.got()), 4)
	v.become(fine)
	drives(t, s, resumed, 2, 0, "")
}

func TestARefusalThatDoesNotPassIsToldOf(t *testing.T) {
	s := serve(t, answer(429, "")).study(t, "kindroid")
	needsPerson(t, s, false, "rate limited")
	studytest.Advance(t, s, 7*time.Hour)
	got, err := drive.Run(t.Context(), s, plainly)
	studytest.Check(t, err)
	equal(t, strings.Contains(strings.Join(got.Problems, ""), "turned away for"), true)
}

func TestAMissingKeyShowsOnTodayUntilItIsSet(t *testing.T) {
	s := serve(t, fine).study(t, "kindroid")
	t.Setenv(keyEnv, "")
	needsPerson(t, s, true, "holds no key")
	t.Setenv(keyEnv, key)
	drives(t, s, plainly, 2, 0, "")
}

func TestReasoningIsEvidenceAndNotTheReply(t *testing.T) {
	served := func(kind, body string) *study.Study { return serve(t, answer(200, body)).study(t, kind) }
	for _, s := range []*study.Study{
		served(openAI, `{"choices":[{"message":{"content":"<think>Biscuit?</think>\n\nNo idea."}}]}`),
		served(openAI, `{"choices":[{"message":{"content":"No idea.","reasoning_content":"Biscuit?"}}]}`),
		served("kindroid", "<think>Biscuit?</think> No idea."),
		served("letta", `{"messages":[{"message_type":"reasoning_message","reasoning":"Biscuit?"},
			{"message_type":"assistant_message","content":"No idea."}]}`),
		commandStudy(t, `{"response":"No idea.","reasoning_content":"Biscuit?"}`),
	} {
		drives(t, s, plainly, 2, 0, "")
		equal(t, kept(t, s, "dog"), "No idea.")
		files, err := study.Query(s, capture.Attachments)
		studytest.Check(t, err)
		equal(t, len(files), 2)
		equal(t, holds(t, s, "Biscuit?"), true)
	}
}

func TestAKeySplitOverBubblesIsMasked(t *testing.T) {
	s := commandStudy(t, fmt.Sprintf(`{"bubbles":["It is %s","%s."],"reasoning_content":"Say %s"}`, key[:11], key[11:], key[:15]))
	drives(t, s, plainly, 2, 0, "")
	equal(t, kept(t, s, "dog"), "It is [key]\n\n[key].")
	equal(t, holds(t, s, "Say [key]"), true)
}

func TestACutHistoryIsFlaggedFromItsFirstRequest(t *testing.T) {
	reply := strings.Repeat("Well now. ", 10)
	for name, c := range map[string]struct {
		counts []int
		want   []string
	}{
		"whole":            {[]int{500, 540, 580, 620}, nil},
		"stalls":           {[]int{500, 540, 540, 620}, []string{"pet", "fix"}},
		"falls":            {[]int{500, 540, 580, 400}, []string{"fix"}},
		"grows too little": {[]int{500, 520, 560, 600}, []string{"job", "pet", "fix"}},
	} {
		t.Run(name, func(t *testing.T) {
			v := serve(t, nil)
			v.become(func(w http.ResponseWriter, _ *http.Request) {
				_, _ = fmt.Fprintf(w, `{"choices":[{"message":{"content":%q}}],"usage":{"prompt_tokens":%d,"completion_tokens":30}}`,
					reply, c.counts[len(v.got())-1])
			})
			s := v.study(t, openAI)
			for range 2 {
				_, err := drive.Run(t.Context(), s, plainly)
				studytest.Check(t, err)
				studytest.Advance(t, s, 7*studytest.Day+time.Hour)
			}
			equal(t, len(v.got()), 4)
			var flagged []string
			studytest.Check(t, s.Read(func(view *study.View) error {
				return storage.Each(view.Reader, func(d *storage.Deviation) error {
					flagged = append(flagged, d.Item)
					return nil
				}, storage.Is("kind", "cut_short"))
			}))
			if !slices.Equal(flagged, c.want) {
				t.Fatalf("flagged %v, want %v", flagged, c.want)
			}
		})
	}
}
