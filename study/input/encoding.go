package input

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"memaudit/study/refuse"
)

const chunk = 64 << 10

// The first bytes of files that are not text.
const (
	ZIP         = "PK\x03\x04"
	OldWorkbook = "\xd0\xcf\x11\xe0"
)

// Encoding names how a file without a byte-order mark is stored, as web pages name it. Empty is UTF-8.
type Encoding string

// Validate refuses a name that no decoder has.
func (e Encoding) Validate() error {
	if found, err := htmlindex.Get(string(e)); e != "" && (err != nil || found == encoding.Replacement) {
		return fmt.Errorf("%q is not an encoding such as utf-8, windows-1251 or shift_jis", e)
	}
	return nil
}

// use takes the byte-order mark before the name. Only utf-8 still has a say, since it lets damage in.
func (f *File) use(e Encoding) *File {
	f.Marked = f.Starts("\ufeff") || f.Starts("\xff\xfe") || f.Starts("\xfe\xff")
	if named, err := htmlindex.Get(string(e)); err == nil && (!f.Marked || named == unicode.UTF8) {
		f.named = named
	}
	return f
}

func (f *File) decode(stored io.Reader) io.Reader {
	if f.named == nil && !f.Marked {
		return stored
	}
	decoder := unicode.BOMOverride(cmp.Or(f.named, encoding.Nop).NewDecoder())
	if f.named == unicode.UTF8 {
		// What follows a UTF-8 mark would otherwise pass as it is.
		decoder = transform.Chain(decoder, unicode.UTF8.NewDecoder())
	}
	return transform.NewReader(bufio.NewReaderSize(stored, chunk), decoder)
}

// CheckText refuses the first line that is not in the file's encoding. It could be in any of several others, so none is tried.
func (f *File) CheckText() error {
	if f.named == unicode.UTF8 {
		return nil
	}
	in := transform.NewReader(bufio.NewReaderSize(f.Text(nil), chunk), encoding.UTF8Validator)
	buffer := make([]byte, chunk)
	var feeds, returns int
	for {
		n, err := in.Read(buffer)
		sound, replaced := buffer[:n], false
		if f.named != nil {
			sound, _, replaced = bytes.Cut(sound, []byte("\ufffd"))
		}
		feeds += bytes.Count(sound, []byte("\n"))
		returns += bytes.Count(sound, []byte("\r"))
		switch {
		case replaced, errors.Is(err, encoding.ErrInvalidUTF8):
			return f.notText(1 + max(feeds, returns))
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return refuse.Unreadable(f.Name, err)
		}
	}
}

func (f *File) notText(line int) error {
	expected := "UTF-8"
	if f.named != nil {
		expected, _ = htmlindex.Name(f.named) // It came from the same index.
	}
	return refuse.Because("%s, line %d: the text is not valid %s", f.Name, line, expected).Of(refuse.UnknownEncoding).
		Hint("name the file's encoding, such as --encoding windows-1252 for a file from Excel; --encoding utf-8 lets a damaged file in")
}
