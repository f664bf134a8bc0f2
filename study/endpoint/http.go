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
	case c.Kind == Mem0, endsInVersion.MatchString(base):
		return []string{base + path}
	case hasVersion.MatchString(base):
		return []string{base + path, base + "/v1" + path}
	}
	return []string{base + "/v1" + path}
}

func (c *Connection) request(ctx context.Context, method, address string, body any) (_ *http.Request, err error) {
	var encoded []byte
	if body != nil {
		if encoded, err = json.Marshal(body); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(encoded))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	switch {
	case c.key == "":
	case c.Kind == Nomi:
		request.Header.Set("Authorization", c.key)
	case c.Kind == Mem0:
		request.Header.Set("X-API-Key", c.key)
	default:
		request.Header.Set("Authorization", "Bearer "+c.key)
	}
	return request, nil
}

// Call sends body, unless it is nil, as JSON to a path below the version, and gives the body of a 200 that holds no error.
// Any error is an *Error.
// The body is not redacted, since that could break its syntax: decode it, then redact what is kept.
func (c *Connection) Call(ctx context.Context, method, path string, body any) ([]byte, error) {
	data, failed := c.call(ctx, method, path, body, false)
	if failed != nil {
		return nil, failed
	}
	return data, nil
}

func (c *Connection) call(ctx context.Context, method, path string, body any, hasSchema bool) (_ []byte, failed *Error) {
	ctx, cancel := context.WithTimeout(ctx, c.Limit)
	defer cancel()
	for _, address := range c.addresses(path) {
		got, broken := c.exchange(ctx, method, address, body)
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

func (c *Connection) exchange(ctx context.Context, method, address string, body any) (none answer, _ *Error) {
	failed := func(fate Fate, what string, err error) *Error {
		return &Error{Fate: fate, Wait: DefaultWait, Why: fmt.Sprintf("%s (%s)", what, c.Keys.Excerpt(err.Error()))}
	}
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	request, err := c.request(ctx, method, address, body)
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
