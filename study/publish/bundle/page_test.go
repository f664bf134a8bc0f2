package bundle_test

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"memaudit/rubric"
	"memaudit/study"
	"memaudit/study/publish/bundle"
	"memaudit/study/studytest"
)

func exportedPage(t *testing.T, s *study.Study, options bundle.Options) (read func(name string) string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "results")
	_, err := bundle.Propose(s, path, options).Commit()
	studytest.Check(t, err)
	verification, err := bundle.Verify(path, nil, nil)
	if err != nil || len(verification.Findings) > 0 {
		t.Fatalf("%v, %v", verification.Findings, err)
	}
	return func(name string) string {
		content, err := os.ReadFile(filepath.Join(path, name))
		studytest.Check(t, err)
		return string(content)
	}
}

func TestThePageOpensWithTheFindingAndMarksTheSummary(t *testing.T) {
	s := studytest.Rehearsal(t, strings.Replace(studytest.SmallPlan, "Beta Buddy", `"Beta <&> Buddy"`, 1))
	studytest.Finish(t, s, studytest.Always(rubric.Partial))
	var options bundle.Options
	for summary, want := range map[string]string{"caf\xe9": "not UTF-8", strings.Repeat("é", 2001): "2001 characters"} {
		options.Summary = summary
		if _, err := bundle.Propose(s, filepath.Join(t.TempDir(), "no"), options).Commit(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	options.Summary = "We <b>liked</b> both."
	read := exportedPage(t, s, options)
	story, _, _ := strings.Cut(read("report.html"), `<div class="appendix">`)
	for _, want := range []string{
		"<h1>With one account each", "not findings", "The coordinator's own summary", "We &lt;b&gt;liked",
		"<h3>Alpha Pal</h3><p class=\"mark warning\">Partly right", "<h3>Beta &lt;&amp;&gt; Buddy</h3>",
	} {
		if !strings.Contains(story, want) {
			t.Errorf("before its appendix, the page lacks %q", want)
		}
	}
	for _, name := range []string{"charts/memory.svg", "charts/dimensions.svg"} {
		var chart struct {
			Texts []string `xml:"text"`
		}
		studytest.Check(t, xml.Unmarshal([]byte(read(name)), &chart))
		if said := strings.Join(chart.Texts, " "); !strings.Contains(said, "not findings") || !strings.Contains(said, "Beta <&> Buddy") {
			t.Errorf("%s says %s", name, said)
		}
	}
}

func TestAForecastingStudyHasAPageOfItsOwn(t *testing.T) {
	s := studytest.Rehearsal(t, "title: Forecasts\nforecasting: {task_types: [builtin:recurring_commitment], systems: [{id: one}]}\n")
	page := exportedPage(t, s, bundle.Options{})("report.html")
	if !strings.Contains(page, "<h1>No forecast has been sealed yet") || strings.Contains(page, "Two reviewers") {
		t.Error("the page speaks of an audit, or not of the forecasts")
	}
}
