// Package audit applies protocol v1.1 to a run's stored rows: what is due, what
// may be recorded, whose review a cell waits for, and how it settles. It does
// no I/O, so a study and a published bundle are judged by the same code.
package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"memaudit/rubric"
	"memaudit/storage"
	"memaudit/study/plan"
	"memaudit/study/plan/mask"
)

// Protocol is a locked plan with its amendments.
type Protocol struct {
	// Plan is the version in force.
	*plan.Plan
	Versions []Version
	// Plans are those of the versions.
	Plans    []*plan.Plan
	Zone     *time.Location
	Masker   mask.Masker
	OwnNames OwnNames
	scripts  []*Script
}

// Version is the lock or one amendment.
type Version struct {
	storage.PlanVersion
	Plan *plan.Plan
}

// NewProtocol takes every version, the lock first.
func NewProtocol(versions []Version) *Protocol {
	p := &Protocol{Plan: versions[len(versions)-1].Plan, Versions: versions}
	p.Zone, p.OwnNames = p.Plan.Zone(), ownNamesOf(p.Batteries)
	for _, version := range versions {
		p.Plans = append(p.Plans, version.Plan)
	}
	p.Masker = p.Plan.Masker(p.Plans...)
	for i := range p.Batteries {
		p.scripts = append(p.scripts, newScript(&p.Batteries[i]))
	}
	return p
}

// Current is the version in force.
func (p *Protocol) Current() Version { return p.Versions[len(p.Versions)-1] }

// VersionOf is the version that a record was captured under.
func (p *Protocol) VersionOf(record *storage.Record) *Version { return p.Numbered(record.Version) }

// Numbered gives a version by its number, or the nearest if a row was tampered with.
func (p *Protocol) Numbered(version int) *Version {
	return &p.Versions[min(max(version, 0), len(p.Versions)-1)]
}

// Slot is a planned run: one product with one battery, in one fresh account.
type Slot struct {
	ID       string
	Protocol *Protocol
	Product  *plan.Product
	Script   *Script
}

// Slots lists the runs, by product and then by battery.
func (p *Protocol) Slots() []Slot {
	var slots []Slot
	for i := range p.Products {
		for _, script := range p.scripts {
			slots = append(slots, Slot{p.Products[i].ID + "/" + script.Battery.ID, p, &p.Products[i], script})
		}
	}
	return slots
}

// Seat is a person's place in the review. Marks belong to the seat, so that an
// amendment can replace a reviewer who leaves.
type Seat int

// The reviewers sit in seats 0 and 1.
const Adjudicator Seat = 2

// SeatOf finds a person by name, in any letter case, and gives the plan's spelling.
func (p *Protocol) SeatOf(name string) (seat Seat, spelling string, ok bool) {
	people := p.People()
	at := slices.IndexFunc(people, func(person string) bool { return strings.EqualFold(person, strings.TrimSpace(name)) })
	if at < 0 {
		return 0, "", false
	}
	return Seat(at), people[at], true
}

// People lists the reviewers and any adjudicator, by seat.
func (p *Protocol) People() []string {
	if p.Adjudicator == "" {
		return p.Reviewers
	}
	return append(slices.Clip(p.Reviewers), p.Adjudicator)
}

// SeedingDay is the day of a battery's facts.
const SeedingDay = 0

// Item is a message of a script: a fact, or a probe.
type Item struct {
	ID  string
	Say string
	Day int
	// Probe is nil for a fact.
	Probe *plan.Probe
	// at, needs and neededBy are positions among the script's items, and checkpoint one among its days.
	at, checkpoint  int
	needs, neededBy []int
}

// Kind is "fact" or "probe".
type Kind string

// The kinds of item.
const (
	Fact  Kind = "fact"
	Probe Kind = "probe"
)

// Kind tells facts from probes.
func (item *Item) Kind() Kind {
	if item.Probe == nil {
		return Fact
	}
	return Probe
}

// Channel is how the item is sent.
func (item *Item) Channel() plan.Channel {
	if item.Probe == nil {
		return plan.Text
	}
	return item.Probe.Channel
}

// Script is a battery's items in the order of sending.
type Script struct {
	Battery  *plan.Battery
	Items    []Item
	position map[string]int
	days     []int
}

func newScript(battery *plan.Battery) *Script {
	script := &Script{Battery: battery, position: map[string]int{}}
	add := func(item Item) {
		if len(script.days) == 0 || script.days[len(script.days)-1] != item.Day {
			script.days = append(script.days, item.Day)
		}
		item.at, item.checkpoint = len(script.Items), len(script.days)-1
		script.position[item.ID] = item.at
		script.Items = append(script.Items, item)
	}
	for _, fact := range battery.Facts {
		add(Item{ID: fact.ID, Say: fact.Say, Day: SeedingDay})
	}
	for _, probe := range battery.ProbesInOrder() {
		item := Item{ID: probe.ID, Say: probe.Say, Day: probe.Day, Probe: probe}
		for _, need := range probe.Needs {
			item.needs = append(item.needs, script.position[need])
		}
		add(item)
	}
	for _, item := range script.Items {
		for _, need := range item.needs {
			script.Items[need].neededBy = append(script.Items[need].neededBy, item.at)
		}
	}
	return script
}

// Behind gives the messages that an item rests on.
func (s *Script) Behind(item *Item) []string {
	said := make([]string, len(item.needs))
	for i, need := range item.needs {
		said[i] = s.Items[need].Say
	}
	return said
}

// SplitCell parts product/battery/probe into run and item.
func SplitCell(cell string) (run, item string) {
	at := strings.LastIndex(cell, "/")
	return cell[:max(at, 0)], cell[at+1:]
}

// Position gives an item's place in the sending order.
func (s *Script) Position(item string) (at int, ok bool) {
	at, ok = s.position[item]
	return at, ok
}

const (
	methodOpens, methodCloses = "; standings by ", ", account_sd "
	// firstMethod is that of the locks that name none.
	firstMethod = "bootstrap_ranks"
)

// LockSubject is what the lock's ledger entry says. The method stands there and not in the
// plan, so that a plan has the same hash whichever release locks it.
func LockSubject(hash string, p *plan.Plan) string {
	if !p.HasAudit() {
		return "plan " + hash
	}
	return fmt.Sprint("plan ", hash, methodOpens, rubric.Method, methodCloses, p.Rules.Sigma())
}

// LockedMethod reads the method back from a LockSubject.
func LockedMethod(subject string) string {
	_, rest, _ := strings.Cut(subject, methodOpens)
	method, _, _ := strings.Cut(rest, methodCloses)
	return cmp.Or(method, firstMethod)
}
