package chatlog

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"

	"memaudit/study/input"
	"memaudit/study/refuse"
)

// errNotAChat lets an archive pass over the members that are something else.
var errNotAChat = errors.New("not a chat export")

// binaryMark is how soon a picture or a compressed file has a NUL, which no encoding would make a chat of.
const binaryMark = 16

// reading is the state of one call of Read.
type reading struct {
	Options
	visit   func(*Conversation) error
	summary Summary
	// depth counts the archives that are open, and nested the bytes unpacked from inner ones.
	depth  int
	nested uint64
}

// Read visits each conversation of an export, or of standard input for "-".
// Empty conversations are left out. An error from visit comes back as it is.
func Read(path string, o Options, visit func(*Conversation) error) (Summary, error) {
	known, _ := Formats()
	if o.Format != "" && !slices.ContainsFunc(formats, func(f format) bool { return f.name == o.Format }) {
		return Summary{}, refuse.Because("%q is an unknown format", o.Format).Of(refuse.CommandLine).Hint("give --format with one of %s", known)
	}
	file, err := input.OpenFile(path, o.Encoding)
	if err != nil {
		return Summary{}, err
	}
	defer file.Close()

	r := &reading{Options: o, visit: visit, summary: Summary{Format: o.Format}}
	err = r.file(file, o.Progress)
	switch {
	case errors.Is(err, errNotAChat) && o.Format != "":
		err = refuse.Because("%s is not a %s export", file.Name, o.Format).Of(refuse.ChatOptions).
			Hint("leave out --format, or give one of %s", known)
	case errors.Is(err, errNotAChat):
		err = refuse.Because("%s holds no chat in a known format", file.Name).Of(refuse.ChatOptions).
			Hint("check the file, or give --format with one of %s", known)
	case err == nil && o.Progress != nil:
		o.Progress(1)
	}
	return r.summary, err
}

// file tells by its content how a file or an archive's member is read.
func (r *reading) file(file *input.File, progress func(float64)) error {
	if file.Starts(input.ZIP) {
		return r.archive(file, progress)
	}
	start := file.Head()
	if len(start) == 0 || bytes.IndexByte(start[:min(len(start), binaryMark)], 0) >= 0 {
		return errNotAChat
	}
	if err := file.CheckText(); err != nil {
		return err
	}
	switch {
	case looksLikeJSON(start):
		return r.json(file, progress)
	case r.Format == WhatsApp, r.Format == "" && looksLikeWhatsApp(start):
		c, err := readWhatsApp(file.Name, file.Text(progress), r.Options)
		if err != nil {
			return err
		}
		return r.emit(c)
	}
	return r.table(file)
}

// looksLikeJSON looks past the bracket, with which WhatsApp lines also begin.
func looksLikeJSON(start []byte) bool {
	if rest, ok := bytes.CutPrefix(start, []byte("[")); ok {
		rest = bytes.TrimSpace(rest)
		return len(rest) == 0 || strings.IndexByte(`{[]`, rest[0]) >= 0
	}
	return bytes.HasPrefix(start, []byte("{"))
}

func (r *reading) table(file *input.File) error {
	if r.Format != "" && r.Format != Table {
		return errNotAChat
	}
	c, err := readTableChat(file, r.Options)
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
	r.summary.Format = cmp.Or(r.summary.Format, c.Format)
	if len(c.Messages) == 0 {
		return nil
	}
	for i, m := range c.Messages {
		if m.Kind == Text && strings.TrimSpace(m.Text) == "" {
			c.Messages[i].Kind = NoText
		}
	}
	r.summary.Conversations++
	r.summary.Messages += len(c.Messages)
	return r.visit(c)
}
