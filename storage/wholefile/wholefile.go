// Package wholefile makes files and folders that appear complete or not at all.
package wholefile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"memaudit/storage/scratch"
)

// partial is the pattern of names that files and folders have until they are whole.
const partial = ".memaudit-*.partial"

// Create has build fill an empty private file, then gives it the name path. It
// fails with fs.ErrExist rather than replace anything.
func Create(path string, build func(temp string) error) error {
	if _, err := os.Lstat(path); err == nil {
		return fs.ErrExist
	}
	return place(path, build, func(temp, path string) error {
		err := os.Link(temp, path)
		if err == nil || errors.Is(err, fs.ErrExist) {
			return err
		}
		// Memory sticks and some network folders have no hard links.
		if _, err := os.Lstat(path); err == nil {
			return fs.ErrExist
		}
		return os.Rename(temp, path)
	})
}

// CreateFolder is Create for a folder. It may take the place of an empty one.
func CreateFolder(path string, fill func(temp string) error) error {
	if _, err := os.Lstat(path); err == nil {
		if entries, err := os.ReadDir(path); err != nil || len(entries) > 0 || path == "." {
			return fs.ErrExist
		}
	}
	temp, err := scratch.Folder(filepath.Dir(path), partial)
	if err != nil {
		return cannotWrite(filepath.Dir(path), err)
	}
	defer func() { _ = scratch.Remove(temp) }()
	if err := fill(temp); err != nil {
		return err
	}
	err = filepath.WalkDir(temp, func(inner string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			flushFolder(inner)
		}
		return err
	})
	if err := errors.Join(err, os.Chmod(temp, 0o755)); err != nil {
		return err
	}
	if entries, err := os.ReadDir(path); err == nil && len(entries) == 0 {
		_ = os.Remove(path) // If it stays, the renaming says so.
	}
	if err := scratch.Step(func() error { return os.Rename(temp, path) }); err != nil {
		return err
	}
	flushFolder(filepath.Dir(path))
	return nil
}

// EnsureFolder makes a private folder if there is none, so that it outlasts a power cut like the files put in it.
func EnsureFolder(path string) error {
	if err := os.MkdirAll(path, 0o700); err != nil {
		return err
	}
	flushFolder(filepath.Dir(path))
	return nil
}

// flushFolder makes a folder's names last. Windows and some network folders cannot, which is no reason to fail.
func flushFolder(path string) { _ = flush(path, os.O_RDONLY) }

func cannotWrite(folder string, err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return fmt.Errorf("cannot write in the folder %s: %w", folder, err)
}

// Write creates or replaces path with what write produces.
func Write(path string, write func(io.Writer) error) error {
	return place(path, func(temp string) error { return Fill(temp, write) }, os.Rename)
}

// Fill writes and flushes a file in place, for files inside a folder or under a
// name that nobody reads yet.
func Fill(path string, write func(io.Writer) error) error {
	var file *os.File
	err := scratch.Step(func() (err error) {
		file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o644)
		return err
	})
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(file, 1<<16)
	if err := write(buffered); err != nil {
		return errors.Join(err, file.Close())
	}
	return errors.Join(buffered.Flush(), file.Sync(), file.Close())
}

func place(path string, build func(temp string) error, name func(temp, path string) error) error {
	folder := filepath.Dir(path)
	file, err := scratch.File(folder, partial)
	if err != nil {
		return cannotWrite(folder, err)
	}
	defer func() { _ = scratch.Remove(file.Name()) }()
	if err := file.Close(); err != nil {
		return err
	}
	if err := build(file.Name()); err != nil {
		return err
	}
	if err := flush(file.Name(), os.O_RDWR); err != nil {
		return err
	}
	if err := scratch.Step(func() error { return name(file.Name(), path) }); err != nil {
		return err
	}
	flushFolder(folder)
	return nil
}

// RemoveLeftovers deletes what killed processes left half-written in a folder,
// with SQLite's side files. A write still under way there fails.
func RemoveLeftovers(folder string) error {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if left, _ := filepath.Match(partial+"*", entry.Name()); left {
			err = errors.Join(err, os.RemoveAll(filepath.Join(folder, entry.Name())))
		}
	}
	return err
}

func flush(path string, flag int) error {
	file, err := os.OpenFile(path, flag, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
