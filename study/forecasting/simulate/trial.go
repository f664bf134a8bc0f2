package simulate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"memaudit/fixtures/cohort"
	"memaudit/rubric/forecast"
	"memaudit/study/refuse"
	"memaudit/study/text/document"
)

// Table is how the forecasters fared over many cohorts.
type Table struct {
	Config
	Cohorts     int   `json:"cohorts"`
	Forecasters []Row `json:"forecasters"`
}

// Row is one forecaster's part of a Table.
type Row struct {
	SystemID      string             `json:"system_id"`
	Description   string             `json:"description"`
	RightVerdicts []forecast.Verdict `json:"right_verdicts"`
	// MeanSkillVsR2 is over the cohorts that admitted a task, and nil if none did.
	MeanSkillVsR2 *float64                 `json:"mean_skill_vs_r2"`
	Verdicts      map[forecast.Verdict]int `json:"verdicts"`
	// Deserving is set where credit is right.
	Deserving bool `json:"deserving"`
	// MemoryOff names the arm that its memory is compared with, if it is the memory that is up for credit.
	MemoryOff string `json:"memory_off,omitempty"`
	// Credited is the share of cohorts in which that lift was credited, or else in which the verdict was target_specific.
	Credited float64 `json:"credited"`
	// BeatsR1 is the share in which skill over R1 was clear, and BeatsCrowd that in which skill over hindsight was too.
	BeatsR1    float64 `json:"beats_r1"`
	BeatsCrowd float64 `json:"beats_crowd"`
}

// finding is the little that a Table needs of one forecaster in one cohort.
type finding struct {
	verdict                       forecast.Verdict
	skill                         *forecast.Estimate
	credited, beatsR1, beatsCrowd bool
}

func forecasters() []cohort.Forecaster {
	return slices.Concat(cohort.Forecasters(), []cohort.Forecaster{cohort.Scattered()}, cohort.TitledForecasters())
}

// Trial scores cohorts with consecutive seeds, on every core. Progress may be
// nil, and is called from the caller's goroutine.
func Trial(config Config, cohorts int, progress func(done float64)) (*Table, error) {
	if err := config.check(); err != nil {
		return nil, err
	}
	if cohorts < 1 || cohorts > maxCohorts {
		return nil, refuse.Because("cannot score %d cohorts", cohorts).Of(refuse.CommandLine).Hint("give --cohorts from 1 to %d", maxCohorts)
	}
	findings := make([][]finding, cohorts)
	finished := make(chan struct{})
	go forecast.InParallel(cohorts, cohorts, func(n int) {
		findings[n] = score(config.generate(n))
		finished <- struct{}{}
	})
	for n := range cohorts {
		<-finished
		if progress != nil {
			progress(float64(n+1) / float64(cohorts))
		}
	}
	return tally(config, findings), nil
}

// score gives a finding for each of forecasters, in their order.
func score(c *cohort.Cohort) []finding {
	settings, all := forecast.Defaults(), forecasters()
	found := map[string]finding{}
	for _, d := range []*forecast.Dataset{c.Dataset(), c.ScatteredDataset(), c.Titled().Dataset()} {
		scored := forecast.Score(d, forecast.Fit(d, settings), settings, nil)
		for _, s := range scored.Result.Systems {
			credited := s.Verdict == forecast.TargetSpecific
			if at := slices.IndexFunc(all, func(f cohort.Forecaster) bool { return f.ID == s.SystemID && f.MemoryOff != "" }); at >= 0 {
				credited = scored.Compare(s.SystemID, all[at].MemoryOff).Credited
			}
			found[s.SystemID] = finding{s.Verdict, s.SkillVsR2, credited, s.SkillVsR1.AboveZero(), s.BeatsCrowd()}
		}
	}
	var findings []finding
	for _, forecaster := range all {
		findings = append(findings, found[forecaster.ID])
	}
	return findings
}

// tally sums in the order of the seeds, so that the number of cores changes nothing.
func tally(config Config, findings [][]finding) *Table {
	table := &Table{Config: config, Cohorts: len(findings)}
	for i, forecaster := range forecasters() {
		row := Row{
			SystemID:      forecaster.ID,
			Description:   forecaster.Description,
			RightVerdicts: forecaster.Right,
			Deserving:     forecaster.Deserving,
			MemoryOff:     forecaster.MemoryOff,
			Verdicts:      map[forecast.Verdict]int{},
		}
		var sum, n, credited, beatsR1, beatsCrowd float64
		for _, found := range findings {
			row.Verdicts[found[i].verdict]++
			if found[i].credited {
				credited++
			}
			if found[i].beatsR1 {
				beatsR1++
			}
			if found[i].beatsCrowd {
				beatsCrowd++
			}
			if skill := found[i].skill; skill != nil {
				sum, n = sum+skill.Bits, n+1
			}
		}
		if n > 0 {
			row.MeanSkillVsR2 = new(sum / n)
		}
		row.Credited = credited / float64(len(findings))
		row.BeatsR1, row.BeatsCrowd = beatsR1/float64(len(findings)), beatsCrowd/float64(len(findings))
		table.Forecasters = append(table.Forecasters, row)
	}
	return table
}

// Document lays the table out for people.
func (t *Table) Document() document.Document {
	doc := document.Document{document.Title("Verdicts on simulated cohorts")}
	doc.Say(document.Plain, "Cohorts: %d, from seed %d. Targets: %d. Days: %d. Planted signal: %g bits.", t.Cohorts,
		t.Seed, t.Targets, t.Days, t.Signal)
	table := document.NewTable("Forecaster", ">Bits over R2", ">Beats crowd", ">Credited", "Verdicts")
	var natures document.Fields
	var deserving, memories []string
	for _, row := range t.Forecasters {
		skill := "none"
		if row.MeanSkillVsR2 != nil {
			skill = forecast.Signed(*row.MeanSkillVsR2)
		}
		table.Row(row.SystemID, skill, fmt.Sprintf("%.1f%%", 100*row.BeatsCrowd),
			fmt.Sprintf("%.1f%%", 100*row.Credited), row.verdictList())
		if row.Deserving {
			deserving = append(deserving, row.SystemID)
		}
		if row.MemoryOff != "" {
			memories = append(memories, row.SystemID)
		}
		natures = append(natures, document.Field{Label: row.SystemID, Value: row.Description})
	}
	doc.Add(table)
	doc.Say(document.Faint, "Credited means the verdict target_specific, and for %s credit for the memory. Only %s can deserve it.",
		strings.Join(memories, " and "), strings.Join(deserving, " and "))
	doc.Add(natures)
	return doc
}

// verdictList puts the commonest verdict first.
func (r Row) verdictList() string {
	var parts []string
	for _, verdict := range slices.SortedFunc(maps.Keys(r.Verdicts), func(a, b forecast.Verdict) int {
		return cmp.Or(cmp.Compare(r.Verdicts[b], r.Verdicts[a]), cmp.Compare(a, b))
	}) {
		parts = append(parts, fmt.Sprintf("%s %d", verdict, r.Verdicts[verdict]))
	}
	return strings.Join(parts, ", ")
}
