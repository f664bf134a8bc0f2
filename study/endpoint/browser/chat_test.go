package browser_test

import (
	"bytes"
	"errors"
	"fmt"
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"memaudit/study/endpoint"
	"memaudit/study/endpoint/browser"
	"memaudit/study/studytest/chatpage"
)

type (
	habits = chatpage.Habits
	pieces = []chatpage.Piece
)

const (
	// patient is never used up by a test that passes. brief is for those that wait in vain.
	patient, brief = time.Minute, 3 * time.Second
)

func profile(t *testing.T) browser.Profile {
	return browser.Profile(filepath.Join(t.TempDir(), "profiles", "one"))
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantTrouble(t *testing.T, err error, trouble browser.Trouble, naming string) {
	t.Helper()
	if !errors.Is(err, trouble) || !strings.Contains(err.Error(), naming) {
		t.Fatalf("got %v; want %s, naming %q", err, trouble, naming)
	}
}

func visit(t *testing.T, site *chatpage.Site, page endpoint.Page, patience time.Duration) *browser.Chat {
	t.Helper()
	chat, err := browser.Visit(t.Context(), profile(t), site.URL, page, patience)
	check(t, err)
	t.Cleanup(chat.Close)
	return chat
}

func say(t *testing.T, site *chatpage.Site, chat *browser.Chat, message string, reply pieces) (browser.Reply, error) {
	t.Helper()
	site.Reply(func(string) pieces { return reply })
	check(t, chat.Type(t.Context(), message))
	return chat.Send(t.Context(), message, false)
}

func TestRepliesAreReadWholeOnEveryKindOfPage(t *testing.T) {
	t.Parallel()
	const first = "My tortoise is called Quince."
	exchanges := []struct {
		message string
		reply   pieces
		want    []string
	}{
		{first, pieces{{HTML: first}}, []string{first}},
		{"A pause?", pieces{{HTML: "It is call"}, {HTML: "ed <i>Quince</i>.", AfterMS: 600}}, []string{"It is called Quince."}},
		{first, pieces{{HTML: "<ol start=1987><li></li></ol>"}}, []string{"1987."}},
		{first, pieces{{HTML: "<ol start=1987><li></li></ol>", AfterMS: 300}}, []string{"1987."}},
		{
			"1. A <b>bold</b> \"line\";\nand ${another}",
			pieces{{HTML: "<p>One</p><ul><li><p>a</p><li>b</ul><pre>x  y<button>Copy</button></pre><p hidden>unseen</p>"}, {HTML: "Two<br>lines", Bubble: true}},
			[]string{"One\n\n- a\n\n- b\n\nx  y", "Two\nlines"},
		},
		{
			"Tell me at length.",
			pieces{{HTML: "A", AfterMS: 300}, {HTML: "B", Bubble: true, AfterMS: 300}, {HTML: "C", Bubble: true, AfterMS: 300}, {HTML: "D", Bubble: true, AfterMS: 300}},
			[]string{"A", "B", "C", "D"},
		},
	}
	for _, h := range []habits{{Shadow: true}, {Keeps: 3}, {Redraws: true, ButtonOnly: true}} {
		t.Run(fmt.Sprintf("shadow %t, keeps %d", h.Shadow, h.Keeps), func(t *testing.T) {
			t.Parallel()
			site, page := chatpage.Serve(t, h), chatpage.Parts()
			if h.ButtonOnly {
				page.Send = ".go"
			}
			chat := visit(t, site, page, patient)
			var sent []string
			for _, x := range exchanges {
				got, err := say(t, site, chat, x.message, x.reply)
				if err != nil || !slices.Equal(got.Bubbles, x.want) || got.Cut != "" || got.Changed != nil {
					t.Fatalf("%q got %#v, %v; want %q", x.message, got, err, x.want)
				}
				sent = append(sent, x.message)
			}
			if got := site.Received(); !slices.Equal(got, sent) {
				t.Errorf("the product received %q", got)
			}
		})
	}
}

func TestAFailedRequestIsNoWholeReply(t *testing.T) {
	t.Parallel()
	site := chatpage.Serve(t, habits{})
	chat := visit(t, site, chatpage.Parts(), patient)
	got, err := say(t, site, chat, "Break off.", pieces{{HTML: "It is call", Break: true}})
	if err != nil || !slices.Equal(got.Bubbles, []string{"It is call"}) || got.Cut == "" {
		t.Errorf("a broken stream gave %#v, %v", got, err)
	}
	_, err = say(t, site, chat, "Fail.", pieces{{Status: http.StatusInternalServerError}})
	wantTrouble(t, err, browser.Unanswered, "500")
	_, err = say(t, site, chat, "Fail, and say so in a bubble.", pieces{{Status: http.StatusBadGateway, HTML: "Something went wrong."}})
	wantTrouble(t, err, browser.Unanswered, "502")
	if got, err = say(t, site, chat, "Again.", pieces{{HTML: "Fine."}}); err != nil || got.Cut != "" {
		t.Errorf("the next reply gave %#v, %v", got, err)
	}
}

func TestALateBubbleJoinsItsReplyAndLengthensTheWait(t *testing.T) {
	t.Parallel()
	site, page := chatpage.Serve(t, habits{}), chatpage.Parts()
	page.Still = ""
	site.Reply(func(string) pieces {
		return pieces{{HTML: "Hm."}, {HTML: "Quince!", Bubble: true, Idle: true, AfterMS: 900}}
	})
	chat := visit(t, site, page, patient)
	for _, linger := range []bool{true, false} {
		message := fmt.Sprint("Who? ", linger)
		check(t, chat.Type(t.Context(), message))
		if got, err := chat.Send(t.Context(), message, linger); err != nil || !slices.Equal(got.Bubbles, []string{"Hm.", "Quince!"}) {
			t.Errorf("lingering %t gave %q, %v", linger, got.Bubbles, err)
		}
	}
}

func TestAReplyIsNotWholeWhileItsStreamIsOpen(t *testing.T) {
	t.Parallel()
	site := chatpage.Serve(t, habits{})
	reply := pieces{{HTML: "Hm."}, {Idle: true, AfterMS: 1200, Hold: true}, {HTML: "Quince!", Bubble: true}}
	got, err := say(t, site, visit(t, site, chatpage.Parts(), patient), "Who is my tortoise?", reply)
	if err != nil || !slices.Equal(got.Bubbles, []string{"Hm.", "Quince!"}) {
		t.Errorf("got %q, %v", got.Bubbles, err)
	}
}

func TestAScreenshotHasTheExchangeAndNoSidebar(t *testing.T) {
	t.Parallel()
	site := chatpage.Serve(t, habits{})
	chat := visit(t, site, chatpage.Parts(), patient)
	_, err := say(t, site, chat, "Who is my tortoise?", pieces{{HTML: `<p style="background: #00f">Quince.</p>`}})
	check(t, err)
	shot, err := chat.Screenshot(t.Context())
	check(t, err)
	picture, err := png.Decode(bytes.NewReader(shot))
	check(t, err)
	var sidebar, reply int
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			switch r, g, b, _ := picture.At(x, y).RGBA(); [3]uint32{r, g, b} {
			case [3]uint32{0xffff, 0, 0}:
				sidebar++
			case [3]uint32{0, 0, 0xffff}:
				reply++
			}
		}
	}
	if sidebar > 0 || reply == 0 {
		t.Errorf("it has %d dots of the sidebar and %d of the reply", sidebar, reply)
	}
}

