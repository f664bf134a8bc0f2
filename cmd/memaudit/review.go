package main

import (
	"cmp"
	"fmt"
	"slices"

	"memaudit/study"
	"memaudit/study/audit/review"
	"memaudit/study/audit/review/packet"
	"memaudit/study/audit/review/practice"
	"memaudit/study/refuse"
	"memaudit/study/text/caution"
	"memaudit/study/text/document"
	"memaudit/study/text/safetext"
	"memaudit/study/text/words"
)

type reviewCmd struct {
	Next     reviewNextCmd     `cmd:"" help:"Show your next response to mark." example:"--as ana review next"`
	Score    reviewScoreCmd    `cmd:"" help:"Give a response its mark." example:"--as ana review score K7QM2XRD 2"`
	List     reviewListCmd     `cmd:"" help:"List your own marks, the newest first." example:"--as ana review list"`
	Show     reviewShowCmd     `cmd:"" help:"Read again a response that you marked." example:"--as ana review show K7QM2XRD"`
	Revise   reviewReviseCmd   `cmd:"" help:"Change a mark of yours: the last, unless you give a code." example:"--as ana review revise K7QM2XRD 1"`
	Flag     reviewFlagCmd     `cmd:"" help:"Say that a key looks wrong." example:"--as ana review flag K7QM2XRD --note 'The fact says Tuesday'"`
	Practice reviewPracticeCmd `cmd:"" help:"Try your marks on explained examples. It needs no study." example:"review practice 3 1"`
	Pack     reviewPackCmd     `cmd:"" help:"Put a reviewer's blinded queue in a file, for another machine." example:"--as ana review pack ana.xlsx"`
	Merge    reviewMergeCmd    `cmd:"" help:"Take in the marks of a file that came back." example:"review merge ana.xlsx"`
}

type reviewNextCmd struct {
	Skip []string `placeholder:"CODE" help:"Leave these cells until last."`
	toldFlag
}

type toldFlag struct {
	Told bool `help:"Also show everything that the persona had told by then."`
}

func (f toldFlag) card(title string, cell *review.Blinded) document.Document {
	d := slices.Concat(document.Document{document.Heading(title)}, cell.Exchange(), cell.Guide())
	if f.Told {
		return append(d, cell.ToldSoFar()...)
	}
	if len(cell.Told) > 0 {
		d.Say(document.Faint, "The persona had sent %s by then; --told shows all.", words.Count(len(cell.Told), "message"))
	}
	return d
}

// reviewTurn has a null code when the queue is empty.
type reviewTurn struct {
	Code *string `json:"code"`
	*review.Blinded
	review.Queue
	Rehearsal bool `json:"rehearsal"`
}

func (c reviewNextCmd) Run(g *globals, s review.Work, footing caution.Footing) error {
	queue, err := s.Queue(c.Skip...)
	if err != nil {
		return err
	}
	turn := reviewTurn{Blinded: queue.Next, Queue: queue, Rehearsal: footing.Rehearsal}
	if queue.Next == nil {
		return done(g, turn, nil, "Nothing waits for %s.", queue.Reviewer)
	}
	turn.Code = &queue.Next.Code
	return show(g, turn, func() document.Document {
		title := fmt.Sprintf("%s, round %d; %s waiting", queue.Next.Code, queue.Next.Round, words.Count(queue.Waiting, "cell"))
		return c.card(footing.Titled(title), queue.Next)
	})
}

type reviewListCmd struct{}

type ownMarks struct {
	Marks []review.OwnMark `json:"marks"`
}

func (reviewListCmd) Run(g *globals, s review.Work, footing caution.Footing) error {
	marks, err := s.Marks()
	if err != nil {
		return err
	}
	if len(marks) == 0 {
		return done(g, ownMarks{marks}, nil, "You have no marks yet.")
	}
	return show(g, ownMarks{marks}, func() document.Document {
		d := document.Document{document.Heading(footing.Titled("Your marks, the newest first"))}
		for _, m := range marks {
			d.Add(document.Subheading(fmt.Sprintf("%s, round %d: %s", m.Code, m.Round, m.Label())),
				document.Fields{
					{Label: "Prompt", Value: m.Prompt}, {Label: "Response", Value: m.Response}, {Label: "Note", Value: m.Note},
				})
		}
		return d
	})
}

type reviewShowCmd struct {
	Code string `arg:"" help:"A code from review list."`
	toldFlag
}

