package study

import (
	"fmt"
	"sync"

	"memaudit/storage"
)

// backups makes the automatic copies in the background, one at a time, so that
// copying a large study never holds up the next capture.
type backups struct {
	running  sync.WaitGroup
	one      sync.Mutex
	lock     sync.Mutex
	failures []string
	// unscrubbed is set while copies from before a withdrawal may remain.
	unscrubbed bool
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

// AwaitBackups returns once the automatic backups under way are written.
func (s *Study) AwaitBackups() { s.backups.running.Wait() }

// Warnings are about the study's safety: where it lies, and backups that failed.
func (s *Study) Warnings() []string {
	s.backups.lock.Lock()
	defer s.backups.lock.Unlock()
	warnings := append(append([]string{}, s.placeWarnings...), s.backups.failures...)
	if s.backups.unscrubbed {
		warnings = append(warnings, "a withdrawal's clean-up did not finish, so old copies may still hold the participant; run `memaudit forecast withdraw --scrub`")
	}
	return warnings
}

// unscrubbed finds a withdrawal that was cut short: purging the backups is its
// last step. What cannot be read is for Verify to report.
func (s *Study) unscrubbed(r *storage.Reader) bool {
	withdrawal, err := storage.Last[storage.Withdrawal](r)
	if err != nil || withdrawal == nil {
		return false
	}
	found, err := s.db.BackupBefore(r, withdrawal.Op)
	return err == nil && found
}
