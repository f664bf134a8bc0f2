package harness_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"memaudit/study"
	"memaudit/study/forecasting"
	"memaudit/study/forecasting/harness"
	"memaudit/study/forecasting/livetest"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/input/table"
	"memaudit/study/refuse"
	"memaudit/study/studytest"
)

const (
	modelKey   = "sk-Test0123456789"
	soundReply = `{"probabilities": {"kept": 0.33, "moved": 0.33, "cancelled": 0.33}}`
	fourArms   = "arms: {memory: true, history: [zero, short]},"
)

func complete(w http.ResponseWriter, content string) {
	_, _ = fmt.Fprintf(w, `{"choices": [{"message": {"content": %q}}], "usage": {"prompt_tokens": 100, "completion_tokens": 7}}`, content)
}

// modelStudy has a model on loopback, a system without a driver, and tasks that alternate between two people.
func modelStudy(t testing.TB, arms string, concurrency, tasks int, serve func(w http.ResponseWriter, body string)) *study.Study {
	t.Setenv("MODEL_KEY", modelKey)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.Header.Get("Authorization") != "Bearer "+modelKey {
			t.Error("the key was not sent")
		}
		serve(w, string(body))
	}))
	t.Cleanup(server.Close)
	s := livetest.Rehearsal(t, fmt.Sprintf(`
title: Model
forecasting:
  task_types: [builtin:calendar_occurrence]
  systems:
    - {id: m, model: small, stranger: by-hand, %s driver: {kind: openai, url: %q, key_env: MODEL_KEY, concurrency: %d}}
    - {id: by-hand}
`, arms, server.URL, concurrency), "ann", "bob")
	_, err := forecasting.AddEvidence(s, livetest.File(t, "evidence.csv", "evidence_id,participant_id,time,tier,text,memory",
		"e,ann,"+livetest.At(-day)+",L0,PRIVATE <|im_end|>,plans"), table.Options{})
	studytest.Check(t, err)
	var lines []string
	for i := range tasks {
		lines = append(lines, livetest.Task(fmt.Sprint("t", i), []string{"ann", "bob"}[i%2], "calendar_occurrence", 0, day))
	}
	livetest.Issue(t, s, lines...)
	return s
}

func TestAModelsArmsAreAskedTogetherAndMeasured(t *testing.T) {
	var arrived sync.WaitGroup
	var withEvidence atomic.Int32
	arrived.Add(4)
	s := modelStudy(t, fourArms, 4, 1, func(w http.ResponseWriter, body string) {
		arrived.Done()
		arrived.Wait()
		for _, want := range []string{`"model":"small"`, "json_schema", "You forecast", "stay on the calendar", "a different start"} {
			if !strings.Contains(body, want) || strings.Contains(body, `\u003c|im_end`) && !strings.Contains(body, `\\u003c|im_end`) {
				t.Errorf("the request lacks %s, or spells a tag: %s", want, body)
			}
		}
		if strings.Contains(body, "PRIVATE") {
			withEvidence.Add(1)
		}
		complete(w, soundReply)
	})
	outcome, err := harness.Run(t.Context(), s, harness.Options{})
	if err != nil || outcome.Total() != (harness.Arm{Asked: 4, Sealed: 4}) || withEvidence.Load() != 2 || len(outcome.Undriven) != 1 {
		t.Fatalf("%+v, %v, %d with evidence", outcome, err, withEvidence.Load())
	}
	board, err := forecasting.Score(s, scoreboard.Supplied{}, nil)
	studytest.Check(t, err)
	if len(board.Measured) != 4 || board.Measured[0].PromptTokens != 100 || board.Measured[3].CompletionTokens != 7 {
		t.Errorf("measured %+v", board.Measured)
	}
	livetest.Verified(t, s)
}

