package benchmark

import (
	"path/filepath"

	"memaudit/study/plan"
)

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
