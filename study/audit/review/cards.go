package review

import (
	"memaudit/study"
	"memaudit/study/audit"
)

// Cards gives some captured cells of a run as a reviewer first sees them.
func Cards(v *study.View, run *audit.Run, steps []*audit.Step) ([]*Blinded, error) {
	before, err := histories(v, run, "")
	if err != nil {
		return nil, err
	}
	cards := make([]*Blinded, len(steps))
	for i, step := range steps {
		cards[i], err = blind(v, study.Place{Run: run, Step: step}, audit.FirstRound)
		if err != nil {
			return nil, err
		}
		cards[i].History = before[step.ID]
	}
	return cards, nil
}
