package tui

import (
	"os"
	"slices"
	"strings"

	"charm.land/huh/v2"

	"memaudit/study/audit/importer"
	"memaudit/study/audit/importer/chatlog"
	"memaudit/study/input/table"
	"memaudit/study/plan"
	"memaudit/study/refuse"
	"memaudit/tui/widget"
)

// importChat reads a chat export, shows what it would record, and records it on a yes.
func importChat(e env, run string) effect {
	options := importer.Options{Run: run}
	path, zone := "", e.status.Plan.Timezone
	var extras []string
	_, products := chatlog.Formats()
	const (
		attested  = "I attest that no reply was regenerated or swiped"
		missing   = "Log items that the chat passes over as NE"
		keep      = "Go on past replies that differ from those stored"
		yearFirst = "Dates start with a two-digit year, as in 27-01-21"
	)
	return ask("Import a chat export", func() effect {
		options := options
		options.Files = []string{widget.CleanPath(path)}
		options.AttestNoRetries = slices.Contains(extras, attested)
		options.MissingAsNE = slices.Contains(extras, missing)
		options.KeepStored = slices.Contains(extras, keep)
		options.Zone, _ = plan.LoadZone(strings.TrimSpace(zone)) // The field has checked it.
		return freeKeysToReadFile("Reading", func(o table.Options) (*importer.Chat, error) {
			options.Progress, options.DateOrder, options.Encoding = o.Progress, o.DateOrder, o.Encoding
			if options.DateOrder == "" && slices.Contains(extras, yearFirst) {
				options.DateOrder = table.YearFirst
			}
			return importer.Read(e.study, options)
		}, func(chat *importer.Chat) effect {
			return propose("Preview: nothing is written yet", "import", chat.Propose(e.study), imported)
		})
	}, func() []*huh.Group {
		var runs []string
		for _, r := range e.status.Runs {
			runs = append(runs, r.Run)
		}
		return []*huh.Group{
			huh.NewGroup(
				pathField("File", "An export or ZIP: "+products+".", &path).Validate(readable),
				widget.Pick("Of which run?", runs, &options.Run),
			),
			huh.NewGroup(
				field("Time zone of the phone", "Only local times, as in WhatsApp, are read in it.", &zone).Validate(validZone),
				widget.Ticks("Optional", "", &extras, huh.NewOptions(attested, missing, keep, yearFirst)).Height(5),
			),
		}
	})
}

// readable refuses a file on the page that names it.
func readable(typed string) error {
	if err := required(typed); err != nil {
		return err
	}
	path := widget.CleanPath(typed)
	if _, err := os.Stat(path); err != nil {
		return refuse.Unreadable(path, err)
	}
	return nil
}

func imported(result *importer.Result) effect {
	if !result.Writes() {
		return all(recoverTop, display("Nothing new to import", result.Document()))
	}
	return finished(result.Summary())
}
