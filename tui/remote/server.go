// Package remote serves the operator's page and the reviewer's, each behind a person's own link.
// Like the console, it shows what study returns and calls its operations.
package remote

import (
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"time"

	"memaudit/study"
	"memaudit/study/audit/capture"
	"memaudit/study/refuse"
	"memaudit/study/text/document"
)

// Server serves one study until it is closed.
type Server struct {
	// Address is the one that its links name.
	Address netip.AddrPort
	// Exposed is set where other machines can reach it.
	Exposed bool

	study  *study.Study
	http   *http.Server
	report func(error)
	// listening ends once the port is free again.
	listening sync.WaitGroup
	// drafting is held from reading an operator's draft until it is saved or recorded.
	drafting sync.Mutex

	noticeLock sync.Mutex
	// notices wait for the next page that a person is shown.
	notices map[Person]document.Document
}

// Start listens, and gives everyone's link. report hears of failures that a visitor is not told in full; it is called from any goroutine.
func Start(s *study.Study, address string, report func(error)) (*Server, []Link, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, nil, refuse.Because("cannot serve: %v", err).Of(refuse.BadInput).
			Hint("give an address of this machine with a free port, as in %s; if memaudit serves there already, its links work", DefaultAddress)
	}
	bound := listener.Addr().(*net.TCPAddr).AddrPort()
	server := &Server{
		Address: reachable(bound, NetworkAddresses()), Exposed: !bound.Addr().IsLoopback(),
		study: s, report: report, notices: map[Person]document.Document{},
	}
	links, err := changeLinks(s, func(file *linkFile) error {
		file.Address = server.Address.String()
		return nil
	})
	if err != nil {
		return nil, nil, errors.Join(err, listener.Close())
	}
	server.http = &http.Server{
		Handler: http.HandlerFunc(server.admit), DisableGeneralOptionsHandler: true, MaxHeaderBytes: 64 << 10,
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 2 * time.Minute, WriteTimeout: 3 * time.Minute, IdleTimeout: time.Minute,
		ErrorLog: log.New(io.Discard, "", 0), // It would write over the console.
	}
	server.listening.Go(func() {
		if err := server.http.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			report(err)
		}
	})
	return server, links, nil
}

// Close lets requests under way finish, briefly: a browser keeps spare connections open, which would be waited for too.
func (s *Server) Close() error {
	defer s.listening.Wait()
	patience, stop := context.WithTimeout(context.Background(), 2*time.Second)
	defer stop()
	if s.http.Shutdown(patience) != nil {
		return s.http.Close()
	}
	return nil
}

// site is all that a role can reach, by method and the path after the link.
type site struct {
	pages   map[string]func(*visit) error
	maxBody int64
}

var (
	operatorSite = site{
		map[string]func(*visit) error{"GET ": listRuns, "GET run": showRun, "POST run": takeReply, "POST attest": attest},
		capture.MaxUploadSize + 2*capture.MaxResponseSize,
	}
	reviewerSite = site{
		map[string]func(*visit) error{
			"GET ": showQueue, "GET mark": showQueue, "GET flag": showQueue, "POST mark": takeMark, "POST flag": takeFlag,
			"GET marks": listMarks, "GET revise": showMarked, "GET practice": practise,
		},
		64 << 10,
	}
	sites = map[Role]site{Operator: operatorSite, Reviewer: reviewerSite, Adjudicator: reviewerSite}
)

var guardHeaders = map[string]string{
	"Content-Security-Policy":      contentPolicy,
	"Cache-Control":                "no-store",
	"X-Content-Type-Options":       "nosniff",
	"Cross-Origin-Resource-Policy": "same-origin",
	// Under no-referrer a browser gives its own forms the origin "null". On a plain address it sends nothing else to tell them by.
	"Referrer-Policy": "same-origin",
}

const noSuchLink = "This link does not work. Ask the study's coordinator for yours."

// admit is the only way to a page.
func (s *Server) admit(w http.ResponseWriter, r *http.Request) {
	for name, value := range guardHeaders {
		w.Header().Set(name, value)
	}
	secret, path, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	person, found, err := holderOf(s.study, secret)
	if err != nil {
		s.report(err)
	}
	site := sites[person.Role]
	page := site.pages[r.Method+" "+path]
	if !found || page == nil {
		http.Error(w, noSuchLink, http.StatusNotFound)
		return
	}
	if fromElsewhere(r) {
		http.Error(w, "Another site sent this request, so it was refused.", http.StatusForbidden)
		return
	}
	r.Body = http.MaxBytesReader(w, r.Body, site.maxBody)
	v := &visit{server: s, person: person, study: s.study.As(person.Who), home: "/" + secret + "/", w: w, r: r}
	if err = readForm(r, site.maxBody); err == nil {
		err = page(v)
	}
	if err != nil {
		v.fail(err)
	}
}

// fromElsewhere lets a link be followed from a mail or a chat, which names no origin, and holds all else to the rule for writes.
func fromElsewhere(r *http.Request) bool {
	asWrite := *r
	if r.Header.Get("Origin") != "" {
		asWrite.Method = http.MethodPost
	}
	return new(http.CrossOriginProtection).Check(&asWrite) != nil
}

// readForm keeps the whole body in memory, so that no upload lands in a temporary file.
func readForm(r *http.Request, limit int64) error {
	err := r.ParseForm()
	if err == nil {
		err = r.ParseMultipartForm(limit)
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return refuse.Because("that is too large to send, so nothing was saved").Of(refuse.TooLarge).Hint("go back, and send less")
	}
	if err != nil && !errors.Is(err, http.ErrNotMultipart) {
		return errBadForm
	}
	return nil
}

var errBadForm = refuse.Because("the form did not arrive whole, so nothing was saved").Of(refuse.BadInput).Hint("go back, and try again")
