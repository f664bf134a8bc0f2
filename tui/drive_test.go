package tui_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"memaudit/study/studytest"
)

func TestARehearsalIsFastForwardedWithItsAccountNamed(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_, _ = fmt.Fprintf(w, `{"choices":[{"message":{"content":"Named: %t"}}]}`, strings.Contains(string(body), `"user":"`))
	}))
	defer server.Close()
	s := studytest.Draft(t, strings.Replace(studytest.SmallPlan, "channels: [text, voice]", "model: m1", 1), true)
	c := openOn(t, s)
	c.goTo("Plan")
	c.do(down+down+down+"p", "The driver of Alpha Pal")
	c.do(down+down+down+down+enter+server.URL+enter, "Name each account")
	c.do(down+enter+down+enter+enter+enter, "openai at "+server.URL)
	c.do("Ly", "Locked")
	c.see("by its driver")
	c.do("f", "cannot go back")
	c.do("y", "Recorded 6 responses")
	wantResponse(t, s, "alpha/mini/mood", "Named: true")
}
