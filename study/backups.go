package study

import (
	"fmt"
	"sync"
)

// backups makes the automatic copies in the background, one at a time, so that
// copying a large study never holds up the next capture.
type backups struct {
	running  sync.WaitGroup
	one      sync.Mutex
	lock     sync.Mutex
	failures []string
}

func (s *Study) backUp(occasion string) {
	if occasion == "" || s.Simulated() {
		return
	}
	b := &s.backups
	b.running.Go(func() {
		b.one.Lock()
		defer b.one.Unlock()
		if _, err := s.db.AutoBackup(occasion); err != nil {
			b.lock.Lock()
			defer b.lock.Unlock()
			b.failures = append(b.failures, fmt.Sprintf("your work is saved, but the automatic backup (%s) failed: %v", occasion, err))
		}
	})
}

// Warnings are about the study's safety: where it lies, and backups that failed.
func (s *Study) Warnings() []string {
	s.backups.lock.Lock()
	defer s.backups.lock.Unlock()
	return append(append([]string{}, s.placeWarnings...), s.backups.failures...)
}
