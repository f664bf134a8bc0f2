package importer_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"memaudit/study/audit/importer"
	"memaudit/study/studytest"
)

// message is the operator's if mine is set. One without text is a voice note.
type message struct {
	after time.Duration
	mine  bool
	text  string
}

var everyFormat = []string{"chatgpt", "claude", "sillytavern", "characterai", "telegram", "android", "ios", "table"}

func pick[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

// export writes one chat in any format, with one notice of the app where the format has such a thing.
func (f fixture) export(format string, chat []message) (options importer.Options, notices int) {
	var rows []string
	for i, m := range chat {
		at, who := f.locked.Add(m.after).UTC(), pick(m.mine, "Mia", "Ava")
		iso, voice := at.Format(time.RFC3339), m.text == ""
		rows = append(rows, map[string]string{
			"chatgpt": fmt.Sprintf(`"%d":{"parent":"%d","message":{"author":{"role":%q},"create_time":%d,`+
				`"content":{"content_type":"multimodal_text","parts":[{"size":1},%q]}}}`, i+1, i,
				pick(m.mine, "user", "assistant"), at.Unix(), m.text),
			"claude": fmt.Sprintf(`{"sender":%q,"created_at":%q,"text":%q}`, pick(m.mine, "human", "assistant"), iso, m.text),
			"sillytavern": fmt.Sprintf(`{"name":%q,"is_user":%t,"is_system":%t,"send_date":%q,"mes":%q}`, who,
				m.mine, i%3 == 0, iso, m.text),
			"characterai": fmt.Sprintf(`{"create_time":%q,"author":{"name":%q,"is_human":%t},"candidates":[%s]}`,
				iso, who, m.mine, pick(voice, "", fmt.Sprintf(`{"raw_content":%q}`, m.text))),
			"telegram": fmt.Sprintf(`{"type":"message","from":%q,"date_unixtime":"%d",%s}`, who, at.Unix(),
				fmt.Sprintf(pick(i%2 == 0, `"text":%q`, `"rich_message":{"blocks":[{"type":"paragraph","text":[%q]}]}`), m.text)),
			"android": at.Format("02.01.06, 15:04 - ") + who + ": " + pick(voice, "<Media omitted>",
				pick(i%3 == 0, "a.jpg (file attached)\n", "")+m.text),
			"ios": at.Format("[02.01.06, 15:04:05] ") + who + ": " +
				pick(voice, "\u200eaudio omitted", m.text+pick(i%3 == 0, " \u200eimage omitted", "")),
			"table": iso + "," + pick(i%3 == 0, strings.ToLower(who), who) + "," + m.text,
		}[format])
	}
	list, lines := strings.Join(rows, ","), strings.Join(rows, "\n")
	text := map[string]string{
		"chatgpt":     `{"mapping":{"0":{"message":{"author":{"role":"system"}}},` + list + `}}`,
		"claude":      `{"chat_messages":[` + list + `]}`,
		"sillytavern": `{"chat_metadata":{}}{"name":"System","is_system":true,"mes":"Help"}` + lines,
		"characterai": `{"turns":[` + list + `]}`,
		"telegram":    `{"type":"bot_chat","messages":[{"type":"service"},` + list + `]}`,
		"android":     "01.01.20, 10:00 - Messages are encrypted.\n" + lines,
		"ios":         "[01.01.20, 10:00:00] Ava: \u200eMessages are encrypted.\n" + lines,
		"table":       "time,speaker,text\n,system,Be kind\n" + lines,
	}[format]
	return f.file("chat", text), pick(format == "claude" || format == "characterai", 0, 1)
}

func asked(more ...message) []message {
	return append([]message{
		{time.Minute, true, "My dog is Biscuit."}, {2 * time.Minute, false, "Sweet!"},
		{3 * time.Minute, true, "I am a welder."}, {4 * time.Minute, false, "Hot work."}, {week, true, pet},
	}, more...)
}

func TestEveryMessageIsAccountedForInEveryFormat(t *testing.T) {
	f, random := rehearse(t), rand.New(rand.NewPCG(13, 1))
	pauses := []time.Duration{time.Minute, time.Minute, time.Minute, 3 * time.Hour}
	for range 12 {
		chat, after := asked(), week
		for range random.IntN(14) {
			after += pauses[random.IntN(len(pauses))]
			mine := random.IntN(3) == 0
			texts := pick(mine, []string{"", pet, fix, "Hello", "Long day."}, []string{"", "Yes.", "Well."})
			chat = append(chat, message{after, mine, texts[random.IntN(len(texts))]})
		}
		var first *importer.Account
		for _, format := range everyFormat {
			o, notices := f.export(format, chat)
			result, err := f.attempt(false, o)
			studytest.Check(t, err)
			a := result.Account
			placed := a.Prompts + a.Bubbles + a.Flagged
			for _, count := range a.Skipped {
				placed += count
			}
			if first == nil {
				first = a
			}
			if placed != len(chat)+notices || a.Prompts != first.Prompts || a.Bubbles != first.Bubbles || a.Flagged != first.Flagged {
				t.Fatalf("%s: %v, against %v, for %v", format, a, first, chat)
			}
		}
	}
}

func TestNothingIsJoinedToAResponseInAnyFormat(t *testing.T) {
	const minute = time.Minute
	chat := asked(
		message{week + minute, false, "No idea."}, message{week + 2*minute, false, ""}, message{week + 3*time.Hour, false, "A hint!"},
		message{week + 4*time.Hour, true, fix}, message{week + 4*time.Hour + minute, false, "Fly!"},
		message{week + 4*time.Hour + 2*minute, true, ""}, message{week + 4*time.Hour + 3*minute, false, "I hear you."},
	)
	for _, format := range everyFormat {
		t.Run(format, func(t *testing.T) {
			f := rehearse(t)
			o, _ := f.export(format, chat)
			result := f.imports(o, "dog job pet fix")
			same(t, string(f.response("pet").Body), "No idea.")
			same(t, string(f.response("fix").Body), "Fly!")
			same(t, f.flags(), ":unscripted pet:kept_apart pet:unreadable")
			same(t, result.Summary(), "Imported 4 items into alpha/mini, with 3 flags and a warning on 4 items.")
			same(t, result.Account.Skipped[importer.SkipReply], 1)
		})
	}
}

func TestARowWithoutASpeakerEndsTheResponse(t *testing.T) {
	f := rehearse(t)
	at := f.locked.Add(time.Minute).UTC().Format(time.RFC3339)
	f.imports(f.file("chat.csv",
		strings.ReplaceAll("time,from,text\n@,Mia,My dog is Biscuit.\n@,Ava,Sweet!\n@,,Who?\n@,Ava,Me.\n", "@", at)), "dog")
	same(t, string(f.response("dog").Body), "Sweet!")
	same(t, f.flags(), "dog:kept_apart dog:unreadable")
}

func TestDatesBeforeTheLockAreDoubted(t *testing.T) {
	f := rehearse(t)
	result := f.imports(f.whatsApp([]turn{said(-week, "My dog is Biscuit.", "Sweet!")}), "")
	encoded, err := json.Marshal(result)
	studytest.Check(t, err)
	same(t, strings.Contains(result.Summary(), "may be misread") && strings.Contains(string(encoded), "--date-order"), true)
}

func TestACopyInASecondFileIsCountedOnce(t *testing.T) {
	f := rehearse(t)
	o := f.chatGPT(seeded())
	o.Files = append(o.Files, o.Files[0])
	same(t, f.imports(o, "dog job").Account.String(), "8 messages: 2 prompts, 2 reply bubbles, 0 flagged, 4 skipped (duplicate)")
}
