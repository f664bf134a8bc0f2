package table

import (
	"bufio"
	"errors"
	"io"
	"strings"

	"memaudit/study/refuse"
)

// framer cuts JSON text into values and counts lines, without holding the file.
type framer struct {
	in     *bufio.Reader
	line   int
	offset int
	last   byte
	err    error
}

func newFramer(in io.Reader) *framer { return &framer{in: bufio.NewReaderSize(in, headSize), line: 1} }

func (f *framer) peek() (byte, bool) {
	next, err := f.in.Peek(1)
	f.err = err
	if err != nil {
		return 0, false
	}
	return next[0], true
}

func (f *framer) advance() {
	b, _ := f.in.ReadByte() // peek reports errors.
	if b == '\r' || b == '\n' && f.last != '\r' {
		f.line++
	}
	f.last = b
	f.offset++
}

// at skips white space and gives the byte that follows, or 0.
func (f *framer) at() byte {
	for {
		if b, ok := f.peek(); !ok || strings.IndexByte(jsonSpace, b) < 0 {
			return b
		}
		f.advance()
	}
}

func (f *framer) accept(b byte) bool {
	if f.at() != b {
		return false
	}
	f.advance()
	return true
}

func (f *framer) atEnd() bool { return f.at() == 0 && errors.Is(f.err, io.EOF) }

// value reads the next value, unchecked. It stops just past the limit.
func (f *framer) value() string {
	var text strings.Builder
	var n nesting
	for f.at(); text.Len() <= MaxRecord; {
		b, ok := f.peek()
		if !ok || n.ends(b) {
			break
		}
		text.WriteByte(b)
		f.advance()
		if n.depth == 0 && (b == '}' || b == ']') && !n.inString {
			break
		}
	}
	return text.String()
}

// array visits the values of the array that comes next, and reports whether it is whole.
func (f *framer) array(take func(line int, value string) bool) bool {
	for f.accept('['); !f.accept(']'); {
		f.at()
		line := f.line
		if value := f.value(); value == "" || !take(line, value) || !f.accept(',') && f.at() != ']' {
			return false
		}
	}
	return true
}

// shape is what the first object of a file shows.
type shape struct {
	keys            []string
	arrays, fitting []int // offsets of its arrays of objects, and of those with the needed fields
	whole, alone    bool
	multiline       bool
}

func (r *reader) probe() (s shape) {
	f := newFramer(r.src.text(nil))
	f.accept('{')
	first := f.line
	for !f.accept('}') {
		key := f.value()
		if !f.accept(':') {
			return s
		}
		s.keys = append(s.keys, plain(key))
		if f.at() != '[' {
			if value := f.value(); value == "" || len(value) > MaxRecord {
				return s
			}
		} else if !r.probeArray(f, &s) {
			return s
		}
		if len(s.keys) > headSize || !f.accept(',') && f.at() != '}' {
			return s
		}
	}
	s.whole, s.multiline = true, f.line > first
	s.alone = f.atEnd()
	return s
}

func (r *reader) probeArray(f *framer, s *shape) bool {
	offset, seen := f.offset, false
	return f.array(func(_ int, value string) bool {
		if !seen && value[0] == '{' {
			s.arrays = append(s.arrays, offset)
			var keys []string
			if checkJSON(value) == nil {
				for key := range members(value) {
					keys = append(keys, key)
				}
			}
			if len(r.names.missing(keys)) == 0 {
				s.fitting = append(s.fitting, offset)
			}
		}
		seen = true
		return len(value) <= MaxRecord
	})
}

func (r *reader) readJSON() error {
	f := newFramer(r.src.text(r.options.Progress))
	if f.at() == '[' {
		return r.readArrays(f)
	}
	s := r.probe()
	isRecord := len(r.names.needed) > 0 && len(r.names.missing(s.keys)) == 0
	if len(s.fitting) > 0 {
		s.arrays = s.fitting
	}
	switch wraps := !isRecord && (s.alone || !s.whole); {
	case wraps && len(s.arrays) > 1:
		return refuse.Because("%s holds %d lists of records", r.src.name, len(s.arrays)).Hint("put the one to read in a file of its own")
	case wraps && len(s.arrays) == 1:
		for f.offset < s.arrays[0] {
			f.advance()
		}
		whole, err := r.readArray(f)
		if whole && !s.whole {
			r.reject(f.line, errBrokenJSON)
		}
		return err
	case s.multiline:
		return r.readObjects(f)
	}
	return r.readLines()
}

var errBrokenJSON = errors.New("not valid JSON: a comma or bracket is missing or astray, or the file is cut short")

func (r *reader) readArrays(f *framer) error {
	for f.at() == '[' {
		if whole, err := r.readArray(f); !whole {
			return err
		}
	}
	if !f.atEnd() {
		r.reject(f.line, errBrokenJSON)
	}
	return nil
}

func (r *reader) readArray(f *framer) (whole bool, err error) {
	whole = f.array(func(line int, value string) bool {
		err = r.takeJSON(line, value)
		return err == nil
	})
	if !whole && err == nil {
		r.reject(f.line, errBrokenJSON)
	}
	return whole, err
}

// readObjects takes indented objects one after another, as jq writes them.
func (r *reader) readObjects(f *framer) error {
	for f.at() == '{' {
		line := f.line
		if err := r.takeJSON(line, f.value()); err != nil {
			return err
		}
		f.accept(',')
	}
	if !f.atEnd() {
		r.reject(f.line, errBrokenJSON)
	}
	return nil
}

func (r *reader) readLines() error {
	in := newLines(r.src.text(r.options.Progress))
	for {
		text, err := in.next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, bufio.ErrTooLong):
			return r.tooLong(in.number)
		case err == nil && filled(text) && (text[0] == '{' || !remark.MatchString(trim(text))):
			err = r.takeJSON(in.number, strings.TrimSuffix(trim(text), ","))
		}
		if err != nil {
			return err
		}
	}
}

// takeJSON fails only at a limit; other faults are gathered.
func (r *reader) takeJSON(line int, text string) error {
	if len(text) > MaxRecord {
		return r.tooLong(line)
	}
	switch err := checkJSON(text); {
	case errors.Is(err, errTooDeep):
		return r.tooDeep(line)
	case err != nil:
		r.reject(line, err)
	case text[0] != '{':
		r.reject(line, errNotObject)
	default:
		r.row.fields = r.row.fields[:0]
		for label, value := range members(text) {
			r.row.fields = append(r.row.fields, field{label: label, key: r.names.key(label), text: plain(value), json: value})
		}
		r.emit(line)
	}
	return nil
}
