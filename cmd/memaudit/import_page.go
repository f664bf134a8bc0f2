package main

import (
	"memaudit/study"
	"memaudit/study/audit/importer"
	"memaudit/study/refuse"
	"memaudit/study/text/document"
)

// pageFlags are those of import that concern only a transcript.
type pageFlags struct {
	SentAt        string `placeholder:"TIME" help:"When a transcript's new messages were sent, if not just now."`
	DropFurniture bool   `help:"Leave a transcript's names, clock times, buttons and footer out of the replies."`
	FooterLines   uint16 `placeholder:"N" help:"Count the last N lines of a transcript's last reply as furniture too."`
}

var pageControls = importer.Controls{
	Drop:    "--drop-furniture",
	Footer:  "--footer-lines N with --drop-furniture takes off N lines",
	Missing: "--missing-as-ne",
}

func (c importCmd) importPage(g *globals, s *study.Study) error {
	if len(c.Files) > 1 {
		return refuse.Because("a transcript is one file, with one sending time").Hint("import the files one at a time, the oldest first")
	}
	page, err := importer.ReadPage(c.Files[0], g.Encoding)
	if err != nil {
		return err
	}
	page.Run, page.MissingAsNE, page.AttestNoRetries = c.RunID, c.MissingAsNE, c.AttestNoRetries
	page.DropFurniture, page.FooterLines = c.DropFurniture, int(c.FooterLines)
	page.SentAt, err = optionalTime(s, c.SentAt)
	if err != nil {
		return err
	}
	result, err := carryOut(g, page.Propose(s, pageControls), asking{yes: c.Yes, dryRun: c.DryRun})
	if err != nil {
		return err
	}
	if !c.DryRun {
		say("%s", result.Summary())
	}
	return show(g, result, func() document.Document { return result.Document(pageControls) })
}
