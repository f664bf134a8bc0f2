// Package input reads text files in the encodings that people save them in.
package input

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"memaudit/study/refuse"
	"memaudit/study/text/words"
)

const sniffed = 64 << 10

// NewReader gives UTF-8 without a byte-order mark. It judges by the file's
// start between UTF-8, UTF-16 and Windows-1252.
func NewReader(r io.Reader) io.Reader {
	buffered := bufio.NewReaderSize(r, sniffed)
	start, _ := buffered.Peek(sniffed) // An error comes again with the first Read.
	switch {
	case bytes.HasPrefix(start, []byte("\xef\xbb\xbf")):
		_, _ = buffered.Discard(3)
		return buffered
	case bytes.HasPrefix(start, []byte("\xff\xfe")), len(start) > 1 && start[0] != 0 && start[1] == 0:
		return transform.NewReader(buffered, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder())
	case bytes.HasPrefix(start, []byte("\xfe\xff")), len(start) > 1 && start[0] == 0 && start[1] != 0:
		return transform.NewReader(buffered, unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewDecoder())
	case !validStart(start):
		return transform.NewReader(buffered, charmap.Windows1252.NewDecoder())
	}
	return buffered
}

// validStart allows for a last character that the peek cut in two.
func validStart(start []byte) bool {
	if len(start) == sniffed {
		for range utf8.UTFMax {
			if r, _ := utf8.DecodeLastRune(start); r == utf8.RuneError {
				start = start[:len(start)-1]
			}
		}
	}
	return utf8.Valid(start)
}

// Stdin is the file name that stands for standard input.
const Stdin = "-"

// Open opens a file that the user named, or standard input.
func Open(path string) (io.ReadCloser, error) {
	if path == Stdin {
		return io.NopCloser(os.Stdin), nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, refuse.Unreadable(path, err)
	}
	return file, nil
}

// ReadBytes reads a file exactly as it is, and refuses one over the limit
// without reading the rest. what names the kind of file, as in "a plan".
func ReadBytes(path, what string, limit int) ([]byte, error) {
	file, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if err != nil {
		return nil, refuse.Unreadable(path, err)
	}
	if len(data) > limit {
		return nil, refuse.Because("%s is too large: the limit for %s is %s", path, what, Limit(limit)).
			Hint("check that this is the right file")
	}
	return data, nil
}

// Limit names a size limit without a needless decimal, as in "1 MiB".
func Limit[N int | int64](size N) string {
	return string(bytes.Replace([]byte(words.Size(size)), []byte(".0"), nil, 1))
}

// Decode is NewReader for a file that is already in memory.
func Decode(data []byte) []byte {
	decoded, _ := io.ReadAll(NewReader(bytes.NewReader(data))) // The decoders replace what they cannot read.
	// A long file's first accented letter may lie beyond the start.
	if len(data) > sniffed && !utf8.Valid(decoded) && !bytes.ContainsFunc(data[:sniffed], func(r rune) bool { return r >= utf8.RuneSelf }) {
		decoded, _ = charmap.Windows1252.NewDecoder().Bytes(data)
	}
	return decoded
}
