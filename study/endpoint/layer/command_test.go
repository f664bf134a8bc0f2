package layer

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"memaudit/study/endpoint"
)

const asLayer = "be-a-layer"

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == asLayer {
		beALayer()
		return
	}
	os.Exit(m.Run())
}

// beALayer does what a request's user says. For monday's user, it holds the lines that it has been sent since it started.
func beALayer() {
	var heard []Memory
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var r request
		_ = json.Unmarshal(lines.Bytes(), &r)
		heard = append(heard, Memory{Text: lines.Text()})
		switch {
		case r.User == "crash":
			fmt.Fprintln(os.Stderr, "Traceback\nKeyError:", os.Getenv("LAYER_KEY"))
			os.Exit(3)
		case r.User == "hang":
			_, _ = io.Copy(io.Discard, os.Stdin)
		case r.User != monday.User:
			fmt.Println(r.User)
		case r.Op == "add":
			fmt.Println("{}")
		default:
			memories, _ := json.Marshal(heard)
			fmt.Printf(`{"memories": %s}`+"\n", memories)
		}
	}
}

func child(t *testing.T) (Store, *endpoint.Connection) {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	conn := connect(t, endpoint.Endpoint{Kind: endpoint.Command, Command: []string{self, asLayer}})
	return open(t, conn), conn
}

// requestsHeard counts those that the running process has had before.
func requestsHeard(t *testing.T, store Store) int {
	t.Helper()
	listing, err := store.List(t.Context(), monday)
	equal(t, err, nil)
	return len(listing.Memories) - 1
}

func TestOneProcessHearsEachRequestAsALine(t *testing.T) {
	store, _ := child(t)
	found, listing := useOnce(t, store)
	want := []string{
		`{"op":"add","user":"u1","time":"2027-03-01T09:00:00Z","text":"My dog is \"Pilchard\"."}`,
		`{"op":"search","user":"u1","time":"2027-03-01T09:00:00Z","query":"My dog?","limit":5}`,
		`{"op":"list","user":"u1","time":"2027-03-01T09:00:00Z"}`,
	}
	equal(t, Texts(found), want[:2])
	equal(t, Texts(listing.Memories), want)
	equal(t, listing.Complete, true)
}

func TestAnExcuseIsSortedAndLeavesTheCommandRunning(t *testing.T) {
	for reply, want := range map[string]endpoint.Error{
		`{"hold": "no database"}`:  {Fate: endpoint.NeedsPerson, Why: "the command said: no database"},
		`{"retry_after": 1.5}`:     {Fate: endpoint.Passing, Why: "the command asked to wait", Wait: 2 * time.Second},
		`{"error": "` + key + `"}`: {Fate: endpoint.Unknown, Why: "the command said: [key]", Symptom: endpoint.Declined},

		`{"error": "no index", "memories": []}`: {Fate: endpoint.Unknown, Why: "the command said: no index", Symptom: endpoint.Declined},
	} {
		store, _ := child(t)
		at := Moment{User: reply}
		equal(t, *failure(t, store.Add(t.Context(), at, "a")), want)
		_, err := store.Search(t.Context(), at, "q", 5)
		equal(t, *failure(t, err), want)
		equal(t, requestsHeard(t, store), 2)
	}
}

func TestOnlyAListMayBeUnsupported(t *testing.T) {
	store, _ := child(t)
	at := Moment{User: `{"unsupported": true, "memories": []}`}
	listing, err := store.List(t.Context(), at)
	equal(t, err, nil)
	equal(t, listing, Listing{})
	_, err = store.Search(t.Context(), at, "q", 5)
	equal(t, failure(t, err).Symptom, endpoint.Garbled)
	equal(t, failure(t, store.Add(t.Context(), at, "a")).Symptom, endpoint.Garbled)
}

func TestAStrayLineIsNoReplyAndWhatFollowsItAnswersNothingElse(t *testing.T) {
	for _, stray := range []string{"Loading model", "null", "[]", `{"level": "info", "msg": "stored"}`} {
		store, _ := child(t)
		at := Moment{User: stray + "\n" + `{"memories": []}`}
		_, errSearch := store.Search(t.Context(), at, "q", 5)
		for _, err := range []error{errSearch, store.Add(t.Context(), at, "a")} {
			equal(t, failure(t, err).Symptom, endpoint.Garbled)
			equal(t, failure(t, err).Fate, endpoint.Fate{})
			equal(t, strings.Contains(failure(t, err).Why, stray+";"), true)
		}
		equal(t, requestsHeard(t, store), 0)
	}
}

func TestASearchThatAnswersLikeAnAddHasNotFoundNothing(t *testing.T) {
	store, _ := child(t)
	_, err := store.Search(t.Context(), Moment{User: "{}"}, "q", 5)
	equal(t, failure(t, err).Symptom, endpoint.Garbled)
}

func TestACrashIsNamedAndTheCommandStartsAgain(t *testing.T) {
	store, _ := child(t)
	failed := failure(t, store.Add(t.Context(), Moment{User: "crash"}, "a"))
	equal(t, failed.Fate, endpoint.Unknown)
	if !strings.Contains(failed.Why, "exit status 3") || !strings.HasSuffix(failed.Why, ": KeyError: [key]") {
		t.Errorf("the crash is told as %q", failed.Why)
	}
	equal(t, requestsHeard(t, store), 0)
}

func TestACommandThatTimedOutStartsAgain(t *testing.T) {
	store, conn := child(t)
	patience := conn.Limit
	conn.Limit = 20 * time.Millisecond
	failed := failure(t, store.Add(t.Context(), Moment{User: "hang"}, "a"))
	equal(t, failed.Fate, endpoint.Unknown)
	equal(t, failed.Symptom, endpoint.TimedOut)
	conn.Limit = patience
	equal(t, requestsHeard(t, store), 0)
}

func TestACommandThatNeverAnswersIsNotWaitedForAThirdTime(t *testing.T) {
	store, conn := child(t)
	conn.Limit = 20 * time.Millisecond
	for _, want := range []endpoint.Fate{endpoint.Unknown, endpoint.Unknown, endpoint.NeedsPerson} {
		equal(t, failure(t, store.Add(t.Context(), Moment{User: "hang"}, "a")).Fate, want)
	}
}

func TestACommandThatCannotStartHeardNothing(t *testing.T) {
	store := open(t, connect(t, endpoint.Endpoint{Kind: endpoint.Command, Command: []string{"./absent"}}))
	equal(t, failure(t, store.Add(t.Context(), monday, "a")).Fate, endpoint.NeedsPerson)
}

func TestACommandThatCannotStartUpHasHeardNothing(t *testing.T) {
	conn, err := (&endpoint.Endpoint{Kind: endpoint.Command, Command: []string{os.Args[0], "-no-such-flag"}}).Connect("", "", nil)
	if err != nil {
		t.Fatal(err)
	}
	store := Open(conn)
	defer store.Close()
	if failed := failure(t, store.Add(t.Context(), Moment{User: "u"}, "a")); failed.Fate != endpoint.NeedsPerson {
		t.Errorf("%+v", failed)
	}
}
