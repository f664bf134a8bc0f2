package benchmark

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"memaudit/study/refuse"
)

type format int

const (
	unknown format = iota
	locomo
	longMemEval
)

const (
	defaultItems = 5
	formatHint   = "give a LoCoMo or LongMemEval file as published, such as locomo10.json or longmemeval_s.json"
)

// entry is an element of either benchmark's array; their keys do not overlap.
type entry struct {
	locomoSample
	longMemEvalItem
}

func (e *entry) format() format {
	switch {
	case e.Conversation != nil:
		return locomo
	case e.Sessions != nil:
		return longMemEval
	}
	return unknown
}

// scalar is text that a file may also give as a number or a truth value.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	if !strings.ContainsRune(`"[{n`, rune(data[0])) {
		*s = scalar(data)
		return nil
	}
	return json.Unmarshal(data, (*string)(s))
}

// readEntries gives at least one entry. It holds only the chosen ones, and stops at the last.
func readEntries(name string, r io.Reader, sample string) ([]entry, error) {
	wanted := strings.Fields(strings.ReplaceAll(sample, ",", " "))
	decoder := json.NewDecoder(r)
	if token, err := decoder.Token(); err != nil || token != json.Delim('[') {
		return nil, refuse.Because("%s does not begin a JSON array", name).Hint(formatHint)
	}
	var (
		chosen   []entry
		examples []string
		kind     format
		byID     = len(wanted) > 0
	)
	for n := 1; decoder.More(); n++ {
		var e entry
		if err := decoder.Decode(&e); err != nil {
			return nil, refuse.Because("%s, entry %d: %s", name, n, fault(err)).Hint(formatHint)
		}
		kind = cmp.Or(kind, e.format())
		if kind == unknown || kind != e.format() {
			return nil, refuse.Because("%s, entry %d: it is not in the form of the benchmark", name, n).Hint(formatHint)
		}
		if kind == locomo && len(wanted) > 1 {
			return nil, refuse.Because("a battery holds one LoCoMo conversation").Hint("give one sample_id")
		}
		id := string(cmp.Or(e.SampleID, e.QuestionID))
		if n <= 10 {
			examples = append(examples, id)
		}
		if byID && !slices.Contains(wanted, id) {
			continue
		}
		chosen = append(chosen, e)
		wanted = slices.DeleteFunc(wanted, func(w string) bool { return w == id })
		if len(wanted) == 0 && (byID || kind == locomo || n == defaultItems) {
			return chosen, nil
		}
	}
	if _, err := decoder.Token(); err != nil {
		return nil, refuse.Because("%s: %s", name, fault(err)).Hint(formatHint)
	}
	switch {
	case kind == unknown:
		return nil, refuse.Because("%s has no entries", name).Hint(formatHint)
	case len(wanted) > 0:
		return nil, refuse.Because("%s has no sample %s", name, strings.Join(wanted, ", ")).
			Hint("its first ids are %s", strings.Join(examples, ", "))
	}
	return chosen, nil
}

// fault words a decoding error without naming Go types.
func fault(err error) string {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		field := wrong.Field[strings.LastIndex(wrong.Field, ".")+1:]
		return cmp.Or(field, "a value") + " cannot be a JSON " + wrong.Value
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return "the file is cut short"
	}
	return err.Error()
}
