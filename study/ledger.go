package study

import (
	"cmp"
	"errors"
	"fmt"

	"memaudit/storage"
	"memaudit/study/refuse"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// Entry is one operation in the ledger.
type Entry = storage.Entry

// Finding is one thing that does not verify.
type Finding = storage.Finding

// Ledger lists up to limit entries, the newest first: those before an entry
// (0 for the end) that hold the text match. No entry shows a mark.
func (s *Study) Ledger(limit int, before int64, match string) ([]Entry, error) {
	return Query(s, func(v *View) ([]Entry, error) {
		return v.LatestEntries(limit, storage.Page{Before: before, Match: match})
	})
}

// Verification is the result of checking a study or a bundle.
type Verification struct {
	OK       bool      `json:"ok"`
	Findings []Finding `json:"findings"`
	// Notes say what was not, or could not be, checked.
	Notes   []string `json:"notes"`
	Entries int64    `json:"entries"`
	Rows    int      `json:"rows"`
	Head    string   `json:"head"`
	Remedy  string   `json:"remedy,omitempty"`
}

// Summary is the result in a sentence.
func (v Verification) Summary() string {
	if v.OK {
		return fmt.Sprintf("Verified: %s and %s match their hashes.", words.Count(int(v.Entries), "ledger entry"),
			words.Count(v.Rows, "row"))
	}
	return fmt.Sprintf("Verification failed, with %s.", words.Count(len(v.Findings), "finding"))
}

// Document lays the result out for reading.
func (v Verification) Document() document.Document {
	tone := document.Good
	if !v.OK {
		tone = document.Bad
	}
	return append(document.Text(tone, v.Summary()), v.Details()...)
}

// Details are all of Document but its first sentence.
func (v Verification) Details() (d document.Document) {
	if v.OK {
		d.Add(document.Fields{{Label: "Head", Value: v.Head}})
	} else {
		var findings document.List
		for _, finding := range v.Findings {
			findings = append(findings, finding.Place+": "+finding.Problem)
		}
		d.Add(findings)
		d.Say(document.Strong, "What to do: %s.", v.Remedy)
	}
	for _, note := range v.Notes {
		d.Say(document.Faint, "Note: %s.", note)
	}
	return d
}

// Verify recomputes every hash from the stored rows, and gathers all findings. Warnings tells of a failure until a check passes.
func (s *Study) Verify(progress Progress) (Verification, error) {
	v, err := s.verify(nil, progress)
	if err != nil {
		return v, err
	}
	noted := v.remembered(s.Path())
	s.checkFailed.Store(!v.OK && len(noted.Notes) > len(v.Notes))
	return noted, nil
}

// QueryChecked is Query for a result that people will rely on. Meanwhile it holds the rows of a scope against the ledger,
// and if they do not hold, the error is RequireVerified's.
func QueryChecked[T any](s *Study, scope storage.Scope, read func(*View) (T, error)) (T, error) {
	holds := make(chan bool, 1)
	go func() {
		ok, err := s.db.Holds(scope)
		holds <- ok && err == nil
	}()
	result, err := Query(s, read)
	if !<-holds {
		if errVerify := s.RequireVerified(nil); errVerify != nil {
			var none T
			return none, errVerify
		}
	}
	return result, err
}

// ReadVerified is Read for a caller that reads every row, and the ledger, through the check. So the study is read once and not twice.
// If it does not verify, the error is RequireVerified's.
func (s *Study) ReadVerified(read func(*View, *storage.Check) error) error {
	passes := false
	err := s.Read(func(v *View) error {
		check := s.db.StartCheck()
		err := read(v, check)
		findings, _, errTimestamps := v.CheckTimestamps(nil)
		passes = check.Passes(v.Reader) && len(findings) == 0
		return cmp.Or(err, errTimestamps)
	})
	if !passes {
		return cmp.Or(s.RequireVerified(nil), err, storage.ErrDamaged)
	}
	Verification{OK: true}.remembered(s.Path())
	return err
}

func (s *Study) verify(roots []byte, progress Progress) (Verification, error) {
	checked, err := s.db.Verify(progress)
	if err != nil {
		return Verification{}, explain(s.Path(), err)
	}
	v := Verification{
		Findings: checked.Findings,
		Notes:    checked.Notes,
		Entries:  checked.Head.Seq,
		Rows:     checked.Rows,
		Head:     checked.Head.Hash,
	}
	err = s.Read(func(view *View) error {
		findings, notes, err := view.CheckTimestamps(roots)
		v.Findings, v.Notes = append(v.Findings, findings...), append(v.Notes, notes...)
		return err
	})
	// The damage that was found may be why the timestamps cannot be read.
	if err != nil && len(v.Findings) == 0 {
		return Verification{}, err
	} else if err != nil {
		v.Notes = append(v.Notes, "the timestamps could not be checked")
	}
	return v.Conclude(restoreRemedy(s.Path())), nil
}

// VerifyFile is Verify for a file that may be too damaged to open. roots, in
// PEM, are the timestamp authorities to trust; with none, the stored ones are used.
func VerifyFile(path string, roots []byte, progress Progress) (Verification, error) {
	v, err := verifyFile(path, roots, progress)
	if err != nil {
		return v, err
	}
	return v.remembered(path), nil
}

// verifyFile leaves no note of a failure beside the file.
func verifyFile(path string, roots []byte, progress Progress) (_ Verification, err error) {
	s, err := Open(path)
	if errors.Is(err, refuse.Damaged) {
		return Verification{Findings: []Finding{{Place: "file", Problem: err.Error()}}}.Conclude(restoreRemedy(path)), nil
	} else if err != nil {
		return Verification{}, err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	v, err := s.verify(roots, progress)
	v.Notes = append(v.Notes, s.upgradeWarning()...)
	return v, err
}

// Conclude sets OK from the findings, and gives a failure its remedy.
func (v Verification) Conclude(remedy string) Verification {
	v.Findings, v.Notes = append([]Finding{}, v.Findings...), append([]string{}, v.Notes...)
	v.OK = len(v.Findings) == 0
	if !v.OK {
		v.Remedy = remedy
	}
	return v
}

func restoreRemedy(path string) string {
	return fmt.Sprintf("`memaudit -s %s restore` sets this file aside, and goes on from the newest backup in %s that verifies",
		path, storage.BackupFolder(path))
}

// Entries is the ledger's length: a cheap way to notice anyone's writes.
func (s *Study) Entries() (int64, error) {
	return Query(s, func(v *View) (int64, error) { return v.Head.Seq, nil })
}
