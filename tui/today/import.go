package today

import (
	"os"
	"slices"
	"strings"

	"charm.land/huh/v2"

	"memaudit/study/audit"
	"memaudit/study/audit/capture"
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
		missing   = "Log items that the chat passes over as NE"
		keep      = "Go on past replies that differ from those stored"
		yearFirst = "Dates start with a two-digit year, as in 27-01-21"
		newChat   = "The first new message opened a new chat, if the file does not show that"
	)
	return shell.Ask("Import a chat export", func() shell.Effect {
		options := options
		options.Files = []string{widget.CleanPath(path)}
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
			return shell.Propose("Preview: nothing is written yet", "import", chat.Propose(e.Study),
				func(result *importer.Result) shell.Effect { return imported(e, result) })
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
				widget.Ticks("Optional", "", &extras, huh.NewOptions(missing, keep, yearFirst, newChat)).Height(5),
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

func imported(e shell.Env, result *importer.Result) shell.Effect {
	if result.NeedsAttestation && len(result.Recorded)+result.Already > 0 {
		return shell.All(shell.CloseDialogs, shell.Reload, askAboutRetries(e, result))
	}
	if !result.Writes() {
		return shell.All(shell.RecoverTop, shell.Display("Nothing new to import", result.Document()))
	}
	return shell.Finished(result.Summary())
}

// askAboutRetries follows an import from a format that would not show one.
func askAboutRetries(e shell.Env, result *importer.Result) shell.Effect {
	var none bool
	return shell.AskFor("Swipes and retries", func() shell.Effect {
		if !none {
			return shell.Finished(result.Summary(), "the report will say that nobody has ruled out a retry")
		}
		return shell.Write(func() error { return capture.Attest(e.Study, result.Run, audit.NoRetries) },
			shell.Finished(result.Summary()+" You attested that there was no retry."))
	}, widget.Either("Was any reply regenerated or swiped?", &none, "Yes, or I am not sure", "No: I attest that none was").
		Description(result.Summary()+" The file would not show every retry."))
}
