package plan

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"memaudit/study/text/words"
)

// Edit is one value that differs between two plans. A value that is absent is empty.
type Edit struct {
	// Place is a path of keys and ids, such as "products alpha model".
	Place  string `json:"place"`
	Before string `json:"before"`
	After  string `json:"after"`
	// Sentence says the same for people.
	Sentence string `json:"-"`
}

// Edits compares the two plans' JSON, so that no key of a plan can be overlooked.
func (p *Plan) Edits(amended *Plan) []Edit {
	before, _ := json.Marshal(p) // A plan holds nothing that JSON cannot.
	after, _ := json.Marshal(amended)
	return appendEdits([]Edit{}, nil, before, after)
}

// topKeys are those that Differences names, in its order. The protocol and the seed count only through the batteries.
var topKeys = strings.Fields(`title timezone reviewers adjudicator grader reader personas filler products batteries
	rules exclusions sponsor limitations forecasting`)

// Differences names the parts of the plan that have edits.
func (p *Plan) Differences(other *Plan) []string {
	edited := map[string]bool{}
	for _, edit := range p.Edits(other) {
		key, _, _ := strings.Cut(edit.Place, " ")
		edited[key] = true
	}
	differences := []string{}
	for _, key := range topKeys {
		if edited[key] {
			differences = append(differences, strings.Replace(key, "timezone", "time zone", 1))
		}
	}
	return differences
}

func appendEdits(edits []Edit, path []string, before, after json.RawMessage) []Edit {
	if bytes.Equal(before, after) {
		return edits
	}
	place := strings.Join(path, " ")
	was, is := partsOf(before), partsOf(after)
	if was == nil || is == nil {
		return append(edits, Edit{place, describeValue(before), describeValue(after), editSentence(path, before, after)})
	}
	// Spelling a built-in battery out changes nothing.
	delete(was, "builtin")
	delete(is, "builtin")
	if wasOrder, isOrder := sharedIDs(before, is), sharedIDs(after, was); !slices.Equal(wasOrder, isOrder) {
		from, to := strings.Join(wasOrder, ", "), strings.Join(isOrder, ", ")
		sentence := "Changed the order of " + subjectOf(path) + " from " + from + " to " + to + "."
		edits = append(edits, Edit{place + " order", from, to, sentence})
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(was)), maps.Keys(is))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		edits = appendEdits(edits, append(slices.Clip(path), name), was[name], is[name])
	}
	return edits
}

// partsOf opens an object by its keys, or a list of things by their ids. It is nil for any other value.
func partsOf(value json.RawMessage) (parts map[string]json.RawMessage) {
	if json.Unmarshal(value, &parts) == nil {
		return parts
	}
	var items []json.RawMessage
	ids := idsOf(value)
	if ids == nil || json.Unmarshal(value, &items) != nil {
		return nil
	}
	parts = map[string]json.RawMessage{}
	for i, id := range ids {
		parts[id] = items[i]
	}
	return parts
}

func idsOf(list json.RawMessage) (ids []string) {
	var items []struct{ ID string }
	if json.Unmarshal(list, &items) != nil {
		return nil
	}
	for _, item := range items {
		if item.ID == "" {
			return nil
		}
		ids = append(ids, item.ID)
	}
	return ids
}

func sharedIDs(list json.RawMessage, other map[string]json.RawMessage) []string {
	return slices.DeleteFunc(idsOf(list), func(id string) bool { return other[id] == nil })
}

func describeValue(value json.RawMessage) string {
	text := string(value)
	var texts []string
	if json.Unmarshal(value, &texts) == nil {
		text = strings.Join(texts, ", ")
	} else {
		_ = json.Unmarshal(value, &text) // Anything but a string stays as JSON.
	}
	return shortened(text)
}

// shortened cuts a long value, since the plans themselves are published whole.
func shortened(text string) string { return words.Shortened(text, 240) }
