package report

import (
	"fmt"
	"slices"

	"memaudit/rubric"
	"memaudit/study/audit"
	"memaudit/study/plan"
	"memaudit/study/text/words"
)

// Method says how the standings were computed.
type Method struct {
	Name string `json:"name"`
	// AccountSD is the spread between accounts that the intervals assume, and ObservedSD the one
	// that this study saw, over all products but the controls. Both are shares of the score.
	AccountSD  float64  `json:"account_sd"`
	ObservedSD *float64 `json:"observed_sd"`
	// InPlan is false for a study that was locked under another method, which Locked names.
	InPlan bool   `json:"in_plan"`
	Locked string `json:"locked_under"`

	// assumed is AccountSD, or more where an account has so few cells that luck alone would exceed that.
	assumed float64
}

// Group sorts probes by whether they count in the memory score, and why not.
type Group string

// A probe on another channel than text is in the group named for that channel.
const (
	Memory     Group = "memory"
	MemoryFree Group = "memory_free"
)

// GroupOf gives a probe's group.
func GroupOf(probe *plan.Probe) Group {
	switch {
	case probe.IsMemory():
		return Memory
	case probe.Channel != plan.Text:
		return Group(probe.Channel)
	}
	return MemoryFree
}

// GroupScore is a product's tally on one group of probes.
type GroupScore struct {
	Group Group `json:"group"`
	rubric.Tally
}

func groupScores(cells []Cell) (scores []GroupScore) {
	groups, marks := []Group{Memory}, map[Group][]rubric.Mark{}
	for i := range cells {
		group := GroupOf(cells[i].Probe)
		if !slices.Contains(groups, group) {
			groups = append(groups, group)
		}
		marks[group] = append(marks[group], cells[i].Mark)
	}
	for _, group := range groups {
		scores = append(scores, GroupScore{group, rubric.Count(marks[group])})
	}
	return scores
}

// Entrants gives each product's memory cells. The runs are in the plan's order, by product and then by battery.
func Entrants(runs []*audit.Run) (entrants []rubric.Entrant) {
	for i, run := range runs {
		if i == 0 || run.Product.ID != runs[i-1].Product.ID {
			entrants = append(entrants, rubric.Entrant{
				ID: run.Product.ID, Control: run.Product.Control != "", MachineMarked: run.Protocol.Screening(), Sampled: run.Protocol.Sampled(),
				Condition: conditionOf(runs[i : i+len(run.Protocol.Batteries)]),
			})
		}
		steps := run.Cells()
		account := rubric.Account{Run: run.ID, Cells: make([]rubric.MemoryCell, 0, len(steps))}
		for j := range steps {
			if step := &steps[j]; GroupOf(step.Probe) == Memory {
				account.Cells = append(account.Cells, memoryCell(step))
			}
		}
		entrant := &entrants[len(entrants)-1]
		entrant.Accounts = append(entrant.Accounts, account)
	}
	return entrants
}

func memoryCell(step *audit.Step) rubric.MemoryCell {
	cell := rubric.MemoryCell{Mark: step.Mark, Day: step.Day, Retention: step.Probe.Retention, Draw: step.Draw}
	if machine := step.ShownMachineMark(); machine != nil {
		cell.Machine = rubric.Mark(machine.Mark)
	}
	return cell
}

// conditionOf takes one product's runs. Until a memory cell is valid it goes by those that were sent.
func conditionOf(runs []*audit.Run) rubric.Condition {
	type tally struct{ cells, later int }
	var valid, sent tally
	for _, run := range runs {
		chats, steps := run.Chats(), run.Cells()
		for i := range steps {
			step, counted := &steps[i], &sent
			if step.Record == nil || GroupOf(step.Probe) != Memory {
				continue
			}
			if step.Mark.IsNumber() {
				counted = &valid
			}
			counted.cells++
			if chats.Later(step) {
				counted.later++
			}
		}
	}
	switch {
	case valid.cells > 0:
		return rubric.ConditionOf(valid.cells, valid.later)
	case runs[0].Product.Layer != nil:
		return rubric.NewChats
	}
	return rubric.ConditionOf(sent.cells, sent.later)
}

