package harness

import (
	"cmp"
	"fmt"
	"slices"

	"memaudit/rubric/forecast"
	"memaudit/study"
	"memaudit/study/forecasting"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/plan"
	"memaudit/study/refuse"
)

// partIn says how far the layer takes part in an arm's request.
func (c *recaller) partIn(arm plan.System, p *person, task *forecasting.Task, shown []recollection) scoreboard.LayerPart {
	told := c.lensOf(arm).kept(p, task.ForecastTime)
	raw := lens{Factors: arm.Factors, level: arm.Tier.Level(), layered: true}
	switch {
	case len(told) == 0:
		return scoreboard.ToldNothing
	case len(shown) == 0:
		return scoreboard.FoundNothing
	case len(raw.kept(p, task.ForecastTime)) == len(told):
		return scoreboard.NothingNew
	}
	return scoreboard.Added
}

func (w *walk) layerPart(task *forecasting.Task) scoreboard.LayerPart {
	return w.recaller.results[recallKey{w.system.ID, task.Number}].part
}

// refuseIdleReplay keeps a replay from using up its tasks on a layer that would be told nothing. Such a system has no other
// evidence either: what it keeps is a part of what its layer is told. A live run goes ahead, since its tasks cannot wait.
func (c *recaller) refuseIdleReplay() error {
	tasks, _, err := c.agenda()
	if err != nil || len(tasks) == 0 || len(c.told) > 0 {
		return err
	}
	var shelf library
	if _, err := study.Query(c.study, shelf.update); err != nil {
		return err
	}
	arms := []plan.System{c.parent}
	for _, w := range c.walks {
		arms = append(arms, w.system)
	}
	for _, arm := range arms {
		l := lens{Factors: knowledge(arm.Factors), level: arm.Tier.Level(), layered: true}
		if slices.ContainsFunc(tasks, func(task *forecasting.Task) bool {
			p := shelf.people[task.Target]
			return p != nil && len(l.kept(p, task.ForecastTime)) > 0
		}) {
			return nil
		}
	}
	cause, remedy := shelf.whyUntold(c.parent)
	return refuse.Because("the memory layer of %s would be told nothing, so nothing was sealed: %s", c.parent.ID, cause).
		Of(refuse.Missing).Hint("%s", remedy)
}

// whyUntold is for a system whose layer gets none of the evidence.
func (l *library) whyUntold(system plan.System) (cause, remedy string) {
	var all int
	var raw []*item
	for _, p := range l.people {
		all += len(p.evidence)
		raw = append(raw, slices.DeleteFunc(slices.Clone(p.evidence), func(it *item) bool { return it.memory != "" })...)
	}
	if all == 0 {
		return "the study has no evidence", "load evidence first"
	}
	if len(raw) == 0 {
		return "every item of evidence names a memory, and a layer takes only raw evidence",
			"load evidence whose memory is empty, under new ids; a simulated cohort has it in raw-evidence.jsonl"
	}
	lowest := slices.MinFunc(raw, func(a, b *item) int { return cmp.Compare(a.tier, b.tier) }).tier
	if reads := system.Tier.Level(); lowest > reads {
		limit := "reads only up to " + reads.String()
		if reads == forecast.NoTier {
			limit = "has no tier"
		}
		return fmt.Sprintf("the raw evidence is of %s or above, and the system %s", lowest, limit),
			fmt.Sprintf("lock a plan that gives the system `tier: %s` or above, or load evidence within its tier", lowest)
	}
	return "no raw evidence that it may read is stamped by a forecast time of that person's",
		"check the evidence's times and participants, and the system's self_report and history"
}
