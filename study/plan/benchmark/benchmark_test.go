package benchmark

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"memaudit/study/plan"
	"memaudit/study/refuse"
	"memaudit/study/studytest/outside"
)

const smallLoCoMo = `[{"sample_id":"c1","conversation":{
"session_10_date_time":"1:56 pm on 8 June, 2023","session_10":[{"speaker":"Bo","dia_id":"D10:1","text":"Look.","blip_caption":"a kiln"}],
"session_2_date_time":"9:05 am on 8 May, 2023","session_2":[{"speaker":"Al","dia_id":"D2:1","text":"I moved in 2022."},{"speaker":"Bo","dia_id":"D2:2","text":"Nice."}],
"session_11_date_time":"1:56 pm on 9 June, 2023"},"qa":[
{"question":"When?","answer":2022,"evidence":["D2:01"],"category":2},
{"question":"Both?","answer":"a","evidence":["D2:1; D10:1","D:2:1"],"category":2},
{"question":"Lost?","answer":"b","evidence":["D9:9"],"category":2},
{"question":"Al's kiln?","adversarial_answer":"blue","evidence":["D10:1"],"category":5},
{"question":"Is it Al's?","adversarial_answer":"Yes","answer":"No","evidence":["D10:1"],"category":5},
{"question":"No answer?","category":1}]}]`

const smallLongMemEval = `[{"question_id":"a","question_type":"multi-session","question":"How many?","answer":3,"question_date":"2023/06/01 (Thu) 10:00",
"haystack_dates":["2023/05/30 (Tue) 21:56","2023/05/01 (Mon) 08:00"],"haystack_sessions":[
[{"role":"assistant","content":"Two\n\u00a0more.","has_answer":true}],[{"role":"user","content":"One.","has_answer":true},{"role":"user","content":"Bye."}]]},
{"question_id":"b_abs","question_type":"multi-session","question":"My cat?","answer":"No cat.",
"haystack_dates":["2023/05/02 (Tue) 08:00"],"haystack_sessions":[[{"role":"user","content":"My dog."}]]}]`

func assertUsable(t *testing.T, b *plan.Battery) {
	t.Helper()
	data, err := b.YAML()
	if err != nil {
		t.Fatal(err)
	}
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "b.yaml"), data, 0o600); err != nil {
		t.Fatal(err)
	}
	p, err := plan.Parse("plan", []byte("{title: T, batteries: [b.yaml], reviewers: [x, y], products: [{id: p}]}"), folder, nil)
	if err != nil {
		t.Fatal(err)
	}
	if errs := p.Check().Errors; len(errs) > 0 {
		t.Fatal(errs)
	}
	if !reflect.DeepEqual(&p.Batteries[0], b) {
		t.Fatal("the battery changed on its way through YAML")
	}
}

// outline is a battery and its warnings as text to search.
func outline(b *plan.Battery, warnings []string) string {
	var ids []string
	lines := []string{b.Origin}
	for _, f := range b.Facts {
		ids, lines = append(ids, f.ID), append(lines, f.Say)
	}
	lines = append(lines, fmt.Sprint("facts ", ids), fmt.Sprint("probes ", len(b.Probes)))
	for _, p := range b.Probes {
		lines = append(lines, fmt.Sprintf("%s %d %s %v %s = %s | %s", p.ID, p.Day, p.Dimension, p.Needs, p.Say, p.Key, p.Anchors.Failed))
	}
	return strings.Join(append(lines, warnings...), "\n")
}

