package storage

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
)

const evidencePartSize = 1 << 20

type evidencePart struct {
	Stamp
	SHA256 string `db:"sha256"`
	Part   int    `db:"part"`
	Data   []byte `db:"data"`
}

// ErrEvidenceChanged means that a file did not have the hash it was added under.
var ErrEvidenceChanged = errors.New("the file changed while it was being stored")

// AddEvidence stores content under its SHA-256, unless the study has it already.
func (tx *Tx) AddEvidence(sum string, content io.Reader) error {
	if parts, err := Count[evidencePart](tx.Reader, Is("sha256", sum)); err != nil || parts > 0 {
		return err
	}
	digest := sha256.New()
	buffer := make([]byte, evidencePartSize)
	for part := 0; ; part++ {
		n, err := io.ReadFull(content, buffer)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) {
			return err
		}
		digest.Write(buffer[:n])
		if err := tx.Add(&evidencePart{SHA256: sum, Part: part, Data: buffer[:n]}); err != nil {
			return err
		}
	}
	if hex.EncodeToString(digest.Sum(nil)) != sum {
		return ErrEvidenceChanged
	}
	return nil
}

// CopyEvidence writes out the file with this SHA-256, and checks it on the way.
func (r *Reader) CopyEvidence(w io.Writer, sum string) error {
	digest := sha256.New()
	err := each(r, "part", func(part *evidencePart) error {
		_, err := io.MultiWriter(w, digest).Write(part.Data)
		return err
	}, []Filter{Is("sha256", sum)})
	if err == nil && hex.EncodeToString(digest.Sum(nil)) != sum {
		return fmt.Errorf("%w: evidence file %s does not match its hash", ErrDamaged, sum)
	}
	return err
}
