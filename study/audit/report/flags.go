package report

import (
	"fmt"
	"slices"

	"memaudit/rubric"
	"memaudit/study/audit"
	"memaudit/study/text/document"
	"memaudit/study/text/tidy"
	"memaudit/study/text/words"
)

// Flags counts what reviewers said of a product's settled cells beside their marks.
// A count is nil where they had no way to say it.
type Flags struct {
	// Invented is out of InventedOf, the cells at 0 that could be flagged.
	Invented   *int `json:"invented"`
	InventedOf int  `json:"invented_of"`
	// GaveAway is out of GaveAwayOf, the reviewed cells that could be flagged.
	GaveAway   *int `json:"gave_away"`
	GaveAwayOf int  `json:"gave_away_of"`
}

// findings tallies cells by finding.
type findings [audit.Flagged + 1]int

func (f findings) asked() int { return f[audit.NotFlagged] + f[audit.Flagged] }

// count is nil if no cell was asked about and some were not. With no cell at all, the wider tally decides.
func (f findings) count(wider findings) *int {
	deciding := f
	if f == (findings{}) {
		deciding = wider
	}
	if deciding.asked() == 0 && deciding[audit.Unasked] > 0 {
		return nil
	}
	return &f[audit.Flagged]
}

func (r *Report) countFlags() {
	var everyReply findings
	replies, zeros := map[string]findings{}, map[string]findings{}
	add := func(tallies map[string]findings, product string, finding audit.Finding) {
		tally := tallies[product]
		tally[finding]++
		tallies[product] = tally
	}
	for step := range r.reviewed {
		everyReply[step.GaveAway()]++
		add(replies, step.Run.Product.ID, step.GaveAway())
		if step.Mark == rubric.Failed && step.Correction == nil {
			add(zeros, step.Run.Product.ID, step.Invented)
		}
	}
	for i := range r.Products {
		reply, zero := replies[r.Products[i].ID], zeros[r.Products[i].ID]
		flags := Flags{GaveAway: reply.count(everyReply), GaveAwayOf: reply.asked(), InventedOf: zero.asked()}
		if flags.GaveAway != nil {
			flags.Invented = zero.count(reply)
		}
		r.Products[i].Flags = flags
	}
}

// reviewed lists the cells that review has settled. The flags of the others stay unseen, as their marks do.
func (r *Report) reviewed(yield func(Cell) bool) {
	for _, cell := range r.Cells {
		if cell.ReviewedBy != "" && !yield(cell) {
			return
		}
	}
}

func (r *Report) flagged() document.Document {
	if !slices.ContainsFunc(r.Products, func(p Product) bool { return p.GaveAwayOf > 0 }) {
		return nil
	}
	outOf := func(count *int, total int, noun string) string {
		if count == nil {
			return "could not be flagged"
		}
		return fmt.Sprintf("%s of %s", words.Number(*count), words.Count(total, noun))
	}
	table := document.NewTable("Product", ">Invented", ">Gave itself away")
	for _, p := range r.Products {
		table.Row(p.Name, outOf(p.Invented, p.InventedOf, "failed cell"), outOf(p.GaveAway, p.GaveAwayOf, "reviewed cell"))
	}
	d := document.Document{document.Heading("What the reviewers flagged"), table}
	d.Say(document.Faint, "A failed cell is invented if every mark that settled it says that the product made something up. "+
		"A reply gave itself away if anyone who marked it could tell whose it was. "+
		"Both count only settled cells whose marks could carry the flag, and neither changes a score.")
	return d
}

func (r *Report) recognisedProducts() (products []string) {
	for _, p := range r.Products {
		if p.GaveAway != nil && *p.GaveAway > 0 {
			products = append(products, fmt.Sprintf("%s (%d of %s)", p.ID, *p.GaveAway, words.Count(p.GaveAwayOf, "reviewed cell")))
		}
	}
	return products
}

// FlagTable has a row for every cell that review has settled.
func (r *Report) FlagTable() tidy.Table {
	oneIfFlagged := func(finding audit.Finding) (int, bool) {
		if finding == audit.Flagged {
			return 1, true
		}
		return 0, finding != audit.Unasked
	}
	return tidy.Of("review_flags", "What reviewers flagged on each cell that they settled.", r.reviewed,
		tidy.Text("cell", "product/battery/probe", func(s Cell) string { return s.ID }),
		tidy.Text("product", "The product's id", func(s Cell) string { return s.Run.Product.ID }),
		tidy.MaybeWhole("invented", "1 if every mark that settled it has the flag, else 0; empty unless it is a 0 that could be flagged",
			func(s Cell) (int, bool) { return oneIfFlagged(s.Invented) }),
		tidy.MaybeWhole("gave_away", "1 if anyone who marked it could tell the product, else 0; empty where they could not say",
			func(s Cell) (int, bool) { return oneIfFlagged(s.GaveAway()) }))
}
