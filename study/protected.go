package study

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"

	"memaudit/storage"
	"memaudit/storage/wholefile"
	"memaudit/study/input"
	"memaudit/study/refuse"
)

// checkReplaceable is the one guard for outputs that may take an earlier file's place.
// It looks at the file that a path leads to, so no spelling or link gets round it.
func checkReplaceable(path string) error {
	if what := protectedAs(path); what != "" {
		return refuse.Because("%s is %s, and is never overwritten", path, what).Of(refuse.Exists).Hint("choose another name")
	}
	return nil
}

func protectedAs(path string) string {
	file, err := os.Stat(path)
	switch {
	case belongsToStudy(wholefile.Followed(path)):
		return "part of a study"
	case err != nil:
		return ""
	case !file.Mode().IsRegular():
		return "not an ordinary file"
	case storage.IsStudy(path):
		return "a study"
	case IsPacket(path):
		return "a reviewer's packet"
	case input.WasRead(file):
		return "one of the input files"
	case bytes.HasPrefix(startOf(path), []byte(input.ZIP)):
		return "a workbook or an archive"
	}
	return ""
}

// DraftsEnding, after a study's name, is the folder of replies that are not recorded yet.
const DraftsEnding = ".drafts"

// BrowserEnding, after a study's name, is the folder of browser profiles. They hold live logins, and are never copied.
const BrowserEnding = ".browser"

// belongsToStudy knows the files beside a study by name, since they come and go.
func belongsToStudy(path string) bool {
	for _, name := range []string{path, filepath.Dir(path)} {
		for _, ending := range []string{"-wal", "-shm", "-journal", DraftsEnding, BrowserEnding, namesEnding, UnverifiedEnding} {
			if owner, ok := strings.CutSuffix(name, ending); ok && storage.IsStudy(owner) {
				return true
			}
		}
	}
	return false
}

// IsPacket reports whether a file is a reviewer's packet for the console.
func IsPacket(path string) bool {
	start, _ := input.Decode(path, startOf(path), "utf-8") // That refuses nothing.
	return bytes.Contains(start, []byte(`"memaudit_packet"`))
}

// startOf is enough of a file to tell its kind, and empty if it cannot be read.
func startOf(path string) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	start, _ := io.ReadAll(io.LimitReader(file, 130))
	return start
}
