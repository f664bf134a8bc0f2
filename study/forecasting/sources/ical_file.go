package sources

import (
	"archive/zip"
	"bytes"
	"cmp"
	"io"
	"iter"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"

	"memaudit/study/input"
	"memaudit/study/refuse"
)

// The limits on a whole file. A ZIP's calendars share them.
const (
	maxCalendarBytes = 128 << 20
	maxZipped        = 1000
	// maxFrequent bounds the daily occurrences of the rules that repeat within a day.
	maxFrequent = 5000
	// maxSteps bounds the days and occurrences that are walked to find where each COUNT ends and when each zone changes its clocks.
	maxSteps = 20_000_000
)

// effort is what one file's rules have cost so far.
type effort struct{ frequent, steps int }

func (e *effort) check(at position) error {
	const remedy = "export fewer calendars or a shorter period, or delete the series that repeat most"
	switch {
	case e.frequent > maxFrequent:
		return refuse.Because("%s, line %d: the rules that repeat within a day plan over %d occurrences a day, which is the limit for a file",
			at.path, at.line, maxFrequent).Of(refuse.TooLarge).Hint(remedy)
	case e.steps > maxSteps:
		return refuse.Because("%s, line %d: the rules take over %d steps to count out, which is the limit for a file",
			at.path, at.line, maxSteps).Of(refuse.TooLarge).Hint(remedy)
	}
	return nil
}

// icalFile is an iCalendar file, or one member of a ZIP.
type icalFile struct {
	// path is for people to read. name leaves out the folder, which changes when a study is moved.
	path, name string
	data       []byte
	encoding   input.Encoding
	effort     *effort
}

// eachICalFile visits a file, or each calendar in a ZIP.
func eachICalFile(name string, e input.Encoding, visit func(*icalFile) error) error {
	data, err := input.ReadBytes(name, "a calendar", maxCalendarBytes)
	if err != nil {
		return err
	}
	whole := icalFile{path: name, name: filepath.Base(name), data: data, encoding: e, effort: &effort{}}
	if !bytes.HasPrefix(data, []byte(input.ZIP)) {
		return visit(&whole)
	}
	members, err := zippedCalendars(name, data)
	if err != nil {
		return err
	}
	for _, member := range members {
		file := whole
		file.path, file.name = name+": "+member.Name, whole.name+"/"+member.Name
		if file.data, err = unpack(member); err != nil {
			return refuse.Because("%s cannot be unpacked: %v", file.path, err).Hint("download the export again, without a password")
		}
		if err := visit(&file); err != nil {
			return err
		}
	}
	return nil
}

func zippedCalendars(name string, data []byte) (members []*zip.File, err error) {
	const unpackIt = "unpack it, and give the .ics files that are needed"
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, refuse.Because("%s is a ZIP that is damaged or cut short", name).Hint("download the export again")
	}
	var unpacked uint64
	for _, member := range archive.File {
		switch extension := strings.ToLower(path.Ext(member.Name)); {
		case strings.HasPrefix(path.Base(member.Name), "._"): // macOS keeps a file's attributes in such a twin.
		case extension == ".zip":
			return nil, refuse.Because("%s holds another ZIP, which is not opened", name).Hint(unpackIt)
		case extension == ".ics", extension == ".ical":
			// The declared size can be trusted, since archive/zip reads no further.
			members, unpacked = append(members, member), unpacked+min(member.UncompressedSize64, maxCalendarBytes+1)
		}
	}
	switch {
	case len(members) == 0:
		return nil, refuse.Because("%s is a ZIP with no .ics file", name).Hint("export the calendar as iCalendar")
	case len(members) > maxZipped || unpacked > maxCalendarBytes:
		return nil, refuse.Because("%s is too large: the limit for a ZIP is %d calendars, and %s unpacked",
			name, maxZipped, input.Limit(maxCalendarBytes)).Of(refuse.TooLarge).Hint(unpackIt)
	}
	slices.SortStableFunc(members, func(a, b *zip.File) int { return cmp.Compare(a.Name, b.Name) })
	return members, nil
}

func unpack(member *zip.File) ([]byte, error) {
	packed, err := member.Open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = packed.Close() }()
	return io.ReadAll(packed)
}

const byteOrderMark = "\ufeff"

// narrow makes a file one whose lines can be told apart as bytes. Only UTF-16 has to be decoded for that.
func (f *icalFile) narrow() (err error) {
	if bytes.IndexByte(f.data[:min(4, len(f.data))], 0) >= 0 {
		f.data, err = input.Decode(f.path, f.data, f.encoding)
		f.encoding = ""
	}
	if named, _ := htmlindex.Get(string(f.encoding)); bytes.HasPrefix(f.data, []byte(byteOrderMark)) && named != unicode.UTF8 {
		f.encoding = ""
	}
	return err
}

// decode takes one whole line, since some programs fold in the middle of a character, and a bad byte should spoil no other line.
func (f *icalFile) decode(line []byte) (text string, ok bool) {
	if f.encoding == "" {
		return string(line), utf8.Valid(line)
	}
	named, err := htmlindex.Get(string(f.encoding))
	if err != nil {
		return "", false
	}
	decoded, err := named.NewDecoder().Bytes(line)
	return string(decoded), err == nil && (named == unicode.UTF8 || !bytes.ContainsRune(decoded, utf8.RuneError))
}

// contentLine is a line with its continuations. start is its place in the data.
type contentLine struct {
	number, start int
	text          []byte
}

// unfold joins continued lines, and passes over empty ones. number is that of the data's first line.
func unfold(data []byte, number int) iter.Seq[contentLine] {
	return func(yield func(contentLine) bool) {
		var line contentLine
		for at := 0; at < len(data); number++ {
			text, size := firstLine(data[at:])
			switch {
			case len(text) == 0:
			case line.text != nil && (text[0] == ' ' || text[0] == '\t'):
				line.text = append(line.text, text[1:]...)
			default:
				if line.text != nil && !yield(line) {
					return
				}
				// Joining files leaves their byte-order marks in the middle.
				line = contentLine{number, at, slices.Clip(bytes.TrimPrefix(text, []byte(byteOrderMark)))}
			}
			at += size
		}
		if line.text != nil {
			yield(line)
		}
	}
}

func firstLine(data []byte) (text []byte, size int) {
	end := bytes.IndexAny(data, "\r\n")
	switch {
	case end < 0:
		return data, len(data)
	case bytes.HasPrefix(data[end:], []byte("\r\n")):
		return data[:end], end + 2
	}
	return data[:end], end + 1
}