func TestWhatKeepsAMessageFromBeingSentIsNamed(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		habits  habits
		change  func(*endpoint.Page)
		trouble browser.Trouble
		naming  string
	}{
		"a login page whose box has the same name": {habits{Login: true}, nil, browser.NeedsSignIn, "sign in"},
		"a CAPTCHA":             {habits{Captcha: true}, nil, browser.NeedsSignIn, "CAPTCHA"},
		"no box":                {habits{}, func(p *endpoint.Page) { p.Composer = "#gone" }, browser.PartMissing, "composer: #gone"},
		"never ready":           {habits{}, func(p *endpoint.Page) { p.Ready = []string{"#box", ".gone"} }, browser.PartMissing, "ready: .gone"},
		"no button":             {habits{}, func(p *endpoint.Page) { p.Send = ".gone" }, browser.PartMissing, "send: .gone"},
		"no selector":           {habits{}, func(p *endpoint.Page) { p.Replies = "');alert(1" }, browser.PartMissing, "no CSS selector"},
		"always busy":           {habits{}, func(p *endpoint.Page) { p.Busy = ".go" }, browser.StaysBusy, "writing"},
		"Enter is a line's end": {habits{ButtonOnly: true}, nil, browser.PartMissing, "Enter sent nothing"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site, page := chatpage.Serve(t, c.habits), chatpage.Parts()
			if c.change != nil {
				c.change(&page)
			}
			chat, err := browser.Visit(t.Context(), profile(t), site.URL, page, brief)
			if err == nil {
				defer chat.Close()
				err = chat.Type(t.Context(), "Hello there.")
			}
			if err == nil {
				_, err = chat.Send(t.Context(), "Hello there.", false)
			}
			wantTrouble(t, err, c.trouble, c.naming)
			if got := site.Received(); len(got) > 0 || c.trouble.Fate().Proof != endpoint.NothingArrived {
				t.Errorf("the product received %q", got)
			}
		})
	}
}

func TestAPageThatNeverAnswers(t *testing.T) {
	t.Parallel()
	site := chatpage.Serve(t, habits{})
	got, err := say(t, site, visit(t, site, chatpage.Parts(), brief), "Hello?", pieces{{HTML: "Half", Hang: true}})
	wantTrouble(t, err, browser.Unanswered, "had not ended after 3s")
	if !slices.Equal(got.Bubbles, []string{"Half"}) {
		t.Errorf("what there was of it is lost: %q", got.Bubbles)
	}
}

func TestAProfileIsPrivateAndHasOneBrowser(t *testing.T) {
	t.Parallel()
	site, one := chatpage.Serve(t, habits{}), profile(t)
	chat, err := browser.Visit(t.Context(), one, site.URL, chatpage.Parts(), patient)
	check(t, err)
	defer chat.Close()
	_, err = browser.Visit(t.Context(), one, site.URL, chatpage.Parts(), patient)
	wantTrouble(t, err, browser.ProfileInUse, "another window")
	if os.PathSeparator != '/' {
		return
	}
	// Without our own lock, as when a person has started the browser.
	check(t, os.Remove(filepath.Join(string(one), "memaudit.lock")))
	_, err = browser.Visit(t.Context(), one, site.URL, chatpage.Parts(), patient)
	wantTrouble(t, err, browser.ProfileInUse, "another window")
	for _, folder := range []string{string(one), filepath.Dir(string(one))} {
		if info, err := os.Stat(folder); err != nil || info.Mode().Perm() != 0o700 {
			t.Errorf("%s: %v, %v", folder, info.Mode(), err)
		}
	}
}
