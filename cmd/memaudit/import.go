package main

import (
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
