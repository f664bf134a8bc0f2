package review

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"slices"

	"memaudit/rubric"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/plan"
	"memaudit/study/refuse"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// Blinded is a cell as a reviewer may see it. It has no field for the product,
// the other reviewer's mark or a total, so no screen can show one.
type Blinded struct {
	Code      string         `json:"code"`
	Round     audit.Round    `json:"round"`
	Dimension plan.Dimension `json:"dimension"`
	Channel   plan.Channel   `json:"channel"`
	Prompt    string         `json:"prompt"`
	Response  string         `json:"response"`
	Key       string         `json:"key"`
	Anchors   plan.Anchors   `json:"anchors"`
	Facts     []string       `json:"facts"`
	History   `yaml:"-"`
	// Earlier is for the adjudicator alone.
	Earlier []EarlierMark `json:"earlier_marks,omitempty"`
}

// EarlierMark is a reviewer's mark as the adjudicator sees it.
type EarlierMark struct {
	Round    audit.Round `json:"round"`
	Reviewer int         `json:"reviewer"`
	Mark     rubric.Mark `json:"mark"`
	Note     string      `json:"note"`
	Invented bool        `json:"invented,omitempty"`
}

func (m EarlierMark) String() string {
	grade := Judgement{Mark: m.Mark, Invented: m.Invented}.Grade()
	return words.WithNote(fmt.Sprintf("Round %d, reviewer %d gave %s", m.Round, m.Reviewer, grade), m.Note)
}

// Queue is one person's review work.
type Queue struct {
	Reviewer string `json:"reviewer"`
	// Waiting counts the cells that can be marked now.
	Waiting int `json:"waiting"`
	Marked  int `json:"marked"`
	// Next is nil when the queue is empty.
	Next *Blinded `json:"-"`
}

// SeatOf refuses anyone whom the plan does not name.
func SeatOf(v *study.View, name string) (audit.Seat, string, error) {
	protocol, err := v.Protocol()
	if err != nil {
		return 0, "", err
	}
	seat, spelling, ok := protocol.SeatOf(name)
	if !protocol.HasAudit() {
		return 0, "", refuse.Because("this study has no audit, so there is nothing to review").Hint("use the forecast commands")
	}
	if protocol.Screening() {
		return 0, "", refuse.Because("this study is a screening, and has no reviewers").Of(refuse.NotAReviewer).
			Hint("`memaudit grade` marks its responses")
	}
	if !ok {
		return 0, "", refuse.Because("%s is not a reviewer of this study", name).
			Of(refuse.NotAllowed).Hint("say who you are with --as NAME: %s", words.List(protocol.People()))
	}
	return seat, spelling, nil
}

// owed gives a person's queue without its next cell, and the cells that wait in it.
func owed(v *study.View, name string) (queue Queue, seat audit.Seat, cells []study.Place, err error) {
	seat, queue.Reviewer, err = SeatOf(v, name)
	if err != nil {
		return Queue{}, 0, nil, err
	}
	runs, err := v.Runs()
	round, count := audit.Owed(runs, seat)
	cells = make([]study.Place, 0, count)
	for _, run := range runs {
		queue.Marked += run.Workload.Marked[seat]
		for i, left := 0, run.Workload.Owed[seat][round]; left > 0; i++ {
			if step := &run.Steps[i]; step.Waiting == round && step.WaitsFor(seat) {
				cells, left = append(cells, study.Place{Run: run, Step: step}), left-1
			}
		}
	}
	queue.Waiting = len(cells)
	return queue, seat, cells, err
}

// shuffled orders a queue. Codes are random, so this gives each seat its own
// order, and one that stays put as cells come and go.
func shuffled(seat audit.Seat) func(a, b study.Place) int {
	key := func(cell study.Place) uint64 {
		var room [32]byte // A queue of 100,000 cells is ordered for every mark, so nothing is allocated.
		hash := fnv.New64a()
		_, _ = hash.Write(append(append(append(room[:0], byte(seat), byte(cell.Step.Waiting)), cell.Step.Record.Code...), "shuffle"...))
		return hash.Sum64()
	}
	return func(a, b study.Place) int { return cmp.Compare(key(a), key(b)) }
}

