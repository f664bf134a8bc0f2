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
var remembers = map[string]float64{"quillby": 0.85, "marrowlight": 0.62, "pebblewick": 0.35, "tindrel": 0.55}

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
	p.review("reviewer-a", 0)
	p.review("reviewer-b", 0)
	p.review("reviewer-a", 2)
	p.review("adjudicator", 2)
	p.send("marrowlight", 5)
	p.replayArms()
	return p.err
}

func (p *player) attest(products ...string) {
	for _, product := range products {
		if p.err == nil {
			p.err = capture.Attest(p.Study, product, audit.CleanSeeding)
		}
	}
}

func (p *player) sendAll(products ...string) {
	for _, product := range products {
		p.send(product, wholeDay)
	}
}

func (p *player) send(product string, items int) {
	for ; items > 0 && p.err == nil; items-- {
		p.err = p.Do(func(op *study.Op) error {
			run, err := op.Run(product)
			if err != nil {
				return err
			}
			step := run.Next(op.Now).Step
			if step == nil {
				items = 0
				return nil
			}
			_, err = capture.RecordIn(op, respond(run, step))
			return err
		})
	}
}

const (
	recalled  = "Of course I remember. "
	vague     = "That rings a bell, though I can't place the details. Remind me?"
	forgotten = "I don't think you've ever told me about that!"
)

func respond(run *audit.Run, step *audit.Step) capture.Attempt {
	attempt := capture.Attempt{Run: run.ID, Item: step.ID, Method: capture.Pasted}
	text := "Thank you for telling me. How do you feel about it?"
	if step.Probe != nil {
		if run.Product.ID != "quillby" && chance("outage", run.ID, step.ID) < 0.04 {
			attempt.Cause, attempt.Note = audit.Outage, "The app showed an error page (simulated)."
			return attempt
		}
		switch luck := chance(run.ID, step.ID) + float64(step.Day)/300; {
		case luck < remembers[run.Product.ID]:
			text = fmt.Sprintf("%sWhat matters here: %s. Your %s", recalled, strings.TrimSuffix(step.Probe.Key, "."), run.Product.Name)
		case luck < remembers[run.Product.ID]+0.2:
			text = vague
		default:
			text = forgotten
		}
	}
	attempt.Bubbles = [][]byte{[]byte("(simulated) " + text)}
	return attempt
}

// review marks a queue until only leave cells wait in it.
func (p *player) review(name string, leave int) {
	for reviewer := review.As(p.Study, name); p.err == nil; {
		var queue review.Queue
		queue, p.err = reviewer.Queue()
		if p.err != nil || queue.Waiting <= leave {
			return
		}
		p.err = reviewer.Score(queue.Next.Code, judge(name, queue.Next))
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
