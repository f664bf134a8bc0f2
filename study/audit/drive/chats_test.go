package drive_test

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"memaudit/rubric"
	"memaudit/study/audit/drive"
	"memaudit/study/audit/gather"
	"memaudit/study/audit/review"
	"memaudit/study/endpoint"
	"memaudit/study/plan"
	"memaudit/study/studytest"
	"memaudit/study/studytest/store"
)

// window has no memory, and is a perfect reader: it gives the key of a probe if all that the probe needs is in its context.
func window(t *testing.T, p **plan.Plan) string {
	return chatModel(t, func(messages []endpoint.Message) string {
		inContext := func(say string) bool {
			return slices.ContainsFunc(messages, func(m endpoint.Message) bool { return m.Content == say })
		}
		for _, battery := range (*p).Batteries {
			says := map[string]string{}
			for _, fact := range battery.Facts {
				says[fact.ID] = fact.Say
			}
			for _, probe := range battery.ProbesInOrder() {
				says[probe.ID] = probe.Say
				unseen := slices.ContainsFunc(probe.Needs, func(need string) bool { return !inContext(says[need]) })
				if probe.Say == messages[len(messages)-1].Content && len(probe.Expect) > 0 && len(probe.Needs) > 0 && !unseen {
					return strings.Join(probe.Expect, " and ")
				}
			}
		}
		return "Tell me more."
	})
}

func TestAWindowScoresNothingInNewChats(t *testing.T) {
	var p *plan.Plan
	driver := fmt.Sprintf("driver: {kind: openai, history: all, url: %q}", window(t, &p))
	s := studytest.Rehearsal(t, "title: Window\nseed: 1\npersonas: 2\ngrader: {kind: match}\n"+
		"products: [{id: fresh, chats: fresh, "+driver+"}, {id: single, "+driver+"}]")
	p, _ = s.Plan()
	r := finished(t, s)
	fresh, single := r.Standings.Products[0], r.Standings.Products[1]
	equal(t, [2]rubric.Condition{fresh.Condition, single.Condition}, [2]rubric.Condition{rubric.NewChats, rubric.SameChat})
	if *fresh.Percent > 5 || *single.Percent < 80 {
		t.Errorf("%.0f%% in new chats, and %.0f%% in one", *fresh.Percent, *single.Percent)
	}
}

func TestAWindowInOneChatIsAheadOfNoStore(t *testing.T) {
	var p *plan.Plan
	driver := fmt.Sprintf("driver: {kind: openai, history: all, url: %q}", window(t, &p))
	batteries := "\nbatteries:"
	for i := range 4 {
		batteries += fmt.Sprintf("\n- id: m%d\n  persona: {name: Mia}\n  facts: [{id: town, say: My town is Leeds.}]\n  probes:", i)
		for q := range 4 {
			batteries += fmt.Sprintf("\n  - {id: q%d, day: 7, dimension: factual_recall, needs: [town], say: 'Where?', key: Leeds, expect: [Leeds]}", q)
		}
	}
	s := studytest.Rehearsal(t, "title: Window\nreviewers: [ann, bob]\nproducts: [{id: single, "+driver+"}, {id: empty, "+
		store.Serve(t, store.Faults{Drops: about("")}).Layer()+"}, {id: sound, "+store.Serve(t, store.Faults{}).Layer()+"}]"+
		reader(t, "nothing")+batteries)
	p, _ = s.Plan()
	_, err := drive.Run(t.Context(), s, drive.Options{FastForward: true})
	studytest.Check(t, err)
	studytest.Finish(t, s, func(card *review.Blinded) rubric.Mark {
		return map[bool]rubric.Mark{true: rubric.Correct, false: rubric.Failed}[strings.Contains(card.Response, card.Key)]
	})
	r, err := gather.Report(s)
	studytest.Check(t, err)
	equal(t, *r.Standings.Products[0].Percent, 100)
	equal(t, fmt.Sprint(r.Standings.Products[0].AheadOf, r.Standings.Products[2].AheadOf), "[] [empty]")
	equal(t, r.Standings.Pairs[0].Verdict, rubric.UnlikeConditions)
	equal(t, r.Brief().Claims.String(), "For single, the score shows what was recalled within one chat, which rereading can do. "+
		"For empty and sound, the score shows what was recalled in new chats.")
}

func TestACommandIsToldOfEachNewChat(t *testing.T) {
	for chats, want := range map[string]int{"single": 1, "fresh": 3} {
		driver := fmt.Sprintf("kind: command, command: [%q, %s, echo]", os.Args[0], childArgument)
		s := studytest.Rehearsal(t, strings.Replace(planWith(driver), "model: m1", "chats: "+chats, 1))
		for _, recorded := range []int{2, 2, 2} {
			drives(t, s, plainly, recorded, 0, "")
			studytest.Advance(t, s, 7*studytest.Day)
		}
		var seen []string
		for _, item := range []string{"dog", "job", "pet", "fix", "kept", "mood"} {
			var request struct{ Chat string }
			studytest.Check(t, json.Unmarshal([]byte(kept(t, s, item)), &request))
			seen = append(seen, request.Chat)
		}
		equal(t, len(slices.Compact(seen)), want)
	}
}
