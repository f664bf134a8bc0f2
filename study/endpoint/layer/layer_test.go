package layer

import (
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"

	"memaudit/study/endpoint"
)

const key = "sk-Zq81xTf04LmWv7Rb"

var monday = Moment{User: "u1", Time: time.Date(2027, 3, 1, 9, 0, 0, 0, time.UTC)}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func connect(t *testing.T, e endpoint.Endpoint) *endpoint.Connection {
	t.Helper()
	t.Setenv("LAYER_KEY", key)
	e.KeyEnv = "LAYER_KEY"
	conn, err := e.Connect("", t.TempDir(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return conn
}

func open(t *testing.T, conn *endpoint.Connection) Store {
	store := Open(conn)
	t.Cleanup(store.Close)
	return store
}

// failure is the *endpoint.Error that err must be.
func failure(t *testing.T, err error) *endpoint.Error {
	t.Helper()
	failed, ok := errors.AsType[*endpoint.Error](err)
	if !ok {
		t.Fatalf("got %v, want an endpoint's error", err)
	}
	if strings.Contains(failed.Why, key) {
		t.Errorf("the key is in %q", failed.Why)
	}
	return failed
}

func TestTheBudgetKeepsTheFirstWholeWords(t *testing.T) {
	for name, c := range map[string]struct {
		budget        Budget
		results, want []string
	}{
		"nothing":                    {Budget{5, 100}, nil, []string{}},
		"too many":                   {Budget{2, 100}, []string{"a", "b", "c"}, []string{"a", "b"}},
		"an exact fit":               {Budget{5, 6}, []string{"one", "two", "six"}, []string{"one", "two"}},
		"a word that just fits":      {Budget{5, 9}, []string{"one", "my Ann left"}, []string{"one", "my Ann"}},
		"no half of a word":          {Budget{5, 9}, []string{"one", "my Annabel left"}, []string{"one", "my"}},
		"no later one jumps ahead":   {Budget{5, 5}, []string{"one", "Annabel", "a"}, []string{"one"}},
		"bytes, and not letters":     {Budget{5, 8}, []string{"Zoë Zoë"}, []string{"Zoë"}},
		"a script that has no space": {Budget{5, 8}, []string{"東京に住む"}, []string{"東京"}},
	} {
		t.Run(name, func(t *testing.T) {
			var results []Memory
			for _, text := range c.results {
				results = append(results, Memory{Text: text})
			}
			equal(t, Texts(c.budget.Cut(results)), c.want)
			equal(t, strings.Join(Texts(results), "|"), strings.Join(c.results, "|"))
		})
	}
}

func TestOnlyATimePassesOutsideTheBudget(t *testing.T) {
	memories, ok := shape{"memories", "text", "time"}.read([]byte(`{"memories": [
		{"text": "a", "id": 7, "time": "2027-03-01T09:00:00.123456+00:00"}, {"text": " "}, {"text": "b", "time": "the dog is Pilchard"}]}`), nil)
	equal(t, ok, true)
	equal(t, memories, []Memory{{Text: "a", ID: "7", Time: "2027-03-01T09:00:00.123456+00:00"}, {Text: "b"}})
}
