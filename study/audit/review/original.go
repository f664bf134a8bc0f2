package review

import (
	"memaudit/study"
	"memaudit/study/plan"
)

// Original is what a mark is about, before masking. It never reaches a reviewer.
type Original struct {
	Prompt   string
	Response string
	Probe    *plan.Probe
	Facts    []string
}

// OriginalOf gives the texts behind a code.
func OriginalOf(v *study.View, code string) (Original, error) {
	cell, err := findCell(v.Reader, v.Run, code)
	if err != nil {
		return Original{}, err
	}
	response, err := v.Response(cell.Run.ID, cell.Step.ID)
	if err != nil {
		return Original{}, err
	}
	return Original{response.Prompt, response.Text(), cell.Step.Probe, cell.Run.Script.Behind(cell.Step.Item)}, nil
}
