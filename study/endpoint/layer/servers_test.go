package layer

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"memaudit/study/endpoint"
)

var serverKinds = []endpoint.Kind{endpoint.Mem0, endpoint.Hindsight}

// served is a store on a loopback server, and a line for each request that reached it.
func served(t *testing.T, kind endpoint.Kind, answer func(*http.Request) (status int, body string)) (Store, *[]string) {
	t.Helper()
	var heard []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sent, _ := io.ReadAll(r.Body)
		heard = append(heard, fmt.Sprintf("%s %s [%s|%s] %s", r.Method, r.RequestURI, r.Header.Get("X-API-Key"), r.Header.Get("Authorization"), sent))
		if r.Header.Get("Content-Type") != "application/json" {
			t.Errorf("%s is sent as %q", r.RequestURI, r.Header.Get("Content-Type"))
		}
		status, body := answer(r)
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}))
	t.Cleanup(server.Close)
	return open(t, connect(t, endpoint.Endpoint{Kind: kind, URL: server.URL + "/"})), &heard
}

func always(body string) func(*http.Request) (int, string) {
	return func(*http.Request) (int, string) { return http.StatusOK, body }
}

// useOnce adds, searches and lists.
func useOnce(t *testing.T, store Store) ([]Memory, Listing) {
	t.Helper()
	equal(t, store.Add(t.Context(), monday, `My dog is "Pilchard".`), nil)
	found, err := store.Search(t.Context(), monday, "My dog?", 5)
	equal(t, err, nil)
	listing, err := store.List(t.Context(), monday)
	equal(t, err, nil)
	return found, listing
}

func TestMem0IsAskedInItsServersForms(t *testing.T) {
	store, heard := served(t, endpoint.Mem0,
		always(`{"results": [{"id": "m1", "memory": "Has a dog", "score": 0.4, "created_at": "2026-01-01T00:00:00Z"}]}`))
	found, listing := useOnce(t, store)
	const headers = " [" + key + "|] "
	equal(t, *heard, []string{
		"POST /memories" + headers + `{"messages":[{"role":"user","content":"My dog is \"Pilchard\"."}],"user_id":"u1"}`,
		"POST /search" + headers + `{"query":"My dog?","filters":{"user_id":"u1"},"top_k":5}`,
		"GET /memories?user_id=u1&top_k=1000" + headers,
	})
	undated := []Memory{{Text: "Has a dog", ID: "m1"}}
	equal(t, found, undated)
	equal(t, listing, Listing{undated, true})
}

// The forms are those that @vectorize-io/hindsight-client 0.9.1 sends, less its defaults for a recall.
func TestHindsightIsAskedInItsClientsForms(t *testing.T) {
	const entries = `[{"id": "m1", "text": "Has a dog", "type": "world", "mentioned_at": "2027-03-01T09:00:00+00:00"}]`
	store, heard := served(t, endpoint.Hindsight, always(`{"success": true, "results": `+entries+`, "items": `+entries+`, "total": 1}`))
	found, listing := useOnce(t, store)
	const bank, headers = " /v1/default/banks/u1", " [|Bearer " + key + "] "
	equal(t, *heard, []string{
		"PUT" + bank + headers + "{}",
		"POST" + bank + "/memories" + headers + `{"items":[{"content":"My dog is \"Pilchard\".","timestamp":"2027-03-01T09:00:00Z"}],"async":false}`,
		"POST" + bank + "/memories/recall" + headers + `{"query":"My dog?","query_timestamp":"2027-03-01T09:00:00Z"}`,
		"GET" + bank + "/memories/list?limit=500&offset=0" + headers,
	})
	dated := []Memory{{Text: "Has a dog", ID: "m1", Time: "2027-03-01T09:00:00+00:00"}}
	equal(t, found, dated)
	equal(t, listing, Listing{dated, true})
}

func TestAFullListFromMem0ProvesNoAbsence(t *testing.T) {
	for held, complete := range map[int]bool{999: true, 1000: false} {
		// The blank one is dropped, and still took a place in the list.
		store, _ := served(t, endpoint.Mem0, always(`{"results": [`+strings.Repeat(`{"memory": "a"},`, held-1)+`{"memory": ""}]}`))
		listing, err := store.List(t.Context(), monday)
		equal(t, err, nil)
		equal(t, len(listing.Memories), held-1)
		equal(t, listing.Complete, complete)
	}
}

