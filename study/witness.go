package study

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"time"

	"memaudit/storage"
	"memaudit/study/audit/report"
	"memaudit/study/refuse"
	"memaudit/study/rfc3161"
)

const timestampEntry = "timestamp"

// Timestamp is an outside authority's word that the ledger had reached an entry by a time.
type Timestamp = report.Timestamp

// Attached is a timestamp that the study now holds. Added is false if it did before.
type Attached struct {
	Timestamp
	Added bool `json:"added"`
}

// Summary is the result in a sentence.
func (a Attached) Summary() string {
	if !a.Added {
		return "The study has this timestamp already."
	}
	return fmt.Sprintf("Timestamped through entry %d at %s, by %s.", a.Through, a.At.Format(time.RFC3339), a.Authority)
}

func (v *View) requestForHead() (rfc3161.Request, error) {
	if _, err := v.Protocol(); err != nil {
		return rfc3161.Request{}, err
	}
	return rfc3161.NewRequest(v.Head.Hash)
}

// RequestTimestamp logs a request for the ledger's head, writes it to a new file,
// and gives the entry that it covers. The file appears last, since a reply to a
// request that was never logged would be refused.
func (s *Study) RequestTimestamp(path string) (head Entry, err error) {
	err = WriteNewFile(path, func(w io.Writer) error {
		return s.Do(func(op *Op) error {
			request, err := op.requestForHead()
			if err != nil {
				return err
			}
			head = op.Head
			op.Log(timestampEntry, fmt.Sprintf("requested through entry %d", head.Seq))
			_, err = w.Write(request.DER)
			return cmp.Or(err, op.Tx.Add(&storage.TimestampRequest{Seq: head.Seq, Nonce: request.Nonce}))
		})
	})
	return head, err
}

// AttachTimestamp stores the reply to a logged request, if it passes every check.
func (s *Study) AttachTimestamp(replyPath, rootsPath string) (attached Attached, err error) {
	reply, errReply := rfc3161.ReadFile(replyPath)
	roots, errRoots := rfc3161.ReadRoots(rootsPath)
	if err := cmp.Or(errReply, errRoots); err != nil {
		return attached, err
	}
	err = s.Do(func(op *Op) error {
		requests, err := storage.All[storage.TimestampRequest](op.Reader)
		if err == nil {
			attached, err = op.addTimestamp(reply, roots, requests)
		}
		return err
	})
	return attached, err
}

// SendTimestamp gets a timestamp over HTTP. The request is logged only with its
// reply, so a failure writes nothing, and no writer waits for the network.
func (s *Study) SendTimestamp(address, rootsPath string) (attached Attached, err error) {
	roots, err := rfc3161.ReadRoots(rootsPath)
	if err != nil {
		return attached, err
	}
	var seq int64
	request, err := Query(s, func(v *View) (rfc3161.Request, error) {
		seq = v.Head.Seq
		return v.requestForHead()
	})
	if err != nil {
		return attached, err
	}
	reply, err := rfc3161.Post(address, request)
	if err != nil {
		return attached, refuse.Because("no timestamp came from the authority: %v", err).Of(refuse.NoTimestamp).
			Hint("check the address, which starts with https:// or http://, or carry a file from `memaudit witness request`")
	}
	err = s.Do(func(op *Op) (err error) {
		logged := storage.TimestampRequest{Seq: seq, Nonce: request.Nonce}
		attached, err = op.addTimestamp(reply, roots, []storage.TimestampRequest{logged})
		if err != nil {
			return err
		}
		return op.Tx.Add(&logged)
	})
	return attached, err
}

func (op *Op) addTimestamp(reply []byte, roots rfc3161.Roots, requests []storage.TimestampRequest) (Attached, error) {
	token, err := rfc3161.Check(reply, roots)
	if err != nil {
		return Attached{}, refuse.Because("the reply is refused: %v", err).
			Hint("check that the reply and the roots come from the same authority, or ask again")
	}
	seq, err := op.answeredBy(token, requests)
	if err != nil {
		return Attached{}, err
	}
	row := &storage.Timestamp{Seq: seq, Nonce: token.Nonce, At: token.At, Authority: token.Authority, Reply: reply, Roots: roots.PEM()}
	attached := Attached{Timestamp: timestampOf(row)}
	same, err := storage.Count[storage.Timestamp](op.Reader, storage.Is("nonce", row.Nonce), storage.Is("authority", row.Authority),
		storage.Is("at", storage.FormatTime(row.At)))
	if err != nil || same > 0 {
		return attached, err
	}
	attached.Added = true
	op.Log(timestampEntry, fmt.Sprintf("attached through entry %d", seq))
	return attached, op.Tx.Add(row)
}

// answeredBy gives the entry of the request that a token answers.
func (v *View) answeredBy(token rfc3161.Token, requests []storage.TimestampRequest) (seq int64, err error) {
	problem := "its imprint is of other data than any request of this study"
	for _, request := range requests {
		entry, err := v.entryWith("seq", request.Seq)
		switch {
		case err != nil:
			return 0, err
		case entry.Hash == token.Imprint && request.Nonce == token.Nonce:
			return request.Seq, nil
		case entry.Hash == token.Imprint:
			problem = "its nonce is not that of a logged request"
		}
	}
	return 0, refuse.Because("the reply is refused: %s", problem).Of(refuse.UnaskedReply).
		Hint("send the authority a file from `memaudit witness request`, and attach its reply")
}

// entryWith finds an entry by seq or op; it is the zero Entry if there is none.
func (v *View) entryWith(column string, number int64) (found Entry, err error) {
	err = v.EachEntry(func(entry Entry) error {
		found = entry
		return nil
	}, storage.Is(column, number))
	return found, err
}

func timestampOf(row *storage.Timestamp) Timestamp {
	return Timestamp{Through: row.Seq, At: row.At, Authority: row.Authority}
}

// Timestamps lists the timestamps in the order attached.
func (v *View) Timestamps() ([]Timestamp, error) {
	list := []Timestamp{}
	err := storage.Each(v.Reader, func(row *storage.Timestamp) error {
		list = append(list, timestampOf(row))
		return nil
	})
	return list, err
}

// TimestampFile is a file for checking a timestamp with other tools.
type TimestampFile struct {
	Name    string
	Content []byte
}

// TimestampFiles gives each reply as N.tsr, and the roots that it was checked against as N-roots.pem.
func (v *View) TimestampFiles() (files []TimestampFile, err error) {
	rows, err := storage.All[storage.Timestamp](v.Reader)
	for i, row := range rows {
		files = append(files, TimestampFile{fmt.Sprintf("%d.tsr", i+1), row.Reply},
			TimestampFile{fmt.Sprintf("%d-roots.pem", i+1), []byte(row.Roots)})
	}
	return files, err
}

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
		entry, err := v.entryWith("seq", row.Seq)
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
