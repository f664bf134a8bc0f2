package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"memaudit/storage"
	"memaudit/study/audit"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// Replacement is a mended copy of a reply.
type Replacement struct {
	Run   string     `json:"run"`
	Item  string     `json:"item"`
	Cause audit.Slip `json:"cause"`
	Why   string     `json:"why"`
	By    string     `json:"by"`
	At    time.Time  `json:"at"`
	// AfterMarks is set if a reviewer had marked the cell by then.
	AfterMarks bool `json:"after_marks"`
}

func listReplacements(rows []storage.Replacement) []Replacement {
	list := []Replacement{}
	for _, row := range rows {
		list = append(list, Replacement{row.Run, row.Item, audit.Slip(row.Cause), row.Why, row.Actor, row.At, row.AfterMarks})
	}
	return list
}

// setAside reports whether a replacement has voided a correction.
func setAside(c storage.Correction, runs []*audit.Run) bool {
	return slices.ContainsFunc(runs, func(run *audit.Run) bool { return run.ID == c.Run && run.SetAside(c.Item, c.Op) })
}

// replacementsByProduct reads as in "alpha (2, of which 1 after marks)".
func (r *Report) replacementsByProduct() (counts []string) {
	all, afterMarks := map[string]int{}, map[string]int{}
	for _, replacement := range r.Replacements {
		product, _, _ := strings.Cut(replacement.Run, "/")
		all[product]++
		if replacement.AfterMarks {
			afterMarks[product]++
		}
	}
	for _, count := range Counts(all) {
		marked := ""
		if n := afterMarks[count.Name]; n > 0 {
			marked = fmt.Sprintf(", of which %d after marks", n)
		}
		counts = append(counts, fmt.Sprintf("%s (%d%s)", count.Name, count.Count, marked))
	}
	return counts
}

func (r *Report) replacementTable() *document.Table {
	table := document.NewTable("Item", "Cause", "When, by whom", "Why")
	for _, replacement := range r.Replacements {
		cause := words.Spaced(replacement.Cause)
		if replacement.AfterMarks {
			cause += ", after marks"
		}
		table.Row(replacement.Run+"/"+replacement.Item, cause, r.time(replacement.At)+", "+replacement.By, replacement.Why)
	}
	return table
}