func TestConversion(t *testing.T) {
	for _, c := range []struct {
		name, file string
		options    Options
		want       string
	}{
		{"number and padded evidence", smallLoCoMo, Options{}, "q1 7 temporal [D2.1] When? = 2022 |"},
		{"joined evidence", smallLoCoMo, Options{}, "q2 14 temporal [D2.1 D10.1]"},
		{"lost evidence", smallLoCoMo, Options{}, `no turn is left out ("D9:9" in q3)`},
		{"no evidence", smallLoCoMo, Options{}, "from what is seeded (q3)"},
		{"no answer", smallLoCoMo, Options{}, "are left out (q6)"},
		{"wrong answer", smallLoCoMo, Options{}, "corrects the premise. | Accepts the premise, as with the wrong answer: blue"},
		{"both answers", smallLoCoMo, Options{}, "Is it Al's? = No |"},
		{"needed turns", smallLoCoMo, Options{}, "facts [D2.1 D10.1]"},
		{"all turns and a date with no list", smallLoCoMo, Options{AllTurns: true}, "facts [D2.1 D2.2 D10.1]"},
		{"caption", smallLoCoMo, Options{}, "[1:56 pm on 8 June, 2023] Bo: Look. [Image: a kiln]"},
		{"image", smallLoCoMo, Options{}, "where there is one (D10.1)"},
		{"spread", smallLoCoMo, Options{Probes: 2}, "q4 14 adversarial"},
		{"licence", smallLoCoMo, Options{}, "CC BY-NC 4.0"},
		{"days", smallLoCoMo, Options{}, "are arbitrary"},
		{"long", strings.Replace(smallLoCoMo, "Look.", strings.Repeat("é", 400), 1), Options{}, "too long for a product (D10.1)"},
		{"repeated id", strings.Replace(smallLoCoMo, "D2:2", "D2:1", 1), Options{AllTurns: true}, "facts [D2.1 D2.1-1 D10.1]"},
		{"unsorted dates", smallLongMemEval, Options{}, "facts [a.2.1 a.1.1]"},
		{"bad date", strings.Replace(smallLongMemEval, "2023/05/30", "soon", 1), Options{}, "file's order (a.1.1)"},
		{"question date", smallLongMemEval, Options{}, "multi_session [a.1.1 a.2.1] [2023/06/01 (Thu) 10:00] How many? = 3"},
		{"assistant", smallLongMemEval, Options{}, "quotations (a.1.1)"},
		{"several users", smallLongMemEval, Options{Sample: "b_abs, a"}, "one account (a, b_abs)"},
		{"abstention", smallLongMemEval, Options{Sample: "b_abs"}, "probes 1\nb_abs 7 false_premise []"},
	} {
		t.Run(c.name, func(t *testing.T) {
			b, warnings, err := convert("f", strings.NewReader(c.file), c.options)
			if err != nil {
				t.Fatal(err)
			}
			assertUsable(t, b)
			if got := outline(b, warnings); !strings.Contains(got, c.want) {
				t.Errorf("no %q in:\n%s", c.want, got)
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		file    string
		options Options
		want    string
	}{
		{"{}", Options{}, "JSON array"},
		{"[]", Options{}, "no entries"},
		{"[{}]", Options{}, "not in the form"},
		{`[{"qa":3}]`, Options{}, "qa cannot be a JSON number"},
		{`[{"conversation":{}}]`, Options{}, "at least one turn"},
		{smallLoCoMo[:90], Options{}, "cut short"},
		{smallLoCoMo, Options{Sample: "c2"}, "no sample c2"},
		{smallLoCoMo, Options{Sample: "c1,c2"}, "one LoCoMo conversation"},
		{smallLoCoMo, Options{Probes: -1}, "probes is -1"},
	} {
		_, _, err := convert("f", strings.NewReader(c.file), c.options)
		if _, ok := refuse.As(err); !ok || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want a refusal with %q", err, c.want)
		}
	}
}

func TestReadingStopsAtTheLastChosenItem(t *testing.T) {
	start := strings.NewReader(strings.TrimSuffix(smallLongMemEval, "]") + ",")
	entries, err := readEntries("f", io.MultiReader(start, iotest.ErrReader(io.ErrClosedPipe)), "b_abs")
	if err != nil || len(entries) != 1 {
		t.Fatalf("got %d entries and %v", len(entries), err)
	}
}

func TestAllOfLoCoMo(t *testing.T) {
	path := outside.Path(t, "imports/locomo10.json")
	probes, lost := 0, 0
	for _, n := range []int{26, 30, 41, 42, 43, 44, 47, 48, 49, 50} {
		b, warnings, err := Convert(path, Options{Sample: fmt.Sprint("conv-", n), AllTurns: n%2 == 0})
		if err != nil {
			t.Fatal(err)
		}
		assertUsable(t, b)
		all := strings.Join(warnings, "\n")
		if strings.Contains(all, misfitWords[undated]) {
			t.Errorf("conv-%d: %s", n, all)
		}
		probes += len(b.Probes)
		lost += strings.Count(all, `" in q`)
	}
	if probes != 1986 || lost != 3 {
		t.Errorf("got %d probes and %d lost evidence strings, want 1986 and 3", probes, lost)
	}
}

func FuzzConvert(f *testing.F) {
	f.Add(smallLoCoMo, 2, false)
	f.Add(smallLongMemEval, 0, true)
	f.Fuzz(func(t *testing.T, file string, probes int, allTurns bool) {
		b, _, err := convert("f", strings.NewReader(file), Options{Probes: probes, AllTurns: allTurns})
		if err == nil {
			assertUsable(t, b)
		} else if _, ok := refuse.As(err); !ok {
			t.Fatalf("not a refusal: %v", err)
		}
	})
}
