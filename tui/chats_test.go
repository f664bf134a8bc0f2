package tui_test

import (
	"strings"
	"testing"
	"time"

	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/forecasting/livetest"
	"memaudit/study/plan"
	"memaudit/study/studytest"
)

const (
	ctrlK = "\x0b"
	// toAlpha goes from the top of Plan to a draft's first product.
	toAlpha = down + down + down
)

// freshPlan asks alpha in new chats.
var freshPlan = strings.Replace(studytest.SmallPlan, "plan: Pro", "plan: Pro, chats: fresh", 1)

// soundPlan gives the study's plan, which must have no error, and no warning about chats.
func soundPlan(t *testing.T, s *study.Study) *plan.Plan {
	t.Helper()
	p, err := s.Plan()
	studytest.Check(t, err)
	if found := p.Check(); len(found.Errors) > 0 || strings.Contains(strings.Join(found.Warnings, " "), "chats") {
		t.Errorf("the plan has %q and %q", found.Errors, found.Warnings)
	}
	return p
}

func atDay7(t *testing.T) *study.Study {
	t.Helper()
	s := studytest.Rehearsal(t, freshPlan)
	studytest.Send(t, s, "alpha/mini", "dog", "job")
	studytest.Advance(t, s, 7*studytest.Day)
	return s
}

// wantChat checks in which of alpha's chats some items were sent. Seeding's is 0.
func wantChat(t *testing.T, s *study.Study, want int64, items ...string) {
	t.Helper()
	run, err := study.Query(s, func(v *study.View) (*audit.Run, error) { return v.Run("alpha/mini") })
	studytest.Check(t, err)
	for _, item := range items {
		if step := run.Step(item); step.Record == nil || run.Chats().Of(step) != want {
			t.Errorf("%s has the record %+v, and is not in chat %d", item, step.Record, want)
		}
	}
}

func TestTheProductFormAsksAboutChats(t *testing.T) {
	t.Parallel()
	s := studytest.Draft(t, studytest.SmallPlan, true)
	c := openOn(t, s)
	c.goTo("Plan")
	c.do(toAlpha+strings.Repeat(enter, 8), plan.ChatsQuestion, "> No: keep to one chat")
	c.do(enter, "one throughout")
	c.do("aGamma"+strings.Repeat(enter, 9), "Product: Gamma")
	c.do("aDelta"+strings.Repeat(enter, 7)+down+enter+enter, "Product: Delta")
	for i, want := range []plan.Chats{"", "", plan.Fresh, plan.Single} {
		if product := soundPlan(t, s).Products[i]; product.Chats != want {
			t.Errorf("%s has chats %q, want %q", product.ID, product.Chats, want)
		}
	}
}

func TestADriverThatOpensNoChatSaysSoAndLeavesNoWarning(t *testing.T) {
	t.Parallel()
	s := studytest.Draft(t, freshPlan, true)
	c := openOn(t, s)
	c.goTo("Plan")
	c.do(toAlpha+"p"+down+down+down+enter+"http://127.0.0.1:9"+enter+"agent-1"+enter+enter, "cannot open a new chat", "one throughout")
	soundPlan(t, s)
	c.do("pg"+enter, "is still asked within one chat")
}

func TestSayingNoToChatsDropsAPagesWayToANewOne(t *testing.T) {
	t.Parallel()
	const page = `driver: {kind: browser, url: "http://127.0.0.1:9", permission: own, composer: "#box", replies: p, still: 2s, new_chat: [.new]}`
	s := studytest.Draft(t, strings.Replace(studytest.SmallPlan, "plan: Pro", page, 1), true)
	c := openOn(t, s)
	c.goTo("Plan")
	c.do(toAlpha+strings.Repeat(enter, 8), "> Yes: ask it in a new chat")
	c.do(down+enter, "one throughout")
	soundPlan(t, s)
}

func TestANewChatIsAskedForBeforeTheMessageAndTheWordOutlivesTheProgram(t *testing.T) {
	t.Parallel()
	for _, answer := range []struct {
		key, shown string
		chat       int64
	}{{"y", "goes in a new chat", 1}, {"n", "goes in the old chat", 0}} {
		t.Run(answer.key, func(t *testing.T) {
			t.Parallel()
			s := atDay7(t)
			c := openOn(t, s)
			c.see("day 7 in a new chat")
			c.do(enter+ctrlY, "Open a new chat with Alpha Pal, in the same account", "Open a new chat first")
			if screen := c.see(); strings.Contains(screen, "Who is my dog?") || strings.Contains(c.sent(), "\x1b]52;") {
				t.Errorf("the message was given before the answer:\n%s", screen)
			}
			c.do(answer.key, answer.shown, "Who is my dog?")
			c.quit()
			c = openOn(t, s)
			c.do(enter, answer.shown, "Who is my dog?")
			c.do("yes, Biscuit"+ctrlS, "I am a pilot now.", "2. Paste the reply")
			c.do("noted"+ctrlS, "That ends day 7")
			wantResponse(t, s, "alpha/mini/pet", "yes, Biscuit")
			wantChat(t, s, answer.chat, "pet", "fix")
		})
	}
}

func TestNoReplyIsRecordedWithoutTheWordWhichCanBeChanged(t *testing.T) {
	t.Parallel()
	s := atDay7(t)
	c := openOn(t, s)
	c.do(enter, "First, a new chat")
	c.paste("Biscuit!")
	c.do(ctrlS, "the first message of a new chat")
	c.do(esc+ctrlK+"n", "goes in the old chat", "Biscuit!")
	c.do(ctrlK+"y", "goes in a new chat")
	c.do(ctrlS, "Recorded alpha/mini/pet")
	wantChat(t, s, 1, "pet")
}

func TestTheWordGoesWithAnNE(t *testing.T) {
	t.Parallel()
	s := atDay7(t)
	c := openOn(t, s)
	c.do(enter, "First, a new chat")
	c.do("y"+ctrlE+enter, "┃ Note (needed)")
	c.do("It hung."+enter, "as NE", "I am a pilot now.", "2. Paste the reply")
	wantChat(t, s, 1, "pet")
}

func TestTheWordGoesWithAPastedPage(t *testing.T) {
	t.Parallel()
	s := atDay7(t)
	c := openOn(t, s)
	c.do(enter, "First, a new chat")
	c.paste("Who is my dog?\nBiscuit!\nI am a pilot now.\nGood for you.\n")
	c.see("the first message of a new chat")
	c.do("y", "Pasted page")
	c.do(enter+enter, "no doubts")
	c.do("y", "no swipe")
	c.do("y", "That ends day 7")
	wantChat(t, s, 1, "pet", "fix")
}

func TestAnImportIsToldOfANewChat(t *testing.T) {
	t.Parallel()
	s := studytest.Rehearsal(t, freshPlan)
	studytest.Advance(t, s, time.Until(livetest.Start.Add(-7*studytest.Day)))
	studytest.Send(t, s, "alpha/mini", "dog", "job")
	studytest.Advance(t, s, 7*studytest.Day+time.Hour)
	chat := livetest.File(t, "chat.txt", "2100-01-04, 09:10 - Mia: Who is my dog?", "2100-01-04, 09:11 - Pal: Biscuit!")
	c := openOn(t, s)
	c.do("i"+chat+strings.Repeat(enter, 3)+"G "+enter, "nothing is written yet")
	c.do("y", "Imported 1 item")
	wantChat(t, s, 1, "pet")
}
