package rfc3161

import (
	"os"
	"path/filepath"
	"testing"

	"memaudit/study/input"
)

func TestAReplyOrRootsFileCountsAsAnInput(t *testing.T) {
	path := filepath.Join(t.TempDir(), "head.tsr")
	if err := os.WriteFile(path, []byte("reply"), 0o600); err != nil {
		t.Fatal(err)
	}
	must(ReadFile(path))
	if !input.WasRead(must(os.Stat(path))) {
		t.Error("an output could replace the file")
	}
}
