package forecast

import (
	"math"
	"slices"
)

// handicap is how many bits R2 loses by being fitted to fewer targets than the
// pilot has: entry i is for 2^(i+1) targets. It is empty for a supplied R2.
type handicap []float64

// measureHandicap refits R2 within groups of the pilot's targets, and compares it with R2 fitted to them all.
func (f *frame) measureHandicap() (h handicap) {
	if f.b.Source == Supplied {
		return nil
	}
	whole := Fit(f.d, f.s)
	for size := 2; size < len(f.targets); size *= 2 {
		groups, origins := f.groupsOf(size)
		var lost, tasks float64
		for g := range groups {
			small := Fit(&groups[g], f.s)
			for i, task := range groups[g].Tasks {
				stratum, origin := &f.d.Strata[task.Stratum], origins[g][i]
				if task.Outcome < 0 || !small.Admitted[i] || !whole.Admitted[origin] || stratum.Type == CanaryType {
					continue
				}
				score := func(b *Baselines, at int32) float64 {
					return logScore(b.R2[b.Offset[at]:][:len(stratum.Answers)], int(task.Outcome), f.s.Floor)
				}
				lost, tasks = lost+score(whole, origin)-score(small, int32(i)), tasks+1
			}
		}
		h = append(h, lost/max(1, tasks))
	}
	return h
}

// groupsOf splits the targets into full groups, and gives each group's tasks their indices in the whole.
func (f *frame) groupsOf(size int) (groups []Dataset, origins [][]int32) {
	groupOf := make([]int, len(f.d.Targets))
	for rank, target := range f.targets {
		groupOf[target] = rank / size
	}
	count := len(f.targets) / size
	groups, origins = slices.Repeat([]Dataset{{Targets: f.d.Targets, Strata: f.d.Strata}}, count), make([][]int32, count)
	// In the slots' order, so that the sums do not depend on the order of rows.
	order := make([]int32, len(f.d.Tasks))
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortFunc(order, func(a, b int32) int { return int(f.place[a] - f.place[b]) })
	for _, i := range order {
		if g := groupOf[f.d.Tasks[i].Target]; g < count {
			groups[g].Tasks, origins[g] = append(groups[g].Tasks, f.d.Tasks[i]), append(origins[g], i)
		}
	}
	for _, past := range f.d.History {
		if g := groupOf[past.Target]; g < count {
			groups[g].History = append(groups[g].History, past)
		}
	}
	return groups, origins
}

// Handicap is the skill over R2 that a system gains, for no merit of its own, in
// a study smaller than the pilot. It is interpolated in the logarithm of the size.
func (p *Pilot) Handicap(targets int) float64 {
	if len(p.handicap) == 0 || targets >= p.enrolled {
		return 0
	}
	at := math.Log2(float64(targets)) - 1
	below := int(at)
	next, span := 0.0, math.Log2(float64(p.enrolled))-1-float64(below)
	if below+1 < len(p.handicap) {
		next, span = p.handicap[below+1], 1
	}
	return p.handicap[below] + (next-p.handicap[below])*(at-float64(below))/span
}
