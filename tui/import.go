package tui

import (
	"slices"
	"strings"

	"charm.land/huh/v2"

	"memaudit/study"
	"memaudit/study/audit/importer"
	"memaudit/study/audit/importer/chatlog"
	"memaudit/study/input/table"
	"memaudit/study/plan"
	"memaudit/tui/widget"
)

// importChat reads a chat export, shows what it would record, and records it on a yes.
func importChat(e env, run string) effect {
	options := importer.Options{Run: run}
	path, zone := "", e.status.Plan.Timezone
	var extras []string
	_, products := chatlog.Formats()
	const (
		attested = "I attest that no reply was regenerated or swiped"
		missing  = "Log items that the chat passes over as NE"
		keep     = "Go on past replies that differ from those stored"
	)
	return ask("Import a chat export", func() effect {
		options := options
		options.Files = []string{widget.CleanPath(path)}
		options.AttestNoRetries = slices.Contains(extras, attested)
		options.MissingAsNE = slices.Contains(extras, missing)
		options.KeepStored = slices.Contains(extras, keep)
		options.Zone, _ = plan.LoadZone(strings.TrimSpace(zone)) // The field has checked it.
		var chat *importer.Chat
		return freeKeysToReadFile("Reading", func(o table.Options) (_ *importer.Result, err error) {
			options.Progress, options.DateOrder, options.Encoding = o.Progress, o.DateOrder, o.Encoding
			chat, err = importer.Read(e.study, options)
			if err != nil {
				return nil, err
			}
			return study.Perform(e.study.Try, chat.Apply)
		}, func(preview *importer.Result) effect { return previewImport(e, chat, preview) })
	}, func() []*huh.Group {
		var runs []string
		for _, r := range e.status.Runs {
			runs = append(runs, r.Run)
		}
		return []*huh.Group{
			huh.NewGroup(
				pathField("File", "An export or ZIP: "+products+".", &path),
				widget.Pick("Of which run?", runs, &options.Run),
			),
			huh.NewGroup(
				field("Time zone of the phone", "Only local times, as in WhatsApp, are read in it.", &zone).Validate(validZone),
				widget.Ticks("Optional", "", &extras, huh.NewOptions(attested, missing, keep)).Height(4),
			),
		}
	})
}

func previewImport(e env, chat *importer.Chat, preview *importer.Result) effect {
	if !preview.Writes() {
		return all(closeForms, display("Nothing new to import", preview.Document()))
	}
	apply := holdKeys(func() (*importer.Result, error) { return study.Perform(e.study.Do, chat.Apply) },
		func(result *importer.Result) effect { return finished(result.Summary()) })
	return all(closeForms, confirm("Preview: nothing is written yet", preview.Document(), "import", apply))
}
