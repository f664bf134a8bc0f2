package study_test

import (
	"flag"
	"fmt"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"memaudit/rubric"
	"memaudit/study"
	"memaudit/study/audit/capture"
	"memaudit/study/audit/gather"
	"memaudit/study/audit/report"
	"memaudit/study/audit/review"
	"memaudit/study/refuse"
	kit "memaudit/study/studytest"
	"memaudit/study/today"
)

// seedRapid makes the run repeatable, unless the command line asks for another.
func seedRapid(t *testing.T) {
	given := map[string]bool{}
	flag.Visit(func(f *flag.Flag) { given[f.Name] = true })
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "20", "rapid.nofailfile": "true"} {
		if !given[name] {
			kit.Check(t, flag.Set(name, value))
		}
	}
}

func TestFiguresHoldAfterAnyOperations(t *testing.T) {
	seedRapid(t)
	rapid.Check(t, func(rt *rapid.T) {
		s := locked(t, fmt.Sprintf("adjudicator: '%s'\nrules: {late: %s, material: %s}",
			pick(rt, "cy", ""), pick(rt, "exclude", "keep"), pick(rt, "any", "two_points")))
		for range 70 {
			before := must(s.Entries())
			if err := act(rt, s); err != nil {
				if _, refused := refuse.As(err); !refused || must(s.Entries()) != before {
					rt.Fatalf("not a clean refusal: %v", err)
				}
			}
			checkDenominators(rt, must(gather.Report(s)))
			if pick(rt, 0, 1, 2, 3, 4, 5, 6, 7) == 7 {
				checkViews(rt, s, must(gather.Report(s)))
			}
		}
		// A second opening has no cache to lean on.
		cold := must(study.Open(s.Path()))
		defer func() { _ = cold.Close() }()
		checkViews(rt, s, must(gather.Report(s)))
		checkViews(rt, cold, must(gather.Report(cold)))
		// Verify would also find any row that a refused operation left behind.
		if v := must(s.Verify(nil)); !v.OK {
			rt.Fatal(v.Findings)
		}
	})
}

func pick[T any](rt *rapid.T, options ...T) T { return rapid.SampledFrom(options).Draw(rt, "choice") }

func act(rt *rapid.T, s *study.Study) error {
	run, person := pick(rt, "alpha", "beta"), review.As(s, pick(rt, "ann", "bob", "ann", "bob", "cy"))
	judgement := review.Judgement{
		Mark: pick[rubric.Mark](rt, "2", "1", "0", "2", "NA", "NE", "ne", "3"),
		Note: pick(rt, "why", "because", "so", ""),
	}
	switch action := pick(rt, "mark", "send", "mark", "send", "mark", "send", "mark", "revise", "fail", "stray", "wait"); action {
	case "mark":
		queue, err := person.Queue()
		if err != nil || queue.Next == nil {
			return person.Score("NOSUCH", judgement)
		}
		return person.Score(queue.Next.Code, judgement)
	case "revise":
		return errOf(person.ReviseCell(review.LastMark, judgement))
	case "stray":
		return errOf(capture.Record(s,
			kit.Reply(run, pick(rt, "dog", "pet", "fix", "kept", "mood", "call", "after", "none"), pick(rt, "text", " "))))
	case "wait":
		return errOf(s.AdvanceClock(pick(rt, time.Hour, kit.Day, 3*kit.Day, 7*kit.Day, -time.Hour)))
	default:
		next := must(capture.NextOf(s, run))
		if next.Item == nil {
			return errOf(s.AdvanceClock(next.OpensAt.Sub(must(today.StatusOf(s)).Now)))
		}
		attempt := kit.Reply(run, *next.Item, "text")
		if action == "fail" {
			attempt = outage(run, *next.Item)
		}
		if _, err := capture.Record(s, attempt); err != nil {
			rt.Fatalf("the item that Next offered was refused: %v", err)
		}
		return nil
	}
}

func checkDenominators(rt *rapid.T, r *report.Report) {
	for _, product := range r.Products {
		check := func(got rubric.Tally, belongs func(report.Cell) bool) {
			count := map[rubric.Mark]int{}
			for _, cell := range r.Cells {
				if cell.Run.Product.ID == product.ID && belongs(cell) {
					count[cell.Mark]++
				}
			}
			valid := count["0"] + count["1"] + count["2"]
			want := rubric.Tally{
				Planned: valid + count["NA"] + count["NE"] + count[""], Valid: valid, NA: count["NA"], NE: count["NE"], Pending: count[""],
				Points: count["1"] + 2*count["2"], MaxPoints: 2 * valid, Percent: got.Percent,
			}
			if got != want || (got.Percent == nil) != (valid == 0) || product.Planned != 6 {
				rt.Fatalf("%s: got %+v, want %+v", product.ID, got, want)
			}
		}
		check(product.Tally, func(report.Cell) bool { return true })
		for _, day := range product.Checkpoints {
			check(day.Tally, func(c report.Cell) bool { return c.Day == day.Day })
		}
		for _, dimension := range product.Dimensions {
			check(dimension.Tally, func(c report.Cell) bool { return c.Probe.Dimension == dimension.Dimension })
		}
	}
}

func checkViews(rt *rapid.T, s *study.Study, r *report.Report) {
	var want []string
	for _, c := range r.Cells {
		points := ""
		if c.Mark.IsNumber() {
			points = string(c.Mark)
		}
		want = append(want, fmt.Sprintf("%s %s %s %s %s", c.ID, c.Mark.Status(), points, c.Cause, c.SettledBy))
	}
	for _, p := range r.Products {
		percent := "null"
		if p.Percent != nil {
			percent = fmt.Sprintf("%.4f", *p.Percent)
		}
		want = append(want, fmt.Sprintf("%s %d %d %d %d %d %d %d %s", p.ID, p.Planned, p.Valid, p.NA, p.NE, p.Pending,
			p.Points, p.MaxPoints, percent))
	}
	got := column(s, `SELECT format('%s %s %s %s %s', cell, status, points, cause, settled_by) FROM v_cells
		UNION ALL SELECT format('%s %d %d %d %d %d %d %d %s', product, planned, valid, na, ne, pending, points, max_points,
			iif(percent IS NULL, 'null', format('%.4f', percent))) FROM v_scores
		UNION ALL SELECT 'mark shown early: ' || cell FROM v_marks JOIN v_cells USING (cell) WHERE status = 'pending'`)
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		rt.Fatalf("views:\n%q\nreport:\n%q", got, want)
	}
}
