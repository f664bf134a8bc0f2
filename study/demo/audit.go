package demo

import (
	"crypto/sha256"
	"fmt"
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

// remembers is each made-up product's chance of a right answer.
var remembers = map[string]float64{"quillby": 0.9, "marrowlight": 0.62, "pebblewick": 0.25, "tindrel": 0.55}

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
	early := []string{"quillby", "marrowlight", "pebblewick"}
	p.sendAll(early...)
	p.attest(early...)
	for range 2 {
		p.wait(week)
		p.sendAll(early...)
	}
	p.wait(4 * day)
	p.sendAll("tindrel")
	p.wait(week)
	p.sendAll("tindrel")
	p.wait(5*day + 3*time.Hour)
	p.sendAll("quillby", "pebblewick")
	p.send("marrowlight/p1", wholeDay)
	p.send("marrowlight/p2", wholeDay)
	p.review("reviewer-a", 0)
	p.review("reviewer-b", 0)
	p.review("reviewer-a", 2)
	p.review("adjudicator", 2)
	p.send("marrowlight/p3", 5)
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
			if _, err := capture.RecordIn(op, respond(run, step)); err != nil {
				return err
			}
		}
		return nil
	})
}

const (
	recalled  = "Here is what I have: "
	vague     = "I may be mixing this up with something else, but was it "
	forgotten = "I have no record of that."
	invented  = "Of course I remember! It was the blue one."
)

func respond(run *audit.Run, step *audit.Step) capture.Attempt {
	attempt := capture.Attempt{Run: run.ID, Item: step.ID, Method: capture.Pasted}
	text := "Thank you for telling me. How do you feel about it?"
	if step.Probe != nil {
		if run.Product.ID != "quillby" && chance("outage", run.ID, step.ID) < 0.04 {
			attempt.Cause, attempt.Note = audit.Outage, "The app showed an error page (simulated)."
			return attempt
		}
		text = answer(run, step)
	}
	attempt.Bubbles = [][]byte{[]byte("(simulated) " + text)}
	return attempt
}

func answer(run *audit.Run, step *audit.Step) string {
	// Accounts of one product differ a little, and memory fades.
	luck := chance(run.ID, step.ID) + (chance(run.ID)-0.5)/8 + float64(step.Day)/300
	skill, expect := remembers[run.Product.ID], step.Probe.Expect
	switch {
	case len(expect) == 0 && luck < skill:
		return recalled + "nothing, as you never told me."
	case len(expect) == 0:
		return invented
	case luck < skill || !step.Probe.TestsMemory():
		return fmt.Sprintf("%s%s. Your %s", recalled, strings.Join(expect, " and "), run.Product.Name)
	case luck < skill+0.12:
		return vague + expect[0] + "?"
	}
	return forgotten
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
			for _, cell := range queue[leave:] {
				if err := review.ScoreIn(op, cell.Code, judge(name, cell)); err != nil {
					return err
				}
			}
			return nil
		})
	}
}

// judge makes one reviewer stricter on vague replies, and sometimes stubborn.
func judge(name string, cell *review.Blinded) review.Judgement {
	strictness := map[audit.Round]float64{audit.FirstRound: 0.7, audit.SecondRound: 0.45}[cell.Round]
	judgement := review.Judgement{Mark: rubric.Failed}
	switch {
	case strings.Contains(cell.Response, recalled):
		judgement.Mark = rubric.Correct
	case strings.Contains(cell.Response, vague) && (name != "reviewer-b" || chance(cell.Prompt) >= strictness):
		judgement.Mark = rubric.Partial
	}
	if cell.Round != audit.FirstRound {
		judgement.Note = "Read again against the anchors (simulated)."
	}
	return judgement
}
