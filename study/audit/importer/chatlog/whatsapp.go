package chatlog

import (
	"bufio"
	"bytes"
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

var (
	waEdited = regexp.MustCompile(waGap + `<(?:This message was edited|Diese Nachricht wurde bearbeitet|Se editó este mensaje|` +
		`Ce message a été modifié|Mensagem editada|Questo messaggio è stato modificato|Dit bericht is bewerkt)\.?>$`) //nolint:misspell // Italian
	// A copy through mail or a web page may turn the space into a no-break one.
	waColon  = regexp.MustCompile(`:(?:[ \x{a0}\x{202f}]|$)`)
	waNotice = regexp.MustCompile(`(?i)encrypt|security code|disappearing messages|message timer|business account|secure service|` +
		`is a contact|blocked this|phone number|verschlüssel|sicherheitsnummer|cifrad|chiffr|crittograf|criptograf|versleuteld`)
	// waTrailingMedia is how iOS writes a file after its caption.
	waTrailingMedia = regexp.MustCompile(` ?\x{200e}(?:<[^<>\n]+>|[\pL ]+ (?:omitted|weggelassen|omitid[oa]|absente?|omess[oa]))$`)
)

// waLine is a line of the file. One with a stamp may start a message, or be a message's own line.
type waLine struct {
	waStamp
	number        int
	text          string
	speaker, body string
	// regular is set where the speaker is one of the chat's two, so that the line surely starts a message.
	regular bool
	wall    time.Time
}

func looksLikeWhatsApp(start []byte) bool {
	first, _, _ := strings.Cut(strings.TrimLeft(string(start), waInvisible+" \r\n"), "\n")
	_, _, ok := cutWhatsAppStamp(first)
	return ok
}

func readWhatsApp(name string, r io.Reader, o Options) (*Conversation, error) {
	lines, err := whatsAppLines(name, r)
	if err != nil {
		return nil, err
	}
	if o.Zone == nil {
		return nil, missingZone(name)
	}
	if err := readWhatsAppStamps(name, lines, o.DateOrder); err != nil {
		return nil, err
	}
	conversation := &Conversation{Format: WhatsApp}
	var at, latest time.Time
	groups := groupWhatsApp(lines)
	for _, group := range groups {
		head, message := group[0], whatsAppMessage(group)
		if message.Kind.IsTurn() && !head.wall.IsZero() {
			placed, err := placeAfter(at, head.wall, o.Zone)
			if err != nil {
				return nil, badWallClock(fmt.Sprintf("%s, line %d", name, head.number), err)
			}
			message.At, message.Zone = placed, o.Zone.String()
			// A line that goes back by days, in a chat that then goes on, may be a quotation of an earlier message.
			if latest.Sub(head.wall) > 24*time.Hour && !groups[len(groups)-1][0].wall.Before(latest) {
				message.Kind, message.Unattributed = NotUnderstood, true
			} else if head.regular {
				at, latest = placed, head.wall
			}
		}
		conversation.Messages = append(conversation.Messages, message)
	}
	return conversation, nil
}

func whatsAppLines(name string, r io.Reader) (lines []waLine, err error) {
	head, err := io.ReadAll(io.LimitReader(r, table.MaxRecord))
	if err != nil {
		return nil, refuse.Unreadable(name, err)
	}
	scanner := bufio.NewScanner(io.MultiReader(bytes.NewReader(head), r))
	// Where lines end in LF, a lone CR is part of a message.
	if bytes.Count(head, []byte("\r")) > 2*bytes.Count(head, []byte("\n")) {
		scanner.Split(table.ScanLines)
	}
	scanner.Buffer(nil, table.MaxRecord)
	var first waStamp
	for number := 1; scanner.Scan(); number++ {
		line := waLine{number: number, text: scanner.Text()}
		if lines == nil && strings.Trim(line.text, waInvisible+" \t") == "" {
			continue
		}
		// A stamp in the other style was pasted into a message.
		if stamp, rest, ok := cutWhatsAppStamp(line.text); ok && (first.raw == "" || stamp.bracketed == first.bracketed) {
			first, line.waStamp = cmp.Or(first, stamp), stamp
			line.speaker, line.body = cutSpeaker(rest)
		}
		lines = append(lines, line)
	}
	if err := scanner.Err(); errors.Is(err, bufio.ErrTooLong) {
		return nil, refuse.Because("%s: a line is over the limit of %s", name, input.Limit(table.MaxRecord)).Hint(exportAgain)
	} else if err != nil {
		return nil, refuse.Unreadable(name, err)
	}
	if first.raw == "" {
		return nil, refuse.Because("%s has no line that starts like a WhatsApp message", name).Of(refuse.ChatOptions).
			Hint("give the text file from Export chat, or choose another --format")
	}
	return lines, markRegulars(name, lines, first.bracketed)
}

func cutSpeaker(text string) (speaker, body string) {
	parts := waColon.Split(text, 2)
	if len(parts) < 2 {
		return "", text
	}
	return strings.Trim(parts[0], waInvisible+" \u00a0\u202f"), parts[1]
}

// markRegulars finds the lines of the two who speak most, and refuses one of theirs whose stamp has an unknown form.
func markRegulars(name string, lines []waLine, bracketed bool) error {
	var speakers []string
	spoke := map[string]int{}
	for _, line := range lines {
		key := strings.ToLower(line.speaker)
		spoke[key]++
		if key != "" && spoke[key] == 1 {
			speakers = append(speakers, key)
		}
	}
	slices.SortStableFunc(speakers, func(a, b string) int { return spoke[b] - spoke[a] })
	regular := func(speaker string) bool {
		return slices.Contains(speakers[:min(len(speakers), 2)], strings.ToLower(speaker))
	}
	for i, line := range lines {
		lines[i].regular = regular(line.speaker)
		if line.raw != "" {
			continue
		}
		if m := waStrangeHeader.FindStringSubmatch(line.text); m != nil && (m[1] == "[") == bracketed {
			if speaker, _ := cutSpeaker(m[3]); regular(speaker) {
				return unreadStamp(name, line, fmt.Errorf("the time %q cannot be read", m[2]))
			}
		}
	}
	return nil
}

func unreadStamp(name string, line waLine, err error) error {
	return refuse.Because("%s, line %d: %v", name, line.number, err).Hint("set the phone to 24-hour time, and export the chat again")
}

// readWhatsAppStamps lets only the lines that surely start a message settle the order of day and month.
func readWhatsAppStamps(name string, lines []waLine, order table.DateOrder) error {
	var dates table.Dates
	for _, line := range lines {
		if line.regular {
			dates.See(line.date)
		}
	}
	for i, line := range lines {
		if line.raw == "" {
			continue
		}
		text, err := line.time()
		if err != nil && line.regular {
			return unreadStamp(name, line, err)
		}
		lines[i].wall, _, err = table.ParseTime(text, cmp.Or(order, dates.Order()))
		if err != nil && line.regular {
			return badWallClock(fmt.Sprintf("%s, line %d", name, line.number), err)
		}
	}
	return nil
}

// groupWhatsApp gives each message's lines. Any line but a regular one starts a message only if
// its stamp is written like the one above, and falls between the messages around it.
func groupWhatsApp(lines []waLine) (groups [][]waLine) {
	const clockChange = time.Hour
	next := make([]time.Time, len(lines)+1)
	for i, line := range slices.Backward(lines) {
		next[i] = next[i+1]
		if line.regular {
			next[i] = line.wall
		}
	}
	var above waLine
	start := 0
	for i, line := range lines {
		starts := line.regular || line.raw != "" && !above.regular
		if !starts && !line.wall.IsZero() && line.shape() == above.shape() {
			starts = above.wall.Sub(line.wall) <= clockChange && (next[i].IsZero() || line.wall.Sub(next[i]) <= clockChange)
		}
		if starts && i > 0 {
			groups, start = append(groups, lines[start:i]), i
		}
		if line.regular {
			above = line
		}
	}
	return append(groups, lines[start:])
}

func whatsAppMessage(lines []waLine) Message {
	head := lines[0]
	texts := []string{head.body}
	for _, line := range lines[1:] {
		texts = append(texts, line.text)
	}
	text := strings.TrimRight(strings.Join(texts, "\n"), "\n")
	m := Message{Speaker: head.speaker, Text: text, RawTime: head.raw, Precision: time.Minute, Retry: RetryNotShown}
	if len(head.clock) > len("00:00") {
		m.Precision = time.Second
	}
	if strings.HasSuffix(text, ">") {
		m.Text = waEdited.ReplaceAllString(text, "")
		m.Edited = m.Text != text
	}
	m.readPlaceholder()
	// Android gives WhatsApp's own words no speaker; iOS gives them one, and starts them with a direction mark.
	marked := head.bracketed && strings.HasPrefix(m.Text, "\u200e")
	switch {
	case m.Kind == Placeholder:
	case head.raw == "", (marked || m.Speaker == "") && waNotice.MatchString(head.body):
		m.Kind = Notice
	case m.Speaker == "":
		m.Kind = NotUnderstood
	case marked, !head.bracketed && m.Text == "null":
		m.Kind = Placeholder
	case strings.Contains(m.Text, "\u200e"):
		m.Text = waTrailingMedia.ReplaceAllString(m.Text, "")
	}
	return m
}
