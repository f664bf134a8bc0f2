package browser

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

var (
	//go:embed read.js
	readScript string
	//go:embed chat.js
	chatScript string
)

const (
	// Teaching and driving use one width, since a page shows other parts at another.
	windowWidth = 1280
	// A screenshot has what fits the hidden window. The visible one must fit a laptop.
	hiddenHeight, visibleHeight = 1200, 760

	glance      = 100 * time.Millisecond
	closingTime = 10 * time.Second
)

// window is one running browser with one tab.
type window struct {
	// tab outlives the caller's context, so that the browser can close in good order and save its profile.
	tab     context.Context
	kill    func()
	traffic traffic
	// attended is set where a person answers the page's own pop-ups. Otherwise they are declined, unless agreeing is set.
	attended bool
	agreeing atomic.Bool
}

func open(profile Profile, visible bool, scripts ...string) (*window, error) {
	program, err := Find()
	if err != nil {
		return nil, err
	}
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(program), chromedp.UserDataDir(string(profile)),
		chromedp.Flag("enable-automation", true), chromedp.Flag("disable-background-timer-throttling", true),
		chromedp.Flag("disable-dev-shm-usage", true), chromedp.StartTimeout(2 * time.Minute),
	}
	for _, flag := range launchFlags {
		options = append(options, chromedp.Flag(flag, true))
	}
	if visible {
		if err := requireDisplay(); err != nil {
			return nil, err
		}
		options = append(options, chromedp.WindowSize(windowWidth, visibleHeight))
	} else {
		options = append(options, chromedp.WindowSize(windowWidth, hiddenHeight), chromedp.Headless, chromedp.DisableGPU)
	}
	release, err := profile.take()
	if err != nil {
		return nil, err
	}
	w := &window{attended: visible}
	allocator, endProcess := chromedp.NewExecAllocator(context.Background(), options...)
	quiet := func(string, ...any) {}
	tab, endTab := chromedp.NewContext(allocator, chromedp.WithListener(w.hear), chromedp.WithErrorf(quiet), chromedp.WithLogf(quiet))
	w.tab = tab
	w.kill = sync.OnceFunc(func() {
		endTab()
		endProcess()
		release()
	})
	source := strings.Join(append([]string{readScript, chatScript}, scripts...), "\n")
	_, err = chromedp.Call(tab, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
		Source: "if (window === window.top) {\n" + source + "\n}",
	})
	if err == nil {
		return w, nil
	}
	w.kill()
	if profile.heldByABrowser() {
		return nil, errInUse
	}
	return nil, fault(NoBrowser, "the browser did not start")
}

// hear runs in the loop that reads the browser, and may not wait for it.
func (w *window) hear(event any) {
	if _, opened := event.(*page.EventJavascriptDialogOpening); opened && !w.attended {
		answer := page.HandleJavaScriptDialogParams{Accept: w.agreeing.Load()}
		go func() { _, _ = chromedp.Call(w.tab, page.HandleJavaScriptDialog, answer) }()
	}
	w.traffic.hear(event)
}

// Close ends the browser, which saves the profile.
func (w *window) Close() {
	ctx, cancel := context.WithTimeout(w.tab, closingTime)
	defer cancel()
	context.AfterFunc(ctx, w.kill)
	_ = chromedp.Cancel(ctx) // Whatever is left is killed.
	w.kill()
}

// gone reports whether the browser has ended, or its window was closed.
func (w *window) gone() bool { return w.tab.Err() != nil }

// within gives a context for the tab that ends with ctx.
func (w *window) within(ctx context.Context) (context.Context, func()) {
	tab, cancel := context.WithCancel(w.tab)
	stop := context.AfterFunc(ctx, cancel)
	return tab, func() {
		stop()
		cancel()
	}
}

// ask calls a function of the scripts. Its argument travels as JSON, so no text of ours or the plan's is ever run.
func ask[R, A any](ctx context.Context, w *window, function string, argument A) (result R, err error) {
	encoded, err := json.Marshal(argument)
	if err != nil {
		return result, err
	}
	tab, done := w.within(ctx)
	defer done()
	answer, err := chromedp.Run(tab, chromedp.Evaluate[string]("JSON.stringify(memaudit."+function+"("+string(encoded)+") ?? null)"))
	if err != nil {
		return result, err
	}
	return result, json.Unmarshal([]byte(answer), &result)
}

// none is the argument or the result of a function that has none.
type none = struct{}

// navigate returns once the page has begun to arrive. What it must show before it is used is for the caller to await.
func (w *window) navigate(ctx context.Context, address string) error {
	tab, done := w.within(ctx)
	defer done()
	result, err := chromedp.Call(tab, page.Navigate, page.NavigateParams{URL: address})
	switch {
	case err != nil:
		return fault(Unreachable, "the page did not load in time")
	case strings.Contains(result.ErrorText, "AUTH"):
		return fault(NeedsSignIn, "the page asks for a name and a password")
	case result.ErrorText != "":
		return fault(Unreachable, "the page could not be loaded (%s)", result.ErrorText)
	}
	return nil
}

// point is a place in the window.
type point struct{ X, Y float64 }

func (w *window) click(ctx context.Context, at point) error {
	tab, done := w.within(ctx)
	defer done()
	return chromedp.Do(tab, chromedp.MouseEvent(chromedp.MouseMoved, at.X, at.Y), chromedp.MouseClickXY(at.X, at.Y))
}

// insert puts text in as a paste would, so that a line break in it sends nothing.
func (w *window) insert(ctx context.Context, text string) error {
	tab, done := w.within(ctx)
	defer done()
	_, err := chromedp.Call(tab, input.InsertText, input.InsertTextParams{Text: text})
	return err
}

// pressEnter is one key going down with its character, as a keyboard gives it: a page that takes the key gets no line break too.
func (w *window) pressEnter(ctx context.Context) error {
	tab, done := w.within(ctx)
	defer done()
	key := input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeKeyDown, Key: "Enter", Code: "Enter", Text: "\r", WindowsVirtualKeyCode: 13}
	if _, err := chromedp.Call(tab, input.DispatchKeyEvent, key); err != nil {
		return err
	}
	key.Type, key.Text = input.DispatchKeyEventTypeKeyUp, ""
	_, err := chromedp.Call(tab, input.DispatchKeyEvent, key)
	return err
}

var errClosed = errors.New("the browser was closed")

// until glances at the page until done says so. It ends with ctx's error, or errClosed.
func (w *window) until(ctx context.Context, done func() bool) error {
	for !done() {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-w.tab.Done():
			return errClosed
		case <-time.After(glance):
		}
	}
	return nil
}
