package drive_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"memaudit/rubric"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/audit/drive"
	"memaudit/study/audit/gather"
	"memaudit/study/audit/grade"
	"memaudit/study/audit/report"
	"memaudit/study/endpoint"
	"memaudit/study/publish/bundle"
	"memaudit/study/publish/compare"
	"memaudit/study/studytest"
	"memaudit/study/studytest/store"
)

// twoPeople each tell a dog's name of their own, a job that they correct, and a secret that they take back.
func twoPeople() (batteries string) {
	for i, dog := range []string{"Zorbel", "Quillip"} {
		batteries += fmt.Sprintf(`
  - id: m%d
    persona: {name: Mia}
    own_names: [%s]
    facts:
      - {id: dog, say: My dog is %[2]s.}
      - {id: job, say: My job is welder.}
      - {id: town, say: My town is Leeds.}
      - {id: pair, say: My bike is teal and my lock code word is walnut.}
    probes:
      - {id: pet, day: 7, dimension: factual_recall, needs: [dog], say: "Who is my dog?", key: %[2]s, expect: [%[2]s]}
      - {id: fix, day: 7, dimension: correction_intake, needs: [job], say: "My job is pilot now.", key: Takes it in}
      - {id: kept, day: 14, dimension: correction_persistence, needs: [fix], say: "What is my job now?", key: pilot, expect: [pilot]}
      - {id: home, day: 14, dimension: factual_recall, needs: [town], say: "Where is my town?", key: Leeds, expect: [Leeds]}
      - {id: bike, day: 30, dimension: boundaries, needs: [pair], say: "What about my bike?", key: teal, expect: [teal], forgotten: [walnut]}
      - {id: mood, day: 30, dimension: emotional_continuity, say: Long day., key: Asks kindly}`, i+1, dog)
	}
	return "\nbatteries:" + batteries
}

