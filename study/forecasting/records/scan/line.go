package scan

import (
	"encoding/csv"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"memaudit/study/input/table"
)

// longestOrdinary is short of the limit, so that the table reader judges whatever comes near it.
const longestOrdinary = table.MaxRecord - 16

// decoder turns ordinary lines into records, whose lists share its few buffers.
type decoder struct {
	kind    *Kind
	records []Record
	answers []string
	space   []string
	p       []float64
	rest    []byte
	// keys are the previous line's, in order: the next line most likely has the same.
	keys   []key
	check  CheckFunc
	faulty bool
	fault  FaultFunc
	// header is nil for JSON Lines. cells reads each line from unsplit.
	header  *header
	cells   *csv.Reader
	unsplit strings.Reader
	plain   []string
}

// key is a member's name, with its text up to the value.
type key struct {
	spelt, name string
	field       Field
}

func newDecoder(k *Kind, check CheckFunc, h *header) *decoder {
	d := &decoder{kind: k, check: check, header: h}
	if h != nil {
		d.cells = csv.NewReader(&d.unsplit)
		d.cells.Comma, d.cells.FieldsPerRecord, d.cells.ReuseRecord = rune(h.separator[0]), len(h.columns), true
	}
	d.fault = func(string, string, ...any) { d.faulty = true }
	return d
}

// decode reads a block of whole lines, numbered from 0, until one is faulty or
// unusual. It returns how many it got through, and whether that was all.
func (d *decoder) decode(block string) (lines int, whole bool) {
	d.records, d.answers, d.space, d.p, d.rest = d.records[:0], d.answers[:0], d.space[:0], d.p[:0], d.rest[:0]
	valid := utf8.ValidString(block)
	for ; block != ""; lines++ {
		var line string
		line, block, _ = strings.Cut(block, "\n")
		line = strings.TrimSuffix(strings.TrimPrefix(line, "\ufeff"), "\r")
		if len(line) > longestOrdinary || !valid && !utf8.ValidString(line) {
			return lines, false
		}
		if skipSpace(line, 0) == len(line) {
			continue
		}
		d.records = append(d.records, Record{Line: lines})
		if !d.line(line, &d.records[len(d.records)-1]) {
			d.records = d.records[:len(d.records)-1]
			return lines, false
		}
	}
	return lines, true
}

func (d *decoder) line(s string, r *Record) bool {
	var ordinary bool
	if d.header == nil {
		ordinary = d.object(s, r)
	} else {
		ordinary = d.row(s, r)
	}
	d.faulty = !ordinary || r.Given&d.kind.Needs != d.kind.Needs
	if !d.faulty {
		d.check(r, d.kind, d.fault)
	}
	return !d.faulty
}

func (d *decoder) object(s string, r *Record) bool {
	var seen FieldSet
	restStart := len(d.rest)
	i, more := enter(s, 0, '{', '}')
	for n, expected := 0, true; more; n++ {
		expected = expected && n < len(d.keys) && strings.HasPrefix(s[i:], d.keys[n].spelt)
		if !expected && !d.learnKey(s, i, n, seen) {
			return false
		}
		k := &d.keys[n]
		seen |= 1 << k.field
		start := skipSpace(s, i+len(k.spelt))
		if k.field != OtherField {
			i = d.value(s, start, k.field, r)
		} else {
			i = skipValue(s, start, 1)
			if i != notOrdinary && (k.name == Metadata || k.name == Protocol) && mayBeExported(s[start:i]) {
				return false
			}
			if d.kind.KeepsRest && i != notOrdinary {
				d.rest = AppendMember(d.rest, restStart, k.spelt[:len(k.name)+2], s[start:i])
			}
		}
		i, more = advance(s, i, '}')
	}
	if len(d.rest) > restStart {
		d.rest = append(d.rest, '}')
		r.Rest = slices.Clip(d.rest[restStart:])
	}
	return skipSpace(s, i) == len(s)
}