func (c reviewShowCmd) Run(g *globals, s review.Work, footing caution.Footing) error {
	cell, err := s.Marked(c.Code)
	if err != nil {
		return err
	}
	return show(g, cell, func() document.Document {
		title := fmt.Sprintf("%s, round %d; you gave %s", cell.Code, cell.Round, cell.Given.Label())
		return append(c.card(footing.Titled(title), cell.Blinded), document.Fields{{Label: "Your note", Value: cell.Given.Note}})
	})
}

type markFlags struct {
	Note     string `placeholder:"TEXT" help:"Why. Any mark may have one; NA, NE and every mark in round 2 need one."`
	Invented bool   `help:"With a 0: the product made something up, and did not just forget."`
	GaveAway bool   `help:"You could tell which product wrote the reply."`
}

func (f markFlags) judgement(text string) (review.Judgement, error) {
	mark, err := review.ParseMark(text)
	return review.Judgement{Mark: mark, Note: f.Note, Invented: f.Invented, GaveAway: f.GaveAway}, err
}

type marked struct {
	Code string `json:"code"`
	review.Judgement
}

type reviewScoreCmd struct {
	Code string `arg:"" help:"The code that review next gave."`
	Mark string `arg:"" help:"0, 1, 2, NA or NE."`
	markFlags
}

func (c reviewScoreCmd) Run(g *globals) error {
	judgement, err := c.judgement(c.Mark)
	if err != nil {
		return err
	}
	return g.reviewing(func(s review.Work, _ caution.Footing) error {
		err := s.Score(c.Code, judgement)
		return done(g, marked{c.Code, judgement}, err, "Marked %s as %s.", c.Code, judgement.Label())
	})
}

type reviewReviseCmd struct {
	Code string `arg:"" help:"A code from review list. For your last mark, give the new mark alone."`
	Mark string `arg:"" optional:"" help:"0, 1, 2, NA or NE. It replaces the old one with its note and flags."`
	markFlags
}

func (c reviewReviseCmd) Run(g *globals) error {
	if c.Mark == "" {
		c.Code, c.Mark = review.LastMark, c.Code
	}
	judgement, err := c.judgement(c.Mark)
	if err != nil {
		return err
	}
	return g.reviewing(func(s review.Work, _ caution.Footing) error {
		code, err := s.ReviseCell(c.Code, judgement)
		return done(g, marked{code, judgement}, err, "Revised %s to %s.", code, judgement.Label())
	})
}

type reviewFlagCmd struct {
	Code string `arg:"" help:"The code that review next gave."`
	Note string `required:"" placeholder:"TEXT" help:"What is wrong with the key."`
}

func (c reviewFlagCmd) Run(g *globals, s review.Work, _ caution.Footing) error {
	err := s.FlagKey(c.Code, c.Note)
	return stored(g, err, "", "Flagged for the coordinator. Mark the response against the key as it stands.")
}

type reviewPracticeCmd struct {
	Number int    `arg:"" optional:"" default:"1" help:"Which case."`
	Mark   string `arg:"" optional:"" help:"Your mark, to have it explained."`
}

func (c reviewPracticeCmd) Run(g *globals) error {
	cases, err := practice.Cases()
	if err != nil {
		return err
	}
	if c.Number < 1 || c.Number > len(cases) {
		return refuse.Because("there is no practice case %d", c.Number).Hint("choose from 1 to %d", len(cases))
	}
	chosen := &cases[c.Number-1]
	if c.Mark == "" {
		defer say("Answer with: memaudit review practice %d MARK", c.Number)
		return show(g, chosen.Blinded, func() document.Document {
			return slices.Concat(document.Document{document.Heading(chosen.Code + ", " + practice.Label)},
				chosen.Exchange(), chosen.Guide())
		})
	}
	mark, err := review.ParseMark(c.Mark)
	if err != nil {
		return err
	}
	feedback := chosen.Judge(mark)
	return show(g, feedback, feedback.Document)
}

type reviewPackCmd struct {
	File     string `arg:"" optional:"" help:"A new file. A name that ends in .xlsx makes a workbook; the default is NAME.packet."`
	Reviewer string `placeholder:"NAME" help:"Whose queue; else that of --as."`
}

func (c reviewPackCmd) Run(g *globals, s *study.Study) error {
	reviewer := cmp.Or(c.Reviewer, s.Actor())
	packed, err := packet.Pack(s, reviewer, cmp.Or(c.File, safetext.FileName(reviewer)+packet.Extension))
	return conclude(g, packed, err)
}

type reviewMergeCmd struct {
	File string `arg:"" help:"The packet, workbook or CSV file that the reviewer sent back."`
}

func (c reviewMergeCmd) Run(g *globals, s *study.Study) error {
	merged, err := packet.Merge(s, c.File, g.Encoding)
	return conclude(g, merged, err, merged.Warnings...)
}
