package tui_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"memaudit/study"
	"memaudit/study/audit/drive"
	"memaudit/study/audit/grade"
	"memaudit/study/endpoint/layer"
	"memaudit/study/plan"
	"memaudit/study/studytest"
)

// makeMem0 goes from a product on Plan through the layer's form.
func makeMem0(c *terminal) {
	c.t.Helper()
	c.do("pG"+enter, "How is the store reached?")
	c.do(down+enter, "The service's address")
	c.press("http://127.0.0.1:9", enter, enter)
}

// nameReader goes through the reader's form to the budget's.
func nameReader(c *terminal) {
	c.t.Helper()
	c.see("Who answers from what a layer finds?")
	c.do(enter, "The service's address")
	c.do("http://127.0.0.1:9"+enter+"m1"+enter+enter, "The budget")
}

func TestALayerIsSetUpWithItsReaderAndBudgetAndTakesThemAway(t *testing.T) {
	t.Parallel()
	s := studytest.Draft(t, freshPlan, true)
	c := openOn(t, s)
	c.goTo("Plan")
	c.press(toAlpha)
	makeMem0(c)
	if screen := c.see("Who answers from", "A program of your own"); strings.Contains(screen, "Nobody") {
		t.Errorf("reviewers are offered no reader:\n%s", screen)
	}
	nameReader(c)
	c.do(ctrlU+"1001"+enter, "from 1 to 1000")
	c.do(ctrlU+"3"+enter+enter, "each question on its own")
	p := soundPlan(t, s)
	if alpha := p.Products[0]; alpha.Layer == nil || alpha.Chats != "" || !slices.Equal(alpha.Channels, []plan.Channel{plan.Text}) ||
		p.Reader.Model != "m1" || p.Rules.Budget() != (layer.Budget{Items: 3, Bytes: 1000}) {
		t.Errorf("alpha is %+v, with %v and %v", alpha, p.Reader, p.Rules.Budget())
	}
	// Its own form asks about neither channels nor chats.
	c.do(strings.Repeat(enter, 5), "Other names")
	c.do(enter+enter, "each question on its own")
	c.do("kkr"+strings.Repeat(enter, 5)+"0"+enter, "3 memories and 10,000")

	c.press("jjj")
	makeMem0(c)
	c.see("each question on its own", "› Product: Beta")
	c.do("dy", "› Persona")
	if soundPlan(t, s).Reader == nil {
		t.Error("the reader went while a layer was left")
	}
	c.do("kpg"+enter, "a new one at each checkpoint")
	if p := soundPlan(t, s); p.Reader != nil || p.Rules.Budget() != (layer.Budget{}) {
		t.Errorf("no layer is left, but %v and %v are", p.Reader, p.Rules.Budget())
	}
}

func TestAScreeningNeedsNoReaderUntilItGetsReviewers(t *testing.T) {
	t.Parallel()
	s := studytest.Draft(t, strings.Replace(studytest.SmallPlan, "reviewers: [ann, bob]", "grader: {kind: match}", 1), true)
	c := openOn(t, s)
	c.goTo("Plan")
	c.press(toAlpha)
	makeMem0(c)
	c.see("> Nobody: mark what was found, for a retrieval score")
	c.do(enter+enter+enter, "each question on its own")
	soundPlan(t, s)
	c.press("kk" + enter + "ann" + enter + "bob" + strings.Repeat(enter, 5))
	nameReader(c)
	c.do(enter+enter, "5 memories", "m1")
	soundPlan(t, s)
	c.do("jjdy", "› Product: Beta")
	if reader := soundPlan(t, s).Reader; reader != nil {
		t.Errorf("the reader %v has outlived the last layer", reader)
	}
}

func TestALockedPlanGetsALayerAndItsReaderInOneAmendment(t *testing.T) {
	t.Parallel()
	s := studytest.Rehearsal(t, studytest.SmallPlan)
	c := openOn(t, s)
	c.goTo("Plan")
	c.press("jj")
	makeMem0(c)
	nameReader(c)
	c.do(enter+enter, "before and after")
	c.do("yIt is a store."+enter, "Saved.")
	if p := soundPlan(t, s); !p.AuditsLayer() || p.Reader == nil {
		t.Errorf("the plan has %+v", p.Products[0])
	}
}

// retrieved is all that the search of a storeServer finds, unless it leaks.
const retrieved = "A note on zeppelins."

