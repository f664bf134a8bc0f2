package main

import (
	"cmp"

	"memaudit/study"
	"memaudit/study/audit/review"
	"memaudit/study/audit/review/packet"
	"memaudit/study/text/caution"
	"memaudit/study/text/safetext"
)

// reviewing runs a command on a reviewer's work: a packet, if -s names one, else the study.
func (g *globals) reviewing(work func(r review.Work, footing caution.Footing) error) error {
	path := g.Study
	if packets := packet.InFolder("."); path == "" && len(packets) == 1 && len(study.InFolder(".")) == 0 {
		path = packets[0]
	}
	if !packet.Is(path) {
		return g.with(func(s *study.Study) error { return work(review.InStudy{Study: s}, s.Footing()) })
	}
	p, err := packet.Open(path)
	if err != nil {
		return err
	}
	return work(p, caution.Footing{Rehearsal: p.Rehearsal})
}

type reviewPackCmd struct {
	File     string `arg:"" optional:"" help:"A new file. A name that ends in .xlsx makes a workbook; the default is NAME.packet."`
	Reviewer string `placeholder:"NAME" help:"Whose queue; else that of --as."`
}

func (c reviewPackCmd) Run(g *globals) error {
	return g.with(func(s *study.Study) error {
		reviewer := cmp.Or(c.Reviewer, s.Actor())
		packed, err := packet.Pack(s, reviewer, cmp.Or(c.File, safetext.FileName(reviewer)+packet.Extension))
		return conclude(g, packed, err)
	})
}

type reviewMergeCmd struct {
	File string `arg:"" help:"The packet, workbook or CSV file that the reviewer sent back."`
}

func (c reviewMergeCmd) Run(g *globals) error {
	return g.with(func(s *study.Study) error {
		merged, err := packet.Merge(s, c.File, g.Encoding)
		return conclude(g, merged, err, merged.Warnings...)
	})
}
