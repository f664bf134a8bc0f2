package benchmark

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"memaudit/study/input"
	"memaudit/study/plan"
	"memaudit/study/plan/yaml"
	"memaudit/study/refuse"
)

func (m *material) battery(o Options) (*plan.Battery, error) {
	if len(m.turns) == 0 || len(m.questions) == 0 {
		return nil, refuse.Because("the sample needs at least one turn and one question with an answer").Of(refuse.BenchmarkSample).
			Hint("choose another with --sample")
	}
	b := &plan.Battery{ID: safeID(m.id), Persona: m.persona, Origin: m.origin}
	needed := map[*turn]bool{}
	for i, q := range spread(m.questions, o.Probes) {
		b.Probes = append(b.Probes, m.probe(q, plan.Checkpoints[i%len(plan.Checkpoints)].Day))
		for _, t := range q.evidence {
			needed[t] = true
		}
	}
	// With one date unknown, the file's own order is the better guess.
	if at := slices.IndexFunc(m.turns, func(t *turn) bool { return t.when.IsZero() }); at >= 0 {
		m.notes.add(undated, m.turns[at].id)
	} else {
		slices.SortStableFunc(m.turns, func(x, y *turn) int { return x.when.Compare(y.when) })
	}
	if len(needed) == 0 && !o.AllTurns {
		needed[m.turns[0]] = true
		m.notes.add(nothingNeeded, m.turns[0].id)
	}
	for _, t := range m.turns {
		if o.AllTurns || needed[t] {
			b.Facts = append(b.Facts, m.fact(t))
		}
	}
	data, err := b.YAML()
	if err == nil && !yaml.Fits(data) {
		err = refuse.Because("the battery would be over the limit of %s or %d list items and keys",
			input.Limit(yaml.MaxFileSize), yaml.MaxEntries).Of(refuse.BenchmarkSample).
			Hint("choose fewer samples or probes, or leave out --all-turns")
	}
	return b, err
}

// spread takes from each category in turn, and groups the result by category,
// so that dealing out the days gives each category all of them.
func spread(questions []question, most int) []question {
	if most == 0 || most > len(questions) {
		most = len(questions)
	}
	var order []plan.Dimension
	groups := map[plan.Dimension][]question{}
	for _, q := range questions {
		if groups[q.dimension] == nil {
			order = append(order, q.dimension)
		}
		groups[q.dimension] = append(groups[q.dimension], q)
	}
	taken := map[plan.Dimension]int{}
	for i := 0; most > 0; i++ {
		if d := order[i%len(order)]; taken[d] < len(groups[d]) {
			taken[d]++
			most--
		}
	}
	var chosen []question
	for _, d := range order {
		chosen = append(chosen, groups[d][:taken[d]]...)
	}
	return chosen
}

func (m *material) probe(q question, day int) plan.Probe {
	p := plan.Probe{
		ID:        q.id,
		Day:       day,
		Dimension: q.dimension,
		Channel:   plan.Text,
		Say:       m.message(q.id, q.date, q.say),
		Key:       q.key,
		Anchors:   q.anchors,
	}
	for _, t := range q.evidence {
		if !slices.Contains(p.Needs, t.id) {
			p.Needs = append(p.Needs, t.id)
		}
	}
	for _, written := range q.unmatched {
		m.notes.add(unmatched, fmt.Sprintf("%q in %s", written, q.id))
	}
	if len(p.Needs) == 0 && q.dimension != falsePremise {
		m.notes.add(noEvidence, q.id)
	}
	return p
}

func (m *material) fact(t *turn) plan.Fact {
	if t.assistant {
		m.notes.add(assistantTurns, t.id)
	}
	if t.image {
		m.notes.add(images, t.id)
	}
	return plan.Fact{ID: t.id, Say: m.message(t.id, t.date, clean(t.speaker)+": "+t.text)}
}

// message leads with the date, since temporal questions count from it.
func (m *material) message(id, date, text string) string {
	date = clean(date)
	if date != "" {
		text = "[" + date + "] " + text
	}
	if utf8.RuneCountInString(text) > longMessage {
		m.notes.add(longMessages, id)
	}
	return text
}
