package input

import (
	"os"
	"path/filepath"
	"sync"
)

// opened holds the absolute path of each file that Open has given out.
var opened sync.Map

func noteOpened(path string) {
	if absolute, err := filepath.Abs(path); err == nil {
		opened.Store(absolute, true)
	}
}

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
