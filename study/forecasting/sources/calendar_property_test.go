package sources

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

// diaryEntry is what a made-up person has planned. It is never read back from a file, so it is the truth about each answer.
type diaryEntry struct {
	name, uid, title string
	// first is in hours of the year, and every in hours too: 0 for a single event.
	first, every int
	// off and moved are by the number of the turn, and last is the final one.
	off                map[int]bool
	moved              map[int]int
	last               int
	deleted, calledOff bool
	extra              string
	touched            bool
}

func hourOf2026(n int) time.Time { return newYear.Add(time.Duration(n) * time.Hour) }

func (d *diaryEntry) start(turn int) int { return d.first + turn*d.every + d.moved[turn] }

func (d *diaryEntry) events() (events []string) {
	stamp := func(hour int) string { return hourOf2026(hour).Format(timeLayout) + "Z" }
	head := "UID:" + d.uid + "|SUMMARY:" + d.title + d.extra
	if d.every == 0 {
		return []string{head + "|DTSTART:" + stamp(d.start(0))}
	}
	series := fmt.Sprintf("%s|DTSTART:%s|RRULE:FREQ=DAILY;INTERVAL=%d;COUNT=%d", head, stamp(d.first), d.every/24, d.last+1)
	for turn := range d.last + 1 {
		planned := stamp(d.first + turn*d.every)
		if d.off[turn] {
			series += "|EXDATE:" + planned
		} else if d.moved[turn] != 0 {
			events = append(events, head+"|RECURRENCE-ID:"+planned+"|DTSTART:"+stamp(d.start(turn)))
		}
	}
	return append(events, series)
}

// edit changes the entry's next turn, or the whole of it, once in its life.
func (d *diaryEntry) edit(random *rand.Rand, now int) {
	turn := 0
	for d.every > 0 && d.start(turn) <= now {
		turn++
	}
	if d.touched || turn > d.last || d.start(turn) <= now {
		return
	}
	d.touched = true

	switch random.IntN(11) {
	case 0:
		d.deleted = true
	case 1:
		d.extra = "|STATUS:CANCELLED"
		d.calledOff = true
	case 2:
		d.title = []string{"Abgesagt: ", "Imefutwa: ", "✘ "}[random.IntN(3)] + d.title
		d.calledOff = true
	case 3:
		d.extra = "|ATTENDEE;PARTSTAT=DECLINED:mailto:ana@example.org"
		d.calledOff = true
	case 4:
		d.moved[turn] = 1 + random.IntN(100)
	case 5:
		d.first++
	case 6:
		d.uid += "-again"
	case 7:
		d.uid, d.first = d.uid+"-again", d.first+1
	case 8:
		d.title = "Renamed" + d.name
	case 9:
		d.off[turn], d.deleted = true, d.every == 0
	case 10:
		d.last, d.deleted = turn-1, turn == 0
	}
}

func (d *diaryEntry) truth(turn int, asked time.Time) string {
	switch {
	case d.deleted, d.calledOff, d.off[turn], turn > d.last:
		return Cancelled
	case !hourOf2026(d.start(turn)).Equal(asked):
		return Moved
	}
	return Kept
}

// exportDiary writes the diary as apps do on good days and bad.
func exportDiary(random *rand.Rand, diary []*diaryEntry, now int) (files []string, listed int) {
	books, mishap := [2][]string{{haircutOf2025}, {haircutOf2025}}, random.IntN(8)
	if mishap == 0 {
		books = [2][]string{}
	}
	for i, d := range diary {
		if d.deleted || mishap == 0 && d.start(d.last) <= now+48 {
			continue
		}
		for _, e := range d.events() {
			if random.IntN(25) == 0 {
				damage := [][2]string{{"DTSTART:", "DTSTART:x"}, {"UID:", "X-UID:"}, {"DTSTART:", "DTSTART "}, {"FREQ=", "FREQ=X"}}[random.IntN(4)]
				e = strings.Replace(e, damage[0], damage[1], 1)
			}
			books[i%2] = append(books[i%2], e)
		}
	}
	for i, events := range books {
		random.Shuffle(len(events), func(a, b int) { events[a], events[b] = events[b], events[a] })
		if mishap == 1 && i == 1 {
			return append(files, ""), listed
		}
		files, listed = append(files, calendarOf(append(events, "!X-WR-CALNAME:ana@example.org")...)), listed+len(events)
	}
	return files, listed
}

const haircutOf2025 = "UID:past|SUMMARY:Haircut|DTSTART:20251201T090000Z"

func TestNoAnswerDiffersFromWhatThePersonDid(t *testing.T) {
	type task struct {
		Asked
		entry *diaryEntry
		turn  int
	}
	answers := map[string]int{}
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 7))
		var diary []*diaryEntry
		for i := range 24 {
			name := fmt.Sprint("e", i)
			d := &diaryEntry{name: name, uid: name, title: "Title" + name, first: 24*random.IntN(14) + 6 + i/2, off: map[int]bool{}, moved: map[int]int{}}
			if random.IntN(2) == 0 {
				d.every, d.last = 24*[]int{1, 2, 7}[random.IntN(3)], 20
			}
			diary = append(diary, d)
		}
		var open []task
		for now := 0; now < 14*24; now += 24 {
			for range 4 {
				diary[random.IntN(len(diary))].edit(random, now-24)
			}
			files, listed := exportDiary(random, diary, now)
			c := calendarFrom(t, files...)
			for _, due := range open {
				found := c.Find([]Asked{due.Asked}, false)[0]
				if answers[found.Answer]++; found.Doubt == nil && found.Answer != due.entry.truth(due.turn, due.Start) {
					t.Fatalf("seed %d, hour %d: %+v got %+v; the entry is %+v\n%s", seed, now, due.Asked, found, due.entry, files)
				}
			}
			offer := c.Offer(hourOf2026(now), hourOf2026(now+24))
			if !offer.Accounted() || offer.Items != listed {
				t.Fatalf("seed %d: %d events gave %+v", seed, listed, offer)
			}
			open = nil
			for _, asked := range askedAt(hourOf2026(now), offer) {
				var i, turn int
				_, err := fmt.Sscanf(asked.Item, "e%d", &i)
				must(t, err)
				if d := diary[i]; d.every > 0 {
					turn = (int(asked.Planned.Sub(newYear).Hours()) - d.first) / d.every
				}
				// An event that was called off in unknown words before it was first seen cannot be told from one that stands.
				if !diary[i].calledOff {
					open = append(open, task{asked, diary[i], turn})
				}
			}
		}
	}
	if t.Log(answers); answers[Moved] < 30 || answers[Cancelled] < 30 || answers[Kept] < 5*answers[""] {
		t.Errorf("too few answers: %v", answers)
	}
}
