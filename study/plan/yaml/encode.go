package yaml

import (
	"bytes"
	"errors"
	"reflect"

	"go.yaml.in/yaml/v3"
)

// Encode writes what Decode reads back. The library garbles a block of
// lines that starts with white space, but quotes the same text properly inside
// braces; so that form is the measure, and the fallback.
func Encode[T any](value T) ([]byte, error) {
	var braced yaml.Node
	err := braced.Encode(struct {
		Value T `yaml:"value,flow"`
	}{value})
	if err != nil {
		return nil, err
	}
	quoted := braced.Content[1]
	var want, got T
	plain, err := write(value)
	if err == nil && quoted.Decode(&want) == nil && yaml.Unmarshal(plain, &got) == nil && reflect.DeepEqual(got, want) {
		return plain, nil
	}
	unbrace(quoted)
	return write(quoted)
}

func unbrace(node *yaml.Node) {
	node.Style &^= yaml.FlowStyle
	for _, child := range node.Content {
		unbrace(child)
	}
}

func write[T any](value T) ([]byte, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(value), encoder.Close()); err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}
