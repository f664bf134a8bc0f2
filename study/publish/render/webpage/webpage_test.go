package webpage_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"memaudit/rubric"
	"memaudit/study"
	"memaudit/study/audit/capture"
	"memaudit/study/publish"
	"memaudit/study/publish/render/webpage"
	"memaudit/study/studytest"
)

func TestThePageKeepsTextAsTextAndStandsAlone(t *testing.T) {
	s := studytest.Rehearsal(t, strings.Replace(studytest.SmallPlan, "Small audit", `"</script><script>alert(1)</script>"`, 1))
	_, err := capture.Record(s, studytest.Reply("alpha/mini", "dog", "<img src=https://example.org/x>\x1b[2J\u202e"))
	studytest.Check(t, err)
	studytest.Finish(t, s, studytest.Always(rubric.Partial))
	var out strings.Builder
	studytest.Check(t, s.Read(func(v *study.View) error {
		all, err := publish.Of(v.Study(), nil)
		studytest.Check(t, err)
		return webpage.Write(&out, v, all, []string{"cells.csv"})
	}))
	page := out.String()
	if live := regexp.MustCompile("<script>|<img|<link|href=\"http|\x1b|\u202e|ZgotmplZ").FindString(page); live != "" {
		t.Errorf("the page holds %q", live)
	}
	for _, want := range []string{
		"&lt;img src=", "␛[2J", "(rehearsal)</title>", ">4/8 50.0%</span>", ">3/6 50.0%</span>", "A reply to pet",
	} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
	var markup struct {
		Name, Description, License string
		Distribution               []struct{ ContentURL string }
	}
	studytest.Check(t, json.Unmarshal([]byte(regexp.MustCompile(`ld\+json">(.*?)</script>`).FindStringSubmatch(page)[1]), &markup))
	if !strings.HasPrefix(markup.Name, "</script>") || len(markup.Description) < 50 || markup.License != "" ||
		markup.Distribution[0].ContentURL != "cells.csv" {
		t.Errorf("markup: %+v", markup)
	}
}
