package bundle

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/forecasting/proof"
	"memaudit/study/refuse"
	"memaudit/study/rfc3161"
)

// VerifyAny checks whatever lies at path: a bundle, a study or a proof.
// rootsPath may be empty.
func VerifyAny(path, rootsPath string, progress study.Progress) (study.Verification, error) {
	var roots []byte
	if rootsPath != "" {
		trusted, err := rfc3161.ReadRoots(rootsPath)
		if err != nil {
			return study.Verification{}, err
		}
		roots = []byte(trusted.PEM())
	}
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return study.Verification{}, refuse.Because("there is no study, bundle or proof at %s", path).Hint("check the name")
	case err == nil && info.IsDir():
		return Verify(path, roots, progress)
	case filepath.Ext(path) == ".json" && !storage.IsStudy(path):
		return proof.Verify(path, roots)
	}
	return study.VerifyFile(path, roots, progress)
}
