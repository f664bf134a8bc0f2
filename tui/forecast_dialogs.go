package tui

import (
	"slices"
	"strings"

	"charm.land/huh/v2"

	"memaudit/study"
	"memaudit/study/document"
	"memaudit/study/live"
	"memaudit/study/results"
	"memaudit/study/scoreboard"
	"memaudit/study/table"
)

// recordKind is a kind of file that a live study reads.
type recordKind struct {
	name, fields string
	load         func(s *study.Study, path string, o table.Options) (live.Receipt, error)
}

// eventsKind has a dialog of its own, since outcomes follow from it.
const eventsKind = "Events"

var recordKinds = []recordKind{
	{"Participants", "participant_id, consent, timezone", func(s *study.Study, path string, o table.Options) (live.Receipt, error) {
		return live.Enrol(s, path, "", o)
	}},
	{"Tasks", "task_id, participant_id, task_type, forecast_time, resolution_time", live.Issue},
	{"Forecasts", "system_id, task_id, and p_ANSWER for each answer", func(s *study.Study, path string, o table.Options) (live.Receipt, error) {
		return live.SealFile(s, path, false, o)
	}},
	{eventsKind, "participant_id, time, kind; resolves what is due", nil},
	{"Gaps", "participant_id, start, end, reason; before events", func(s *study.Study, path string, o table.Options) (live.Receipt, error) {
		return live.Resolve(s, live.Resolution{Gaps: path}, o)
	}},
	{"Outcomes", "task_id, observed_answer, resolver", func(s *study.Study, path string, o table.Options) (live.Receipt, error) {
		return live.Resolve(s, live.Resolution{Outcomes: path}, o)
	}},
	{"History", "earlier tasks, each with its observed_answer", func(s *study.Study, path string, o table.Options) (live.Receipt, error) {
		return live.Enrol(s, "", path, o)
	}},
	{"Evidence", "evidence_id, participant_id, time, tier, text, memory", live.AddEvidence},
	{"Manifests", "what evidence there was, with coverage and consent", live.AddManifests},
}

type suggestion struct{ kind, advice string }

func nextLoad(e env, board *live.Board) suggestion {
	switch {
	case board == nil || board.Participants == 0:
		return suggestion{"Participants", "Press o to load the participants, with their consent."}
	case board.Due > 0:
		return suggestion{eventsKind, "Tasks are due. Press o to load any gaps in observation, then the events that resolve them."}
	case slices.ContainsFunc(board.Tasks, func(t live.PendingTask) bool { return t.Phase == live.Open && len(t.SealedBy) < board.Systems }):
		return suggestion{"Forecasts", "Tasks are open. Press o to load forecasts, and seal them before the deadline."}
	case len(board.Tasks) > 0 && e.status.Rehearsal:
		return suggestion{eventsKind, "Tasks await their resolution time. On Today, t advances the clock."}
	case len(board.Tasks) > 0:
		return suggestion{eventsKind, "Tasks await their resolution time."}
	}
	return suggestion{"Tasks", "Press o to issue tasks, or Tab to see the scores."}
}

func loadRecords(e env, board *live.Board) effect {
	var path string
	var order table.DateOrder
	suggested := nextLoad(e, board).kind
	chosen := slices.IndexFunc(recordKinds, func(kind recordKind) bool { return kind.name == suggested })
	return ask("Load a file", func() effect {
		kind, path := recordKinds[chosen], cleanPath(path)
		if kind.name == eventsKind {
			return resolveTasks(e, live.Resolution{Events: path}, order)
		}
		return loading(order, func(o table.Options) (live.Receipt, error) { return kind.load(e.study, path, o) }, loaded)
	}, func() []*huh.Group {
		var options []huh.Option[int]
		for i, kind := range recordKinds {
			options = append(options, huh.NewOption(kind.name+": "+strings.ReplaceAll(kind.fields, ", ", ","), i))
		}
		return group(huh.NewSelect[int]().Title("What does it hold?").Options(options...).Value(&chosen),
			field("File: CSV, xlsx or JSON Lines", "The Plan screen lists the systems, answers and kinds of event.", &path).Validate(required), dateOrderField(&order))
	})
}

