package browser

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"memaudit/study/endpoint"
)

const (
	// longestWaitForPart bounds the wait for what a page should show at once, however patient the driver is with replies.
	longestWaitForPart = time.Minute
	// A page is taken to have loaded once it has asked for nothing for networkRest. One that polls never does.
	networkRest, longestLoading = 500 * time.Millisecond, 5 * time.Second
	// A login form that shows only while the page starts up is gone within signInRest.
	signInRest = 2 * time.Second
)

// Chat is one account's page, open in a browser that nobody sees.
type Chat struct {
	*window
	page     endpoint.Page
	patience time.Duration
	// rest is how long a reply must stay the same. It grows where the product is seen to add to one.
	rest time.Duration
}

// Visit opens a page, and returns once a message could be typed. patience is how long to wait for a reply.
func Visit(ctx context.Context, profile Profile, address string, page endpoint.Page, patience time.Duration) (*Chat, error) {
	w, err := open(profile, false)
	if err != nil {
		return nil, err
	}
	c := &Chat{window: w, page: page, patience: patience, rest: restOf(page)}
	if err := c.Load(ctx, address); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func (c *Chat) briefly(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, min(c.patience, longestWaitForPart))
}

// Load opens an address afresh.
func (c *Chat) Load(ctx context.Context, address string) error {
	loading, cancel := context.WithTimeout(ctx, max(c.patience, closingTime))
	defer cancel()
	// An address that differs from the present one only after its # would load nothing.
	if err := c.navigate(loading, "about:blank"); err != nil {
		return err
	}
	if err := c.checkSelectors(loading); err != nil {
		return err
	}
	c.traffic.begin("")
	if err := c.navigate(loading, address); err != nil {
		return err
	}
	return c.awaitLoaded(ctx)
}

func (c *Chat) checkSelectors(ctx context.Context) error {
	p := c.page
	selectors := slices.Concat([]string{p.Composer, p.Send, p.Replies, p.Busy}, p.Ready, p.NewChat)
	selectors = slices.DeleteFunc(selectors, func(selector string) bool { return selector == "" })
	var at int
	err := c.until(ctx, func() (answered bool) {
		found, err := ask[int](ctx, c.window, "malformed", selectors)
		at = found
		return err == nil
	})
	switch {
	case err != nil:
		return fault(Unreachable, "the browser did not answer")
	case at >= 0:
		return fault(PartMissing, "the driver has %s, which is no CSS selector", selectors[at])
	}
	return nil
}

func (c *Chat) awaitLoaded(ctx context.Context) error {
	if err := c.awaitReady(ctx); err != nil {
		return err
	}
	loading, cancel := context.WithTimeout(ctx, longestLoading)
	defer cancel()
	_ = c.until(loading, func() bool { return time.Since(c.traffic.soFar().lastAt) > networkRest })
	return c.awaitReady(ctx)
}

// state is what a page shows of its parts.
type state struct {
	Loaded              bool
	Password, Challenge bool
	// Composer is visible. Usable is also enabled, with nothing over it.
	Composer, Usable bool
	Unready          []string
	Busy             bool
}

func (s state) wantsPerson() bool { return s.Password || s.Challenge }

func (s state) ready() bool { return s.Usable && len(s.Unready) == 0 && !s.Busy && !s.wantsPerson() }

func (c *Chat) awaitReady(ctx context.Context) error {
	waiting, cancel := c.briefly(ctx)
	defer cancel()
	var last state
	lastOpen := time.Now()
	err := c.until(waiting, func() bool {
		// While a page gives way to the next, nothing answers.
		if now, err := ask[state](waiting, c.window, "state", c.page); err == nil {
			last = now
		}
		if !last.wantsPerson() {
			lastOpen = time.Now()
		}
		return last.ready() || time.Since(lastOpen) > signInRest
	})
	switch {
	case last.ready():
		return nil
	case ctx.Err() != nil || errors.Is(err, errClosed):
		return fault(Unreachable, "the browser was stopped")
	case last.Password:
		return fault(NeedsSignIn, "the page asks to sign in")
	case last.Challenge:
		return fault(NeedsSignIn, "the page shows a CAPTCHA")
	case last.Busy:
		return fault(StaysBusy, "the page still shows that it is writing")
	case !last.Loaded && !last.Composer:
		return fault(Unreachable, "the page did not load in time")
	case !last.Composer:
		return composerPart.missing(c.page.Composer)
	case len(last.Unready) > 0:
		return readyPart.missing(last.Unready[0])
	}
	return fault(NeedsSignIn, "%s is disabled, or something lies over it", composerPart.named(c.page.Composer))
}

