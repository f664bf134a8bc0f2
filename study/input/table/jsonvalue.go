package table

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"
)

var (
	errTooDeep   = errors.New("the nesting is too deep: the limit is 64 levels")
	errNotUTF8   = errors.New("the text is not valid UTF-8; save the file as UTF-8")
	errNotObject = errors.New("a record must be a JSON object")
)

const jsonSpace = " \t\r\n"

// checkJSON adds what encoding/json lets pass: invalid UTF-8, depth and
// repeated keys. The other functions here expect text that has passed it.
func checkJSON(text string) error {
	if !utf8.ValidString(text) {
		return errNotUTF8
	}
	if _, depth := valueEnd(text); depth > MaxDepth {
		return errTooDeep
	}
	if data := []byte(text); !json.Valid(data) {
		return fmt.Errorf("not valid JSON: %w", json.Unmarshal(data, new(json.RawMessage)))
	}
	return checkKeys(text)
}

func checkKeys(text string) error {
	if text[0] != '{' && text[0] != '[' {
		return nil
	}
	keys := make([]string, 0, 32)
	for key, value := range members(text) {
		if err := checkKeys(value); err != nil {
			return err
		}
		if text[0] == '{' {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	for i := 1; i < len(keys); i++ {
		if keys[i] == keys[i-1] {
			return fmt.Errorf("the key %s is repeated", quote(keys[i]))
		}
	}
	return nil
}

// nesting follows strings and brackets, a byte at a time.
type nesting struct {
	depth             int
	inString, escaped bool
}

// ends reports whether b lies just past the value.
func (n *nesting) ends(b byte) bool {
	switch {
	case n.escaped:
		n.escaped = false
	case n.inString:
		n.escaped, n.inString = b == '\\', b != '"'
	case b == '"':
		n.inString = true
	case b == '{' || b == '[':
		n.depth++
	case n.depth == 0:
		return b == '}' || b == ']' || b == ',' || b == ':' || b <= ' '
	case b == '}' || b == ']':
		n.depth--
	}
	return false
}

// valueEnd gives the length and the depth of the value that starts text.
func valueEnd(text string) (end, depth int) {
	var n nesting
	for end < len(text) && !n.ends(text[end]) {
		end, depth = end+1, max(depth, n.depth)
	}
	return end, depth
}

// members gives an object's keys and values, or an array's values with no keys.
func members(text string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		rest := text[1:]
		next := func() string {
			for rest[0] <= ' ' || rest[0] == ',' || rest[0] == ':' {
				rest = rest[1:]
			}
			end, _ := valueEnd(rest)
			value := rest[:end]
			rest = rest[end:]
			return value
		}
		for value := next(); value != ""; value = next() {
			key := ""
			if text[0] == '{' {
				key, value = plain(value), next()
			}
			if !yield(key, value) {
				return
			}
		}
	}
}

// plain is a string's content, nothing for null, and any other value as written.
func plain(value string) string {
	switch {
	case value == "null":
		return ""
	case len(value) < 2 || value[0] != '"':
		return value
	case !strings.Contains(value, `\`):
		return value[1 : len(value)-1]
	}
	var text string
	_ = json.Unmarshal([]byte(value), &text) // Checked before.
	return text
}
