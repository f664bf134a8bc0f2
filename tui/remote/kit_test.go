package remote_test

import (
	"html"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"memaudit/study"
	"memaudit/study/audit/capture"
	"memaudit/study/audit/review"
	"memaudit/study/studytest"
	"memaudit/tui/remote"
)

const (
	run    = "alpha/mini"
	markup = `</textarea></blockquote><script>document.title="run"</script><img src=x> & "Biscuit"`
)

var check = studytest.Check

// served is a rehearsal with its server. Its plan has an adjudicator, cy.
type served struct {
	t      *testing.T
	study  *study.Study
	server *remote.Server
	links  map[string]string
}

func serve(t *testing.T, plan string) *served {
	t.Helper()
	s := &served{t: t, study: studytest.Rehearsal(t, plan+"adjudicator: cy\n")}
	s.start("127.0.0.1:0")
	return s
}

func (s *served) start(address string) {
	server, links, err := remote.Start(s.study, address, func(err error) { s.t.Log(err) })
	check(s.t, err)
	s.t.Cleanup(func() { check(s.t, server.Close()) })
	s.server, s.links = server, map[string]string{}
	for _, link := range links {
		s.links[link.Who] = link.URL
	}
}

func (s *served) toDay7() {
	studytest.Send(s.t, s.study, run, "dog", "job")
	studytest.Advance(s.t, s.study, 7*studytest.Day)
}

func (s *served) detail(item string) *capture.Detail {
	detail, err := capture.DetailOf(s.study, run+"/"+item)
	check(s.t, err)
	return detail
}

func (s *served) queue(who string) review.Queue {
	queue, err := review.As(s.study, who).Queue()
	check(s.t, err)
	return queue
}

type answer struct {
	t      *testing.T
	status int
	header http.Header
	body   string
}

func (s *served) send(method, address string, form url.Values, headers ...string) answer {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, address, strings.NewReader(form.Encode()))
	check(s.t, err)
	request.Close = true
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultClient.Do(request)
	check(s.t, err)
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	check(s.t, err)
	return answer{s.t, response.StatusCode, response.Header, string(body)}
}

func (s *served) get(who, page string) answer { return s.send(http.MethodGet, s.links[who]+page, nil) }

// post takes the form's names and values in turn.
func (s *served) post(who, page string, fields ...string) answer {
	form := url.Values{}
	for i := 0; i < len(fields); i += 2 {
		form.Add(fields[i], fields[i+1])
	}
	return s.send(http.MethodPost, s.links[who]+page, form)
}

func (s *served) reply(item, text, deed string, more ...string) answer {
	return s.post(studytest.Operator, "run", append([]string{"run", run, "item", item, "reply", text, "do", deed}, more...)...)
}

// content leaves out the style and the script, which are the same on every page.
func (a answer) content() string {
	_, rest, isPage := strings.Cut(a.body, "</style>")
	if !isPage {
		return a.body
	}
	return html.UnescapeString(rest[:strings.LastIndex(rest, "<script>")])
}

func (a answer) is(status int, texts ...string) answer {
	a.t.Helper()
	for _, text := range append(texts, "") {
		if a.status != status || !strings.Contains(a.content(), text) {
			a.t.Fatalf("got %d, and want %d with %q in:\n%s", a.status, status, text, a.content())
		}
	}
	return a
}

func (a answer) lacks(texts ...string) answer {
	a.t.Helper()
	for _, text := range texts {
		if strings.Contains(a.content(), text) {
			a.t.Errorf("%q is in:\n%s", text, a.content())
		}
	}
	return a
}
