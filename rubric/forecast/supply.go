package forecast

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Supply puts systems in the place of R1 and R2; an empty id keeps the fitted
// one. R2 is then admitted for each whole stratum in which it beats R1.
func Supply(d *Dataset, fitted *Baselines, r1, r2 string, s Settings) (*Baselines, error) {
	if r1 == "" && r2 == "" {
		return fitted, nil
	}
	b := &Baselines{
		Source: Supplied, Offset: slices.Clone(fitted.Offset), R1: fitted.R1, R2: fitted.R2,
		Admitted: make([]bool, len(d.Tasks)), Past: slices.Clone(fitted.Past),
	}
	for _, id := range []string{r1, r2} {
		if id != "" && !slices.Contains(b.Systems, id) {
			b.Systems = append(b.Systems, id)
		}
	}
	var errR1, errR2 error
	b.R1, errR1 = b.substitute(d, "R1", r1, b.R1)
	b.R2, errR2 = b.substitute(d, "R2", r2, b.R2)
	if err := cmp.Or(errR1, errR2); err != nil {
		return nil, err
	}
	b.admitByStratum(d, s.Floor)
	return b, nil
}

// substitute copies a system's probabilities over a baseline's.
func (b *Baselines) substitute(d *Dataset, role, id string, fitted []float64) ([]float64, error) {
	if id == "" {
		return fitted, nil
	}
	system := findSystem(d, id)
	if system == nil {
		return nil, fmt.Errorf("there is no system %q to serve as %s; the systems are %s", id, role, listSystems(d))
	}
	p, covered := slices.Clone(fitted), make([]bool, len(d.Tasks))
	for _, f := range system.Forecasts {
		covered[f.Task] = true
		if at := b.Offset[f.Task]; at >= 0 {
			copy(p[at:], system.P[f.Offset:][:len(d.Strata[d.Tasks[f.Task].Stratum].Answers)])
		}
	}
	for i := range d.Tasks {
		// Canaries are scored against R0, and need no other baseline.
		covered[i] = covered[i] || d.Strata[d.Tasks[i].Stratum].Type == CanaryType
		if !covered[i] {
			b.Offset[i] = -1
		}
	}
	for _, other := range contestants(d, b) {
		var first *Task
		for _, f := range other.Forecasts {
			if task := &d.Tasks[f.Task]; !covered[f.Task] && (first == nil || task.ID < first.ID) {
				first = task
			}
		}
		if first != nil {
			return nil, fmt.Errorf("system %q cannot serve as %s: it did not forecast task %q, which %q did", id, role, first.ID, other.ID)
		}
	}
	return p, nil
}

func (b *Baselines) admitByStratum(d *Dataset, floor float64) {
	gains := make([][]float64, len(d.Strata))
	for i := range d.Tasks {
		task := &d.Tasks[i]
		if at := b.Offset[i]; at >= 0 && task.Outcome >= 0 {
			k, y := len(d.Strata[task.Stratum].Answers), int(task.Outcome)
			gains[task.Stratum] = append(gains[task.Stratum], logScore(b.R2[at:][:k], y, floor)-logScore(b.R1[at:][:k], y, floor))
		}
	}
	admitted := make([]bool, len(d.Strata))
	for i, g := range gains {
		slices.Sort(g) // The sum must not depend on the order of the tasks.
		admitted[i] = sum(g) > tie
	}
	for i := range d.Tasks {
		b.Admitted[i] = b.Offset[i] >= 0 && admitted[d.Tasks[i].Stratum]
	}
	for i := range b.Past {
		b.Past[i].Admitted = admitted[b.Past[i].Stratum]
	}
}

func findSystem(d *Dataset, id string) *System {
	if i := slices.IndexFunc(d.Systems, func(s System) bool { return s.ID == id }); i >= 0 {
		return &d.Systems[i]
	}
	return nil
}

func listSystems(d *Dataset) string {
	var ids []string
	for i := range d.Systems {
		ids = append(ids, fmt.Sprintf("%q", d.Systems[i].ID))
	}
	slices.Sort(ids)
	return strings.Join(ids, ", ")
}

// contestants are the systems that are neither baselines nor controls, by id.
func contestants(d *Dataset, b *Baselines) []*System {
	var systems []*System
	for i := range d.Systems {
		if !d.Systems[i].IsControl && !slices.Contains(b.Systems, d.Systems[i].ID) {
			systems = append(systems, &d.Systems[i])
		}
	}
	slices.SortFunc(systems, func(x, y *System) int { return strings.Compare(x.ID, y.ID) })
	return systems
}
