package daily

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"memaudit/study/studytest"
	"memaudit/study/text/document"
)

func TestPreviewNamesEachPersonsApp(t *testing.T) {
	s := studytest.Draft(t, `
title: Pilot
forecasting:
  task_types: [builtin:recurring_commitment]
  systems: [{id: mine, tier: L1}]
  sources: [{kind: todo, path: "{participant}.list"}]
`, false)
	for id, list := range map[string]string{
		"ann": `[{"uuid":"a","description":"Oil the gate","status":"pending"}]`,
		"bob": "TYPE,CONTENT,DATE\ntask,Ring Bo,\n",
	} {
		studytest.Check(t, os.WriteFile(filepath.Join(filepath.Dir(s.Path()), id+".list"), []byte(list), 0o600))
	}
	got, err := Preview(s)
	studytest.Check(t, err)
	shown := strings.Join(got.Document().Lines(100, func(_ document.Tone, text string) string { return text }), "\n")
	for _, want := range []string{"Read as Taskwarrior", "Oil the gate", "Read as Todoist (CSV)", "Ring Bo"} {
		if !strings.Contains(shown, want) {
			t.Errorf("%q is not in\n%s", want, shown)
		}
	}
}
