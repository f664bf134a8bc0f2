package chatlog

import (
	"slices"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"memaudit/study/input/table"
	"memaudit/study/refuse"
)

func whatsAppMessages(t *testing.T, text string, o Options) []Message {
	t.Helper()
	c, err := readWhatsApp("chat.txt", strings.NewReader(text), o)
	if err != nil || !looksLikeWhatsApp([]byte(text)) {
		t.Fatalf("%q is not read as WhatsApp: %v", text, err)
	}
	return slices.DeleteFunc(c.Messages, func(m Message) bool { return m.Kind == Notice })
}

func zoneOfBerlin(t *testing.T) *time.Location {
	t.Helper()
	zone, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	return zone
}

func TestWhatsAppLocales(t *testing.T) {
	for _, header := range []string{
		"10/14/21, 3:34 PM - ", "\ufeff10/14/21, 3:34\u202fPM - ", "\u200e[14/10/2021, 3:34:00\u2009PM] ", "[14.10.21, 15:34:00] ",
		"14-10-2021 15:34 - ", "14/10/21, 3:34\u00a0p.\u00a0m. - ", "\u200f14/10/2021, \u200f15.34 - ", "2021/10/14 下午3:34 - ",
		"14.10.21, 3:34 nachm. - ",
		"١٤\u200f/١٠\u200f/٢٠٢١، ٣:٣٤ م - ", "१४/१०/२१, दोपहर ३:३४ - ", "14/10/2021, 15:34: ", "[14/10/2021, 15:34:00]: ",
		"2021. 10. 14. 오후 3:34 - ",
	} {
		m := whatsAppMessages(t, header+"Ana: hi: there\r\n", Options{Zone: time.UTC})[0]
		if m.At.Format(time.DateTime) != "2021-10-14 15:34:00" || m.Speaker != "Ana" || m.Text != "hi: there" || m.Role != Unknown ||
			m.Retry != RetryNotShown || m.Zone != "UTC" || !strings.Contains(header, m.RawTime) ||
			(m.Precision == time.Second) != strings.Contains(header, "[") {
			t.Errorf("%q: %+v", header, m)
		}
	}
}

func TestWhatsAppLines(t *testing.T) {
	android := whatsAppMessages(t, "3/6/18, 1:54 PM - Messages are encrypted.\n3/6/18, 1:55 PM - Ana: one\n\n[1/1/18, 10:00:00] Bo: two\n"+
		"3/16/18, 1:56 PM - Bo: fine <This message was edited>\n", Options{Zone: time.UTC})
	if len(android) != 2 || android[0].Text != "one\n\n[1/1/18, 10:00:00] Bo: two" || android[0].At.Month() != time.March ||
		android[0].Edited || !android[1].Edited || android[1].Text != "fine" {
		t.Errorf("%+v", android)
	}
	ios := whatsAppMessages(t,
		"[03/06/2018, 13:00:00] Bo: \u200eMessages are encrypted.\n[03/06/2018, 13:00:05] Bo: ok \u200e<This message was edited>",
		Options{Zone: time.UTC, DateOrder: table.DayFirst})
	if len(ios) != 1 || ios[0].Text != "ok" || ios[0].At.Month() != time.June {
		t.Errorf("%+v", ios)
	}
}

func TestWhatsAppNoBreakSpaceAfterTheSpeaker(t *testing.T) {
	got := whatsAppMessages(t, "14/10/2021, 15:34 - Ana:\u00a0hi\n14/10/2021, 15:35 - Bo\u00a0: so: yes", Options{Zone: time.UTC})
	if len(got) != 2 || got[0].Speaker != "Ana" || got[0].Text != "hi" || got[1].Speaker != "Bo" || got[1].Text != "so: yes" {
		t.Errorf("%+v", got)
	}
}

func TestWhatsAppRepeatedHour(t *testing.T) {
	var got []string
	for _, m := range whatsAppMessages(t, "25.10.26, 02:40 - A: a\n25.10.26, 02:40 - B: b\n25.10.26, 02:10 - A: c\n25.10.26, 02:50 - B: d",
		Options{Zone: zoneOfBerlin(t)}) {
		got = append(got, m.At.Format("15:04"))
	}
	if strings.Join(got, " ") != "00:40 00:40 01:10 01:50" {
		t.Error(got)
	}
}

func TestWhatsAppRefusals(t *testing.T) {
	berlin := Options{Zone: zoneOfBerlin(t)}
	for _, c := range []struct {
		text, want string
		o          Options
	}{
		{"3/6/18, 1:55 PM - Ana: hi", "--date-order", berlin},
		{"13/6/18, 1:55 PM - Ana: hi", "--timezone", Options{}},
		{"29.03.26, 02:30 - Ana: hi", "does not exist", berlin},
		{"hello", "no line", berlin},
		{"13/6/18, 1:55 PM - Ana: hi\n13/6/18, 1:56 zz - Ana: hi", "line 2", berlin},
		{"13/6/18, 1:55 PM - Ana: hi\n13 June 2018, 13h56 - Ana: hi", "line 2", berlin},
	} {
		_, err := readWhatsApp("chat.txt", strings.NewReader(c.text), c.o)
		if r, ok := refuse.As(err); !ok || !strings.Contains(r.Cause+r.Remedy, c.want) {
			t.Errorf("%q: %v", c.text, err)
		}
	}
}

func FuzzWhatsApp(f *testing.F) {
	f.Add("3/16/18, 1:55\u202fPM - Ana: hi\nmore <This message was edited>")
	f.Add("\u200e[14.10.21, 15:34:09] Ana: hi")
	f.Fuzz(func(t *testing.T, text string) {
		c, err := readWhatsApp("chat.txt", strings.NewReader(text), Options{Zone: time.UTC})
		if _, refused := refuse.As(err); refused {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		for _, m := range c.Messages {
			if m.RawTime == "" || !strings.Contains(text, m.RawTime) || !strings.Contains(text, m.Speaker) {
				t.Fatalf("%+v is not in the file", m)
			}
		}
	})
}

func TestWhatsAppLineEnds(t *testing.T) {
	const chat = "14/10/2021, 15:34 - Ana: one\ntwo\n14/10/2021, 15:35 - Bot: three\n"
	for _, end := range []string{"\n", "\r\n", "\r"} {
		got := whatsAppMessages(t, strings.ReplaceAll(chat, "\n", end), Options{Zone: time.UTC})
		if len(got) != 2 || got[0].Text != "one\ntwo" || got[1].Text != "three" {
			t.Errorf("lines ending in %q give %+v", end, got)
		}
	}
	got := whatsAppMessages(t, strings.Replace(chat, "three", "a\rb", 1), Options{Zone: time.UTC})
	if got[1].Text != "a\rb" {
		t.Errorf("a CR within a message gives %q", got[1].Text)
	}
}
