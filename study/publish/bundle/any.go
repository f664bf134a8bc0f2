package bundle

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"memaudit/storage"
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
	return verifyThen(path, roots, progress, func(opened Opened) error {
		return study.ReplaceFile(pagePath, func(w io.Writer) error { return webpage.Write(w, opened.View, opened.Results.Rounded(), nil) })
	})
}
