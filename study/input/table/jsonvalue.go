package table

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"memaudit/study/refuse"
)

var (
	errTooDeep   = errors.New("the nesting is too deep: the limit is 64 levels")
	errNotObject = errors.New("a record must be a JSON object")
	errNotUTF8   = refuse.Because("the text is not valid UTF-8").Of(refuse.UnknownEncoding).
			Hint("correct the line, or name the file's encoding with --encoding")
)

const jsonSpace = " \t\r\n"

// members gives an object's fields, or an array's values without labels. It refuses
// what encoding/json lets pass: invalid UTF-8, depth and repeated keys.
func members(text string) ([]field, error) {
	if !utf8.ValidString(text) {
		return nil, errNotUTF8
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	value, inside, err := walk(decoder, text, 1)
	if err == nil && value.json != text {
		err = errBrokenJSON
	}
	return inside, err
}

// walk reads a value. Its text is a string's content, nothing for null, and anything else as written.
func walk(decoder *json.Decoder, text string, depth int) (value field, inside []field, err error) {
	start := decoder.InputOffset()
	token, err := decoder.Token()
	if err != nil {
		return value, nil, fmt.Errorf("not valid JSON: %w", err)
	}
	if token == json.Delim('{') || token == json.Delim('[') {
		if depth > MaxDepth {
			return value, nil, errTooDeep
		}
		seen := map[string]bool{}
		for decoder.More() {
			var key field
			if token == json.Delim('{') {
				key, _, err = walk(decoder, text, depth)
				if err != nil {
					return value, nil, err
				}
				if seen[key.text] {
					return value, nil, fmt.Errorf("the key %s is repeated", quote(key.text))
				}
				seen[key.text] = true
			}
			member, _, err := walk(decoder, text, depth+1)
			if err != nil {
				return value, nil, err
			}
			member.label = key.text
			inside = append(inside, member)
		}
		if _, err := decoder.Token(); err != nil {
			return value, nil, errBrokenJSON
		}
	}
	value.json = strings.TrimLeft(text[start:decoder.InputOffset()], jsonSpace+",:")
	if content, ok := token.(string); ok || token == nil {
		value.text = content
	} else {
		value.text = value.json
	}
	return value, inside, nil
}
