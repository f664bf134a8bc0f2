package remote_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"memaudit/rubric"
	"memaudit/study/endpoint/browser"
	"memaudit/study/studytest"
)

type step = chromedp.Action[chromedp.Void]

// phone is a real browser at a phone's size.
type phone struct {
	t   *testing.T
	tab context.Context
}

// plainHost leads to loopback under a name that the browser trusts no more than an address on a home network.
const plainHost = "laptop.test"

func newPhone(t *testing.T) phone {
	program, err := browser.Find()
	if err != nil {
		t.Skip(err)
	}
	patience, stop := context.WithTimeout(context.Background(), 2*time.Minute)
	t.Cleanup(stop)
	allocator, endProcess := chromedp.NewExecAllocator(patience, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(program), chromedp.StartTimeout(time.Minute), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP "+plainHost+" 127.0.0.1"))...)
	t.Cleanup(endProcess)
	tab, endTab := chromedp.NewContext(allocator)
	t.Cleanup(endTab)
	p := phone{t, tab}
	p.do(chromedp.EmulateViewport(390, 750, chromedp.EmulateMobile, chromedp.EmulateTouch))
	return p
}

func (p phone) do(steps ...step) {
	p.t.Helper()
	check(p.t, chromedp.Do(p.tab, steps...))
}

// load does something that brings another page, and checks what that says.
func (p phone) load(action step, texts ...string) {
	p.t.Helper()
	_, err := chromedp.RunResponse(p.tab, action)
	check(p.t, err)
	p.see(texts...)
}

func (p phone) open(link string, texts ...string) {
	p.t.Helper()
	p.load(chromedp.Navigate(strings.Replace(link, "127.0.0.1", plainHost, 1)), texts...)
}

func (p phone) read(expression string) string {
	p.t.Helper()
	value, err := chromedp.Run(p.tab, chromedp.Evaluate[string]("String("+expression+")"))
	check(p.t, err)
	return value
}

func (p phone) want(expression, want string) {
	p.t.Helper()
	if got := p.read(expression); got != want {
		p.t.Fatalf("%s is %q, want %q", expression, got, want)
	}
}

func (p phone) await(condition string) {
	p.t.Helper()
	_, err := chromedp.Run(p.tab, chromedp.Poll[bool](condition))
	check(p.t, err)
}

func (p phone) see(texts ...string) {
	p.t.Helper()
	page := p.read("document.body.innerText")
	for _, text := range texts {
		if !strings.Contains(page, text) {
			p.t.Fatalf("%q is not in:\n%s", text, page)
		}
	}
	p.want("document.documentElement.scrollWidth", "390")
	p.want("[document.images.length, document.scripts.length]", "0,1")
}

func tap(selector string) step { return chromedp.Click(chromedp.CSS(selector)) }

// press sends a key with its character in one event, as a keyboard does: a page that takes the key gets no text too.
func press(key string) step {
	event := input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeKeyDown, Key: key}
	if len(key) == 1 {
		event.Text = key
	}
	return func(ctx context.Context, _ *chromedp.Target) (done chromedp.Void, err error) {
		_, err = chromedp.Call(ctx, input.DispatchKeyEvent, event)
		return done, err
	}
}

func (p phone) write(text string) {
	p.t.Helper()
	_, err := chromedp.Call(p.tab, input.InsertText, input.InsertTextParams{Text: text})
	check(p.t, err)
}

func (p phone) paste() {
	p.t.Helper()
	key := input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeKeyDown, Commands: []string{"paste"}}
	_, err := chromedp.Call(p.tab, input.DispatchKeyEvent, key)
	check(p.t, err)
}

// photograph saves the page in light and dark, for someone to look at, if MEMAUDIT_SCREENSHOTS names a folder.
func (p phone) photograph(name string) {
	folder := os.Getenv("MEMAUDIT_SCREENSHOTS")
	if folder == "" {
		return
	}
	for _, scheme := range []string{"dark", "light"} {
		media := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}}
		_, err := chromedp.Call(p.tab, emulation.SetEmulatedMedia, media)
		check(p.t, err)
		picture, err := chromedp.Run(p.tab, chromedp.CaptureScreenshot())
		check(p.t, err)
		check(p.t, os.WriteFile(filepath.Join(folder, name+"-"+scheme+".png"), picture, 0o600))
	}
}

