package chatlog

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"memaudit/study/input"
	"memaudit/study/refuse"
)

func tableChatOf(t *testing.T, text string, o Options) (*Conversation, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "chat.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := input.OpenFile(path, "")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	return readTableChat(file, o)
}

func TestTableChatShapes(t *testing.T) {
	for name, c := range map[string]struct {
		text, zone string
		role       Role
		precision  time.Duration
	}{
		"Replika": {
			"Timestamp,From,Text,Reaction,ID\n2026-03-04T10:00:00.000Z,Me,a\\nb,,1\n2026-03-14T10:00:00Z,Rep,c,,2\n",
			"UTC", Unknown, time.Second,
		},
		"newest first": {
			"Sent At\tRole\tContent\n14/3/2026 11:00\tassistant\tc\n4/3/2026 11:00\tUser\t\"a\nb\"\n", "Europe/Berlin", User, time.Minute,
		},
		"date apart": {
			"Date;Time;Sender;Message\n3/4/26;11:00:00 AM;Me;a\\nb\n3/14/26;11:00:00 AM;Rep;c\n", "Europe/Berlin", Unknown, time.Second,
		},
		"epoch":  {"time,author,body\n1772618400,Me,a\\nb\n1773482400000,Rep,c\n", "UTC", Unknown, time.Second},
		"serial": {"time,speaker,text\n46085.458333333,Me,a\\nb\n46095.5,Rep,c\n", "Europe/Berlin", Unknown, time.Second},
	} {
		chat, err := tableChatOf(t, c.text, Options{Zone: zoneOfBerlin(t)})
		if err != nil || len(chat.Messages) != 2 {
			t.Errorf("%s: %+v, %v", name, chat, err)
			continue
		}
		if m := chat.Messages[0]; m.At.Format(time.RFC3339) != "2026-03-04T10:00:00Z" || m.Text != "a\nb" || m.Zone != c.zone ||
			m.Role != c.role || m.Precision != c.precision || m.Retry != RetryNotShown || m.RawTime == "" {
			t.Errorf("%s: %+v", name, m)
		}
	}
}

func TestTableChatRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"time,from,text\n2026-03-04 10:00,Me,a\n": "--timezone",
		"time,from,text\n3/4/2026 10:00,Me,a\n":   "--date-order",
		"date,from,text\n2026-03-04,Me,a\n":       "no time of day",
		"time,from,text\nsoon,Me,a\n":             "line 2",
		"a,b\n1,2\n":                              "head the columns",
	} {
		_, err := tableChatOf(t, text, Options{})
		if r, ok := refuse.As(err); !ok || !strings.Contains(r.Cause+r.Remedy, want) ||
			errors.Is(err, errNotATable) != (want == "head the columns") {
			t.Errorf("%q: %v", text, err)
		}
	}
}
