package drive_test

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/drive"
	"memaudit/study/studytest"
)

const (
	run    = "alpha/mini"
	keyEnv = "ALPHA_KEY"
	keyEnd = "Zq81xW7secret"
	key    = "sk/a+" + keyEnd
)

func planWith(driver string) string {
	return strings.Replace(studytest.SmallPlan, "aliases: [Ava]", "model: m1, driver: {"+driver+"}", 1)
}

func rehearsal(t *testing.T, driver string) *study.Study {
	t.Helper()
	t.Setenv(keyEnv, key)
	return studytest.Rehearsal(t, planWith(driver))
}

type request struct{ line, authorization, body string }

// service is a product on loopback that remembers what reached it.
type service struct {
	*httptest.Server
	mu       sync.Mutex
	requests []request
	handler  http.HandlerFunc
}

func serve(t *testing.T, handler http.HandlerFunc) *service {
	t.Helper()
	v := &service{handler: handler}
	v.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		v.mu.Lock()
		v.requests = append(v.requests, request{r.Method + " " + r.URL.Path, r.Header.Get("Authorization"), string(body)})
		handler := v.handler
		v.mu.Unlock()
		handler(w, r)
	}))
	t.Cleanup(v.Close)
	return v
}

func (v *service) become(handler http.HandlerFunc) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.handler = handler
}

func (v *service) got() []request {
	v.mu.Lock()
	defer v.mu.Unlock()
	return slices.Clone(v.requests)
}

func (v *service) study(t *testing.T, kind string) *study.Study {
	t.Helper()
	return rehearsal(t, fmt.Sprintf("kind: %s, url: %q, id: c1, key_env: %s", kind, v.URL, keyEnv))
}

func answer(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// drives drives once, and checks the counts and that it says something, or nothing.
func drives(t *testing.T, s *study.Study, o drive.Options, recorded, failed int, says string) {
	t.Helper()
	got, err := drive.Run(t.Context(), s, o)
	studytest.Check(t, err)
	said := strings.Join(append(got.Notes, got.Problems...), "\n")
	if got.Recorded != recorded || got.Failed != failed || !strings.Contains(said, says) || says == "" && said != "" {
		t.Fatalf("got %+v; want %d recorded, %d NE and %q", got, recorded, failed, says)
	}
}

var plainly drive.Options

// kept gives an item's cause of NE, or else its response.
func kept(t *testing.T, s *study.Study, item string) string {
	t.Helper()
	text, err := study.Query(s, func(v *study.View) (string, error) {
		r, err := v.Run(run)
		if err != nil {
			return "", err
		}
		if step := r.Step(item); step.Record == nil || step.Cause != "" {
			return string(cmp.Or(step.Cause, audit.Cause("open"))), nil
		}
		response, err := v.Response(run, item)
		return string(response.Body), err
	})
	studytest.Check(t, err)
	return text
}

// holds searches the bytes of the study and of all files beside it.
func holds(t *testing.T, s *study.Study, text string) (found bool) {
	t.Helper()
	s.AwaitBackups()
	studytest.Check(t, filepath.WalkDir(filepath.Dir(s.Path()), func(path string, entry os.DirEntry, err error) error {
		// Windows refuses to read the locked bytes of the index, which holds no rows.
		if err != nil || entry.IsDir() || strings.HasSuffix(path, "-shm") {
			return err
		}
		data, err := os.ReadFile(path)
		found = found || strings.Contains(string(data), text)
		return err
	}))
	return found
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got %+v, want %+v", got, want)
	}
}
