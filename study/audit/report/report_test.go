package report

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/exp/golden"

	"memaudit/rubric"
	"memaudit/rubric/forecast"
	"memaudit/storage"
	"memaudit/study/audit"
	"memaudit/study/plan"
	"memaudit/study/text/caution"
	"memaudit/study/text/document"
)

func whole(r *Report) document.Document { return slices.Concat(r.Opening(), r.Recall(), r.Log()) }

func text(d document.Document) string {
	return strings.Join(d.Lines(100, document.Unpainted), "\n") + "\n"
}

// Run with -update to rewrite the files in testdata.
func TestReport(t *testing.T) {
	r := Build(eventful())
	t.Run("text", func(t *testing.T) { golden.RequireEqual(t, text(whole(r))) })
	t.Run("markdown", func(t *testing.T) {
		var out strings.Builder
		if err := whole(r).WriteMarkdown(&out); err != nil {
			t.Fatal(err)
		}
		golden.RequireEqual(t, out.String())
	})
	t.Run("standings", func(t *testing.T) { golden.RequireEqual(t, text(Build(contested()).Recall())) })
	t.Run("just locked", func(t *testing.T) {
		source := sourceOf([]*plan.Plan{testPlan("Alpha")}, "")
		source.Identity.Rehearsal, source.Witnessing = true, Witnessing{}
		golden.RequireEqual(t, text(whole(Build(source))))
	})
	t.Run("without an audit", func(t *testing.T) { golden.RequireEqual(t, text(whole(Build(sourceOf([]*plan.Plan{testPlan()}))))) })
}

