package endpoint

import (
	"bytes"
	"cmp"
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

var (
	endsInVersion = regexp.MustCompile(`://[^/]+.*` + version + `(/openai)?$`)
	hasVersion    = regexp.MustCompile(`://[^/]+.*` + version + `/`)
)

const version = `/v\d+(\.\d+)?((alpha|beta)\d*)?`

// addresses adds /v1 unless the URL names a version. One in its middle may be the API's or a gateway's, which leaves two to try.
func (c *Connection) addresses(path string) []string {
	base := strings.TrimRight(c.URL, "/")
	switch {
	case endsInVersion.MatchString(base):
		return []string{base + path}
	case hasVersion.MatchString(base):
		return []string{base + path, base + "/v1" + path}
	}
	return []string{base + "/v1" + path}
}

func (c *Connection) request(ctx context.Context, address string, body any) (*http.Request, error) {
	encoded, err := json.Marshal(body)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(encoded))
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

// Post sends body as JSON to a path below the version, and gives the body of a 200 that holds no error.
// Any error is an *Error.
// The body is not redacted, since that could break its syntax: decode it, then redact what is kept.
func (c *Connection) Post(ctx context.Context, path string, body any) ([]byte, error) {
	data, failed := c.post(ctx, path, body, false)
	if failed != nil {
		return nil, failed
	}
	return data, nil
}

func (c *Connection) post(ctx context.Context, path string, body any, hasSchema bool) (_ []byte, failed *Error) {
	ctx, cancel := context.WithTimeout(ctx, c.Limit)
	defer cancel()
	for _, address := range c.addresses(path) {
		got, broken := c.exchange(ctx, address, body)
		if broken != nil {
			return nil, broken
		}
		refused := c.sort(got, hasSchema)
		if refused == nil {
			return got.body, nil
		}
		if got.status != http.StatusNotFound || refused.Fate != NeedsPerson {
			return nil, refused
		}
		failed = cmp.Or(failed, refused)
	}
	return nil, failed
}

func (c *Connection) exchange(ctx context.Context, address string, body any) (none answer, _ *Error) {
	failed := func(fate Fate, what string, err error) *Error {
		return &Error{Fate: fate, Wait: DefaultWait, Why: fmt.Sprintf("%s (%s)", what, c.Keys.Excerpt(err.Error()))}
	}
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	request, err := c.request(ctx, address, body)
	if err != nil {
		return none, failed(NeedsPerson, "the request cannot be made", err)
	}
	response, err := client.Do(request)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case err != nil && connected.Load():
		return none, c.broken(ctx, "no reply came, and the message may have arrived ("+c.Keys.Excerpt(err.Error())+")")
	case untrusted || errors.Is(err, http.ErrSchemeMismatch):
		return none, failed(NeedsPerson, "no secure connection", err)
	case err != nil:
		return none, failed(Passing, "no connection", err)
	}
	defer func() { _ = response.Body.Close() }()
	data, err := io.ReadAll(io.LimitReader(response.Body, LongestBody))
	if err != nil {
		broken := failed(Unknown, "the reply broke off", err)
		broken.Symptom = Garbled
		if errors.Is(err, context.DeadlineExceeded) {
			broken.Symptom = TimedOut
		}
		return none, broken
	}
	return answer{response.StatusCode, response.Header, data}, nil
}
