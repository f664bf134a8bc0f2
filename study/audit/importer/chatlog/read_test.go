package chatlog

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"memaudit/study/refuse"
	"memaudit/study/studytest/outside"
)

const (
	gptSample = `{"title":"T","current_node":"a2","mapping":{
"a2":{"parent":"u","message":{"author":{"role":"assistant"},"create_time":20,"content":{"parts":["retry"]}}},
"bio":{"parent":"think","message":{"author":{"role":"assistant"},"recipient":"bio","content":{"parts":["has a cat"]}}},
"think":{"parent":"u","message":{"author":{"role":"assistant"},"create_time":9,"content":{"content_type":"thoughts","text":"hm"}}},
"tool":{"parent":"bio","message":{"author":{"role":"tool"},"content":{"parts":["updated"]}}},
"a1":{"parent":"tool","message":{"author":{"role":"assistant"},"content":{"parts":["first"]},"metadata":{"model_slug":"m","finish_details":{"type":"interrupted"}}}},
"u":{"parent":"ctx","message":{"author":{"role":"user"},"create_time":10.25,"content":{"content_type":"multimodal_text","parts":[{"size":1},{"content_type":"audio_transcription","text":"hi"}]}}},
"hid":{"parent":"a2","message":{"author":{"role":"user"},"content":{"parts":["secret"]},"metadata":{"is_visually_hidden_from_conversation":true}}},
"v2":{"parent":"a2","message":{"author":{"role":"user"},"create_time":40,"content":{"parts":["new"]}}},
"v1":{"parent":"hid","message":{"author":{"role":"user"},"create_time":30,"content":{"parts":["old"]}}},
"b":{"parent":"v1","message":{"author":{"role":"assistant"},"content":{"parts":["ok"]}}},
"ctx":{"parent":"root","message":{"author":{"role":"user"},"content":{"content_type":"user_editable_context"}}},
"root":{"parent":null,"message":null}}}`
	gptWant      = "hi|first seen cut m [has a cat]|old edited|ok none_seen|new edited"
	claudeSample = `[{"chat_messages":[
{"uuid":"c","parent_message_uuid":"a","sender":"assistant","created_at":"2025-01-01T00:00:09Z","text":"retry"},
{"uuid":"a","parent_message_uuid":"0","sender":"human","created_at":"2025-01-01T00:00:01Z","text":"hi"},
{"uuid":"b","parent_message_uuid":"a","sender":"assistant","created_at":"2025-01-01T00:00:02Z","content":[{"type":"thinking","text":"hm"},{"type":"text","text":"first"}]}]}]`
	tavernSample = `{"chat_metadata":{}}
{"is_user":true,"mes":"hi","send_date":1700000000000}
{"is_system":true,"mes":"note"}
{"mes":"retry","swipes":["first","retry"],"swipe_id":1,"send_date":1700000009000}
{"mes":"more","swipes":["more"],"send_date":1700000019000}`
	llamaSample = `{"conv":{"id":"c"},"messages":[
{"id":"b","parent":"u","children":[],"type":"text","role":"assistant","timestamp":1700000009000,"content":"retry","toolCalls":""},
{"id":"r","parent":null,"children":["s"],"type":"root","role":"system","timestamp":1700000000000,"content":""},
{"id":"s","parent":"r","children":["u"],"type":"system","role":"system","timestamp":1700000000000,"content":"Be kind."},
{"id":"u","parent":"s","children":["call","b"],"type":"text","role":"user","timestamp":1700000001000,"content":"hi"},
{"id":"call","parent":"u","children":["t"],"role":"assistant","timestamp":1700000002000,"content":"","toolCalls":"[{}]"},
{"id":"t","parent":"call","children":["a"],"role":"tool","timestamp":1700000003000,"content":"42"},
{"id":"a","parent":"t","children":[],"role":"assistant","timestamp":1700000004000,"content":"<think>hm</think> first","model":"m"}]}`
	caiSample = `{"turns":[
{"create_time":"2025-01-01T00:00:02Z","primary_candidate_id":"2","candidates":[{"raw_content":"retry","create_time":"2025-01-01T00:00:09Z"},{"raw_content":"first"}]},
{"create_time":"2025-01-01T00:00:01Z","author":{"is_human":true},"candidates":[{"raw_content":"hi"}]}]}`
	telegramSample = `{"type":"personal_chat","messages":[{"type":"service","text":"x"},
{"date_unixtime":"1700000000","text":["a ",{"type":"bold","text":"b"}],"edited":"2025-01-01T00:00:09","reactions":[{"count":1,"recent":[{"date":"2025-01-01T00:00:09"}]}]},
{"date_unixtime":"1700000001","text":"c","edited":"2025-01-01T00:00:09"}]}`
	whatsAppSample = "[14/10/2021, 3:34:09 PM] Ana: hi\n"
	tableSample    = "Timestamp,From,Text\n2025-01-01T00:00:00Z,Me,hi\n"
)

