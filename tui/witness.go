package tui

import (
	"strings"

	"charm.land/huh/v2"

	"memaudit/study"
	"memaudit/study/audit/report"
	"memaudit/study/forecasting/proof"
	"memaudit/study/rfc3161"
	"memaudit/study/text/document"
	"memaudit/study/witness"
	"memaudit/tui/widget"
)

// showTimestamps lists the timestamps, and offers the ways to get one.
func showTimestamps(e env) effect {
	read := func() (report.Witnessing, error) { return study.Query(e.study, witness.OfLock) }
	return holdKeys(read, func(w report.Witnessing) effect {
		d := w.Listing()
		d.Say(document.Faint, "A timestamp authority (RFC 3161) signs the ledger's latest hash with the time, "+
			"so nobody can rewrite the study unnoticed. "+
			"It sees only that hash. Choose one that your readers trust, and save its root certificate as a PEM file.")
		actions := []action{
			on("s", "send to an address", func(env) effect {
				return obtainTimestamp(e, field, "The authority's address", strings.TrimSpace, witness.Send)
			}),
			on("r", "save a request", requestTimestamp),
			on("a", "attach a reply", func(env) effect {
				return obtainTimestamp(e, pathField, "The file with its reply", widget.CleanPath, witness.Attach)
			}),
		}
		if e.status.Forecasts != nil {
			actions = append(actions, on("p", "prove a seal", proveSeal))
		}
		return display("Timestamps", d, actions...)
	})
}

// A fieldMaker is field or pathField.
type fieldMaker func(title, description string, value *string) *huh.Input

func obtainTimestamp(e env, source fieldMaker, question string, clean func(string) string,
	get func(s *study.Study, from, roots string) (witness.Attached, error)) effect {
	var from, roots string
	return askFor("Get a timestamp", func() effect {
		from, roots := clean(from), widget.CleanPath(roots)
		return freeKeysWithBar("Checking", func(study.Progress) (effect, error) {
			attached, err := get(e.study, from, roots)
			return finished(attached.Summary()), err
		}, itself)
	},
		source(question, "", &from).Validate(required),
		pathField("Its root certificate", "The path of a PEM file.", &roots).Validate(func(path string) error {
			_, err := rfc3161.ReadRoots(widget.CleanPath(path))
			return err
		}))
}

func requestTimestamp(e env) effect {
	return askPath("Save a request", "Save as", "Give it to the authority, then attach the reply here.",
		unusedName(besideStudy(e, ""), ".tsq"), func(path string) effect {
			request := func() error {
				_, err := witness.Request(e.study, path)
				return err
			}
			return holdKeysToSave(request, pop, succeed("Saved %s. When the authority's reply comes, press a here to attach it.", path))
		})
}

func proveSeal(e env) effect {
	var task, system string
	path := unusedName("proof", ".json")
	return askFor("Prove one forecast's seal", func() effect {
		return holdKeysToSave(func() error {
			return proof.Write(e.study, strings.TrimSpace(task), strings.TrimSpace(system), widget.CleanPath(path))
		},
			pop, succeed("Saved %s. Anyone can check it with memaudit verify.", path))
	},
		needed("task_id", "", &task),
		needed("system_id", "", &system),
		needed("Save as", "", &path))
}
