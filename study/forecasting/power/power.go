// Package power says how large a study must be, judging by a scored pilot.
package power

import (
	"slices"
	"sort"

	"memaudit/rubric/forecast"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/plan"
	"memaudit/study/refuse"
)

const (
	// Goal is the power that a study is usually planned for.
	Goal = 0.8

	maxTargets = 10_000
	maxTasks   = 100_000
	maxEffect  = 10
)

// Options describe the studies to try. What is left out follows the pilot.
type Options struct {
	// System is DefaultSystem if empty.
	System  string
	Targets []int
	// Tasks is the number of admitted tasks for each target.
	Tasks int
	// Effect is the true skill over R2, in bits.
	Effect *float64
	// Lift is the true difference in the plan's primary comparison, in bits.
	Lift *float64
	// Calibrated takes the forecaster to be calibrated, whatever the pilot showed.
	Calibrated bool
}

// Table is power by the size of the study. Its JSON fields are a published interface.
type Table struct {
	SystemID  string           `json:"system_id"`
	Simulated bool             `json:"simulated"`
	Pilot     *forecast.Pilot  `json:"pilot"`
	Verdict   forecast.Verdict `json:"pilot_verdict"`
	// SizedFor is the verdict that the power is of: beats_routine where the pilot has no skill over R3.
	SizedFor forecast.Verdict `json:"sized_for"`
	// PilotEffect is the pilot's skill over R2.
	PilotEffect *forecast.Estimate `json:"pilot_effect"`
	Effect      float64            `json:"effect_bits"`
	Tasks       float64            `json:"tasks_per_target"`
	Draws       int                `json:"draws"`
	Seed        uint32             `json:"seed"`
	Rows        []Row              `json:"rows"`
	Goal        float64            `json:"goal"`
	// Smallest is the fewest targets that reach the goal, and nil if no size tried does.
	Smallest *int `json:"smallest_targets"`
	// SmallestAtLow is the same for an effect at the low end of the pilot's interval.
	SmallestAtLow *int `json:"smallest_targets_at_low_effect"`
	Calibrated    bool `json:"assumes_calibrated"`
	// Primary is nil unless a plan names a primary comparison.
	Primary *Primary `json:"primary,omitempty"`

	// effectGiven is set if the user named the effect, which then holds at every size.
	effectGiven bool
}

// Row is the power of one size.
type Row struct {
	Targets int `json:"targets"`
	// Effect is the skill over R2 that is expected at this size.
	Effect float64 `json:"effect_bits"`
	forecast.Power
}

// Of predicts how often studies like the pilot would give a system the verdict target_specific.
func Of(board *scoreboard.Scoreboard, o Options) (*Table, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	if o.Lift != nil && !hasPrimary(board) {
		return nil, refuse.Because("there is no primary comparison for --lift to size").
			Hint("leave it out, or use a study whose plan names one")
	}
	system, err := choose(board, o.System)
	if err != nil {
		return nil, err
	}
	if system.Verdict == forecast.LeakSuspected {
		return nil, refuse.Because("a leak is suspected in %s, so its skill is no guide to a study", system.SystemID).
			Hint("close the leak and run a new pilot, or name another system")
	}
	pilot, ok := board.Scored.Pilot(system.SystemID)
	if !ok {
		return nil, refuse.Because("%s has too few admitted tasks (%d) to show how skill varies between and within people",
			system.SystemID, system.NR2Admitted).
			Hint("extend the pilot until two people each have tasks on several days after their first %d outcomes and %d days",
				board.Settings.AdmissionOutcomes, board.Settings.AdmissionDays)
	}
	t := &Table{
		SystemID: system.SystemID, Simulated: board.Simulated, Pilot: pilot, Verdict: system.Verdict, PilotEffect: system.SkillVsR2,
		Effect: system.SkillVsR2.Bits, Tasks: pilot.TasksPerTarget(), Draws: forecast.PowerDraws, Seed: board.Settings.Seed, Goal: Goal,
		Calibrated: o.Calibrated,
	}
	if t.SizedFor = forecast.TargetSpecific; pilot.Stranger == nil {
		t.SizedFor = forecast.BeatsRoutine
	}
	if o.Effect != nil {
		t.Effect, t.effectGiven = *o.Effect, true
	}
	if o.Tasks > 0 {
		t.Tasks = float64(o.Tasks)
	}
	sizes := o.Targets
	if len(sizes) == 0 {
		sizes = []int{5, 10, 20, 30, 50, 100, 200}
	}
	for _, targets := range slices.Compact(slices.Sorted(slices.Values(sizes))) {
		t.Rows = append(t.Rows, Row{targets, t.effectAt(targets), t.power(targets, t.effectAt(targets))})
	}
	t.Smallest = t.smallest(t.effectAt)
	if low := system.SkillVsR2.Lo; low != nil {
		t.SmallestAtLow = t.smallest(func(targets int) float64 { return *low + pilot.Handicap(targets) })
	}
	t.Primary = t.primaryOf(board, o.Lift)
	return t, nil
}

