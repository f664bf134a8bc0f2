package tui

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"charm.land/huh/v2"

	"memaudit/study"
	"memaudit/study/audit/capture"
	"memaudit/study/publish/bundle"
	"memaudit/tui/widget"
)

func unusedName(stem, ending string) string {
	for n, name := 2, stem+ending; ; n++ {
		if _, err := os.Lstat(name); err != nil {
			return name
		}
		name = fmt.Sprintf("%s-%d%s", stem, n, ending)
	}
}

// lastExport is the newest folder beside the study that has a suggested name, or is empty.
func lastExport(e env) (path string) {
	for n, name := 2, besideStudy(e, resultsEnding); ; n++ {
		if _, err := os.Lstat(name); err != nil {
			return path
		}
		path, name = name, fmt.Sprintf("%s-%d", besideStudy(e, resultsEnding), n)
	}
}

const resultsEnding = "-results"

func exportBundle(e env) effect {
	read := func(v *study.View) (effect, error) {
		evidence, err := capture.Attachments(v)
		if err != nil {
			return nil, err
		}
		last, err := bundle.LastOptions(v)
		return exportForm(e, last, evidence), err
	}
	return holdKeys(func() (effect, error) { return study.Query(e.study, read) }, itself)
}

// exportForm starts from the last edition's choices.
func exportForm(e env, options bundle.Options, evidence []capture.Attachment) effect {
	path := unusedName(besideStudy(e, resultsEnding), "")
	forPublication := options.Pseudonyms || len(options.Withhold) > 0 || options.Publication != bundle.Options{}.Publication
	var files, private []huh.Option[string]
	for _, file := range evidence {
		if file.Private {
			private = append(private, widget.Option(file.Run+"/"+file.Item+": "+file.Name, file.SHA256))
		} else if !slices.ContainsFunc(files, func(o huh.Option[string]) bool { return o.Value == file.SHA256 }) {
			files = append(files, widget.Option(file.Run+"/"+file.Item+": "+file.Name, file.SHA256))
		}
	}
	return ask("Export", func() effect {
		var chosen bundle.Options
		if forPublication {
			chosen = options
			chosen.Why, chosen.URL = strings.TrimSpace(options.Why), strings.TrimSpace(options.URL)
		}
		return freeKeysWithBar("Exporting", func(progress study.Progress) (bundle.Exported, error) {
			return bundle.Export(e.study, widget.CleanPath(path), chosen, progress)
		}, func(done bundle.Exported) effect {
			return all(closeForms, receiptNotice(done.Summary()+" On Ledger, b checks it.", done.Warnings), reload)
		})
	}, func() []*huh.Group {
		withheld := widget.Ticks("Evidence to withhold", "Their names and hashes stay in. Ctrl-A ticks all.", &options.Withhold, files)
		published := widget.Ticks("Private evidence to publish", "Screenshots stay out unless ticked. Ctrl-A ticks all.", &options.Publish, private)
		why := needed("Why is it withheld?", "The report quotes this.", &options.Why)
		return []*huh.Group{
			huh.NewGroup(
				needed("New folder", "It gets the report, its tables, and all that a stranger needs to check them.", &path),
				widget.Either("How?", &forPublication, "As it is: with people's names and their evidence",
					"For publication: pseudonyms, licence, summary, withheld evidence"),
			),
			huh.NewGroup(
				widget.Either("Reviewers and operators", &options.Pseudonyms, "By name", "Under pseudonyms").
					Description("A name that someone typed into a note stays there."),
				field("Publisher", "", &options.Creator),
				field("Licence", "Its name or address, such as CC-BY-4.0.", &options.Licence),
				field("Public address of the folder", "", &options.URL),
				field("Your own summary", "Optional. The page marks it as yours.", &options.Summary),
			).WithHideFunc(func() bool { return !forPublication }),
			huh.NewGroup(withheld.Height(min(len(files), 12) + 2)).WithHideFunc(func() bool { return !forPublication || len(files) == 0 }),
			huh.NewGroup(published.Height(min(len(private), 12) + 2)).WithHideFunc(func() bool { return !forPublication || len(private) == 0 }),
			huh.NewGroup(why).WithHideFunc(func() bool { return !forPublication || len(options.Withhold) == 0 }),
		}
	})
}

func verifyBundle(suggested string) effect {
	return askPath("Check a published bundle", "Its folder", "No study file is needed.", suggested, func(path string) effect {
		return freeKeysWithBar("Verifying", func(progress study.Progress) (effect, error) {
			v, err := bundle.VerifyAny(path, "", progress)
			return all(closeForms, display("Verification", v.Document())), err
		}, itself)
	})
}
