package tui

import (
	"errors"
	"strings"
	"time"

	"charm.land/huh/v2"

	"memaudit/study"
	"memaudit/study/forecasting/daily"
	"memaudit/study/forecasting/sources"
	"memaudit/study/plan"
	"memaudit/study/text/span"
	"memaudit/tui/widget"
)

func previewSources(e env) effect {
	return freeKeysWithBar("Reading the sources", func(study.Progress) (*daily.Prospect, error) { return daily.Preview(e.study) },
		func(prospect *daily.Prospect) effect {
			return display("What the sources would give", prospect.Document())
		})
}

// deriveTasks turns one old calendar export into tasks and their outcomes.
func deriveTasks(e env) effect {
	var file, participant, from, to string
	zone, lead, folder := currentPlan(e).Timezone, "1d", unusedName("derived", "")
	return ask("Tasks from an old calendar", func() effect {
		// The fields have checked all four.
		d := sources.Derivation{File: widget.CleanPath(file), Participant: strings.TrimSpace(participant), Lead: span.Span(lead).Duration()}
		d.Zone, _ = plan.LoadZone(strings.TrimSpace(zone))
		d.From, _ = time.ParseInLocation(time.DateOnly, strings.TrimSpace(from), d.Zone)
		d.To, _ = time.ParseInLocation(time.DateOnly, strings.TrimSpace(to), d.Zone)
		return freeKeysWithBar("Reading", func(study.Progress) (effect, error) {
			derived, err := sources.Derive(widget.CleanPath(folder), d)
			if err != nil {
				return nil, err
			}
			return finished(derived.Summary(), derived.Warnings...), nil
		}, itself)
	}, func() []*huh.Group {
		return []*huh.Group{
			huh.NewGroup(
				pathField("The calendar", "An .ics export. Its repeating events become past tasks, with their outcomes.", &file),
				needed("Whose is it?", "Their participant_id.", &participant),
				field("Their time zone", "For all-day events, and times without a zone.", &zone).Validate(validZone)),
			huh.NewGroup(
				field("The first day", "Such as 2026-01-05.", &from).Validate(validDate),
				field("The day after the last", "", &to).Validate(validDate),
				field("How long before each event is it forecast?", "", &lead).Validate(validSpan),
				pathField("A new folder", "It gets tasks.csv and outcomes.csv, to load as history or to replay.", &folder)),
		}
	})
}

func validDate(text string) error {
	if _, err := time.Parse(time.DateOnly, strings.TrimSpace(text)); err != nil {
		return errors.New("write it as year-month-day, such as 2026-01-05")
	}
	return nil
}
