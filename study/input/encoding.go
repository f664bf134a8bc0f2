package input

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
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

// Encoding names how a file without a byte-order mark is stored, as web pages name it.
type Encoding string

// Ask refuses a file that would be taken for Windows-1252, for a caller that can ask the user.
const Ask Encoding = "?"

// Own is for files that the program wrote, to which Named does not apply.
const Own Encoding = "own"

// Named is the encoding that the user gave when the program started. Like a locale, it
// is set once and holds for every file that has no other.
var Named Encoding

// Validate refuses a name that no decoder has.
func (e Encoding) Validate() error {
	if found, err := htmlindex.Get(string(e)); e != "" && (err != nil || found == encoding.Replacement) {
		return fmt.Errorf("%q is not an encoding such as utf-8, windows-1251 or shift_jis", e)
	}
	return nil
}

func settle(f *File, e Encoding) (*File, error) {
	f.encoding = f.declared(e)
	// Archives and workbooks are not text.
	if e == Ask && f.encoding == nil && !f.Starts(ZIP) && !f.Starts(OldWorkbook) {
		if valid, invalid := f.count(); invalid > valid {
			f.Close()
			return nil, refuse.Because("%s is not UTF-8", f.Name).Of(refuse.UnknownEncoding).Hint("name its encoding")
		}
	}
	return f, nil
}

// declared is what a mark or a name says, or nil. Any mark will do for the decoder, which reads it again.
func (f *File) declared(e Encoding) encoding.Encoding {
	if f.Starts("\ufeff") || f.Starts("\xff\xfe") || f.Starts("\xfe\xff") {
		return unicode.UTF8BOM
	}
	if e == "" || e == Ask {
		e = Named
	}
	if named, err := htmlindex.Get(string(e)); err == nil {
		return named
	}
	return f.unmarkedUTF16()
}

func (f *File) decode(stored io.Reader, at int64) io.Reader {
	if f.encoding == unicode.UTF8 && !f.Mend {
		return stored
	}
	var decoder transform.Transformer = f.encoding.NewDecoder()
	if at == 0 {
		decoder = unicode.BOMOverride(decoder)
	}
	if f.Mend {
		decoder = transform.Chain(decoder, unicode.UTF8.NewDecoder())
	}
	return transform.NewReader(bufio.NewReaderSize(stored, chunk), decoder)
}

// unmarkedUTF16 and guess are the compatibility step: the first release read these two
// encodings without being told. Add nothing to it; any other must be named.
func (f *File) unmarkedUTF16() encoding.Encoding {
	var start [2]byte
	if n, _ := f.data.ReadAt(start[:], 0); n < 2 || (start[0] == 0) == (start[1] == 0) {
		return nil
	}
	return unicode.UTF16(start[0] != 0, unicode.IgnoreBOM)
}

func (f *File) guess() {
	f.encoding = unicode.UTF8
	switch valid, invalid := f.count(); {
	case invalid > valid:
		f.encoding = charmap.Windows1252
		f.Warnings = []string{f.Name + " is not UTF-8, and was read as Windows-1252; if its letters look wrong, give --encoding NAME"}
	case invalid > 0:
		f.Warnings = []string{fmt.Sprintf("%s has bytes that are not UTF-8 (%d), and each was read as \ufffd", f.Name, invalid)}
	}
}

// count gives the file's valid characters of several bytes and its invalid bytes, or
// nothing if all is valid, which is much quicker to see.
func (f *File) count() (valid, invalid int) {
	sound := true
	for text := range f.chunks {
		sound = sound && utf8.Valid(text)
	}
	if sound {
		return 0, 0
	}
	for text := range f.chunks {
		for len(text) > 0 {
			r, size := utf8.DecodeRune(text)
			text = text[size:]
			if size > 1 {
				valid++
			} else if r == utf8.RuneError {
				invalid++
			}
		}
	}
	return valid, invalid
}

// chunks gives the stored bytes in pieces that cut no character in two.
func (f *File) chunks(yield func([]byte) bool) {
	buffer := make([]byte, chunk+utf8.UTFMax)
	for at := int64(0); ; {
		n, _ := f.data.ReadAt(buffer, at) // The full reading meets any error again.
		end := min(n, chunk)
		for end < n && !utf8.RuneStart(buffer[end]) {
			end++
		}
		if end == 0 || !yield(buffer[:end]) {
			return
		}
		at += int64(end)
	}
}

func isASCII(data []byte) bool {
	var all uint64
	for ; len(data) >= 16; data = data[16:] {
		all |= binary.LittleEndian.Uint64(data) | binary.LittleEndian.Uint64(data[8:])
	}
	for _, b := range data {
		all |= uint64(b)
	}
	return all&0x8080808080808080 == 0
}
