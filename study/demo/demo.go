// Package demo builds a simulated study in mid-course, through the same
// operations as a real one.
package demo

import (
	"errors"
	"os"
	"path/filepath"

	"memaudit/study"
	"memaudit/study/plan"
)

// DefaultPath is where the demo goes unless the user names a file.
const DefaultPath = "demo" + study.Extension

const planYAML = `
title: Simulated companion audit
timezone: UTC
seed: 20270101
reviewers: [reviewer-a, reviewer-b]
adjudicator: adjudicator
sponsor: none
products:
  - {id: quillby, name: Quillby, plan: Plus, model: undisclosed, memory: default settings, channels: [text, voice, image]}
  - {id: marrowlight, name: Marrowlight, plan: Pro, model: undisclosed, memory: default settings, channels: [text, voice]}
  - {id: pebblewick, name: Pebblewick, plan: Free, model: undisclosed, memory: default settings, channels: [text]}
  - {id: tindrel, name: Tindrel, plan: Free, model: undisclosed, memory: default settings, channels: [text]}
forecasting:
  task_types: [builtin:recurring_commitment, builtin:canary]
  systems:
    - {id: reads-person, model: simulated, tier: L2, product: quillby}
    - {id: holidays-plus-routine, model: simulated, tier: L0, product: marrowlight}
    - {id: routine-replay, model: simulated, tier: L0, memory: off}
    - {id: overconfident, model: simulated, tier: L2}
    - {id: base-rates, model: simulated, tier: L0, memory: off, history: zero}
  primary: [reads-person, routine-replay]
exclusions: [{name: Fennowl, why: No account could be opened}]
`

// Build writes the demo study. It never overwrites.
func Build(path string) (err error) {
	if err := study.CheckUnused(path); err != nil {
		return err
	}
	draft, err := plan.Parse("the demo's plan", []byte(planYAML), "", nil)
	if err != nil {
		return err
	}
	workshop, err := os.MkdirTemp("", "memaudit-demo-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(workshop) }()
	unfinished := filepath.Join(workshop, DefaultPath)
	if err := study.Create(unfinished, study.Options{Plan: draft, Actor: coordinator, Simulated: true}); err != nil {
		return err
	}
	s, err := study.Open(unfinished)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	s = s.As(coordinator)
	if _, err := s.Lock(false); err != nil {
		return err
	}
	if err := play(s, workshop); err != nil {
		return err
	}
	return s.Backup(path)
}

// Ensure builds the demo at its default path, unless it is there from an earlier visit.
func Ensure() error {
	if earlier, err := study.Open(DefaultPath); err == nil {
		simulated := earlier.Simulated()
		if err := earlier.Close(); err != nil || simulated {
			return err
		}
	}
	return Build(DefaultPath)
}
