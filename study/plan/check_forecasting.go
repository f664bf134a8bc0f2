package plan

import (
	"slices"

	"memaudit/rubric/experiment"
	"memaudit/rubric/forecast"
	"memaudit/study/text/words"
)

func (p *Plan) checkForecasting(f *Findings) {
	fc := p.Forecasting
	if len(fc.TaskTypes) == 0 || len(fc.Systems) == 0 {
		f.fail("forecasting: there is nothing to study; it needs at least one task type and one system")
	}
	fc.checkHorizons(f)
	if fc.SealWithin.Duration() <= 0 {
		f.fail("forecasting: seal_within is %q; write a span such as 1h", fc.SealWithin)
	}
	if limit := fc.GapLimit(); !(limit >= 0 && limit < 1) {
		f.fail("forecasting: max_gap is %g; write a share from 0 to under 1, such as 0.2", limit)
	}
	types, systems := idSet{}, idSet{}
	for i := range fc.TaskTypes {
		types.add(f, "task_types", fc.TaskTypes[i].ID)
		fc.TaskTypes[i].check(f)
	}
	for _, id := range fc.HeldOut {
		if !types[id] {
			f.fail("held_out: %q is none of the task types; name one of them", id)
		}
	}
	for _, system := range fc.Systems {
		systems.add(f, "systems", system.ID)
		p.checkSystem(f, system)
		system.checkArms(f)
		system.checkDriver(f)
		system.checkLayer(f)
		fc.checkStranger(f, system)
	}
	if n := len(fc.Primary); n > 0 && (n != 2 || !systems[fc.Primary[0]] || !systems[fc.Primary[1]] || fc.Primary[0] == fc.Primary[1]) {
		f.fail("primary: [%s] is not two of the systems; name the arm under test, then the one to compare it with", words.List(fc.Primary))
	}
	fc.checkSources(f)
	settings := fc.Settings()
	checkConstants(f, settings)
	if planned := fc.Planned; planned != nil &&
		(planned.TasksPerTarget <= settings.AdmissionOutcomes || planned.Days <= settings.AdmissionDays) {
		f.warn("forecasting: the planned tasks are too few to admit anyone to the test against routine, which starts after %d outcomes of one type and %d days",
			settings.AdmissionOutcomes, settings.AdmissionDays)
	}
}

func (p *Plan) checkSystem(f *Findings, s System) {
	place := "system " + s.ID
	if s.Tier.Level() == forecast.NoTier {
		f.fail("%s: tier is %q; write one from L0 to L6", place, s.Tier)
	}
	oneOf(f, place, "memory", s.Memory, []Switch{On, Off})
	oneOf(f, place, "history", s.History, Histories)
	oneOf(f, place, "bystander_exposure", s.Privacy.BystanderExposure, Levels)
	oneOf(f, place, "identifiability", s.Privacy.Identifiability, Levels)
	oneOf(f, place, "processing", s.Privacy.Processing, Places)
	for _, share := range []*float64{s.Coverage, &s.Dropped, &s.Misassigned} {
		if share != nil && (*share < 0 || *share > 1) {
			f.fail("%s: coverage, dropped and misassigned are shares; write each from 0 to 1", place)
		}
	}
	if s.Product != "" && !slices.ContainsFunc(p.Products, func(product Product) bool { return product.ID == s.Product }) {
		f.fail("%s: product %q is not audited in this study; name one of the products, or leave it out", place, s.Product)
	}
	for _, t := range p.Forecasting.TaskTypes {
		if t.SelfReport && s.SelfReport {
			f.fail("%s: it reads self-report, which is also the label of task type %s; change one of the two", place, t.ID)
		}
	}
}

func oneOf[S ~string](f *Findings, place, key string, value S, allowed []S) {
	if value != "" && !slices.Contains(allowed, value) {
		f.fail("%s: %s is %q; choose from %s", place, key, value, words.List(allowed))
	}
}

func checkConstants(f *Findings, s forecast.Settings) {
	oneOf(f, "constants", "match", s.Match, []forecast.Match{forecast.ByDay, forecast.ByWeek})
	for _, c := range []struct {
		key           string
		value, lo, hi float64
	}{
		{"floor", s.Floor, 1e-12, 0.01},
		{"admission_outcomes", float64(s.AdmissionOutcomes), 1, 10_000}, {"admission_days", float64(s.AdmissionDays), 0, longestDays},
		{"permutation_margin", s.PermutationMargin, 0, 1}, {"transplant_margin", s.TransplantMargin, 0, 1},
		{"smallest_skill", s.SmallestSkill, 0, 1}, {"tier_margin", experiment.TierMargin(s), 0, 1},
		{"intercept_band", s.InterceptBand, 0.01, 5}, {"slope_low", s.SlopeLow, 0, 1}, {"slope_high", s.SlopeHigh, 1, 10},
		{"ece_pass", s.ECEPass, 0, 1}, {"ece_warn", s.ECEWarn, s.ECEPass, 1},
	} {
		if c.value < c.lo || c.value > c.hi {
			f.fail("constants: %s is %g; give a value from %g to %g", c.key, c.value, c.lo, c.hi)
		}
	}
}
