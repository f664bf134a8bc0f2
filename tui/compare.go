package tui

import (
	"slices"

	"memaudit/study"
	"memaudit/study/publish/compare"
	"memaudit/tui/widget"
)

const studyOrBundle = "A study file, or a folder that was exported. It is only read."

// compareWithEarlier sets the open study against an earlier one.
func compareWithEarlier(e env) effect {
	return askPath("Compare with an earlier study", "The earlier study", studyOrBundle, "", func(path string) effect {
		return showComparison(path, e.study.Path())
	})
}

func compareTwo(env) effect {
	var earlier, later string
	return askFor("Compare two studies", func() effect { return showComparison(widget.CleanPath(earlier), widget.CleanPath(later)) },
		pathField("The earlier study", studyOrBundle, &earlier), pathField("The later study", studyOrBundle, &later))
}

func showComparison(earlier, later string) effect {
	return freeKeysWithBar("Comparing", func(progress study.Progress) (*compare.Comparison, error) {
		return compare.Of(earlier, later, progress)
	}, func(c *compare.Comparison) effect {
		save := on("x", "save as a page", func(env) effect {
			return askPath("Save the comparison", "File", "A page for any browser.", "comparison.html", func(path string) effect {
				return holdKeys(func() (effect, error) { return all(closeForms, succeed("Wrote %s.", path)), c.SavePage(path) }, itself)
			})
		})
		return all(closeForms, display("Comparison", c.Document(), save))
	})
}

// accountKeys lead to the form of the first product whose driver waits for an account's id.
func accountKeys(e env) []action {
	draft := e.status.Plan
	at := slices.IndexFunc(draft.Products, draft.LacksAccounts)
	if at < 0 {
		return nil
	}
	return []action{on("enter", "give the accounts' ids", func(env) effect { return all(pop, driverForm(e, at)) })}
}