func savedExport(t testing.TB, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "export")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func zipped(t testing.TB, namesAndContents ...string) string {
	t.Helper()
	var out bytes.Buffer
	z := zip.NewWriter(&out)
	for i := 0; i < len(namesAndContents); i += 2 {
		w, err := z.Create(namesAndContents[i])
		if err == nil {
			_, err = w.Write([]byte(namesAndContents[i+1]))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := z.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func conversationsOf(t *testing.T, path string) (all []*Conversation) {
	t.Helper()
	summary, err := Read(path, Options{Zone: time.FixedZone("East", 3600)}, func(c *Conversation) error {
		all = append(all, c)
		return nil
	})
	if err != nil || len(all) == 0 || summary.Conversations != len(all) {
		t.Fatalf("%d conversations, summary %+v, error %v", len(all), summary, err)
	}
	return all
}

func sketch(all []*Conversation) string {
	var lines []string
	for _, c := range all {
		for _, m := range c.Messages {
			if !m.Kind.IsTurn() {
				continue
			}
			line := fmt.Sprintf("%s %s %s %s %v", m.Text, m.Retry, map[bool]string{true: "cut"}[m.Cut], m.Model, m.Memory)
			line = strings.TrimSuffix(line, "[]")
			if m.Edited {
				line += " edited"
			}
			lines = append(lines, strings.Join(strings.Fields(line), " "))
		}
	}
	return strings.Join(lines, "|")
}

func TestReadFormats(t *testing.T) {
	for name, c := range map[string]struct{ content, want string }{
		"chatgpt":     {gptSample, gptWant},
		"utf-16":      {"\xff\xfe" + strings.Join(strings.Split(gptSample, ""), "\x00") + "\x00", gptWant},
		"claude":      {claudeSample, "hi|first seen"},
		"older":       {strings.ReplaceAll(claudeSample, "parent_", "x"), "hi|first not_shown_by_format|retry not_shown_by_format"},
		"sillytavern": {tavernSample, "hi|first seen|more not_shown_by_format"},
		"its words for no": {
			strings.NewReplacer(`{"mes"`, `{"is_user":0,"is_system":"","name":"A","mes"`, ":true", `:"true"`).Replace(tavernSample),
			"hi|first seen|more not_shown_by_format",
		},
		"llama":       {llamaSample, "hi|first seen m"},
		"llama, all":  {"[" + llamaSample + "," + llamaSample + "]", "hi|first seen m|hi|first seen m"},
		"characterai": {caiSample, "hi|first seen"},
		"telegram":    {telegramSample, "a b not_shown_by_format|c not_shown_by_format edited"},
		"archive": {zipped(t, "user.json", "{", "conversations-001.json", claudeSample, "conversations-000.json", "["+gptSample+"]"),
			gptWant + "|hi|first seen"},
	} {
		if got := sketch(conversationsOf(t, savedExport(t, c.content))); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestReadStandardInput(t *testing.T) {
	defer func(stdin *os.File) { os.Stdin = stdin }(os.Stdin)
	for content, want := range map[string]Format{
		tableSample: Table, zipped(t, "_chat.txt", whatsAppSample): WhatsApp, caiSample: CharacterAI,
	} {
		file, err := os.Open(savedExport(t, content))
		if err != nil {
			t.Fatal(err)
		}
		os.Stdin = file
		if got := conversationsOf(t, "-")[0].Format; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		_ = file.Close()
	}
}

func TestReadTimes(t *testing.T) {
	for written, want := range map[string]string{
		`1700000000123`:                 "22:13:20.123 UTC 1ms",
		`1700000000.25`:                 "22:13:20.25 UTC 10ms",
		`"June 19, 2023 2:20pm"`:        "13:20:00 East 1m0s",
		`"2024-7-12@01h31m37s"`:         "00:31:37 East 1s",
		`"2024-6-5 @14h 56m 50s 682ms"`: "13:56:50.682 East 1ms",
		`"2024-06-05T14:00:00+02:00"`:   "12:00:00 +02:00 1s",
	} {
		m := conversationsOf(t, savedExport(t, `{"mes":"a","send_date":`+written+`}`))[0].Messages[0]
		if got := fmt.Sprintf("%s %s %s", m.At.Format("15:04:05.999"), m.Zone, m.Precision); got != want {
			t.Errorf("%s: got %s, want %s", written, got, want)
		}
	}
}

func TestCAIToolsIsTimeless(t *testing.T) {
	exported := strings.NewReplacer("09000", "00001", "19000", "00002").Replace(tavernSample)
	for content, want := range map[string]bool{exported: true, tavernSample: false} {
		if got := conversationsOf(t, savedExport(t, content))[0].Timeless; got != want {
			t.Errorf("Timeless is %v for %s", got, content)
		}
	}
}

func TestReadRefusals(t *testing.T) {
	var huge bytes.Buffer
	z := zip.NewWriter(&huge)
	_, err := z.CreateRaw(&zip.FileHeader{Name: "conversations.json", UncompressedSize64: 3 << 30})
	err = errors.Join(err, z.Close())
	if err != nil {
		t.Fatal(err)
	}
	for content, want := range map[string]string{
		"": "--format",
		strings.Replace(llamaSample, `["call",`, `["gone",`, 1): "only the version that was on screen",
		"Dear diary":                            "--format",
		zipped(t, "user.json", "{}"):            "--format",
		huge.String():                           "2 GiB",
		"PK\x03\x04":                            "damaged",
		strings.Repeat("[", 20000):              "exceeded max depth",
		"[" + gptSample:                         "export:13:",
		tavernSample + "\n{\n\"mes\":oops}\n\n": "export:7:",
		`[{"mapping":{}},{"title":1}]`:          "record 2",
		`{"mapping":{"a":{"parent":"b"},"b":{"parent":"a"}}}`: "circle",
		`{"mes":"a","send_date":"June 19, 2023 2:20pm"}`:      "--timezone",
		`{"mes":"a","send_date":"soon"}`:                      "soon",
	} {
		_, err := Read(savedExport(t, content), Options{}, func(*Conversation) error { return nil })
		if r, ok := refuse.As(err); !ok || !strings.Contains(r.Cause+r.Remedy, want) {
			t.Errorf("%.40q: got %v, want a refusal with %q", content, err, want)
		}
	}
}

func TestReadDeepMapping(t *testing.T) {
	var text strings.Builder
	text.WriteString(`{"mapping":{"0":{}`)
	const depth = 50_000
	for i := range depth {
		fmt.Fprintf(&text, `,"%d":{"parent":"%d","message":{"author":{"role":"assistant"},"content":{"parts":["a"]}}}`, i+1, i)
	}
	if got := len(conversationsOf(t, savedExport(t, text.String()+"}}"))[0].Messages); got != depth {
		t.Errorf("got %d messages, want %d", got, depth)
	}
}

func TestReadStreams(t *testing.T) {
	one := strings.Replace(gptSample, "first", strings.Repeat("x", 100_000), 1)
	path := savedExport(t, "["+strings.Repeat(one+",", 199)+one+"]")
	stop, seen := errors.New("stop"), 0
	var stats runtime.MemStats
	_, err := Read(path, Options{}, func(*Conversation) error {
		seen++
		if seen < 190 {
			return nil
		}
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return stop
	})
	if !errors.Is(err, stop) || stats.HeapAlloc > 10<<20 {
		t.Errorf("error %v, with %d bytes held of a 20 MB file", err, stats.HeapAlloc)
	}
}

func TestReadRealExports(t *testing.T) {
	for _, format := range []Format{ChatGPT, Claude} {
		for _, c := range conversationsOf(t, outside.Path(t, "imports/"+string(format)+".json")) {
			if c.Format != format || len(c.Messages) < 2 || c.Messages[0].Role != User || c.Messages[1].Role != Companion {
				t.Fatalf("%s: got %+v", format, c)
			}
			for _, m := range c.Messages {
				if m.Kind.IsTurn() && (m.Kind != Text || m.At.IsZero()) {
					t.Errorf("%s: incomplete message %+v", format, m)
				}
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		gptSample, claudeSample, tavernSample, caiSample, telegramSample, whatsAppSample, tableSample,
		zipped(f, "result.json", telegramSample),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		messages := 0
		summary, err := Read(savedExport(t, content), Options{Zone: time.UTC}, func(c *Conversation) error {
			messages += len(c.Messages)
			return nil
		})
		if _, refused := refuse.As(err); err != nil && !refused || summary.Messages != messages {
			t.Errorf("error %v, summary %+v, %d messages", err, summary, messages)
		}
	})
}

func TestADamagedChatIsReadOnlyAsNamedUTF8(t *testing.T) {
	for _, sample := range []string{`{"mes":"hi"}`, tableSample, whatsAppSample} {
		path := filepath.Join(t.TempDir(), "chat")
		if err := os.WriteFile(path, []byte(strings.Replace(sample, "hi", "Zoë \xff", 1)), 0o600); err != nil {
			t.Fatal(err)
		}
		var texts []string
		visit := func(c *Conversation) error {
			for _, m := range c.Messages {
				texts = append(texts, m.Text)
			}
			return nil
		}
		if _, err := Read(path, Options{Zone: time.UTC}, visit); !errors.Is(err, refuse.UnknownEncoding) {
			t.Errorf("got %v", err)
		}
		if _, err := Read(path, Options{Zone: time.UTC, Encoding: "utf-8"}, visit); err != nil || !slices.Contains(texts, "Zoë \ufffd") {
			t.Errorf("got %q, %v", texts, err)
		}
	}
}
