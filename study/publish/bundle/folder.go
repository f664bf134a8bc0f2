package bundle

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"memaudit/storage/scratch"
	"memaudit/storage/wholefile"
)

// checksums maps a file's path in the bundle, with slashes, to its SHA-256.
type checksums map[string]string

// String is the form that sha256sum -c reads.
func (c checksums) String() string {
	var list strings.Builder
	for _, name := range slices.Sorted(maps.Keys(c)) {
		fmt.Fprintf(&list, "%s  %s\n", c[name], name)
	}
	return list.String()
}

func parseChecksums(list string) checksums {
	c := checksums{}
	for line := range strings.Lines(list) {
		if sum, name, ok := strings.Cut(strings.TrimRight(line, "\r\n"), " "); ok && len(name) > 1 {
			c[strings.TrimPrefix(name[1:], "./")] = sum
		}
	}
	return c
}

// folder is a bundle being written.
type folder struct {
	path string
	sums checksums
	// summing lets several files be written at once.
	summing sync.Mutex
}

func (f *folder) write(name string, content func(io.Writer) error) error {
	path := filepath.Join(f.path, filepath.FromSlash(name))
	if err := scratch.Step(func() error { return os.MkdirAll(filepath.Dir(path), 0o755) }); err != nil {
		return err
	}
	digest := sha256.New()
	err := wholefile.Fill(path, func(w io.Writer) error { return content(io.MultiWriter(w, digest)) })
	f.summing.Lock()
	defer f.summing.Unlock()
	f.sums[name] = hex.EncodeToString(digest.Sum(nil))
	return err
}

// extend appends to a file, if there is anything to append.
func (f *folder) extend(name string, more []byte) error {
	if len(more) == 0 {
		return nil
	}
	root, err := os.OpenRoot(f.path)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(more)
	err = errors.Join(err, file.Sync(), file.Close())
	if err == nil {
		f.sums[name], err = hashFile(root, name)
	}
	return err
}

// openFile stays inside the bundle, and opens no device or pipe that a stranger may have put there.
func openFile(root *os.Root, name string) (*os.File, error) {
	if info, err := root.Lstat(name); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, errors.New("it is not an ordinary file")
	}
	return root.Open(name)
}

func hashFile(root *os.Root, name string) (string, error) {
	file, err := openFile(root, name)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	digest := sha256.New()
	_, err = io.Copy(digest, file)
	return hex.EncodeToString(digest.Sum(nil)), err
}
