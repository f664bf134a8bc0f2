package report

import (
	"unique"

	"memaudit/storage"
	"memaudit/study/plan"
)

// Replies hold what a report needs of each response, by run and then by item.
type Replies map[string]map[string]reply

type reply struct {
	words int
	// setup is what the response was recorded under. Thousands share one.
	setup unique.Handle[plan.Setup]
}

// Note takes a response in place of any earlier text of its item.
func (replies Replies) Note(response *storage.Response) {
	if replies[response.Run] == nil {
		replies[response.Run] = map[string]reply{}
	}
	setup := plan.Setup{Plan: response.ProductPlan, Model: response.Model, Memory: response.Memory}
	replies[response.Run][response.Item] = reply{CountWords(response.Text()), unique.Make(setup)}
}
