package sources

import "time"

// Offer gives the occurrences that start in the window.
func (c *Calendar) Offer(now, until time.Time) (offer Offer) {
	for _, o := range c.Between(now, until) {
		if o.Start.After(now) {
			offer.Candidates = append(offer.Candidates, Candidate{
				Item: o.Series, Title: o.Title, Planned: o.Planned, Repeats: !o.Planned.IsZero(), Start: o.Start, End: o.End,
			})
		}
	}
	return offer
}

// Find says what became of each occurrence.
func (c *Calendar) Find(due []Asked, _ bool) (found []Finding) {
	for _, asked := range due {
		fate, _ := c.Fate(Occurrence{Series: asked.Item, Planned: asked.Planned, Start: asked.Start, End: asked.End})
		found = append(found, Finding{Answer: fate, Method: "calendar"})
	}
	return found
}
