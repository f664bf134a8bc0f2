package main

import (
	"os"

	"memaudit/study"
	"memaudit/study/audit/importer"
	"memaudit/study/audit/importer/chatlog"
	"memaudit/study/plan"
	"memaudit/study/refuse"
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
	Yes             bool `short:"y" help:"Do not ask after the preview."`
	DryRun          bool `help:"Only show the preview."`
}

func (c importCmd) options() (importer.Options, error) {
	o := importer.Options{
		Run:             c.RunID,
		Files:           c.Files,
		MissingAsNE:     c.MissingAsNE,
		KeepStored:      c.KeepStored,
		AttestNoRetries: c.AttestNoRetries,
	}
	o.Format, o.DateOrder = c.Format, c.DateOrder
	if zone, ok := plan.LoadZone(c.Timezone); ok {
		o.Zone = zone
	} else if c.Timezone != "" {
		return o, refuse.Because("%q is an unknown time zone", c.Timezone).Hint("give --timezone a name such as Europe/Berlin")
	}
	return o, nil
}

func (c importCmd) Run(g *globals) error {
	options, err := c.options()
	if err != nil {
		return err
	}
	if c.Format == chatlog.Transcript {
		return g.with(func(s *study.Study) error { return c.importPage(g, s) })
	}
	if c.pageFlags != (pageFlags{}) {
		return refuse.Because("--sent-at, --drop-furniture and --footer-lines are for the text of a chat page").
			Hint("add --format transcript, or leave them out: an export has its own times")
	}
	return g.with(func(s *study.Study) error {
		progress, finish := progressBar("Reading")
		options.Progress = progress
		chat, err := importer.Read(s, options)
		finish()
		if err != nil {
			return err
		}
		if !c.Yes || c.DryRun {
			if proceed, err := c.preview(g, s, chat); !proceed {
				return err
			}
		}
		result, err := study.Perform(s.Do, chat.Apply)
		if err != nil {
			return err
		}
		say("%s", result.Summary())
		return show(g, result, result.Document)
	})
}

func (c importCmd) preview(g *globals, s *study.Study, chat *importer.Chat) (proceed bool, err error) {
	preview, err := study.Perform(s.Try, chat.Apply)
	if err != nil {
		return false, err
	}
	if c.DryRun || !interactive() || !preview.Writes() {
		err = show(g, preview, preview.Document)
	} else {
		err = printDocument(os.Stderr, preview.Document())
	}
	if err != nil || c.DryRun || !preview.Writes() {
		return false, err
	}
	err = confirm("Import these?")
	return err == nil, err
}
