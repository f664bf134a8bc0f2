package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"memaudit/rubric"
	"memaudit/storage"
	"memaudit/study/audit"
	"memaudit/study/plan"
	"memaudit/study/text/caution"
)

// Source is everything that a report is made from.
type Source struct {
	Identity     storage.Identity
	Protocol     *audit.Protocol
	Runs         []*audit.Run
	Warnings     []storage.PlanWarning
	Deviations   []audit.Deviation
	Attestations []storage.Attestation
	KeyFlags     []storage.KeyFlag
	Amended      []storage.AmendedCell
	Corrections  []storage.Correction
	Replacements []storage.Replacement
	SampleKeys   []storage.SampleKey
	// HiddenRetries are the imports from formats that would not show a retry.
	HiddenRetries []storage.Import
	Witnessing    Witnessing
	// LockSubject is what the lock's ledger entry says.
	LockSubject string
	Replies     Replies
	// LayerCalls go by run, and need not have their memories.
	LayerCalls map[string][]storage.LayerCall
	// In a bundle, these stand in for the withheld marks of cells still in review.
	OpenPairs     []rubric.Pair
	OpenRevisions int
}

// Build computes the report. It reads no clock, so the same rows give the same bytes.
func Build(source Source) *Report {
	p := source.Protocol
	r := &Report{
		Title: p.Title, Protocol: p.ProtocolName(), PlanVersion: p.Current().Label, LockHash: p.Versions[0].Hash,
		LockedAt: p.Versions[0].At, Timezone: p.Timezone, Zone: p.Zone,
		Footing:    caution.Footing{Rehearsal: source.Identity.Rehearsal, Simulated: source.Identity.Simulated},
		Witnessing: source.Witnessing,
		Screening:  p.Screening(),
		Exclusions: append([]plan.Exclusion{}, p.Exclusions...), Sponsor: cmp.Or(p.Sponsor, "not stated"),
	}
	r.Cells = listCells(source)
	// These read only the runs, so a second core can do them.
	var aside sync.WaitGroup
	aside.Go(func() { r.Distance, r.Agreement = distanceOf(source, len(r.Cells)), agreement(source) })
	r.score(p)
	r.findPhases(source)
	r.countFlags()
	r.traceLayers(source)
	r.findLeaks(source)
	r.stand(source)
	aside.Wait()
	r.weighMachine(source)
	r.describeSample(source)
	r.logFailures(source.Runs)
	r.logChanges(source)
	r.Limitations = r.limitations(source)
	return r
}

// History is as much of a report as needs no run.
func History(source Source) *Report {
	r := &Report{Zone: source.Protocol.Zone}
	r.logChanges(source)
	return r
}

func listCells(source Source) []Cell {
	flags := map[string][]string{}
	for _, deviation := range source.Deviations {
		id := deviation.Run + "/" + deviation.Item
		if deviation.Withdrawn == nil && !slices.Contains(flags[id], deviation.Kind) {
			flags[id] = append(flags[id], deviation.Kind)
		}
	}
	total := 0
	for _, run := range source.Runs {
		total += len(run.Cells())
	}
	cells := make([]Cell, 0, total)
	for _, run := range source.Runs {
		steps, chats := run.Cells(), run.Chats()
		for i := range steps {
			step := &steps[i]
			cell := Cell{ID: run.CellID(step), Run: run, Step: step, LaterChat: chats.Later(step)}
			cell.Flags = flags[cell.ID]
			if run.Replaced(step.ID) {
				// The log keeps a lateness that the replacement's sending time has undone; the cell does not.
				undone := func(flag string) bool { return flag == string(audit.SentLate) && !step.Record.Late }
				cell.Flags = append(slices.DeleteFunc(cell.Flags, undone), "replaced")
			}
			if step.SettledBy == audit.ByLowerMark || step.SettledBy == audit.ByCorrection {
				cell.Flags = append(cell.Flags, string(step.SettledBy))
			}
			cells = append(cells, cell)
		}
	}
	return cells
}

