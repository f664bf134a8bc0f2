package input

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
)

// ErrJoined is for JSON that goes on after its one value.
var ErrJoined = errors.New("more follows the end")

// JSON is a decoder that knows its line.
type JSON struct {
	*json.Decoder
	text        io.Reader
	read, limit int64
	lines       lineCount
}

// NewJSON streams text. A value that runs on past limit bytes fails with bufio.ErrTooLong.
func NewJSON(text io.Reader, limit int64) *JSON {
	s := &JSON{limit: limit}
	s.text = io.TeeReader(text, &s.lines)
	s.Decoder = json.NewDecoder(s)
	return s
}

// Read feeds the decoder, a little at a time so that Line has little to count.
func (s *JSON) Read(p []byte) (int, error) {
	if s.read-s.InputOffset() > s.limit {
		return 0, bufio.ErrTooLong
	}
	n, err := s.text.Read(p[:min(len(p), chunk)])
	s.read += int64(n)
	return n, err
}

// Line is where the decoder stands, counting from 1.
func (s *JSON) Line() int { return 1 + int(s.lines) - countLines(s.Buffered()) }

// FaultLine is where decoding failed. An error's own offset is no use in a stream, so what is buffered is decoded again.
func (s *JSON) FaultLine() int {
	err := json.NewDecoder(s.Buffered()).Decode(new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return s.Line() + countLines(io.LimitReader(s.Buffered(), syntax.Offset-1))
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return 1 + int(s.lines)
	}
	return s.Line()
}

// End fails unless only white space is left.
func (s *JSON) End() error {
	if _, err := s.Token(); !errors.Is(err, io.EOF) {
		return ErrJoined
	}
	return nil
}

type lineCount int

func (c *lineCount) Write(p []byte) (int, error) {
	*c += lineCount(bytes.Count(p, []byte("\n")))
	return len(p), nil
}

func countLines(buffered io.Reader) int {
	var count lineCount
	_, _ = io.Copy(&count, buffered) // Neither side can fail.
	return int(count)
}
