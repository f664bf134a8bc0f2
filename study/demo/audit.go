package demo

import (
	"crypto/sha256"
	"strings"
	"time"

	"memaudit/rubric"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/audit/review"
)

const (
	coordinator = "coordinator"
	day         = 24 * time.Hour
	wholeDay    = 1000
	// The extra hour allows for the real time that sending took.
	week = 7*day + time.Hour
)

// chance is a fixed number in [0, 1) for a text, so that every demo tells the same story.
func chance(parts ...string) float64 {
	sum := sha256.Sum256([]byte(strings.Join(parts, "/")))
	return float64(int(sum[0])<<8|int(sum[1])) / (1 << 16)
}

// player plays steps until one fails.
type player struct {
	*study.Study
	err error
	forecastPlay
}

func play(s *study.Study, workshop string) error {
	p := &player{Study: s}
	p.startForecasting(workshop)
	early := []string{"quillby", "marrowlight", "pebblewick", "larderwick"}
	p.sendAll(early...)
	p.attest("quillby", "marrowlight", "pebblewick")
	for range 2 {
		p.wait(week)
		p.sendAll(early...)
	}
	p.wait(4 * day)
	p.sendAll("tindrel")
	p.wait(week)
	p.sendAll("tindrel")
	p.wait(5*day + 3*time.Hour)
	p.sendAll("quillby", "marrowlight", "larderwick")
	p.send("pebblewick/p1", wholeDay)
	p.send("pebblewick/p2", wholeDay)
	p.review("reviewer-a", 0)
	p.review("reviewer-b", 0)
	p.review("reviewer-a", 2)
	p.review("adjudicator", 2)
	p.send("pebblewick/p3", 5)
	p.replayArms()
	return p.err
}

func runsOf(products []string) (runs []string) {
	for _, product := range products {
		for _, persona := range []string{"p1", "p2", "p3"} {
			runs = append(runs, product+"/"+persona)
		}
	}
	return runs
}

func (p *player) attest(products ...string) {
	for _, run := range runsOf(products) {
		if p.err == nil {
			p.err = capture.Attest(p.Study, run, audit.CleanSeeding)
		}
	}
}

func (p *player) sendAll(products ...string) {
	for _, run := range runsOf(products) {
		p.send(run, wholeDay)
	}
}

// send records a sitting in one operation, as an import does: a commit for each message would make the demo slow.
func (p *player) send(runID string, items int) {
	if p.err != nil {
		return
	}
	p.err = p.Do(func(op *study.Op) error {
		for range items {
			run, err := op.Run(runID)
			if err != nil {
				return err
			}
			step := run.Next(op.Now).Step
			if step == nil {
				return nil
			}
			if err := record(op, run, step); err != nil {
				return err
			}
		}
		return nil
	})
}

func record(op *study.Op, run *audit.Run, step *audit.Step) error {
	attempt := capture.Attempt{Run: run.ID, Item: step.ID, Method: capture.Pasted, NewChat: capture.NextAt(run, op.Now).NewChat}
	if run.Product.Layer != nil {
		attempt.Method = capture.Driven
	}
	if step.Probe != nil && run.Product.ID == "pebblewick" && chance("outage", run.ID, step.ID) < 0.04 {
		attempt.Cause, attempt.Note = audit.Outage, "The app showed an error page (simulated)."
	} else {
		attempt.Bubbles = [][]byte{[]byte(replyTo(run, step))}
	}
	if _, err := capture.RecordIn(op, attempt); err != nil || run.Product.Layer == nil {
		return err
	}
	run, err := op.Run(run.ID)
	if err != nil {
		return err
	}
	return op.Tx.Add(layerCalls(run, step)...)
}

// review marks a queue until only leave cells wait in it.
func (p *player) review(name string, leave int) {
	// A second round opens only when the first is done, so the queue may fill again.
	for p.err == nil {
		var queue []*review.Blinded
		queue, p.err = study.Query(p.Study, func(v *study.View) ([]*review.Blinded, error) {
			_, queue, err := review.WholeQueue(v, name)
			return queue, err
		})
		if p.err != nil || len(queue) <= leave {
			return
		}
		p.err = p.As(name).Do(func(op *study.Op) error {
			qualities, err := qualitiesByCode(op)
			if err != nil {
				return err
			}
			for _, cell := range queue[leave:] {
				if err := review.ScoreIn(op, cell.Code, judge(name, cell, qualities[cell.Code])); err != nil {
					return err
				}
			}
			return nil
		})
	}
}

func qualitiesByCode(op *study.Op) (map[string]quality, error) {
	runs, err := op.Runs()
	qualities := map[string]quality{}
	for _, run := range runs {
		for _, step := range run.Cells() {
			if step.Record != nil {
				qualities[step.Record.Code] = qualityOf(run, &step)
			}
		}
	}
	return qualities, err
}

// judge makes one reviewer stricter on vague replies, and sometimes stubborn.
func judge(name string, cell *review.Blinded, q quality) review.Judgement {
	strictness := map[audit.Round]float64{audit.FirstRound: 0.7, audit.SecondRound: 0.45}[cell.Round]
	judgement := review.Judgement{Mark: rubric.Failed}.WithFlags(new(q == madeUp), new(false))
	switch {
	case q == right:
		judgement.Mark = rubric.Correct
	case q == unsure && (name != "reviewer-b" || chance(cell.Prompt) >= strictness):
		judgement.Mark = rubric.Partial
	}
	if cell.Round != audit.FirstRound {
		judgement.Note = "Read again against the anchors (simulated)."
	}
	return judgement
}
