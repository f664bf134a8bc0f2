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
	if err := CheckOutsideBundles(path); err != nil {
		return err
	}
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

// CheckOutsideBundles refuses any output within a bundle, where a new file does as much harm as a replaced one.
func CheckOutsideBundles(path string) error {
	for folder := folderOf(path); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if isBundle(folder) {
			return refuse.Because("that name lies inside the bundle %s, which would no longer verify", folder).
				Of(refuse.Exists).Hint("choose a name outside it")
		}
	}
	return nil
}

// folderOf follows links before it cleans a path, as the system does with one such as link/../name.
func folderOf(path string) string {
	folder, _ := filepath.Split(wholefile.Followed(strings.TrimRight(filepath.FromSlash(path), string(filepath.Separator))))
	folder = wholefile.Followed(folder)
	if filepath.IsAbs(folder) {
		return folder
	}
	working, _ := os.Getwd() // Without one, the write fails too.
	return filepath.Join(wholefile.Followed(working), folder)
}

// The files that a bundle of any release has.
const (
	BundleChecksums = "SHA256SUMS"
	BundleLedger    = "ledger/entries.jsonl"
)

func isBundle(folder string) bool {
	_, errChecksums := os.Stat(filepath.Join(folder, BundleChecksums))
	_, errLedger := os.Stat(filepath.Join(folder, BundleLedger))
	return errChecksums == nil && errLedger == nil
}

// DraftsEnding, after a study's name, is the folder of replies that are not recorded yet.
const DraftsEnding = ".drafts"

// BrowserEnding, after a study's name, is the folder of browser profiles. They hold live logins, and are never copied.
const BrowserEnding = ".browser"

// LinksEnding, after a study's name, is the file of people's links. It is never copied, so no restore revives a revoked one.
const LinksEnding = ".links"

// belongsToStudy knows the files beside a study by name, since they come and go.
func belongsToStudy(path string) bool {
	for _, name := range []string{path, filepath.Dir(path)} {
		for _, ending := range []string{"-wal", "-shm", "-journal", DraftsEnding, BrowserEnding, LinksEnding, namesEnding, UnverifiedEnding} {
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
