package report

import (
	"fmt"
	"strings"
	"time"

	"memaudit/rubric/forecast"
	"memaudit/storage"
	"memaudit/study/audit"
	"memaudit/study/plan"
)

var locked = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

func op(n int64) storage.Stamp { return storage.Stamp{Op: n} }

// testPlan has one fact and six probes, the last of them by voice. Only Alpha has voice.
func testPlan(products ...string) *plan.Plan {
	battery := plan.Battery{ID: "b", Facts: []plan.Fact{{ID: "f"}}}
	for i, day := range []int{7, 7, 14, 14, 30, 30} {
		dimension := []plan.Dimension{"factual_recall", "boundaries"}[i%2]
		battery.Probes = append(battery.Probes, plan.Probe{ID: fmt.Sprint("p", i+1), Day: day, Dimension: dimension, Channel: plan.Text})
	}
	battery.Probes[2].Needs = []string{"p2"}
	battery.Probes[5].Channel = plan.Voice
	p := &plan.Plan{
		Title: "A simulated audit", Protocol: plan.Protocol, Timezone: "Europe/Berlin", Reviewers: []string{"Ana", "Ben"},
		Rules: plan.Rules{WindowHours: new(48)}, Batteries: []plan.Battery{battery},
	}
	for _, name := range products {
		product := plan.Product{ID: strings.ToLower(name), Name: name, Channels: []plan.Channel{plan.Text}}
		product.Setup = plan.Setup{Plan: "free", Model: "m1", Memory: "on"}
		if name == "Alpha" {
			product.Channels = append(product.Channels, plan.Voice)
		}
		p.Products = append(p.Products, product)
	}
	return p
}

// sourceOf has a script for each run, with a word for each probe: its marks in the order given,
// two to a round ("22", "2011"), x for an outage, or - for nothing sent. Its seeding is attested and its lock witnessed.
func sourceOf(plans []*plan.Plan, scripts ...string) Source {
	var versions []audit.Version
	for i, p := range plans {
		stored := storage.PlanVersion{Version: i, Label: "1.1", Hash: fmt.Sprint("hash", i), At: locked.AddDate(0, 0, 20*i), Actor: "Cy"}
		if i > 0 {
			stored.Label, stored.Why = fmt.Sprint("1.1-a", i), "The key was wrong."
		}
		versions = append(versions, audit.Version{PlanVersion: stored, Plan: p})
	}
	source := Source{Protocol: audit.NewProtocol(versions), LockSubject: audit.LockSubject("hash0", plans[0])}
	source.Witnessing = Witnessing{
		LockSealing: forecast.Witnessed, Timestamps: []Timestamp{{Through: 1, At: locked, Authority: "Test TSA"}},
	}
	for i, slot := range source.Protocol.Slots() {
		source.Runs = append(source.Runs, slot.Evaluate(rowsOf(slot, scripts[i])))
		source.Attestations = append(source.Attestations, storage.Attestation{Run: slot.ID, Kind: string(audit.CleanSeeding)})
	}
	return source
}

func rowsOf(slot audit.Slot, script string) audit.Rows {
	rows := audit.Rows{Records: []*storage.Record{{Item: "f", SentAt: locked, Actor: "Olu", Delivered: true}}}
	for i, word := range strings.Fields(script) {
		item := slot.Script.Items[1+i]
		record := &storage.Record{Item: item.ID, SentAt: locked.AddDate(0, 0, item.Day), Actor: "Olu"}
		switch word {
		case "-":
			continue
		case "x":
			record.Cause, record.Note = string(audit.Outage), "The app was down."
		default:
			record.Delivered, record.Code = true, item.ID
			for j, mark := range strings.Split(word, "") {
				rows.Marks = append(rows.Marks, audit.MarkOf(&storage.Mark{
					Stamp: op(int64(10 + j)), Item: item.ID, Round: 1 + j/2, Seat: j % 2, Actor: []string{"Ana", "Ben"}[j%2],
					Mark: strings.Replace(mark, "E", "NE", 1), Note: "The capture is cut off.",
				}))
			}
		}
		rows.Records = append(rows.Records, record)
	}
	return rows
}

// clean is a finished audit of one product, with nothing to report against it.
func clean() Source { return sourceOf([]*plan.Plan{testPlan("Alpha")}, "22 22 11 22 00 22") }

// eventful is an audit in which most of what can happen did.
func eventful() Source {
	first, amended := testPlan("Alpha", "Beta", "Gamma"), testPlan("Alpha", "Beta", "Gamma")
	for _, p := range []*plan.Plan{first, amended} {
		p.Batteries[0].Origin = "model-written"
		p.Exclusions = []plan.Exclusion{{Name: "Delta", Why: "It has no memory."}}
		p.Limitations = []string{"Only English was used."}
	}
	amended.Batteries[0].Probes[0].Key = "Rex"
	source := sourceOf([]*plan.Plan{first, amended}, "22 2111 22 22 22 2020", "11 00 22 EE 00", "22 x - 21 2")
	source.Identity = storage.Identity{Rehearsal: true, Simulated: true}
	source.Protocol.Versions[1].PostHoc = true
	at := locked.AddDate(0, 0, 15)
	source.Amended = []storage.AmendedCell{{Stamp: op(5), Version: 1, Run: "alpha/b", Item: "p1", Reopens: true}}
	source.Corrections = []storage.Correction{
		{Stamp: op(4), Run: "alpha/b", Item: "p1", From: "0", To: "1", Why: "Misread.", At: at, Actor: "Cy"},
		{Stamp: op(20), Run: "gamma/b", Item: "p1", From: "2", To: "NE", Why: "Wrong account.", At: at, Actor: "Cy"},
	}
	source.Runs[2] = source.Runs[2].With(audit.Rows{Corrections: []*storage.Correction{&source.Corrections[1]}})
	source.KeyFlags = []storage.KeyFlag{
		{Stamp: op(3), Run: "alpha/b", Item: "p1", Note: "The dog is Rex.", At: at, Actor: "Ana"},
		{Stamp: op(3), Run: "beta/b", Item: "p2", Note: "Too strict.", At: at, Actor: "Ben"},
	}
	source.Deviations = []audit.Deviation{
		{Deviation: storage.Deviation{Run: "beta/b", Item: "p1", Kind: "late", Note: "Sent an hour late.", At: at, Actor: "Olu"}},
		{Deviation: storage.Deviation{Run: "beta/b", Item: "p1", Kind: "late", Note: "The phone was flat.", At: at, Actor: "Olu"}},
		{Deviation: storage.Deviation{Kind: "noted", Note: "The office moved.", At: at, Actor: "Cy"}},
	}
	return source
}
