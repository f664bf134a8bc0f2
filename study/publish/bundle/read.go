package bundle

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/publish"
	"memaudit/study/refuse"
)

// Opened is a study, or a bundle's replica, that has verified.
type Opened struct {
	*study.View
	Bundle bool
	// Pseudonyms is set where its people do not go by their names.
	Pseudonyms bool
	// Results are set for a bundle. They are what its rows give today.
	Results *publish.Results
	// Earlier is set for a bundle that an earlier release rendered.
	Earlier bool
}

// CheckFolder refuses whatever is no bundle. It does not verify one.
func CheckFolder(path string) error {
	const exported = "name a folder that `memaudit export` wrote"
	holds := func(name string) bool {
		_, err := os.Lstat(filepath.Join(path, name))
		return err == nil
	}
	switch _, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return refuse.Because("there is no bundle at %s", path).Of(refuse.Missing).Hint("check the name")
	case err != nil:
		return refuse.Unreadable(path, err)
	case slices.ContainsFunc([]string{checksumFile, editionFile, ledgerFile}, holds):
		return nil
	case storage.IsStudy(path):
		return refuse.Because("%s is a study, which holds private data, and not a bundle", path).Of(refuse.StudyForBundle).
			Hint("%s; a study is named with -s FILE", exported)
	}
	return refuse.Because("%s is not a bundle", path).Of(refuse.NotABundle).Hint(exported)
}

// Within gives the bundles directly in a folder, and its other folders. Where it holds none, or is one, it gives the folder itself.
func Within(folder string) (bundles, others []string) {
	entries, _ := os.ReadDir(folder) // Reading the folder as a bundle then says what is wrong.
	for _, entry := range entries {
		if path := filepath.Join(folder, entry.Name()); CheckFolder(path) == nil {
			bundles = append(bundles, path)
		} else if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			others = append(others, path)
		}
	}
	if bundles == nil || CheckFolder(folder) == nil {
		return []string{folder}, nil
	}
	return bundles, others
}

// Read is ReadAny for a bundle alone.
func Read(path string, progress study.Progress, use func(Opened) error) error {
	if err := CheckFolder(path); err != nil {
		return err
	}
	return ReadAny(path, progress, use)
}

// ReadAny hands use the study or bundle at path, which it leaves as it was. It refuses one that does not verify.
func ReadAny(path string, progress study.Progress, use func(Opened) error) error {
	var checked Checked
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return refuse.Because("there is no study or bundle at %s", path).Hint("check the name")
	case err != nil:
		return refuse.Unreadable(path, err)
	case info.IsDir():
		checked, err = verifyThen(path, nil, progress, use)
	default:
		checked.Verification, err = study.ReadSnapshot(path, progress, func(v *study.View) error { return use(Opened{View: v}) })
	}
	return cmp.Or(err, checked.Refusal(path+" does not verify", refuse.OtherUnverified))
}
