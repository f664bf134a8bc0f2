package sources

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func askedAt(now time.Time, offer Offer) (due []Asked) {
	for _, candidate := range offer.Candidates {
		due = append(due, Asked{Candidate: candidate, Issued: now})
	}
	return due
}

// The task is about Choir, on Monday 8 June 2026 at 10:00 UTC.
const (
	atTen       = "|DTSTART:20260608T100000Z"
	choir       = "UID:a|SUMMARY:Choir" + atTen
	weeklyChoir = "UID:a|SUMMARY:Choir|DTSTART:20260511T100000Z|RRULE:FREQ=WEEKLY"
	itsTurn     = "UID:a|RECURRENCE-ID:20260608T100000Z"
	haircut     = "UID:past|SUMMARY:Haircut|DTSTART:20260601T090000Z"
)

func choirTask(t *testing.T, files ...string) Asked {
	t.Helper()
	now := time.Date(2026, 6, 7, 12, 0, 0, 0, time.UTC)
	due := askedAt(now, calendarFrom(t, files...).Offer(now, now.Add(day)))
	at := slices.IndexFunc(due, func(a Asked) bool { return strings.HasPrefix(a.Item, "a") && a.Start.Hour() == 10 })
	if at < 0 {
		t.Fatalf("no task among %+v", due)
	}
	return due[at]
}

// outcomeOf is the answer, or else the cause.
func outcomeOf(t *testing.T, asked Asked, later *Calendar, lossAccepted bool) Cause {
	t.Helper()
	found := later.Find([]Asked{asked}, lossAccepted)[0]
	if found.Doubt == nil {
		return Cause(found.Answer)
	}
	if found.Answer != "" || found.Doubt.Remedy == "" || found.Doubt.Title != asked.Title {
		t.Errorf("got %q with %+v", found.Answer, found.Doubt)
	}
	return found.Doubt.Cause
}

