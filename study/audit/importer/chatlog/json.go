package chatlog

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"memaudit/study/input"
	"memaudit/study/input/table"
	"memaudit/study/refuse"
)

const exportAgain = "export the chat again, and give the file unchanged"

// json reads the formats whose records are the elements of an array, the lines
// of a file, or the whole file. The first record tells which.
func (r *reading) json(file *input.File, progress func(float64)) error {
	if r.Format == Table || r.Format == WhatsApp {
		return errNotAChat
	}
	s := &records{File: file, decoder: json.NewDecoder(&shallow{Reader: file.Text(progress)}), inArray: file.Head()[0] == '['}
	if s.inArray {
		if _, err := s.decoder.Token(); err != nil {
			return s.malformed(err)
		}
	}
	if !s.more() {
		return cmp.Or(s.end(), errNotAChat)
	}
	var first json.RawMessage
	if err := s.next(&first); err != nil {
		return err
	}
	s.held = first
	keys := keysOf(first)
	if keys.have("data_files") {
		return claudeIndex(file.Name, keys["data_files"])
	}
	for _, f := range formats {
		if slices.ContainsFunc(f.marks, keys.have) && (r.Format == "" || r.Format == f.name) {
			return f.read(r, s)
		}
	}
	return errNotAChat
}

type object map[string]json.RawMessage

// keysOf is empty for a value that is no object.
func keysOf(value []byte) (o object) {
	_ = json.Unmarshal(value, &o)
	return o
}

// have takes keys with spaces between them; a.b is the key b within a.
func (o object) have(mark string) bool {
	for path := range strings.FieldsSeq(mark) {
		key, inner, _ := strings.Cut(path, ".")
		if o[key] == nil || inner != "" && keysOf(o[key])[inner] == nil {
			return false
		}
	}
	return true
}

// records streams a JSON file, so that only one record is in memory at a time.
type records struct {
	*input.File
	decoder *json.Decoder
	inArray bool
	held    json.RawMessage // a record that was read ahead
	count   int
}

// each decodes the records that remain, and checks that the file ends properly.
func each[T any](s *records, use func(*T) error) error {
	for s.more() {
		var record T
		if err := s.next(&record); err != nil {
			return err
		}
		if err := use(&record); err != nil {
			return err
		}
	}
	return s.end()
}

func (s *records) more() bool { return s.held != nil || s.decoder.More() }

func (s *records) next(into any) (err error) {
	if s.held != nil {
		err, s.held = json.Unmarshal(s.held, into), nil
	} else {
		s.count++
		err = s.decoder.Decode(into)
	}
	if err != nil {
		return s.malformed(err)
	}
	return nil
}

func (s *records) end() error {
	if s.inArray {
		if _, err := s.decoder.Token(); err != nil {
			return s.malformed(err)
		}
	}
	_, err := s.decoder.Token()
	if errors.Is(err, io.EOF) {
		return nil
	}
	if err != nil {
		return s.malformed(err)
	}
	return refuse.Because("%s:%d: more follows the end of the export", s.Name, s.line()).Hint(exportAgain)
}

// fault refuses the current record.
func (s *records) fault(err error) error {
	if refusal, ok := refuse.As(err); ok {
		return refuse.Because("%s: record %d: %v", s.Name, s.count, err).Of(refusal.Kind).Hint("%s", refusal.Remedy)
	}
	return refuse.Because("%s: record %d: %v", s.Name, s.count, err).Hint(exportAgain)
}

func (s *records) malformed(err error) error {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return s.fault(fmt.Errorf("%s cannot be a JSON %s", cmp.Or(wrong.Field, "a record"), wrong.Value))
	}
	if _, ok := errors.AsType[*json.SyntaxError](err); ok {
		return refuse.Because("%s:%d: malformed JSON: %v", s.Name, s.line(), err).Hint(exportAgain)
	}
	if offset, ok := errors.AsType[tooDeepAt](err); ok {
		return refuse.Because("%s:%d: %v", s.Name, s.lineAt(int64(offset)), err).Hint(exportAgain)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return refuse.Because("%s:%d: the file ends in the middle of the export", s.Name, s.lineAt(math.MaxInt64)).Hint(exportAgain)
	}
	return refuse.Unreadable(s.Name, err)
}

// line finds where decoding failed. The decoder's own offsets are no use in a
// stream, so what it has buffered is scanned again.
func (s *records) line() int {
	offset := s.decoder.InputOffset()
	err := json.NewDecoder(s.decoder.Buffered()).Decode(new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset += syntax.Offset - 1
	}
	return s.lineAt(offset)
}

func (s *records) lineAt(offset int64) int {
	in := bufio.NewReader(io.LimitReader(s.Text(nil), offset))
	line := 1
	for b, err := in.ReadByte(); err == nil; b, err = in.ReadByte() {
		if b == '\n' {
			line++
		}
	}
	return line
}

type tooDeepAt int64

func (tooDeepAt) Error() string {
	return fmt.Sprintf("nesting is over the limit of %d deep", table.MaxDepth)
}

// shallow only counts brackets. encoding/json has no setting for depth, and a
// walk over its tokens would take several times as long as the decoding.
type shallow struct {
	io.Reader
	offset            tooDeepAt
	depth             int
	inString, escaped bool
}

func (g *shallow) Read(p []byte) (int, error) {
	if g.depth > table.MaxDepth {
		return 0, g.offset
	}
	n, err := g.Reader.Read(p)
	for i, c := range p[:n] {
		switch {
		case g.escaped:
			g.escaped = false
		case c == '"':
			g.inString = !g.inString
		case g.inString:
			g.escaped = c == '\\'
		case c == '}' || c == ']':
			g.depth--
		case c == '{' || c == '[':
			g.depth++
			if g.depth > table.MaxDepth {
				g.offset += tooDeepAt(i)
				return i, g.offset
			}
		}
	}
	g.offset += tooDeepAt(n)
	return n, err
}