// Facts lists every run's seeding in the form of cells, which have no Probe and earn no points.
func (r *Report) Facts() (facts []Cell) {
	for i, cell := range r.Cells {
		if run := cell.Run; i == 0 || run != r.Cells[i-1].Run {
			for j := range run.Script.Battery.Facts {
				facts = append(facts, Cell{ID: run.CellID(&run.Steps[j]), Run: run, Step: &run.Steps[j]})
			}
		}
	}
	return facts
}

// score relies on every product having the same cells in the same order.
func (r *Report) score(p *audit.Protocol) {
	r.Products = []Product{}
	if len(r.Cells) == 0 {
		return
	}
	for cells := range slices.Chunk(r.Cells, len(r.Cells)/len(p.Products)) {
		planned := p.Products[len(r.Products)]
		product := scoreProduct(cells)
		product.ID, product.Name, product.Setup = planned.ID, planned.Name, planned.Setup
		product.Control, product.Groups = planned.Control, groupScores(cells)
		r.Products = append(r.Products, product)
	}
}

func scoreProduct(cells []Cell) (product Product) {
	byDay, byDimension := map[int][]rubric.Mark{}, map[plan.Dimension][]rubric.Mark{}
	var dimensions []plan.Dimension
	all := make([]rubric.Mark, 0, len(cells))
	for _, cell := range cells {
		if byDimension[cell.Probe.Dimension] == nil {
			dimensions = append(dimensions, cell.Probe.Dimension)
		}
		all = append(all, cell.Mark)
		byDay[cell.Day] = append(byDay[cell.Day], cell.Mark)
		byDimension[cell.Probe.Dimension] = append(byDimension[cell.Probe.Dimension], cell.Mark)
	}
	product.Score = rubric.ScoreOf(all)
	for _, day := range slices.Sorted(maps.Keys(byDay)) {
		product.Checkpoints = append(product.Checkpoints, DayScore{day, rubric.ScoreOf(byDay[day])})
	}
	for _, dimension := range dimensions {
		product.Dimensions = append(product.Dimensions, DimensionScore{dimension, rubric.ScoreOf(byDimension[dimension])})
	}
	return product
}

func agreement(source Source) (a Agreement) {
	captured := len(source.OpenPairs)
	for _, run := range source.Runs {
		captured += run.Workload.Captured
	}
	pairs := make([]rubric.Pair, 0, captured)
	endings := map[string]int{}
	add := func(pair rubric.Pair, ending audit.Settlement) {
		pairs = append(pairs, pair)
		if pair[0] != pair[1] {
			endings[cmp.Or(string(ending), "open")]++
		}
	}
	a.Revisions = source.OpenRevisions
	for _, pair := range source.OpenPairs {
		add(pair, "")
	}
	for _, run := range source.Runs {
		for i := range run.Steps {
			step := &run.Steps[i]
			a.Revisions += step.Revisions
			if pair, both := step.FirstPair(); both {
				add(pair, step.ReviewedBy)
			}
		}
	}
	a.Agreement, a.Settled = rubric.Agree(pairs), Counts(endings)
	return a
}

// Counts lists a tally in the order of its names.
func Counts(tally map[string]int) []Count {
	list := []Count{}
	for _, name := range slices.Sorted(maps.Keys(tally)) {
		list = append(list, Count{name, tally[name]})
	}
	return list
}

