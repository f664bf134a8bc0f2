package location

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWarnings(t *testing.T) {
	for folder, want := range map[string]string{
		"plain/audits":              "",
		"OneDrive - Example/audits": "OneDrive - Example",
		"shared/.stfolder/..":       "shared",
	} {
		top := t.TempDir()
		if err := os.MkdirAll(filepath.Join(top, strings.TrimSuffix(folder, "/..")), 0o700); err != nil {
			t.Fatal(err)
		}
		got := strings.Join(Warnings(filepath.Join(top, folder, "a.study")), "")
		if (want == "") != (got == "") || !strings.Contains(got, want) {
			t.Errorf("%s: got %q", folder, got)
		}
	}
}
