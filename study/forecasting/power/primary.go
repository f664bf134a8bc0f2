package power

import (
	"memaudit/rubric/forecast"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// Primary is the power of the plan's primary comparison.
type Primary struct {
	On  string `json:"on"`
	Off string `json:"off"`
	// PilotLift is nil, and Rows empty, if the pilot's arms share too few tasks.
	PilotLift *forecast.Estimate `json:"pilot_lift"`
	// NotTested is set, with no PilotLift, if they were sent the same.
	NotTested bool    `json:"not_tested,omitempty"`
	Lift      float64 `json:"lift_bits"`
	// Tasks is how many both arms forecast for each target, admitted or not.
	Tasks    float64      `json:"tasks_per_target"`
	Rows     []PrimaryRow `json:"rows"`
	Smallest *int         `json:"smallest_targets"`
}

// PrimaryRow is the comparison's power at one size.
type PrimaryRow struct {
	Targets int `json:"targets"`
	forecast.LiftPower
}

// primaryOf sizes the comparison at the table's sizes, and is nil where no plan names one.
func (t *Table) primaryOf(board *scoreboard.Scoreboard, lift *float64) *Primary {
	if !hasPrimary(board) {
		return nil
	}
	p := &Primary{On: board.Plan.Primary[0], Off: board.Plan.Primary[1], Rows: []PrimaryRow{}}
	pilot, ok := board.Scored.LiftPilot(p.On, p.Off)
	if p.NotTested = board.SentSame(p.On, p.Off); !ok || p.NotTested {
		return p
	}
	p.PilotLift, p.Lift = pilot.Lift, pilot.Lift.Bits
	if lift != nil {
		p.Lift = *lift
	}
	// Each admitted task more or less than the pilot's is one shared task more or less.
	p.Tasks = max(1, pilot.TasksPerTarget()+t.Tasks-t.Pilot.TasksPerTarget())
	at := func(targets int) forecast.LiftPower {
		return pilot.Power(forecast.Design{Targets: targets, Tasks: p.Tasks, Effect: p.Lift})
	}
	for _, row := range t.Rows {
		p.Rows = append(p.Rows, PrimaryRow{row.Targets, at(row.Targets)})
	}
	p.Smallest = fewest(func(targets int) bool { return at(targets).Both >= Goal })
	return p
}

func hasPrimary(board *scoreboard.Scoreboard) bool {
	return board.Plan != nil && len(board.Plan.Primary) == 2
}

func (t *Table) primaryDocument() (d document.Document) {
	p := t.Primary
	if p == nil {
		return nil
	}
	d.Add(document.Heading("The primary comparison: " + p.On + " against " + p.Off))
	if p.NotTested {
		d.Say(document.Warning, "It cannot be sized, since it was not tested: the pilot sent both arms the same.")
		return d
	}
	if p.PilotLift == nil {
		d.Say(document.Warning, "It cannot be sized. That takes two people with several resolved tasks that both arms forecast.")
		return d
	}
	d.Say(document.Plain, "With a true lift of %s bits and %.1f shared tasks for each target, %s. The pilot measured %s.",
		forecast.Signed(p.Lift), p.Tasks, t.reach(p.Smallest), scoreboard.Bits(p.PilotLift))
	table := document.NewTable(">Targets", ">Lift is clear", ">Lift is personal", ">Beyond a stranger", ">All")
	for _, row := range p.Rows {
		table.Row(words.Number(row.Targets), percent(row.Clear), percent(row.Personal), maybePercent(row.Stranger), percent(row.Both))
	}
	d.Add(table)
	if p.Rows[0].Stranger == nil {
		d.Say(document.Warning, "Credit also needs the lift to go beyond a stranger arm, which this pilot cannot size.")
	}
	d.Say(document.Faint, "Credit also needs the verdict target_specific for %s, so plan for the larger of the two studies. "+
		"Give the smallest lift that matters with --lift.", p.On)
	return d
}
