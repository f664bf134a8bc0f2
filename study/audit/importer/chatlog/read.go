package chatlog

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"memaudit/study/input"
	"memaudit/study/refuse"
	"memaudit/study/text/words"
)

// sniffSize is how much of a file's start decides its kind.
const sniffSize = 64 << 10

// errNotAChat lets an archive pass over the members that are something else.
var errNotAChat = errors.New("not a chat export")

// reading is the state of one call of Read.
type reading struct {
	Options
	visit   func(*Conversation) error
	summary Summary
	// done and total are bytes; total is zero for a pipe.
	done, total int64
}

// Read visits each conversation of an export, or of standard input for "-".
// Empty conversations are left out. An error from visit comes back as it is.
func Read(path string, o Options, visit func(*Conversation) error) (Summary, error) {
	if o.Format != "" && !slices.Contains(Formats, o.Format) {
		return Summary{}, refuse.Because("%q is an unknown format", o.Format).Hint("give --format with one of %s", words.List(Formats))
	}
	file, err := input.Open(path)
	if err != nil {
		return Summary{}, err
	}
	defer func() { _ = file.Close() }()

	r := &reading{Options: o, visit: visit, summary: Summary{Format: o.Format}}
	name, onDisk := path, ""
	if path == input.Stdin {
		name = "standard input"
	} else if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		onDisk, r.total = path, info.Size()
	}
	raw := bufio.NewReader(file)
	if magic, _ := raw.Peek(4); string(magic) == "PK\x03\x04" || string(magic) == "PK\x05\x06" {
		err = withFile(name, onDisk, raw, func(path string) error { return r.archive(name, path) })
	} else {
		err = r.text(name, onDisk, raw)
	}
	switch {
	case errors.Is(err, errNotAChat) && o.Format != "":
		err = refuse.Because("%s is not a %s export", name, o.Format).Hint("leave out --format, or give one of %s", words.List(Formats))
	case errors.Is(err, errNotAChat):
		err = refuse.Because(
			"%s holds no chat in a known format",
			name,
		).Hint(
			"check the file, or give --format with one of %s",
			words.List(Formats),
		)
	case err == nil && o.Progress != nil:
		o.Progress(1)
	}
	return r.summary, err
}

// text reads anything but an archive. onDisk is empty unless src is a file that
// can be opened again.
func (r *reading) text(name, onDisk string, src io.Reader) error {
	in := bufio.NewReaderSize(input.NewReader(&meter{src, r}), sniffSize)
	start, err := in.Peek(sniffSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return refuse.Unreadable(name, err)
	}
	switch {
	case len(bytes.TrimSpace(start)) == 0:
		return errNotAChat
	case looksLikeJSON(start):
		if r.Format == Table || r.Format == WhatsApp {
			return errNotAChat
		}
		return r.json(name, in)
	case r.Format == WhatsApp, r.Format == "" && looksLikeWhatsApp(start):
		c, err := readWhatsApp(name, in, r.Options)
		if err != nil {
			return err
		}
		return r.emit(c)
	}
	return withFile(name, onDisk, in, r.table)
}

// looksLikeJSON looks past the bracket, with which WhatsApp lines also begin.
func looksLikeJSON(start []byte) bool {
	start = bytes.TrimSpace(start)
	if rest, ok := bytes.CutPrefix(start, []byte("[")); ok {
		rest = bytes.TrimSpace(rest)
		return len(rest) == 0 || strings.IndexByte(`{[]`, rest[0]) >= 0
	}
	return bytes.HasPrefix(start, []byte("{"))
}

func (r *reading) table(path string) error {
	if r.Format != "" && r.Format != Table {
		return errNotAChat
	}
	o := r.Options
	o.Progress = nil // the table may be only one member of an archive
	c, err := readTableChat(path, o)
	if errors.Is(err, errNotATable) {
		if _, explained := refuse.As(err); r.Format == "" || !explained {
			return errNotAChat
		}
	}
	if err != nil {
		return err
	}
	return r.emit(c)
}

func (r *reading) emit(c *Conversation) error {
	if r.summary.Format == "" {
		r.summary.Format = c.Format
	}
	if len(c.Messages) == 0 {
		return nil
	}
	r.summary.Conversations++
	r.summary.Messages += len(c.Messages)
	return r.visit(c)
}

// withFile serves readers that need a path, through a private copy if need be.
func withFile(name, onDisk string, src io.Reader, use func(path string) error) error {
	if onDisk != "" {
		return use(onDisk)
	}
	tmp, err := os.CreateTemp("", "memaudit-chat-")
	if err != nil {
		return fmt.Errorf("copying %s: %w", name, err)
	}
	defer func() { _ = os.Remove(tmp.Name()) }()
	_, err = io.Copy(tmp, src)
	err = errors.Join(err, tmp.Close())
	if err != nil {
		return refuse.Unreadable(name, err)
	}
	err = use(tmp.Name())
	if refusal, ok := refuse.As(err); ok {
		rename := strings.NewReplacer(tmp.Name(), name).Replace
		refusal.Cause, refusal.Remedy = rename(refusal.Cause), rename(refusal.Remedy)
		for i, detail := range refusal.Details {
			refusal.Details[i] = rename(detail)
		}
	}
	return err
}

// meter reports progress as bytes are read.
type meter struct {
	src io.Reader
	of  *reading
}

func (m *meter) Read(p []byte) (int, error) {
	n, err := m.src.Read(p)
	r := m.of
	r.done += int64(n)
	if r.Progress != nil && r.total > 0 {
		r.Progress(min(1, float64(r.done)/float64(r.total)))
	}
	return n, err
}
