package plan

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/gowebpki/jcs"
)

// parseStored reads a bundle's plan.json, even reformatted or edited. It gives nil for
// any other text, which is then read as YAML, with its messages by line.
func parseStored(data []byte) *Plan {
	p := new(Plan)
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if decoder.Decode(p) != nil {
		return nil
	}
	given, err := jcs.Transform(data) // It refuses a key that is given twice.
	if err != nil {
		return nil
	}
	canonical, err := p.Canonical()
	if err != nil || !bytes.Equal(given, canonical) && !p.hasStoredKeys() {
		return nil
	}
	return p
}

// hasStoredKeys reports whether the plan holds what only the program writes.
func (p *Plan) hasStoredKeys() bool {
	if slices.ContainsFunc(p.Batteries, func(b Battery) bool { return b.Builtin }) {
		return true
	}
	f := p.Forecasting
	return f != nil && (len(f.Declared()) < len(f.Systems) || slices.ContainsFunc(f.TaskTypes, func(t TaskType) bool { return t.Builtin }))
}