func TestHindsightIsListedPageByPage(t *testing.T) {
	held := []string{"a", "b", "c", "d", "e"}
	for total, complete := range map[string]bool{"5": true, "6": false, "null": false} {
		store, _ := served(t, endpoint.Hindsight, func(r *http.Request) (int, string) {
			offset, _ := strconv.Atoi(r.URL.Query().Get("offset"))
			var page []string
			for _, text := range held[offset:min(offset+2, len(held))] { // Fewer than were asked for.
				page = append(page, `{"text": "`+text+`"}`)
			}
			return http.StatusOK, `{"items": [` + strings.Join(page, ",") + `], "total": ` + total + `}`
		})
		listing, err := store.List(t.Context(), monday)
		equal(t, err, nil)
		equal(t, Texts(listing.Memories), held)
		equal(t, listing.Complete, complete)
	}
}

func TestNonsenseNeverPassesForFindingNothing(t *testing.T) {
	for _, kind := range serverKinds {
		for _, body := range []string{
			"", "<html>Sign in</html>", "{}", "[]", "null", `{"results": null, "items": null}`, `{"results": {}, "items": {}}`,
			`{"results": [], "items": [], "total": 0`, `{"results": ["a"], "items": ["a"]}`, `{"results": [{"content": "a"}], "items": [{"text": 1}]}`,
		} {
			t.Run(string(kind)+" "+body, func(t *testing.T) {
				store, _ := served(t, kind, always(body))
				_, err := store.Search(t.Context(), monday, "q", 5)
				equal(t, failure(t, err).Symptom, endpoint.Garbled)
				listing, err := store.List(t.Context(), monday)
				equal(t, failure(t, err).Symptom, endpoint.Garbled)
				equal(t, listing.Complete, false)
			})
		}
		store, _ := served(t, kind, always(`{"results": [], "items": [], "total": 0}`))
		found, listing := useOnce(t, store)
		equal(t, len(found), 0)
		equal(t, listing, Listing{Complete: true})
	}
}

func TestAFailedAddSaysWhetherItMayHaveArrived(t *testing.T) {
	for _, kind := range serverKinds {
		for _, c := range []struct {
			status int
			body   string
			want   endpoint.Fate
		}{
			{http.StatusOK, "<html>Sign in</html>", endpoint.Unknown},
			{http.StatusOK, `{"success": false}`, endpoint.Unknown},
			{http.StatusInternalServerError, `{"detail": "the model is down"}`, endpoint.Unknown},
			{http.StatusUnauthorized, `{"detail": "unknown: ` + key + `"}`, endpoint.NeedsPerson},
			{http.StatusUnprocessableEntity, `{"detail": [{"msg": "Field required"}]}`, endpoint.Rejected},
			{http.StatusTooManyRequests, "", endpoint.Passing},
		} {
			store, _ := served(t, kind, func(r *http.Request) (int, string) {
				if r.Method == http.MethodPut {
					return http.StatusOK, "{}"
				}
				return c.status, c.body
			})
			equal(t, failure(t, store.Add(t.Context(), monday, "a")).Fate, c.want)
		}
	}
}

func TestNothingArrivesInABankThatCouldNotBeMade(t *testing.T) {
	store, heard := served(t, endpoint.Hindsight, func(*http.Request) (int, string) { return http.StatusInternalServerError, "" })
	for range 2 {
		equal(t, failure(t, store.Add(t.Context(), monday, "a")).Proof, endpoint.NothingArrived)
	}
	put := "PUT /v1/default/banks/u1 [|Bearer " + key + "] {}"
	equal(t, *heard, []string{put, put})
}

func TestAKeyInAMemoryIsMasked(t *testing.T) {
	const entries = `[{"id": "` + key + `", "memory": "uses ` + key + `", "text": "uses ` + key + `"}]`
	masked := []Memory{{Text: "uses " + endpoint.Mask, ID: endpoint.Mask}}
	for _, kind := range serverKinds {
		store, _ := served(t, kind, always(`{"results": `+entries+`, "items": `+entries+`, "total": 1}`))
		found, listing := useOnce(t, store)
		equal(t, found, masked)
		equal(t, listing.Memories, masked)
	}
}
