package today

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"memaudit/study/audit"
	"memaudit/study/audit/power"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// FullDay is how much pasting of probes one date can take before they count as piled up.
const FullDay = 2 * time.Hour

// DayLoad is the probes to send by hand whose windows open on one date. Those that are open already count as today's.
type DayLoad struct {
	// Date is some time on that date, in the study's zone.
	Date                  time.Time
	Checkpoints, Messages int
}

// PilesUp reports whether the date holds more than a full day, which spreading the seeding could have avoided.
func (d DayLoad) PilesUp() bool { return d.Checkpoints > 1 && power.Pasting(d.Messages) > FullDay }

func (d DayLoad) String() string {
	return fmt.Sprintf("%s (about %s) on %s", words.Count(d.Messages, "message"), power.About(power.Pasting(d.Messages)), d.day())
}

func (d DayLoad) day() string { return d.Date.Format("Mon 2 Jan") }

func dateOf(t time.Time, zone *time.Location) string { return t.In(zone).Format(time.DateOnly) }

// loads are by date.
type loads map[string]DayLoad

func (l loads) add(at time.Time, zone *time.Location, messages int) DayLoad {
	date := dateOf(at, zone)
	load := l[date]
	if load.Checkpoints == 0 {
		load.Date = at.In(zone)
	}
	load.Checkpoints++
	load.Messages += messages
	l[date] = load
	return load
}

func (l loads) inOrder() []DayLoad {
	return slices.SortedFunc(maps.Values(l), func(a, b DayLoad) int { return a.Date.Compare(b.Date) })
}

func (s *Status) booked() loads {
	booked := loads{}
	for _, run := range s.Runs {
		for _, c := range run.Checkpoints {
			switch {
			case run.Driven || c.Day == audit.SeedingDay:
			case c.State == audit.Upcoming:
				booked.add(c.OpensAt, s.Zone, c.Open)
			case c.State == audit.Due:
				booked.add(s.Now, s.Zone, c.Open)
			}
		}
	}
	return booked
}

func (s *Status) piled() []DayLoad {
	return slices.DeleteFunc(s.booked().inOrder(), func(d DayLoad) bool { return !d.PilesUp() })
}

// seedingAdvice tries seeding every account that is left right now. It is empty if no date would suffer.
func (s *Status) seedingAdvice() string {
	trial := s.booked()
	var worst DayLoad
	left, fit := 0, 0
	for _, run := range s.Runs {
		if run.Driven || !run.SeededAt.IsZero() {
			continue
		}
		for _, c := range run.Checkpoints {
			if c.State != audit.Waiting {
				continue
			}
			load := trial.add(audit.OpensAt(s.Now, c.Day), s.Zone, c.Open)
			if load.PilesUp() && load.Messages > worst.Messages {
				worst = load
			}
		}
		left++
		if worst.Messages == 0 {
			fit++
		}
	}
	if fit == left {
		return ""
	}
	if fit == 0 && len(s.piled()) > 0 {
		return "Leave the " + words.Count(left, "unseeded account") + " for other days."
	}
	limit := "Seed no more today"
	if fit > 0 {
		limit = "Seed at most " + words.Count(fit, "more account") + " today"
	}
	return fmt.Sprintf("%s: all %d would put %s.", limit, left, worst)
}

// PileUps tells of the dates that hold too many probes, and of those that would if the seeding went on today.
func (s *Status) PileUps() string {
	var sentences []string
	piled := s.piled()
	if len(piled) > 0 {
		more := ""
		if len(piled) > 1 {
			more = "; " + words.Count(len(piled)-1, "later day") + " too"
		}
		sentences = append(sentences, fmt.Sprintf("Checkpoints pile up: %s%s.", piled[0], more))
	}
	if advice := s.seedingAdvice(); advice != "" {
		sentences = append(sentences, advice)
	}
	return strings.Join(sentences, " ")
}

// Workload lays out the probes to send by hand, by date.
func (s *Status) Workload() (d document.Document) {
	if pileUps := s.PileUps(); pileUps != "" {
		d.Say(document.Warning, "%s", pileUps)
	}
	table := document.NewTable("Date", ">Checkpoints", ">Messages", ">About", "")
	for _, load := range s.booked().inOrder() {
		note := ""
		if load.PilesUp() {
			note = "piles up"
		}
		table.Row(load.day(), words.Number(load.Checkpoints), words.Number(load.Messages), power.About(power.Pasting(load.Messages)), note)
	}
	if len(table.Rows) == 0 {
		d.Say(document.Plain, "No probe to send by hand has a date. An account's days get theirs once it is seeded.")
		return d
	}
	d.Add(table)
	d.Say(document.Faint, "A checkpoint counts on the date that it opens, or today once it is open, at %.0f seconds a message. "+
		"Over %s piles up. Products with an API are left out.", power.PerMessage.Seconds(), words.Span(FullDay))
	return d
}
