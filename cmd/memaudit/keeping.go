package main

import (
	"runtime/debug"
	"slices"
	"strconv"
	"time"

	"memaudit/study"
	"memaudit/study/audit/capture"
	"memaudit/study/publish/bundle"
	"memaudit/study/restore"
	"memaudit/study/text/document"
)

type ledgerCmd struct {
	Last  int    `default:"100" placeholder:"N" help:"How many of the latest entries to list."`
	Match string `placeholder:"TEXT" help:"Only entries that hold this text."`
}

func (c ledgerCmd) Run(g *globals) error {
	if c.Last < 1 {
		return usageError("--last must be at least 1")
	}
	return g.with(func(s *study.Study) error {
		entries, err := s.Ledger(c.Last, 0, c.Match)
		if err != nil {
			return err
		}
		slices.Reverse(entries)
		result := struct {
			Entries   []study.Entry `json:"entries"`
			Rehearsal bool          `json:"rehearsal"`
		}{append([]study.Entry{}, entries...), s.Rehearsal()}
		return show(g, result, func() document.Document {
			table := document.NewTable(">No.", "Time", "Who", "What", "Subject")
			for _, entry := range entries {
				table.Row(strconv.FormatInt(entry.Seq, 10), entry.At.Format(time.RFC3339), entry.Actor, entry.Kind, entry.Subject)
			}
			return document.Document{document.Heading(s.Footing().Titled("Ledger")), table}
		})
	})
}

type verifyCmd struct {
	Dir   string `arg:"" optional:"" help:"A bundle's folder, or a proof; else the study."`
	Roots string `placeholder:"PEM" help:"The timestamp authorities to trust; else those stored with the timestamps."`
	HTML  string `name:"html" placeholder:"FILE" help:"Also write the page that a bundle's rows give by today's methods."`
}

func (c verifyCmd) Run(g *globals) (err error) {
	path := c.Dir
	if c.HTML != "" && path == "" {
		return usageError("--html is for a bundle: name its folder")
	}
	if path == "" {
		path, err = g.studyPath()
		if err != nil {
			return err
		}
	}
	debug.SetMemoryLimit(bundleHeap)
	progress, finish := progressBar("Verifying")
	var verification bundle.Checked
	if c.HTML == "" {
		verification, err = bundle.VerifyAny(path, c.Roots, progress)
	} else {
		verification, err = bundle.VerifyWithPage(path, c.Roots, c.HTML, progress)
	}
	finish()
	if err != nil {
		return err
	}
	if err := show(g, verification, verification.Document); err != nil || verification.OK {
		return err
	}
	say("%s", verification.Summary())
	return exitError(exitUnverified)
}

type backupCmd struct {
	File string `arg:"" help:"A file that does not exist yet."`
}

func (c backupCmd) Run(g *globals, s *study.Study) error {
	err := s.Backup(c.File)
	return stored(g, err, c.File, "Copied the study to %s.", c.File)
}

type restoreCmd struct {
	Yes bool `help:"Do not ask."`
}

func (c restoreCmd) Run(g *globals) error {
	path, err := g.studyPath()
	if gone := study.GoneFrom("."); err != nil && len(gone) == 1 && len(study.InFolder(".")) == 0 {
		path = gone[0]
	} else if err != nil {
		return err
	}
	progress, finish := progressBar("Checking the backups")
	found, err := restore.Find(path, progress)
	finish()
	if err != nil {
		return err
	}
	found, err = carryOut(g, found.Propose(g.As), asking{yes: c.Yes})
	return conclude(g, found, err)
}

type evidenceCmd struct {
	SHA256 string `arg:"" name:"sha256" help:"The file's hash, as show lists it."`
	File   string `arg:"" help:"Where to write it."`
}

func (c evidenceCmd) Run(g *globals, s *study.Study) error {
	err := capture.SaveEvidence(s, c.SHA256, c.File)
	return stored(g, err, c.File, "Wrote %s.", c.File)
}
