package table

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"memaudit/study/refuse"
)

// framer steps over the punctuation between records, where it allows the commas that
// people leave in and encoding/json does not, and counts lines. It never holds the file.
type framer struct {
	in           *bufio.Reader
	line, offset int
	last         byte
	err          error
}

func newFramer(in io.Reader) *framer {
	return &framer{in: bufio.NewReaderSize(in, 2*MaxRecord), line: 1}
}

func (f *framer) skip(n int) {
	for range n {
		b, _ := f.in.ReadByte() // at reports errors.
		if b == '\r' || b == '\n' && f.last != '\r' {
			f.line++
		}
		f.last = b
	}
	f.offset += n
}

// at skips white space and gives the byte that follows, or 0.
func (f *framer) at() byte {
	for ; ; f.skip(1) {
		next, err := f.in.Peek(1)
		f.err = err
		if err != nil {
			return 0
		}
		if strings.IndexByte(jsonSpace, next[0]) < 0 {
			return next[0]
		}
	}
}

func (f *framer) accept(b byte) bool {
	if f.at() != b {
		return false
	}
	f.skip(1)
	return true
}

func (f *framer) atEnd() bool { return f.at() == 0 && errors.Is(f.err, io.EOF) }

// value reads the next value, or as far as its first fault. It stops just past the limit.
func (f *framer) value() string {
	f.at()
	ahead, _ := f.in.Peek(MaxRecord + 1)
	decoder := json.NewDecoder(bytes.NewReader(ahead))
	err := decoder.Decode(new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		ahead = ahead[:syntax.Offset]
	} else if err == nil {
		ahead = ahead[:decoder.InputOffset()]
	}
	text := string(ahead)
	f.skip(len(text))
	return text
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
	f := newFramer(r.src.Text(nil))
	f.accept('{')
	first := f.line
	for !f.accept('}') {
		var key string
		if json.Unmarshal([]byte(f.value()), &key) != nil || !f.accept(':') {
			return s
		}
		s.keys = append(s.keys, key)
		if f.at() != '[' {
			if value := f.value(); value == "" || len(value) > MaxRecord {
				return s
			}
		} else if !r.probeArray(f, &s) {
			return s
		}
		if len(s.keys) > 1<<16 || !f.accept(',') && f.at() != '}' {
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
			fields, _ := members(value) // The full reading reports any fault.
			for _, f := range fields {
				keys = append(keys, f.label)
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
	f := newFramer(r.src.Text(r.options.Progress))
	if f.at() == '[' {
		return r.readValues(f, '[')
	}
	s := r.probe()
	isRecord := len(r.names.needed) > 0 && len(r.names.missing(s.keys)) == 0
	if len(s.fitting) > 0 {
		s.arrays = s.fitting
	}
	switch wraps := !isRecord && (s.alone || !s.whole); {
	case wraps && len(s.arrays) > 1:
		return refuse.Because("%s holds %d lists of records", r.src.Name, len(s.arrays)).Hint("put the one to read in a file of its own")
	case wraps && len(s.arrays) == 1:
		f.skip(s.arrays[0] - f.offset)
		whole, err := r.readArray(f)
		if whole && !s.whole {
			r.reject(f.line, errBrokenJSON)
		}
		return err
	case s.multiline:
		return r.readValues(f, '{')
	}
	return r.readLines()
}

var errBrokenJSON = errors.New("not valid JSON: a comma or bracket is missing or astray, or the file is cut short")

// readValues takes arrays one after another, or indented objects as jq writes them.
func (r *reader) readValues(f *framer, opening byte) error {
	for f.at() == opening {
		line := f.line
		if opening == '[' {
			if whole, err := r.readArray(f); !whole {
				return err
			}
		} else if err := r.takeJSON(line, f.value()); err != nil {
			return err
		}
		f.accept(',')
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

func (r *reader) readLines() error {
	in := newLines(r.src.Text(r.options.Progress))
	for {
		text, err := in.next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, bufio.ErrTooLong):
			return r.tooLong(in.number)
		case err == nil && filled(text) && (text[0] == '{' || !remark.MatchString(Trim(text))):
			err = r.takeJSON(in.number, strings.TrimSuffix(Trim(text), ","))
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
	switch fields, err := members(text); {
	case errors.Is(err, errTooDeep):
		return refuse.Because("%s: %v", r.place(line), err).Hint("check that this is the right file")
	case err != nil:
		r.reject(line, err)
	case text[0] != '{':
		r.reject(line, errNotObject)
	default:
		for i := range fields {
			fields[i].key = r.names.key(fields[i].label)
		}
		r.row.fields = fields
		r.emit(line)
	}
	return nil
}