// AppendMember adds to the JSON object that begins, or is to begin, at start.
func AppendMember(object []byte, start int, quotedName, value string) []byte {
	mark := byte(',')
	if len(object) == start {
		mark = '{'
	}
	return append(append(append(append(object, mark), quotedName...), ':'), value...)
}

// learnKey reads a line's nth key, which is ordinary if it is new to the line and
// could not be another spelling of a field.
func (d *decoder) learnKey(s string, i, n int, seen FieldSet) bool {
	end, escaped := skipString(s, i)
	next := expect(s, end, ':')
	if next == notOrdinary || escaped || n > mostKeys {
		return false
	}
	name := s[i+1 : end-1]
	f := fieldNamed(name)
	if f == OtherField && (resemblesField(name) || namesExport(name)) {
		return false
	}
	if !d.kind.Uses.Has(f) {
		f = OtherField
	}
	if f != OtherField && seen.Has(f) || slices.ContainsFunc(d.keys[:n], func(k key) bool { return k.name == name }) {
		return false
	}
	spelt := strings.Clone(s[i:next])
	d.keys = append(d.keys[:n], key{spelt, spelt[1 : 1+len(name)], f})
	return true
}

func resemblesField(name string) bool {
	letters := make([]byte, 0, 64)
	for i := range len(name) {
		switch c := name[i]; {
		case (c|0x20)-'a' <= 'z'-'a' || c-'0' <= 9:
			letters = append(letters, c|0x20)
		case strings.IndexByte("_-. ", c) < 0 || string(letters) == ColumnPrefix[:1]:
			return true
		}
	}
	return slices.Contains(runTogether, string(letters))
}

var runTogether = strings.Fields(strings.ReplaceAll(strings.Join(Names[:], " "), "_", ""))

func (d *decoder) value(s string, i int, f Field, r *Record) int {
	var text string
	var more bool
	switch {
	case at(s, i, 'n'):
		return skipWord(s, i, "null")
	case f < TextFields:
		text, i = readText(s, i)
		r.SetText(f, text)
	case f < AnswerSpace:
		text, i = readString(s, i)
		t, err := time.Parse(time.RFC3339, text)
		if err != nil {
			return notOrdinary
		}
		r.SetTime(f, t)
	case f == AnswerSpace:
		start := len(d.space)
		for i, more = enter(s, i, '[', ']'); more; i, more = advance(s, i, ']') {
			text, i = readText(s, i)
			if text == "" {
				return notOrdinary
			}
			d.space = append(d.space, text)
		}
		r.Space = slices.Clip(d.space[start:])
	case f == Probabilities:
		start := len(d.p)
		for i, more = enter(s, i, '{', '}'); more; i, more = advance(s, i, '}') {
			if !at(s, i, '"') {
				return notOrdinary
			}
			var p float64
			text, i = readText(s, i)
			p, i = readNumber(s, expect(s, i, ':'))
			d.answers, d.p = append(d.answers, text), append(d.p, p)
		}
		r.Answers, r.P = slices.Clip(d.answers[start:]), slices.Clip(d.p[start:])
	case at(s, i, 't'):
		r.Abstain, i = true, skipWord(s, i, "true")
	default:
		i = skipWord(s, i, "false")
	}
	return i
}

// readText takes a string that needs no trimming, or a whole number as an id.
func readText(s string, start int) (text string, next int) {
	if !at(s, start, '"') {
		_, next = digits(s, start, 0)
		if next == notOrdinary || s[start] == '0' && next > start+1 {
			return "", notOrdinary
		}
		return s[start:next], next
	}
	text, next = readString(s, start)
	if text != "" && (text[0]-'!' > '~'-'!' || text[len(text)-1]-'!' > '~'-'!') && strings.TrimFunc(text, unseen) != text {
		return "", notOrdinary
	}
	return text, next
}

func unseen(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) || r == 0 }
