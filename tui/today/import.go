package today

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
	"memaudit/tui/shell"
	"memaudit/tui/widget"
)

// importChat reads a chat export, shows what it would record, and records it on a yes.
func importChat(e shell.Env, run string) shell.Effect {
	options := importer.Options{Run: run}
	path, zone := "", e.Status.Plan.Timezone
	var extras []string
	_, products := chatlog.Formats()
	const (
		attested  = "I attest that no reply was regenerated or swiped"
		missing   = "Log items that the chat passes over as NE"
		keep      = "Go on past replies that differ from those stored"
		yearFirst = "Dates start with a two-digit year, as in 27-01-21"
		newChat   = "The first new message opened a new chat, if the file does not show that"
	)
	return shell.Ask("Import a chat export", func() shell.Effect {
		options := options
		options.Files = []string{widget.CleanPath(path)}
		options.AttestNoRetries = slices.Contains(extras, attested)
		options.MissingAsNE = slices.Contains(extras, missing)
		options.KeepStored = slices.Contains(extras, keep)
		options.NewChat = slices.Contains(extras, newChat)
		options.Zone, _ = plan.LoadZone(strings.TrimSpace(zone)) // The field has checked it.
		return shell.ReadFile("Reading", func(o table.Options) (*importer.Chat, error) {
			options.Progress, options.DateOrder, options.Encoding = o.Progress, o.DateOrder, o.Encoding
			if options.DateOrder == "" && slices.Contains(extras, yearFirst) {
				options.DateOrder = table.YearFirst
			}
			return importer.Read(e.Study, options)
		}, func(chat *importer.Chat) shell.Effect {
			return shell.Propose("Preview: nothing is written yet", "import", chat.Propose(e.Study), imported)
		})
	}, func() []*huh.Group {
		var runs []string
		for _, r := range e.Status.Runs {
			runs = append(runs, r.Run)
		}
		return []*huh.Group{
			huh.NewGroup(
				shell.PathField("File", "An export or ZIP: "+products+".", &path).Validate(readable),
				widget.Pick("Of which run?", runs, &options.Run),
			),
			huh.NewGroup(
				shell.Field("Time zone of the phone", "Only local times, as in WhatsApp, are read in it.", &zone).Validate(shell.ValidZone),
				widget.Ticks("Optional", "", &extras, huh.NewOptions(attested, missing, keep, yearFirst, newChat)).Height(6),
			),
		}
	})
}

// readable refuses a file on the page that names it.
func readable(typed string) error {
	if err := shell.Required(typed); err != nil {
		return err
	}
	path := widget.CleanPath(typed)
	if _, err := os.Stat(path); err != nil {
		return refuse.Unreadable(path, err)
	}
	return nil
}

func imported(result *importer.Result) shell.Effect {
	if !result.Writes() {
		return shell.All(shell.RecoverTop, shell.Display("Nothing new to import", result.Document()))
	}
	return shell.Finished(result.Summary())
}
