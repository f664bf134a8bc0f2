package audit

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"memaudit/storage"
	"memaudit/study/plan"
)

const day = 24 * time.Hour

var seeded = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

// testPlan has two facts, and probes that rest on them. Its product has no voice.
func testPlan(changes ...func(*plan.Plan)) *plan.Plan {
	probe := func(id string, day int, channel plan.Channel, needs ...string) plan.Probe {
		return plan.Probe{ID: id, Day: day, Channel: channel, Needs: needs}
	}
	p := &plan.Plan{
		Timezone: "Europe/Berlin", Reviewers: []string{"Ana", "Ben"},
		Products: []plan.Product{{ID: "alpha", Name: "Alpha", Channels: []plan.Channel{plan.Text}}},
		Rules:    plan.Rules{WindowHours: new(48), Material: plan.AnyDifference},
		Batteries: []plan.Battery{{
			ID:    "b",
			Facts: []plan.Fact{{ID: "f1", Say: "I have a dog."}, {ID: "f2", Say: "I row."}},
			Probes: []plan.Probe{
				probe("p1", 7, plan.Text, "f1"), probe("p2", 7, plan.Text, "f2"),
				probe("q1", 14, plan.Text, "p2"), probe("q2", 14, plan.Text), probe("q3", 14, plan.Text, "q1"),
				probe("v1", 30, plan.Voice), probe("v2", 30, plan.Text, "v1"),
			},
		}},
	}
	for _, change := range changes {
		change(p)
	}
	return p
}

func adjudicated(p *plan.Plan) { p.Adjudicator = "Cy" }
func twoPoints(p *plan.Plan)   { p.Rules.Material = plan.TwoPoints }

// emptyRun is the first run of a plan with these versions.
func emptyRun(plans ...*plan.Plan) *Run {
	var versions []Version
	for _, p := range plans {
		versions = append(versions, Version{Plan: p})
	}
	return NewProtocol(versions).Slots()[0].Evaluate(Rows{})
}

func sent(item string, sinceSeeding time.Duration) *storage.Record {
	record := &storage.Record{Item: item, SentAt: seeded.Add(sinceSeeding), Delivered: true}
	if item[0] != 'f' {
		record.Code = "code-" + item
	}
	return record
}

func failed(item string, sinceSeeding time.Duration) *storage.Record {
	return &storage.Record{Item: item, SentAt: seeded.Add(sinceSeeding), Cause: string(Outage)}
}

func (r *Run) after(records ...*storage.Record) *Run { return r.With(Rows{Records: records}) }

func seededRun(plans ...*plan.Plan) *Run {
	return emptyRun(plans...).after(sent("f1", -time.Hour), sent("f2", 0))
}

// marked captures p1, and adds marks written as round, seat and mark: "1a2 1b0 3cNE".
func (r *Run) marked(marks string) *Run {
	rows := Rows{Records: []*storage.Record{sent("p1", 7*day)}}
	for i, m := range strings.Fields(marks) {
		mark := &storage.Mark{Item: "p1", Round: int(m[0] - '0'), Seat: int(m[1] - 'a'), Mark: m[2:]}
		mark.Op = int64(10 + i)
		rows.Marks = append(rows.Marks, MarkOf(mark))
	}
	return r.With(rows)
}

// expect compares the values as printed, with one space between them.
func expect(t *testing.T, want string, values ...any) {
	t.Helper()
	if got := strings.Join(strings.Fields(fmt.Sprintln(values...)), " "); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func standing(step *Step) string { return fmt.Sprintln(step.Mark, step.Cause, step.SettledBy) }
