package input

import (
	"bufio"
	"bytes"
	"io"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// Encoding is how a whole file's text is stored.
type Encoding int

// The encodings that Detect tells apart.
const (
	UTF8    Encoding = iota
	Unicode          // UTF-8 after a byte-order mark, or UTF-16
	Windows1252
)

// Detect reads as far as the first character outside ASCII, which may lie
// anywhere. Damaged UTF-8 is still UTF8, so that the damage can be reported.
func Detect(r io.Reader) Encoding {
	buffered := bufio.NewReaderSize(r, sniffed)
	chunk, _ := buffered.Peek(sniffed) // The reader of the text meets any error again.
	for _, mark := range []string{"\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"} {
		if bytes.HasPrefix(chunk, []byte(mark)) {
			return Unicode
		}
	}
	if len(chunk) > 1 && (chunk[0] == 0) != (chunk[1] == 0) {
		return Unicode
	}
	for len(chunk) > 0 {
		first := slices.IndexFunc(chunk, func(b byte) bool { return b >= utf8.RuneSelf })
		if first >= 0 {
			_, _ = buffered.Discard(first)
			chunk, _ = buffered.Peek(sniffed)
			return likelier(chunk)
		}
		_, _ = buffered.Discard(len(chunk))
		chunk, _ = buffered.Peek(sniffed)
	}
	return UTF8
}

func likelier(text []byte) Encoding {
	lead := 0
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if size > 1 {
			lead++
		} else if r == utf8.RuneError {
			lead--
		}
		text = text[size:]
	}
	if lead < 0 {
		return Windows1252
	}
	return UTF8
}

// Reader gives r as UTF-8 without a byte-order mark. Invalid UTF-8 passes unchanged.
func (e Encoding) Reader(r io.Reader) io.Reader {
	switch e {
	case Unicode:
		return NewReader(r)
	case Windows1252:
		return charmap.Windows1252.NewDecoder().Reader(r)
	}
	return r
}
