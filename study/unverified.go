package study

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"memaudit/storage/wholefile"
	"memaudit/study/refuse"
)

// UnverifiedEnding names a file that exists while the study's last check has failed.
// It lies beside the study, since a damaged study may take no write.
const UnverifiedEnding = ".unverified"

const unverifiedWarning = "the last check of this study failed, so its figures cannot be trusted; verify it to see why"

func unverifiedPath(study string) string { return wholefile.Followed(study) + UnverifiedEnding }

// remembered keeps the outcome of a check for later commands, and adds a note if it cannot.
func (v Verification) remembered(study string) Verification {
	var err error
	if v.OK {
		err = forgetFailedCheck(study)
	} else {
		err = wholefile.Write(unverifiedPath(study), func(w io.Writer) error {
			_, err := fmt.Fprintln(w, v.Summary(), "memaudit warns of this until the study verifies again.")
			return err
		})
	}
	if err != nil {
		v.Notes = append(v.Notes, fmt.Sprintf("later commands will not know how this check ended: %v", err))
	}
	return v
}

func forgetFailedCheck(study string) error {
	if _, err := os.Lstat(unverifiedPath(study)); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return os.Remove(unverifiedPath(study))
}

// LastCheckFailed is true from a failed check, by any process, until one passes.
func (s *Study) LastCheckFailed() bool {
	_, err := os.Lstat(unverifiedPath(s.Path()))
	return err == nil || s.checkFailed.Load()
}

// RequireVerified checks the whole study, and refuses with the findings if there are any.
func (s *Study) RequireVerified(progress Progress) error {
	v, err := s.Verify(progress)
	return cmp.Or(err, v.Refusal("the study does not verify, so nothing was written", refuse.Unverified))
}

// Refusal lists the findings, and is nil without any.
func (v Verification) Refusal(cause string, kind refuse.Kind) error {
	var problems refuse.Problems
	for _, finding := range v.Findings {
		problems.Add("%s: %s", finding.Place, finding.Problem)
	}
	if refusal, failed := refuse.As(problems.Refusal(cause, v.Remedy)); failed {
		return refusal.Of(kind)
	}
	return nil
}
