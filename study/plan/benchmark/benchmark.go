// Package benchmark makes batteries from LoCoMo and LongMemEval files.
package benchmark

import (
	"io"
	"path/filepath"

	"memaudit/study/input"
	"memaudit/study/plan"
	"memaudit/study/refuse"
)

// Options choose the part of a benchmark that becomes the battery.
type Options struct {
	// Sample is a LoCoMo sample_id, or LongMemEval question ids with commas.
	// Empty means the first conversation, or the first five items.
	Sample string
	// Probes is the most to keep, spread over the categories; 0 keeps all.
	Probes int
	// AllTurns seeds every turn, and not only those that the probes need.
	AllTurns bool
	Encoding input.Encoding
}

// Convert decodes a benchmark file no further than it must. The warnings say
// what does not fit a battery.
func Convert(path string, o Options) (battery *plan.Battery, warnings []string, err error) {
	file, err := input.OpenFile(path, o.Encoding)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	if err := file.CheckText(); err != nil {
		return nil, nil, err
	}
	return convert(path, file.Text(nil), o)
}

func convert(name string, r io.Reader, o Options) (*plan.Battery, []string, error) {
	if o.Probes < 0 {
		return nil, nil, refuse.Because("the number of probes is %d", o.Probes).Hint("give a positive number, or 0 for all")
	}
	entries, err := readEntries(name, r, o.Sample)
	if err != nil {
		return nil, nil, err
	}
	var m *material
	if entries[0].format() == locomo {
		m, err = fromLoCoMo(entries[0].locomoSample)
	} else {
		m = fromLongMemEval(entries)
	}
	if err != nil {
		return nil, nil, err
	}
	battery, err := m.battery(o)
	if err != nil {
		return nil, nil, err
	}
	return battery, m.notes.warnings(), nil
}

// usualProbes is about as many as a built-in battery has.
const usualProbes = 33

// Own holds no battery, or the one that a user's file gives.
type Own struct {
	Batteries []plan.Battery
	Warnings  []string
}

// ReadOwn takes a battery's file as it is, and converts a benchmark's in the usual way. An empty path gives nothing.
func ReadOwn(path string) (Own, error) {
	switch {
	case path == "":
		return Own{}, nil
	case filepath.Ext(path) != ".json":
		return Own{Batteries: []plan.Battery{plan.UseFile(path)}}, nil
	}
	battery, warnings, err := Convert(path, Options{Probes: usualProbes})
	if err != nil {
		return Own{}, err
	}
	return Own{[]plan.Battery{*battery}, warnings}, nil
}
