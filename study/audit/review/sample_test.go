package review_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"memaudit/rubric"
	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/audit/gather"
	"memaudit/study/audit/grade"
	"memaudit/study/audit/report"
	"memaudit/study/audit/review"
	"memaudit/study/audit/review/packet"
	"memaudit/study/endpoint"
	"memaudit/study/plan"
	"memaudit/study/publish/bundle"
	"memaudit/study/refuse"
	"memaudit/study/revision"
	"memaudit/study/studytest"
)

const sampleSize, sampledCells = 3, 10

func sampledStudy(t *testing.T) *study.Study {
	text := fmt.Sprintf("title: Sampled\nreviewers: [ann, bob]\ngrader: {kind: match}\nrules: {review_sample: %d}\nproducts: [{id: alpha}]\n"+
		"batteries:\n- id: m\n  persona: {name: Mia}\n  facts: [{id: dog, say: My dog is Biscuit.}]\n  probes:\n", sampleSize)
	for i := range sampledCells {
		text += fmt.Sprintf("  - {id: q%d, day: 7, dimension: factual_recall, say: 'Who is my dog?', key: Biscuit}\n", i)
	}
	s := studytest.Rehearsal(t, text)
	studytest.Send(t, s, "alpha/m", "dog")
	studytest.Advance(t, s, 7*studytest.Day)
	return s
}

func queued(t *testing.T, s *study.Study) (items []string) {
	run, err := study.Query(s, func(v *study.View) (*audit.Run, error) { return v.Run("alpha/m") })
	studytest.Check(t, err)
	for _, step := range run.Cells() {
		if step.WaitsFor(0) {
			items = append(items, step.ID)
		}
	}
	return items
}

// exportsSecret exports and verifies, and reports whether the bundle has the order.
func exportsSecret(t *testing.T, s *study.Study) bool {
	key, err := study.Query(s, func(v *study.View) (*storage.SampleKey, error) { return storage.Last[storage.SampleKey](v.Reader) })
	studytest.Check(t, err)
	folder := filepath.Join(t.TempDir(), "bundle")
	_, err = bundle.Propose(s, folder, bundle.Options{}).Commit()
	studytest.Check(t, err)
	checked, err := bundle.Verify(folder, nil, nil)
	studytest.Check(t, err)
	studytest.Check(t, checked.Refusal(folder, refuse.OtherUnverified))
	rows, err := os.ReadFile(filepath.Join(folder, "ledger/rows/sample_keys.jsonl"))
	studytest.Check(t, err)
	if !strings.Contains(string(rows), key.Hash) {
		t.Error("the bundle lacks the order's hash")
	}
	return strings.Contains(string(rows), key.Secret)
}

func TestACellIsQueuedOnlyOnceItsPlaceIsCertain(t *testing.T) {
	samples := map[string]bool{}
	for range 6 {
		s := sampledStudy(t)
		var before []string
		for i := range sampledCells {
			attempt := studytest.Reply("alpha/m", fmt.Sprint("q", i), "Biscuit")
			if i%3 == 2 {
				attempt = capture.Attempt{Run: attempt.Run, Item: attempt.Item, Cause: audit.Outage, Note: "Down."}
			}
			_, err := capture.Record(s, attempt)
			studytest.Check(t, err)
			now := queued(t, s)
			if len(now) > sampleSize || slices.ContainsFunc(before, func(item string) bool { return !slices.Contains(now, item) }) {
				t.Fatalf("the queue went from %v to %v", before, now)
			}
			before = now
		}
		if samples[fmt.Sprint(before)] = true; len(before) != sampleSize {
			t.Fatalf("the sample is %v", before)
		}
	}
	if len(samples) == 1 {
		t.Errorf("six studies of one plan all drew %v", samples)
	}
}

func TestTheSampleCorrectsTheMachineAndItsOrderIsPublishedLast(t *testing.T) {
	s := sampledStudy(t)
	for i := range sampledCells {
		if i == sampledCells-1 && exportsSecret(t, s) {
			t.Error("the order was published while a cell could be captured")
		}
		_, err := capture.Record(s, studytest.Reply("alpha/m", fmt.Sprint("q", i), "Biscuit"))
		studytest.Check(t, err)
	}
	_, err := grade.Run(t.Context(), s, nil)
	studytest.Check(t, err)
	packed, err := packet.Pack(s, "ann", filepath.Join(t.TempDir(), "ann"+packet.Extension))
	if err != nil || packed.Cells != sampleSize {
		t.Errorf("the packet: %+v, %v", packed, err)
	}
	for _, name := range []string{"ann", "bob"} {
		studytest.Review(t, s, name, studytest.Always(rubric.Partial))
	}
	r, err := gather.Report(s)
	studytest.Check(t, err)
	got := r.Standings.Products[0]
	if *got.Percent != 50 || *got.Sample.Machine.Percent != 100 || got.Sample.MachineWrong != sampleSize || r.Protocol != "adapted from v1.1" {
		t.Errorf("%v%%, %+v, %s", *got.Percent, got.Sample, r.Protocol)
	}
	if r.Machine.Agreement.Pairs != sampleSize || r.Sampling.MachineAlone != sampledCells-sampleSize {
		t.Errorf("the machine is held against %d cells, and %d rest on it", r.Machine.Agreement.Pairs, r.Sampling.MachineAlone)
	}
	if !exportsSecret(t, s) {
		t.Error("the draw cannot be checked")
	}

	undrawn := r.Cells[slices.IndexFunc(r.Cells, func(c report.Cell) bool { return c.Draw == rubric.NotDrawn })]
	studytest.Refused(t, review.As(s.As("ann"), "ann").Score(undrawn.Record.Code, review.Judgement{Mark: rubric.Failed}), refuse.NotInQueue)
	for _, change := range []func(*plan.Plan){
		func(p *plan.Plan) { p.Rules.ReviewSample++ },
		func(p *plan.Plan) { p.Rules.ReviewSample = 0 },
		func(p *plan.Plan) { p.Grader = &endpoint.Endpoint{Kind: endpoint.Command, Command: []string{"true"}} },
	} {
		current, err := s.Plan()
		studytest.Check(t, err)
		amended, err := current.Edited(change)
		studytest.Check(t, err)
		_, err = study.Perform(s, func(op *study.Op) (*revision.Change, error) { return revision.Amend(op, amended, "Better.") })
		studytest.Refused(t, err, refuse.NotAllowed, "sample")
	}
}

func TestADrawThatWasChosenDoesNotVerify(t *testing.T) {
	s := sampledStudy(t)
	for i := range sampledCells {
		studytest.Send(t, s, "alpha/m", fmt.Sprint("q", i))
	}
	studytest.Check(t, s.Do(func(op *study.Op) error {
		op.Log("deviation", "a cell is taken out of the sample")
		return op.Tx.Add(&storage.Draw{Run: "alpha/m", Item: queued(t, s)[0], Drawn: new(false)})
	}))
	folder := filepath.Join(t.TempDir(), "bundle")
	_, err := bundle.Propose(s, folder, bundle.Options{}).Commit()
	studytest.Check(t, err)
	checked, err := bundle.Verify(folder, nil, nil)
	if err != nil || !strings.Contains(fmt.Sprint(checked.Findings), "its place in the sample") {
		t.Errorf("%v, %v", checked.Findings, err)
	}
}
