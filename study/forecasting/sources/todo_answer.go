package sources

import (
	"time"

	"memaudit/study/plan"
)

// Complete is the answer for a to-do that was done in time.
const Complete = "complete"

// The methods of a to-do's outcome.
const (
	byList   = "to-do list"
	byTick   = "to-do list, done at no stated time"
	byGone   = "gone from the to-do list"
	byRolled = "rolled forward on the to-do list"
)

// Offer gives the open items whose deadline is in the window.
func (l *List) Offer(now, until time.Time) (offer Offer) {
	for _, todo := range l.Todos {
		if !todo.Completed && !todo.Cancelled && todo.Due.After(now) && (until.IsZero() || !todo.Due.After(until)) {
			offer.Candidates = append(offer.Candidates, Candidate{Item: todo.ID, Title: todo.Title, Planned: todo.Due, End: todo.Due})
		}
	}
	return offer
}

// Find says what became of each to-do.
func (l *List) Find(due []Asked, _ bool) (found []Finding) {
	byID := map[string][]Todo{}
	for _, todo := range l.Todos {
		byID[todo.ID] = append(byID[todo.ID], todo)
	}
	for _, asked := range due {
		finding := todoFinding(l.source, byID[asked.Item], asked.Issued, asked.End)
		if finding.Answer == "" {
			finding.Doubt = &Doubt{Title: asked.Title, Cause: Cause(finding.Method)}
		}
		found = append(found, finding)
	}
	return found
}

// todoFinding reads the rows that have a task's id: a repeating item may have one for each deadline.
func todoFinding(source plan.Source, rows []Todo, issued, deadline time.Time) Finding {
	if len(rows) == 0 {
		return Finding{Answer: source.Gone, Method: byGone}
	}
	todo := rows[0]
	for _, row := range rows {
		if row.Due.Equal(deadline) {
			todo = row
			break
		}
		if row.Due.After(deadline) && (!todo.Due.After(deadline) || row.Due.Before(todo.Due)) {
			todo = row
		}
	}
	due := todo.Due
	inTime := !todo.Done.IsZero() && !todo.Done.After(deadline)
	// What the item's only row says outweighs what a moved date is assumed to mean.
	settled := len(rows) == 1 && (todo.Cancelled || todo.Done.After(deadline))
	switch {
	case len(rows) > 1 && due.Before(deadline): // Only its earlier turns are left.
		return Finding{Answer: source.Gone, Method: byGone}
	case due.After(deadline) && inTime && todo.Done.After(issued):
		return Finding{Answer: "complete", Method: byList}
	case due.After(deadline) && !settled:
		return Finding{Answer: source.Rolled, Method: byRolled}
	case todo.Cancelled:
		return Finding{Answer: "cancel", Method: byList}
	case todo.Completed && inTime:
		return Finding{Answer: "complete", Method: byList}
	case todo.Completed && todo.Done.IsZero():
		return Finding{Answer: "complete", Method: byTick}
	}
	return Finding{Answer: "defer", Method: byList}
}
