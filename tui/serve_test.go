package tui_test

import (
	"net/http"
	"net/url"
	"regexp"
	"testing"

	"memaudit/study/studytest"
)

func TestTodayServesLinksAndShowsTheirWork(t *testing.T) {
	t.Parallel()
	s := studytest.Rehearsal(t, studytest.SmallPlan)
	c := openOn(t, s)
	c.resize(80, 24)
	c.see("To do")
	c.do("s", "Only on this computer", "not encrypted")
	c.do(enter+ctrlU+"0"+enter, "Enter shows", "operator", "ann", "bob")
	shownLink := func() string {
		c.press(enter)
		return regexp.MustCompile(`http://\S+`).FindString(c.see("alone", "█▀", "http://"))
	}
	record := func(link, item string) int {
		response, err := http.PostForm(link+"run", url.Values{"run": {"alpha/mini"}, "item": {item}, "reply": {"Noted: " + item}, "do": {"record"}})
		if err != nil {
			return 0
		}
		studytest.Check(t, response.Body.Close())
		return response.StatusCode
	}
	first := shownLink()
	c.do("ry", "Revoked")
	second := shownLink()
	if old, fresh := record(first, "dog"), record(second, "dog"); old != http.StatusNotFound || fresh != http.StatusOK {
		t.Fatalf("the revoked link gave %d, and the new one %d", old, fresh)
	}
	c.do(esc, "Serving at 127.0.0.1")
	c.goTo("Ledger")
	c.see("alpha/mini/dog")
	record(second, "job")
	c.see("alpha/mini/job")
	c.quit()
	if status := record(second, "job"); status != 0 {
		t.Errorf("the server outlived the console, and gave %d", status)
	}
}
