package dialog

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"charm.land/huh/v2"

	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/publish/bundle"
	"memaudit/study/text/document"
	"memaudit/study/text/safetext"
	"memaudit/tui/shell"
	"memaudit/tui/widget"
)

func UnusedName(stem, ending string) string {
	for n, name := 2, stem+ending; ; n++ {
		if _, err := os.Lstat(name); err != nil {
			return name
		}
		name = fmt.Sprintf("%s-%d%s", stem, n, ending)
	}
}

// LastExport is the newest folder beside the study that has a suggested name, or is empty.
func LastExport(e shell.Env) (path string) {
	for n, name := 2, BesideStudy(e, resultsEnding); ; n++ {
		if _, err := os.Lstat(name); err != nil {
			return path
		}
		path, name = name, fmt.Sprintf("%s-%d", BesideStudy(e, resultsEnding), n)
	}
}

const resultsEnding = "-results"

func ExportBundle(e shell.Env) shell.Effect {
	read := func(v *study.View) (shell.Effect, error) {
		evidence, err := capture.Attachments(v)
		if err != nil {
			return nil, err
		}
		last, err := bundle.LastOptions(v)
		return exportForm(e, last, evidence), err
	}
	return shell.HoldKeys(func() (shell.Effect, error) { return study.Query(e.Study, read) }, shell.Itself)
}

// exportForm starts from the last edition's choices.
func exportForm(e shell.Env, options bundle.Options, evidence []capture.Attachment) shell.Effect {
	path := UnusedName(BesideStudy(e, resultsEnding), "")
	forPublication := options.Pseudonyms || len(options.Withhold) > 0 || options.Publication != bundle.Options{}.Publication
	var files []huh.Option[string]
	private := []huh.Option[string]{
		widget.Option("All of the audit's: failures' text, pasted pages, wrong pastes", bundle.Everything),
		widget.Option("Login names", bundle.LoginNames),
	}
	for _, file := range evidence {
		if audit.IsPrivate(file) {
			private = append(private, widget.Option(file.Run+"/"+file.Item+": "+file.Name, file.SHA256))
		} else if !slices.ContainsFunc(files, func(o huh.Option[string]) bool { return o.Value == file.SHA256 }) {
			files = append(files, widget.Option(file.Run+"/"+file.Item+": "+file.Name, file.SHA256))
		}
	}
	files = append(files, widget.Option("Notes that look like a key, a password or an e-mail address", bundle.PrivateNotes))
	return shell.Ask("Export", func() shell.Effect {
		var chosen bundle.Options
		if forPublication {
			chosen = options
			chosen.Why, chosen.URL = strings.TrimSpace(options.Why), strings.TrimSpace(options.URL)
		}
		proposal := bundle.Propose(e.Study, widget.CleanPath(path), chosen)
		return shell.Propose("What the export makes public", "publish", proposal, func(done bundle.Exported) shell.Effect {
			return shell.All(shell.CloseForms, shell.ReceiptNotice(done.Summary()+" On Ledger, b checks it.", done.Warnings), shell.Reload)
		})
	}, func() []*huh.Group {
		withheld := widget.Ticks("Evidence and notes to withhold", "Their names and hashes stay in. Ctrl-A ticks all.", &options.Withhold, files)
		published := widget.Ticks("Private text and files to publish", "They stay in the study unless ticked.", &options.Publish, private)
		why := shell.Needed("Why is it withheld?", "The report quotes this.", &options.Why)
		return []*huh.Group{
			huh.NewGroup(
				shell.Needed("New folder", "It gets the report, its tables, and all that a stranger needs to check them.", &path),
				widget.Either("How?", &forPublication, "As it is: with people's names and their evidence",
					"For publication: pseudonyms, licence, summary, withheld evidence"),
			),
			huh.NewGroup(
				widget.Either("Reviewers and operators", &options.Pseudonyms, "By name", "Under pseudonyms").
					Description("A name that someone typed into a note stays there."),
				shell.Field("Publisher", "", &options.Creator),
				shell.Field("Licence", "Its name or address, such as CC-BY-4.0.", &options.Licence),
				shell.Field("Public address of the folder", "", &options.URL),
				shell.Field("Your own summary", "Optional. The page marks it as yours.", &options.Summary),
			).WithHideFunc(func() bool { return !forPublication }),
			huh.NewGroup(withheld.Height(min(len(files), 12) + 2)).WithHideFunc(func() bool { return !forPublication }),
			huh.NewGroup(published.Height(min(len(private), 12) + 2)).WithHideFunc(func() bool { return !forPublication }),
			huh.NewGroup(why).WithHideFunc(func() bool { return !forPublication || len(options.Withhold) == 0 }),
		}
	})
}

func VerifyBundle(suggested string) shell.Effect {
	return shell.AskPath("Check a published bundle", "Its folder", "No study file is needed.", suggested, func(path string) shell.Effect {
		return shell.FreeKeys("Verifying", func(t *shell.Task) (shell.Effect, error) {
			v, err := bundle.VerifyAny(path, "", t.Progress)
			var keys []shell.Action
			if v.OK && v.Bundle != "" {
				keys = append(keys, shell.On("p", "save today's page", func(shell.Env) shell.Effect { return savePage(path) }))
			}
			return shell.All(shell.CloseForms, shell.Display("Verification", v.Document(), keys...)), err
		}, shell.Itself)
	})
}

func savePage(folder string) shell.Effect {
	suggested := UnusedName(filepath.Clean(folder)+"-today", ".html")
	return shell.AskPath("Save today's page", "New file", "It is made from the bundle's rows.", suggested, func(path string) shell.Effect {
		return shell.FreeKeys("Verifying", func(t *shell.Task) (bundle.Checked, error) {
			return bundle.VerifyWithPage(folder, "", path, t.Progress)
		}, func(v bundle.Checked) shell.Effect {
			if !v.OK {
				return shell.All(shell.CloseForms, shell.Display("Verification", v.Document()))
			}
			return shell.All(shell.CloseForms, shell.ReceiptNotice("Saved "+path+".", nil))
		})
	})
}

func LedgerLine(e shell.Env, seq, at, actor, kind, subject string) string {
	digits := len(strconv.FormatInt(e.Status.Entries, 10))
	return fmt.Sprintf("%*s  %-12s  %s  %s  %s", max(digits, 3), seq, at, document.Pad(actor, max(e.Width/10, 12)),
		document.Pad(kind, 13), subject)
}

func EntryLine(e shell.Env, entry study.Entry) string {
	return LedgerLine(e, strconv.FormatInt(entry.Seq, 10), entry.At.In(e.Status.Zone).Format("_2 Jan 15:04"),
		safetext.Line(entry.Actor), safetext.Line(entry.Kind), safetext.Line(entry.Subject))
}

// BesideStudy suggests a file name that goes with the study's.
func BesideStudy(e shell.Env, ending string) string {
	return strings.TrimSuffix(e.Study.Path(), filepath.Ext(e.Study.Path())) + ending
}
