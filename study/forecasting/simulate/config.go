// Package simulate writes made-up cohorts as files, and measures how often the
// scoring gives their forecasters the right verdict.
package simulate

import (
	"memaudit/fixtures/cohort"
	"memaudit/study/refuse"
)

// Config sets a cohort. Unlike the generator's, its zeros mean zero.
type Config cohort.Config

// Defaults are the size and signal at which the scoring is required to work.
func Defaults() Config {
	return Config{
		Seed:    1,
		Targets: cohort.DefaultTargets,
		Days:    cohort.DefaultDays,
		Start:   cohort.DefaultStart,
		Signal:  cohort.DefaultSignal,
	}
}

const (
	// A cohort is held in memory, one for each core.
	maxTargetDays = 500_000
	maxDays       = 3650
	maxCohorts    = 100_000
	// Beyond this, the planted factors no longer give about the bits asked for.
	maxSignal = 0.3
)

func (c Config) check() error {
	switch {
	case c.Targets < 1:
		return refuse.Because("a cohort cannot have %d targets", c.Targets).Of(refuse.CommandLine).Hint("give --targets 1 or more")
	case c.Days < 1 || c.Days > maxDays:
		return refuse.Because("a cohort cannot last %d days", c.Days).Of(refuse.CommandLine).Hint("give --days from 1 to %d", maxDays)
	case c.Targets > maxTargetDays/c.Days:
		return refuse.Because("%d targets for %d days is too large a cohort", c.Targets, c.Days).
			Hint("keep targets × days within %d", maxTargetDays)
	case !(c.Signal >= 0 && c.Signal <= maxSignal):
		return refuse.Because("a signal of %g bits cannot be planted", c.Signal).Of(refuse.CommandLine).
			Hint("give --signal from 0 to %g", maxSignal)
	case c.Start.Year() < 1970 || c.Start.Year() > 9000:
		return refuse.Because("a cohort cannot start in the year %d", c.Start.Year()).Of(refuse.CommandLine).
			Hint("give a --start from 1970 to 9000")
	}
	return nil
}

// generate makes the cohort whose seed is n after the config's.
func (c Config) generate(n int) *cohort.Cohort {
	if c.Signal == 0 {
		c.Signal = cohort.NoSignal
	}
	c.Seed += uint64(n)
	return cohort.Generate(cohort.Config(c))
}
