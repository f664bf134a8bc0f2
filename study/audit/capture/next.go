package capture

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/plan"
	"memaudit/study/text/words"
)

// Next is the message to send. Item is nil when nothing is due.
type Next struct {
	Run     *string      `json:"run"`
	Item    *string      `json:"item"`
	Kind    audit.Kind   `json:"kind,omitempty"`
	Say     string       `json:"say,omitempty"`
	Day     *int         `json:"day"`
	Channel plan.Channel `json:"channel,omitempty"`
	// Position counts from 1 within the Of items that the day sends.
	Position int       `json:"position,omitempty"`
	Of       int       `json:"of,omitempty"`
	OpensAt  time.Time `json:"opens_at,omitzero"`
	ClosesAt time.Time `json:"closes_at,omitzero"`
	Late     bool      `json:"late"`
	// NewChat is set where the message must open a new chat.
	NewChat bool `json:"new_chat,omitempty"`
	// GivesUp counts the overdue cells that recording this item would make NE.
	GivesUp int `json:"gives_up,omitempty"`
	// Overdue is the first of those cells, which can still be recorded late.
	Overdue *Next `json:"overdue,omitempty"`

	lateRule plan.LateRule
}

// Warning says what sending this item now would cost, if anything.
func (n Next) Warning(zone *time.Location) string {
	var warnings []string
	if n.Late {
		warnings = append(warnings, fmt.Sprintf("The window closed %s: %s.", words.Time(n.ClosesAt, zone), n.lateRule.Meaning()))
	}
	if n.GivesUp > 0 {
		warnings = append(warnings, fmt.Sprintf("Recording this gives up %s, which become NE.", words.Count(n.GivesUp, "overdue cell")))
	}
	return strings.Join(warnings, " ")
}

// NextAt gives the message that a run asks for at a time.
func NextAt(run *audit.Run, now time.Time) Next {
	next := describeTurn(run, run.Next(now))
	if next.GivesUp > 0 {
		first := slices.IndexFunc(run.Steps, func(step audit.Step) bool { return step.Open() })
		if turn, err := run.Admit(run.Steps[first].ID, now); err == nil {
			next.Overdue = new(describeTurn(run, turn))
		}
	}
	return next
}

func describeTurn(run *audit.Run, turn audit.Turn) Next {
	c := turn.Checkpoint
	next := Next{
		Run:      &run.ID,
		OpensAt:  c.OpensAt,
		ClosesAt: c.ClosesAt,
		Late:     c.State == audit.Overdue,
		GivesUp:  turn.GivesUp,
		lateRule: run.Protocol.Rules.Late,
	}
	if c.Items > 0 {
		next.Day = &c.Day
	}
	if step := turn.Step; step != nil {
		next.Item, next.Kind, next.Say, next.Channel = &step.ID, step.Kind(), step.Say, step.Channel()
		next.NewChat = run.Product.Layer == nil && !run.Begun(step.Item) && run.Chats().WantsNew(step.Item)
		next.Position, next.Of = c.Items-c.Skipped-c.Open+1, c.Items-c.Skipped
	}
	return next
}

// urgency puts open windows first, since they close; then seeding, what is
// overdue already, and what has yet to open.
func (n Next) urgency() int {
	switch {
	case n.Item == nil && n.Day == nil:
		return 4
	case n.Item == nil:
		return 3
	case n.Late:
		return 2
	case n.Kind == audit.Fact:
		return 1
	}
	return 0
}

// CompareUrgency sorts the most pressing message first.
func CompareUrgency(a, b Next) int {
	return cmp.Or(a.urgency()-b.urgency(), a.OpensAt.Compare(b.OpensAt))
}

// MostUrgent is the zero Next once every run has finished.
func MostUrgent(all []Next) Next {
	if len(all) == 0 {
		return Next{}
	}
	next := slices.MinFunc(all, CompareUrgency)
	if next.Day == nil {
		return Next{}
	}
	return next
}

// NextOf gives the next message of a run or, with no run named, of the most urgent one.
func NextOf(s *study.Study, runID string) (Next, error) {
	if runID != "" {
		return queryRun(s, runID, func(v *study.View, run *audit.Run) (Next, error) { return NextAt(run, v.Now), nil })
	}
	return study.Query(s, func(v *study.View) (Next, error) {
		runs, err := v.Runs()
		all := make([]Next, len(runs))
		for i, run := range runs {
			all[i] = NextAt(run, v.Now)
		}
		return MostUrgent(all), err
	})
}

// IsRecorded reports whether a response or a failure is stored for an item.
func IsRecorded(s *study.Study, run, item string) (bool, error) {
	return queryRun(s, run, func(_ *study.View, found *audit.Run) (bool, error) {
		step := found.Step(item)
		return step != nil && step.Record != nil, nil
	})
}

// queryRun is study.Query for a question about one run.
func queryRun[T any](s *study.Study, id string, read func(*study.View, *audit.Run) (T, error)) (T, error) {
	return study.Query(s, func(v *study.View) (none T, _ error) {
		run, err := v.Run(id)
		if err != nil {
			return none, err
		}
		return read(v, run)
	})
}
