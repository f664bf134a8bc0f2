package benchmark

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"time"

	"memaudit/study/plan"
)

const (
	falsePremise  plan.Dimension = "false_premise"
	uncategorised plan.Dimension = "uncategorised"
)

// material is what the two benchmarks have in common.
type material struct {
	id, origin string
	persona    plan.Persona
	turns      []*turn
	questions  []question
	ids        map[string]bool
	notes      notes
}

type turn struct {
	id, date, speaker, text string
	when                    time.Time // zero if the date cannot be read
	assistant, image        bool
}

type question struct {
	id, date, say, key string
	dimension          plan.Dimension
	anchors            plan.Anchors
	evidence           []*turn
	unmatched          []string
}

// addTurn gives nil for a turn with nothing to send.
func (m *material) addTurn(t turn) *turn {
	t.text = clean(t.text)
	if t.text == "" {
		m.notes.add(emptyTurns, t.id)
		return nil
	}
	t.id = m.newID(t.id)
	m.turns = append(m.turns, &t)
	return &t
}

func (m *material) addQuestion(q question) {
	q.say, q.key = clean(q.say), clean(q.key)
	if q.say == "" || q.key == "" {
		m.notes.add(incomplete, q.id)
		return
	}
	q.id = m.newID(q.id)
	m.questions = append(m.questions, q)
}

// newID stays close to the source's id, so that an item can be traced back.
func (m *material) newID(source string) string {
	if m.ids == nil {
		m.ids = map[string]bool{}
	}
	id := safeID(source)
	for n := len(m.ids); m.ids[id]; n++ {
		id = fmt.Sprintf("%s-%d", safeID(source), n)
	}
	m.ids[id] = true
	return id
}

var notInID = regexp.MustCompile(`[^A-Za-z0-9_.-]+`)

func safeID(source string) string {
	id := cmp.Or(strings.Trim(notInID.ReplaceAllString(source, "."), "_.-"), "item")
	return id[:min(len(id), 60)]
}

// clean also replaces no-break spaces, which a battery file refuses at the start of a line.
func clean(text string) string {
	return strings.TrimSpace(strings.ReplaceAll(text, "\u00a0", " "))
}

const longMessage = 400

// misfit is a way in which a benchmark does not fit a battery.
type misfit int

const (
	mixedHistories misfit = iota
	assistantTurns
	images
	longMessages
	emptyTurns
	undated
	unmatched
	noEvidence
	incomplete
	nothingNeeded
	misfits
)

var misfitWords = [misfits]string{
	mixedHistories: "each item has its own user, so these histories may contradict each other in one account",
	assistantTurns: "an operator cannot send assistant turns as the product's own words, so they are sent as labelled quotations",
	images:         "images are not sent; a caption stands in where there is one",
	longMessages:   fmt.Sprintf("messages over %d characters may be too long for a product", longMessage),
	emptyTurns:     "turns without text are left out",
	undated:        "a date cannot be read, so all turns keep the file's order",
	unmatched:      "evidence that matches no turn is left out",
	noEvidence:     "questions without evidence may be unanswerable from what is seeded",
	incomplete:     "questions that lack their text or answer are left out",
	nothingNeeded:  "no probe needs a turn, so only the first is seeded; consider --all-turns",
}

// notes hold the places of each misfit, so that each makes one warning.
type notes [misfits][]string

func (n *notes) add(kind misfit, place string) { n[kind] = append(n[kind], place) }

func (n *notes) warnings() []string {
	const shown = 5
	var warnings []string
	for kind, places := range n {
		if len(places) == 0 {
			continue
		}
		list := strings.Join(places[:min(len(places), shown)], ", ")
		if len(places) > shown {
			list += fmt.Sprintf(" and %d more", len(places)-shown)
		}
		warnings = append(warnings, fmt.Sprintf("%s (%s)", misfitWords[kind], list))
	}
	return append(warnings,
		"the days 7, 14 and 30 are arbitrary: the benchmark has no delays, so results do not compare with its published scores")
}
