package audit

import (
	"strings"
	"testing"

	"memaudit/storage"
	"memaudit/study/plan"
)

func TestCellsThatSettleWithoutReview(t *testing.T) {
	run := seededRun(testPlan())
	expect(t, "NA plan NA plan", standing(run.Step("v1")), standing(run.Step("v2")))
	expect(t, "", standing(run.Step("f1")), run.Step("f1").ReviewedBy, standing(run.Step("p1")))
	expect(t, "0", run.Step("f1").Waiting)
	// A response stands even if an amendment has since taken its channel away.
	expect(t, "", standing(run.after(sent("v1", 30*day)).Step("v1")))

	untold := emptyRun(testPlan()).after(sent("f1", 0), failed("f2", 0))
	expect(t, "NE outage operator", standing(untold.Step("f2")), standing(untold.Step("p1")))
	expect(t, "NE prerequisite_missing schedule p2", standing(untold.Step("q1")), untold.Untold(untold.Step("q1"))[0].ID)

	movedOn := run.after(sent("q2", 14*day))
	expect(t, "NE missed_window schedule", standing(movedOn.Step("p1")))
}

func TestALateResponseIsNoEvidenceButWasStillDelivered(t *testing.T) {
	for _, c := range []struct {
		late  bool
		cause Cause
		want  string
	}{
		{true, Late, "NE late schedule"},
		{false, Late, "NE late operator"},
		{true, Retried, "NE retried operator"},
		{true, "", ""},
	} {
		record := sent("p2", 10*day)
		record.Late, record.Cause = c.late, string(c.cause)
		run := seededRun(testPlan()).after(record)
		expect(t, c.want, standing(run.Step("p2")), standing(run.Step("q1")))
	}
}

func TestRowsAboutAWithdrawnItemArePassedOver(t *testing.T) {
	op := storage.Stamp{Op: 1}
	run := seededRun(testPlan()).With(Rows{
		Records:     []*storage.Record{sent("gone", 30*day)},
		Marks:       []*Mark{MarkOf(&storage.Mark{Stamp: op, Item: "gone", Round: 1})},
		Corrections: []*storage.Correction{{Stamp: op, Item: "gone"}},
	})
	expect(t, "0 true <nil>", run.Workload.Captured, run.Step("p1").Open(), (*Run)(nil).Step("p1"))
}

func TestAnOutlineKeepsTheSchedule(t *testing.T) {
	full := seededRun(testPlan()).after(sent("p1", 7*day))
	outline := full.Outline([]string{"f1", "p1"}, []*storage.Record{sent("f2", 0)})
	expect(t, "p2", outline.Next(seeded.Add(7*day)).Step.ID)
}

func TestProtocol(t *testing.T) {
	run := emptyRun(testPlan(), testPlan(adjudicated))
	p := run.Protocol
	for name, want := range map[string]string{"ana": "0 Ana true", "BEN": "1 Ben true", "Cy": "2 Cy true", "Dee": "0 false"} {
		seat, spelling, ok := p.SeatOf(name)
		expect(t, want, seat, spelling, ok)
	}
	expect(t, "[Ana Ben]", emptyRun(testPlan()).Protocol.People())
	expect(t, "Cy", p.Numbered(-1).Plan.Adjudicator, p.Numbered(9).Plan.Adjudicator)
	expect(t, "fact probe text 7", run.Step("f1").Kind(), run.Step("p1").Kind(), run.Step("f1").Channel(), len(run.Cells()))
	expect(t, "[I row.]", run.Script.Behind(run.Step("p2").Item))
	id, item := SplitCell(run.CellID(run.Step("p1")))
	expect(t, "alpha/b p1", id, item)
	expect(t, "No imported reply was regenerated or swiped.", NoRetries.Statement())
	expect(t, "true", strings.Contains(CleanSeeding.Statement(), "no manual memory tool"))
}

func TestANameFromAnEarlierVersionStaysMasked(t *testing.T) {
	aliased := testPlan(func(p *plan.Plan) { p.Products[0].Aliases = []string{"Sparky"} })
	masked := emptyRun(aliased, testPlan()).Protocol.Masker.Mask("I am Sparky, from Alpha.")
	expect(t, "false false", strings.Contains(masked, "Sparky"), strings.Contains(masked, "Alpha"))
}

func TestAFactIsNeverNA(t *testing.T) {
	voiceOnly := testPlan(func(p *plan.Plan) { p.Products[0].Channels = []plan.Channel{plan.Voice} })
	expect(t, "true", emptyRun(voiceOnly).Step("f1").Open())
}
