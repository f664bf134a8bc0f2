package gather

import (
	"slices"
	"strings"

	"memaudit/storage"
	"memaudit/study"
)

// Search finds the cells and facts whose prompt and response together hold every word of the query, in any letter case.
// A replaced response is no longer searched.
func Search(s *study.Study, query string) (map[string]bool, error) {
	wanted := strings.Fields(strings.ToLower(query))
	found := map[string]bool{}
	try := func(cell, text string) {
		text = strings.ToLower(text)
		if slices.ContainsFunc(wanted, func(word string) bool { return !strings.Contains(text, word) }) {
			delete(found, cell)
		} else {
			found[cell] = true
		}
	}
	return found, s.Read(func(v *study.View) error {
		runs, err := v.Runs()
		if err != nil {
			return err
		}
		for _, run := range runs {
			for i := range run.Steps {
				try(run.CellID(&run.Steps[i]), run.Steps[i].Say)
			}
		}
		return v.EachResponse(func(response *storage.Response) error {
			try(response.Run+"/"+response.Item, response.Prompt+"\n"+response.Text())
			return nil
		})
	})
}
