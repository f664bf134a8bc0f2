package sources

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

var paris, _ = time.LoadLocation("Europe/Paris")

func saved(t *testing.T, texts ...string) (paths []string) {
	t.Helper()
	for _, text := range texts {
		path := filepath.Join(t.TempDir(), "export")
		must(t, os.WriteFile(path, []byte(text), 0o600))
		paths = append(paths, path)
	}
	return paths
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var (
	newYear  = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	nextYear = newYear.AddDate(1, 0, 0)
)
