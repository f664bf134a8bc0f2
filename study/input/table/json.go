package table

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tidwall/gjson"

	"memaudit/study/input"
	"memaudit/study/refuse"
)

// readJSON takes a list of records, an object that holds such a list or is a record, or JSON Lines.
func (r *reader) readJSON() error {
	s := r.stream(r.options.Progress)
	if r.src.Head()[0] == '[' {
		return r.finish(s, eachElement(s, r.takeJSON))
	}
	first := r.outline()
	isRecord := len(r.names.needed) > 0 && len(r.names.missing(first.keys)) == 0
	switch wraps := !isRecord && !first.followed; {
	case wraps && len(first.lists) > 1:
		return refuse.Because("%s holds %d lists of records", r.src.Name, len(first.lists)).Hint("put the one to read in a file of its own")
	case wraps && len(first.lists) == 1:
		_, err := eachListed(s, func(member, line int, text string) error {
			if member != first.lists[0] {
				return nil
			}
			return r.takeJSON(line, text)
		})
		return r.finish(s, err)
	case first.multiline:
		return r.finish(s, nextValue(s, r.takeJSON))
	}
	return r.readLines()
}

func (r *reader) stream(progress func(float64)) *input.JSON {
	s := input.NewJSON(r.src.Text(progress), MaxRecord)
	s.UseNumber()
	return s
}

// finish sorts what ended the reading of a file that is one JSON value.
func (r *reader) finish(s *input.JSON, err error) error {
	if err == nil {
		err = s.End()
	}
	_, malformed := errors.AsType[*json.SyntaxError](err)
	switch {
	case errors.Is(err, bufio.ErrTooLong):
		return r.tooLong(s.Line())
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		r.reject(s.FaultLine(), "not valid JSON: the file is cut short")
	case errors.Is(err, input.ErrJoined):
		r.reject(s.Line(), "not valid JSON: more follows the end; put the records in one list, or each on a line of its own")
	case malformed:
		r.reject(s.FaultLine(), "not valid JSON: "+err.Error())
	default:
		return err
	}
	return nil
}

// outline is what the first object of a file shows.
type outline struct {
	keys []string
	// lists are the indexes of the keys that hold a list of objects: only those with the needed fields, if any has them.
	lists               []int
	multiline, followed bool
}

func (r *reader) outline() (o outline) {
	s := r.stream(nil)
	s.More() // This passes any empty lines.
	firstLine, last := s.Line(), -1
	var fitting []int
	keys, err := eachListed(s, func(member, _ int, text string) error {
		if member != last && text[0] == '{' {
			o.lists = append(o.lists, member)
			if r.fits(text) {
				fitting = append(fitting, member)
			}
		}
		last = member
		return nil
	})
	o.keys = keys
	if fitting != nil {
		o.lists = fitting
	}
	// The full reading reports any fault.
	if err == nil {
		o.multiline = s.Line() > firstLine
		o.followed = s.End() != nil && !o.multiline
	}
	return o
}

func (r *reader) fits(object string) bool {
	var keys []string
	for key := range gjson.Parse(object).ForEach {
		keys = append(keys, key.Str)
	}
	return len(r.names.missing(keys)) == 0
}

func nextValue(s *input.JSON, take func(line int, text string) error) error {
	var value json.RawMessage
	if err := s.Decode(&value); err != nil {
		return err
	}
	return take(s.Line()-bytes.Count(value, []byte("\n")), string(value))
}

// eachElement reads the next value, and visits its elements if it is a list.
func eachElement(s *input.JSON, take func(line int, text string) error) error {
	opening, err := s.Token()
	if _, opens := opening.(json.Delim); !opens {
		return err
	}
	for err == nil && s.More() {
		if opening == json.Delim('[') {
			err = nextValue(s, take)
		} else if _, err = s.Token(); err == nil {
			err = s.Decode(new(json.RawMessage))
		}
	}
	if err == nil {
		_, err = s.Token()
	}
	return err
}

// eachListed reads an object, and visits the elements of each member that is a list.
func eachListed(s *input.JSON, take func(member, line int, text string) error) (keys []string, err error) {
	const mostKeys = 1 << 16
	_, err = s.Token()
	for err == nil && s.More() {
		token, err := s.Token()
		if err != nil {
			return keys, err
		}
		if len(keys) == mostKeys {
			return keys, bufio.ErrTooLong
		}
		key, _ := token.(string)
		keys = append(keys, key)
		if err := eachElement(s, func(line int, text string) error { return take(len(keys)-1, line, text) }); err != nil {
			return keys, err
		}
	}
	if err == nil {
		_, err = s.Token()
	}
	return keys, err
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
		case err == nil && filled(text):
			err = r.takeJSON(in.number, Trim(text))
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
		r.rejectRow(line, err)
	case text[0] != '{':
		r.rejectRow(line, errNotObject)
	default:
		for i := range fields {
			fields[i].key = r.names.key(fields[i].label)
		}
		r.row.fields = fields
		r.emit(line)
	}
	return nil
}

var (
	errTooDeep   = errors.New("the nesting is too deep: the limit is 64 levels")
	errNotObject = errors.New("a record must be a JSON object")
)

// members gives an object's fields, or an array's values without labels. It refuses
// what encoding/json lets pass: depth and repeated keys.
func members(text string) ([]field, error) {
	if gjson.Valid(text) {
		return fieldsOf(gjson.Parse(text), 1)
	}
	if strings.Count(text, "[")+strings.Count(text, "{") > strings.Count(text, "]")+strings.Count(text, "}")+MaxDepth {
		return nil, errTooDeep
	}
	// The standard decoder is slower, and says what is wrong.
	return nil, fmt.Errorf("not valid JSON: %w", json.Unmarshal([]byte(text), new(json.RawMessage)))
}

// fieldsOf checks valid JSON at every depth. A field's text is a string's content, nothing for null, and anything else as written.
func fieldsOf(container gjson.Result, depth int) (fields []field, err error) {
	if container.Type != gjson.JSON {
		return nil, nil
	}
	if depth > MaxDepth {
		return nil, errTooDeep
	}
	seen := map[string]bool{}
	for key, value := range container.ForEach {
		if key.Type == gjson.String && seen[key.Str] {
			return nil, fmt.Errorf("the key %s is repeated", quote(key.Str))
		}
		seen[key.Str] = true
		if _, err := fieldsOf(value, depth+1); err != nil {
			return nil, err
		}
		fields = append(fields, fieldOf(key.Str, value))
	}
	return fields, nil
}

func fieldOf(label string, value gjson.Result) field {
	if value.Type == gjson.String || value.Type == gjson.Null {
		return field{label: label, text: value.Str, json: value.Raw}
	}
	return field{label: label, text: value.Raw, json: value.Raw}
}