func TestTheTableOfAnswers(t *testing.T) {
	type events = []string
	titled := func(title string) events { return events{"UID:a|SUMMARY:" + title + atTen} }
	at := func(uid, start string) string { return "UID:" + uid + "|SUMMARY:Choir|DTSTART:2026" + start + "0000Z" }
	invited := func(own, guest string) string {
		return choir + "|ATTENDEE;PARTSTAT=" + own + ":mailto:Ana@example.org|ATTENDEE;CN=\"Bo: B\";PARTSTAT=" + guest + ":mailto:bo@example.org"
	}
	const google, outlook = "!X-WR-CALNAME:ana@example.org", `!X-OWNER;CN="Ana":mailto:ana@example.org`
	const anotherMeeting = "UID:m|DTSTART:20260101T100000Z|ORGANIZER:mailto:ana@example.org"
	once, weekly := events{choir}, events{weeklyChoir}
	for name, c := range map[string]struct {
		before, after events
		want          Cause
	}{
		"untouched":                    {once, once, Kept},
		"moved far":                    {once, events{at("a", "1201T10")}, Moved},
		"deleted":                      {once, nil, Cancelled},
		"marked":                       {once, events{choir + "|STATUS:canceled"}, Cancelled},
		"a newer copy is marked":       {once, events{choir, titled("Canceled: Choir")[0] + "|SEQUENCE:1"}, Cancelled},
		"copies disagree":              {once, events{choir, choir + "|STATUS:CANCELLED"}, copiesDiffer},
		"a newer version is elsewhere": {once, events{choir, at("a", "0609T10") + "|SEQUENCE:1"}, copiesDiffer},
		"German":                       {once, titled("Abgesagt: Choir"), Cancelled},
		"French":                       {once, titled("Annulé\u00a0: Choir (salle 2)"), Cancelled},
		"Chinese":                      {once, titled("已取消Choir"), Cancelled},
		"a word after":                 {once, titled("❌️ choir CANCELLED"), Cancelled},
		"a denial":                     {once, titled("Choir not cancelled"), titleChanged},
		"a question":                   {once, titled("Choir - cancelled?"), titleChanged},
		"an unknown word":              {once, titled("Imefutwa: Choir"), titleChanged},
		"a picture":                    {once, titled("❌ Choir"), titleChanged},
		"some words replaced":          {titled("Choir tonight"), titled("Choir off"), titleChanged},
		"case and punctuation":         {once, titled("CHOIR!"), Kept},
		"a wholly new title":           {once, titled("Singing"), Kept},
		"cancelled beside a namesake":  {events{choir, at("b", "0615T10")}, append(titled("Choir cancelled"), at("b", "0615T10")), Cancelled},

		"Google's owner declines":     {once, events{google, invited("DECLINED", "ACCEPTED")}, Cancelled},
		"Outlook's owner declines":    {once, events{outlook, invited("DECLINED", "ACCEPTED")}, Cancelled},
		"a guest declines":            {once, events{google, invited("ACCEPTED", "DECLINED")}, Kept},
		"perhaps the owner declines":  {once, events{anotherMeeting, invited("DECLINED", "ACCEPTED")}, ownerUnknown},
		"a rarer person declines":     {once, events{anotherMeeting, invited("ACCEPTED", "DECLINED")}, Kept},
		"UIDs dealt anew":             {once, append(titled("Dentist"), at("b", "0608T10")), Kept},
		"its UID is another's":        {once, append(titled("Dentist"), at("b", "0708T10")), uidReused},
		"namesakes dealt anew":        {events{choir, at("b", "0615T10")}, events{at("a", "0615T10")}, uidReused},
		"a new UID":                   {once, events{at("b", "0608T10")}, Kept},
		"a new UID, called off":       {once, events{"UID:b|SUMMARY:Peruttu: Choir" + atTen}, Cancelled},
		"made again that day":         {once, events{at("b", "0608T15")}, Moved},
		"made again a week later":     {once, events{at("b", "0615T10")}, perhapsAnother},
		"made again twice":            {once, events{at("b", "0608T15"), at("c", "0608T17")}, perhapsAnother},
		"made again that week":        {once, events{at("b", "0611T10")}, perhapsAnother},
		"made again with more words":  {once, events{"UID:b|SUMMARY:Choir, new date|DTSTART:20260611T100000Z"}, perhapsAnother},
		"an old namesake that day":    {events{choir, at("b", "0608T15")}, events{at("b", "0608T15")}, Cancelled},
		"and under a new UID":         {events{choir, at("b", "0608T15")}, events{at("c", "0608T15")}, Cancelled},
		"an old namesake moves there": {events{choir, at("b", "0808T15")}, events{at("b", "0608T15")}, Cancelled},
		"a shared UID stands":         {events{choir, at("a", "0615T10")}, events{choir, at("a", "0615T10")}, Kept},
		"a shared UID loses one":      {events{choir, at("a", "0615T10")}, events{at("a", "0615T10")}, Cancelled},
		"a shared UID is renamed":     {events{choir, at("a", "0615T10")}, titled("Singing"), uidReused},
		"it begins to repeat":         {once, events{choir + "|RRULE:FREQ=DAILY"}, Kept},

		"a turn is excluded":       {weekly, events{weeklyChoir + "|EXDATE:20260608T100000Z"}, Cancelled},
		"a turn is marked":         {weekly, events{weeklyChoir, itsTurn + "|STATUS:CANCELLED"}, Cancelled},
		"a turn is moved":          {weekly, events{weeklyChoir, itsTurn + "|DTSTART:20270608T100000Z"}, Moved},
		"named by its midnight":    {weekly, events{weeklyChoir, "UID:a|RECURRENCE-ID;TZID=UTC:20260608T000000|DTSTART:20260608T180000Z"}, Moved},
		"this and future":          {weekly, events{weeklyChoir, "UID:a|RECURRENCE-ID;RANGE=THISANDFUTURE:20260601T100000Z|DTSTART:20260602T100000Z"}, Moved},
		"the series is retimed":    {weekly, events{strings.Replace(weeklyChoir, "T10", "T11", 1)}, Moved},
		"the series changes day":   {weekly, events{weeklyChoir + ";BYDAY=TU"}, perhapsAnother},
		"the series drops a day":   {events{weeklyChoir + ";BYDAY=MO,TU"}, events{weeklyChoir + ";BYDAY=TU"}, Cancelled},
		"the series drops an hour": {events{weeklyChoir + ";BYHOUR=10,17"}, events{weeklyChoir + ";BYHOUR=17"}, perhapsAnother},
		"the series ends":          {weekly, events{weeklyChoir + ";UNTIL=20260607"}, Cancelled},
		"split by Google":          {weekly, events{weeklyChoir + ";COUNT=4", at("a_R20260608T100000", "0608T10") + "|RRULE:FREQ=WEEKLY"}, Kept},
		"split under a new UID":    {weekly, events{weeklyChoir + ";COUNT=4", at("b", "0608T10") + "|RRULE:FREQ=WEEKLY"}, Kept},

		"it cannot be read":           {once, events{"UID:a|SUMMARY:Choir|DTSTART:soon"}, badTime},
		"its rule cannot be read":     {weekly, events{weeklyChoir + ";BYDAY=XX"}, badRule},
		"its turn cannot be read":     {weekly, events{weeklyChoir, itsTurn + "|DTSTART:soon"}, badTime},
		"some turn cannot be read":    {weekly, events{weeklyChoir, "UID:a|RECURRENCE-ID:soon"}, badTime},
		"its turn lost its UID":       {weekly, events{weeklyChoir, "RECURRENCE-ID:20260608T100000Z|DTSTART:20260609"}, lacksUID},
		"another turn cannot be read": {weekly, events{weeklyChoir, "UID:a|RECURRENCE-ID:20260601T100000Z|DTSTART:soon"}, Kept},
		"it lost its UID and moved":   {once, events{"SUMMARY:Choir|DTSTART:20260908T100000Z"}, perhapsUnread},
		"an unreadable one may be it": {once, events{"UID:b|SUMMARY:Choir|DTSTART:soon"}, perhapsUnread},
		"an unreadable one is not it": {once, events{"UID:b|SUMMARY:Ferry|DTSTART:soon", "SUMMARY:Choir|DTSTART:20190601"}, Cancelled},
		"a stretch may be lost":       {once, events{"!BEGIN:VEVENT|UID:b|SUMMARY:Ferry"}, perhapsUnread},
	} {
		t.Run(name, func(t *testing.T) {
			asked := choirTask(t, calendarOf(append(slices.Clip(c.before), haircut)...))
			if got := outcomeOf(t, asked, calendarFrom(t, calendarOf(append(slices.Clip(c.after), haircut)...)), false); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestAbsenceNeedsAnExportThatWouldHaveShownIt(t *testing.T) {
	const running, fair = "UID:r|SUMMARY:Gym|DTSTART:20250101T070000Z|RRULE:FREQ=DAILY", "UID:f|SUMMARY:Fair|DTSTART:20260701"
	asked := choirTask(t, calendarOf(haircut), calendarOf(choir))
	for name, c := range map[string]struct {
		files           []string
		want, ifVouched Cause
	}{
		"it has a past":           {[]string{"", calendarOf(haircut)}, Cancelled, Cancelled},
		"only the future":         {[]string{"", calendarOf(fair)}, pastMissing, Cancelled},
		"only a running series":   {[]string{"", calendarOf(running)}, pastMissing, Cancelled},
		"only another has a past": {[]string{calendarOf(haircut), calendarOf()}, pastMissing, Cancelled},
		"its file is missing":     {[]string{calendarOf(haircut), ""}, bookMissing, Cancelled},
		"another under its name":  {[]string{"", calendarOf("!X-WR-CALNAME:Holidays", haircut)}, bookMissing, Cancelled},
		"it went to another file": {[]string{calendarOf(choir), calendarOf(haircut)}, Kept, Kept},
		"it is not truly absent":  {[]string{"", calendarOf("UID:a|DTSTART:soon")}, badTime, badTime},
	} {
		later := calendarFrom(t, c.files...)
		if got, vouched := outcomeOf(t, asked, later, false), outcomeOf(t, asked, later, true); got != c.want || vouched != c.ifVouched {
			t.Errorf("%s: got %q, and %q once vouched for", name, got, vouched)
		}
	}
	asked = choirTask(t, zipOf(t, "home.ics", calendarOf(haircut), "work.ics", calendarOf(choir, haircut)))
	if got := outcomeOf(t, asked, calendarFrom(t, zipOf(t, "home.ics", calendarOf(haircut))), false); got != bookMissing {
		t.Errorf("a ZIP without its calendar gave %q", got)
	}
}

func TestAFileNamedAfterItsOwnerSettlesADecline(t *testing.T) {
	later := zipOf(t, "ana@example.org.ics", calendarOf(choir+"|ATTENDEE;PARTSTAT=DECLINED:mailto:ana@example.org"))
	if got := outcomeOf(t, choirTask(t, calendarOf(choir)), calendarFrom(t, later), false); got != Cancelled {
		t.Errorf("got %q", got)
	}
}

func TestATaskWithoutAMemoIsAnsweredOnlyWhereNoneIsNeeded(t *testing.T) {
	asked := choirTask(t, calendarOf(choir))
	asked.Memo = ""
	for _, c := range []struct {
		event   string
		oneFile bool
		want    Cause
	}{
		{choir, false, Kept},
		{"UID:b|SUMMARY:Choir" + atTen, false, Kept},
		{"UID:b|SUMMARY:Choir|DTSTART:20260608T150000Z", true, perhapsAnother},
		{"UID:b|SUMMARY:Choir|DTSTART:20260610T150000Z", true, perhapsAnother},
		{haircut, true, Cancelled},
		{haircut, false, bookUnknown},
	} {
		later := calendarFrom(t, calendarOf(haircut, c.event))
		later.oneFile = c.oneFile
		if got := outcomeOf(t, asked, later, false); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestWhatIsAlreadyOffGivesNoTask(t *testing.T) {
	offer := calendarFrom(t, calendarOf("!X-WR-CALNAME:ana@example.org", haircut, choir, choir,
		"UID:b|SUMMARY:[Abgesagt] Probe"+atTen, "UID:c|ATTENDEE;PARTSTAT=DECLINED:mailto:ana@example.org"+atTen, "UID:d|SUMMARY:Cancelled flights"+atTen,
	)).Offer(time.Date(2026, 6, 7, 0, 0, 0, 0, time.UTC), nextYear)
	got := []int{offer.Items, offer.Asking, len(offer.Candidates), offer.Passed[Closed], offer.Passed[Duplicate], offer.Passed[NotInWindow]}
	if !slices.Equal(got, []int{6, 1, 1, 2, 1, 1}) || len(offer.Doubts) != 1 || offer.Doubts[0].Cause != titleUnclear {
		t.Errorf("got %+v", offer)
	}
}

func TestAnOccurrenceIsNotAskedAboutTwice(t *testing.T) {
	now := time.Date(2026, 6, 7, 20, 0, 0, 0, time.UTC)
	for name, c := range map[string]struct {
		before, after []string
		want          int
	}{
		"a new UID":          {[]string{choir}, []string{"UID:b|SUMMARY:Choir" + atTen}, 0},
		"a retimed series":   {[]string{weeklyChoir}, []string{strings.Replace(weeklyChoir, "T10", "T15", 1)}, 0},
		"a second rehearsal": {[]string{choir}, []string{choir, "UID:b|SUMMARY:Choir|DTSTART:20260608T150000Z"}, 2},
	} {
		later := calendarFrom(t, calendarOf(c.after...))
		later.Recall([]Asked{choirTask(t, calendarOf(c.before...))})
		if offer := later.Offer(now, now.Add(day)); len(offer.Candidates) != c.want || !offer.Accounted() {
			t.Errorf("%s: %+v", name, offer)
		}
	}
}
