package study_test

import (
	"slices"
	"testing"

	"memaudit/rubric"
	"memaudit/study"
	"memaudit/study/audit/capture"
	"memaudit/study/audit/gather"
	"memaudit/study/audit/review"
	"memaudit/study/plan"
	"memaudit/study/refuse"
	"memaudit/study/revision"
	"memaudit/study/studytest"
	"memaudit/study/today"
)

func amendment(t *testing.T, s *study.Study, change func(*plan.Plan)) func(*study.Op) (*revision.Change, error) {
	t.Helper()
	current, err := s.Plan()
	studytest.Check(t, err)
	amended, err := current.Edited(change)
	studytest.Check(t, err)
	return func(op *study.Op) (*revision.Change, error) { return revision.Amend(op, amended, "A reason.") }
}

func amend(t *testing.T, s *study.Study, change func(*plan.Plan)) *revision.Change {
	t.Helper()
	made, err := study.Perform(s, amendment(t, s, change))
	studytest.Check(t, err)
	return made
}

func alphaTally(t *testing.T, s *study.Study) rubric.Tally {
	t.Helper()
	results, err := gather.Report(s)
	studytest.Check(t, err)
	return results.Products[0].Tally
}

func TestAChangedKeySendsItsCellsBackToReview(t *testing.T) {
	s := studytest.Rehearsal(t, studytest.SmallPlan)
	studytest.Finish(t, s, studytest.Always(rubric.Correct))
	rekey := func(p *plan.Plan) { p.Batteries[0].Probes[0].Key = "Crumpet" }

	entries, _ := s.Entries()
	preview, err := revision.Propose(s, amendment(t, s, rekey)).Try()
	studytest.Check(t, err)
	if after, _ := s.Entries(); after != entries || alphaTally(t, s).Pending != 0 {
		t.Fatal("the preview wrote something")
	}
	made := amend(t, s, rekey)
	want := []revision.CellChange{
		{Cell: "alpha/mini/pet", What: `key "Biscuit" to "Crumpet"`, Before: "2", After: "pending"},
		{Cell: "beta/mini/pet", What: `key "Biscuit" to "Crumpet"`, Before: "2", After: "pending"},
	}
	if !slices.Equal(made.Cells, want) || !slices.Equal(preview.Cells, want) || made.Version != "1.1-a1" || !made.PostHoc {
		t.Fatalf("got %+v", made)
	}
	if total := made.Totals[0]; total.Before.Points != 12 || total.After.Points != 10 || total.After.MaxPoints != 10 ||
		total.After.Pending != 1 {
		t.Fatalf("totals: %+v", total)
	}
	for _, name := range []string{"ann", "bob"} {
		studytest.Review(t, s, name, func(cell *review.Blinded) rubric.Mark {
			if cell.Key != "Crumpet" {
				t.Errorf("the reviewer sees the key %q", cell.Key)
			}
			return rubric.Failed
		})
	}
	if got := alphaTally(t, s); got.Points != 10 || got.Valid != 6 {
		t.Fatalf("after the second review: %+v", got)
	}
}

func TestAmendmentsAddAndWithdrawCells(t *testing.T) {
	s := studytest.Rehearsal(t, studytest.SmallPlan)
	made := amend(t, s, func(p *plan.Plan) {
		p.Products[1].Channels = append(p.Products[1].Channels, plan.Voice)
		p.Batteries[0].Probes = slices.Delete(p.Batteries[0].Probes, 3, 4)
		p.AddProduct(plan.Product{Name: "Gamma"})
	})
	if made.PostHoc || len(made.Cells) != 2+2+5 {
		t.Fatalf("got %+v", made)
	}
	results, err := gather.Report(s)
	studytest.Check(t, err)
	for i, na := range []int{0, 0, 2} {
		if got := results.Products[i].Tally; got.Planned != 5 || got.NA != na {
			t.Errorf("%s: %+v", results.Products[i].ID, got)
		}
	}
	if len(results.Amendments) != 1 || !slices.Contains(results.Amendments[0].Cells, "beta/mini/call") {
		t.Errorf("amendments: %+v", results.Amendments)
	}
}

