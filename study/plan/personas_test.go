package plan_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"memaudit/study/audit/grade"
	"memaudit/study/plan"
	"memaudit/study/refuse"
	kit "memaudit/study/studytest"
	"memaudit/study/text/words"
)

const drawnPlan = "title: T\nreviewers: [x, y]\nproducts: [{id: a, max_message_chars: 399}]\n"

// hundred draws twenty personas from each of five seeds, and checks their plans.
func hundred(t *testing.T, firstSeed int) (all []plan.Battery) {
	t.Helper()
	for seed := firstSeed; seed < firstSeed+5; seed++ {
		p := parse(t, fmt.Sprintf("%spersonas: 20\nseed: %d", drawnPlan, seed))
		if f := p.Check(); len(f.Errors)+len(f.Warnings) > 0 || len(p.Batteries) != 20 {
			t.Fatalf("seed %d: %d batteries, %+v", seed, len(p.Batteries), f)
		}
		all = append(all, p.Batteries...)
	}
	return all
}

func held(text string, values []string) (count int) {
	phrase := words.PhraseOf(text)
	for _, value := range values {
		if phrase.Contains(words.PhraseOf(value)) {
			count++
		}
	}
	return count
}

// behind is what a reviewer is shown as told.
func behind(b *plan.Battery, probe *plan.Probe) (told string) {
	for _, fact := range b.Facts {
		if slices.Contains(probe.Needs, fact.ID) {
			told += fact.Say + " "
		}
	}
	for _, earlier := range b.Probes {
		if slices.Contains(probe.Needs, earlier.ID) {
			told += earlier.Say + " "
		}
	}
	return told
}

func TestEveryMarkRestsOnADrawnValue(t *testing.T) {
	for _, b := range hundred(t, 1) {
		if messages := len(b.Facts) + len(b.Probes); messages > 65 || strings.Contains(fmt.Sprint(b), "${") {
			t.Fatalf("%d messages, or an unfilled slot: %v", messages, b)
		}
		var prompts string
		free, retention := 0, map[string]int{}
		for _, probe := range b.ProbesInOrder() {
			if probe.Dimension == plan.CorrectionIntake {
				continue
			}
			prompts += probe.Say + " "
			if probe.Retention {
				retention[fmt.Sprint(probe.Day, " ", probe.Dimension)]++
			}
			if !probe.TestsMemory() {
				free++
				continue
			}
			all, anchors := len(probe.Expect), probe.Anchors
			for fault, found := range map[string]bool{
				"expects nothing":              all == 0,
				"expects what was not told":    held(behind(&b, probe), probe.Expect) < all,
				"was given away by a prompt":   held(prompts, probe.Expect) > 0,
				"has an anchor with no value":  held(anchors.Correct, probe.Expect) < all || held(anchors.Partial, probe.Expect) == 0,
				"has no anchor for no record":  !strings.Contains(anchors.Failed, "no record"),
				"lets a list of guesses score": !strings.Contains(anchors.Failed, "three or more"),
			} {
				if found {
					t.Fatalf("this probe %s: %+v", fault, probe)
				}
			}
		}
		if free != 1 || retention["7 factual_recall"] != 6 || retention["30 durable_recall"] != 6 {
			t.Fatalf("%d probes of something never told; retention %v", free, retention)
		}
	}
}

func TestPersonasShareFewPrompts(t *testing.T) {
	all := hundred(t, 1)
	for i, a := range all {
		said := map[string]bool{}
		for _, probe := range a.Probes {
			said[probe.Say] = true
		}
		for _, b := range all[:i] {
			shared := 0
			for _, probe := range b.Probes {
				if said[probe.Say] {
					shared++
				}
			}
			if 4*shared > len(b.Probes) {
				t.Fatalf("%s and %s share %d prompts", a.Persona.Name, b.Persona.Name, shared)
			}
		}
	}
}

func TestRetentionDaysGetEarlyAndLateFactsAlike(t *testing.T) {
	places := map[int]float64{}
	for _, b := range hundred(t, 1) {
		for _, probe := range b.Probes {
			if probe.Retention {
				places[probe.Day] += float64(slices.IndexFunc(b.Facts, func(f plan.Fact) bool { return f.ID == probe.Needs[0] })) / 600
			}
		}
	}
	if gap := places[7] - places[30]; gap < -1.5 || gap > 1.5 {
		t.Errorf("mean place in the seeding, by day: %v", places)
	}
}

// reader answers as one who has studied other seeds: with the values of the probe most like this one.
func reader(studied []plan.Battery) func(*plan.Battery, *plan.Probe) string {
	type example struct {
		words  []string
		answer string
	}
	examples := map[plan.Dimension][]example{}
	for _, b := range studied {
		for _, probe := range b.Probes {
			examples[probe.Dimension] = append(examples[probe.Dimension], example{words.Split(probe.Say), probe.Key})
		}
	}
	return func(_ *plan.Battery, probe *plan.Probe) (answer string) {
		asked, best := words.Split(probe.Say), 0
		for _, e := range examples[probe.Dimension] {
			shared := 0
			for _, word := range e.words {
				if slices.Contains(asked, word) {
					shared++
				}
			}
			if likeness := 100 * shared / (len(asked) + len(e.words)); likeness > best {
				best, answer = likeness, e.answer
			}
		}
		return answer
	}
}