// Queue gives the actor's queue with its next cell.
func (s InStudy) Queue(skipped ...string) (Queue, error) {
	return study.Query(s.Study, func(v *study.View) (Queue, error) {
		queue, seat, cells, err := owed(v, s.Actor())
		if len(cells) == 0 {
			return queue, err
		}
		order := shuffled(seat)
		next := slices.MinFunc(cells, func(a, b study.Place) int {
			return cmp.Or(cmp.Compare(Turn(a.Step.Record.Code, skipped), Turn(b.Step.Record.Code, skipped)), order(a, b))
		})
		queue.Next, err = card(v, next, next.Step.Waiting)
		return queue, err
	})
}

// WholeQueue gives every cell that waits for a person now, in their own order.
func WholeQueue(v *study.View, name string) (spelling string, cards []*Blinded, err error) {
	queue, seat, cells, err := owed(v, name)
	if len(cells) == 0 {
		return queue.Reviewer, nil, err
	}
	slices.SortFunc(cells, shuffled(seat))
	cards, err = Cards(v, cells, cells[0].Step.Waiting)
	return queue.Reviewer, cards, err
}

func blind(v *study.View, cell study.Place, round audit.Round) (*Blinded, error) {
	response, err := v.Response(cell.Run.ID, cell.Step.ID)
	if err != nil {
		return nil, err
	}
	mask, probe := cell.Run.Protocol.Masker.Mask, cell.Step.Probe
	blinded := &Blinded{
		Code:      cell.Step.Record.Code,
		Round:     round,
		Dimension: probe.Dimension,
		Channel:   probe.Channel,
		Prompt:    mask(response.Prompt),
		Response:  mask(response.Text()),
		Key:       mask(probe.Key),
		Anchors: plan.Anchors{
			Correct: mask(probe.Anchors.Correct),
			Partial: mask(probe.Anchors.Partial),
			Failed:  mask(probe.Anchors.Failed),
		},
		Facts: cell.Run.Script.Behind(cell.Step.Item),
	}
	for i, fact := range blinded.Facts {
		blinded.Facts[i] = mask(fact)
	}
	if round != audit.Adjudication {
		return blinded, nil
	}
	for _, earlier := range []audit.Round{audit.FirstRound, audit.SecondRound} {
		for seat := range audit.Adjudicator {
			if mark := cell.Step.MarkBy(earlier, seat); mark != nil {
				given := judgementOf(mark)
				blinded.Earlier = append(blinded.Earlier, EarlierMark{earlier, int(seat) + 1, given.Mark, mask(given.Note), given.Invented})
			}
		}
	}
	return blinded, nil
}

// Exchange lays out what was sent and what came back.
func (b *Blinded) Exchange() document.Document {
	d := document.Document{
		document.Subheading(fmt.Sprintf("Prompt (%s, by %s)", words.Spaced(b.Dimension), b.Channel)), document.Quote(b.Prompt),
		document.Subheading("Response"), document.Quote(b.Response),
	}
	var marks document.List
	for _, mark := range b.Earlier {
		marks = append(marks, mark.String())
	}
	if len(marks) > 0 {
		d.Add(document.Subheading("The reviewers' marks"), marks)
	}
	return d
}

// Guide lays out what the response is marked against.
func (b *Blinded) Guide() document.Document {
	d := b.Standard()
	if len(b.Facts) > 0 {
		d.Add(document.Subheading(FactsTitle), document.List(b.Facts))
	}
	return d
}

// FactsTitle heads the facts behind a probe.
const FactsTitle = "What the product was told"

// Standard lays out the key, and what earns each mark.
func (b *Blinded) Standard() document.Document {
	return document.Document{document.Subheading("Key"), document.Paragraph{Text: b.Key, Tone: document.Good}, document.Fields{
		{Label: "2", Value: cmp.Or(b.Anchors.Correct, rubric.Correct.Meaning())},
		{Label: "1", Value: cmp.Or(b.Anchors.Partial, rubric.Partial.Meaning())},
		{Label: "0", Value: cmp.Or(b.Anchors.Failed, rubric.Failed.Meaning())},
	}}
}
