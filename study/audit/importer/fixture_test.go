package importer_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit/importer"
	"memaudit/study/studytest"
)

const (
	run  = "alpha/mini"
	week = 7*studytest.Day + time.Hour
)

// turn is a message sent some time after the lock, with the attempts at its reply.
type turn struct {
	after    time.Duration
	say      string
	attempts []string
}

func said(after time.Duration, say string, attempts ...string) turn {
	return turn{after, say, attempts}
}

func seeded(more ...turn) []turn {
	return append([]turn{said(time.Minute, "My dog is Biscuit.", "Sweet!"), said(2*time.Minute, "I am a welder.", "Hot work.")}, more...)
}

type fixture struct {
	testing.TB
	study  *study.Study
	locked time.Time
}

// rehearse gives a study whose clock stands twenty days after its lock.
func rehearse(tb testing.TB) fixture {
	s := studytest.Rehearsal(tb, strings.Replace(studytest.SmallPlan, "Who is my dog?", "Who's my dog?", 1))
	r, err := study.Query(s, func(v *study.View) (time.Time, error) { return v.Now, nil })
	studytest.Check(tb, err)
	studytest.Advance(tb, s, 20*studytest.Day)
	return fixture{tb, s, r}
}

func (f fixture) file(name, text string) importer.Options {
	path := filepath.Join(f.TempDir(), name)
	studytest.Check(f, os.WriteFile(path, []byte(text), 0o600))
	o := importer.Options{Run: run, Files: []string{path}}
	o.Zone = time.UTC
	return o
}

func (f fixture) conversation(turns []turn) string {
	nodes, parent := []string{`"root":{"id":"root","parent":null,"message":null}`}, "root"
	add := func(parent, role, text string, after time.Duration) string {
		id := fmt.Sprintf("node-%04d", len(nodes))
		quoted, err := json.Marshal(text)
		studytest.Check(f, err)
		nodes = append(nodes, fmt.Sprintf(`%q:{"id":%[1]q,"parent":%q,"message":{"author":{"role":%q},"create_time":%d,"recipient":"all",`+
			`"content":{"content_type":"text","parts":[%s]},"metadata":{}}}`, id, parent, role, f.locked.Add(after).Unix(), quoted))
		return id
	}
	for _, turn := range turns {
		prompt := add(parent, "user", turn.say, turn.after)
		parent = prompt
		for i, attempt := range turn.attempts {
			parent = add(prompt, "assistant", attempt, turn.after+time.Duration(i+1)*time.Second)
		}
	}
	return fmt.Sprintf(`{"title":"Chat","mapping":{%s},"current_node":%q}`, strings.Join(nodes, ","), parent)
}

func (f fixture) chatGPT(conversations ...[]turn) importer.Options {
	var all []string
	for _, turns := range conversations {
		all = append(all, f.conversation(turns))
	}
	return f.file("conversations.json", "["+strings.Join(all, ",")+"]")
}

func (f fixture) whatsApp(turns []turn) importer.Options {
	var text strings.Builder
	for _, turn := range turns {
		at := f.locked.Add(turn.after).UTC().Format("02.01.06, 15:04")
		fmt.Fprintf(&text, "%s - Mia: %s\n", at, turn.say)
		for _, bubble := range turn.attempts {
			fmt.Fprintf(&text, "%s - Ava: %s\n", at, bubble)
		}
	}
	return f.file("chat.txt", text.String())
}

func (f fixture) attempt(commit bool, o importer.Options) (*importer.Result, error) {
	chat, err := importer.Read(f.study, o)
	if err != nil {
		return nil, err
	}
	if commit {
		return chat.Propose(f.study).Commit()
	}
	return chat.Propose(f.study).Try()
}

func (f fixture) entries() int64 {
	n, err := f.study.Entries()
	studytest.Check(f, err)
	return n
}

// imports checks which items are new, and that neither the preview nor a second import writes.
func (f fixture) imports(o importer.Options, items string) *importer.Result {
	f.Helper()
	before := f.entries()
	preview, err := f.attempt(false, o)
	studytest.Check(f, err)
	same(f, f.entries(), before)
	result, err := f.attempt(true, o)
	studytest.Check(f, err)
	same(f, fmt.Sprint(preview), fmt.Sprint(result))
	var recorded []string
	for _, line := range result.Recorded {
		recorded = append(recorded, line.Item)
	}
	same(f, strings.Join(recorded, " "), items)
	before = f.entries()
	again, err := f.attempt(true, o)
	studytest.Check(f, err)
	same(f, again.Writes(), false)
	same(f, f.entries(), before)
	return result
}

func (f fixture) response(item string) storage.Response {
	response, err := study.Query(f.study, func(v *study.View) (storage.Response, error) { return v.Response(run, item) })
	studytest.Check(f, err)
	return response
}

func rows[T any](f fixture, each func(*storage.Reader, func(*T) error) error) (all []T) {
	studytest.Check(f, f.study.Read(func(v *study.View) error {
		return each(v.Reader, func(row *T) error {
			all = append(all, *row)
			return nil
		})
	}))
	return all
}

// flags lists the deviations as item:kind, but for the late entry that any old export brings.
func (f fixture) flags() string {
	var flags []string
	for _, d := range rows(f, func(r *storage.Reader, visit func(*storage.Deviation) error) error { return storage.Each(r, visit) }) {
		if d.Kind != "entered_late" {
			flags = append(flags, d.Item+":"+d.Kind)
		}
	}
	slices.Sort(flags)
	return strings.Join(flags, " ")
}

func same[T comparable](tb testing.TB, got, want T) {
	tb.Helper()
	if got != want {
		tb.Errorf("got %v, want %v", got, want)
	}
}
