package ledger

import (
	"strings"

	"charm.land/huh/v2"

	"memaudit/study"
	"memaudit/study/audit/report"
	"memaudit/study/forecasting/proof"
	"memaudit/study/rfc3161"
	"memaudit/study/text/document"
	"memaudit/study/witness"
	"memaudit/tui/dialog"
	"memaudit/tui/shell"
	"memaudit/tui/widget"
)

// showTimestamps lists the timestamps, and offers the ways to get one.
func showTimestamps(e shell.Env) shell.Effect {
	read := func() (report.Witnessing, error) { return study.Query(e.Study, witness.OfLock) }
	return shell.HoldKeys(read, func(w report.Witnessing) shell.Effect {
		d := w.Listing()
		d.Say(document.Faint, "A timestamp authority (RFC 3161) signs the ledger's latest hash with the time, "+
			"so nobody can rewrite the study unnoticed. "+
			"It sees only that hash. Choose one that your readers trust, and save its root certificate as a PEM file.")
		actions := []shell.Action{
			shell.On("s", "send to an address", func(shell.Env) shell.Effect {
				return obtainTimestamp(e, shell.Field, "The authority's address", strings.TrimSpace, witness.Send)
			}),
			shell.On("r", "save a request", requestTimestamp),
			shell.On("a", "attach a reply", func(shell.Env) shell.Effect {
				return obtainTimestamp(e, shell.PathField, "The file with its reply", widget.CleanPath, witness.Attach)
			}),
		}
		if e.Status.Forecasts != nil {
			actions = append(actions, shell.On("p", "prove a seal", proveSeal))
		}
		return shell.Display("Timestamps", d, actions...)
	})
}

// A fieldMaker is field or PathField.
type fieldMaker func(title, description string, value *string) *huh.Input

func obtainTimestamp(e shell.Env, source fieldMaker, question string, clean func(string) string,
	get func(s *study.Study, from, roots string) (witness.Attached, error)) shell.Effect {
	var from, roots string
	return shell.AskFor("Get a timestamp", func() shell.Effect {
		from, roots := clean(from), widget.CleanPath(roots)
		return shell.FreeKeys("Checking", func(*shell.Task) (shell.Effect, error) {
			attached, err := get(e.Study, from, roots)
			return shell.Finished(attached.Summary()), err
		}, shell.Itself)
	},
		source(question, "", &from).Validate(shell.Required),
		shell.PathField("Its root certificate", "The path of a PEM file.", &roots).Validate(func(path string) error {
			_, err := rfc3161.ReadRoots(widget.CleanPath(path))
			return err
		}))
}

func requestTimestamp(e shell.Env) shell.Effect {
	return shell.AskPath("Save a request", "Save as", "Give it to the authority, then attach the reply here.",
		dialog.UnusedName(dialog.BesideStudy(e, ""), ".tsq"), func(path string) shell.Effect {
			return shell.HoldKeys(func() (shell.Effect, error) {
				_, err := witness.Request(e.Study, path)
				return shell.All(shell.Pop, shell.Succeed("Saved %s. When the authority's reply comes, press a here to attach it.", path), shell.Reload), err
			}, shell.Itself)
		})
}

func proveSeal(e shell.Env) shell.Effect {
	var task, system string
	path := dialog.UnusedName("proof", ".json")
	return shell.AskFor("Prove one forecast's seal", func() shell.Effect {
		return shell.HoldKeys(func() (shell.Effect, error) {
			err := proof.Write(e.Study, strings.TrimSpace(task), strings.TrimSpace(system), widget.CleanPath(path))
			return shell.All(shell.Pop, shell.Succeed("Saved %s. Anyone can check it with memaudit verify.", path)), err
		}, shell.Itself)
	},
		shell.Needed("task_id", "", &task),
		shell.Needed("system_id", "", &system),
		shell.Needed("Save as", "", &path))
}
