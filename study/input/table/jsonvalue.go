package table

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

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
		member := field{label: key.Str, text: value.Raw, json: value.Raw}
		if value.Type == gjson.String || value.Type == gjson.Null {
			member.text = value.Str
		}
		fields = append(fields, member)
	}
	return fields, nil
}
