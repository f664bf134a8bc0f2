package study

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"memaudit/storage"
	"memaudit/storage/wholefile"
	"memaudit/study/refuse"
	"memaudit/study/text/words"
)

// WriteNewFile writes a file whole or not at all, and never overwrites.
func WriteNewFile(path string, write func(io.Writer) error) error {
	if belongsToStudy(path) {
		return checkReplaceable(path)
	}
	if err := CheckOutsideBundles(path); err != nil {
		return err
	}
	return ExplainNewFile(path, wholefile.Create(path, func(temp string) error { return wholefile.Fill(temp, write) }))
}

// ReplaceFile writes a file whole or not at all, over an earlier one unless that is an input or somebody's work.
func ReplaceFile(path string, write func(io.Writer) error) error {
	if err := checkReplaceable(path); err != nil {
		return err
	}
	return ExplainNewFile(path, wholefile.Write(path, write))
}

// ChangeFile has change read a file and say how to write it back, while other writers wait their turn.
func ChangeFile(path string, change func(path string) (write func(io.Writer) error, err error)) error {
	return ExplainNewFile(path, wholefile.InTurn(path, func(path string) error {
		write, err := change(path)
		if err != nil {
			return err
		}
		return wholefile.Write(path, write)
	}))
}

// WriteNewFolder has fill write a folder that appears whole or not at all. It replaces only an empty one.
func WriteNewFolder(path string, fill func(folder string) error) error {
	if err := CheckOutsideBundles(path); err != nil {
		return err
	}
	return ExplainNewFile(path, wholefile.CreateFolder(filepath.Clean(path), fill))
}

// CheckNewFolder is CheckUnused for WriteNewFolder.
func CheckNewFolder(path string) error {
	if entries, err := os.ReadDir(path); err == nil && len(entries) == 0 {
		return CheckOutsideBundles(path)
	}
	return CheckUnused(path)
}

// CheckUnused refuses a name that is taken, before long work is spent on it.
func CheckUnused(path string) error {
	if _, err := os.Lstat(path); err == nil {
		return ExplainNewFile(path, fs.ErrExist)
	}
	return CheckOutsideBundles(path)
}

// ExplainNewFile adds the remedy to a failure to write a file.
func ExplainNewFile(path string, err error) error {
	switch {
	case errors.Is(err, fs.ErrExist):
		return refuse.Because("%s already exists, and is never overwritten", path).Of(refuse.Exists).Hint("choose another name")
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrPermission):
		return refuse.Because("%v", err).Hint("choose a folder that exists and that you may write in")
	}
	return explain(path, err)
}

// InFolder lists the study files in a folder.
func InFolder(folder string) []string { return FilesEnding(folder, Extension) }

// FilesEnding lists the files of one kind in a folder, but for hidden ones.
func FilesEnding(folder, extension string) []string {
	entries, _ := os.ReadDir(folder) // An unreadable folder offers none.
	var paths []string
	for _, entry := range entries {
		if name := entry.Name(); !entry.IsDir() && strings.HasSuffix(name, extension) && !strings.HasPrefix(name, ".") {
			paths = append(paths, filepath.Join(folder, name))
		}
	}
	return paths
}

// Only gives the one study in a folder.
func Only(folder string) (string, error) {
	switch paths := InFolder(folder); len(paths) {
	case 0:
		if gone := GoneFrom(folder); len(gone) > 0 {
			return "", refuse.Because("%s is gone, but its backups are here", gone[0]).Of(refuse.CommandLine).
				Hint("bring it back with `memaudit -s %s restore`", gone[0])
		}
		return "", refuse.Because("there is no study in this folder").Of(refuse.CommandLine).
			Hint("name one with -s FILE, or create one with `memaudit new FILE`")
	case 1:
		return paths[0], nil
	default:
		return "", refuse.Because("this folder holds several studies: %s", words.List(paths)).Of(refuse.CommandLine).
			Hint("choose one with -s FILE")
	}
}

// GoneFrom lists the studies of which a folder holds only the backups.
func GoneFrom(folder string) (paths []string) {
	entries, _ := os.ReadDir(folder) // An unreadable folder offers no study.
	for _, entry := range entries {
		name, _, _ := strings.Cut(entry.Name(), Extension+".")
		path := filepath.Join(folder, name+Extension)
		if _, err := os.Lstat(path); err != nil && storage.BackupFolder(path) == filepath.Join(folder, entry.Name()) {
			paths = append(paths, path)
		}
	}
	return paths
}
