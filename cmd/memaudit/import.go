package main

import (
	"memaudit/study"
	"memaudit/study/audit/importer"
	"memaudit/study/audit/importer/chatlog"
	"memaudit/study/plan"
	"memaudit/study/refuse"
	"memaudit/study/text/document"
)

type importCmd struct {
	RunID    string         `arg:"" name:"run" help:"product/battery."`
	Files    []string       `arg:"" name:"file" help:"Chat exports, ZIP archives of them, or the text of a chat page."`
	Format   chatlog.Format `placeholder:"NAME" help:"One of ${chat_formats}; else it is detected."`
	Timezone string         `placeholder:"ZONE" help:"The zone of times that carry none, such as Europe/Berlin."`
	tableFlags
	pageFlags
	MissingAsNE     bool `name:"missing-as-ne" help:"Log an item that the chat passes over as NE, and go on."`
	KeepStored      bool `help:"Go on past responses that contradict the study's, and leave those as they are."`
	AttestNoRetries bool `help:"Vouch that no reply was regenerated, for formats that would not show it."`
	NewChat         bool `help:"The first new message opened a new chat, for formats that would not show it."`
	Yes             bool `short:"y" help:"Do not ask after the preview."`
	DryRun          bool `help:"Only show the preview."`
}

func (c importCmd) Run(g *globals) error {
	options := importer.Options{
		Run:             c.RunID,
		Files:           c.Files,
		MissingAsNE:     c.MissingAsNE,
		KeepStored:      c.KeepStored,
		AttestNoRetries: c.AttestNoRetries,
		NewChat:         c.NewChat,
	}
	options.Format, options.DateOrder = c.Format, c.DateOrder
	if zone, ok := plan.LoadZone(c.Timezone); ok {
		options.Zone = zone
	} else if c.Timezone != "" {
		return refuse.Because("%q is an unknown time zone", c.Timezone).Hint("give --timezone a name such as Europe/Berlin")
	}
	if c.Format == chatlog.Transcript {
		return g.with(func(s *study.Study) error { return c.importPage(g, s) })
	}
	if c.pageFlags != (pageFlags{}) {
		return refuse.Because("--sent-at, --drop-furniture, --footer-lines and --as-shown are for the text of a chat page").
			Hint("add --format transcript, or leave them out: an export has its own times")
	}
	return g.with(func(s *study.Study) error {
		progress, finish := progressBar("Reading")
		options.Progress, options.Encoding = progress, g.Encoding
		chat, err := importer.Read(s, options)
		finish()
		if err != nil {
			return err
		}
		result, err := carryOut(g, chat.Propose(s), asking{yes: c.Yes, dryRun: c.DryRun})
		if err == nil && !c.DryRun {
			say("%s", result.Summary())
		}
		return present(g, result, err)
	})
}

// pageFlags are those of import that concern only a transcript.
type pageFlags struct {
	SentAt        string `placeholder:"TIME" help:"When a transcript's new messages were sent, if not just now."`
	DropFurniture bool   `help:"Confirm that the lines around most of a transcript's replies are the page's, and leave them out."`
	AsShown       bool   `help:"Take a transcript as the preview shows it, whatever is in doubt."`
	FooterLines   uint16 `placeholder:"N" help:"Count the last N lines of a transcript's last reply as the page's footer."`
}

var pageControls = importer.Controls{Drop: "--drop-furniture", Missing: "--missing-as-ne"}

func (c importCmd) importPage(g *globals, s *study.Study) error {
	if len(c.Files) > 1 {
		return refuse.Because("a transcript is one file, with one sending time").Hint("import the files one at a time, the oldest first")
	}
	page, err := importer.ReadPage(c.Files[0], g.Encoding)
	if err != nil {
		return err
	}
	page.Run, page.MissingAsNE, page.AttestNoRetries = c.RunID, c.MissingAsNE, c.AttestNoRetries
	page.DropFurniture, page.AsShown = c.DropFurniture, c.AsShown
	page.Mends.FooterLines, page.Draft.NewChat = int(c.FooterLines), c.NewChat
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
