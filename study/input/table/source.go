package table

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"regexp"

	"memaudit/study/input"
	"memaudit/study/refuse"
)

// A title such as "[Draft] forecasts" does not make a file JSON.
var arrayStart = regexp.MustCompile(`^\[\s*([\[\]{"]|[-\d.]+\s*[,\]]|null|$)`)

// A comment or a fence before JSON is refused as such, and not as a table without a header.
var objectStart = regexp.MustCompile("^(?:(?:#|//|```)[^\r\n]*[\r\n][\\s[]*)*\\{")

// run reads the file in the format that its content shows.
func (r *reader) run() error {
	r.row.reader = r
	switch {
	case r.src.Starts(input.ZIP):
		return r.readWorkbook()
	case r.src.Starts(input.OldWorkbook):
		return refuse.Because("%s is an old or password-protected workbook", r.src.Name).
			Hint("save it as xlsx without a password, or as CSV")
	}
	head := r.src.Head()
	if bytes.IndexByte(head, 0) >= 0 {
		return refuse.Because("%s is not a table: it holds NUL characters, as a compressed or damaged file does", r.src.Name).Of(refuse.NotATable).
			Hint("give JSON Lines, JSON, CSV, TSV or xlsx, uncompressed; for UTF-16 without a byte-order mark, give --encoding utf-16le")
	}
	if err := r.src.CheckText(); err != nil {
		return err
	}
	switch holdsJSON := objectStart.Match(head) || arrayStart.Match(head); {
	case holdsJSON && r.survey != nil:
		return r.surveyJSON()
	case holdsJSON && r.export != nil:
		return r.readWithin()
	case holdsJSON:
		return r.readJSON()
	case r.survey != nil:
		r.surveyDelimited()
		return nil
	}
	return r.readDelimited()
}

// lines splits text at LF, CRLF or CR, and stops at a line over the limit.
type lines struct {
	scanner *bufio.Scanner
	number  int
}

func newLines(in io.Reader) *lines {
	scanner := bufio.NewScanner(in)
	scanner.Buffer(make([]byte, 64<<10), MaxRecord+len("\r\n"))
	scanner.Split(ScanLines)
	return &lines{scanner: scanner}
}

// ScanLines is bufio.ScanLines, but a lone CR also ends a line.
func ScanLines(data []byte, atEOF bool) (int, []byte, error) {
	end := bytes.IndexByte(data, '\n')
	if end < 0 {
		end = len(data)
	}
	if cr := bytes.IndexByte(data[:end], '\r'); cr >= 0 {
		end = cr
	}
	switch rest := data[end:]; {
	case end > MaxRecord:
		return 0, nil, bufio.ErrTooLong
	case bytes.HasPrefix(rest, []byte("\r\n")):
		return end + 2, data[:end], nil
	case len(data) == 0, !atEOF && (len(rest) == 0 || string(rest) == "\r"):
		return 0, nil, nil
	}
	return min(end+1, len(data)), data[:end], nil
}

func (l *lines) next() (string, error) {
	l.number++
	if l.scanner.Scan() {
		// Joining files leaves their byte-order marks in the middle.
		return string(bytes.TrimPrefix(l.scanner.Bytes(), []byte("\ufeff"))), nil
	}
	return "", cmp.Or(l.scanner.Err(), io.EOF)
}