// Shown is what a page shows of some messages.
type Shown struct {
	// Found has an entry for each message.
	Found []bool
	// After are the product's bubbles after the last message that was found, or all of them where none was.
	After    []string
	AnyReply bool
	// Address is where the page is now. Some give each chat its own.
	Address string
}

// Last is the position of the last message that was found, or -1.
func (s Shown) Last() int {
	for at, found := range slices.Backward(s.Found) {
		if found {
			return at
		}
	}
	return -1
}

// Shows looks for messages on the page.
func (c *Chat) Shows(ctx context.Context, messages []string) (Shown, error) {
	ctx, cancel := c.briefly(ctx)
	defer cancel()
	shown, err := ask[Shown](ctx, c.window, "shows", struct {
		Page     endpoint.Page `json:"page"`
		Messages []string      `json:"messages"`
	}{c.page, append([]string{}, messages...)})
	if err != nil {
		return shown, fault(Unreachable, "the page stopped answering")
	}
	return shown, nil
}

// AwaitConversation gives an earlier conversation time to load, until the page shows one of its messages and a reply.
// A page that shows them and no reply has changed.
func (c *Chat) AwaitConversation(ctx context.Context, messages []string, longest time.Duration) (shown Shown, err error) {
	waiting, cancel := context.WithTimeout(ctx, min(longest, c.patience))
	defer cancel()
	_ = c.until(waiting, func() bool {
		shown, err = c.Shows(ctx, messages)
		return err != nil || shown.Last() >= 0 && shown.AnyReply
	})
	if err == nil && shown.Last() >= 0 && !shown.AnyReply {
		return shown, repliesPart.missing(c.page.Replies)
	}
	return shown, err
}

// locate waits until a part can be clicked, and has stopped moving.
func (c *Chat) locate(ctx context.Context, which part, selector string) (point, error) {
	waiting, cancel := c.briefly(ctx)
	defer cancel()
	var last *point
	err := c.until(waiting, func() bool {
		now, _ := ask[*point](waiting, c.window, "spot", selector) // No answer is no place.
		settled := now != nil && last != nil && *now == *last
		last = now
		return settled
	})
	switch {
	case err == nil:
		return *last, nil
	case ctx.Err() != nil || c.gone():
		return point{}, fault(Unreachable, "the browser was stopped")
	}
	return point{}, which.missing(selector)
}

// NewChat clicks its way to an empty conversation. latest is the message that must then be gone, if the page shows one.
func (c *Chat) NewChat(ctx context.Context, latest []string) error {
	before, err := c.Shows(ctx, latest)
	if err != nil {
		return err
	}
	c.agreeing.Store(true)
	defer c.agreeing.Store(false)
	for _, selector := range c.page.NewChat {
		at, err := c.locate(ctx, newChatPart, selector)
		if err != nil {
			return err
		}
		if err := c.click(ctx, at); err != nil {
			return fault(Unreachable, "the page stopped answering")
		}
	}
	waiting, cancel := c.briefly(ctx)
	defer cancel()
	err = c.until(waiting, func() bool {
		now, err := c.Shows(waiting, latest)
		// A sidebar may go on showing the message, but not with the same reply after it.
		gone := now.Last() < 0 || len(before.After) > 0 && !slices.Contains(now.After, before.After[0])
		return err == nil && gone
	})
	if err != nil {
		return fault(PartMissing, "%s left the old conversation open", newChatPart.named(strings.Join(c.page.NewChat, ", ")))
	}
	return c.awaitLoaded(ctx)
}

// Type puts a message in the box, and reads it back. Nothing is sent, so any failure here costs nothing.
func (c *Chat) Type(ctx context.Context, message string) error {
	if err := c.awaitReady(ctx); err != nil {
		return err
	}
	typing, cancel := c.briefly(ctx)
	defer cancel()
	if _, err := ask[none](typing, c.window, "select", c.page); err != nil {
		return fault(Unreachable, "the page stopped answering")
	}
	if err := c.insert(typing, message); err != nil {
		return fault(Unreachable, "the page stopped answering")
	}
	err := c.until(typing, func() bool {
		typed, _ := ask[string](typing, c.window, "typed", none{}) // No answer is not the message.
		return sameWording(typed, message)
	})
	if err != nil {
		return fault(PartMissing, "%s did not take the whole message", composerPart.named(c.page.Composer))
	}
	if c.page.Send != "" {
		_, err = c.locate(ctx, sendPart, c.page.Send)
	}
	return err
}

// sameWording allows for a box of one line, and for an editor's own spaces.
func sameWording(typed, message string) bool {
	return slices.Equal(strings.Fields(strings.ReplaceAll(typed, "\u200b", "")), strings.Fields(strings.ReplaceAll(message, "\u200b", "")))
}
