// Package power sets what an audit will be able to show beside what it will cost, before it is run.
package power

import (
	"math"
	"slices"
	"time"

	"memaudit/rubric"
	"memaudit/study/audit"
	"memaudit/study/plan"
	"memaudit/study/refuse"
	"memaudit/study/text/words"
)

// MissingShare is the share of cells that the second gap allows to be NE or pending.
const MissingShare = 0.05

// SuggestedAccounts is where a new study's form starts.
const SuggestedAccounts = 5

// marksPerResponse is the first round: one from each reviewer.
const marksPerResponse = 2

var usualAccounts = []int{1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 30, plan.MaxPersonas}

// Estimate is a plan's power and cost, at its own number of accounts and at others.
type Estimate struct {
	// Products counts those that can be in a pair: no controls, and none without a memory cell.
	Products int `json:"products"`
	Pairs    int `json:"pairs"`
	// Accounts is the plan's number for each product.
	Accounts          int      `json:"accounts"`
	MemoryCells       float64  `json:"memory_cells"`
	AccountSD         float64  `json:"account_sd"`
	Power             float64  `json:"power"`
	Missing           float64  `json:"missing"`
	SecondsPerMessage float64  `json:"seconds_per_message"`
	SecondsPerMark    float64  `json:"seconds_per_mark"`
	Options           []Option `json:"options"`
	// Sample is the plan's review_sample. Reviews sets it among others, and is empty in a screening.
	Sample  int      `json:"review_sample"`
	Reviews []Review `json:"reviews"`
}

// Option is one number of accounts for each product. Its cost covers every product, controls too.
type Option struct {
	Accounts int `json:"accounts"`
	// The gaps are in percentage points, and nil where none can be shown.
	Gap            *float64 `json:"gap"`
	GapWithMissing *float64 `json:"gap_with_missing"`
	Messages       int      `json:"messages"`
	ByHand         int      `json:"messages_by_hand"`
	Marks          int      `json:"marks"`
	Hours          float64  `json:"hours"`
}

func (o Option) work() time.Duration { return Pasting(o.ByHand) + time.Duration(o.Marks)*PerMark }

// counts are over all the runs of a plan.
type counts struct {
	messages, byHand int
	// responses and memoryCellsByRun count what reviewers could be given.
	responses        int
	memoryCellsByRun map[string]int
	// memoryCells is by product, for those that can be in a pair.
	memoryCells map[string]int
}

func count(p *plan.Plan) counts {
	c := counts{memoryCells: map[string]int{}, memoryCellsByRun: map[string]int{}}
	for _, slot := range audit.NewProtocol([]audit.Version{{Plan: p}}).Slots() {
		for _, step := range slot.Evaluate(audit.Rows{}).Steps {
			if !step.Open() {
				continue
			}
			c.messages++
			text := step.Channel() == plan.Text
			if slot.Product.Sender() == nil || !text {
				c.byHand++
			}
			if step.Probe == nil {
				continue
			}
			if !p.Screening() {
				c.responses++
			}
			if step.Probe.IsMemory() {
				c.memoryCellsByRun[slot.ID]++
			}
			if step.Probe.IsMemory() && slot.Product.Control == "" {
				c.memoryCells[slot.Product.ID]++
			}
		}
	}
	return c
}

// Of takes any other number of accounts to be like the plan's own, on average.
func Of(p *plan.Plan) (Estimate, error) {
	if !p.HasAudit() || len(p.Batteries) == 0 {
		return Estimate{}, refuse.Because("the plan has no products to compare").Of(refuse.CommandLine).
			Hint("add products to it; for a study of forecasts, use `memaudit forecast power`")
	}
	if sd := p.Rules.Sigma(); !(sd >= plan.DefaultAccountSD && sd <= plan.MaxAccountSD) {
		return Estimate{}, refuse.Because("rules.account_sd is %v", sd).
			Hint("give it from %v to %v", plan.DefaultAccountSD, plan.MaxAccountSD)
	}
	c := count(p)
	design := rubric.Design{
		Products: len(c.memoryCells), Accounts: len(p.Batteries), SD: p.Rules.Sigma(), Sample: p.Rules.ReviewSample, MachineWrong: MachineWrong,
	}
	for _, product := range p.Products {
		design.Cells += float64(c.memoryCells[product.ID])
	}
	design.Cells /= float64(max(design.Products, 1) * len(p.Batteries))
	e := Estimate{
		Products: design.Products, Pairs: design.Pairs(), Accounts: len(p.Batteries), MemoryCells: design.Cells, AccountSD: design.SD,
		Power: rubric.Power, Missing: MissingShare, SecondsPerMessage: PerMessage.Seconds(), SecondsPerMark: PerMark.Seconds(),
		Sample: design.Sample, Reviews: []Review{},
	}
	if !p.Screening() {
		e.Reviews = c.reviews(design)
	}
	numbers := append(slices.Clone(usualAccounts), e.Accounts)
	slices.Sort(numbers)
	for _, accounts := range slices.Compact(numbers) {
		scaled := func(n int) int { return int(math.Round(float64(n*accounts) / float64(e.Accounts))) }
		option := Option{Accounts: accounts, Messages: scaled(c.messages), ByHand: scaled(c.byHand), Marks: scaled(c.marks(e.Sample))}
		option.Hours = option.work().Hours()
		design.Accounts, design.Missing = accounts, 0
		option.Gap = design.SmallestGap()
		design.Missing = MissingShare
		option.GapWithMissing = design.SmallestGap()
		e.Options = append(e.Options, option)
	}
	return e, nil
}

// Planned is the option with the plan's own number of accounts.
func (e Estimate) Planned() Option {
	return e.Options[slices.IndexFunc(e.Options, func(o Option) bool { return o.Accounts == e.Accounts })]
}

// What work by hand is assumed to take. Neither figure was measured.
const (
	// PerMessage covers copying a message, waiting for the reply and pasting it.
	PerMessage = time.Minute
	// PerMark covers reading a response against its key.
	PerMark = 20 * time.Second
)

// Pasting is about how long some messages take by hand.
func Pasting(messages int) time.Duration { return time.Duration(messages) * PerMessage }

// About rounds an estimate of work. It counts in hours, since nobody works days of 24.
func About(work time.Duration) string {
	if work < 90*time.Minute {
		return words.Number(int(work.Round(time.Minute).Minutes())) + " min"
	}
	return words.Number(int(work.Round(time.Hour).Hours())) + " h"
}
