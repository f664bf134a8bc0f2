// Package outside finds test data that is not part of the repository. It stands
// apart from studytest so that tests of pure packages need not link SQLite.
package outside

import (
	"os"
	"path/filepath"
	"testing"
)

// Path names a file under $MEMAUDIT_TESTDATA, and skips the test where that is unset.
func Path(t testing.TB, name string) string {
	t.Helper()
	folder := os.Getenv("MEMAUDIT_TESTDATA")
	if folder == "" {
		t.Skipf("set MEMAUDIT_TESTDATA to the folder that holds %s", name)
	}
	return filepath.Join(folder, filepath.FromSlash(name))
}