func TestAReplacedReviewerInheritsTheSeat(t *testing.T) {
	s := studytest.Rehearsal(t, studytest.SmallPlan)
	studytest.Send(t, s, "alpha/mini", "dog", "job")
	studytest.Advance(t, s, 7*studytest.Day)
	studytest.Send(t, s, "alpha/mini", "pet")
	studytest.Review(t, s, "ann", studytest.Always(rubric.Correct))
	amend(t, s, func(p *plan.Plan) { p.Reviewers = []string{"cleo", "ann"} })
	for name, want := range map[string]int{"ann": 0, "cleo": 1} {
		if queue, err := review.As(s, name).Queue(); err != nil || queue.Waiting != want {
			t.Errorf("%s has %d waiting (%v), want %d", name, queue.Waiting, err, want)
		}
	}
	_, err := study.Perform(s, amendment(t, s, func(p *plan.Plan) { p.Batteries[0].Probes[0].Day = 14 }))
	studytest.Refused(t, err, refuse.NotAllowed)
	_, err = study.Perform(s, amendment(t, s, func(*plan.Plan) {}))
	studytest.Refused(t, err, refuse.Unchanged)
}

func TestCorrections(t *testing.T) {
	s := studytest.Rehearsal(t, studytest.SmallPlan)
	correct := func(cell string, to rubric.Mark, why string) (*revision.Change, error) {
		return study.Perform(s, func(op *study.Op) (*revision.Change, error) { return review.Correct(op, cell, to, "", why) })
	}
	_, err := correct("alpha/mini/pet", rubric.Failed, "Too soon.")
	studytest.Refused(t, err, refuse.TooEarly)
	studytest.Finish(t, s, studytest.Always(rubric.Correct))
	_, err = correct("beta/mini/call", rubric.Correct, "Wishful.")
	studytest.Refused(t, err, refuse.Missing)
	_, err = correct("alpha/mini/pet", rubric.Failed, " ")
	studytest.Refused(t, err, refuse.NeedsReason)

	made, err := correct("alpha/mini/pet", rubric.NE, "The wrong account.")
	studytest.Check(t, err)
	if after := made.Totals[0].After; after.Points != 10 || after.MaxPoints != 10 || after.NE != 1 || alphaTally(t, s).NE != 1 {
		t.Fatalf("after: %+v", after)
	}
	detail, err := capture.DetailOf(s, "alpha/mini/pet")
	studytest.Check(t, err)
	if len(detail.History) != 4 {
		t.Fatalf("the capture, both marks and the correction should stay readable: %+v", detail.History)
	}
}

func TestADoubtStaysOpenUntilItsOwnKeyIsAmended(t *testing.T) {
	s := studytest.Rehearsal(t, studytest.SmallPlan)
	studytest.Send(t, s, "alpha/mini", "dog", "job")
	studytest.Advance(t, s, 7*studytest.Day)
	studytest.Send(t, s, "alpha/mini", "pet")
	studytest.Check(t, review.As(s, "ann").FlagKey(must(review.As(s, "ann").Queue()).Next.Code, "A nickname counts."))

	amend(t, s, func(p *plan.Plan) { p.Products[0].Name, p.Batteries[0].Probes[1].Key = "Alpha Friend", "Accepts it" })
	equal(t, must(today.StatusOf(s)).Review.KeyFlags, 1)
	equal(t, must(gather.Report(s)).KeyFlags[0].AmendedIn, "")
	amend(t, s, func(p *plan.Plan) { p.Batteries[0].Probes[0].Key = "Biscuit or Bis" })
	equal(t, must(today.StatusOf(s)).Review.KeyFlags, 0)
	equal(t, must(gather.Report(s)).KeyFlags[0].AmendedIn, "1.1-a2")
}

func TestAnAmendmentListsEachValueThatItChanges(t *testing.T) {
	s := studytest.Rehearsal(t, studytest.SmallPlan)
	change := amend(t, s, func(p *plan.Plan) {
		p.Products[0].Model, p.Products[0].Aliases, p.Sponsor = "v2", []string{"Ava", "Eve"}, "Nobody"
		probes := p.Batteries[0].Probes
		probes[2], probes[3] = probes[3], probes[2]
	})
	sameValues := func(a, b plan.Edit) bool { return a.Place == b.Place && a.Before == b.Before && a.After == b.After }
	want := []plan.Edit{
		{Place: "batteries mini probes order", Before: "pet, fix, kept, mood, call, after", After: "pet, fix, mood, kept, call, after"},
		{Place: "products alpha aliases", Before: "Ava", After: "Ava, Eve"},
		{Place: "products alpha model", After: "v2"},
		{Place: "sponsor", After: "Nobody"},
	}
	if reported := must(gather.Report(s)).Amendments[0].Edits; !slices.EqualFunc(change.Edits, want, sameValues) ||
		!slices.Equal(reported, change.Edits) {
		t.Errorf("the preview lists %q, and the report %q", change.Edits, reported)
	}
}
