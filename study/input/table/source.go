package table

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"regexp"

	"memaudit/study/input"
	"memaudit/study/refuse"
)

// Format is the kind of a file, judged by its content.
type Format int

// The formats.
const (
	JSONLines Format = iota + 1
	JSONArray        // also any other JSON that is not one record to a line
	Delimited
	Workbook
)

const headSize = 64 << 10

// source is input that can be read more than once.
type source struct {
	name     string
	data     io.ReaderAt
	size     int64
	close    func()
	encoding input.Encoding
}

func open(path string) (*source, error) {
	in, err := input.Open(path)
	if err != nil {
		return nil, err
	}
	if file, ok := in.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return &source{name: path, data: file, size: info.Size(), close: func() { _ = file.Close() }}, nil
		}
	}
	defer func() { _ = in.Close() }()
	if path == input.Stdin {
		path = "standard input"
	}
	return spool(path, in)
}

// spool copies a stream to a file that has no name, so that no copy outlives a crash.
func spool(name string, in io.Reader) (*source, error) {
	file, err := os.CreateTemp("", "memaudit-table-")
	if err != nil {
		return nil, err
	}
	unlinked := os.Remove(file.Name()) == nil
	src := &source{name: name, data: file, close: func() {
		_ = file.Close()
		if !unlinked {
			_ = os.Remove(file.Name())
		}
	}}
	src.size, err = io.Copy(file, in)
	if err != nil {
		src.close()
		return nil, refuse.Unreadable(name, err)
	}
	return src, nil
}

func (s *source) bytes() *io.SectionReader { return io.NewSectionReader(s.data, 0, s.size) }

// text reads the source from its start, as UTF-8.
func (s *source) text(progress func(float64)) io.Reader {
	if progress == nil {
		return s.encoding.Reader(s.bytes())
	}
	return s.encoding.Reader(&metered{in: s.bytes(), progress: progress})
}

func (s *source) head() []byte {
	head, _ := io.ReadAll(io.LimitReader(s.text(nil), headSize)) // The full reading meets any error again.
	return head
}

// A title such as "[Draft] forecasts" does not make a file JSON.
var arrayStart = regexp.MustCompile(`^\[\s*([\[\]{"]|[-\d.]+\s*[,\]]|null|$)`)

// JSON Lines may come with comments, or in the fence of the page it was copied from.
var (
	objectStart = regexp.MustCompile("^(?:(?:#|//|```)[^\r\n]*[\r\n]\\s*)*\\{")
	remark      = regexp.MustCompile("^(?:#|//|```)")
)

// format also settles the encoding.
func (s *source) format() (Format, error) {
	magic := make([]byte, 4)
	_, _ = s.data.ReadAt(magic, 0) // A shorter file matches nothing.
	switch string(magic) {
	case "PK\x03\x04":
		return Workbook, nil
	case "\xd0\xcf\x11\xe0":
		return 0, refuse.Because(
			"%s is an old or password-protected workbook",
			s.name,
		).Hint(
			"save it as xlsx without a password, or as CSV",
		)
	}
	s.encoding = input.Detect(s.bytes())
	head := bytes.TrimSpace(s.head())
	format := Delimited
	switch {
	case objectStart.Match(head):
		format = JSONLines
	case arrayStart.Match(head):
		format = JSONArray
	case bytes.IndexByte(head, 0) >= 0:
		return 0, refuse.Because("%s is not a table", s.name).Hint("give JSON Lines, JSON, CSV, TSV or xlsx, uncompressed")
	}
	if format != Delimited && s.encoding == input.Windows1252 {
		s.encoding = input.UTF8 // JSON is Unicode by definition, so such bytes are damage.
	}
	return format, nil
}

// metered reports each hundredth of a file that is read.
type metered struct {
	in             *io.SectionReader
	read, reported int64
	progress       func(float64)
}

func (m *metered) Read(p []byte) (int, error) {
	n, err := m.in.Read(p)
	m.read += int64(n)
	if m.read-m.reported > m.in.Size()/100 {
		m.reported = m.read
		m.progress(float64(m.read) / float64(m.in.Size()))
	}
	return n, err
}

// lines splits text at LF, CRLF or CR, and stops at a line over the limit.
type lines struct {
	scanner *bufio.Scanner
	number  int
}

func newLines(in io.Reader) *lines {
	scanner := bufio.NewScanner(in)
	scanner.Buffer(make([]byte, headSize), MaxRecord+len("\r\n"))
	scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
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
	})
	return &lines{scanner: scanner}
}

func (l *lines) next() (string, error) {
	l.number++
	if l.scanner.Scan() {
		// Joining files leaves their byte-order marks in the middle.
		return string(bytes.TrimPrefix(l.scanner.Bytes(), []byte("\ufeff"))), nil
	}
	if err := l.scanner.Err(); err != nil {
		return "", err
	}
	return "", io.EOF
}
