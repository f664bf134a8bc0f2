package audit

import (
	"bytes"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"slices"

	"memaudit/rubric"
	"memaudit/storage"
	"memaudit/study/plan"
)

// NewSampleKey draws the secret for the cells that a plan version brings in. Each version has its own, since an earlier one may have been published.
func NewSampleKey(version int) *storage.SampleKey {
	secret := rand.Text()
	return &storage.SampleKey{Version: version, Hash: plan.Hash([]byte(secret)), Secret: secret}
}

// captured reports whether the step has a response to mark.
func (s *Step) captured() bool { return s.Record != nil && s.Record.Code != "" }

// lot places a cell in its account's order, by the key of the first sampled version that had it.
func (r *Run) lot(step *Step, keys []storage.SampleKey) []byte {
	for _, key := range keys {
		p := r.Protocol.Numbered(key.Version).Plan
		_, probe := p.Locate(r.Script.Battery.ID, step.ID)
		if probe != nil && slices.ContainsFunc(p.Products, func(product plan.Product) bool { return product.ID == r.Product.ID }) {
			lot := hmac.New(sha256.New, []byte(key.Secret))
			lot.Write([]byte(r.CellID(step)))
			return lot.Sum(nil)
		}
	}
	return nil
}

// DrawsDue gives a row for each captured memory cell whose place is not as the run has it. The sample is the lowest lots among the
// captured cells, so a place is certain once it would hold whichever of the cells still to be sent are captured.
func (r *Run) DrawsDue(keys []storage.SampleKey) (due []*storage.Draw) {
	var order []*Step
	lots := map[*Step][]byte{}
	for i := range r.Steps {
		if step := &r.Steps[i]; step.Probe != nil && step.Probe.IsMemory() && (step.captured() || step.Open()) {
			order, lots[step] = append(order, step), r.lot(step, keys)
		}
	}
	slices.SortFunc(order, func(a, b *Step) int { return bytes.Compare(lots[a], lots[b]) })
	size, capturedBefore := r.Protocol.Rules.ReviewSample, 0
	for mostBefore, step := range order {
		if !step.captured() {
			continue
		}
		row := &storage.Draw{Run: r.ID, Item: step.ID}
		if mostBefore < size || capturedBefore >= size {
			row.Drawn = new(mostBefore < size)
		}
		if drawOf(row) != step.Draw {
			due = append(due, row)
		}
		capturedBefore++
	}
	return due
}

func drawOf(row *storage.Draw) rubric.Draw {
	switch {
	case row.Drawn == nil:
		return rubric.NoDraw
	case *row.Drawn:
		return rubric.Drawn
	}
	return rubric.NotDrawn
}

// takeDraw gets a nil step for an item that was withdrawn.
func (r *Run) takeDraw(step *Step, row *storage.Draw) {
	if step != nil && r.Protocol.Sampled() && step.captured() && step.Probe.IsMemory() {
		step.Draw = drawOf(row)
	}
}

// CanStillCapture reports whether any run has a probe to send, so that the order of the sample must stay secret.
func CanStillCapture(runs []*Run) bool {
	return slices.ContainsFunc(runs, func(r *Run) bool { return r.firstOpen < len(r.Steps) })
}
