package chatlog

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"memaudit/study/input"
	"memaudit/study/input/table"
	"memaudit/study/refuse"
)

var errNotATable = errors.New("no table with time, speaker and text columns")

// The usual headers, the likeliest first, since a table may have several of a kind.
var (
	timeHeaders    = strings.Fields("timestamp date_time sent_at created_at create_time send_date sent created date time when")
	speakerHeaders = strings.Fields("speaker role from sender author sender_name author_name who name user_name user")
	textHeaders    = strings.Fields("text message content body message_text msg utterance")

	speakerRoles  = map[string]Role{"user": User, "assistant": Companion}
	speakerKinds  = map[string]Kind{"system": Notice, "tool": Internal}
	clockInCell   = regexp.MustCompile(`\d:\d\d(:\d\d)?`)
	escapedBreaks = strings.NewReplacer(`\r\n`, "\n", `\n`, "\n")
)

// chatRow is a message whose time is not placed yet.
type chatRow struct {
	Message
	place string
	wall  time.Time
	zoned bool
}

func readTableChat(file *input.File, o Options) (*Conversation, error) {
	rows, err := readChatRows(file)
	if err != nil {
		return nil, err
	}
	if err := parseChatTimes(rows, o.DateOrder); err != nil {
		return nil, err
	}
	timed := slices.DeleteFunc(slices.Clone(rows), func(row chatRow) bool { return row.wall.IsZero() })
	if len(timed) > 0 && timed[0].wall.After(timed[len(timed)-1].wall) {
		slices.Reverse(rows)
	}
	conversation := &Conversation{Format: Table}
	var previous time.Time
	for _, row := range rows {
		switch {
		case row.wall.IsZero():
		case row.zoned:
			row.At, row.Zone = row.wall.UTC(), offsetOf(row.wall)
			previous = row.At
		case o.Zone == nil:
			return nil, missingZone(file.Name)
		default:
			previous, err = placeAfter(previous, row.wall, o.Zone)
			if err != nil {
				return nil, badWallClock(row.place, err)
			}
			row.At, row.Zone = previous, o.Zone.String()
		}
		if row.Kind == Text {
			row.readPlaceholder()
		}
		conversation.Messages = append(conversation.Messages, row.Message)
	}
	return conversation, nil
}

func firstFilled(row *table.Row, headers []string) string {
	if i := slices.IndexFunc(headers, row.Has); i >= 0 {
		return headers[i]
	}
	return ""
}

func readChatRows(file *input.File) (rows []chatRow, err error) {
	complete, realBreaks := false, false
	_, err = table.ReadFile(file, table.Spec{}, table.Options{Zone: time.UTC}, func(row *table.Row) {
		when, who, what := firstFilled(row, timeHeaders), firstFilled(row, speakerHeaders), firstFilled(row, textHeaders)
		r := chatRow{place: row.Place(), Message: Message{Retry: RetryNotShown}}
		if who != "" {
			r.Speaker = row.Text(who)
		}
		if what != "" {
			r.Text = row.Raw(what)
		}
		r.Role, r.Kind = speakerRoles[strings.ToLower(r.Speaker)], speakerKinds[strings.ToLower(r.Speaker)]
		if who == "" {
			r.Kind, r.Unattributed = NotUnderstood, true
		}
		timed := when != "" && r.Kind == Text
		if timed {
			r.readTime(row, when)
		}
		complete, realBreaks = complete || timed && what != "", realBreaks || strings.Contains(r.Text, "\n")
		rows = append(rows, r)
	})
	if !complete {
		return nil, fmt.Errorf("%w: %w", errNotATable, cmp.Or(err,
			refuse.Because("%s has no rows with a time, a speaker and a text", file.Name).Hint("head the columns time, speaker and text")))
	}
	// A writer that keeps real line breaks has no need to escape any.
	for i := 0; i < len(rows) && !realBreaks; i++ {
		rows[i].Text = escapedBreaks.Replace(rows[i].Text)
	}
	return rows, err
}

// readTime settles a time that is a number; one in words waits for the file's date order.
func (r *chatRow) readTime(row *table.Row, header string) {
	r.RawTime, r.Precision = row.Text(header), time.Second
	number, err := strconv.ParseFloat(r.RawTime, 64)
	apart := header == "date" && row.Has("time")
	switch {
	case err != nil && apart && !clockInCell.MatchString(r.RawTime):
		r.RawTime += " " + row.Text("time")
	case err != nil:
	case number >= 1e12 && number < 1e13:
		r.wall, r.zoned = time.UnixMilli(int64(number)).UTC(), true
	case number >= 1e9 && number < 1e10:
		r.wall, r.zoned = time.UnixMilli(int64(number*1000)).UTC(), true
	case apart:
		// A spreadsheet holds a time of day as a fraction.
		r.RawTime += " " + row.Text("time")
		fraction, _ := row.Number("time")
		r.wall = row.Time(header).Add(time.Duration(fraction * float64(24*time.Hour))).Round(time.Second)
	default:
		r.wall = row.Time(header)
	}
}

func parseChatTimes(rows []chatRow, order table.DateOrder) (err error) {
	var dates table.Dates
	for _, row := range rows {
		dates.See(row.RawTime)
	}
	for i := range rows {
		row := &rows[i]
		if row.RawTime == "" || !row.wall.IsZero() {
			continue
		}
		row.wall, row.zoned, err = table.ParseTime(row.RawTime, cmp.Or(order, dates.Order()))
		if err != nil {
			return badWallClock(row.place, err)
		}
		switch clock := clockInCell.FindStringSubmatch(row.RawTime); {
		case clock == nil && row.wall.Equal(row.wall.Truncate(24*time.Hour)):
			return refuse.Because("%s: %q has no time of day", row.place, row.RawTime).Hint("give each message its date and time")
		case row.wall.Second() == 0 && (clock == nil || clock[1] == ""):
			row.Precision = time.Minute
		}
	}
	return nil
}
