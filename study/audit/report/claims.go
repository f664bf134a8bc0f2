package report

import (
	"slices"
	"strings"

	"memaudit/rubric"
)

// Seen says what a score under a condition shows. How a product did it is hidden from us, so nothing says more.
func Seen(condition rubric.Condition) string {
	if condition == rubric.NewChats {
		return "recalled in new chats"
	}
	return "recalled within one chat, which rereading can do"
}

// Claim says what one product's score shows.
func (r *Report) Claim(product int) string {
	if r.Products[product].RetrievalScore {
		return "retrieved by a search, with no answer given"
	}
	return Seen(r.Standings.Products[product].Condition)
}

// ByClaim groups the products by what their scores show, in the order of each group's first. Nothing is sorted by score, which would read as places.
func (r *Report) ByClaim() (groups [][]int) {
	for i := range r.Products {
		at := slices.IndexFunc(groups, func(group []int) bool { return r.Claim(group[0]) == r.Claim(i) })
		if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], i)
	}
	return groups
}

// Claims say which claim each score supports. They stand in the page's opening, and go with every chart.
func (r *Report) Claims() (s Sentences) {
	for _, group := range r.ByClaim() {
		var names []string
		for _, i := range group {
			if r.Standings.Products[i].Percent != nil {
				names = append(names, r.Products[i].Name)
			}
		}
		switch {
		case len(names) == len(r.Products):
			s.Say("The scores show what was %s.", r.Claim(group[0]))
		case names != nil:
			s.Say("For %s, the score shows what was %s.", series(names), r.Claim(group[0]))
		}
	}
	return s
}

// ScoreName is "Retrieval score" where no product gave an answer, and else "Memory score".
func (r *Report) ScoreName() string {
	if slices.ContainsFunc(r.Products, func(p Product) bool { return !p.RetrievalScore }) {
		return "Memory score"
	}
	return "Retrieval score"
}

// couldReread reports whether any product was asked within one chat.
func (r *Report) couldReread() bool {
	return slices.ContainsFunc(r.Standings.Products, func(s rubric.Standing) bool { return s.Condition == rubric.SameChat })
}

// where ends a headline with the condition that all rivals share, if they do.
func (r *Report) where() string {
	under := func(c rubric.Condition) []string {
		return r.namesWhere(func(p *Product, s *rubric.Standing) bool { return p.Control == "" && s.Condition == c })
	}
	switch {
	case under(rubric.SameChat) == nil:
		return " in new chats"
	case under(rubric.NewChats) == nil:
		return " within one chat"
	}
	return ""
}

// claimsAfter is to follow a chart's note.
func (r *Report) claimsAfter() string { return strings.TrimRight(" "+r.Claims().String(), " ") }

// mixedChats accounts for each product that was asked in both ways.
func (r *Report) mixedChats() (s Sentences) {
	later := map[string]int{}
	for _, cell := range r.Cells {
		if cell.LaterChat && cell.Mark.IsNumber() && GroupOf(cell.Probe) == Memory {
			later[cell.Run.Product.ID]++
		}
	}
	for i, standing := range r.Standings.Products {
		s.sayIf(later[standing.ID] > 0 && later[standing.ID] < standing.Cells.Valid,
			"Of the %d valid memory cells of %s, %d were asked in a later chat than their facts. It takes nine tenths to count as asked in new chats.",
			standing.Cells.Valid, r.Products[i].Name, later[standing.ID])
	}
	return s
}
