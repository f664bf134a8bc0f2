// Package input reads text files in the encodings that people save them in.
package input

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"memaudit/study/refuse"
	"memaudit/study/text/words"
)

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
	if absolute, err := filepath.Abs(path); err == nil {
		opened.Store(absolute, true)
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
			Of(refuse.TooLarge).Hint("check that this is the right file")
	}
	return data, nil
}

// Limit names a size limit without a needless decimal, as in "1 MiB".
func Limit[N int | int64](size N) string {
	return strings.Replace(words.Size(size), ".0", "", 1)
}

// opened holds the absolute path of each file that Open has given out.
var opened sync.Map

// WasRead reports whether a file has been an input of this process: under any name or link, or as its standard input.
func WasRead(file os.FileInfo) bool {
	if stdin, err := os.Stdin.Stat(); err == nil && os.SameFile(file, stdin) {
		return true
	}
	for path := range opened.Range {
		if read, err := os.Stat(path.(string)); err == nil && os.SameFile(file, read) {
			return true
		}
	}
	return false
}
