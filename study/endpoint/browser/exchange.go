package browser

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"memaudit/study/endpoint"
)

const (
	// restAfterBusy lets a page finish drawing once its busy mark has gone.
	restAfterBusy = 500 * time.Millisecond
	// DefaultStill outlasts the pauses in a reply on a page with no busy mark.
	DefaultStill = 15 * time.Second
	// lingering is the longer look for a second bubble.
	lingering = 3 * time.Second
)

func restOf(p endpoint.Page) time.Duration {
	if p.Busy == "" {
		return cmp.Or(p.Still.Duration(), DefaultStill)
	}
	return cmp.Or(p.Still.Duration(), restAfterBusy)
}

// Reply is what a page showed after a message.
type Reply struct {
	Bubbles []string
	// Cut says why it may be only part of what the product wrote.
	Cut string
	// Changed is set where the reply could be read, but a part of the page was missing, so that the next might not be.
	Changed error
}

// exchange is one message under way.
type exchange struct {
	Page    endpoint.Page `json:"page"`
	Message string        `json:"message"`
	Before  before        `json:"before"`

	last sight
	// movedAt is when the page last added to the reply, or was busy.
	movedAt time.Time
}

// before is the page's words before a message, which the script needs back if the page loads anew.
type before struct {
	Old              []string `json:"old"`
	Repeats          bool     `json:"repeats"`
	AfterEarlierCopy []string `json:"afterEarlierCopy"`
}

// sight is one glance at an exchange.
type sight struct {
	// Shown is set once the message has been seen in the conversation.
	Shown         bool
	Bubbles       []string
	AnyReply      bool
	Busy, SawBusy bool
	Typed         string
	// Following is all the text after the message, where nothing matches the page's replies.
	Following string
}

// onlyDots is true of no reply, and of the "…" that pages show while they wait for one.
func (s sight) onlyDots() bool {
	return strings.Trim(strings.Join(s.Bubbles, ""), ".…•· \n") == ""
}

// Send sends the message that Type has put in the box, once, and waits for the whole reply. With linger, it waits longer
// for a second bubble, and learns from one how long to wait from then on. Beside Unanswered, it gives what the page showed.
func (c *Chat) Send(ctx context.Context, message string, linger bool) (Reply, error) {
	x := &exchange{Page: c.page, Message: message}
	if err := c.submit(ctx, x); err != nil {
		return Reply{}, err
	}
	// The driver's patience is for the product, and the rest that follows a reply is ours.
	waiting, cancel := context.WithTimeout(ctx, c.patience+c.rest)
	defer cancel()
	err := c.until(waiting, func() bool {
		c.glanceAt(waiting, x)
		return c.settled(x, linger)
	})
	return c.conclude(x, err == nil)
}

func (c *Chat) submit(ctx context.Context, x *exchange) (err error) {
	ctx, cancel := c.briefly(ctx)
	defer cancel()
	x.Before, err = ask[before](ctx, c.window, "begin", x)
	if err != nil {
		return fault(Unreachable, "the page stopped answering")
	}
	press := c.pressEnter
	if c.page.Send != "" {
		at, err := ask[*point](ctx, c.window, "spot", c.page.Send)
		if err != nil || at == nil {
			return sendPart.missing(c.page.Send)
		}
		press = func(ctx context.Context) error { return c.click(ctx, *at) }
	}
	c.traffic.begin(x.Message)
	x.movedAt = time.Now()
	if err := press(ctx); err != nil {
		return fault(Unanswered, "the page stopped answering as the message was sent")
	}
	return nil
}

func (c *Chat) glanceAt(ctx context.Context, x *exchange) {
	now, err := ask[sight](ctx, c.window, "look", x)
	if err != nil {
		x.movedAt = time.Now() // What cannot be seen is not at rest.
		return
	}
	if now.Busy || !slices.Equal(now.Bubbles, x.last.Bubbles) {
		if wasAtRest := !x.last.Busy && x.last.SawBusy && !x.last.onlyDots(); wasAtRest {
			c.rest = max(c.rest, min(2*time.Since(x.movedAt), DefaultStill))
		}
		x.movedAt = time.Now()
	}
	now.SawBusy = now.SawBusy || x.last.SawBusy
	x.last = now
}

func (c *Chat) settled(x *exchange, linger bool) bool {
	rest := c.rest
	if c.page.Busy != "" && !x.last.SawBusy {
		// The mark may be gone from the page for good, and then only a long stillness shows a reply's end.
		rest = max(rest, min(DefaultStill, c.patience/4))
	}
	if linger && c.page.Still == "" {
		rest = max(rest, lingering)
	}
	traffic := c.traffic.soFar()
	if traffic.answering && !traffic.refused {
		// A page may look idle between two bubbles of one stream. But some never close theirs.
		rest = max(rest, min(DefaultStill, c.patience/4))
	}
	switch {
	case time.Since(x.movedAt) < rest:
		return false
	case !x.last.onlyDots():
		return true
	case len(x.last.Bubbles) > 0 && x.last.SawBusy:
		return true
	}
	// Any other failure may be a tracker's, with the reply still to come.
	return traffic.refused || traffic.failed != "" && x.last.SawBusy
}

func (c *Chat) conclude(x *exchange, settled bool) (Reply, error) {
	last, traffic := x.last, c.traffic.soFar()
	reply := Reply{Bubbles: last.Bubbles, Cut: traffic.failed}
	switch {
	case !last.Shown && !last.SawBusy && traffic.lastAt.IsZero() && sameWording(last.Typed, x.Message):
		// The browser is closed next, so the message cannot leave later either.
		how := "Enter"
		if c.page.Send != "" {
			how = "a click on " + sendPart.named(c.page.Send)
		}
		return Reply{}, fault(PartMissing, "%s sent nothing: the message stayed in its box", how)
	case traffic.refused || traffic.failed != "" && last.onlyDots():
		return Reply{Bubbles: last.Bubbles}, fault(Unanswered, "no reply came: %s", traffic.failed)
	case settled:
		if c.page.Busy != "" && !last.SawBusy {
			reply.Changed = busyPart.missing(c.page.Busy)
		}
		return reply, nil
	case c.gone():
		return reply, fault(Unanswered, "the browser ended before the reply was whole")
	case !last.Shown:
		return reply, fault(Unanswered, "the message did not appear in the conversation within %s", c.patience)
	case !last.onlyDots():
		return reply, fault(Unanswered, "the reply had not ended after %s", c.patience)
	case !last.AnyReply && !last.Busy:
		reply.Bubbles, reply.Changed = []string{last.Following}, repliesPart.missing(c.page.Replies)
		return reply, fault(Unanswered, "no reply could be read within %s", c.patience)
	}
	return reply, fault(Unanswered, "no reply came within %s", c.patience)
}

// Screenshot is a PNG of the last exchange, and of nothing else on the page.
func (c *Chat) Screenshot(ctx context.Context) ([]byte, error) {
	ctx, cancel := c.briefly(ctx)
	defer cancel()
	frame, err := ask[page.Viewport](ctx, c.window, "frame", none{})
	if err != nil {
		return nil, err
	}
	frame.Scale = 1
	tab, done := c.within(ctx)
	defer done()
	shot, err := chromedp.Call(tab, page.CaptureScreenshot, page.CaptureScreenshotParams{Clip: &frame})
	return shot.Data, err
}
