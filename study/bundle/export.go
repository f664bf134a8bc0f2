// Package bundle writes a study's results to a folder.
package bundle

import (
	"io"
	"os"
	"path/filepath"

	"memaudit/storage/wholefile"
	"memaudit/study"
	"memaudit/study/refuse"
	"memaudit/study/results"
	"memaudit/study/safetext"
)

// Export writes the report into a new folder, whole or not at all.
func Export(s *study.Study, folder string) error {
	results, err := results.Of(s, nil)
	if err != nil {
		return err
	}
	if _, err := os.Lstat(folder); err == nil {
		return refuse.Because("%s already exists, and is never overwritten", folder).Hint("choose another name")
	}
	temp, err := os.MkdirTemp(filepath.Dir(filepath.Clean(folder)), ".memaudit-*.partial")
	if err != nil {
		return refuse.Because("cannot write beside %s: %v", folder, err).Hint("choose a folder that exists and that you may write in")
	}
	defer func() { _ = os.RemoveAll(temp) }()
	for name, write := range map[string]func(io.Writer) error{
		"report.json": func(w io.Writer) error { return safetext.WriteJSON(w, results) },
		"report.md":   results.Document().WriteMarkdown,
		"cells.csv":   results.CellTable().WriteCSV,
	} {
		if err := wholefile.Fill(filepath.Join(temp, name), write); err != nil {
			return err
		}
	}
	return os.Rename(temp, folder)
}
