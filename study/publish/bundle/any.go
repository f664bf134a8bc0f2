package bundle

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"memaudit/storage"
	"memaudit/storage/wholefile"
	"memaudit/study"
	"memaudit/study/forecasting/proof"
	"memaudit/study/publish/render/webpage"
	"memaudit/study/refuse"
	"memaudit/study/rfc3161"
)

// VerifyAny checks whatever lies at path: a bundle, a study or a proof.
// rootsPath may be empty.
func VerifyAny(path, rootsPath string, progress study.Progress) (checked Checked, err error) {
	roots, err := readRoots(rootsPath)
	if err != nil {
		return checked, err
	}
	switch info, errStat := os.Stat(path); {
	case errors.Is(errStat, fs.ErrNotExist):
		err = refuse.Because("there is no study, bundle or proof at %s", path).Hint("check the name")
	case errStat == nil && info.IsDir():
		return Verify(path, roots, progress)
	case filepath.Ext(path) == ".json" && !storage.IsStudy(path):
		checked.Verification, err = proof.Verify(path, roots)
	default:
		checked.Verification, err = study.VerifyFile(path, roots, progress)
	}
	return checked, err
}

func readRoots(path string) ([]byte, error) {
	if path == "" {
		return nil, nil
	}
	trusted, err := rfc3161.ReadRoots(path)
	return []byte(trusted.PEM()), err
}

// VerifyWithPage checks a bundle and, if it passes, writes the page that its rows give today.
func VerifyWithPage(path, rootsPath, pagePath string, progress study.Progress) (Checked, error) {
	roots, err := readRoots(rootsPath)
	if err != nil {
		return Checked{}, err
	}
	if holds(path, pagePath) {
		return Checked{}, refuse.Because("%s lies inside the bundle, which would no longer verify", pagePath).Hint("choose a name outside it")
	}
	return verifyThen(path, roots, progress, func(opened Opened) error {
		return study.ReplaceFile(pagePath, func(w io.Writer) error { return webpage.Write(w, opened.View, opened.results.Rounded(), nil) })
	})
}

// holds goes by the files themselves, so that no spelling or link gets round it.
func holds(folder, path string) bool {
	outer, err := os.Stat(folder)
	path, _ = filepath.Abs(wholefile.Followed(path))
	for ; err == nil && path != filepath.Dir(path); path = filepath.Dir(path) {
		if above, errAbove := os.Stat(filepath.Dir(path)); errAbove == nil && os.SameFile(outer, above) {
			return true
		}
	}
	return false
}
