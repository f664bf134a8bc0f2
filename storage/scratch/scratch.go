// Package scratch makes the temporary files and folders that hold a study's data,
// and remembers them, so that a process that is told to end can remove them first.
package scratch

import (
	"errors"
	"os"
	"sync"
)

var (
	// lock guards live. Abandon takes it for good.
	lock sync.Mutex
	live = map[string]bool{}
)

// Folder is os.MkdirTemp. Give the folder to Remove when it has served.
func Folder(parent, pattern string) (path string, err error) {
	err = Step(func() error {
		if path, err = os.MkdirTemp(parent, pattern); err == nil {
			live[path] = true
		}
		return err
	})
	return path, err
}

// File is os.CreateTemp. Give the file's name to Remove when it has served.
func File(parent, pattern string) (file *os.File, err error) {
	err = Step(func() error {
		if file, err = os.CreateTemp(parent, pattern); err == nil {
			live[file.Name()] = true
		}
		return err
	})
	return file, err
}

// Step runs a brief step wholly before Abandon, or never. It is for one that adds to a scratch folder or gives it a lasting name.
func Step(step func() error) error {
	lock.Lock()
	defer lock.Unlock()
	return step()
}

// Remove deletes a scratch file or folder. One that stays is tried again by Abandon.
func Remove(path string) error {
	return Step(func() error {
		err := remove(path)
		if err == nil {
			delete(live, path)
		}
		return err
	})
}

// Abandon removes everything, in a process that is about to end. Any later call into this package waits for that end.
func Abandon() {
	lock.Lock()
	for path := range live {
		// Work that is still under way may add a file while its folder is emptied.
		for range 3 {
			if remove(path) == nil {
				break
			}
		}
	}
}

// remove takes SQLite's side files too.
func remove(path string) (err error) {
	for _, suffix := range []string{"", "-journal", "-wal", "-shm"} {
		err = errors.Join(err, os.RemoveAll(path+suffix))
	}
	return err
}
