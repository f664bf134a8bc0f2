package tui_test

import (
	"testing"

	"memaudit/study/plan"
	"memaudit/study/studytest"
	"memaudit/study/studytest/chatpage"
)

func TestAPageIsTaughtFromPlanAndDrivenFromToday(t *testing.T) {
	site := chatpage.Serve(t, chatpage.Habits{Teacher: true})
	chatpage.Unseen(t)
	site.Reply(func(string) []chatpage.Piece { return []chatpage.Piece{{HTML: "<p>Lovely weather.</p>", AfterMS: 200}} })
	s := studytest.Draft(t, studytest.SmallPlan, true)
	c := openOn(t, s)
	c.goTo("Plan")
	c.do(down+down+down+"t", "terms forbid automation")
	c.do(enter, "Without permission")
	c.do("t"+down+enter+site.URL+enter+enter+enter, "Taught, and saved", "Lovely weather.", "#box")
	c.do(esc, "its chat page, in a browser (we run the")
	c.see("a new one at each checkpoint")
	c.do("Ly", "Locked")
	c.do("dy", "Recorded 2 responses")
	wantResponse(t, s, "alpha/mini/job", "Lovely weather.")
}

func TestAPageThatClaimsNoMemoryBetweenChatsIsTaughtNoNewChat(t *testing.T) {
	site := chatpage.Serve(t, chatpage.Habits{Teacher: true})
	chatpage.Unseen(t)
	site.Reply(func(string) []chatpage.Piece { return []chatpage.Piece{{HTML: "<p>Lovely weather.</p>", AfterMS: 200}} })
	s := studytest.Draft(t, freshPlan, true)
	c := openOn(t, s)
	c.goTo("Plan")
	c.do(toAlpha+"t"+down+enter+site.URL+enter+enter, plan.ChatsQuestion)
	c.do(down+enter, "Taught, and saved")
	if alpha := soundPlan(t, s).Products[0]; alpha.Chats != plan.Single || alpha.Driver.NewChat != nil {
		t.Errorf("chats is %q, and new_chat %q", alpha.Chats, alpha.Driver.NewChat)
	}
}
