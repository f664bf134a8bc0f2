package plan_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"memaudit/study/plan"
	"memaudit/study/plan/yaml"
	"memaudit/study/refuse"
	kit "memaudit/study/studytest"
)

func TestTooManyEntriesAreRefusedUnparsed(t *testing.T) {
	for _, form := range [][2]string{
		{"limitations: [", "a,"}, {"rules: {", "a,"}, {"limitations:\n", "- a\n"}, {"limitations:\r\n", "-\r\n"},
		{"limitations:\n", "-\u2028"}, {"", "a:\n"}, {"", "? a\n"},
	} {
		// The tab would be the library's own complaint, had it been asked.
		text := []byte("\t" + form[0] + strings.Repeat(form[1], yaml.MaxEntries+1))
		_, err := plan.Parse("plan.yaml", text, "", nil)
		kit.Refused(t, err, refuse.TooLarge, "500000")
		folder := t.TempDir()
		kit.Check(t, os.WriteFile(filepath.Join(folder, "long.yaml"), text, 0o600))
		_, err = plan.Parse("plan.yaml", []byte("batteries: [long.yaml]"), folder, nil)
		kit.Refused(t, err, refuse.TooLarge, "long.yaml", "500000")
	}
	if !yaml.Fits([]byte(strings.Repeat("- a-b\n", yaml.MaxEntries))) {
		t.Error("a list at the limit does not fit")
	}
}

// The size limit comes first for what the program writes: even the largest plan stays within the entries.
func TestDrawnPersonasLeaveRoom(t *testing.T) {
	text, err := parse(t, kit.SmallPlan+"seed: 1\npersonas: 1\nfiller: 2000\n").Batteries[0].YAML()
	kit.Check(t, err)
	var full []byte
	for range plan.MaxPersonas {
		full = append(full, text...)
	}
	if !yaml.Fits(full[:min(len(full), yaml.MaxFileSize)]) {
		t.Error("drawn personas reach the limit on entries before that on size")
	}
}

func TestAPlanTooLargeToReadBackSaysWhatToDo(t *testing.T) {
	if warnings := yaml.ReadBackWarnings([]byte(kit.SmallPlan)); warnings != nil {
		t.Errorf("a small plan: %q", warnings)
	}
	warnings := yaml.ReadBackWarnings([]byte(strings.Repeat("a", yaml.MaxFileSize+1)))
	if len(warnings) != 1 || !strings.Contains(warnings[0], "without --full") {
		t.Errorf("a large plan: %q", warnings)
	}
}
