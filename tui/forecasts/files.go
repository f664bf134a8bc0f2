package forecasts

import (
	"errors"
	"slices"
	"strings"
	"time"

	"charm.land/huh/v2"

	"memaudit/study"
	"memaudit/study/forecasting"
	"memaudit/study/forecasting/sources"
	"memaudit/study/input/table"
	"memaudit/study/plan"
	"memaudit/study/text/document"
	"memaudit/study/text/span"
	"memaudit/tui/dialog"
	"memaudit/tui/shell"
	"memaudit/tui/widget"
)

// recordKind is a kind of file that a live study reads.
type recordKind struct {
	name, about, columns string
	load                 loader
}

type loader func(s *study.Study, path string, o table.Options) (forecasting.Receipt, error)

const (
	historyKind   = "History"
	forecastsKind = "Forecasts"
	// These have loaders of their own, which may ask before they store.
	participantsKind = "Participants"
	tasksKind        = "Tasks"
	eventsKind       = "Events"
	allEventsKind    = "All events"

	eventColumns = "participant_id, time, kind, and the task's subject or task_id"
)

func sealing(retrospective bool) loader {
	return func(s *study.Study, path string, o table.Options) (forecasting.Receipt, error) {
		return forecasting.SealFile(s, path, retrospective, o)
	}
}

var recordKinds = []recordKind{
	{participantsKind, "who takes part, with their consent", "participant_id, consent; timezone is optional", nil},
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
	{eventsKind, "what happened, which resolves the due tasks of those in it", eventColumns, nil},
	{allEventsKind, "the same, where nothing happened to those who are not in it", eventColumns, nil},
	{"Outcomes", "resolved elsewhere", "task_id, observed_answer, resolver",
		func(s *study.Study, path string, o table.Options) (forecasting.Receipt, error) {
			return forecasting.Resolve(s, forecasting.Resolution{Outcomes: path}, o)
		}},
	{"Past forecasts", "too late to seal, so labelled retrospective", "system_id, task_id, and p_ANSWER for each answer", sealing(true)},
	{"Evidence", "what a forecaster that you run may read",
		"evidence_id, participant_id, time, tier, text; memory and self_report are optional", forecasting.AddEvidence},
	{"Manifests", "what evidence there was, with coverage and consent",
		"participant_id, evidence_tier, evidence_start_time, evidence_end_time, modalities, synthetic", forecasting.AddManifests},
}

type suggestion struct{ kind, advice string }

func nextLoad(e shell.Env, board *forecasting.Board) suggestion {
	switch {
	case board == nil || board.Participants == 0:
		return suggestion{participantsKind, "Press o to load the participants, with their consent."}
	case hasSources(e):
		return suggestion{historyKind, "Press d once a day, after the files are exported. It resolves, issues and forecasts the tasks."}
	case slices.ContainsFunc(board.Tasks, func(t forecasting.PendingTask) bool {
		return t.Phase == forecasting.Open && len(t.SealedBy) < board.Systems
	}) && (board.Due == 0 || e.Status.Forecasts.Sealing > 0):
		return suggestion{forecastsKind, "Tasks are open. Press o to load forecasts, and seal them before the deadline."}
	case board.Due > 0:
		return suggestion{eventsKind, "Tasks are due. Press o to load any gaps in observation, then the events that resolve them."}
	case len(board.Tasks) > 0 && e.Status.Rehearsal:
		return suggestion{eventsKind, "Tasks await their resolution time. Press t to advance the clock."}
	case len(board.Tasks) > 0:
		return suggestion{eventsKind, "Tasks await their resolution time."}
	case board.Resolved+board.History == 0:
		return suggestion{tasksKind, "Press o to issue tasks. Load any history first: routine can be tested only once it is known."}
	}
	return suggestion{tasksKind, "Press o to issue tasks, or Tab to see the scores."}
}

