package endpoint

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"regexp"
	"strings"
	"sync/atomic"
)

// LongestBody is the most that is read from a server or a program.
const LongestBody = 8 << 20

// A reused connection or a followed redirect would let the library send again by itself.
var client = &http.Client{
	Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

var endsInVersion = regexp.MustCompile(`://[^/]+.*/v\d+(\.\d+)?((alpha|beta)\d*)?(/openai)?$`)

// address adds /v1 unless the URL already names a version.
func (c *Connection) address(path string) string {
	base := strings.TrimRight(c.URL, "/")
	if endsInVersion.MatchString(base) {
		return base + path
	}
	return base + "/v1" + path
}

func (c *Connection) request(ctx context.Context, path string, body any) (*http.Request, error) {
	encoded, err := json.Marshal(body)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.address(path), bytes.NewReader(encoded))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if c.Kind == Nomi {
		request.Header.Set("Authorization", c.key)
	} else if c.key != "" {
		request.Header.Set("Authorization", "Bearer "+c.key)
	}
	return request, nil
}

// Post sends body as JSON to a path below the version, and gives the body of a 200. Any error is an *Error.
// The body is not redacted, since that could break its syntax: decode it, then redact what is kept.
func (c *Connection) Post(ctx context.Context, path string, body any) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, c.Limit)
	defer cancel()
	failed := func(fate Fate, what string, err error) *Error {
		return &Error{Fate: fate, Wait: DefaultWait, Why: fmt.Sprintf("%s (%s)", what, c.Keys.Excerpt(err.Error()))}
	}
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	request, err := c.request(ctx, path, body)
	if err != nil {
		return nil, failed(NeedsPerson, "the request cannot be made", err)
	}
	response, err := client.Do(request)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case err != nil && connected.Load():
		return nil, c.broken(ctx, "no reply came, and the message may have arrived ("+c.Keys.Excerpt(err.Error())+")")
	case untrusted || errors.Is(err, http.ErrSchemeMismatch):
		return nil, failed(NeedsPerson, "no secure connection", err)
	case err != nil:
		return nil, failed(Passing, "no connection", err)
	}
	defer func() { _ = response.Body.Close() }()
	data, err := io.ReadAll(io.LimitReader(response.Body, LongestBody))
	if err != nil {
		broken := failed(Unknown, "the reply broke off", err)
		broken.Garbled = true
		return nil, broken
	}
	if response.StatusCode != http.StatusOK {
		return nil, c.Keys.sortRefusal(response, data)
	}
	return data, nil
}
