package chatlog

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	"memaudit/study/input"
	"memaudit/study/input/table"
	"memaudit/study/refuse"
)

const (
	waGap   = `[ \x{a0}\x{2009}\x{202f}\x{200e}\x{200f}\x{feff}\x{202a}-\x{202e}]*`
	waHalf  = `((?i:[ap]\.?` + waGap + `m\.?|vorm\.|nachm\.)|上午|下午|午前|午後|오전|오후)?`
	waStamp = `(\d{1,4}[-/.] ?\d\d?[-/.] ?\d{1,4})\.?` + waGap + `[,،]?` + waGap + `(?:(?:à|às|um|kl\.?|klo) )?` + waHalf + waGap +
		`(\d\d?[:.]\d\d(?:[:.]\d\d)?)` + waGap + waHalf
	waInvisible = "\u200e\u200f\ufeff\u202a\u202b\u202c\u202d\u202e"
)

var (
	waHeader = regexp.MustCompile(`^` + waGap + `(\[?)` + waGap + `(` + waStamp + `)` + waGap + `(\]|[-–])` + waGap)
	waEdited = regexp.MustCompile(waGap + `<(?:This message was edited|Diese Nachricht wurde bearbeitet|Se editó este mensaje|` +
		`Ce message a été modifié|Mensagem editada|Questo messaggio è stato modificato|Dit bericht is bewerkt)\.?>$`) //nolint:misspell // Italian
	// A copy through mail or a web page may turn the space into a no-break one.
	waColon     = regexp.MustCompile(`:[ \x{a0}\x{202f}]`)
	waAfternoon = []string{"nachm.", "下午", "午後", "오후"}
)

// waEntry is a header with its lines. Its time waits for the whole file's order of day and month.
type waEntry struct {
	line        int
	bracketed   bool
	raw, time   string
	withSeconds bool
	lines       []string
}

func parseWhatsAppHeader(line string) (waEntry, bool) {
	m := waHeader.FindStringSubmatch(line)
	if m == nil || (m[1] == "[") != (m[7] == "]") {
		return waEntry{}, false
	}
	stamp, clock := m[3]+" "+m[5], m[5]
	if half := strings.ToLower(cmp.Or(m[4], m[6])); strings.HasPrefix(half, "p") || slices.Contains(waAfternoon, half) {
		stamp += " pm"
	} else if half != "" {
		stamp += " am"
	}
	return waEntry{
		bracketed:   m[1] == "[",
		raw:         m[2],
		time:        stamp,
		withSeconds: len(clock) > len("00:00"),
		lines:       []string{line[len(m[0]):]},
	}, true
}

func looksLikeWhatsApp(start []byte) bool {
	first, _, _ := strings.Cut(strings.TrimLeft(string(start), waInvisible+" \r\n"), "\n")
	_, ok := parseWhatsAppHeader(first)
	return ok
}

func readWhatsApp(name string, r io.Reader, o Options) (*Conversation, error) {
	entries, err := splitWhatsApp(name, r)
	if err != nil {
		return nil, err
	}
	if o.Zone == nil {
		return nil, missingZone(name)
	}
	var dates table.Dates
	for _, entry := range entries {
		dates.See(entry.time)
	}
	conversation, order := &Conversation{Format: WhatsApp}, cmp.Or(o.DateOrder, dates.Order())
	var at time.Time
	for _, entry := range entries {
		message, spoken := entry.message()
		if !spoken {
			continue
		}
		wall, _, err := table.ParseTime(entry.time, order)
		if err == nil {
			at, err = placeAfter(at, wall, o.Zone)
		}
		if err != nil {
			return nil, badWallClock(fmt.Sprintf("%s, line %d", name, entry.line), err)
		}
		message.At, message.Zone = at, o.Zone.String()
		conversation.Messages = append(conversation.Messages, message)
	}
	return conversation, nil
}

func splitWhatsApp(name string, r io.Reader) (entries []waEntry, err error) {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, table.MaxRecord)
	for number := 1; lines.Scan(); number++ {
		// A header in the other style was pasted into a message.
		if entry, ok := parseWhatsAppHeader(lines.Text()); ok && (entries == nil || entry.bracketed == entries[0].bracketed) {
			entry.line = number
			entries = append(entries, entry)
		} else if n := len(entries); n > 0 {
			entries[n-1].lines = append(entries[n-1].lines, lines.Text())
		}
	}
	if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		return nil, refuse.Because("%s: a line is over the limit of %s", name, input.Limit(table.MaxRecord)).Hint(exportAgain)
	} else if err != nil {
		return nil, refuse.Unreadable(name, err)
	}
	if entries == nil {
		return nil, refuse.Because("%s has no line that starts like a WhatsApp message", name).Of(refuse.ChatOptions).
			Hint("give the text file from Export chat, or choose another --format")
	}
	return entries, nil
}

// message is false for a line that WhatsApp wrote itself. Android gives those
// no speaker; iOS gives them one, and starts the text with a direction mark.
func (e waEntry) message() (Message, bool) {
	parts := waColon.Split(e.lines[0]+" ", 2)
	if len(parts) < 2 || e.bracketed && strings.HasPrefix(parts[1], "\u200e") {
		return Message{}, false
	}
	speaker, first := parts[0], parts[1]
	text := strings.TrimRight(strings.Join(append([]string{strings.TrimSuffix(first, " ")}, e.lines[1:]...), "\n"), "\n")
	message := Message{
		Speaker:   strings.Trim(speaker, waInvisible+" \u00a0\u202f"),
		Text:      text,
		RawTime:   e.raw,
		Precision: time.Minute,
		Retry:     RetryNotShown,
	}
	if e.withSeconds {
		message.Precision = time.Second
	}
	if strings.HasSuffix(text, ">") {
		message.Text = waEdited.ReplaceAllString(text, "")
		message.Edited = message.Text != text
	}
	return message, true
}
