package sources

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/teambition/rrule-go"

	"memaudit/study/plan"
	"memaudit/study/refuse"
)

// calendarOf takes events whose lines are separated by |. One that starts with ! is written as it is.
func calendarOf(events ...string) string {
	var text strings.Builder
	for _, e := range events {
		if bare, isBare := strings.CutPrefix(e, "!"); isBare {
			text.WriteString(bare + "|")
		} else {
			text.WriteString("BEGIN:VEVENT|" + e + "|END:VEVENT|")
		}
	}
	return strings.ReplaceAll("BEGIN:VCALENDAR|"+text.String()+"END:VCALENDAR|", "|", "\r\n")
}

// tryCalendar gives the files the same names each time, as a daily export does. An empty one is missing.
func tryCalendar(t testing.TB, files ...string) (*Calendar, error) {
	t.Helper()
	var paths []string
	folder := t.TempDir()
	for i, text := range files {
		if path := filepath.Join(folder, fmt.Sprintf("c%d.ics", i)); text != "" || len(files) == 1 {
			paths = append(paths, path)
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
	return ReadCalendar(paths, plan.Source{}, paris)
}

func calendarFrom(t *testing.T, files ...string) *Calendar {
	t.Helper()
	c, err := tryCalendar(t, files...)
	must(t, err)
	return c
}

func zipOf(t *testing.T, namesAndTexts ...string) string {
	t.Helper()
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for member := range slices.Chunk(namesAndTexts, 2) {
		w, err := archive.Create(member[0])
		must(t, err)
		_, err = w.Write([]byte(member[1]))
		must(t, err)
	}
	must(t, archive.Close())
	return data.String()
}

func startsIn2026(t *testing.T, c *Calendar) string {
	t.Helper()
	offer := c.Offer(newYear, nextYear)
	if !offer.Accounted() {
		t.Errorf("not accounted for: %+v", offer)
	}
	var got []string
	for _, o := range offer.Candidates {
		got = append(got, o.Start.Format("0102T15+")+strings.TrimSuffix(o.End.Sub(o.Start).String(), "0m0s"))
	}
	for _, doubt := range offer.Doubts {
		got = append(got, fmt.Sprintf("line %d: %s", doubt.Line, doubt.Cause))
	}
	return strings.Join(got, " ")
}

const threeMondays = "UID:a@g|DTSTART;TZID=Europe/Paris:20260323T090000|DURATION:PT1H|RRULE:FREQ=WEEKLY;COUNT=3"

func TestOccurrences(t *testing.T) {
	const monday, next = "UID:a|DTSTART:20260302T090000Z|", "|END:VEVENT|BEGIN:VEVENT|"
	const leave = "UID:a|DTSTART;VALUE=DATE:20260302|RRULE:FREQ=DAILY;COUNT=3|"
	inZone := func(name string) string { return "UID:a|DTSTART;TZID=" + name + ":20260702T090000" }
	for _, c := range []struct{ name, event, want string }{
		{"daylight saving", threeMondays, "0323T08+1h 0330T07+1h 0406T07+1h"},
		{"Outlook's zone", `UID:a|DTSTART;TZID="Eastern Standard Time":20260302T090000|RRULE:FREQ=WEEKLY;UNTIL=20260309`, "0302T14+0s 0309T13+0s"},
		{"a slash before a zone", inZone("/Europe/Berlin"), "0702T07+0s"},
		{"Thunderbird's zone", inZone("/mozilla.org/20070129_1/America/Argentina/Salta"), "0702T12+0s"},
		{"an offset", inZone("GMT+05:00"), "0702T04+0s"},
		{"a bare offset", inZone("-0300"), "0702T12+0s"},
		{"start off the rule", "UID:a|DTSTART:20260106T090000|RRULE:FREQ=WEEKLY;BYDAY=MO;COUNT=2", "0106T08+0s 0112T08+0s"},
		{"exceptions", threeMondays + "|EXDATE:20260323T080000Z,|EXDATE;VALUE=DATE:20260330|RDATE:20260501T100000Z/PT2H", "0406T07+1h 0501T10+2h"},
		{"a short day", "UID:a|DTSTART;VALUE=DATE:20260329", "0328T23+23h"},
		{"a skipped time", "UID:a|DTSTART:20260329T023000", "0329T01+0s"},
		{"a repeated time", "UID:a|DTSTART:20261025T023000", "1025T00+0s"},
		{"cancelled", threeMondays + "|STATUS:Canceled", ""},
		{"empty properties", monday + "RRULE:|EXDATE:|DTEND:|STATUS:|RECURRENCE-ID:", "0302T09+0s"},
		{"spaces in a rule", monday + "RRULE:FREQ=WEEKLY; COUNT=2;BYDAY=MO, TU;", "0302T09+0s 0303T09+0s"},
		{"the usual calendar", monday + "RRULE:RSCALE=GREGORIAN;FREQ=WEEKLY;SKIP=OMIT;COUNT=2", "0302T09+0s 0309T09+0s"},
		{"plain and numbered weekdays", monday + "RRULE:FREQ=MONTHLY;BYDAY=MO,1FR;COUNT=3", "0302T09+0s 0306T09+0s 0309T09+0s"},
		{"a rule that fits no day", monday + "RRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30", "0302T09+0s"},
		{"a day named by its start in UTC", leave + "EXDATE:20260302T230000Z", "0301T23+24h 0303T23+24h"},
		{"a day named by another zone's midnight", leave + "EXDATE;TZID=Asia/Tokyo:20260303T000000", "0301T23+24h 0303T23+24h"},
		{"a place that is not folded", monday + "X-APPLE-STRUCTURED-LOCATION;X-TITLE=Mill Lane|12 Ely|Fens:geo:52,0|End: 5 pm", "0302T09+0s"},
		{"a bad byte where it does not matter", monday + "DESCRIPTION:\xff", "0302T09+0s"},
		{"an alarm's own lines", monday + "BEGIN:VALARM|UID:z|DURATION:PT5M|END:VALARM", "0302T09+0s"},
		{"one UID for three", monday + next + "UID:a|DTSTART:20260309T090000Z" + next + monday + "SUMMARY:Other", "0302T09+0s 0302T09+0s 0309T09+0s"},
		{
			"this and future, over a change of clocks",
			strings.Replace(threeMondays, "20260323", "20260316", 1) + next +
				"UID:a@g|RECURRENCE-ID;RANGE=THISANDFUTURE:20260323T080000Z|DTSTART:20260324T100000Z|DURATION:PT2H",
			"0316T08+1h 0324T10+2h 0331T09+2h",
		},
		{
			"this and future, brought into the window",
			"UID:a|DTSTART:20270104T090000Z|RRULE:FREQ=WEEKLY;COUNT=2" + next + "UID:a|RECURRENCE-ID;RANGE=THISANDFUTURE:20270104T090000Z|DTSTART:20261207T090000Z",
			"1207T09+0s 1214T09+0s",
		},
	} {
		if got := startsIn2026(t, calendarFrom(t, calendarOf(c.event), calendarOf(c.event))); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestAnUnreadableEventCostsOnlyItself(t *testing.T) {
	const start = "UID:b|DTSTART:20260101T090000Z|"
	for event, want := range map[string]struct {
		line  int
		cause Cause
	}{
		"DTSTART:20190601T080000Z": {2, lacksUID},
		"UID:b":                    {2, badTime},
		"UID:b|DTSTART:soon":       {4, badTime},
		`UID:b|DTSTART;TZID="(UTC+01:00) Rome":20260101T090000`:        {4, badZone},
		"UID:b|DTSTART;TZID=Local:20260101T090000":                     {4, badZone},
		start + "EXDATE 20260102":                                      {5, badLine},
		start + "DTSTART:20260102T090000Z":                             {5, badLine},
		start + "SUMMARY:Caf\xe9":                                      {5, badEncoding},
		start + "STATUS:POSTPONED":                                     {5, badStatus},
		start + "RRULE:FREQ=SECONDLY":                                  {5, badRule},
		start + "RRULE:FREQ=MONTHLY;BYDAY=-6MO":                        {5, badRule},
		start + "RRULE:FREQ=DAILY;INTERVAL=0":                          {5, badRule},
		start + "RRULE:FREQ=DAILY;UNTL=20260301":                       {5, badRule},
		start + "RRULE:FREQ=YEARLY;RSCALE=HEBREW":                      {5, badRule},
		start + "RRULE:FREQ=MONTHLY;BYMONTHDAY=31;SKIP=BACKWARD":       {5, badRule},
		start + "EXRULE:FREQ=DAILY":                                    {5, badRule},
		start + "RECURRENCE-ID;RANGE=THISANDPRIOR:20260101T090000Z":    {5, badRule},
		"!BEGIN:VEVENT|UID:b|DTSTART:20260101T090000Z":                 {2, badBounds},
		"!BEGN:VEVENT|UID:b|DTSTART:20260101T090000Z|END:VEVENT":       {2, badBounds},
		"!BEGIN:VEVEN|UID:b|DTSTART:20260101T090000Z|END:VEVENT":       {2, badBounds},
		"!BEGIN:VEVENT|UID:b|DTSTART:20260101|BEGIN:VALARM|END:VEVENT": {5, badLine},
	} {
		c := calendarFrom(t, calendarOf(event, "UID:a|DTSTART:20260302T090000Z"))
		if got := startsIn2026(t, c); got != fmt.Sprintf("0302T09+0s line %d: %s", want.line, want.cause) || c.unreadable[0].doubt.Remedy == "" {
			t.Errorf("%s: got %s", event, got)
		}
	}
}

func TestAFileCutAnywhereIsRefused(t *testing.T) {
	whole := strings.TrimSpace(calendarOf(threeMondays, "UID:b|SUMMARY:Secret|DTSTART:20260101T090000Z"))
	for _, text := range []string{whole, zipOf(t, "a.ics", whole)} {
		for size := range len(text) {
			if _, err := tryCalendar(t, text[:size]); err == nil || strings.Contains(err.Error(), "Secret") {
				t.Fatalf("%q: got %v", text[:size], err)
			}
		}
	}
	for _, text := range []string{whole + "\r\nBEGIN:VCAL", whole[:40] + "\r\n" + whole, zipOf(t, "a.ics", whole, "b.ics", whole[:40])} {
		if _, err := tryCalendar(t, text); err == nil {
			t.Errorf("%q was read", text)
		}
	}
}

func TestFilesAsTheyAreSaved(t *testing.T) {
	plain := calendarOf(threeMondays + "|SUMMARY:Caf\xc3| \xa9")
	wide := "\xff\xfe" + strings.Join(strings.Split(calendarOf(threeMondays), ""), "\x00") + "\x00"
	for i, text := range []string{
		zipOf(t, "Takeout/ana@example.org.ics", plain, "__MACOSX/._ana.ics", "\x00", "notes.txt", "x"),
		"\ufeff" + plain + "\ufeff" + plain, plain + "<!-- cached -->", strings.ReplaceAll(plain, "\r\n", "\r"), wide,
	} {
		if got := startsIn2026(t, calendarFrom(t, text)); got != "0323T08+1h 0330T07+1h 0406T07+1h" {
			t.Errorf("file %d: got %s", i, got)
		}
	}
}

func TestAFilePastALimitIsRefused(t *testing.T) {
	many := func(n int, rule string) string {
		return calendarOf(slices.Repeat([]string{"UID:a|DTSTART:19000101T000000Z|RRULE:" + rule}, n)...)
	}
	var bomb bytes.Buffer
	archive := zip.NewWriter(&bomb)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "a.ics", UncompressedSize64: maxCalendarBytes + 1})
	must(t, errors.Join(err, archive.Close()))
	for i, text := range []string{many(209, "FREQ=HOURLY"), many(300, "FREQ=YEARLY;BYDAY=MO;COUNT=999999"), bomb.String()} {
		if _, err := tryCalendar(t, text); !errors.Is(err, refuse.TooLarge) {
			t.Errorf("file %d: got %v", i, err)
		}
	}
}

func TestAZoneThatTheFileDefines(t *testing.T) {
	// Windows' own table puts this name in North America.
	const name = "Mountain Standard Time (Mexico)"
	const zone = "!BEGIN:VTIMEZONE|TZID:" + name + "|" +
		"BEGIN:STANDARD|DTSTART:16010101T030000|TZOFFSETFROM:+0200|TZOFFSETTO:+0100|RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10|END:STANDARD|" +
		"BEGIN:DAYLIGHT|DTSTART:16010101T020000|TZOFFSETFROM:+0100|TZOFFSETTO:+0200|RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=3|END:DAYLIGHT|" +
		"END:VTIMEZONE"
	// Daily at an hour that the clocks skip once and repeat once.
	const nightly = "UID:a|DTSTART;TZID=Europe/Paris:20260101T023000|DURATION:PT1H|RRULE:FREQ=DAILY"
	own := strings.Replace(nightly, "Europe/Paris", name, 1)
	want := startsIn2026(t, calendarFrom(t, calendarOf(nightly)))
	if got := startsIn2026(t, calendarFrom(t, calendarOf(own, zone))); got != want || strings.Count(got, "+") != 365 {
		t.Errorf("got %s", got)
	}
	broken := calendarOf(own, strings.Replace(zone, "+0200", "two", 1), "UID:b|DTSTART:20260302T090000Z")
	if got := startsIn2026(t, calendarFrom(t, broken)); got != "0302T09+0s line 10: "+string(badZone) {
		t.Errorf("a broken zone gave %s", got)
	}
}

// The library steps from DTSTART, and is right wherever BYDAY is all plain or all numbered.
func TestRulesAgreeWithAnotherImplementation(t *testing.T) {
	shapes := []string{
		"HOURLY;BYDAY=MO,SA", "HOURLY;BYMONTH=3", "DAILY", "DAILY;BYMONTH=1,7;BYHOUR=8,20;BYMINUTE=0,30", "WEEKLY", "WEEKLY;BYDAY=SU,TU",
		"WEEKLY;BYDAY=SU,TU;WKST=SU", "MONTHLY", "MONTHLY;BYMONTHDAY=-1,15", "MONTHLY;BYDAY=2TU,-1FR,5MO", "MONTHLY;BYDAY=FR;BYMONTHDAY=13",
		"MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1,2", "YEARLY", "YEARLY;BYMONTH=2,11", "YEARLY;BYMONTH=11;BYDAY=4TH", "YEARLY;BYDAY=20MO,-2SU",
		"YEARLY;BYYEARDAY=100,-1", "YEARLY;BYWEEKNO=2,20,-2;BYDAY=MO,SU", "YEARLY;BYMONTH=3;BYDAY=SU;BYSETPOS=-1",
	}
	random, compared := rand.New(rand.NewPCG(1, 2)), 0
	for i := range 570 {
		text := fmt.Sprintf("FREQ=%s;INTERVAL=%d", shapes[i%len(shapes)], 1+random.IntN(3))
		start := time.Date(1968+55*random.IntN(2), 1, 1+random.IntN(700), random.IntN(24), 15, 0, 0, time.UTC)
		from := start.Add(time.Duration(1+random.IntN(20_000)) * time.Hour)
		to := from.AddDate(0, random.IntN(30), 0)
		option, err := rrule.StrToROption(text)
		must(t, err)
		option.Dtstart = start
		other, err := rrule.NewRRule(*option)
		must(t, err)
		ours, err := parseRule(&property{value: text}, &event{start: moment{wall: start, zone: utc}}, &effort{})
		must(t, err)
		var got []time.Time
		for _, m := range ours.repeats(from, to, &effort{}) {
			got = append(got, m.wall)
		}
		if want := other.Between(from, to, true); !slices.EqualFunc(got, want, time.Time.Equal) {
			t.Fatalf("%s from %s, after %s: got %v, want %v", text, start, from, got, want)
		}
		compared += len(got)
	}
	if compared < 10_000 {
		t.Errorf("only %d occurrences were compared", compared)
	}
}

func FuzzCalendar(f *testing.F) {
	f.Add(calendarOf(threeMondays, "UID:a@g|RECURRENCE-ID;RANGE=THISANDFUTURE:20260330T070000Z|DTSTART:20260331", "UID:b|DTSTART:20260324|SUMMARY:Tea"))
	f.Fuzz(func(t *testing.T, text string) {
		c, err := tryCalendar(t, text)
		if err != nil {
			return
		}
		now := newYear.AddDate(0, 2, 20)
		offer := c.Offer(now, now.Add(14*day))
		if !offer.Accounted() {
			t.Errorf("not accounted for: %+v", offer)
		}
		for _, found := range c.Find(askedAt(now, offer), false) {
			if found.Doubt == nil && found.Answer != Kept {
				t.Errorf("an unchanged calendar gave %+v", found)
			}
		}
	})
}
