package plan

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"memaudit/fixtures/personas"
	"memaudit/study/refuse"
)

func drawnID(number int) string { return fmt.Sprintf("p%d", number) }

// DefaultPersonas is how many a plan draws if it has products, and names neither personas nor batteries.
const DefaultPersonas = 3

// fillPersonas gives such a plan its default. A study that has only the first built-in battery may have got it by naming
// none, as earlier releases had it, so the same file must leave that study as it is.
func (p *Plan) fillPersonas(earlier *Plan) {
	first := Builtins()[0]
	switch {
	case len(p.Batteries) > 0 || p.Personas > 0 || !p.HasAudit():
	case earlier != nil && len(earlier.Batteries) == 1 && earlier.Batteries[0].Builtin && earlier.Batteries[0].ID == first:
		p.Batteries = []Battery{UseBuiltin(first)}
	default:
		p.Personas = DefaultPersonas
	}
}

// surplus reports whether a battery was drawn for a larger number of personas than the plan has.
func (p *Plan) surplus(b Battery) bool {
	for number := 1; number <= p.Personas; number++ {
		if b.ID == drawnID(number) {
			return false
		}
	}
	return b.Drawn
}

// refuseSurplus keeps Complete from dropping a battery that a file spells out.
func (p *Plan) refuseSurplus(file string) error {
	at := slices.IndexFunc(p.Batteries, p.surplus)
	if at < 0 {
		return nil
	}
	return refuse.Because("%s: battery %s is marked as drawn, but the plan draws %d personas", file, p.Batteries[at].ID, p.Personas).
		Of(refuse.BadInput).Hint("raise personas, remove that battery, or remove its `drawn: true` to keep it as your own")
}

// withPersonas gives p1 to pN, then the other batteries. It draws only those that neither the plan nor the earlier one holds.
func (p *Plan) withPersonas(earlier *Plan) ([]Battery, error) {
	others := slices.Clone(p.Batteries)
	var drawn []Battery
	for number := 1; number <= p.Personas; number++ {
		isIt := func(b Battery) bool { return b.Drawn && b.ID == drawnID(number) }
		var battery Battery
		var err error
		switch at := slices.IndexFunc(others, isIt); {
		case at >= 0:
			battery = others[at]
			others = slices.Delete(others, at, at+1)
		case earlier != nil && earlier.Seed == p.Seed && slices.ContainsFunc(earlier.Batteries, isIt):
			battery = earlier.Batteries[slices.IndexFunc(earlier.Batteries, isIt)]
		default:
			battery, err = drawPersona(p.Seed, number)
		}
		if err == nil {
			err = p.fitFiller(&battery, number)
		}
		if err != nil {
			return nil, err
		}
		drawn = append(drawn, battery)
	}
	return append(drawn, others...), nil
}

// fitFiller gives a persona as much filler as the plan asks for, and leaves its facts alone.
func (p *Plan) fitFiller(b *Battery, number int) error {
	if b.FillerCount() == p.Filler {
		return nil
	}
	facts := slices.DeleteFunc(slices.Clone(b.Facts), func(f Fact) bool { return f.Filler })
	filler, err := personas.Filler(p.Seed, number, p.Filler)
	for _, message := range filler {
		facts = append(facts, Fact{ID: message.ID, Say: message.Say, Filler: true})
	}
	b.Facts = facts
	return err
}

// asDrawn reports whether the plan's seed gives just this battery, so that a plan file need not spell it out.
func (p *Plan) asDrawn(b Battery) bool {
	var number int
	if _, err := fmt.Sscanf(b.ID, "p%d", &number); err != nil || !b.Drawn || number < 1 {
		return false
	}
	fresh, err := drawPersona(p.Seed, number)
	return err == nil && p.fitFiller(&fresh, number) == nil && sameJSON(b, fresh)
}

func drawPersona(seed uint32, number int) (Battery, error) {
	drawn, err := personas.Draw(seed, number)
	battery := Battery{ID: drawnID(number), Persona: Persona{drawn.Name, drawn.Summary}, Origin: "model-written", Drawn: true}
	battery.OwnNames = drawn.OwnNames
	for _, message := range drawn.Messages {
		battery.Facts = append(battery.Facts, Fact{ID: message.ID, Say: message.Say})
	}
	for _, p := range drawn.Probes {
		probe := Probe{
			ID: p.ID, Day: p.Day, Dimension: Dimension(p.Dimension), Channel: Channel(p.Channel), Needs: p.Needs,
			Say: p.Say, Key: p.Key, Anchors: Anchors{p.Correct, p.Partial, p.Failed},
			Expect: p.Expect, Reject: p.Reject, Forgotten: p.Forgotten, Retention: p.Retention,
		}
		if p.MemoryFree {
			probe.NeedsMemory = new(false)
		}
		battery.Probes = append(battery.Probes, probe)
	}
	return battery, err
}

// RefuseRedraw is for an amendment: another seed would draw other personas for accounts that know the locked ones.
func (p *Plan) RefuseRedraw(amended *Plan) error {
	if p.Personas == 0 || amended.Personas == 0 || amended.Seed == p.Seed {
		return nil
	}
	return refuse.Because("the seed differs from the locked one, and a locked plan never draws its personas again").
		Of(refuse.NotAllowed).Hint("write `seed: %d`, or leave the seed out", p.Seed)
}

func sameJSON[T any](a, b T) bool {
	first, errFirst := json.Marshal(a)
	second, errSecond := json.Marshal(b)
	return errFirst == nil && errSecond == nil && bytes.Equal(first, second)
}
