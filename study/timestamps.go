package study

import (
	"errors"
	"fmt"
	"time"

	"memaudit/storage"
	"memaudit/study/rfc3161"
)

// StoredRootsNote qualifies a check for which no roots were given.
const StoredRootsNote = "timestamps were checked against the roots stored with them; `memaudit verify --roots PEM` checks them against roots that you trust"

// CheckTimestamps checks every token again, against the entry that it covers.
// roots are in PEM; with none, each token is held against its stored ones.
func (v *View) CheckTimestamps(roots []byte) (findings []Finding, notes []string, err error) {
	var trusted rfc3161.Roots
	if len(roots) > 0 {
		trusted, err = rfc3161.ParseRoots(roots)
		if err != nil {
			return nil, nil, err
		}
	}
	rows, err := storage.All[storage.Timestamp](v.Reader)
	if err != nil {
		return nil, nil, err
	}
	for i, row := range rows {
		entry, err := v.EntryWith("seq", row.Seq)
		if err != nil {
			return nil, nil, err
		}
		if problem := recheck(&row, entry, trusted); problem != nil {
			findings = append(findings, Finding{
				Place: fmt.Sprintf("timestamp %d (ledger entry %d)", i+1, row.Seq), Problem: problem.Error(),
			})
		}
	}
	if len(rows) > 0 && trusted == nil {
		notes = append(notes, StoredRootsNote)
	} else if len(rows) == 0 && trusted != nil {
		notes = append(notes, "there is no timestamp to check against the roots")
	}
	return findings, notes, nil
}

func recheck(row *storage.Timestamp, entry Entry, roots rfc3161.Roots) (err error) {
	if roots == nil {
		roots, err = rfc3161.ParseRoots([]byte(row.Roots))
		if err != nil {
			return err
		}
	}
	switch token, err := rfc3161.Check(row.Reply, roots); {
	case err != nil:
		return err
	case token.Imprint != entry.Hash:
		return errors.New("the authority signed another hash than the entry has: the ledger was rebuilt after the timestamp")
	case !token.At.Equal(row.At):
		return fmt.Errorf("the stored time is not the token's, which is %s", token.At.Format(time.RFC3339))
	case token.Authority != row.Authority || token.Nonce != row.Nonce:
		return errors.New("the stored authority or nonce is not the token's")
	}
	return nil
}
