package main

import (
	"memaudit/study"
	"memaudit/study/forecasting/proof"
	"memaudit/study/witness"
)

type witnessCmd struct {
	Request witnessRequestCmd `cmd:"" help:"Write a timestamp request for the ledger's head." example:"witness request head.tsq"`
	Attach  witnessAttachCmd  `cmd:"" help:"Check an authority's reply, and keep it." example:"witness attach head.tsr --roots authority.pem"`
	Send    witnessSendCmd    `cmd:"" help:"Get a timestamp from an address that you give." example:"witness send https://tsa.example.org --roots authority.pem"`
	List    witnessListCmd    `cmd:"" help:"List the timestamps." example:"witness list"`
	Prove   witnessProveCmd   `cmd:"" help:"Prove one forecast's seal without showing the others." example:"witness prove t-0412 with-memory proof.json"`
}

type witnessRequestCmd struct {
	File string `arg:"" help:"A new file, for the authority."`
}

func (c witnessRequestCmd) Run(g *globals, s *study.Study) error {
	head, err := witness.Request(s, c.File)
	return done(g, head, err, "Wrote a request for entry %d to %s. Send it to a timestamp authority, then attach the reply.",
		head.Seq, c.File)
}

type rootsFlag struct {
	Roots string `required:"" placeholder:"PEM" help:"The authority's root certificates, which you have chosen to trust."`
}

type witnessAttachCmd struct {
	File string `arg:"" help:"The authority's reply."`
	rootsFlag
}

func (c witnessAttachCmd) Run(g *globals, s *study.Study) error {
	attached, err := witness.Attach(s, c.File, c.Roots)
	return conclude(g, attached, err)
}

type witnessSendCmd struct {
	URL string `arg:"" name:"url" help:"The authority's address. It is sent only a hash."`
	rootsFlag
}

func (c witnessSendCmd) Run(g *globals, s *study.Study) error {
	attached, err := witness.Send(s, c.URL, c.Roots)
	return conclude(g, attached, err)
}

type witnessListCmd struct{}

func (witnessListCmd) Run(g *globals, s *study.Study) error {
	witnessing, err := study.Query(s, witness.OfLock)
	if err != nil {
		return err
	}
	return show(g, witnessing, witnessing.Listing)
}

type witnessProveCmd struct {
	Task   string `arg:"" help:"The task_id."`
	System string `arg:"" help:"The system_id."`
	File   string `arg:"" help:"A new file, which memaudit verify checks."`
}

func (c witnessProveCmd) Run(g *globals, s *study.Study) error {
	err := proof.Write(s, c.Task, c.System, c.File)
	return stored(g, err, c.File, "Wrote the proof to %s.", c.File)
}