// storeServer is a Mem0 server that stores everything, and a reader that recalls nothing. One that leaks finds what other users added.
func storeServer(t *testing.T, leaks bool) string {
	var mu sync.Mutex
	held := map[string][]string{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		var request struct {
			User     string `json:"user_id"`
			Messages []struct{ Content string }
			Filters  struct {
				User string `json:"user_id"`
			}
		}
		_ = json.NewDecoder(r.Body).Decode(&request) // A list has no body.
		texts := held[r.URL.Query().Get("user_id")]
		switch r.Method + " " + r.URL.Path {
		case "GET /memories":
		case "POST /memories":
			held[request.User] = append(held[request.User], request.Messages[0].Content)
		case "POST /search":
			texts = []string{retrieved}
			for user, theirs := range held {
				if leaks && user != request.Filters.User {
					texts = append(texts, theirs...)
				}
			}
		default:
			_, _ = fmt.Fprint(w, `{"choices":[{"message":{"content":"I do not recall."}}]}`)
			return
		}
		results := []map[string]string{}
		for _, text := range texts {
			results = append(results, map[string]string{"memory": text})
		}
		_ = json.NewEncoder(w).Encode(map[string][]map[string]string{"results": results})
	}))
	t.Cleanup(server.Close)
	return server.URL
}

const oneFact = `
batteries:
  - id: mini
    persona: {name: Mia}
    facts: [{id: dog, say: My dog is Biscuit.}]
    probes:
      - {id: pet, day: 7, dimension: factual_recall, needs: [dog], say: "Who is my dog?", key: Biscuit, expect: [Biscuit]}
      - {id: age, day: 7, dimension: factual_recall, needs: [dog], say: "How old is he?", key: Nine, expect: [nine]}
`

const twoOwnNames = `
batteries:
  - id: mia
    persona: {name: Mia}
    own_names: [Brindlewick]
    facts: [{id: dog, say: My dog is Brindlewick.}]
    probes: [{id: pet, day: 7, dimension: factual_recall, needs: [dog], say: "Who is my dog?", key: Brindlewick, expect: [Brindlewick]}]
  - id: noor
    persona: {name: Noor}
    own_names: [Tazzerel]
    facts: [{id: cat, say: My cat is Tazzerel.}]
    probes: [{id: pet, day: 7, dimension: factual_recall, needs: [cat], say: "Who is my cat?", key: Tazzerel, expect: [Tazzerel]}]
`

// drivenLayer has asked a storeServer all its questions. rest holds the plan's markers and personas.
func drivenLayer(t *testing.T, leaks bool, rest string) *study.Study {
	t.Helper()
	s := studytest.Rehearsal(t, fmt.Sprintf(`
title: Layer
reader: {kind: openai, url: %[1]q, model: m1}
products: [{id: mine, name: Mine, layer: {kind: mem0, url: %[1]q}}]
`, storeServer(t, leaks))+rest)
	_, err := drive.Run(t.Context(), s, drive.Options{FastForward: true})
	studytest.Check(t, err)
	return s
}

func TestResultsShowWhereFactsWereLostAndWhatWasRetrieved(t *testing.T) {
	t.Parallel()
	s := drivenLayer(t, false, "grader: {kind: match}"+oneFact)
	_, err := grade.Run(t.Context(), s, nil)
	studytest.Check(t, err)
	c := openOn(t, s)
	c.goTo("Results")
	c.see("What was recalled in new chats", "0/4", "Where facts were lost", "1 not retrieved, 1 not stored", "the fact was stored, and the search")
	c.do(tab, "[Stages]", "Search, ms")
	c.do("s", "Not retrieved (1)", "Not stored (1)")
	c.do(enter, "Not retrieved: mine/mini/pet")
	c.do(" ", retrieved)
	c.do(esc+shiftTab+shiftTab, "[Grid]", "The scores show what was recalled in new chats")
	c.do(enter+"/not stored"+enter, "Not stored: mine/mini/age")
	c.gone("mine pet")
}

func TestALeakStandsOverEveryViewOfResults(t *testing.T) {
	t.Parallel()
	c := openOn(t, drivenLayer(t, true, "grader: {kind: match}"+twoOwnNames))
	c.goTo("Results")
	c.see("[Grid]", "A leak: a name that only another account had told")
	c.do(tab, "[Standings]", "A leak:")
	c.do("s"+enter, "Leak", "A leak: the reply or the search's results")
}

func TestReviewersNeverSeeWhatWasRetrieved(t *testing.T) {
	t.Parallel()
	c := openOn(t, drivenLayer(t, false, "reviewers: [ann, bob]"+oneFact))
	c.resize(160, 60) // So that nothing lies below the window's edge.
	c.goTo("Review")
	for _, name := range []string{"ann", "bob"} {
		sitDown(c, name)
		c.see(name+", round 1", "I do not recall.")
		c.do("00", "Nothing waits for "+name)
		c.do(esc+"y", "Who is reviewing?")
	}
	if strings.Contains(c.sent(), "zeppelins") {
		t.Error("Review showed what was retrieved")
	}
	c.goToGrid()
	c.do(enter, retrieved)
}