func loadRecords(e shell.Env, board *forecasting.Board) shell.Effect {
	suggested := nextLoad(e, board).kind
	chosen := slices.IndexFunc(recordKinds, func(kind recordKind) bool { return kind.name == suggested })
	var options []huh.Option[int]
	for i, kind := range recordKinds {
		options = append(options, huh.NewOption(document.Pad(kind.name, 16)+kind.about, i))
	}
	return shell.AskFor("Load a file", func() shell.Effect {
		kind := recordKinds[chosen]
		return shell.All(shell.RecoverTop, shell.AskPath(kind.name, "File: CSV, xlsx or JSON Lines", "Its columns: "+kind.columns+".", "",
			func(path string) shell.Effect {
				switch kind.name {
				case participantsKind:
					return loadAsking("yes, enrol", func(o table.Options) (study.Proposal[forecasting.Receipt], error) {
						return forecasting.ProposeEnrol(e.Study, path, "", o)
					})
				case tasksKind:
					return issueTasks(e, path)
				case eventsKind, allEventsKind:
					return resolveTasks(e, forecasting.Resolution{Events: path, Complete: kind.name == allEventsKind})
				}
				return shell.ReadFile("Loading",
					func(o table.Options) (forecasting.Receipt, error) { return kind.load(e.Study, path, o) }, loaded)
			}))
	}, widget.Select("What does it hold?", &chosen, options...).
		Description("The Plan screen lists the systems, answers and kinds of event."))
}

func loaded(receipt forecasting.Receipt) shell.Effect {
	return shell.Finished(receipt.Summary(), receipt.Warnings...)
}

// loadAsking is for a file whose records may need a yes.
func loadAsking(yes string, read func(table.Options) (study.Proposal[forecasting.Receipt], error)) shell.Effect {
	return shell.ReadFile("Loading", read, func(p study.Proposal[forecasting.Receipt]) shell.Effect {
		return shell.Propose("Nothing is stored yet", yes, p, loaded)
	})
}

func resolveTasks(e shell.Env, r forecasting.Resolution) shell.Effect {
	return loadAsking("yes, resolve", func(o table.Options) (study.Proposal[forecasting.Receipt], error) {
		return forecasting.ProposeResolve(e.Study, r, o)
	})
}

func issueTasks(e shell.Env, path string) shell.Effect {
	return loadAsking("yes, store", func(o table.Options) (study.Proposal[forecasting.Receipt], error) {
		return forecasting.ProposeIssue(e.Study, path, o)
	})
}

// deriveTasks turns one old calendar export into tasks and their outcomes.
func deriveTasks(e shell.Env) shell.Effect {
	var file, participant, from, to string
	zone, lead, folder := dialog.CurrentPlan(e).Timezone, "1d", dialog.UnusedName("derived", "")
	return shell.Ask("Tasks from an old calendar", func() shell.Effect {
		// The fields have checked all four.
		d := sources.Derivation{File: widget.CleanPath(file), Participant: strings.TrimSpace(participant), Lead: span.Span(lead).Duration()}
		d.Zone, _ = plan.LoadZone(strings.TrimSpace(zone))
		d.From, _ = time.ParseInLocation(time.DateOnly, strings.TrimSpace(from), d.Zone)
		d.To, _ = time.ParseInLocation(time.DateOnly, strings.TrimSpace(to), d.Zone)
		return shell.ReadFile("Reading", func(o table.Options) (shell.Effect, error) {
			d.Encoding = o.Encoding
			derived, err := sources.Derive(widget.CleanPath(folder), d)
			if err != nil {
				return nil, err
			}
			return shell.Finished(derived.Summary(), derived.Warnings...), nil
		}, shell.Itself)
	}, func() []*huh.Group {
		return []*huh.Group{
			huh.NewGroup(
				shell.PathField("The calendar", "An .ics export. Its repeating events become past tasks, with their outcomes.", &file),
				shell.Needed("Whose is it?", "Their participant_id.", &participant),
				shell.Field("Their time zone", "For all-day events, and times without a zone.", &zone).Validate(shell.ValidZone)),
			huh.NewGroup(
				shell.Field("The first day", "Such as 2026-01-05.", &from).Validate(validDate),
				shell.Field("The day after the last", "", &to).Validate(validDate),
				shell.Field("How long before each event is it forecast?", "", &lead).Validate(shell.ValidSpan),
				shell.PathField("A new folder", "It gets tasks.csv and outcomes.csv, to load as history or to replay.", &folder)),
		}
	})
}

func validDate(text string) error {
	if _, err := time.Parse(time.DateOnly, strings.TrimSpace(text)); err != nil {
		return errors.New("write it as year-month-day, such as 2026-01-05")
	}
	return nil
}
