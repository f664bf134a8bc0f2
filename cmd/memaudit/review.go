package main

import (
	"fmt"
	"slices"

	"memaudit/study/audit/review"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

type reviewCmd struct {
	Next     reviewNextCmd     `cmd:"" help:"Show your next response to mark." example:"--as ana review next"`
	Score    reviewScoreCmd    `cmd:"" help:"Give a response its mark." example:"--as ana review score K7QM2XRD 2"`
	Revise   reviewReviseCmd   `cmd:"" help:"Change the mark that you gave last." example:"--as ana review revise 1"`
	Flag     reviewFlagCmd     `cmd:"" help:"Say that a key looks wrong." example:"--as ana review flag K7QM2XRD --note 'The fact says Tuesday'"`
	Practice reviewPracticeCmd `cmd:"" help:"Try your marks on explained examples. It needs no study." example:"review practice 3 1"`
	Pack     reviewPackCmd     `cmd:"" help:"Put a reviewer's blinded queue in a file, for another machine." example:"--as ana review pack ana.xlsx"`
	Merge    reviewMergeCmd    `cmd:"" help:"Take in the marks of a file that came back." example:"review merge ana.xlsx"`
}

type reviewNextCmd struct{}

// reviewTurn has a null code when the queue is empty.
type reviewTurn struct {
	Code *string `json:"code"`
	*review.Blinded
	review.Queue
	Rehearsal bool `json:"rehearsal"`
}

func (reviewNextCmd) Run(g *globals) error {
	return g.reviewing(func(s review.Work, rehearsal bool) error {
		queue, err := s.Queue()
		if err != nil {
			return err
		}
		turn := reviewTurn{Blinded: queue.Next, Queue: queue, Rehearsal: rehearsal}
		if queue.Next == nil {
			return done(g, turn, "Nothing waits for %s.", queue.Reviewer)
		}
		turn.Code = &queue.Next.Code
		return show(g, turn, func() document.Document {
			title := fmt.Sprintf("%s, round %d; %s waiting", queue.Next.Code, queue.Next.Round, words.Count(queue.Waiting, "cell"))
			return slices.Concat(document.Document{document.Heading(titled(title, rehearsal))}, queue.Next.Exchange(), queue.Next.Guide())
		})
	})
}

type markArgs struct {
	Mark string `arg:"" help:"0, 1, 2, NA or NE."`
	Note string `placeholder:"TEXT" help:"Why. NA, NE and every mark in round 2 need one."`
}

func (a markArgs) judgement() (review.Judgement, error) {
	mark, err := review.ParseMark(a.Mark)
	return review.Judgement{Mark: mark, Note: a.Note}, err
}

type marked struct {
	Code string `json:"code"`
	review.Judgement
}

type reviewScoreCmd struct {
	Code string `arg:"" help:"The code that review next gave."`
	markArgs
}

func (c reviewScoreCmd) Run(g *globals) error {
	judgement, err := c.judgement()
	if err != nil {
		return err
	}
	return g.reviewing(func(s review.Work, _ bool) error {
		if err := s.Score(c.Code, judgement); err != nil {
			return err
		}
		return done(g, marked{c.Code, judgement}, "Marked %s as %s.", c.Code, judgement.Mark)
	})
}

type reviewReviseCmd struct{ markArgs }

func (c reviewReviseCmd) Run(g *globals) error {
	judgement, err := c.judgement()
	if err != nil {
		return err
	}
	return g.reviewing(func(s review.Work, _ bool) error {
		code, err := s.Revise(judgement)
		if err != nil {
			return err
		}
		return done(g, marked{code, judgement}, "Revised %s to %s.", code, judgement.Mark)
	})
}

type reviewFlagCmd struct {
	Code string `arg:"" help:"The code that review next gave."`
	Note string `required:"" placeholder:"TEXT" help:"What is wrong with the key."`
}

func (c reviewFlagCmd) Run(g *globals) error {
	return g.reviewing(func(s review.Work, _ bool) error {
		err := s.FlagKey(c.Code, c.Note)
		return stored(g, err, "", "Flagged for the coordinator. Mark the response against the key as it stands.")
	})
}