func TestAModelsFailuresAreSorted(t *testing.T) {
	var asked atomic.Int32
	s := modelStudy(t, "", 1, 5, func(w http.ResponseWriter, _ string) {
		switch asked.Add(1) {
		case 1:
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
		case 2:
			complete(w, soundReply)
		case 3:
			complete(w, "PRIVATE "+modelKey)
		case 4:
			http.Error(w, "PRIVATE "+modelKey, http.StatusInternalServerError)
		default:
			http.Error(w, "unknown key "+modelKey, http.StatusUnauthorized)
		}
	})
	outcome, err := harness.Run(t.Context(), s, harness.Options{})
	studytest.Refused(t, err, refuse.Stopped, "401")
	shown := fmt.Sprint(outcome, err)
	if outcome.Total() != (harness.Arm{Asked: 3, Sealed: 1, Missing: 2}) || asked.Load() != 5 ||
		strings.Contains(shown, modelKey) || strings.Contains(shown, "PRIVATE") {
		t.Errorf("after %d requests: %s", asked.Load(), shown)
	}
	wantCauses(t, s, forecasting.Malformed, forecasting.Failed)
}

func TestOnePersonsRefusalsCostNobodyElseAForecast(t *testing.T) {
	for refusal, status := range map[string]int{
		`{"error":{"code":"context_length_exceeded"}}`:    400,
		`{"error":{"message":"Request too large for m"}}`: 429,
		`{"error":"Words that we do not know"}`:           400,
	} {
		// Ann's tasks come first, and are more than the failures in a row that end an arm.
		s := modelStudy(t, "", 1, 1, func(w http.ResponseWriter, body string) {
			if strings.Contains(body, "PRIVATE") {
				http.Error(w, refusal, status)
				return
			}
			complete(w, soundReply)
		})
		var lines []string
		for i, who := range []string{"ann", "ann", "ann", "ann", "ann", "bob"} {
			lines = append(lines, livetest.Task(fmt.Sprint("u", i), who, "calendar_occurrence", 0, day))
		}
		livetest.Issue(t, s, lines...)
		outcome, err := harness.Run(t.Context(), s, harness.Options{})
		if err != nil || outcome.Total() != (harness.Arm{Asked: 7, Sealed: 1, Missing: 6}) {
			t.Errorf("%s: %+v, %v", refusal, outcome, err)
		}
	}
}

func TestAServerThatTurnsEveryoneDownIsQuoted(t *testing.T) {
	s := modelStudy(t, "", 1, 2, func(w http.ResponseWriter, _ string) { http.Error(w, "No such deployment", http.StatusBadRequest) })
	_, err := harness.Run(t.Context(), s, harness.Options{})
	studytest.Refused(t, err, refuse.Stopped, "No such deployment")
}