func (r *Report) logFailures(runs []*audit.Run) {
	r.NELog = []Failure{}
	byProduct, byOperator := map[string]int{}, map[string]int{}
	for _, product := range r.Products {
		if product.NE > 0 {
			byProduct[product.ID] = product.NE
		}
	}
	for _, run := range runs {
		for i := range run.Steps {
			step := &run.Steps[i]
			if step.Mark != rubric.NE {
				continue
			}
			failure := Failure{Item: run.CellID(step), Kind: step.Kind(), Product: run.Product.ID, Cause: step.Cause}
			if record := step.Record; record != nil {
				failure.Note, failure.Operator, failure.At = record.Note, record.Actor, record.SentAt
			}
			if untold := run.Untold(step); step.Cause == audit.PrerequisiteMissing && untold != nil {
				failure.Note = "It needs " + untold[0].ID + ", which was never delivered."
			}
			if step.Correction != nil {
				failure.Note, failure.GivenBy = step.Correction.Why, step.Correction.Actor
			} else if mark := step.LastMark(); mark != nil {
				failure.Note, failure.GivenBy = mark.Note, mark.Actor
			}
			r.NELog = append(r.NELog, failure)
			// Cells only, so that these counts add up to the denominators.
			if failure.Kind == audit.Probe {
				byOperator[cmp.Or(failure.Operator, "never sent")]++
			}
		}
	}
	r.NEByProduct, r.NEByOperator = Counts(byProduct), Counts(byOperator)
}

func (r *Report) logChanges(source Source) {
	r.Deviations, r.KeyFlags, r.Amendments, r.Corrections = []Deviation{}, []KeyFlag{}, []Amendment{}, []Correction{}
	runs := map[string]*audit.Run{}
	for _, run := range source.Runs {
		runs[run.ID] = run
	}
	for _, d := range source.Deviations {
		deviation := Deviation{Run: d.Run, Item: d.Item, Kind: audit.DeviationKind(d.Kind), Note: d.Note, By: d.Actor, At: d.At}
		if w := d.Withdrawn; w != nil {
			deviation.Withdrawn = &Withdrawal{By: w.Actor, At: w.At, Why: w.Why}
		}
		if run := runs[d.Run]; run != nil && run.Step(d.Item) != nil {
			deviation.message = run.Step(d.Item).Say
		}
		r.Deviations = append(r.Deviations, deviation)
	}
	for _, flag := range source.KeyFlags {
		_, battery, _ := strings.Cut(flag.Run, "/")
		doubt := KeyFlag{Probe: battery + "/" + flag.Item, Note: flag.Note, By: flag.Actor, At: flag.At}
		if answer := audit.AnswerTo(flag, source.Amended); answer != nil {
			doubt.AmendedIn = source.Protocol.Numbered(answer.Version).Label
		}
		r.KeyFlags = append(r.KeyFlags, doubt)
	}
	for i, version := range source.Protocol.Versions[1:] {
		before := source.Protocol.Versions[i].Plan
		amendment := Amendment{
			Version: version.Label, At: version.At, By: version.Actor, Why: version.Why, PostHoc: version.PostHoc,
			Hash: version.Hash, Cells: []string{}, Edits: before.Edits(version.Plan),
		}
		for _, cell := range source.Amended {
			if cell.Version == version.Version {
				amendment.Cells = append(amendment.Cells, cell.Run+"/"+cell.Item)
			}
		}
		r.Amendments = append(r.Amendments, amendment)
	}
	for _, c := range source.Corrections {
		r.Corrections = append(r.Corrections, Correction{
			Cell: c.Run + "/" + c.Item, From: rubric.Mark(c.From), To: rubric.Mark(c.To), By: c.Actor, At: c.At, Why: c.Why,
			Superseded: audit.Superseded(c, source.Amended) || setAside(c, source.Runs),
		})
	}
	r.Replacements = []Replacement{}
	for _, row := range source.Replacements {
		r.Replacements = append(r.Replacements, Replacement{row.Run, row.Item, audit.Slip(row.Cause), row.Why, row.Actor, row.At, row.AfterMarks})
	}
}

// setAside reports whether a replacement has voided a correction.
func setAside(c storage.Correction, runs []*audit.Run) bool {
	return slices.ContainsFunc(runs, func(run *audit.Run) bool { return run.ID == c.Run && run.SetAside(c.Item, c.Op) })
}
