// Package witness gets outside timestamps for the ledger, and says what they witness.
package witness

import (
	"cmp"
	"fmt"
	"io"
	"time"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit/report"
	"memaudit/study/endpoint"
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

func requestForHead(v *study.View) (rfc3161.Request, error) {
	if _, err := v.Protocol(); err != nil {
		return rfc3161.Request{}, err
	}
	return rfc3161.NewRequest(v.Head.Hash)
}

// Request logs a request for the ledger's head, writes it to a new file,
// and gives the entry that it covers. The file appears last, since a reply to a
// request that was never logged would be refused.
func Request(s *study.Study, path string) (head study.Entry, err error) {
	err = study.WriteNewFile(path, func(w io.Writer) error {
		return s.Do(func(op *study.Op) error {
			request, err := requestForHead(op.View)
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

// Attach stores the reply to a logged request, if it passes every check.
func Attach(s *study.Study, replyPath, rootsPath string) (attached Attached, err error) {
	reply, errReply := rfc3161.ReadFile(replyPath)
	roots, errRoots := rfc3161.ReadRoots(rootsPath)
	if err := cmp.Or(errReply, errRoots); err != nil {
		return attached, err
	}
	return study.Perform(s, func(op *study.Op) (Attached, error) {
		requests, err := storage.All[storage.TimestampRequest](op.Reader)
		if err != nil {
			return Attached{}, err
		}
		return addTimestamp(op, reply, roots, requests)
	})
}

// Send gets a timestamp from an address that a person has just given.
func Send(s *study.Study, address, rootsPath string) (Attached, error) {
	if !endpoint.IsWebAddress(address) {
		return Attached{}, refuse.Because("that is no web address").Of(refuse.NoTimestamp).
			Hint("start it with https:// or http://, and put no password in it")
	}
	return SendAsLocked(s, address, rootsPath)
}

// SendAsLocked gets a timestamp over HTTP, from an address that an earlier release may have locked with a password.
// The request is logged only with its reply, so a failure writes nothing, and no writer waits for the network.
func SendAsLocked(s *study.Study, address, rootsPath string) (attached Attached, err error) {
	roots, err := rfc3161.ReadRoots(rootsPath)
	if err != nil {
		return attached, err
	}
	var seq int64
	request, err := study.Query(s, func(v *study.View) (rfc3161.Request, error) {
		seq = v.Head.Seq
		return requestForHead(v)
	})
	if err != nil {
		return attached, err
	}
	reply, err := rfc3161.Post(address, request)
	if err != nil {
		return attached, refuse.Because("no timestamp came from the authority: %v", err).Of(refuse.NoTimestamp).
			Hint("check the address, which starts with https:// or http://, or carry a file from `memaudit witness request`")
	}
	return study.Perform(s, func(op *study.Op) (Attached, error) {
		logged := storage.TimestampRequest{Seq: seq, Nonce: request.Nonce}
		attached, err := addTimestamp(op, reply, roots, []storage.TimestampRequest{logged})
		if err != nil {
			return attached, err
		}
		return attached, op.Tx.Add(&logged)
	})
}

func addTimestamp(op *study.Op, reply []byte, roots rfc3161.Roots, requests []storage.TimestampRequest) (Attached, error) {
	token, err := rfc3161.Check(reply, roots)
	if err != nil {
		return Attached{}, refuse.Because("the reply is refused: %v", err).
			Of(refuse.BadInput).Hint("check that the reply and the roots come from the same authority, or ask again")
	}
	seq, err := answeredBy(op.View, token, requests)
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
func answeredBy(v *study.View, token rfc3161.Token, requests []storage.TimestampRequest) (seq int64, err error) {
	problem := "its imprint is of other data than any request of this study"
	for _, request := range requests {
		entry, err := v.EntryWith("seq", request.Seq)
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

func timestampOf(row *storage.Timestamp) Timestamp {
	return Timestamp{Through: row.Seq, At: row.At, Authority: row.Authority}
}

// Timestamps lists the timestamps in the order attached.
func Timestamps(v *study.View) ([]Timestamp, error) {
	list := []Timestamp{}
	err := storage.Each(v.Reader, func(row *storage.Timestamp) error {
		list = append(list, timestampOf(row))
		return nil
	})
	return list, err
}

// File is a file for checking a timestamp with other tools.
type File struct {
	Name    string
	Content []byte
}

// Files gives each reply as N.tsr, and the roots that it was checked against as N-roots.pem.
func Files(v *study.View) (files []File, err error) {
	rows, err := storage.All[storage.Timestamp](v.Reader)
	for i, row := range rows {
		files = append(files, File{fmt.Sprintf("%d.tsr", i+1), row.Reply},
			File{fmt.Sprintf("%d-roots.pem", i+1), []byte(row.Roots)})
	}
	return files, err
}
