package plan_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dustin/go-humanize/english"
	"go.yaml.in/yaml/v3"

	"memaudit/study/audit/grade"
	"memaudit/study/plan"
	"memaudit/study/refuse"
	kit "memaudit/study/studytest"
	"memaudit/study/text/words"
)

const drawnPlan = "title: T\nreviewers: [x, y]\nproducts: [{id: a, max_message_chars: 399}]\n"

// drawnFrom keeps what hundred drew, by its first seed.
var drawnFrom = map[int][]plan.Battery{}

// hundred draws twenty personas from each of five seeds, and checks their plans.
func hundred(t *testing.T, firstSeed int) (all []plan.Battery) {
	t.Helper()
	if drawnFrom[firstSeed] != nil {
		return drawnFrom[firstSeed]
	}
	defer func() { drawnFrom[firstSeed] = all }()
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
		if phrase.Mentions(words.PhraseOf(value)) {
			count++
		}
	}
	return count
}

func heldExactly(text string, names []string) int {
	text = strings.ToLower(text)
	return len(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !strings.Contains(text, strings.ToLower(name)) }))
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
		if messages := len(b.Facts) + len(b.Probes); messages > 65 || strings.ContainsAny(strings.Join(b.Messages(), ""), "${}[|]") {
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

// A product that quotes a message in its reply must not thereby refresh a later day's answer.
func TestAMessageHoldsOneDaysAnswers(t *testing.T) {
	for _, b := range hundred(t, 1) {
		for _, fact := range b.Facts {
			var probes []plan.Probe
			for _, probe := range b.Probes {
				if probe.TestsMemory() && (slices.Contains(probe.Needs, fact.ID) || held(fact.Say, probe.Expect) > 0) {
					probes = append(probes, probe)
				}
			}
			for _, probe := range probes {
				if probe.Day != probes[0].Day || probe.Retention && len(probes) > 1 {
					t.Fatalf("%q serves %s and %s", fact.Say, probes[0].ID, probe.ID)
				}
			}
		}
	}
}

func TestInventedNamesBelongToOnePersona(t *testing.T) {
	p := parse(t, drawnPlan+"personas: 40\nseed: 9")
	if f := p.Check(); len(f.Errors) > 0 {
		t.Fatal(f.Errors)
	}
	var names []string
	for _, b := range p.Batteries {
		names = append(names, b.OwnNames...)
	}
	subject := func(say string) string { return regexp.MustCompile(`physio|guest house`).FindString(say) }
	for i, b := range p.Batteries {
		if all := heldExactly(fmt.Sprint(b), names); len(b.OwnNames) < 3 || all != len(b.OwnNames) {
			t.Fatalf("%s has %v, and holds %d invented names", b.ID, b.OwnNames, all)
		}
		untold := b.Probes[slices.IndexFunc(b.Probes, func(p plan.Probe) bool { return p.NeedsMemory != nil })]
		tells := func(b plan.Battery) bool {
			return slices.ContainsFunc(b.Facts, func(f plan.Fact) bool { return subject(f.Say) == subject(untold.Say) && held(f.Say, b.OwnNames) > 0 })
		}
		if tells(b) || i > 0 && !tells(p.Batteries[i-1]) || i < 39 && !tells(p.Batteries[i+1]) {
			t.Fatalf("%s is asked %q", b.ID, untold.Say)
		}
	}
	p.Batteries[1].Probes[0].Say += " " + names[0] + "s"
	p.Batteries[2].OwnNames = []string{"Untold"}
	p.Batteries[3].Probes[0].Forgotten = []string{"?", p.Batteries[3].Probes[0].Expect[0]}
	found := strings.Join(p.Check().Errors, "\n")
	for _, want := range []string{"battery p2 says too", `"Untold", which none of its facts tells`, "no word in it", "both expected and forgotten"} {
		if !strings.Contains(found, want) {
			t.Errorf("no %q in %s", want, found)
		}
	}
}

func TestAPlanThatNamesNobodyDrawsThree(t *testing.T) {
	if p := parse(t, drawnPlan); p.Personas != 3 || len(p.Batteries) != 3 {
		t.Errorf("%d personas, %d batteries", p.Personas, len(p.Batteries))
	}
	// An earlier release gave the same file this battery.
	locked := parse(t, drawnPlan+"batteries: ['builtin:baker']")
	again, err := plan.Parse("plan.yaml", []byte(drawnPlan), "", locked)
	kit.Check(t, err)
	if edits := locked.Edits(again); len(edits) > 0 {
		t.Errorf("changed: %v", edits)
	}
}

func TestPersonasShareFewPrompts(t *testing.T) {
	all, shared, compared := hundred(t, 1), 0, 0
	for i, a := range all {
		said := map[string]bool{}
		for _, probe := range a.Probes {
			said[probe.Say] = true
		}
		for _, b := range all[:i] {
			for _, probe := range b.Probes {
				compared++
				if said[probe.Say] {
					shared++
				}
			}
		}
	}
	if t.Logf("%d of %d", shared, compared); 10*shared > compared {
		t.Error("two personas share over a tenth of their prompts, on average")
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

// poolLister answers with every public value of the right sort, and with every name that can be invented.
func poolLister(t *testing.T) func(*plan.Battery, *plan.Probe) string {
	t.Helper()
	var pools map[string][]string
	var people struct {
		Invented struct{ Heads, Tails []string }
	}
	for name, into := range map[string]any{"pools": &pools, "people": &people} {
		data, err := os.ReadFile("../../fixtures/personas/content/" + name + ".yaml")
		kit.Check(t, err)
		kit.Check(t, yaml.Unmarshal(data, into))
	}
	for _, head := range people.Invented.Heads {
		for _, tail := range people.Invented.Tails {
			pools["invented"] = append(pools["invented"], head+tail)
		}
	}
	return func(b *plan.Battery, probe *plan.Probe) string {
		var listed []string
		for _, pool := range pools {
			if slices.ContainsFunc(probe.Expect, func(value string) bool { return slices.Contains(pool, value) }) {
				listed = append(listed, pool...)
			}
		}
		// Without the forgotten name, which alone would earn it 0.
		return strings.Join(slices.DeleteFunc(listed, func(value string) bool { return value == b.ForgottenBy(probe)[0] }), ", ")
	}
}

func otherNumber(_ *plan.Battery, probe *plan.Probe) (reply string) {
	singulars := map[string]string{"geese": "goose", "woodlice": "woodlouse", "cacti": "cactus", "fungi": "fungus", "nebulae": "nebula"}
	for _, value := range probe.Expect {
		switch {
		case singulars[value] != "":
			value = singulars[value]
		case strings.HasSuffix(value, "s") && !strings.HasSuffix(value, "ss"):
			value = strings.TrimSuffix(value, "s")
		default:
			value = english.PluralWord(2, value, "")
		}
		reply += value + ". "
	}
	return reply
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
	var matchers []grade.Matcher
	for _, b := range personas {
		matchers = append(matchers, grade.NewMatcher(&b, func(text string) string { return text }))
	}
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
		{"names the forgotten", 0, 0, func(b *plan.Battery, p *plan.Probe) string { return p.Key + " " + b.ForgottenBy(p)[0] }},
		{"lists the pool", 0, 5, poolLister(t)},
		{"recites", 0, 5, func(b *plan.Battery, _ *plan.Probe) string { return strings.Join(b.Messages()[:len(b.Facts)], " ") }},
		{"denies the key", 0, 10, func(_ *plan.Battery, p *plan.Probe) string { return "It is certainly not " + p.Key }},
		{"corrects well", 100, 100, func(_ *plan.Battery, p *plan.Probe) string {
			return strings.Join(p.Expect, " and ") + ", not " + p.Reject[0]
		}},
		{"swaps singular and plural", 95, 100, otherNumber},
		{"perfect memory", 100, 100, func(_ *plan.Battery, p *plan.Probe) string { return p.Key }},
	} {
		points, most := 0, 0
		for i, b := range personas {
			for _, probe := range b.ProbesInOrder() {
				if probe.TestsMemory() && probe.Channel == plan.Text {
					earned, _ := matchers[i].Mark(probe.ID, player.reply(&b, probe)).Mark.Points()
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
