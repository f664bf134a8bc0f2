package report

import (
	"memaudit/storage"
	"memaudit/study/text/words"
)

// findLeaks counts an exchange once, though the name may stand both in a search's results and in the reply.
func (r *Report) findLeaks(source Source) {
	if source.Protocol.OwnNames == nil {
		return
	}
	leaked, counts := map[string]bool{}, map[string]int{}
	for _, run := range source.Runs {
		before := len(leaked)
		for _, call := range source.LayerCalls[run.ID] {
			if call.Call == storage.CallSearch && call.Leak {
				leaked[run.ID+"/"+call.Item] = true
			}
		}
		for i := range run.Steps {
			if source.Replies[run.ID].at(i).leak {
				leaked[run.CellID(&run.Steps[i])] = true
			}
		}
		counts[run.Product.ID] += len(leaked) - before
	}
	for i := range r.Products {
		r.Products[i].Leaks = new(counts[r.Products[i].ID])
	}
	for i := range r.Cells {
		r.Cells[i].Leak = leaked[r.Cells[i].ID]
	}
}

// Leaked reports whether another account's name appeared.
func (p *Product) Leaked() bool { return p.Leaks != nil && *p.Leaks > 0 }

// LeakCautions has a sentence for each product that leaked between accounts.
func (r *Report) LeakCautions() (s Sentences) {
	for _, p := range r.Products {
		if p.Leaked() {
			s.Say("A leak: in %s with %s, a name appeared that only another account had told.", words.Count(*p.Leaks, "exchange"), p.Name)
		}
	}
	return s
}
