package browser

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/network"

	"memaudit/study/text/words"
)

// traffic follows the requests that a page makes after a message. The page itself may show half a reply as a whole one.
type traffic struct {
	mu sync.Mutex
	// opening is the start of the message, by which a request is known to carry it.
	opening string
	// requests are those that are still open.
	requests map[network.RequestID]request
	summary  trafficSummary
}

type request struct{ writes, carries bool }

type trafficSummary struct {
	// lastAt is when the page last sent anything; it is zero if it has sent nothing.
	lastAt time.Time
	// failed says how a request failed. refused is set where that was the one with the message, which got an error for its answer.
	failed  string
	refused bool
	// answering is set while a request with the message is still open.
	answering bool
}

func (t *traffic) begin(message string) {
	const enough = 30
	firstLine, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	opening := []rune(words.Squeezed(firstLine))
	t.mu.Lock()
	defer t.mu.Unlock()
	t.opening = string(opening[:min(len(opening), enough)])
	t.requests, t.summary = map[network.RequestID]request{}, trafficSummary{}
}

func (t *traffic) soFar() trafficSummary {
	t.mu.Lock()
	defer t.mu.Unlock()
	summary := t.summary
	for _, r := range t.requests {
		summary.answering = summary.answering || r.carries
	}
	return summary
}

// conversational leaves out pictures, fonts and the like, whose loss costs a reply nothing.
var conversational = []network.ResourceType{
	network.ResourceTypeFetch, network.ResourceTypeXHR, network.ResourceTypeEventSource, network.ResourceTypeDocument,
}

func (t *traffic) hear(event any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.requests == nil {
		return
	}
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		if slices.Contains(conversational, e.Type) {
			t.summary.lastAt = time.Now()
			t.requests[e.RequestID] = request{writes: e.Request.Method != http.MethodGet, carries: t.carries(e.Request)}
		}
	case *network.EventResponseReceived:
		r, ours := t.requests[e.RequestID]
		status := e.Response.Status
		// Pages often ask for what is not there, and mean nothing by it.
		failed := status >= http.StatusInternalServerError || status == http.StatusTooManyRequests || r.writes && status >= http.StatusBadRequest
		if ours && failed {
			t.summary.failed = fmt.Sprintf("a request of the page was answered with status %d", status)
			t.summary.refused = t.summary.refused || r.carries
		}
	case *network.EventLoadingFailed:
		// A page cancels a stream that it has read to the end.
		if _, ours := t.requests[e.RequestID]; ours && !e.Canceled {
			t.summary.failed = "a request of the page broke off (" + e.ErrorText + ")"
		}
		delete(t.requests, e.RequestID)
	case *network.EventLoadingFinished:
		delete(t.requests, e.RequestID)
	case *network.EventWebSocketFrameSent:
		t.summary.lastAt = time.Now()
	case *network.EventWebSocketFrameError:
		t.summary.failed = "the page's connection broke off"
	}
}

func (t *traffic) carries(r *network.Request) bool {
	var body bytes.Buffer
	for _, entry := range r.PostDataEntries {
		body.Write(entry.Bytes)
	}
	return t.opening != "" && strings.Contains(words.Squeezed(body.String()), t.opening)
}
