package plan

import (
	"cmp"
	"slices"
	"strings"

	"memaudit/rubric/forecast"
)

const strangerEnding = forecast.StrangerEnding

// IsStranger reports whether this is a stranger arm: it gets the same tasks, and evidence about other people only.
// It is a control, and has no row among the results.
func (s System) IsStranger() bool { return s.ArmOf != "" && s.ID == s.ArmOf+strangerEnding }

// strangerOwner is the system whose stranger arm a declared one is held against.
func (s System) strangerOwner() string {
	return cmp.Or(strings.TrimSuffix(s.Stranger, strangerEnding), s.ID)
}

func (f *Forecasting) needsStranger(s System) bool {
	named := slices.ContainsFunc(f.Systems, func(other System) bool { return other.Stranger != "" && other.strangerOwner() == s.ID })
	return s.Arms.Stranger || named || s.Driver != nil && s.Stranger == ""
}

// Parent gives the system that an arm was made from, and any other system itself.
func (f *Forecasting) Parent(s System) System {
	if at := slices.IndexFunc(f.Systems, func(parent System) bool { return parent.ID == s.ArmOf }); at >= 0 {
		return f.Systems[at]
	}
	return s
}

// StrangerOf gives the id of a system's or an arm's control. It is empty where the plan has none, and for a control itself.
func (f *Forecasting) StrangerOf(s System) string {
	id := f.Parent(s).strangerOwner() + strangerEnding
	if s.IsStranger() || !slices.ContainsFunc(f.Systems, func(arm System) bool { return arm.ID == id && arm.IsStranger() }) {
		return ""
	}
	return id
}

func (f *Forecasting) checkStranger(findings *Findings, s System) {
	if s.Stranger != "" && f.StrangerOf(s) == "" {
		findings.fail("system %s: stranger is %q, which is none of the systems; name the one whose stranger arm it is held against", s.ID, s.Stranger)
	}
	if s.IsStranger() && slices.Contains(f.Primary, s.ID) {
		findings.fail("primary: %s is a control, which every comparison is held against already; name another arm", s.ID)
	}
	if s.ArmOf == "" && strings.HasSuffix(s.ID, strangerEnding) {
		findings.fail("system %s: an id that ends in %s is a control's; rename it, or give its system `arms: {stranger: true}`", s.ID, strangerEnding)
	}
}
