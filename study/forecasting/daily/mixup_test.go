package daily

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	lt "memaudit/study/forecasting/livetest"
	kit "memaudit/study/studytest"
)

func TestAFileInTheWrongFolderIsNotRead(t *testing.T) {
	soon, err := time.Parse(time.RFC3339, lt.At(5*time.Hour))
	kit.Check(t, err)
	event := func(title string, start time.Time) string {
		return fmt.Sprintf("BEGIN:VEVENT\nUID:WHO-%s\nSUMMARY:%[1]s\nDTSTART:%s\nEND:VEVENT\n", title, start.Format("20060102T150405Z"))
	}
	for source, text := range map[string]string{
		"kind: calendar": "BEGIN:VCALENDAR\n" + event("Haircut", soon.AddDate(0, -1, 0)) + event("Choir", soon) + event("Gym", soon) +
			strings.Replace(event("Team sync", soon), "WHO", "all", 1) + "END:VCALENDAR\n",
		"kind: todo, gone: complete": fmt.Sprintf("id,title,due\n1,Ring WHO's aunt,%s\n2,Pay WHO's rent,%[1]s\n", soon.Format(time.RFC3339)),
		"kind: evidence":             "id,time,text\nWHO-1,2020-01-01,WHO likes tea\nWHO-2,2020-01-01,WHO has a cat\n",
	} {
		s := lt.Rehearsal(t, "title: T\nforecasting:\n  task_types: [builtin:calendar_occurrence, builtin:recurring_commitment]\n"+
			"  systems: [{id: m, tier: L2}]\n  sources: [{"+source+", path: '{participant}/*.txt'}]\n", "ann", "bob")
		drive := func(bobGets string) Outcome {
			for name, whose := range map[string]string{"ann": "ann", "bob": bobGets} {
				kit.Check(t, os.MkdirAll(filepath.Join(s.Folder(), name), 0o700))
				kit.Check(t, os.WriteFile(filepath.Join(s.Folder(), name, "export.txt"), []byte(strings.ReplaceAll(text, "WHO", whose)), 0o600))
			}
			outcome, err := Drive(t.Context(), s, Options{})
			kit.Check(t, err)
			return outcome
		}
		drive("bob")
		kit.Advance(t, s, 6*time.Hour)
		if mixed := drive("ann"); len(mixed.Problems) != 1 || !strings.Contains(mixed.Problems[0], "a file of ann's") {
			t.Errorf("%s: %+v", source, mixed)
		}
		stray := filepath.Join(s.Folder(), "bob", "export (1).txt")
		kit.Check(t, os.WriteFile(stray, []byte(strings.ReplaceAll(text, "WHO", "ann")), 0o600))
		if beside := drive("bob"); len(beside.Problems) != 1 {
			t.Errorf("%s, beside the right file: %+v", source, beside)
		}
		kit.Check(t, os.Remove(stray))
		if mended := drive("bob"); len(mended.Problems) > 0 {
			t.Errorf("%s: %+v", source, mended)
		}
	}
}
