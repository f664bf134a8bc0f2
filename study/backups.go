package study

import (
	"cmp"
	"errors"
	"fmt"
	"sync"
	"time"

	"memaudit/storage"
	"memaudit/study/refuse"
)

// backups makes the automatic copies in the background, one at a time, so that
// copying a large study never holds up the next capture.
type backups struct {
	running sync.WaitGroup
	// one is held while a copy is made, and guards latest and copied.
	one    sync.Mutex
	latest time.Time
	// copied is the ledger's length at the last daily or recent copy.
	copied int64

	lock     sync.Mutex
	failures []string
	// unscrubbed is set while copies from before a withdrawal may remain.
	unscrubbed bool
}

// BackUpAfter asks for a copy once the operation is stored: it ends work that would be hard to repeat.
func (op *Op) BackUpAfter() { op.milestone = cmp.Or(op.milestone, storage.RecentOccasion) }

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
				fmt.Sprintf("your work is saved, but the automatic backup (%s) failed: %v", cmp.Or(occasion, storage.DailyOccasion), err))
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
	if occasion == "" || occasion == storage.RecentOccasion {
		return s.rotateBackups(cmp.Or(occasion, storage.DailyOccasion))
	}
	_, err = s.db.AutoBackup(occasion)
	return err
}

// rotateBackups makes a copy that pushes an older one out, and so must not be of a damaged study.
func (s *Study) rotateBackups(occasion string) error {
	// A drive ends checkpoints faster than they are copied, and one copy serves all that were waiting.
	entries, err := s.Entries()
	if err != nil || entries == s.backups.copied {
		return err
	}
	if checked, err := s.Verify(nil); err != nil || !checked.OK {
		return cmp.Or(err, errors.New("the study does not verify, so the older backups were kept. Verify it now"))
	}
	sound, err := s.db.AutoBackup(occasion)
	if err != nil {
		return err
	}
	s.backups.copied = entries
	return s.db.PruneBackups(sound)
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

// CheckErasable refuses a damaged study that a backup could mend, since an erasure replaces the backups.
// With no such backup there is nothing to lose, and a person's right to leave comes first.
func (s *Study) CheckErasable() error {
	s.AwaitBackups()
	err := s.RequireVerified(nil)
	if errors.Is(err, refuse.Unverified) {
		if _, mendable := FindWayBack(s.Path(), nil); !mendable {
			return nil
		}
	}
	return err
}

// Erase runs erase if CheckErasable allows, and then removes what is left of the erased rows from the file and its backups.
func (s *Study) Erase(erase func() error) error {
	if err := s.CheckErasable(); err != nil {
		return err
	}
	if err := erase(); err != nil {
		return s.ExplainErasure(err)
	}
	s.AwaitBackups()
	err := s.db.Scrub()
	s.backups.lock.Lock()
	defer s.backups.lock.Unlock()
	s.backups.unscrubbed = err != nil
	if errors.Is(err, storage.ErrDamaged) {
		return fmt.Errorf("the file cannot be rebuilt, so whoever was erased may remain in its broken pages; %s", s.lastResort())
	} else if err != nil {
		return fmt.Errorf("the participant is erased from the tables, but old copies may remain in the file or its backups (%w); "+
			"close other programs, then run `memaudit forecast withdraw --scrub`", err)
	}
	return nil
}

// ExplainErasure is for an error after CheckErasable has passed, when damage can no longer be sent to a backup.
func (s *Study) ExplainErasure(err error) error {
	if !errors.Is(err, refuse.Damaged) {
		return err
	}
	return refuse.Because("nobody can be erased from %s, since its pages are broken and no backup verifies", s.Path()).
		Of(refuse.Damaged).Hint("%s", s.lastResort())
}

func (s *Study) lastResort() string {
	return fmt.Sprintf("put a sound copy of your own in %s, restore it and withdraw again; without one, only deleting the study erases them",
		storage.BackupFolder(s.Path()))
}

// Scrub finishes an Erase that was cut short.
func (s *Study) Scrub() error { return s.Erase(func() error { return nil }) }

// Backup writes a safe copy, even while others work. It never overwrites.
func (s *Study) Backup(path string) error {
	if err := CheckOutsideBundles(path); err != nil {
		return err
	}
	return ExplainNewFile(path, s.db.Backup(path))
}

// SkipDailyBackup is for a file under a passing name.
func (s *Study) SkipDailyBackup() { s.backups.latest = time.Now() }
