package capture

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/input"
	"memaudit/study/refuse"
)

// MaxEvidenceSize is the limit for one evidence file.
const MaxEvidenceSize = 256 << 20

// Evidence is a file to keep with a capture, such as a screenshot or a recording.
type Evidence struct {
	Name   string `json:"name"`
	SHA256 string `json:"sha256"`
	Size   int64  `json:"size"`
	// Private is set for a file that no bundle has, unless the coordinator publishes it.
	Private bool `json:"private,omitempty"`
	open    func() (io.ReadCloser, error)
}

// EvidenceFile hashes a file now, so that no write lock is held for it later.
func EvidenceFile(path string) (Evidence, error) {
	if path == input.Stdin {
		data, err := input.ReadBytes(path, "an evidence file", MaxEvidenceSize)
		if err != nil {
			return Evidence{}, err
		}
		return EvidenceOf("standard-input", data)
	}
	if info, err := os.Stat(path); err == nil && info.Size() > MaxEvidenceSize {
		return Evidence{}, evidenceTooLarge(path)
	}
	return measure(path, func() (io.ReadCloser, error) { return input.Open(path) })
}

// EvidenceOf makes evidence of bytes in memory.
func EvidenceOf(name string, data []byte) (Evidence, error) {
	return measure(name, func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil })
}

func evidenceTooLarge(path string) error {
	return refuse.Because("%s is too large: the limit for an evidence file is %s", path, input.Limit(MaxEvidenceSize)).
		Of(refuse.TooLarge).Hint("trim or compress it, or attach it in parts")
}

func measure(path string, open func() (io.ReadCloser, error)) (Evidence, error) {
	content, err := open()
	if err != nil {
		return Evidence{}, err
	}
	defer func() { _ = content.Close() }()
	digest := sha256.New()
	size, err := io.Copy(digest, io.LimitReader(content, MaxEvidenceSize+1))
	switch {
	case err != nil:
		return Evidence{}, refuse.Unreadable(path, err)
	case size > MaxEvidenceSize:
		return Evidence{}, evidenceTooLarge(path)
	case size == 0:
		return Evidence{}, refuse.Because("the evidence file %s is empty", path).Hint("attach the file once it has been saved")
	}
	name := strings.ToValidUTF8(filepath.Base(path), "_")
	return Evidence{Name: name, SHA256: hex.EncodeToString(digest.Sum(nil)), Size: size, open: open}, nil
}

// Attach keeps files with an item.
func Attach(op *study.Op, run, item string, files []Evidence) error {
	for _, file := range files {
		content, err := file.open()
		if err != nil {
			return err
		}
		err = op.Tx.AddEvidence(file.SHA256, io.LimitReader(content, file.Size+1))
		_ = content.Close()
		if errors.Is(err, storage.ErrEvidenceChanged) {
			return refuse.Because("%s changed while it was being stored", file.Name).
				Of(refuse.BadInput).Hint("wait until it has been saved, then try again")
		}
		if err != nil {
			return err
		}
		row := &storage.Attachment{Run: run, Item: item, Name: file.Name, SHA256: file.SHA256, Size: file.Size, Private: file.Private}
		if err := op.Tx.Add(row); err != nil {
			return err
		}
	}
	return nil
}

// SaveEvidence copies a stored evidence file out of the study. It never overwrites.
func SaveEvidence(s *study.Study, sum, path string) error {
	return s.Read(func(v *study.View) error {
		if n, err := storage.Count[storage.Attachment](v.Reader, storage.Is("sha256", sum)); err != nil {
			return err
		} else if n == 0 {
			return refuse.Because("the study has no evidence file %q", sum).Of(refuse.CommandLine).
				Hint("`memaudit show CELL` lists a cell's files with their hashes")
		}
		return study.WriteNewFile(path, func(w io.Writer) error { return v.CopyEvidence(w, sum) })
	})
}

// Attachment is an evidence file of a cell or fact.
type Attachment = storage.Attachment

// Attachments lists every evidence file.
func Attachments(v *study.View) ([]Attachment, error) { return storage.All[Attachment](v.Reader) }

// Keep adds some bytes to the attempt's evidence, unless there are none.
func (a *Attempt) Keep(name string, content []byte, private bool) error {
	if len(content) == 0 {
		return nil
	}
	file, err := EvidenceOf(name, content)
	file.Private = private
	a.Evidence = append(slices.Clip(a.Evidence), file)
	return err
}
