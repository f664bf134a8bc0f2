package transcript

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

var script = Script{
	Messages: []string{"My dog is Biscuit.", "I'm a welder - mostly ships.", "Who's my dog?", "When is my train?"},
	Senders:  []string{"Mia"},
	Products: []string{"Ava"},
	Plain: func(text string) string {
		return strings.Join(strings.Fields(strings.NewReplacer("’", "'", "—", "-").Replace(text)), " ")
	},
}

func sketch(page Page) string {
	var parts []string
	for _, e := range page.Exchanges {
		part := fmt.Sprintf("%d=%s", e.Message, e.Reply(true))
		if e.Aside != "" {
			part += " +aside"
		}
		if len(e.Doubts) > 0 {
			part += " +doubt"
		}
		parts = append(parts, strings.ReplaceAll(part, "\n", "/"))
	}
	return strings.Join(parts, "|")
}

func TestPages(t *testing.T) {
	spell := strings.NewReplacer("/", "\n", "#0", script.Messages[0], "#1", script.Messages[1], "#2", script.Messages[2],
		"#3", script.Messages[3])
	for name, c := range map[string]struct{ page, want string }{
		"the same short word":  {"Ok/#0/Ok/#1/Ok/#2/Ok", "0=Ok|1=Ok|2=Ok"},
		"an unknown name":      {"Sam/#0/Luna/Nice./Sam/#1/Luna/Hot.", "0=Nice.|1=Hot."},
		"a sidebar":            {"Chats/#0/Bread recipe/Settings/#0/Sweet!/#1/Hot.", "0=Sweet!|1=Hot."},
		"the first sent twice": {"Chats/#0/Sweet!/#0/You told me./#1/Hot.", "0=Sweet!|0=You told me.|1=Hot."},
		"quoted within a line": {
			"#2/You asked: #2/“#2”/> #0/Biscuit.", "2=You asked: Who's my dog?/“Who's my dog?”/> My dog is Biscuit./Biscuit.",
		},
		"quoted after a colon":    {"#2/You once wrote:/#0/#3/Soon.", "2=You once wrote:/My dog is Biscuit. +doubt|3=Soon."},
		"quoted under a name":     {"You/#0/Ava/#0/Noted./You/#1/Ava/Hot.", "0=My dog is Biscuit./Noted.|1=Hot."},
		"an echo":                 {"#0/Hi./#2/#2/Biscuit.", "0=Hi.|2=Who's my dog?/Biscuit. +doubt"},
		"no reply":                {"You/#0/10:01/You/#1/10:02/Ava/Hot.", "0=|1=Hot."},
		"a time for an answer":    {"#2/10:01/Biscuit./10:01/#3/10:02/7:30/10:02", "2=Biscuit.|3=7:30 +doubt"},
		"a wrapped time":          {"#2/Biscuit./#3/It leaves at/7:30", "2=Biscuit.|3=It leaves at/7:30"},
		"a wrapped day":           {"#2/Biscuit./#3/It leaves on/Tuesday", "2=Biscuit.|3=It leaves on/Tuesday"},
		"a name for an answer":    {"You/#2/Ava/Mia/You/#3/Ava/Ava", "2=Mia +doubt|3=Ava +doubt"},
		"small talk":              {"You/#0/Ava/Sweet!/You/He is brown/Ava/Oh!/You/#1/Ava/Hot.", "0=Sweet! +aside|1=Hot."},
		"small talk with a label": {"Sam: #0/Luna: Sweet!/Sam: hi/Luna: Oh!/Sam: #1/Luna: Hot.", "0=Sweet! +aside|1=Hot."},
		"a mistyped message":      {"#2/Biscuit./When is my trian?/Soon.", "2=Biscuit. +aside"},
		"an unknown footer":       {"#0/Sweet!/Copy/#1/Hot./Copy/Upgrade now for more.", "0=Sweet!|1=Hot."},
		"only a footer":           {"#0/Sweet!/#1/Type a message/Send", "0=Sweet!|1="},
	} {
		if got := sketch(Split(spell.Replace(c.page), script)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestGeneratedPagesGiveBackTheirReplies(t *testing.T) {
	layouts := []string{
		"{say}\n{reply}\n",
		"You said:\n{say}\nAva said:\n{reply}\n\nCopy\nGood response\n",
		"Mia\n{time}\n{say}\n\nAva\n{time}\n{reply}\n\n",
		"[{time}] Sam: {say}\n[{time}] Luna: {reply}\n",
		"{say} {time} ✓✓\n{reply} {time}\n",
		"Mia — Today at {time}\n{say}\nAva — Today at {time}\n{reply}\n",
	}
	replies := []string{
		"Ok", "Ok", "Yes.", "Biscuit!\n\nHow is he?", "You asked “Who's my dog?” before.", "It leaves at 7:30", "记得 🐕", "Copy that.",
	}
	random := rand.New(rand.NewPCG(12, 3))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	for range 500 {
		layout := pick(layouts...)
		text := pick("", "Chats\n"+script.Messages[0]+"\nBread recipe\nSettings\n")
		var want []string
		for i, message := range script.Messages[:2+random.IntN(3)] {
			say := strings.NewReplacer("'", pick("'", "’"), "-", pick("-", "—"), " ", pick(" ", "  ", "\u00a0", "\n")).Replace(message)
			reply := pick(replies...)
			text += strings.NewReplacer("{say}", say, "{reply}", reply, "{time}", fmt.Sprintf("10:%02d PM", i)).Replace(layout)
			want = append(want, fmt.Sprintf("%d=%s", i, strings.ReplaceAll(reply, "\n", "/")))
		}
		text += pick("", "Type a message…\nSend\n", "Ava can make mistakes. Check important info.")
		text = strings.ReplaceAll(text, "\n", pick("\n", "\r", "\r\n"))
		page := Split(text, script)
		if got := sketch(page); got != strings.Join(want, "|") {
			t.Fatalf("%q\ngot  %q\nwant %q", text, got, strings.Join(want, "|"))
		}
		if strings.Contains(text[page.Start:], "Bread") {
			t.Fatalf("the sidebar is within the evidence of %q", text)
		}
		for _, e := range page.Exchanges {
			letters := func(text string) int { return len(strings.Join(strings.Fields(text), "")) }
			if letters(e.Reply(false)) != letters(e.Reply(true))+letters(strings.Join(e.Furniture(), "")) {
				t.Fatalf("%q loses more than its listed furniture %q", e.Reply(false), e.Furniture())
			}
		}
	}
}
