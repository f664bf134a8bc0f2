package experiments

import (
	"fmt"

	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// costAnswer gives the declared costs, then the measured ones.
func (x *Experiments) costAnswer() document.Document {
	d := x.efficiencyAnswer()
	if len(x.Measured) == 0 {
		return d
	}
	tokens := func(n int) string {
		if n == 0 {
			return "not counted"
		}
		return words.Number(n)
	}
	table := document.NewTable("Arm", ">Requests", ">Tokens in", ">Tokens out", ">Seconds")
	for _, cost := range x.Measured {
		seconds := fmt.Sprintf("%.1f", float64(cost.Milliseconds)/1000)
		table.Row(cost.SystemID, words.Number(cost.Requests), tokens(cost.PromptTokens), tokens(cost.CompletionTokens), seconds)
	}
	d.Add(document.Subheading("Measured, over all requests"), table)
	return d
}
