// Package demo builds a simulated study in mid-course, through the same
// operations as a real one.
package demo

import (
	"errors"
	"path/filepath"

	"memaudit/storage/scratch"
	"memaudit/study"
	"memaudit/study/plan"
)

// DefaultPath is where the demo goes unless the user names a file.
const DefaultPath = "demo" + study.Extension

const planYAML = `
title: Simulated audit
timezone: UTC
seed: 20270101
personas: 3
reviewers: [reviewer-a, reviewer-b]
adjudicator: adjudicator
sponsor: none
reader: {kind: command, command: [simulated-reader]}
products:
  - {id: quillby, name: Quillby, plan: Plus, model: undisclosed, memory: default settings, channels: [text, voice, image], chats: fresh}
  - {id: marrowlight, name: Marrowlight, plan: Pro, model: undisclosed, memory: default settings, channels: [text, voice], chats: fresh}
  - {id: pebblewick, name: Pebblewick, plan: Free, model: undisclosed, memory: default settings, channels: [text], chats: single}
  - {id: larderwick, name: Larderwick, plan: own build, model: none, layer: {kind: command, command: [simulated-store]}}
  - {id: tindrel, name: Tindrel, plan: Free, model: undisclosed, memory: default settings, channels: [text], chats: fresh}
forecasting:
  task_types: [builtin:recurring_commitment, builtin:canary]
  systems:
    - {id: holidays-plus-routine, model: simulated, tier: L0, product: marrowlight, arms: {stranger: true}}
    - {id: overconfident, model: simulated, tier: L2, self_report: true}
    - {id: base-rates, model: simulated, tier: L0, memory: off, history: zero}
    - id: assistant
      model: dynamic
      tier: L3
      self_report: true
      product: quillby
      costs: {joules: 9000, worn_hours: 700, valid_capture_hours: 640, captured_bytes: 8000000, manual_activations: 60, stored_bytes: 410000}
      privacy: {raw_audio_hours: 310, images: 5200, bystander_exposure: high, retention_days: 90, processing: cloud}
      arms:
        stranger: true
        memory: true
        self_report: true
        tiers: [L1, L2]
        history: [zero, short, shuffled]
        withhold: [plans, mood, smalltalk, holidays]
        dropped: [0.5]
        misassigned: [0.5]
        declare:
          - {arm: L1, costs: {joules: 200, worn_hours: 0, valid_capture_hours: 0, captured_bytes: 90000, manual_activations: 0, stored_bytes: 60000}}
          - arm: L2
            costs: {joules: 4000, worn_hours: 350, valid_capture_hours: 310, captured_bytes: 2000000, manual_activations: 60, stored_bytes: 150000}
            privacy: {raw_audio_hours: 310, images: 0, bystander_exposure: medium, retention_days: 90, processing: cloud}
    - {id: cautious, model: cautious, tier: L3, self_report: true, stranger: assistant, arms: {tiers: [L2]}}
  primary: [assistant, assistant.memory-off]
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
	workshop, err := scratch.Folder("", "memaudit-demo-")
	if err != nil {
		return err
	}
	defer func() { _ = scratch.Remove(workshop) }()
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
