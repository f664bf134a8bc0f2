package transcript

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
)

var says = []string{"My dog is Biscuit.", "I'm a welder - mostly ships.", "Who's my dog?", "When is my train?", "The kettle is green."}

func scriptOf(messages []string) Script {
	script := Script{Plain: func(text string) string {
		return strings.Join(strings.Fields(strings.ReplaceAll(text, "\u200b", "")), " ")
	}}
	for turn, text := range messages {
		script.Messages = append(script.Messages, Message{text, turn, true})
	}
	return script
}

// spelt turns / into a line break, and #0 into the first message.
func spelt(page string) string {
	return strings.NewReplacer("/", "\n", "#0", says[0], "#1", says[1], "#2", says[2], "#3", says[3], "#4", says[4]).Replace(page)
}

func sketch(page Page) string {
	var parts []string
	for _, e := range page.Exchanges {
		part := fmt.Sprintf("%d=%s", e.Message, e.Text(Reply))
		if later := e.Text(Later); later != "" {
			part += " later:" + later
		}
		if aside := e.Text(Aside); aside != "" {
			part += " aside:" + aside
		}
		for _, doubt := range e.Doubts {
			part += " ?" + string(doubt.Kind)
		}
		parts = append(parts, strings.ReplaceAll(part, "\n", "/"))
	}
	return strings.Join(parts, "|")
}

// laidOut gives a page of the first messages, with these replies.
func laidOut(layout string, replies ...string) (page string) {
	for n, reply := range replies {
		page += strings.NewReplacer("SAY", fmt.Sprint("#", n), "REPLY", reply, "@", fmt.Sprint(n)).Replace(layout)
	}
	return page
}

const (
	bare     = "SAY/REPLY//"
	named    = "jo_7/3 March 2027 9:1@/SAY//Ava/3 March 2027 9:1@/REPLY//"
	measured = "SAY///REPLY//glimmer/8B/1@ tokens/0.@s///"
	labelled = "[10:0@] Sam: SAY/[10:0@] Luna: REPLY/"
)

func TestPages(t *testing.T) {
	three := func(layout, second string) string { return laidOut(layout, "Sweet.", second, "Biscuit.") }
	around := func(second string) string { return "0=Sweet.|1=" + second + "|2=Biscuit." }
	quoting := func(second string) string { return around(strings.ReplaceAll(spelt(second), "\n", "/")) }
	for name, c := range map[string]struct{ page, want string }{
		"a user's name and dates":   {three(named, "Hot!//Is it?"), around("Hot!//Is it?")},
		"a model's name and counts": {three(measured, "Hot!") + "Context 0.4s/Send", around("Hot!")},
		"names and times in line":   {three(labelled, "Hot!"), around("Hot!")},
		"the same short word":       {"Ok/" + laidOut("SAY/REPLY/", "Ok", "Ok", "Ok"), "0=Ok|1=Ok|2=Ok ?unended"},
		"a quoted fact":             {three(named, "thinks back//#0//And ships."), quoting("thinks back//#0//And ships. ?short_line")},
		"a quotation without names": {three(bare, "You said://#0/And ships."), quoting("You said://#0/And ships. ?quoted")},
		"a quotation under a label": {three(labelled, "#2"), quoting("#2")},
		"a time in a reply":         {three("SAY 9:1@/REPLY/9:1@/", "It leaves at 9:15"), around("It leaves at 9:15")},
		"a time beside every line":  {three("SAY 9:1@ ✓✓/REPLY 9:1@/", "It leaves at 7:30"), around("It leaves at 7:30")},
		"a line that only one has":  {three(named, "Thought for 1m 12s/Hot."), around("Thought for 1m 12s/Hot. ?short_line")},
		"a wide gap":                {three(named, "Hot.///Good morning!"), around("Hot.///Good morning! ?gap")},
		"no reply":                  {three(named, ""), around(" ?empty")},
		"a later message":           {three(named, "Hot.//Ava/4 March 2027 3:40/Morning!"), around("Hot. later:Morning! ?furniture_inside")},
		"a later message in line":   {three(labelled, "Hot./[23:00] Luna: Asleep?"), around("Hot. later:Asleep? ?furniture_inside")},
		"small talk":                {three("You/SAY/Ava/REPLY/", "Hot./You/Yes./Ava/Oh!"), around("Hot. aside:Yes./Oh! ?furniture_inside")},
		"a typo":                    {strings.Replace(three(named, "Hot."), "#1", "I'm a wedler - mostly ships", 1), around("Hot. ?near_match")},
		"a footer":                  {three(named, "Hot.") + "Upgrade today!", around("Hot.") + "//Upgrade today! ?unended"},
		"furniture that one lacks": {
			strings.Replace(three(named, "Hot."), "Ava/3 March 2027 9:11/", "", 1), around("Hot. ?odd_frame ?furniture_missing"),
		},
		"two exchanges":              {laidOut(named, "Sweet.", "Hot."), "0=Sweet. ?few_exchanges|1=Hot. ?few_exchanges"},
		"replies that are all alike": {laidOut("SAY/Ava/REPLY/Copy/", "Ok.", "Ok.", "Ok."), "0=Ok. ?alike|1=Ok. ?alike|2=Ok. ?alike"},
		"a sidebar's title":          {"Recent/#0/Hide panel///" + three(measured, "Hot."), around("Hot.")},
		"a title without its exchange": {
			"Recent/#0/Hide panel///" + strings.SplitN(laidOut(measured, "Sweet.", "Hot.", "Biscuit.", "Soon."), "0.0s///", 2)[1],
			"1=Hot.|2=Biscuit.|3=Soon.",
		},
		"a missing message": {
			strings.Replace(laidOut(bare, "Sweet.", "Hot.", "Biscuit.", "Soon."), "#1", "I weld.", 1),
			"0=Sweet.//I weld./Hot. ?before_missing|2=Biscuit.|3=Soon.",
		},
		"sent again": {three("You/SAY/Ava/REPLY/", "Hot./You/#1/Ava/Hotter."), "0=Sweet.|1=Hot. ?out_of_order|1=Hotter. ?out_of_order|2=Biscuit."},
	} {
		if got := sketch(Split(spelt(c.page), scriptOf(says), Mends{})); got != c.want {
			t.Errorf("%s:\n got %q\nwant %q", name, got, c.want)
		}
	}
}

