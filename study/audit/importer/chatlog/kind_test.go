package chatlog

import (
	"slices"
	"strings"
	"testing"
	"time"

	"memaudit/study/input/table"
	"memaudit/study/refuse"
)

func TestEveryMessageHasAKind(t *testing.T) {
	for content, want := range map[string][]Kind{
		gptSample:    {Text, Text, Text, Text, Text, Hidden, LaterAttempt, Hidden, Internal, Internal, Internal},
		claudeSample: {Text, Text, LaterAttempt},
		tavernSample: {Text, Notice, Text, LaterAttempt, Text},
		caiSample:    {Text, Text, LaterAttempt},
		`{"mapping":{"a":{"message":{"author":{"role":"assistant"},"content":{"content_type":"hologram"}}}}}`: {NotUnderstood},
		`{"chat_messages":[{"sender":"assistant","content":[{"type":"hologram"}]},{"sender":"x","text":"a"}]}`: {
			NotUnderstood, NotUnderstood,
		},
		`{"type":"x","messages":[{"rich_message":{"blocks":[{"type":"map"}]}},{"photo":"a.jpg"}]}`:          {NotUnderstood, NoText},
		strings.Replace(tableSample, "hi", "This message was deleted", 1):                                   {Placeholder},
		zipped(t, "a.html", "", "b/Conversations_1.zip", zipped(t, "conversations-000.json", claudeSample)): {Text, Text, LaterAttempt},
		zipped(t, "mail.zip", zipped(t, "_chat.txt", whatsAppSample)):                                       {Text},
	} {
		var got []Kind
		for _, m := range conversationsOf(t, savedExport(t, content))[0].Messages {
			got = append(got, m.Kind)
		}
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Errorf("%.60q: got %v, want %v", content, got, want)
		}
	}
}

func TestArchivesThatHoldNoChatYet(t *testing.T) {
	for content, want := range map[string]string{
		`{"data_files":[{"filename":"projects-000.zip"},{"filename":"conversations-000.zip"}]}`: "are in conversations-000.zip",
		zipped(t, "a.zip", zipped(t, "b.zip", zipped(t, "c.zip", zipped(t, "d.txt", "")))):      "3 deep",
	} {
		_, err := Read(savedExport(t, content), Options{}, func(*Conversation) error { return nil })
		if _, ok := refuse.As(err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestMarkersAreShownAsTheUserSawThem(t *testing.T) {
	const link = "\ue200url\ue202x\ue201"
	got := asShown("\ue200entity\ue202[\"pet\",\"Rex\",0]\ue201 at "+link+".\ue200cite\ue202a\ue201", []gptReference{{link, new("home")}})
	if got != "Rex at home." {
		t.Error(got)
	}
}

func TestAReplysOwnDatedLinesStayInIt(t *testing.T) {
	const reply = "Diary:\n20-12-25 14:00 - you told me\n20-12-26 14:00 - Note: again\n14/01/2027 09:01 - today"
	got := whatsAppMessages(t, "27-01-14 09:00 - Ana: hi\n27-01-14 09:01 - Bo: "+reply+"\n27-01-14 晚上9:02 - Ana: ok",
		Options{Zone: time.UTC, DateOrder: table.YearFirst})
	if len(got) != 3 || got[1].Text != reply || got[2].At.Format(time.DateTime) != "2027-01-14 21:02:00" {
		t.Errorf("%+v", got)
	}
}
