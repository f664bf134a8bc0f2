package tui

import (
	"strings"

	"charm.land/huh/v2"

	"memaudit/study"
	"memaudit/study/audit/report"
	"memaudit/study/forecasting/proof"
	"memaudit/study/rfc3161"
	"memaudit/study/text/document"
)

// showTimestamps lists the timestamps, and offers the ways to get one.
func showTimestamps(e env) effect {
	return load(
		func() (report.Witnessing, error) { return study.Query(e.study, (*study.View).Witnessing) },
		func(w report.Witnessing) effect {
			d := w.Listing()
			d.Say(
				document.Faint,
				"A timestamp authority (RFC 3161) signs the ledger's latest hash with the time, so nobody can rewrite the study unnoticed. "+
					"It sees only that hash. Choose one that your readers trust, and save its root certificate as a PEM file.",
			)
			actions := []action{
				on("s", "send to an address", func() effect {
					return obtainTimestamp(field, "The authority's address", strings.TrimSpace, e.study.SendTimestamp)
				}),
				on("r", "save a request", func() effect { return requestTimestamp(e) }),
				on("a", "attach a reply", func() effect {
					return obtainTimestamp(pathField, "The file with its reply", cleanPath, e.study.AttachTimestamp)
				}),
			}
			if e.status.Forecasts != nil {
				actions = append(actions, on("p", "prove a seal", func() effect { return proveSeal(e) }))
			}
			return push(newReader("Timestamps", d, actions...))
		},
	)
}

func obtainTimestamp(
	source func(title, description string, value *string) *huh.Input,
	question string,
	clean func(string) string,
	get func(from, roots string) (study.Attached, error),
) effect {
	var from, roots string
	return ask("Get a timestamp", func() effect {
		from, roots := clean(from), cleanPath(roots)
		return slowly(
			"Checking",
			func(study.Progress) (study.Attached, error) { return get(from, roots) },
			func(attached study.Attached) effect {
				return all(closeDialogs, notify(document.Good, "%s", attached.Summary()), reload)
			},
		)
	}, func() []*huh.Group {
		return group(
			source(question, "", &from).Validate(required),
			pathField("Its root certificate", "The path of a PEM file.", &roots).Validate(func(path string) error {
				_, err := rfc3161.ReadRoots(cleanPath(path))
				return err
			}),
		)
	})
}

func requestTimestamp(e env) effect {
	return askPath(
		"Save a request",
		"Save as",
		"Give it to the authority, then attach the reply here.",
		unusedName(besideStudy(e, ""), ".tsq"),
		func(path string) effect {
			return write(func() (study.Entry, error) { return e.study.RequestTimestamp(path) }, func(study.Entry) effect {
				return all(pop, notify(document.Good, "Saved %s. When the authority's reply comes, press a here to attach it.", path))
			})
		},
	)
}

func proveSeal(e env) effect {
	var task, system string
	path := unusedName("proof", ".json")
	return ask("Prove one forecast's seal", func() effect {
		return save(func() error {
			return proof.Write(e.study, strings.TrimSpace(task), strings.TrimSpace(system), cleanPath(path))
		},
			pop, notify(document.Good, "Saved %s. Anyone can check it with memaudit verify.", path))
	}, func() []*huh.Group {
		return group(
			field("task_id", "", &task).Validate(required),
			field("system_id", "", &system).Validate(required),
			field("Save as", "", &path).Validate(required),
		)
	})
}
