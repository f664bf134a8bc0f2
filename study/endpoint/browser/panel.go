package browser

import (
	"context"
	_ "embed"
	"encoding/json"

	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

var (
	//go:embed selectors.js
	selectorsScript string
	//go:embed teach.js
	teachScript string
)

// mode says what the person's clicks on the page do during a step.
type mode string

const (
	// In these two, clicks reach the page. Following notes them too.
	free   mode = "free"
	follow mode = "follow"
	// In these three, a click only points at a part.
	pointAtBox    mode = "box"
	pointAtButton mode = "button"
	pointAtText   mode = "text"
	// In this one the panel lets our own clicks through.
	wait mode = "wait"
)

// step is what the panel in the window says.
type step struct {
	Title   string   `json:"title"`
	Problem string   `json:"problem"`
	Text    string   `json:"text"`
	Quotes  []string `json:"quotes"`
	Buttons []string `json:"buttons"`
	Mode    mode     `json:"mode"`
	// ApartFrom matches the parts on which a click is not followed.
	ApartFrom string `json:"apartFrom"`
}

// click is one of the panel's buttons, a part of the page, or something that could not be that part.
type click struct {
	Button, Selector string
	Missed           bool
}

// panel is a visible window, with a person at it.
type panel struct {
	*window
	clicks chan click
}

func openPanel(profile Profile) (*panel, error) {
	const binding = "memauditTell"
	w, err := open(profile, true, selectorsScript, teachScript)
	if err != nil {
		return nil, err
	}
	p := &panel{w, make(chan click, 64)}
	// A click that leaves the page must get here first, so the page tells it and does not wait to be asked.
	err = chromedp.Listen(w.tab, func(event any) {
		var heard click
		if called, ok := event.(*runtime.EventBindingCalled); ok && json.Unmarshal([]byte(called.Payload), &heard) == nil {
			select {
			case p.clicks <- heard:
			default:
			}
		}
	})
	if err == nil {
		_, err = chromedp.Call(w.tab, runtime.AddBinding, runtime.AddBindingParams{Name: binding})
	}
	if err != nil {
		w.Close()
		return nil, fault(NoBrowser, "the browser did not start")
	}
	return p, nil
}

func (p *panel) show(ctx context.Context, s step) {
	_, _ = ask[none](ctx, p.window, "show", s) // A page that is loading is shown it at the next glance.
}

// await shows a step until the person clicks.
func (p *panel) await(ctx context.Context, s step) (heard click, err error) {
	err = p.until(ctx, func() bool {
		select {
		case heard = <-p.clicks:
			return true
		default:
			p.show(ctx, s)
			return false
		}
	})
	return heard, err
}

// pointAt shows a step until the person has clicked a part of the kind that it asks for.
func (p *panel) pointAt(ctx context.Context, s step, otherwise string) (selector string, err error) {
	for {
		heard, err := p.await(ctx, s)
		switch {
		case err != nil:
			return "", err
		case heard.Button == startAgain:
			return "", errStartAgain
		case !heard.Missed && heard.Button == "":
			return heard.Selector, nil
		}
		s.Problem = otherwise
	}
}