func TestACheckpointIsCapturedAndMarkedOnAPhone(t *testing.T) {
	t.Parallel()
	s := serve(t, strings.Replace(studytest.SmallPlan, "plan: Pro,", "plan: Pro, chats: fresh,", 1))
	s.toDay7()
	p := newPhone(t)
	captureDay7(s, p)
	markBothRounds(s, p)
}

func captureDay7(s *served, p phone) {
	p.open(s.links["olga"], "Choose a run", "Day 7, probe 1 of 2")
	p.want("navigator.clipboard", "undefined")
	p.photograph("runs")
	p.load(tap("a.due"), "Open a new chat with Alpha Pal")
	p.want(`document.body.textContent.includes("Who is my dog?")`, "false")
	p.photograph("new-chat")
	p.load(tap("[value=new-chat]"), "Who is my dog?")

	p.do(tap("#copy"), tap("#reply"))
	p.paste()
	p.want("reply.value", "Who is my dog?")
	p.load(tap("[value=record]"), "The reply is the prompt itself")
	p.photograph("doubt")
	p.read("reply.select(), reply.focus()")
	p.write("\n" + markup)
	p.await("localStorage.length === 0")
	p.open(s.links["olga"] + "run?run=" + run)
	p.want("reply.value", "\n"+markup)

	picture := filepath.Join(s.t.TempDir(), "screen.png")
	check(s.t, os.WriteFile(picture, []byte("a picture"), 0o600))
	p.load(chromedp.SetUploadFiles(chromedp.CSS("#screenshot"), []string{picture}), "Attached: screen.png")
	p.load(tap("[value=record]"), "Recorded alpha/mini/pet", "I am a pilot now.")

	// What is pasted while the study cannot be reached stays on the phone.
	p.read(`window.fetch = () => Promise.reject()`)
	p.do(tap("#reply"))
	p.write("A pilot! Ava is proud of you.")
	p.await("!unsaved.hidden")
	p.load(chromedp.Reload())
	p.want("reply.value", "A pilot! Ava is proud of you.")
	p.photograph("operator")
	p.load(tap("[value=record]"), "That ends day 7", "Choose a run")

	pet := s.detail("pet")
	if pet.Text() != "\n"+markup || len(pet.History) != 1 || len(pet.Evidence) != 1 || pet.Evidence[0].Size != 9 || !pet.Evidence[0].Private {
		s.t.Fatalf("stored %+v", pet)
	}
}

func markBothRounds(s *served, p phone) {
	isPet := func() bool { return strings.Contains(p.read("exchange.innerText"), "Who is my dog?") }
	tapMark := func(key string) step {
		p.await("performance.now() > 500")
		return tap(fmt.Sprintf(".marks [value=%q]", key))
	}
	p.open(s.links["ann"], "Round 1", "2 left")
	for range 2 {
		if isPet() {
			p.see(markup)
		} else {
			p.see("[product] is proud")
			p.photograph("reviewer")
		}
		p.load(press("2"), "Saved 2")
	}
	p.see("Nothing waits")

	p.open(s.links["bob"], "Round 1")
	for range 2 {
		p.load(tapMark(map[bool]string{true: "1", false: "2"}[isPet()]), "Saved")
	}
	p.see("Round 2", "1 left")
	p.do(tapMark("2"))
	p.see("Why correct? A note is needed.")
	p.write("It names the dog")
	p.photograph("round-2")
	p.load(tap("#save"), "Saved 2", "Nothing waits")
	p.load(press("m"), "It names the dog")
	p.photograph("marks")

	p.open(s.links["ann"], "Round 2")
	p.do(press("t"), press("w"), press("2"), press("i"), press("s"))
	p.see("I am a welder.")
	p.load(press("Enter"), "Saved 2", "Nothing waits")
	p.load(press("m"), "2 (gave its product away) in round 2", "Note: is")
	if pet, fix := s.detail("pet"), s.detail("fix"); pet.Mark != rubric.Correct || fix.Mark != rubric.Correct || pet.SettledBy == fix.SettledBy {
		s.t.Errorf("they settled as %s and %s", pet.Standing(), fix.Standing())
	}
}
