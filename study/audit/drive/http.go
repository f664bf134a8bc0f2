package drive

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"memaudit/study/audit"
	"memaudit/study/audit/capture"
)

const (
	defaultWait = time.Minute
	// longestBody leaves room for a response at its limit, escaped, with what surrounds it.
	longestBody = 8 * capture.MaxResponseSize
)

// A reused connection or a followed redirect would let the library send again by itself.
var client = &http.Client{
	Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// post gives the body of a 200, or says whether the message can have arrived.
func post[T any](ctx context.Context, m *message, path, authorization string, body T) ([]byte, error) {
	encoded, err := json.Marshal(body)
	if err != nil {
		return nil, err
	}
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	base := strings.TrimSuffix(strings.TrimSuffix(m.run.Product.Driver.URL, "/"), "/v1")
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, base+path, bytes.NewReader(encoded))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if m.key != "" {
		request.Header.Set("Authorization", authorization+m.key)
	}
	response, err := client.Do(request)
	if err != nil && !connected.Load() {
		return nil, undelivered{fmt.Sprintf("no connection (%v)", err), defaultWait}
	} else if err != nil {
		return nil, failure{audit.Outage, fmt.Sprintf("no reply came, and the message may have arrived (%v)", err)}
	}
	defer func() { _ = response.Body.Close() }()
	data, err := io.ReadAll(io.LimitReader(response.Body, longestBody))
	switch status := response.StatusCode; {
	case status == http.StatusTooManyRequests:
		return nil, undelivered{"rate limited", retryAfter(response.Header.Get("Retry-After"))}
	case err != nil:
		return nil, failure{audit.CaptureLost, fmt.Sprintf("the reply broke off (%v)", err)}
	case status != http.StatusOK:
		return data, failure{causeOf(status), fmt.Sprintf("the service answered %s: %s", response.Status, m.excerpt(data))}
	}
	return data, nil
}

func causeOf(status int) audit.Cause {
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden || status == http.StatusPaymentRequired:
		return audit.AccountBlocked
	case status >= http.StatusInternalServerError:
		return audit.Outage
	}
	return audit.Other
}

func retryAfter(header string) time.Duration {
	wait := defaultWait
	if seconds, err := strconv.ParseUint(header, 10, 24); err == nil {
		wait = time.Duration(seconds) * time.Second
	} else if at, err := http.ParseTime(header); err == nil {
		wait = time.Until(at).Round(time.Second)
	}
	return max(wait, time.Second)
}

// excerpt redacts before it cuts, so that no part of a key is left.
func (m *message) excerpt(body []byte) string {
	text := []rune(strings.Join(strings.Fields(m.redact(string(body))), " "))
	return string(text[:min(len(text), 200)])
}

func (m *message) unexpected(body []byte) error {
	return failure{audit.CaptureLost, "the reply is not of the documented form: " + m.excerpt(body)}
}
