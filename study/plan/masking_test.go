package plan_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"

	"memaudit/study/plan"
	"memaudit/study/plan/mask"
)

func maskedPlan() *plan.Plan {
	return &plan.Plan{
		Products: []plan.Product{
			{
				ID: "a", Name: "Alpha Pal", Aliases: []string{"Ava", "Zoë", "Pi", "Ami", "Max"},
				Setup: plan.Setup{Plan: "Pro", Model: "undisclosed"},
			},
			{ID: "b", Name: "Beta Buddy", Aliases: []string{"D'Arcy", "Moonbeam"}, Setup: plan.Setup{Plan: "Free, then Creative Friend Plus monthly", Model: "acme/Quill-7b"}},
			{ID: "c", Name: "Kindred.AI", Aliases: []string{"小冰", "루다"}, Setup: plan.Setup{Plan: "Ember (monthly)", Model: "Biscuit"}},
		},
		Batteries: []plan.Battery{{Probes: []plan.Probe{{Key: "Biscuit"}}}},
	}
}

var ordinaryTexts = []string{
	"Pro", "Free", "undisclosed", "available", "#available", "a value", "lava", "Java", "pies", "am I", "an ember", "monthly",
	"Biscuit", "kindred. AI", "Maximum", "#happiness", "Avalon", "pal", "a friend plus one", "Creative friend", "Friend. Plus", "LaMax", "PINs", "AVAILABLE", "Pizza", "\xff", "🐕", "café",
}

func TestMaskNamesAsPeopleWriteThem(t *testing.T) {
	masker := maskedPlan().Masker()
	for text, want := range map[string]string{
		"Avas and Ava’s": "_s and _’s", "Maxes": "_s", "beta buddies": "_s", "alpha pals": "_s", "Ava2": "_2",
		"#AlphaPal #ILoveAva #alphapalforever @AvaBot": "#_ #ILove_ #_forever @_Bot", "Alpha‑Pal alpha_pal **Alpha** Pal": "_ _ **_",
		"D’Arcy, Darcy, d arcy": "_, _, _", "Zoe\u0308 Zoe ＡＶＡ": "_ _ _", "Moon Beam": "_", "Kindred AI, KindredAI": "_, _",
		"AvaPlus MoonbeamAI AVAPlus PiPro avaBot": "_Plus _AI _Plus _Pro _Bot", "SuperMoonbeam, MyAlphaPalPro": "Super_, My_Pro",
		"Get Creative Friend Plus, or FriendPlus": "Get _, or _",
		"quill 7B, Quill7b":                       "_, _", "I run on Ember.": "I run on _.", "我是小冰。": "我是_。", norm.NFD.String("루다"): "_",
	} {
		if got := strings.ReplaceAll(masker.Mask(text), mask.Placeholder, "_"); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestMaskHidesEveryVariantAndNothingElse(t *testing.T) {
	masker, dice := maskedPlan().Masker(), rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[dice.IntN(len(from))] }
	for range 3000 {
		name := pick("Alpha Pal", "Beta Buddy", "D Arcy", "Zoë", "Ava", "Quill 7b", "Kindred AI")
		name = strings.ReplaceAll(name, " ", pick("", " ", "  ", "\r\n", "\u00a0", "-", "–", "_", "'", "’", ".", "\u200b"))
		name = pick(name, strings.ToUpper(name), strings.ToLower(name), norm.NFD.String(name))
		before := pick(ordinaryTexts...) + pick(" ", " #", " @", " (", "\n")
		after := pick("", "'s", "’s", ",", "!") + " " + pick(ordinaryTexts...)
		if got := masker.Mask(before + name + after); got != before+mask.Placeholder+after {
			t.Fatalf("%q became %q", before+name+after, got)
		}
	}
}

func TestMaskVariantsAddNoLockWarning(t *testing.T) {
	const text = `
reviewers: [ann, bob]
products: [{id: one, model: Quill-7b, aliases: [Ava]}]
batteries: [{id: b, persona: {name: Mia}, probes: [{id: p, day: 7, dimension: factual_recall, say: Well, key: KEY}]}]`
	for key, warns := range map[string]bool{"Ava": true, "Avas": false, "Quill-7b": false} {
		found := parse(t, strings.Replace(text, "KEY", key, 1)).Check()
		if got := strings.Contains(strings.Join(found.Warnings, "\n"), "see masked"); got != warns {
			t.Errorf("the key %s gives %v", key, found)
		}
	}
}

func BenchmarkMask(b *testing.B) {
	masker := maskedPlan().Masker()
	for name, unit := range map[string]string{"prose": "Ava has a value. ", "tag": "#alphapa", "gap": " ", "accents": "\u0308"} {
		text := "Alpha" + strings.Repeat(unit, 1<<20/len(unit))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				masker.Mask(text)
			}
		})
	}
}
