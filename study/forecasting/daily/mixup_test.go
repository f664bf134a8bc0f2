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
		"kind: calendar":             "BEGIN:VCALENDAR\n" + event("Haircut", soon.AddDate(0, -1, 0)) + event("Choir", soon) + event("Gym", soon) + "END:VCALENDAR\n",
		"kind: todo, gone: complete": fmt.Sprintf("id,title,due\n1,Ring WHO's aunt,%s\n2,Pay WHO's rent,%[1]s\n", soon.Format(time.RFC3339)),
		"kind: evidence":             "id,time,text\n1,2020-01-01,WHO likes tea\n2,2020-01-01,WHO has a cat\n",
	} {
		s := lt.Rehearsal(t, "title: T\nforecasting:\n  task_types: [builtin:calendar_occurrence, builtin:recurring_commitment]\n"+
			"  systems: [{id: m, tier: L2}]\n  sources: [{"+source+", path: '{participant}.txt'}]\n", "ann", "bob")
		drive := func(bobGets string) Outcome {
			for name, whose := range map[string]string{"ann.txt": "ann", "bob.txt": bobGets} {
				kit.Check(t, os.WriteFile(filepath.Join(s.Folder(), name), []byte(strings.ReplaceAll(text, "WHO", whose)), 0o600))
			}
			outcome, err := Drive(t.Context(), s, Options{})
			kit.Check(t, err)
			return outcome
		}
		drive("bob")
		kit.Advance(t, s, 6*time.Hour)
		if mixed := drive("ann"); len(mixed.Problems) != 1 || !strings.Contains(mixed.Problems[0], "bob.txt seems to be ann's") {
			t.Errorf("%s: %+v", source, mixed)
		}
		if mended := drive("bob"); len(mended.Problems) > 0 {
			t.Errorf("%s: %+v", source, mended)
		}
	}
}