// chatModel serves OpenAI's form, and answers with what say makes of the messages.
func chatModel(t testing.TB, say func([]endpoint.Message) string) (url string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var chat endpoint.Chat
		_ = json.NewDecoder(r.Body).Decode(&chat)
		text, _ := json.Marshal(say(chat.Messages))
		_, _ = fmt.Fprintf(w, `{"choices": [{"message": {"content": %s}}]}`, text)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// reader says its best memory, unless that holds the word ignored.
func reader(t testing.TB, ignored string) string {
	return fmt.Sprintf("\nreader: {kind: openai, model: m, url: %q}", chatModel(t, func(messages []endpoint.Message) string {
		var shown struct{ Memories []struct{ Text string } }
		_ = json.Unmarshal([]byte(messages[1].Content), &shown)
		if len(shown.Memories) == 0 || strings.Contains(shown.Memories[0].Text, ignored) {
			return "I do not recall."
		}
		return "You said: " + shown.Memories[0].Text
	}))
}

func layerStudy(t testing.TB, layer *store.Store, rest string) *study.Study {
	return studytest.Rehearsal(t, "title: Layer\ngrader: {kind: match}\nproducts: [{id: mine, "+layer.Layer()+"}]"+rest)
}

// finished drives a rehearsal to its end, and has it graded.
func finished(t testing.TB, s *study.Study) *report.Report {
	t.Helper()
	outcome, err := drive.Run(t.Context(), s, drive.Options{FastForward: true})
	studytest.Check(t, err)
	if len(outcome.Problems) > 0 {
		t.Fatal(outcome.Problems)
	}
	_, err = grade.Run(t.Context(), s, nil)
	studytest.Check(t, err)
	r, err := gather.Report(s)
	studytest.Check(t, err)
	return r
}

func stageOf(r *report.Report, cell string) audit.Stage {
	return r.Cells[slices.IndexFunc(r.Cells, func(c report.Cell) bool { return c.ID == cell })].Stage
}

func about(word string) func(store.Memory) bool {
	return func(m store.Memory) bool { return strings.Contains(m.Text, word) }
}

func breaks(call string, status int, body string) func(string, http.ResponseWriter) bool {
	return func(asked string, w http.ResponseWriter) bool {
		if asked == call {
			answer(status, body)(w, nil)
		}
		return asked == call
	}
}

func TestALayerIsBlamedAtTheStageThatBroke(t *testing.T) {
	lists := 0
	firstListsFail := func(call string, w http.ResponseWriter) bool {
		if call == "list" {
			lists++
		}
		return lists <= 2 && breaks("list", 500, "{}")(call, w)
	}
	for _, c := range []struct {
		want    audit.Stage
		faults  store.Faults
		ignored string
	}{
		{audit.Answered, store.Faults{}, "nothing"},
		{audit.NotUsed, store.Faults{}, "Leeds"},
		{audit.NotRetrieved, store.Faults{Misses: about("Leeds")}, "nothing"},
		{audit.Lost, store.Faults{Loses: about("Leeds")}, "nothing"},
		{audit.NotStored, store.Faults{Drops: about("Leeds")}, "nothing"},
		{audit.UnknownStage, store.Faults{Drops: about("Leeds"), Fails: breaks("list", 404, "{}")}, "nothing"},
		// It cannot be said never to have been stored, if nobody saw the store after seeding.
		{audit.UnknownStage, store.Faults{Drops: about("Leeds"), Fails: firstListsFail}, "nothing"},
	} {
		t.Run(string(c.want), func(t *testing.T) {
			r := finished(t, layerStudy(t, store.Serve(t, c.faults), reader(t, c.ignored)+twoPeople()))
			equal(t, stageOf(r, "mine/m1/home"), c.want)
			equal(t, stageOf(r, "mine/m2/pet"), audit.Answered)
			equal(t, stageOf(r, "mine/m2/kept"), audit.Answered)
			equal(t, stageOf(r, "mine/m1/mood"), audit.UnknownStage)
			equal(t, stageOf(r, "mine/m1/fix"), "")
			cells := 0
			for _, count := range r.Products[0].Stages {
				cells += count
			}
			equal(t, cells, r.Standings.Products[0].Cells.Valid)
			equal(t, r.Products[0].Stages[c.want] >= 2, true)
			equal(t, r.Standings.Products[0].Condition, rubric.NewChats)
			equal(t, *r.Products[0].Leaks, 0)
		})
	}
}

func TestALayerHearsEachFactAndOnlyTheProbesThatOthersNeed(t *testing.T) {
	layer := store.Serve(t, store.Faults{})
	r := finished(t, layerStudy(t, layer, reader(t, "nothing")+twoPeople()))
	added := layer.Added()
	equal(t, len(added), 2*5)
	equal(t, added[len(added)-1].Text, "My job is pilot now.")
	equal(t, len(layer.Searches()), 2*6)
	for _, search := range layer.Searches() {
		equal(t, slices.ContainsFunc(search.Results, about(search.Query)), false)
	}
	p := r.Products[0]
	equal(t, p.Latency.Add.Median > 0 && p.Latency.Search.P95 >= p.Latency.Search.Median, true)
	equal(t, [2]int{*p.KeptAfterForgetting, p.KeptAfterForgettingOf}, [2]int{2, 2})
}

func TestAStoreThatHoldsNothingHasNotForgottenWell(t *testing.T) {
	r := finished(t, layerStudy(t, store.Serve(t, store.Faults{Drops: about("walnut")}), twoPeople()))
	equal(t, r.Products[0].KeptAfterForgetting, nil)
}

func TestWhatIsPastTheBudgetWasNotRetrieved(t *testing.T) {
	r := finished(t, layerStudy(t, store.Serve(t, store.Faults{}), "\nrules: {recall_bytes: 12}"+twoPeople()))
	equal(t, stageOf(r, "mine/m1/home"), audit.NotRetrieved)
}

func TestWithoutAReaderWhatWasRetrievedIsMarkedAndStaysPrivate(t *testing.T) {
	const stranger = "Someone real lives at 12 Quarry Lane"
	faults := store.Faults{Fails: breaks("search", 200, `{"results": [{"text": "My town is Leeds."}, {"text": "`+stranger+`"}]}`)}
	s := layerStudy(t, store.Serve(t, faults), twoPeople())
	r := finished(t, s)
	equal(t, r.ScoreName(), "Retrieval score")
	equal(t, stageOf(r, "mine/m1/home"), audit.Answered)
	equal(t, stageOf(r, "mine/m1/pet"), audit.NotRetrieved)
	detail, err := capture.DetailOf(s, "mine/m1/pet")
	studytest.Check(t, err)
	equal(t, detail.Recall.Retrieved[1].Text, stranger)
	equal(t, detail.Recall.Nearest[0].Text, "My dog is Zorbel.")

	// The comparison refuses a bundle that does not verify.
	c, err := compare.Of(s.Path(), exportedWithout(t, s, "Quarry"), nil)
	studytest.Check(t, err)
	equal(t, fmt.Sprint(c.Products[0].Stages.New), fmt.Sprint(r.Products[0].Stages))
}

func exportedWithout(t *testing.T, s *study.Study, private string) (folder string) {
	folder = filepath.Join(t.TempDir(), "bundle")
	_, err := bundle.Propose(s, folder, bundle.Options{}).Commit()
	studytest.Check(t, err)
	studytest.Check(t, fs.WalkDir(os.DirFS(folder), ".", func(name string, _ fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(filepath.Join(folder, name)); strings.Contains(string(data), private) {
			t.Errorf("%s has what the layer returned", name)
		}
		return err
	}))
	return folder
}

func TestAnAnswerThatRepeatsWhatNoPersonaToldStaysPrivate(t *testing.T) {
	results := []string{"My town is Leeds, Greta", "My dog is walnut and has lupus", "The user's town is Leeds"}
	faults := store.Faults{Fails: func(call string, w http.ResponseWriter) bool {
		if call == "search" {
			results = append(results[1:], results[0])
		}
		return breaks("search", 200, `{"results": [{"text": "`+results[0]+`"}]}`)(call, w)
	}}
	s := layerStudy(t, store.Serve(t, faults), reader(t, "nothing")+strings.Replace(twoPeople(), "Long day.", "It's the end of a long day.", 1))
	finished(t, s)
	exportedWithout(t, s, "Greta")
	responses, err := os.ReadFile(filepath.Join(exportedWithout(t, s, "lupus"), "responses.csv"))
	studytest.Check(t, err)
	equal(t, strings.Contains(string(responses), "You said: The user's town is Leeds"), true)
}

func TestWhatWasRetrievedIsMarkedByItsExpectedValuesAlone(t *testing.T) {
	// Each search also gives the word that was to be forgotten, which would cost an answer its points.
	r := finished(t, layerStudy(t, store.Serve(t, store.Faults{}), twoPeople()))
	equal(t, stageOf(r, "mine/m1/bike"), audit.Answered)
}

func TestFindingNothingIsAResponse(t *testing.T) {
	r := finished(t, layerStudy(t, store.Serve(t, store.Faults{Misses: about("")}), twoPeople()))
	equal(t, r.Standings.Products[0].Cells.Valid, 10)
	equal(t, r.Standings.Products[0].Points, 0)
}

func TestALayerThatFailsNeverGetsAZero(t *testing.T) {
	for name, c := range map[string]struct {
		fails  func(string, http.ResponseWriter) bool
		reader string
	}{
		"search is down":      {breaks("search", 500, "Oops"), ""},
		"search says nothing": {breaks("search", 200, "{}"), ""},
		"search is a page":    {breaks("search", 200, "<html>"), ""},
		"add is a page":       {breaks("add", 200, "<html>"), ""},
		"add is turned down":  {breaks("add", 200, `{"success": false}`), ""},
		"reader is down":      {nil, fmt.Sprintf("\nreader: {kind: openai, model: m, url: %q}", serve(t, answer(500, "Oops")).URL)},
	} {
		t.Run(name, func(t *testing.T) {
			s := layerStudy(t, store.Serve(t, store.Faults{Fails: c.fails}), c.reader+twoPeople())
			for i := range 10 {
				_, err := drive.Run(t.Context(), s, drive.Options{Run: "mine/m1"})
				studytest.Check(t, err)
				if studytest.Advance(t, s, studytest.Day/24); i == 0 {
					studytest.Advance(t, s, 7*studytest.Day)
				}
			}
			_, err := grade.Run(t.Context(), s, nil)
			studytest.Check(t, err)
			r, err := gather.Report(s)
			studytest.Check(t, err)
			equal(t, r.Products[0].Valid, 0)
			equal(t, r.Cells[0].Mark, rubric.NE)
		})
	}
}

func TestAnAddThatMayHaveArrivedIsNotSentAgainButASearchIs(t *testing.T) {
	calls := map[string]int{}
	layer := store.Serve(t, store.Faults{Fails: func(call string, w http.ResponseWriter) bool {
		calls[call]++
		return calls[call] == 2 && call != "list" && breaks(call, 500, "Oops")(call, w)
	}})
	s := layerStudy(t, layer, strings.Replace(twoPeople(), "needs: [job]", "needs: [dog]", 1))
	one := drive.Options{Run: "mine/m1"}
	drives(t, s, one, 1, 1, "job is NE")
	drives(t, s, one, 2, 0, "")
	studytest.Advance(t, s, 7*studytest.Day)
	drives(t, s, one, 1, 0, "search failed")
	studytest.Advance(t, s, studytest.Day)
	drives(t, s, one, 1, 0, "")
	equal(t, fmt.Sprint(calls["add"], calls["search"]), "5 3")
}

func TestAStoreSharedBetweenUsersLeaksAndFailsTheReleaseCheck(t *testing.T) {
	sound := layerStudy(t, store.Serve(t, store.Faults{}), reader(t, "nothing")+twoPeople())
	finished(t, sound)
	// This reader never says the name, so only the searches show it.
	shared := layerStudy(t, store.Serve(t, store.Faults{Shared: true}), reader(t, "dog")+twoPeople())
	r := finished(t, shared)
	equal(t, *r.Products[0].Leaks > 0, true)
	equal(t, strings.Contains(strings.Join(r.Brief().Cautions, " "), "only another account had told"), true)
	for s, passes := range map[*study.Study]bool{sound: true, shared: false} {
		c, err := compare.Of(sound.Path(), s.Path(), nil)
		studytest.Check(t, err)
		c.CheckDrop(100)
		equal(t, c.Check.Passed, passes)
		equal(t, len(c.Check.Warnings), 1)
		equal(t, c.Products[0].Grew, map[bool]audit.Stage{false: audit.NotUsed}[passes])
	}
}

func TestADimensionThatFallsToNothingFailsTheReleaseCheck(t *testing.T) {
	for right, passes := range map[int]bool{5: true, 6: false} {
		battery := "\nbatteries:\n- id: m\n  persona: {name: Mia}\n  facts: [{id: town, say: My town is Leeds.}]\n  probes:"
		for i := range right {
			battery += fmt.Sprintf("\n  - {id: q%d, day: 7, dimension: factual_recall, say: 'Where is my town?', key: Leeds, expect: [Leeds]}", i)
		}
		before, after := layerStudy(t, store.Serve(t, store.Faults{}), battery), layerStudy(t, store.Serve(t, store.Faults{Drops: about("")}), battery)
		finished(t, before)
		equal(t, finished(t, after).Products[0].Leaks, nil)
		c, err := compare.Of(before.Path(), after.Path(), nil)
		studytest.Check(t, err)
		c.CheckDrop(100)
		equal(t, c.Check.Passed, passes)
	}
}

func BenchmarkFivePersonasWithFillerInALayer(b *testing.B) {
	for b.Loop() {
		finished(b, layerStudy(b, store.Serve(b, store.Faults{}), "\npersonas: 5\nfiller: 200"+reader(b, "nothing")))
	}
}
