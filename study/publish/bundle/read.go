package bundle

import (
	"cmp"
	"errors"
	"io/fs"
	"os"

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
	// results are set for a bundle.
	results *publish.Results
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