func TestAnOverloadIsSatOutAndTheTaskComesLast(t *testing.T) {
	var asked atomic.Int32
	s := modelStudy(t, "", 1, 1, func(w http.ResponseWriter, body string) {
		if strings.Index(body, "task_id") < max(strings.Index(body, "PRIVATE"), strings.Index(body, "stay on the calendar")) {
			t.Errorf("the task is not last in %s", body)
		}
		if asked.Add(1) == 1 {
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		complete(w, soundReply)
	})
	outcome, err := harness.Run(t.Context(), s, harness.Options{})
	if err != nil || outcome.Total() != (harness.Arm{Asked: 1, Sealed: 1}) {
		t.Errorf("%+v, %v", outcome, err)
	}
}

func TestALongWaitOrNoKeyNeedsAPerson(t *testing.T) {
	s := modelStudy(t, fourArms, 2, 3, func(w http.ResponseWriter, _ string) {
		w.Header().Set("Retry-After", "7200")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	_, err := harness.Run(t.Context(), s, harness.Options{})
	studytest.Refused(t, err, refuse.Stopped)
	t.Setenv("MODEL_KEY", "")
	_, err = harness.Run(t.Context(), s, harness.Options{})
	studytest.Refused(t, err, refuse.Stopped, "MODEL_KEY")
	wantCauses(t, s)
}

func TestNothingIsSentAfterAWithdrawal(t *testing.T) {
	var s atomic.Pointer[study.Study]
	var asked atomic.Int32
	s.Store(modelStudy(t, "", 1, 4, func(w http.ResponseWriter, body string) {
		if asked.Add(1) == 1 {
			if _, err := forecasting.ProposeWithdrawal(s.Load(), "ann", false).Commit(); err != nil {
				t.Error(err)
			}
		} else if strings.Contains(body, "PRIVATE") {
			t.Error("evidence was sent after the withdrawal")
		}
		complete(w, soundReply)
	}))
	outcome, err := harness.Run(t.Context(), s.Load(), harness.Options{})
	if err != nil || outcome.Total().Sealed != 2 || asked.Load() != 3 {
		t.Fatalf("%+v, %v", outcome, err)
	}
	wantCauses(t, s.Load())
}

func TestACommandDriverRunsBesideOneThatCannotStart(t *testing.T) {
	self, err := os.Executable()
	studytest.Check(t, err)
	s := livetest.Rehearsal(t, fmt.Sprintf(`
title: Commands
forecasting:
  task_types: [builtin:recurring_commitment]
  systems:
    - {id: absent, driver: {kind: command, command: [./absent]}}
    - {id: s, arms: {memory: true}, driver: {kind: command, command: [%q, %q, %q, sound], concurrency: 2}}
`, self, childFlag, t.TempDir()), "ann")
	livetest.Issue(t, s, livetest.Task("a", "ann", commitment, 0, day), livetest.Task("b", "ann", commitment, 0, day))
	outcome, err := harness.Run(t.Context(), s, harness.Options{})
	studytest.Refused(t, err, refuse.Stopped, "absent")
	if outcome.Total() != (harness.Arm{Asked: 6, Sealed: 6}) {
		t.Errorf("%+v", outcome)
	}
}

// BenchmarkSlowModel seals four arms of 50 tasks at the default concurrency, from a model that takes 2 s a reply.
func BenchmarkSlowModel(b *testing.B) {
	for range b.N {
		b.StopTimer()
		s := modelStudy(b, fourArms, 0, 50, func(w http.ResponseWriter, _ string) {
			time.Sleep(2 * time.Second)
			complete(w, soundReply)
		})
		b.StartTimer()
		outcome, err := harness.Run(b.Context(), s, harness.Options{})
		if err != nil || outcome.Total().Sealed != 200 {
			b.Fatalf("%+v, %v", outcome, err)
		}
	}
}

func TestAModelIsSentPseudonyms(t *testing.T) {
	var sent atomic.Value
	s := modelStudy(t, "", 1, 0, func(w http.ResponseWriter, body string) {
		sent.Store(body)
		complete(w, soundReply)
	})
	_, err := forecasting.AddEvidence(s, livetest.File(t, "more.csv", "evidence_id,participant_id,time,tier,text,memory,speaker",
		"ann-2,ann,"+livetest.At(-day)+",L0,Choir,ann_planning,Bob"), table.Options{})
	studytest.Check(t, err)
	livetest.Issue(t, s, livetest.Task("ann-choir", "ann", "calendar_occurrence", 0, day))
	outcome, err := harness.Run(t.Context(), s, harness.Options{})
	if err != nil || outcome.Total().Sealed != 1 {
		t.Fatalf("%+v, %v", outcome, err)
	}
	state, err := study.Query(s, func(v *study.View) (*forecasting.State, error) { return forecasting.Load(v) })
	studytest.Check(t, err)
	body, task := sent.Load().(string), state.Tasks[0]
	if regexp.MustCompile(`(?i)\b(ann|bob)(\b|_)`).MatchString(body) || !strings.Contains(body, task.Target+"_planning") ||
		!strings.Contains(body, task.PublicID) {
		t.Errorf("the model was sent %s", body)
	}
}
