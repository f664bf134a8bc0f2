package tui_test

import (
	"testing"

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
	c.do("t"+down+enter+site.URL+enter+enter, "Taught, and saved", "Lovely weather.", "#box")
	c.do(esc, "its chat page, in a browser (we run the")
	c.do("Ly", "Locked")
	c.do("dy", "Recorded 2 responses")
	wantResponse(t, s, "alpha/mini/job", "Lovely weather.")
}
