// Package restore goes on from a backup, after a study was damaged or lost.
package restore

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"memaudit/storage"
	"memaudit/storage/wholefile"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/report"
	"memaudit/study/refuse"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// Restoration is the way back from a study that is damaged or gone.
type Restoration struct {
	Study  string `json:"study"`
	Backup string `json:"backup"`
	// Entries and Through say where the backup's ledger ends.
	Entries int64     `json:"entries"`
	Through time.Time `json:"through"`
	// Gone is set if there is no file at all. Lost counts the later entries by kind, if the file can still be read.
	Gone bool           `json:"gone"`
	Lost []report.Count `json:"lost"`
	// PassedOver counts the newer backups that do not verify.
	PassedOver int `json:"passed_over"`
	// SetAside is the folder that the damaged files went to, if there were any.
	SetAside string `json:"set_aside,omitempty"`
}

const afterRestoring = "Whatever was done after that must be entered again; chat exports and reviewers' files can simply be loaded again. " +
	"If a product has a driver, first record what was sent, or it is sent twice."

func (r Restoration) document() (d document.Document) {
	state := "damaged"
	if r.Gone {
		state = "gone"
	}
	d.Say(document.Strong, "%s is %s. Its newest backup that verifies can take its place.", r.Study, state)
	fields := document.Fields{{Label: "Backup", Value: r.Backup}, {Label: "Ends", Value: r.ending()}}
	if len(r.Lost) > 0 {
		fields = append(fields, document.Field{Label: "Lacks", Value: report.CountsText(r.Lost), Tone: document.Warning})
	}
	if r.PassedOver > 0 {
		fields = append(fields, document.Field{
			Label: "Passed over", Value: words.Count(r.PassedOver, "newer backup") + ", which did not verify",
		})
	}
	d.Add(fields)
	d.Say(document.Warning, afterRestoring)
	if !r.Gone {
		d.Say(document.Plain,
			"Nothing is deleted: the damaged file goes to a folder beside it, where you may still be able to read the later work. First close the study everywhere else.")
	}
	return d
}

func (r Restoration) ending() string {
	return fmt.Sprintf("at ledger entry %d, of %s", r.Entries, words.Time(r.Through, time.UTC))
}

// Summary says what was done.
func (r Restoration) Summary() string {
	summary := fmt.Sprintf("Restored %s from a backup that ends %s. %s", r.Study, r.ending(), afterRestoring)
	if r.SetAside != "" {
		summary += " The damaged file is in " + r.SetAside + "."
	}
	return summary
}

// Needed reports whether opening path failed in a way that one of its backups could mend.
func Needed(path string, err error) bool {
	damaged := errors.Is(err, refuse.Damaged)
	return err != nil && (damaged || !storage.IsStudy(path)) && len(study.InFolder(storage.BackupFolder(path))) > 0
}

// Find chooses the newest automatic backup that verifies. It refuses a study that needs none.
func Find(path string, progress study.Progress) (Restoration, error) {
	if err := checkBroken(path, progress); err != nil {
		return Restoration{}, err
	}
	way, ok := study.FindWayBack(path, progress)
	if !ok {
		return Restoration{}, refuse.Because("%s holds no backup that verifies", storage.BackupFolder(path)).
			Hint("keep the damaged file; if you have a backup of your own, put it in that folder and try again")
	}
	_, missing := os.Lstat(path)
	return Restoration{
		Study: path, Backup: way.Backup, Entries: way.Entries, Through: way.Through, PassedOver: way.PassedOver,
		Gone: missing != nil, Lost: entriesAfter(path, way.Entries),
	}, nil
}

// entriesAfter counts what can still be read, which in a damaged file may be nothing.
func entriesAfter(path string, seq int64) []report.Count {
	kinds := map[string]int{}
	if s, err := study.Open(path); err == nil {
		_ = errors.Join(s.ReadRaw(func(r *storage.Reader) error {
			return r.EachEntry(func(entry study.Entry) error {
				kinds[entry.Kind]++
				return nil
			}, storage.EntriesAfter(seq))
		}), s.Close())
	}
	return report.Counts(kinds)
}

func checkBroken(path string, progress study.Progress) error {
	if file, err := os.Open(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return refuse.Unreadable(path, err)
	} else if err := file.Close(); err != nil || !storage.IsStudy(path) {
		return err
	}
	v, err := study.VerifyFile(path, nil, progress)
	if err == nil && v.OK {
		return refuse.Because("%s verifies, so restoring would only lose work", path).Listing(v.Notes).Of(refuse.Sound).
			Hint("to look at an earlier state, open a backup with -s FILE")
	}
	if errors.Is(err, refuse.Damaged) {
		return nil
	}
	return err
}

// Propose offers to restore, as someone.
func (r Restoration) Propose(actor string) study.Proposal[Restoration] {
	return study.Proposal[Restoration]{
		Try:    func() (Restoration, error) { return r, nil },
		Commit: func() (Restoration, error) { return r.apply(actor) },
		Ask:    func(Restoration) (string, document.Document) { return "Restore it?", r.document() },
	}
}

// apply sets the damaged files aside, and puts in their place a copy of the backup
// that logs this as a deviation. If it is cut short, it can be done again.
func (r Restoration) apply(actor string) (_ Restoration, err error) {
	r.SetAside, err = setAside(r.Study)
	if err != nil {
		return r, err
	}
	return r, study.ExplainNewFile(r.Study, wholefile.Create(r.Study, func(temp string) error {
		backup, err := study.Open(r.Backup)
		if err != nil {
			return err
		}
		if err := errors.Join(os.Remove(temp), backup.Backup(temp), backup.Close()); err != nil {
			return err
		}
		return r.logIn(temp, actor)
	}))
}

func (r Restoration) logIn(path, actor string) (err error) {
	s, err := study.Open(path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	if locked, err := study.Query(s, (*study.View).Locked); err != nil || !locked {
		return err
	}
	s.SkipDailyBackup()
	return s.As(actor).Do(func(op *study.Op) error {
		op.Log("deviation", "whole study")
		return op.Deviate("", "", audit.Noted, "The study was restored from a backup that ends "+r.ending()+". Any later work was lost or entered again.")
	})
}

// setAside keeps the log with its file, since it may hold the latest work.
func setAside(path string) (folder string, err error) {
	for _, name := range []string{path, path + "-wal", path + "-shm", path + study.UnverifiedEnding} {
		if _, err := os.Lstat(name); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if folder == "" {
			folder, err = os.MkdirTemp(filepath.Dir(path), filepath.Base(path)+study.DamagedEnding)
			if err != nil {
				return "", err
			}
		}
		if err := os.Rename(name, filepath.Join(folder, filepath.Base(name))); err != nil {
			return folder, err
		}
	}
	return folder, nil
}
