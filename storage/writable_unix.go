//go:build unix

package storage

import (
	"path/filepath"

	"golang.org/x/sys/unix"
)

// writable asks about the folder too, where SQLite keeps its log.
func writable(path string) bool {
	return unix.Access(path, unix.W_OK) == nil && unix.Access(filepath.Dir(path), unix.W_OK) == nil
}
