package benchmark

import (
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
	id := strings.Trim(notInID.ReplaceAllString(source, "."), "_.-")
	if id == "" {
		return "item"
	}
	return id[:min(len(id), 60)]
}

// clean also replaces no-break spaces, which a battery file refuses at the start of a line.
func clean(text string) string {
	return strings.TrimSpace(strings.ReplaceAll(text, "\u00a0", " "))
}
