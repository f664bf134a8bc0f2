package tui

import (
	"slices"

	"charm.land/huh/v2"

	"memaudit/study"
	"memaudit/study/forecasting"
	"memaudit/study/input/table"
	"memaudit/study/text/document"
	"memaudit/tui/widget"
)

// recordKind is a kind of file that a live study reads.
type recordKind struct {
	name, about, columns string
	load                 loader
}

type loader func(s *study.Study, path string, o table.Options) (forecasting.Receipt, error)

const (
	participantsKind = "Participants"
	historyKind      = "History"
	forecastsKind    = "Forecasts"
	// These two have loaders of their own, which may ask before they store what cannot be changed.
	tasksKind  = "Tasks"
	eventsKind = "Events"
)

func sealing(retrospective bool) loader {
	return func(s *study.Study, path string, o table.Options) (forecasting.Receipt, error) {
		return forecasting.SealFile(s, path, retrospective, o)
	}
}

var recordKinds = []recordKind{
	{participantsKind, "who takes part, with their consent", "participant_id, consent; timezone is optional",
		func(s *study.Study, path string, o table.Options) (forecasting.Receipt, error) {
			return forecasting.Enrol(s, path, "", o)
		}},
	{historyKind, "their outcomes from before the study", "task_id, participant_id, task_type, resolution_time, observed_answer",
		func(s *study.Study, path string, o table.Options) (forecasting.Receipt, error) {
			return forecasting.Enrol(s, "", path, o)
		}},
	{tasksKind, "the questions to forecast",
		"task_id, participant_id, task_type, forecast_time, resolution_time; subject is optional", nil},
	{forecastsKind, "to seal before the deadline", "system_id, task_id, and p_ANSWER for each answer, such as p_complete", sealing(false)},
	{"Gaps", "times when nobody observed; load them before the events", "participant_id, start, end, reason",
		func(s *study.Study, path string, o table.Options) (forecasting.Receipt, error) {
			return forecasting.Resolve(s, forecasting.Resolution{Gaps: path}, o)
		}},
	{eventsKind, "what happened, which resolves the tasks that are due",
		"participant_id, time, kind, and the task's subject if it has one", nil},
	{"Outcomes", "resolved elsewhere", "task_id, observed_answer, resolver",
		func(s *study.Study, path string, o table.Options) (forecasting.Receipt, error) {
			return forecasting.Resolve(s, forecasting.Resolution{Outcomes: path}, o)
		}},
	{"Past forecasts", "too late to seal, so labelled retrospective", "system_id, task_id, and p_ANSWER for each answer", sealing(true)},
	{"Evidence", "what a forecaster that you run may read",
		"evidence_id, participant_id, time, tier, text; memory is optional", forecasting.AddEvidence},
	{"Manifests", "what evidence there was, with coverage and consent",
		"participant_id, evidence_tier, evidence_start_time, evidence_end_time, modalities, synthetic", forecasting.AddManifests},
}

type suggestion struct{ kind, advice string }

func nextLoad(e env, board *forecasting.Board) suggestion {
	switch {
	case board == nil || board.Participants == 0:
		return suggestion{participantsKind, "Press o to load the participants, with their consent."}
	case hasSources(e):
		return suggestion{historyKind, "Press d once a day, after the files are exported. It resolves, issues and forecasts the tasks."}
	case slices.ContainsFunc(board.Tasks, func(t forecasting.PendingTask) bool {
		return t.Phase == forecasting.Open && len(t.SealedBy) < board.Systems
	}) && (board.Due == 0 || e.status.Forecasts.Sealing > 0):
		return suggestion{forecastsKind, "Tasks are open. Press o to load forecasts, and seal them before the deadline."}
	case board.Due > 0:
		return suggestion{eventsKind, "Tasks are due. Press o to load any gaps in observation, then the events that resolve them."}
	case len(board.Tasks) > 0 && e.status.Rehearsal:
		return suggestion{eventsKind, "Tasks await their resolution time. Press t to advance the clock."}
	case len(board.Tasks) > 0:
		return suggestion{eventsKind, "Tasks await their resolution time."}
	case board.Resolved+board.History == 0:
		return suggestion{tasksKind, "Press o to issue tasks. Load any history first: routine can be tested only once it is known."}
	}
	return suggestion{tasksKind, "Press o to issue tasks, or Tab to see the scores."}
}

func loadRecords(e env, board *forecasting.Board) effect {
	suggested := nextLoad(e, board).kind
	chosen := slices.IndexFunc(recordKinds, func(kind recordKind) bool { return kind.name == suggested })
	var options []huh.Option[int]
	for i, kind := range recordKinds {
		options = append(options, huh.NewOption(document.Pad(kind.name, 16)+kind.about, i))
	}
	return askFor("Load a file", func() effect {
		kind := recordKinds[chosen]
		return all(recoverTop, askPath(kind.name, "File: CSV, xlsx or JSON Lines", "Its columns: "+kind.columns+".", "",
			func(path string) effect {
				switch kind.name {
				case tasksKind:
					return issueTasks(e, path)
				case eventsKind:
					return resolveTasks(e, forecasting.Resolution{Events: path})
				}
				return freeKeysToReadFile("Loading",
					func(o table.Options) (forecasting.Receipt, error) { return kind.load(e.study, path, o) }, loaded)
			}))
	}, widget.Select("What does it hold?", &chosen, options...).
		Description("The Plan screen lists the systems, answers and kinds of event."))
}

func loaded(receipt forecasting.Receipt) effect {
	return finished(receipt.Summary(), receipt.Warnings...)
}

// loadAsking is for a file whose records may need a yes.
func loadAsking(yes string, read func(table.Options) (study.Proposal[forecasting.Receipt], error)) effect {
	return freeKeysToReadFile("Loading", read, func(p study.Proposal[forecasting.Receipt]) effect {
		return propose("Nothing is stored yet", yes, p, loaded)
	})
}

func resolveTasks(e env, r forecasting.Resolution) effect {
	return loadAsking("yes, resolve", func(o table.Options) (study.Proposal[forecasting.Receipt], error) {
		return forecasting.ProposeResolve(e.study, r, o)
	})
}

func issueTasks(e env, path string) effect {
	return loadAsking("yes, store", func(o table.Options) (study.Proposal[forecasting.Receipt], error) {
		return forecasting.ProposeIssue(e.study, path, o)
	})
}
