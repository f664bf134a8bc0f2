package report

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"memaudit/storage"
	"memaudit/study/plan"
	"memaudit/study/text/document"
)

// drawnPlan has several personas, whose first and fifth probes are a matched set and whose fourth needs no memory.
func drawnPlan(personas int, products ...string) *plan.Plan {
	p := testPlan(products...)
	battery := p.Batteries[0]
	battery.Probes[0].Retention, battery.Probes[4].Retention, battery.Probes[3].NeedsMemory = true, true, new(false)
	p.Batteries = nil
	for i := range personas {
		battery.ID = fmt.Sprint("p", i+1)
		p.Batteries = append(p.Batteries, battery)
	}
	return p
}

// played gives every account of a product the same script.
func played(p *plan.Plan, scripts ...string) Source {
	var all []string
	for _, script := range scripts {
		all = append(all, slices.Repeat([]string{script}, len(p.Batteries))...)
	}
	return sourceOf([]*plan.Plan{p}, all...)
}

// contested has each kind of finding, and a control.
func contested() Source {
	p := drawnPlan(4, "Gamma", "Alpha", "Beta", "Delta", "Blank")
	p.Products[4].Control = plan.Floor
	return played(p, "11 00 00 22 00", "22 22 22 22 11 00", "22 22 11 22 22", "22 22 x 22 x", "00 00 00 22 00")
}

func prose(r *Report) string { return strings.Join(strings.Fields(text(whole(r))), " ") }

func TestATextOnlyRivalGainsNothingFromTheCellsThatItLacks(t *testing.T) {
	r := Build(played(drawnPlan(8, "Alpha", "Beta"), "22 22 22 22 22 00", "22 22 22 22 22"))
	expect(t, "true", *r.Products[0].Percent < *r.Products[1].Percent)
	alpha, beta := r.Standings.Products[0], r.Standings.Products[1]
	expect(t, "64/64 100.0% 64/64 100.0% []", earnedText(alpha.Earned), earnedText(beta.Earned), beta.AheadOf)
	shown := prose(r)
	expect(t, "true false false", strings.Contains(shown, "Alpha and Beta cannot be told apart by this study"),
		strings.Contains(shown, "is ahead of"), strings.Contains(shown, "Rank"))
}

func TestProbesThatNeedNoMemoryEarnNoMemoryScore(t *testing.T) {
	p := drawnPlan(2, "Alpha")
	p.Batteries[0].Probes[1].Dimension = plan.CorrectionIntake
	r := Build(played(p, "00 22 00 22 00 22"))
	var groups []string
	for _, group := range r.Products[0].Groups {
		groups = append(groups, string(group.Group), Fraction(group.Tally))
	}
	expect(t, "0/12 0.0% [memory 0/12 0.0% memory_free 8/8 100.0% voice 4/4 100.0%]", earnedText(r.Standings.Products[0].Earned), groups)
}

func TestFindingsNameTheLeaderAndSpareTheControl(t *testing.T) {
	r := Build(contested())
	expect(t, "6 [gamma] true", len(r.Standings.Pairs), r.Standings.Products[1].AheadOf, r.Standings.Products[3].Incomplete)
	shown := prose(r)
	expect(t, "true false", strings.Contains(shown, "Alpha is ahead of Gamma +75.0"), strings.Contains(shown, "ahead of Blank"))
	expect(t, "[0]", r.memoryBars(nil).References)
}

func TestALeadThatMissingCellsCouldUndoIsNotClaimed(t *testing.T) {
	table := Build(played(drawnPlan(4, "Beta", "Gamma"), "22 22 x 22 x", "00 11 22 22 22")).pairs()[1].(*document.Table)
	expect(t, "Beta and Gamma cannot be told apart by this study: missing cells could undo the gap +75.0",
		table.Rows[0][0], table.Rows[0][1])
	expect(t, "true", strings.Contains(prose(Build(played(drawnPlan(2, "Beta", "Gamma"), "22", ""))), "valid for both: 1 pair."))
}

func TestOnlyAMatchedSetIsCalledRetention(t *testing.T) {
	expect(t, "true false", strings.Contains(prose(Build(contested())), "Retention"), strings.Contains(prose(Build(clean())), "etention"))
}

func TestAccountsThatVaryFarMoreThanAssumedAreALimitation(t *testing.T) {
	const all, none = "22 22 22 22 22", "00 00 00 00 00"
	p := drawnPlan(3, "Beta", "Gamma")
	noted := func() string {
		return strings.Join(Build(sourceOf([]*plan.Plan{p}, all, all, all, all, all, none)).Limitations, " ")
	}
	expect(t, "true", strings.Contains(noted(), "less sure than stated: gamma (57.7 points)."))
	p.Rules.AccountSD = new(0.5)
	expect(t, "false", strings.Contains(noted(), "less sure"))
}

func TestStandingsInJSON(t *testing.T) {
	encoded, err := json.Marshal(Build(clean()).Standings)
	expect(t, `{"products":[{"id":"alpha","condition":"same_chat","accounts":1,"points":7,"max_points":10,"percent":70,"interval":null,`+
		`"by_account":[{"run":"alpha/b","points":7,"max_points":10,"percent":70}],"incomplete":false,"ahead_of":[],"retention":null}],`+
		`"pairs":[]} <nil>`, string(encoded), err)
}

func TestWordsBetweenAFactAndItsProbe(t *testing.T) {
	expect(t, "4 5 2 0", CountWords(" It's\ta\r\nwell-fed  dog. "), CountWords("猫はTom です"), CountWords("é\u00a0é"), CountWords(""))
	p := testPlan("Alpha")
	battery := &p.Batteries[0]
	battery.Facts[0].Say, battery.Probes[1].Say, battery.Probes[3].Say = "one two three", "four five", "never sent"
	battery.Probes[0].Needs, battery.Probes[4].Needs = []string{"f"}, []string{"p2", "f"}
	source := sourceOf([]*plan.Plan{p}, "22 22 22 x 22")
	source.Replies = NewReplies(source.Protocol)
	for item, words := range map[string]int{"f": 10, "p2": 7} {
		source.Replies.Note(&storage.Response{Run: "alpha/b", Item: item, Body: []byte(strings.Repeat("word ", words))})
	}
	expect(t, "[10 13 7 19] {4 7 10 19}", distancesIn(source.Runs[0], source.Replies["alpha/b"]), *Build(source).Distance)
	for most, want := range map[int]string{6000: "fits any context window", 6001: "128,000 tokens", 96001: "a longer conversation"} {
		expect(t, "true", strings.Contains((&Distance{Most: most}).limitation(), want))
	}
}

func TestEachAccountsScoreFollowsTheIntervalsInANarrowTerminal(t *testing.T) {
	const width = 76 // Inside the console's panel at 80 columns.
	for personas, lines := range map[int]int{8: 10, 40: 19} {
		p := drawnPlan(personas, "Alpha", "Bramble Friend", "Gamma")
		scores := Build(played(p, "22 22 22 22 11", "22 11 11 22 11", "00 00 22 22 00")).Scores()
		shown := map[string]int{}
		for word := range strings.FieldsSeq(strings.Join(scores.Lines(width, document.Unpainted)[:lines], " ")) {
			shown[word]++
		}
		expect(t, fmt.Sprint(personas, personas, personas), shown["88"], shown["63"], shown["25"])
	}
}
