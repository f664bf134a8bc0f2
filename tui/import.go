package tui

import (
	"slices"
	"strings"

	"charm.land/huh/v2"

	"memaudit/study"
	"memaudit/study/document"
	"memaudit/study/importer"
	"memaudit/study/plan"
)

// importChat reads a chat export, shows what it would record, and records it on a yes.
func importChat(e env, run string) effect {
	options := importer.Options{Run: run}
	var path, zone string
	var extras []string
	const attested, missing, keep = "I attest that no reply was regenerated or swiped", "Log items that the chat passes over as NE (--missing-as-ne)", "Go on past replies that differ from those stored (--keep-stored)"
	return ask("Import a chat export", func() effect {
		options := options
		options.Files = []string{cleanPath(path)}
		options.AttestNoRetries, options.MissingAsNE, options.KeepStored = slices.Contains(extras, attested), slices.Contains(extras, missing), slices.Contains(extras, keep)
		if loaded, ok := plan.LoadZone(strings.TrimSpace(zone)); ok {
			options.Zone = loaded
		}
		var chat *importer.Chat
		return slowly("Reading", func(progress study.Progress) (_ *importer.Result, err error) {
			options.Progress = progress
			if chat, err = importer.Read(e.study, options); err != nil {
				return nil, err
			}
			return study.Perform(e.study.Try, chat.Apply)
		}, func(preview *importer.Result) effect { return previewImport(e, chat, preview) })
	}, func() []*huh.Group {
		var runs []huh.Option[string]
		for _, r := range e.status.Runs {
			runs = append(runs, huh.NewOption(r.Run, r.Run))
		}
		return []*huh.Group{
			huh.NewGroup(
				field("File", "An export or ZIP from ChatGPT, Claude, SillyTavern, Character.AI, WhatsApp or Telegram, or a table.", &path).Validate(required),
				huh.NewSelect[string]().Title("Of which run?").Options(runs...).Value(&options.Run).Height(min(len(runs), 4)+1),
				field("Time zone of the phone (--timezone)", "Only for local times, as in WhatsApp. The study's is "+e.status.Plan.Timezone+".", &zone).
					Validate(func(name string) error {
						if strings.TrimSpace(name) == "" {
							return nil
						}
						return validZone(name)
					})),
			huh.NewGroup(
				dateOrderField(&options.DateOrder),
				huh.NewMultiSelect[string]().Title("Optional").Options(huh.NewOptions(attested, missing, keep)...).Value(&extras).Height(4)),
		}
	})
}

func previewImport(e env, chat *importer.Chat, preview *importer.Result) effect {
	if !preview.Writes() {
		return all(closeForms, push(newReader("Nothing new to import", preview.Document())))
	}
	return all(closeForms, confirm("Preview: nothing is written yet", preview.Document(), "import", func() effect {
		return write(func() (*importer.Result, error) { return study.Perform(e.study.Do, chat.Apply) }, func(result *importer.Result) effect {
			return all(closeDialogs, notify(document.Good, "%s", result.Summary()))
		})
	}))
}
