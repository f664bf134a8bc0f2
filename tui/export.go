package tui

import (
	"fmt"
	"os"
	"strings"

	"charm.land/huh/v2"

	"memaudit/study"
	"memaudit/study/bundle"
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
	return load(func() (bool, error) { return study.Query(e.study, (*study.View).HasEvidence) }, func(hasEvidence bool) effect { return exportForm(e, hasEvidence) })
}

func exportForm(e env, hasEvidence bool) effect {
	var options bundle.Options
	var withhold string
	path, choose := unusedName(besideStudy(e, resultsEnding), ""), false
	return ask("Export", func() effect {
		options := options
		options.Withhold, options.Why, options.URL = splitList(withhold, ","), strings.TrimSpace(options.Why), strings.TrimSpace(options.URL)
		return slowly("Exporting", func(progress study.Progress) (bundle.Exported, error) {
			return bundle.Export(e.study, cleanPath(path), options, progress)
		}, func(done bundle.Exported) effect {
			return all(closeForms, receiptNotice(done.Summary()+" On Ledger, b checks it.", done.Warnings), reload)
		})
	}, func() []*huh.Group {
		quick := func() bool { return !choose }
		return []*huh.Group{
			huh.NewGroup(
				field("New folder", "It gets the report, its tables, and all that a stranger needs to check them.", &path).Validate(required),
				huh.NewSelect[bool]().Title("How?").Value(&choose).Options(
					huh.NewOption("As it is: with people's names and all evidence", false),
					huh.NewOption("For publication: choose pseudonyms, licence and withheld evidence", true))),
			huh.NewGroup(
				huh.NewSelect[bool]().Title("Reviewers and operators").Description("A name that someone typed into a note stays there.").
					Value(&options.Pseudonyms).Options(huh.NewOption("By name", false), huh.NewOption("Under pseudonyms", true)),
				field("Publisher", "", &options.Creator), field("Licence", "Its name or address, such as CC-BY-4.0.", &options.Licence),
				field("Public address of the folder", "", &options.URL)).WithHideFunc(quick),
			huh.NewGroup(
				field("Evidence to withhold", "Optional, with commas: all, or cells or file names. Their hashes stay in.", &withhold),
				field("Why is it withheld?", "", &options.Why)).WithHideFunc(func() bool { return quick() || !hasEvidence }),
		}
	})
}

func verifyBundle(suggested string) effect {
	return askPath("Check a published bundle", "Its folder", "No study file is needed.", suggested, func(path string) effect {
		return slowly("Verifying", func(progress study.Progress) (study.Verification, error) { return bundle.VerifyAny(path, "", progress) },
			func(v study.Verification) effect {
				return all(closeForms, push(newReader("Verification", v.Document())))
			})
	})
}