func loading(order table.DateOrder, work func(table.Options) (live.Receipt, error), then func(live.Receipt) effect) effect {
	return slowly("Loading", func(progress study.Progress) (live.Receipt, error) {
		return work(table.Options{DateOrder: order, Progress: progress})
	}, then)
}

func loaded(receipt live.Receipt) effect {
	return all(closeDialogs, receiptNotice(receipt.Summary(), receipt.Warnings), reload)
}

// resolveTasks asks before any task gets its default answer.
func resolveTasks(e env, r live.Resolution, order table.DateOrder) effect {
	resolve := func(preview bool, then func(live.Receipt) effect) effect {
		r := r
		r.Preview = preview
		return loading(order, func(o table.Options) (live.Receipt, error) { return live.Resolve(e.study, r, o) }, then)
	}
	return resolve(true, func(preview live.Receipt) effect {
		if preview.Defaulted == 0 {
			return resolve(false, loaded)
		}
		d := document.Document{document.Paragraph{Text: preview.Caution(), Tone: document.Warning}, document.Paragraph{Text: preview.Summary()}}
		for _, warning := range preview.Warnings {
			d.Say(document.Plain, "%s.", sentence(warning))
		}
		return all(closeForms, confirm("Nothing is stored yet", d, "yes, resolve", func() effect { return all(pop, resolve(false, loaded)) }))
	})
}

func scoreFiles() effect {
	var files scoreboard.Files
	var supplied scoreboard.Supplied
	return ask("Score two files", func() effect {
		files := files
		files.Forecasts, files.Outcomes = cleanPath(files.Forecasts), cleanPath(files.Outcomes)
		supplied := scoreboard.Supplied{R1: strings.TrimSpace(supplied.R1), R2: strings.TrimSpace(supplied.R2)}
		return slowly("Scoring", func(progress study.Progress) (*scoreboard.Scoreboard, error) {
			return scoreboard.OfFiles(files, supplied, progress)
		},
			func(board *scoreboard.Scoreboard) effect {
				scored := &forecasts{files: &files}
				scored.scores.value = &results.Results{Forecasting: board}
				scored.page.show(scored.document(env{}))
				return all(closeDialogs, push(scored), receiptNotice("Scored.", board.Warnings))
			})
	}, func() []*huh.Group {
		return group(
			field("Forecasts: CSV, xlsx or JSON Lines", "", &files.Forecasts).Validate(required),
			field("Outcomes", "", &files.Outcomes).Validate(required),
			field("A system to use as the crowd baseline (optional)", "", &supplied.R1),
			field("A system to use as the routine baseline (optional)", "", &supplied.R2),
			dateOrderField(&files.Options.DateOrder))
	})
}

func showTarget(board *scoreboard.Scoreboard) effect {
	return askText("One person", "Their participant_id", "", "", func(id string) effect {
		return load(func() ([]scoreboard.TargetScores, error) { return board.Target(id) }, func(scores []scoreboard.TargetScores) effect {
			return all(pop, push(newReader(id, scoreboard.TargetDocument(scores))))
		})
	})
}

func savePerTask(board *scoreboard.Scoreboard) effect {
	return askPath("Save each forecast's score", "Save as", "It names the participants, so keep it private.", "per-task.csv", func(path string) effect {
		return all(pop, slowly("Saving", func(study.Progress) (string, error) {
			return path, study.WriteNewFile(path, board.PerTask(true).WriteCSV)
		},
			func(string) effect { return notify(document.Good, "Saved %s.", path) }))
	})
}

func withdraw(e env) effect {
	return askText("Withdraw a participant", "Their participant_id", "", "", func(id string) effect {
		d := document.Document{document.Paragraph{Text: "Erase everything about " + id + "? This cannot be undone.", Tone: document.Warning},
			document.Paragraph{Text: "The automatic backups are purged too. Every later report says that someone withdrew."}}
		return all(pop, confirm("Withdraw a participant", d, "erase", func() effect {
			return all(pop, slowly("Erasing", func(study.Progress) (live.Erased, error) { return live.Withdraw(e.study, id) },
				func(erased live.Erased) effect { return all(notify(document.Good, "%s", erased.Summary()), reload) }))
		}))
	})
}
