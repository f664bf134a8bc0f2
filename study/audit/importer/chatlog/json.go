package chatlog

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"memaudit/study/input/table"
	"memaudit/study/refuse"
)

const exportAgain = "export the chat again, and give the file unchanged"

// json reads the formats whose records are the elements of an array, the lines
// of a file, or the whole file. The first record tells which.
func (r *reading) json(name string, in *bufio.Reader) error {
	s, err := openRecords(name, in)
	if err != nil {
		return err
	}
	if !s.more() {
		return cmp.Or(s.end(), errNotAChat)
	}
	var first json.RawMessage
	if err := s.next(&first); err != nil {
		return err
	}
	s.held = first
	format := formatOf(first)
	if format == "" || r.Format != "" && r.Format != format {
		return errNotAChat
	}
	switch format {
	case ChatGPT:
		return r.chatGPT(s)
	case Claude:
		return r.claude(s)
	case SillyTavern:
		return r.sillyTavern(s)
	case CharacterAI:
		return r.characterAI(s)
	default:
		return r.telegram(s)
	}
}

// present notes that a key exists, without keeping its value.
type present bool

func (p *present) UnmarshalJSON([]byte) error {
	*p = true
	return nil
}

func formatOf(record []byte) Format {
	var has struct {
		Mapping, Mes, Turns, Candidates, Messages, Type present

		ChatMessages  present `json:"chat_messages"`
		ChatMetadata  present `json:"chat_metadata"`
		CharacterName present `json:"character_name"`
		Chats         struct{ List present }
	}
	// A record of another shape leaves the keys unset, which is the answer.
	_ = json.Unmarshal(record, &has)
	switch {
	case bool(has.Mapping):
		return ChatGPT
	case bool(has.ChatMessages):
		return Claude
	case bool(has.Turns || has.Candidates):
		return CharacterAI
	case bool(has.Messages && has.Type || has.Chats.List):
		return Telegram
	case bool(has.ChatMetadata || has.CharacterName || has.Mes):
		return SillyTavern
	}
	return ""
}

// records streams a JSON file, so that only one record is in memory at a time.
type records struct {
	name    string
	guard   *depthGuard
	decoder *json.Decoder
	inArray bool
	held    json.RawMessage // a record that was read ahead
	count   int
}

func openRecords(name string, in *bufio.Reader) (*records, error) {
	start, _ := in.Peek(sniffSize)
	s := &records{name: name, guard: &depthGuard{src: in}, inArray: bytes.HasPrefix(bytes.TrimSpace(start), []byte("["))}
	s.decoder = json.NewDecoder(s.guard)
	if s.inArray {
		if _, err := s.decoder.Token(); err != nil {
			return nil, s.malformed(err)
		}
	}
	return s, nil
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
	return refuse.Because("%s:%d: more follows the end of the export", s.name, s.line()).Hint(exportAgain)
}

// fault refuses the current record, unless err is a refusal already.
func (s *records) fault(err error) error {
	if _, ok := refuse.As(err); ok {
		return err
	}
	return refuse.Because("%s: record %d: %v", s.name, s.count, err).Hint(exportAgain)
}

func (s *records) malformed(err error) error {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return s.fault(fmt.Errorf("%s cannot be a JSON %s", cmp.Or(wrong.Field, "a record"), wrong.Value))
	}
	if _, ok := errors.AsType[*json.SyntaxError](err); ok {
		return refuse.Because("%s:%d: malformed JSON: %v", s.name, s.line(), err).Hint(exportAgain)
	}
	switch {
	case errors.Is(err, errTooDeep):
		return refuse.Because("%s:%d: nesting is over the limit of %d deep", s.name, s.guard.lines+1, table.MaxDepth).Hint(exportAgain)
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return refuse.Because("%s:%d: the file ends in the middle of the export", s.name, s.guard.lines+1).Hint(exportAgain)
	}
	return refuse.Unreadable(s.name, err)
}

// line finds where decoding failed. The decoder's own offsets are no use in a
// stream, so what it has buffered is scanned again.
func (s *records) line() int {
	rest, _ := io.ReadAll(s.decoder.Buffered())
	if syntax, ok := errors.AsType[*json.SyntaxError](json.NewDecoder(bytes.NewReader(rest)).Decode(new(present))); ok {
		rest = rest[max(0, min(int(syntax.Offset), len(rest))-1):]
	}
	return s.guard.lines + 1 - bytes.Count(rest, []byte("\n"))
}

var errTooDeep = errors.New("nested too deep")

// depthGuard stops JSON where it nests too deep, and counts lines on the way.
type depthGuard struct {
	src               io.Reader
	depth, lines      int
	inString, escaped bool
	err               error
}

func (g *depthGuard) Read(p []byte) (n int, err error) {
	if g.err != nil {
		return 0, g.err
	}
	n, g.err = g.src.Read(p)
	for i, c := range p[:n] {
		switch {
		case c == '\n':
			g.lines++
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
				g.err = errTooDeep
				return i, g.err
			}
		}
	}
	return n, g.err
}