func (o Options) check() error {
	for _, targets := range o.Targets {
		if targets < 2 || targets > maxTargets {
			return refuse.Because("power cannot be found for --targets %d", targets).Of(refuse.CommandLine).
				Hint("give --targets from 2 to %d", maxTargets)
		}
	}
	switch {
	case o.Tasks < 0 || o.Tasks > maxTasks:
		return refuse.Because("a target cannot have %d tasks", o.Tasks).Of(refuse.CommandLine).
			Hint("give --tasks from 1 to %d, or leave it out to follow the pilot", maxTasks)
	case o.Effect != nil && !(*o.Effect >= 0 && *o.Effect <= maxEffect):
		return refuse.Because("an effect of %g bits cannot be planned for", *o.Effect).
			Hint("give an effect from 0 to %d, such as 0.03", maxEffect)
	case o.Lift != nil && !(*o.Lift >= 0 && *o.Lift <= maxEffect):
		return refuse.Because("a lift of %g bits cannot be planned for", *o.Lift).Of(refuse.CommandLine).
			Hint("give --lift from 0 to %d, such as 0.03", maxEffect)
	}
	return nil
}

func choose(board *scoreboard.Scoreboard, id string) (*forecast.SystemResult, error) {
	switch {
	case len(board.Systems) == 0:
		return nil, refuse.Because("the pilot has no forecasts").Of(refuse.CommandLine).
			Hint("collect forecasts and their outcomes first, or give --forecasts and --outcomes")
	case id == "":
		id = DefaultSystem(board)
	}
	return board.System(id)
}

// DefaultSystem is the plan's primary system, or else its first with forecasts, and never an arm. Files have no plan, and give their best.
func DefaultSystem(board *scoreboard.Scoreboard) string {
	if board.Plan == nil {
		return board.Ranked()[0].SystemID
	}
	for _, system := range board.Plan.Systems {
		if hasPrimary(board) && system.ID == board.Plan.Primary[0] {
			return board.Plan.Parent(system).ID
		}
	}
	declared := board.Plan.Declared()
	return declared[max(0, slices.IndexFunc(declared, func(s plan.System) bool {
		_, err := board.System(s.ID)
		return err == nil
	}))].ID
}

func (t *Table) effectAt(targets int) float64 {
	if t.effectGiven {
		return t.Effect
	}
	return t.Effect + t.Pilot.Handicap(targets)
}

func (t *Table) power(targets int, effect float64) forecast.Power {
	return t.Pilot.Power(forecast.Design{Targets: targets, Tasks: t.Tasks, Effect: effect, Calibrated: t.Calibrated})
}

func (t *Table) smallest(effectAt func(targets int) float64) *int {
	return fewest(func(targets int) bool { return t.power(targets, effectAt(targets)).Credited >= Goal })
}

// fewest climbs before it bisects, because power can fall again: a large study detects slight miscalibration.
func fewest(enough func(targets int) bool) *int {
	for from, to := 2, 2; from <= maxTargets; from, to = to+1, min(to+to/2, maxTargets) {
		if enough(to) {
			return new(from + sort.Search(to-from, func(i int) bool { return enough(from + i) }))
		}
	}
	return nil
}
