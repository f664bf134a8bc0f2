package experiments

import (
	"memaudit/rubric/forecast"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/text/document"
)

// Reactivity is a system's scores in each person's first week, when being watched is new to them, beside the rest.
type Reactivity struct {
	SystemID  string          `json:"system_id"`
	FirstWeek forecast.Scores `json:"first_week"`
	Later     forecast.Scores `json:"later"`
}

func (x *Experiments) reactivity() []Reactivity {
	rows := []Reactivity{}
	for _, a := range x.arms {
		first, later := x.board.Scored.FirstWeek(a.ID)
		if a.ArmOf == "" && first.NForecasts > 0 && later.NForecasts > 0 {
			rows = append(rows, Reactivity{a.ID, first, later})
		}
	}
	return rows
}

func (x *Experiments) reactivityAnswer() (d document.Document) {
	for _, row := range x.Reactivity {
		table := scoreboard.SliceTable("When")
		scoreboard.AddSlice(table, "First week", row.FirstWeek)
		scoreboard.AddSlice(table, "Later", row.Later)
		d.Add(document.Subheading(row.SystemID), table)
	}
	if len(d) > 0 {
		d.Say(document.Faint, "Descriptive, in bits. People may act differently while being watched is new. But the system and "+
			"the baselines also know less in a person's first week, so a gap does not show that they did.")
	}
	return d
}
