package plan

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"memaudit/study/text/words"
)

// itemNouns name one item of each list whose items have ids.
var itemNouns = map[string]string{
	"products": "product", "batteries": "battery", "facts": "fact", "probes": "probe", "systems": "system", "task_types": "task type",
}

// keyWords are for the keys that do not read well with their underscores taken out.
var keyWords = map[string]string{
	"say": "wording", "plan": "subscription", "timezone": "time zone", "window_hours": "window in hours", "why": "reason",
	"late": "rule for late responses", "material": "rule for disagreements", "account_sd": "assumed spread between accounts",
	"max_message_chars": "longest message in characters", "key_env": "variable that holds the API key", "url": "address",
	"seal_within": "time allowed for sealing", "personas": "number of personas", "needs": "prerequisites",
	"review_sample": "number of cells that reviewers mark in each account",
	"recall_items":  "number of memories for each question", "recall_bytes": "bytes of memories for each question", "layer": "memory layer",
	"expect": "expected phrases", "reject": "rejected phrases", "2": "anchor for a 2", "1": "anchor for a 1", "0": "anchor for a 0",
}

func keyInWords(key string) string { return cmp.Or(keyWords[key], words.Spaced(key)) }

// subjectOf turns products, alpha, model into "the model of product alpha".
func subjectOf(path []string) string {
	var parts []string
	for i := 0; i < len(path); i++ {
		if noun, ok := itemNouns[path[i]]; ok && i+1 < len(path) {
			i++
			parts = append(parts, noun+" "+path[i])
		} else if i+1 == len(path) || path[i] != "rules" && path[i] != "anchors" {
			parts = append(parts, "the "+keyInWords(path[i]))
		}
	}
	slices.Reverse(parts)
	return strings.Join(parts, " of ")
}

func editSentence(path []string, before, after json.RawMessage) string {
	subject, was, is := subjectOf(path), valueInWords(before), valueInWords(after)
	var old, amended []json.RawMessage
	lists := json.Unmarshal(before, &old) == nil && json.Unmarshal(after, &amended) == nil
	same := func(a, b json.RawMessage) bool { return bytes.Equal(a, b) }
	switch {
	case is == "":
		return fmt.Sprintf("Removed %s: %s.", subject, shortened(was))
	case was == "":
		return fmt.Sprintf("Added %s: %s.", subject, shortened(is))
	case lists && len(amended) > len(old) && slices.EqualFunc(old, amended[:len(old)], same):
		return fmt.Sprintf("Added to %s: %s.", subject, shortened(listInWords(amended[len(old):])))
	}
	return fmt.Sprintf("Changed %s from %s to %s.", subject, shortened(was), shortened(is))
}

// valueInWords is empty for a value that is absent or empty.
func valueInWords(value json.RawMessage) string {
	var text string
	var items []json.RawMessage
	var fields map[string]json.RawMessage
	switch {
	case len(value) == 0 || string(value) == `""` || string(value) == "null":
		return ""
	case string(value) == "true":
		return "yes"
	case string(value) == "false":
		return "no"
	case json.Unmarshal(value, &text) == nil:
		return "“" + text + "”"
	case json.Unmarshal(value, &items) == nil:
		return listInWords(items)
	case json.Unmarshal(value, &fields) == nil:
		return fieldsInWords(fields)
	}
	return string(value)
}

func listInWords(items []json.RawMessage) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = valueInWords(item)
		if id := partsOf(item)["id"]; id != nil {
			parts[i] = valueInWords(id)
		} else if len(items) > 1 && item[0] == '{' {
			parts[i] = "(" + parts[i] + ")"
		}
	}
	return strings.Join(parts, ", ")
}

func fieldsInWords(fields map[string]json.RawMessage) string {
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		text := valueInWords(fields[key])
		switch {
		case text == "" || key == "id":
		case fields[key][0] == '{':
			parts = append(parts, keyInWords(key)+" ("+text+")")
		case key == "name" || key == "say":
			parts = slices.Insert(parts, 0, keyInWords(key)+" "+text)
		default:
			parts = append(parts, keyInWords(key)+" "+text)
		}
	}
	if len(parts) == 0 {
		return "with its defaults"
	}
	return strings.Join(parts, "; ")
}
