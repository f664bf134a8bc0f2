package table

import (
	"bufio"
	"errors"
	"io"
	"regexp"
	"strings"
)

var (
	errOpenQuote = errors.New("a quotation mark is never closed")
	errCutRow    = errors.New("the file ends in the middle of this row, as if it were cut short")
	sepLine      = regexp.MustCompile(`^(?i)"?sep=([^"\w\r\n])`)
)

// splitter reads delimited records. encoding/csv takes neither CR line ends nor
// spaces around a quoted cell, and has no limit on a record.
type splitter struct {
	lines     *lines
	separator string
	cells     []string
}

// next gives a record and the line on which it starts.
func (s *splitter) next() (line int, cells []string, err error) {
	rest, err := s.lines.next()
	line, s.cells = s.lines.number, s.cells[:0]
	size := len(rest)
	for more := true; more && err == nil; {
		var cell string
		if inside, quoted := strings.CutPrefix(strings.TrimLeft(rest, " "), `"`); quoted {
			var tail string
			cell, rest, err = s.quoted(inside, &size)
			tail, rest, more = strings.Cut(rest, s.separator)
			if filled(tail) {
				cell = `"` + cell + `"` + tail // The marks were part of the text.
			}
		} else {
			cell, rest, more = strings.Cut(rest, s.separator)
		}
		s.cells = append(s.cells, cell)
	}
	return line, s.cells, err
}

// quoted reads up to the closing mark, over as many lines as it takes.
func (s *splitter) quoted(text string, size *int) (cell, rest string, err error) {
	var whole strings.Builder
	for {
		part, after, closed := strings.Cut(text, `"`)
		doubled := strings.HasPrefix(after, `"`)
		if closed && !doubled && whole.Len() == 0 {
			return part, after, nil
		}
		whole.WriteString(part)
		switch {
		case doubled:
			whole.WriteByte('"')
			text = after[1:]
		case closed:
			return whole.String(), after, nil
		default:
			whole.WriteByte('\n')
			text, err = s.lines.next()
			if errors.Is(err, io.EOF) {
				return "", "", errOpenQuote
			} else if err != nil {
				return "", "", err
			}
			*size += len(text) + 1
			if *size > MaxRecord {
				return "", "", bufio.ErrTooLong
			}
		}
	}
}

// separators are those that the file may have.
func (r *reader) separators() []string {
	if declared := sepLine.FindSubmatch(r.src.Head()); declared != nil {
		return []string{string(declared[1])}
	}
	return []string{",", ";", "\t", "|"}
}

// findSeparator takes the one under which the header looks best.
func (r *reader) findSeparator() (separator string, best search, err error) {
	declared := sepLine.Match(r.src.Head())
	for _, candidate := range r.separators() {
		var s search
		split := splitter{lines: newLines(r.src.Text(nil)), separator: candidate}
		for {
			line, cells, err := split.next()
			if errors.Is(err, bufio.ErrTooLong) && line == split.lines.number && !best.found {
				return "", best, r.tooLong(line)
			}
			if err != nil || (!declared || line > 1) && !s.see(r.names, line, cells) {
				break
			}
		}
		if separator == "" || s.beats(best) {
			separator, best = candidate, s
		}
	}
	return separator, best, nil
}

func (r *reader) readDelimited() error {
	separator, header, err := r.findSeparator()
	if err != nil {
		return err
	}
	if !header.found && header.line > 0 {
		return r.noHeader(header)
	}
	r.decimalComma = separator == ";"
	r.headerLine = header.line
	split := splitter{lines: newLines(r.src.Text(r.options.Progress)), separator: separator}
	var lastLine, lastWidth int
	for {
		line, cells, err := split.next()
		switch {
		case err == nil:
			if header.found {
				r.take(line, cells)
			}
			lastLine, lastWidth = line, len(cells)
		case errors.Is(err, io.EOF):
			if r.export != nil && lastWidth < len(r.row.fields) && !r.src.EndsLine() {
				r.reject(lastLine, errCutRow)
			}
			return nil
		case errors.Is(err, errOpenQuote):
			r.reject(line, err)
			return nil
		case errors.Is(err, bufio.ErrTooLong):
			return r.tooLong(line)
		default:
			return err
		}
	}
}
