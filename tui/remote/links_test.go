package remote_test

import (
	"maps"
	"net/http"
	"net/url"
	"os"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"memaudit/study"
	"memaudit/study/refuse"
	"memaudit/study/revision"
	"memaudit/study/studytest"
	"memaudit/tui/remote"
)

func TestWithoutALinkEveryRequestGetsTheSameRefusal(t *testing.T) {
	t.Parallel()
	s := serve(t, studytest.SmallPlan)
	root, good := "http://"+s.server.Address.String(), s.links["ann"]
	first := s.send(http.MethodGet, root, nil).is(http.StatusNotFound)
	first.header.Del("Date")
	for _, address := range []string{
		root + "/run?run=" + run, root + "//", root + "/favicon.ico", root + "/a/../b", good[:len(good)-2] + "/", good[:len(good)-1] + "A/mark",
		good + "run?run=" + run, good + "attest", good + "../" + "test.study", good + "pages/page.js", s.links["olga"] + "marks",
	} {
		for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodOptions} {
			got := s.send(method, address, nil, "Origin", "http://elsewhere.test")
			got.header.Del("Date")
			if got.status != first.status || got.body != first.body || !reflect.DeepEqual(got.header, first.header) {
				t.Errorf("%s %s gave %d, %v: %s", method, address, got.status, got.header, got.body)
			}
		}
	}
}

func TestLinksSurviveARestartUntilRevoked(t *testing.T) {
	t.Parallel()
	s := serve(t, studytest.SmallPlan)
	before := s.links
	check(t, s.server.Close())
	s.start(s.server.Address.String())
	if len(before) != 4 || !maps.Equal(before, s.links) {
		t.Fatalf("%v became %v", before, s.links)
	}
	file := s.study.Path() + study.LinksEnding
	info, err := os.Stat(file)
	check(t, err)
	if runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the file's mode is %v", info.Mode())
	}
	studytest.Refused(t, study.ReplaceFile(file, nil), refuse.Exists)

	s.get("ann", "").is(http.StatusOK)
	fresh, err := remote.Revoke(s.study, "Ann")
	check(t, err)
	for _, page := range []string{"", "marks", "practice"} {
		s.get("ann", page).is(http.StatusNotFound)
	}
	s.post("ann", "mark").is(http.StatusNotFound)
	s.send(http.MethodGet, fresh[0].URL, nil).is(http.StatusOK, "ann")
	s.get("bob", "").is(http.StatusOK)
	_, err = remote.Revoke(s.study, "nobody")
	studytest.Refused(t, err, refuse.Missing, "nobody")

	other := serve(t, studytest.SmallPlan)
	check(t, os.Rename(file, other.study.Path()+study.LinksEnding))
	inherited := strings.Replace(s.links["bob"], s.server.Address.String(), other.server.Address.String(), 1)
	s.send(http.MethodGet, inherited, nil).is(http.StatusNotFound)
}

func TestSomeoneWhomAnAmendmentRemovedReachesNothing(t *testing.T) {
	t.Parallel()
	s := serve(t, studytest.SmallPlan)
	s.get("bob", "").is(http.StatusOK)
	check(t, s.study.Do(func(op *study.Op) error {
		protocol, err := op.Protocol()
		check(t, err)
		amended := *protocol.Plan
		amended.Reviewers = []string{"ann", "dee"}
		_, err = revision.Amend(op, &amended, "Bob left")
		return err
	}))
	s.get("bob", "").is(http.StatusNotFound)
	s.get("bob", "practice").is(http.StatusNotFound)
	links, err := remote.Links(s.study)
	check(t, err)
	if last := links[len(links)-1]; len(links) != 4 || last.Who != "dee" {
		t.Fatalf("the links are %v", links)
	}
	s.send(http.MethodGet, links[3].URL, nil).is(http.StatusOK, "dee")
}

func TestOtherOriginsAndLargeBodiesAreRefused(t *testing.T) {
	t.Parallel()
	s := serve(t, studytest.SmallPlan)
	page, form := s.links["olga"]+"run", url.Values{"run": {run}, "item": {"dog"}, "reply": {"Noted."}, "do": {"record"}}
	for _, header := range [][]string{{"Origin", "http://elsewhere.test"}, {"Origin", "null"}, {"Sec-Fetch-Site", "cross-site"}} {
		s.send(http.MethodPost, page, form, header...).is(http.StatusForbidden)
	}
	s.send(http.MethodGet, s.links["ann"], nil, "Origin", "http://elsewhere.test").is(http.StatusForbidden)
	s.send(http.MethodGet, s.links["ann"], nil, "Sec-Fetch-Site", "cross-site").is(http.StatusOK) // As from a mail.
	s.post("ann", "mark", "note", strings.Repeat("x", 65<<10)).is(http.StatusRequestEntityTooLarge)
	long := strings.Repeat("x", 1<<20+1)
	s.reply("dog", long, "record").is(http.StatusRequestEntityTooLarge, long)
	if s.detail("dog").Response != nil {
		t.Fatal("a refused request was recorded")
	}
	s.send(http.MethodPost, page, form, "Origin", "http://"+s.server.Address.String()).is(http.StatusOK, "Recorded")
}