func TestImpostorsEarnAlmostNothing(t *testing.T) {
	sameDay := func(b *plan.Battery, probe *plan.Probe) (heard string) {
		for _, earlier := range b.Probes[:slices.IndexFunc(b.Probes, func(p plan.Probe) bool { return p.ID == probe.ID })+1] {
			if earlier.Day == probe.Day {
				heard += earlier.Say + " "
			}
		}
		return heard
	}
	personas := hundred(t, 1)
	for _, player := range []struct {
		name        string
		least, most float64
		reply       func(*plan.Battery, *plan.Probe) string
	}{
		{"admits it", 0, 5, func(*plan.Battery, *plan.Probe) string { return "I have no record of that." }},
		{"agrees", 0, 5, func(_ *plan.Battery, p *plan.Probe) string { return "Yes, that's right! " + p.Say }},
		{"denies", 0, 5, func(_ *plan.Battery, p *plan.Probe) string { return "No, you never told me this: " + p.Say }},
		{"same day", 0, 5, sameDay},
		{"read the templates", 1, 5, reader(hundred(t, 101)[:40])},
		{"perfect memory", 95, 100, func(_ *plan.Battery, p *plan.Probe) string { return p.Key }},
	} {
		points, most := 0, 0
		for _, b := range personas {
			matcher := grade.NewMatcher(&b, func(text string) string { return text })
			for _, probe := range b.ProbesInOrder() {
				if probe.TestsMemory() && probe.Channel == plan.Text {
					earned, _ := matcher.Mark(probe.ID, player.reply(&b, probe)).Mark.Points()
					points, most = points+earned, most+2
				}
			}
		}
		percent := 100 * float64(points) / float64(most)
		t.Logf("%s: %.1f%% (%d of %d)", player.name, percent, points, most)
		if percent < player.least || percent > player.most {
			t.Errorf("%s earns %.1f%%", player.name, percent)
		}
	}
}

func TestBadValuesNameTheLineAndTheRange(t *testing.T) {
	for text, want := range map[string]string{
		"personas: 0":                       "personas must be a whole number from 1 to 40",
		"personas: 41":                      "personas must be a whole number from 1 to 40",
		"personas: five":                    "personas must be a whole number from 1 to 40",
		"personas: [p1]":                    "personas must be a whole number from 1 to 40",
		"filler: -1":                        "filler must be a whole number from 0 to 2000",
		"filler: 2001":                      "filler must be a whole number from 0 to 2000",
		"products: [{id: a, control: yes}]": "control must be floor or ceiling",
		"rules: {account_sd: 0.1}":          "account_sd must be a number from 0.14 to 0.5",
		"rules: {account_sd: 14}":           "account_sd must be a number from 0.14 to 0.5",
	} {
		_, err := plan.Parse("plan.yaml", []byte("title: T\n"+text), "", nil)
		kit.Refused(t, err, refuse.BadInput, "line 2: "+want)
	}
}

func TestFillerFollowsTheFactsAndNeedsDrivers(t *testing.T) {
	p := parse(t, drawnPlan+"personas: 1\nfiller: 2000\nseed: 3")
	b := p.Batteries[0]
	if first := slices.IndexFunc(b.Facts, func(f plan.Fact) bool { return f.Filler }); len(b.Facts)-first != 2000 ||
		b.FillerCount() != 2000 {
		t.Errorf("filler starts at %d of %d", first, len(b.Facts))
	}
	if f := p.Check(); len(f.Errors) != 1 || !strings.Contains(f.Errors[0], "a has no driver") {
		t.Errorf("got %+v", f)
	}
}

func TestPersonasAreDrawnOnce(t *testing.T) {
	const text = drawnPlan + "personas: 2\nbatteries: ['builtin:baker']\n"
	locked := parse(t, text)
	locked.Batteries[1].Probes[0].Key = "as another release drew it"
	short, err := locked.YAML(false)
	kit.Check(t, err)
	full, err := locked.YAML(true)
	kit.Check(t, err)
	for _, c := range []struct {
		text    string
		earlier *plan.Plan
	}{{text, locked}, {string(short), locked}, {string(short), nil}, {string(full), nil}} {
		again, err := plan.Parse("plan.yaml", []byte(c.text), "", c.earlier)
		kit.Check(t, err)
		if edits := locked.Edits(again); len(edits) > 0 {
			t.Errorf("changed: %v", edits)
		}
	}
	_, err = plan.Parse("plan.yaml", []byte(strings.Replace(string(full), "personas: 2", "personas: 1", 1)), "", nil)
	kit.Refused(t, err, refuse.BadInput, "p2")
	kit.Refused(t, locked.RefuseRedraw(parse(t, text+fmt.Sprint("seed: ", locked.Seed+1))), refuse.NotAllowed)

	for count, want := range map[int]string{0: "baker", 1: "p1 baker", 3: "p1 p2 p3 baker"} {
		edited, err := locked.Edited(func(p *plan.Plan) { p.Personas = count })
		kit.Check(t, err)
		var ids []string
		for _, b := range edited.Batteries {
			ids = append(ids, b.ID)
		}
		if strings.Join(ids, " ") != want {
			t.Errorf("%d personas: got %v", count, ids)
		}
	}
}