// stand leaves Standings.Products in the order of Products.
func (r *Report) stand(source Source) {
	sd := source.Protocol.Rules.Sigma()
	if len(r.Products) == 0 {
		r.Standings = rubric.Stand(nil, sd)
		return
	}
	r.Standings = rubric.Stand(Entrants(source.Runs), sd)
	r.Method = &Method{
		Name:       rubric.Method,
		AccountSD:  sd,
		ObservedSD: r.Standings.Spread.SD(),
		Locked:     audit.LockedMethod(source.LockSubject),
	}
	first := r.Standings.Products[0]
	r.Method.assumed = rubric.AssumedSD(sd, max(float64(first.Cells.Planned)/float64(len(first.ByAccount)), 1))
	r.Method.InPlan = r.Method.Locked == rubric.Method
}

// HasRetention reports whether the batteries hold a matched set of probes.
func (r *Report) HasRetention() bool {
	return len(r.Standings.Products) > 0 && r.Standings.Products[0].Retention != nil
}

// standingsLimitations say how far the memory score can be trusted.
func (r *Report) standingsLimitations(p *audit.Protocol) (list Sentences) {
	if r.Method == nil {
		return nil
	}
	var builtin, incomplete, unsettled, scattered []string
	for _, battery := range p.Batteries {
		if battery.FromTemplate() {
			builtin = append(builtin, battery.ID)
		}
	}
	for _, s := range r.Standings.Products {
		if s.Sample.Unfinished() {
			unsettled = append(unsettled, s.ID)
		} else if s.Incomplete && s.Cells.Planned > 0 {
			incomplete = append(incomplete, s.ID)
		}
		if s.Spread.FarAbove(r.Method.assumed) {
			scattered = append(scattered, fmt.Sprintf("%s (%s)", s.ID, sdText(*s.Spread.SD())))
		}
	}
	lockedSD := p.Versions[0].Plan.Rules.Sigma()
	list.sayIf(!r.Method.InPlan, "%s", r.Method.notInPlan())
	list.sayIf(r.Method.InPlan && lockedSD != r.Method.AccountSD, "The assumed spread between accounts was %s at the lock, and amended to %s. "+
		"The intervals and who is ahead depend on it.", sdText(lockedSD), sdText(r.Method.AccountSD))
	list.sayIf(builtin != nil, "The templates of these built-in batteries are public, and replies written from the templates alone, "+
		"with no memory, can earn many of their points: %s.", words.List(builtin))
	list.sayIf(len(p.Batteries) == 1, "%s", oneAccount)
	list.sayIf(incomplete != nil, "Incomplete, since under %.0f percent of their non-NA memory cells are valid: %s.",
		100*rubric.CompleteShare, words.List(incomplete))
	list.sayIf(unsettled != nil, "Incomplete, since under %.0f percent of their sample is settled: %s.",
		100*rubric.CompleteShare, words.List(unsettled))
	list.sayIf(scattered != nil, "The accounts of these products vary much more than the %s assumed, "+
		"so their intervals and leads are less sure than stated: %s.", sdText(r.Method.assumed), words.List(scattered))
	list = append(list, r.mixedChats()...)
	if r.Distance != nil && r.couldReread() {
		list = append(list, r.Distance.limitation())
	}
	return list
}

func (m *Method) notInPlan() string {
	return "The memory score and the test of who is ahead were not in the plan: the study was locked under the method " +
		m.Locked + ", and is reported by " + m.Name + "."
}

const oneAccount = "Each product was tested in one account. Its score describes only that account, " +
	"so it has no interval and no product is called ahead."

func sdText(sd float64) string { return fmt.Sprintf("%.1f points", tenths(100*sd)) }
