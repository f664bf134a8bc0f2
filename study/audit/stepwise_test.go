package audit

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"memaudit/storage"
	"memaudit/study/plan"
)

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func randomPlan(random *rand.Rand) *plan.Plan {
	p := testPlan(pick(random, adjudicated, twoPoints))
	battery, earlier := &p.Batteries[0], []string{"f1", "f2"}
	battery.Probes = nil
	for i := range 9 {
		probe := plan.Probe{ID: fmt.Sprint("p", i), Day: 7 * (1 + i/3), Channel: pick(random, plan.Text, plan.Text, plan.Text, plan.Voice)}
		for range random.IntN(3) {
			probe.Needs = append(probe.Needs, pick(random, earlier...))
		}
		battery.Probes, earlier = append(battery.Probes, probe), append(earlier, probe.ID)
	}
	return p
}

// randomRow is mostly what the protocol would admit next, and otherwise about any item at all.
func randomRow(random *rand.Rand, run *Run, op int64) Rows {
	stamp, since := storage.Stamp{Op: op}, time.Duration(random.IntN(1000))*time.Hour
	item := pick(random, run.Script.Items...).ID
	if random.IntN(20) == 0 {
		item = "gone"
	}
	switch kind := random.IntN(20); {
	case kind < 5:
		if run.firstOpen < len(run.Steps) && random.IntN(4) > 0 {
			item = run.Steps[run.firstOpen].ID
		}
		record := pick(random, sent, sent, sent, failed)(item, since)
		record.Stamp = stamp
		return Rows{Records: []*storage.Record{record}}
	case kind == 5:
		return Rows{Corrections: []*storage.Correction{{Stamp: stamp, Item: item, To: pick(random, "1", "NA", "NE")}}}
	case kind == 6:
		return Rows{Replacements: []*storage.Replacement{{Stamp: stamp, Item: item, Code: "new", SentAt: seeded.Add(since)}}}
	case kind == 7:
		return Rows{Amended: []*storage.AmendedCell{{Stamp: stamp, Item: item, Reopens: random.IntN(2) == 0}}}
	}
	mark := &storage.Mark{Stamp: stamp, Item: item, Round: 1, Seat: random.IntN(2), Mark: pick(random, "0", "1", "2", "NA")}
	if len(run.Rows.Records) > 0 {
		mark.Item = pick(random, run.Rows.Records...).Item
	}
	if step := run.Step(mark.Item); step != nil && step.Waiting > FirstRound {
		mark.Round = int(step.Waiting)
	}
	if Round(mark.Round) == Adjudication {
		mark.Seat = int(Adjudicator)
	}
	return Rows{Marks: []*Mark{MarkOf(mark)}}
}

func joined(a, b Rows) Rows {
	return Rows{
		Records: slices.Concat(a.Records, b.Records), Replacements: slices.Concat(a.Replacements, b.Replacements),
		Marks: slices.Concat(a.Marks, b.Marks), Amended: slices.Concat(a.Amended, b.Amended),
		Corrections: slices.Concat(a.Corrections, b.Corrections),
	}
}

// sameRun leaves out only the order in which records gave way.
func sameRun(a, b *Run) bool {
	x, y := *a, *b
	x.Rows.Replaced, y.Rows.Replaced = nil, nil
	return len(a.Rows.Replaced) == len(b.Rows.Replaced) && reflect.DeepEqual(x, y)
}

func TestStepwiseEqualsAFreshEvaluation(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 1))
		run, all := emptyRun(randomPlan(random)), Rows{}
		for op := int64(1); op < 80; {
			var more Rows
			for range pick(random, 1, 1, 1, 3) {
				more = joined(more, randomRow(random, run, op))
				op++
			}
			shared, before := run, run.Evaluate(all)
			run, all = run.Copy(), joined(all, more)
			skipped := run.Add(more)
			fresh := run.Evaluate(all)
			if !sameRun(run, fresh) {
				t.Fatalf("seed %d, op %d: stepwise\n%+v\nfresh\n%+v", seed, op, run, fresh)
			}
			if !sameRun(shared, before) {
				t.Fatalf("seed %d, op %d: adding to a copy changed the original", seed, op)
			}
			var want []*Step
			for i := range fresh.Steps {
				if before.Steps[i].Open() && fresh.Steps[i].Settled() && fresh.Steps[i].Record == nil {
					want = append(want, &run.Steps[i])
				}
			}
			if !slices.Equal(skipped, want) {
				t.Fatalf("seed %d, op %d: skipped %v, want %v", seed, op, skipped, want)
			}
		}
	}
}
