package chatlog

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"memaudit/study/input"
	"memaudit/study/refuse"
)

const exportAgain = "export the chat again, and give the file unchanged"

// json reads the formats whose records are the elements of an array, the lines
// of a file, or the whole file. The first record tells which.
func (r *reading) json(file *input.File, progress func(float64)) error {
	if r.Format == Table || r.Format == WhatsApp {
		return errNotAChat
	}
	s := &records{File: file, decoder: input.NewJSON(file.Text(progress), math.MaxInt64), inArray: file.Head()[0] == '['}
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
	record := gjson.ParseBytes(first)
	if index := record.Get("data_files"); index.Exists() {
		return claudeIndex(file.Name, []byte(index.Raw))
	}
	marked := func(mark string) bool { return have(record, mark) }
	for _, f := range formats {
		if (r.Format == "" || r.Format == f.name) && slices.ContainsFunc(f.marks, marked) {
			return f.read(r, s)
		}
	}
	return errNotAChat
}

// truth is a yes or no as a JavaScript program stores it: any value, of which "", 0 and null mean no.
type truth bool

func (t *truth) UnmarshalJSON(data []byte) error {
	// Converters write the words as strings.
	*t = truth(!slices.Contains([]string{"false", "null", "0", "", "[]"}, strings.ToLower(strings.Trim(string(data), `"`))))
	return nil
}

// have takes the paths that a record must all have, with spaces between them.
func have(record gjson.Result, mark string) bool {
	return !slices.ContainsFunc(strings.Fields(mark), func(path string) bool { return !record.Get(path).Exists() })
}

// records streams a JSON file, so that only one record is in memory at a time.
type records struct {
	*input.File
	decoder *input.JSON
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
	if err := s.decoder.End(); err != nil {
		return refuse.Because("%s:%d: %v of the export", s.Name, s.decoder.Line(), err).Hint(exportAgain)
	}
	return nil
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
		return refuse.Because("%s:%d: malformed JSON: %v", s.Name, s.decoder.FaultLine(), err).Hint(exportAgain)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return refuse.Because("%s:%d: the file ends in the middle of the export", s.Name, s.decoder.FaultLine()).Hint(exportAgain)
	}
	return refuse.Unreadable(s.Name, err)
}
