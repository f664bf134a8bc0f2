package study

import (
	"cmp"
	"errors"
	"fmt"
	"sync"
	"time"

	"memaudit/storage"
	"memaudit/study/text/safetext"
)

// backups makes the automatic copies in the background, one at a time, so that
// copying a large study never holds up the next capture.
type backups struct {
	running sync.WaitGroup
	// one is held while a copy is made, and guards latest.
	one    sync.Mutex
	latest time.Time

	lock     sync.Mutex
	failures []string
	// unscrubbed is set while copies from before a withdrawal may remain.
	unscrubbed bool
}

// Marks and forecasts reach no checkpoint, so they have occasions of their own,
// which come too often for every copy to be kept.
const (
	dailyOccasion  = "daily"
	recentOccasion = "recent"
	frequentKept   = 3
)

// BackUpAfter asks for a copy once the operation is stored: it ends work that would be hard to repeat.
func (op *Op) BackUpAfter() { op.milestone = cmp.Or(op.milestone, recentOccasion) }

// KeepBackupAfter asks for a copy that is never pruned, under the name of its occasion.
func (op *Op) KeepBackupAfter(occasion string) { op.milestone = safetext.FileName(occasion) }

// backUp follows a stored operation. occasion is empty unless that was a milestone.
func (s *Study) backUp(occasion string) {
	if s.Simulated() {
		return
	}
	b := &s.backups
	b.running.Go(func() {
		b.one.Lock()
		defer b.one.Unlock()
		if err := s.makeBackup(occasion); err != nil {
			b.lock.Lock()
			defer b.lock.Unlock()
			b.failures = append(b.failures,
				fmt.Sprintf("your work is saved, but the automatic backup (%s) failed: %v", cmp.Or(occasion, dailyOccasion), err))
		}
	})
}

func (s *Study) makeBackup(occasion string) (err error) {
	b := &s.backups
	if occasion == "" && b.latest.IsZero() {
		b.latest, err = s.db.LastBackup()
		if err != nil {
			return err
		}
	}
	if occasion == "" && time.Since(b.latest) < 24*time.Hour {
		return nil
	}
	// Set first, so that a failure is not repeated after every write.
	b.latest = time.Now()
	if occasion == "" || occasion == recentOccasion {
		// Such a copy pushes an older one out, so it must not be of a damaged study.
		if checked, err := s.Verify(nil); err != nil || !checked.OK {
			return cmp.Or(err, errors.New("the study does not verify, so the older backups were kept. Verify it now"))
		}
	}
	if _, err := s.db.AutoBackup(cmp.Or(occasion, dailyOccasion)); err != nil {
		return err
	}
	return cmp.Or(s.db.PruneBackups(dailyOccasion, frequentKept), s.db.PruneBackups(recentOccasion, frequentKept))
}

// AwaitBackups returns once the automatic backups under way are written.
func (s *Study) AwaitBackups() { s.backups.running.Wait() }

// Warnings are about the study's safety: its upgrade, where it lies, and checks and backups that failed.
func (s *Study) Warnings() []string {
	s.backups.lock.Lock()
	defer s.backups.lock.Unlock()
	warnings := append(append([]string{}, s.openingWarnings...), s.backups.failures...)
	if s.LastCheckFailed() {
		warnings = append(warnings, unverifiedWarning)
	}
	if s.backups.unscrubbed {
		warnings = append(warnings,
			"a withdrawal's clean-up did not finish, so old copies may still hold the participant; run `memaudit forecast withdraw --scrub`")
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

// Scrub removes what is left of erased rows from the file and its automatic backups.
func (s *Study) Scrub() error {
	s.AwaitBackups()
	err := s.db.Scrub()
	s.backups.lock.Lock()
	defer s.backups.lock.Unlock()
	s.backups.unscrubbed = err != nil
	return err
}

// Backup writes a safe copy, even while others work. It never overwrites.
func (s *Study) Backup(path string) error { return ExplainNewFile(path, s.db.Backup(path)) }

// SkipDailyBackup is for a file under a passing name.
func (s *Study) SkipDailyBackup() { s.backups.latest = time.Now() }
