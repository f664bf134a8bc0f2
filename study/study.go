// Package study is what people do with a study and what the protocol allows.
// The console and the commands are two faces of the operations here.
package study

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"memaudit/storage"
	"memaudit/study/location"
	"memaudit/study/plan"
	"memaudit/study/refuse"
	"memaudit/study/text/caution"
)

// Extension ends the name of a study file.
const Extension = ".study"

// Study is an open study, as one person acts on it. It is safe for concurrent use.
type Study struct {
	*file
	actor string
	// clockReason, if set, overrules the refusal to write under a clock set back.
	clockReason string
}

// file is what all handles on one study share.
type file struct {
	db       *storage.DB
	identity storage.Identity
	clock    func() time.Time
	cache    cache
	backups  backups
	// openingWarnings are about where the study lies, and its upgrade.
	openingWarnings []string
	// checkFailed stands in where a failed check cannot be noted beside the study.
	checkFailed atomic.Bool
}

// Options describe a new study.
type Options struct {
	// Plan is the first draft; it may be nil.
	Plan      *plan.Plan
	Actor     string
	Rehearsal bool
	// Simulated labels made-up data, and makes the study a rehearsal.
	Simulated bool
}

// Create makes a study file. It never overwrites.
func Create(path string, options Options) error {
	if err := CheckOutsideBundles(path); err != nil {
		return err
	}
	identity := storage.Identity{
		ID:        strings.ToLower(rand.Text()),
		Rehearsal: options.Rehearsal || options.Simulated,
		Simulated: options.Simulated,
	}
	err := storage.Create(path, func(tx *storage.Tx) error {
		kind := "live study"
		if identity.Rehearsal {
			kind = "rehearsal"
		}
		logEntry(tx, time.Now().Truncate(time.Second), actorOrLogin(options.Actor), "create", kind)
		if err := tx.Add(&identity); err != nil || options.Plan == nil {
			return err
		}
		return addDraft(tx, options.Plan)
	})
	if err != nil {
		return ExplainNewFile(path, err)
	}
	return forgetFailedCheck(path) // It would be of an earlier study of this name.
}

// Open opens a study, acting as the login name until As names someone else.
func Open(path string) (*Study, error) {
	db, err := storage.Open(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, refuse.Because("there is no study at %s", path).Of(refuse.NoStudy).
			Hint("check the name, or create it with `memaudit new %s`", path)
	case errors.Is(err, fs.ErrPermission):
		return nil, refuse.Unreadable(path, err)
	case err != nil:
		return nil, explain(path, err)
	}
	s := &Study{file: &file{db: db, clock: time.Now}, actor: actorOrLogin("")}
	s.openingWarnings = append(s.upgradeWarning(), location.Warnings(path)...)
	err = db.Read(func(r *storage.Reader) error {
		// A missing row is for Verify to report.
		identity, err := storage.Last[storage.Identity](r)
		if identity != nil {
			s.identity = *identity
		}
		s.backups.unscrubbed = s.unscrubbed(r)
		return err
	})
	if err != nil {
		return nil, errors.Join(explain(path, err), db.Close())
	}
	return s, nil
}

// upgradeWarning is given only by the process that made the upgrade.
func (s *Study) upgradeWarning() []string {
	upgrade := s.db.Upgraded()
	if upgrade == nil {
		return nil
	}
	return []string{fmt.Sprintf("the study was upgraded from format %d to %d, which earlier releases cannot open; its backup in the old format is %s",
		upgrade.From, upgrade.To, upgrade.Backup)}
}

// explain adds the remedy to what can go wrong with the file.
func explain(path string, err error) error {
	switch {
	case errors.Is(err, storage.ErrNotStudy):
		return refuse.Because("%s is not a memaudit study", path).Of(refuse.NotAStudy).
			Hint("name a file that `memaudit new` made; this one was left untouched")
	case errors.Is(err, storage.ErrNewer):
		return refuse.Because("%s was written by a newer memaudit", path).Hint("upgrade memaudit; the file was left untouched")
	case errors.Is(err, storage.ErrStaleLog):
		return refuse.Because("%s-wal is left from an earlier file of that name, and would corrupt this one", path).
			Hint("move it and %s-shm to where the earlier file is now, or use another name", path)
	case errors.Is(err, storage.ErrDamaged):
		return refuse.Because("%s: %v", path, err).Of(refuse.Damaged).Hint("%s", restoreRemedy(path))
	case errors.Is(err, storage.ErrReadOnly):
		return fmt.Errorf("%s: %w; nothing was saved. Make both writable, or copy the study to a folder of your own", path, err)
	case errors.Is(err, storage.ErrFull):
		return fmt.Errorf("%s: %w; nothing was saved. Free some space, then try again", path, err)
	case errors.Is(err, storage.ErrBusy):
		return fmt.Errorf("%s: %w; nothing was saved. Close any database tool that has it open, then try again", path, err)
	}
	return err
}

// Close waits for the automatic backups, and leaves the study as one file.
func (s *Study) Close() error {
	s.AwaitBackups()
	return s.db.Close()
}

// Path is the study's file.
func (s *Study) Path() string { return s.db.Path() }

// Folder holds the study. A plan's programs run there, since cron starts in another folder than a person does.
func (s *Study) Folder() string { return filepath.Dir(s.Path()) }

// ID is random, and the same in every copy of the study.
func (s *Study) ID() string { return s.identity.ID }

// Identity is what the study has been since its creation.
func (s *Study) Identity() storage.Identity { return s.identity }

// Rehearsal reports whether the study is one.
func (s *Study) Rehearsal() bool { return s.identity.Rehearsal }

// Simulated reports whether the study's data is made up.
func (s *Study) Simulated() bool { return s.identity.Simulated }

// Footing goes with every result of the study.
func (s *Study) Footing() caution.Footing {
	return caution.Footing{Rehearsal: s.Rehearsal(), Simulated: s.Simulated()}
}

// Names gives the tokens that stand for people in hashes and bundles.
func (s *Study) Names() storage.Names { return s.db.Names() }

// OverrulingClock gives a handle that writes even though the system clock is
// behind the ledger, and logs the reason as a deviation.
func (s *Study) OverrulingClock(reason string) *Study {
	return &Study{file: s.file, actor: s.actor, clockReason: strings.TrimSpace(reason)}
}