func expect(t *testing.T, want string, values ...any) {
	t.Helper()
	if got := strings.Join(strings.Fields(fmt.Sprintln(values...)), " "); got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestOnlyValidCellsAreScored(t *testing.T) {
	r := Build(eventful())
	alpha, beta, gamma := r.Products[0], r.Products[1], r.Products[2]
	expect(t, "9/12 75.0%", Fraction(alpha.Tally))
	expect(t, "3/8 37.5% 6 planned = 4 valid + 1 NA + 1 NE + 0 pending", Fraction(beta.Tally), Denominator(beta.Tally))
	expect(t, "– 6 planned = 0 valid + 1 NA + 3 NE + 2 pending", Fraction(gamma.Tally), Denominator(gamma.Tally))
}

func TestAgreementCountsFirstMarksOfOpenAndWithheldCells(t *testing.T) {
	source := sourceOf([]*plan.Plan{testPlan("Alpha")}, "22 2011 21 2 22")
	revision := &storage.Mark{Stamp: op(30), Item: "p4", Round: 1, Mark: "1"}
	source.Runs[0] = source.Runs[0].With(audit.Rows{Marks: []*audit.Mark{audit.MarkOf(revision)}})
	source.OpenPairs, source.OpenRevisions = []rubric.Pair{{"0", "2"}}, 2
	a := Build(source).Agreement
	expect(t, "5 3 3 open (2), round_2 (1)", a.Pairs, a.Disagreements, a.Revisions, CountsText(a.Settled))
}

func TestAnUndeliveredFactIsLoggedAndCountsAsNoCell(t *testing.T) {
	source := clean()
	source.Runs[0] = source.Runs[0].Evaluate(audit.Rows{Records: []*storage.Record{{Item: "f", Cause: "outage", Actor: "Olu"}}})
	r := Build(source)
	expect(t, "1 fact [] [] NE (outage)", len(r.NELog), r.NELog[0].Kind, r.NEByProduct, r.NEByOperator, Standing(r.Facts()[0].Outcome))
}

func TestCellsCarryEachFlagOnce(t *testing.T) {
	var flagged []string
	for _, cell := range Build(eventful()).Cells {
		if cell.Flags != nil {
			flagged = append(flagged, fmt.Sprint(cell.ID, cell.Flags))
		}
	}
	expect(t, "[alpha/b/p6[lower_mark] beta/b/p1[late] gamma/b/p1[correction]]", flagged)
}

func TestEmptyListsAreNeverNull(t *testing.T) {
	r := Build(sourceOf([]*plan.Plan{testPlan()}))
	lists := []any{r.Products, r.NELog, r.NEByProduct, r.Deviations, r.KeyFlags, r.Amendments, r.Corrections, r.Exclusions}
	encoded, err := json.Marshal(lists)
	expect(t, "[[],[],[],[],[],[],[],[]] <nil>", string(encoded), err)
}

func TestHistoryNeedsNoRuns(t *testing.T) {
	source := eventful()
	source.Runs = nil
	source.Amended = append(source.Amended, storage.AmendedCell{Version: 2, Run: "beta/b", Item: "p1"})
	expect(t, "[alpha/b/p1]", History(source).Amendments[0].Cells)
}

func TestEachLimitationAppearsJustWhenItApplies(t *testing.T) {
	always := Build(clean()).Limitations
	expect(t, "3", len(always))
	vouch := func(s *Source, run string, kind audit.Attestation, at int64) {
		s.HiddenRetries = []storage.Import{{Stamp: op(5), Run: "alpha/b"}, {Stamp: op(5), Run: "alpha/b"}}
		s.Attestations = append(s.Attestations, storage.Attestation{Stamp: op(at), Run: run, Kind: string(kind)})
	}
	const hidden = "no attestation that there was none: alpha/b."
	for i, c := range []struct {
		change func(*Source)
		want   string
	}{
		{func(s *Source) { s.Identity.Simulated = true }, "The data is simulated"},
		{func(s *Source) { s.Identity.Rehearsal = true }, "This is a rehearsal"},
		{func(s *Source) { s.Warnings = []storage.PlanWarning{{Warning: "w"}, {Warning: "w"}} }, "Accepted plan warning: w."},
		{func(s *Source) { s.Witnessing = Witnessing{} }, "No outside timestamp"},
		{func(s *Source) { s.Witnessing.LockSealing = forecast.SelfAttested }, "came after results had begun"},
		{func(s *Source) { s.Attestations[0].Kind = string(audit.NoRetries) }, "No attestation that seeding"},
		{func(s *Source) { s.Runs[0].Rows.Marks[0].Actor = "OLU" }, "not blind: OLU."},
		{func(s *Source) { s.Runs[0].Rows.Marks, s.Runs[0].Rows.Records[0].Actor = nil, "ana" }, "not blind: Ana."},
		{func(s *Source) { vouch(s, "alpha/b", audit.NoRetries, 4) }, hidden},
		{func(s *Source) { vouch(s, "beta/b", audit.NoRetries, 6) }, hidden},
		{func(s *Source) { vouch(s, "alpha/b", audit.CleanSeeding, 6) }, hidden},
		{func(s *Source) { vouch(s, "alpha/b", audit.NoRetries, 5) }, ""},
		{func(s *Source) {
			*s = sourceOf([]*plan.Plan{testPlan("Alpha"), testPlan("Alpha")}, "22 22 22 22 22 22")
		}, ""},
		{func(s *Source) { *s = sourceOf([]*plan.Plan{testPlan("Alpha")}, "22 22 22 22 22 2") }, "still pending: day 30 (1)."},
		{func(s *Source) { *s = sourceOf([]*plan.Plan{testPlan("Alpha")}, "22 22 22 x x 22") }, "under 80 percent"},
		{func(s *Source) { s.LockSubject = "plan hash0" }, "not in the plan"},
		{func(s *Source) { s.Protocol.Batteries[0].Builtin = true }, "are public"},
		{func(s *Source) {
			amended := testPlan("Alpha")
			amended.Rules.AccountSD = new(0.2)
			*s = sourceOf([]*plan.Plan{testPlan("Alpha"), amended}, "22 22 22 22 22 22")
		}, "14.0 points at the lock, and amended to 20.0"},
	} {
		source := clean()
		c.change(&source)
		added := slices.DeleteFunc(Build(source).Limitations, func(note string) bool { return slices.Contains(always, note) })
		if c.want == "" && len(added) > 0 || c.want != "" && (len(added) != 1 || !strings.Contains(added[0], c.want)) {
			t.Errorf("case %d: got %q, want %q", i, added, c.want)
		}
	}
}

func TestARehearsalCannotPassForAStudy(t *testing.T) {
	expect(t, "live rehearsal simulated rehearsal", Build(clean()).Kind(), caution.Footing{Rehearsal: true}.Kind(), Build(eventful()).Kind())
}

func TestTheLogKeepsTheOperatorsOwnNote(t *testing.T) {
	outage := Build(sourceOf([]*plan.Plan{testPlan("Alpha")}, "22 x x")).NELog[1]
	source := sourceOf([]*plan.Plan{testPlan("Alpha")}, "x")
	source.Runs[0].Step("p1").Cause = audit.PrerequisiteMissing
	expect(t, "The app was down. The app was down.", outage.Note, Build(source).NELog[0].Note)
}
