package main

import (
	"memaudit/study"
	"memaudit/study/live"
	"memaudit/study/table"
)

type forecastManifestCmd struct {
	File string `arg:"" help:"Manifests: participant_id, evidence_tier, evidence_start_time, evidence_end_time, modalities, synthetic."`
	tableFlags
}

func (c forecastManifestCmd) Run(g *globals) error {
	return c.load(g, func(s *study.Study, o table.Options) (live.Receipt, error) { return live.AddManifests(s, c.File, o) })
}