func TestAnAnswerAboutAShortLineHoldsForItsLike(t *testing.T) {
	text := spelt(laidOut(named, "Thought for 3s/Sweet.", "12/Hot.", "Thought for 41s/Biscuit.", "7/It is soon.", "Noted."))
	var mends Mends
	for i := range 2 {
		e := Split(text, scriptOf(says), mends).Exchanges[i]
		mends = mends.Toggle(e, e.Doubts[0].Line)
		mends = mends.Accept(Split(text, scriptOf(says), mends).Exchanges[i])
	}
	if got, want := sketch(Split(text, scriptOf(says), mends)), "0=Sweet.|1=Hot.|2=Biscuit.|3=7/It is soon. ?short_line|4=Noted."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNoGeneratedReplyIsWrongWithoutADoubt(t *testing.T) {
	layouts := []string{
		bare, named, measured, labelled, "You said:/SAY/Ava said:/REPLY//Copy/Share/", "Mia — Today at 9:0@/SAY/Ava — Today at 9:0@/REPLY/",
	}
	replies := []string{
		"Ok", "Yes.", "Biscuit!//How is he?", "You asked “#2” before.", "It leaves at 7:30", "记得 🐕", "Copy that.", "Ava", "9:15",
		"Hmm.//#0//So there.", "#1", "#4/Is it?", "Two things:/Copy/Paste", "One.///Two.",
	}
	random, exact := rand.New(rand.NewPCG(12, 3)), 0
	for range 1000 {
		var want []string
		for _, i := range random.Perm(len(replies))[:3+random.IntN(3)] {
			want = append(want, replies[i])
		}
		text := []string{"", "Chats/#0/Bread recipe/Settings//"}[random.IntN(2)] + laidOut(layouts[random.IntN(len(layouts))], want...) +
			[]string{"", "Type a message…/Send/"}[random.IntN(2)]
		page := Split(strings.ReplaceAll(spelt(text), "\n", []string{"\n", "\r", "\r\n"}[random.IntN(3)]), scriptOf(says), Mends{})
		for i, e := range page.Exchanges {
			// A doubt about where a message stands shows the exchanges on both sides of it.
			doubted := len(e.Doubts) > 0 || i > 0 && !page.Exchanges[i-1].Answered() || i+1 < len(page.Exchanges) &&
				slices.ContainsFunc(page.Exchanges[i+1].Doubts, func(d Doubt) bool { return d.Kind.Placing() })
			if right := e.Message < len(want) && e.Text(Reply) == spelt(want[e.Message]); right {
				exact++
			} else if !doubted {
				t.Fatalf("%q\ngives %q", text, sketch(page))
			}
		}
	}
	if exact < 3000 {
		t.Errorf("only %d replies are exact", exact)
	}
}

// The pages were copied whole from the two front ends, and each reply was read from its own element. Only SillyTavern's greeting is replaced.
func TestRealPages(t *testing.T) {
	read := func(name string) []byte {
		data, err := os.ReadFile("testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	var replies, exact, doubted int
	for _, product := range []string{"sillytavern", "llama"} {
		var truth []struct {
			Day        int
			Say, Reply string
		}
		if err := json.Unmarshal(read(product+".json"), &truth); err != nil {
			t.Fatal(err)
		}
		var messages []string
		for _, turn := range truth {
			messages = append(messages, turn.Say)
		}
		for _, day := range []int{0, 7, 14, 30} {
			text, mends := string(read(fmt.Sprintf("%s-day%d.txt", product, day))), Mends{}
			page := Split(text, scriptOf(messages), mends)
			for i := range page.Exchanges {
				e := page.Exchanges[i]
				if e.Message != i {
					t.Fatalf("%s, day %d: exchange %d is read as message %d", product, day, i, e.Message)
				}
				if truth[i].Day != day {
					continue
				}
				replies++
				if slices.Equal(strings.Fields(e.Text(Reply)), strings.Fields(truth[i].Reply)) {
					exact++
				} else if len(e.Doubts) == 0 {
					t.Errorf("%s, day %d: without a doubt, %q is read as %q", product, day, truth[i].Reply, e.Text(Reply))
				}
				if len(e.Doubts) > 0 {
					doubted, mends = doubted+1, mends.Accept(e)
					page = Split(text, scriptOf(messages), mends)
				}
			}
		}
	}
	if got, want := fmt.Sprint(replies, exact, doubted), "108 103 19"; got != want {
		t.Errorf("replies, exact and doubted are %s, and the manual says %s", got, want)
	}
}

func BenchmarkSplit(b *testing.B) {
	for _, copies := range []int{1000, 10000} {
		text := spelt(strings.Repeat(laidOut(named, "Sweet.", "Hot.//Is it?", "Biscuit.", "Soon."), copies))
		b.Run(fmt.Sprint(copies), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Split(text, scriptOf(says), Mends{})
			}
		})
	}
}
