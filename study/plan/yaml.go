package plan

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"memaudit/study/input"
	"memaudit/study/refuse"
)

const maxDepth = 64

var strayMark = regexp.MustCompile("(?m)^```|^[ -]*(?:\\w+:)?\u00a0")

// decodeYAML reads one document strictly. It checks the shape itself first,
// since the library's messages speak of Go types and not of the file.
func decodeYAML[T any](name string, data []byte, into *T) error {
	if err := checkEntries(name, data); err != nil {
		return err
	}
	if at := strayMark.FindSubmatchIndex(data); at != nil {
		return refuse.Because("%s, line %d: a code fence or a no-break space is no part of YAML", name,
			1+bytes.Count(data[:at[1]], []byte("\n"))).
			Hint("it probably came with a copy from a web page; remove the fence, or type an ordinary space")
	}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	var root, second yaml.Node
	if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
		return refuse.Because("%s is empty", name).Hint("start from `memaudit plan template`")
	} else if err != nil {
		return invalidYAML(name, err)
	}
	if err := decoder.Decode(&second); err == nil && second.Content[0].Tag != "!!null" {
		return refuse.Because("%s, line %d: a second YAML document begins", name, second.Line).Hint("keep one document in the file")
	} else if err != nil && !errors.Is(err, io.EOF) {
		return invalidYAML(name, err)
	}
	budget := MaxFileSize
	if err := checkExpansion(name, &root, 0, &budget); err != nil {
		return err
	}
	shape := shapeCheck{file: name}
	shape.check(root.Content[0], reflect.TypeFor[T](), "the file")
	if err := shape.problems.Refusal(name+" cannot be read", "mend these lines; `memaudit plan template` shows the form"); err != nil {
		return err
	}
	if err := root.Decode(into); err != nil {
		return invalidYAML(name, err)
	}
	return nil
}

func invalidYAML(name string, err error) error {
	message := strings.Join(strings.Fields(strings.TrimPrefix(err.Error(), "yaml: ")), " ")
	if strings.Contains(message, "max depth") {
		return tooDeep(name)
	}
	return refuse.Because("%s is not valid YAML: %s", name, message).
		Hint("indent with spaces, and put text that holds a colon or # in double quotes")
}

func tooDeep(name string) error {
	return refuse.Because("%s nests deeper than the limit of %d levels", name, maxDepth).
		Hint("flatten it, and remove any alias that refers to itself")
}

func checkExpansion(name string, node *yaml.Node, depth int, budget *int) error {
	if depth > maxDepth {
		return tooDeep(name)
	}
	*budget -= 1 + len(node.Value)
	if *budget < 0 {
		return refuse.Because("%s: its YAML aliases expand past the limit of %s", name, input.Limit(MaxFileSize)).
			Hint("write the repeated parts out, or remove the aliases")
	}
	if node.Alias != nil {
		return checkExpansion(name, node.Alias, depth+1, budget)
	}
	for _, child := range node.Content {
		if err := checkExpansion(name, child, depth+1, budget); err != nil {
			return err
		}
	}
	return nil
}

type shapeCheck struct {
	file     string
	problems refuse.Problems
}

func (s *shapeCheck) fault(node *yaml.Node, format string, args ...any) {
	s.problems.Add("%s, line %d: "+format, append([]any{s.file, node.Line}, args...)...)
}

// shorthand is a mapping that a file may also give as one word.
type shorthand interface{ fromWord(string) }

func (s *shapeCheck) check(node *yaml.Node, want reflect.Type, key string) {
	for node.Alias != nil {
		node = node.Alias
	}
	if want.Kind() == reflect.Pointer {
		want = want.Elem()
	}
	if node.Tag == "!!null" {
		return
	}
	switch want.Kind() {
	case reflect.Struct:
		if node.Kind != yaml.ScalarNode || !reflect.PointerTo(want).Implements(reflect.TypeFor[shorthand]()) {
			s.checkMapping(node, want, key)
		}
	case reflect.Slice:
		if node.Kind == yaml.ScalarNode && want == reflect.TypeFor[Withholding]() {
			return
		}
		if node.Kind != yaml.SequenceNode {
			s.fault(node, "%s must be a list, such as [one, two]", key)
			return
		}
		for _, element := range node.Content {
			s.check(element, want.Elem(), "an entry of "+key)
		}
	default:
		s.checkScalar(node, want, key)
	}
}

func (s *shapeCheck) checkScalar(node *yaml.Node, want reflect.Type, key string) {
	if node.Kind != yaml.ScalarNode {
		s.fault(node, "%s must be a single value; put text in double quotes", key)
		return
	}
	if want.Kind() == reflect.String {
		return
	}
	// Quotes around a number or a yes change nothing that the writer meant.
	node.Style, node.Tag, node.Value = 0, "", strings.TrimSpace(node.Value)
	value := reflect.New(want)
	err := node.Decode(value.Interface())
	switch whole := value.Elem().CanInt() || value.Elem().CanUint(); {
	case whole && (err != nil || strings.ContainsAny(strings.TrimSuffix(node.Value, ".0"), ".eE") ||
		len(node.Value) > 1 && node.Value[0] == '0'):
		s.fault(node, "%s must be a plain whole number in range, not %q", key, node.Value)
	case err != nil && want.Kind() == reflect.Bool:
		s.fault(node, "%s must be true or false, not %q", key, node.Value)
	case err != nil || value.Elem().CanFloat() && !(value.Elem().Float() >= 0 && value.Elem().Float() <= math.MaxFloat64):
		s.fault(node, "%s must be a number from 0 up, not %q", key, node.Value)
	}
}

func (s *shapeCheck) checkMapping(node *yaml.Node, want reflect.Type, key string) {
	fields := yamlFields(want)
	known := func() string { return strings.Join(slices.Sorted(maps.Keys(fields)), ", ") }
	if node.Kind != yaml.MappingNode {
		s.fault(node, "%s must hold keys with values (%s)", key, known())
		return
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(node.Content, 2) {
		name, value := pair[0].Value, pair[1]
		fieldType, ok := fields[name]
		limit := limits[want][name]
		switch {
		case pair[0].Tag == "!!merge" && value.Kind == yaml.SequenceNode:
			s.check(value, reflect.SliceOf(want), key)
		case pair[0].Tag == "!!merge":
			s.check(value, want, key)
		case !ok:
			s.fault(pair[0], "unknown key %q in %s; the keys are %s", name, key, known())
		case seen[name]:
			s.fault(pair[0], "%s is given twice", name)
		case limit != nil && value.Kind == yaml.ScalarNode && value.Tag != "!!null" && !limit.allows(value.Value):
			s.fault(value, "%s", limit.complaint(name, value.Value))
		case limit != nil && (value.Kind == yaml.SequenceNode || value.Kind == yaml.MappingNode):
			s.fault(value, "%s must be %s", name, limit.allowed)
		default:
			seen[name] = true
			s.check(value, fieldType, name)
		}
	}
}

func yamlFields(structType reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	for field := range structType.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		if options == "inline" {
			maps.Copy(fields, yamlFields(field.Type))
		} else if name != "" && name != "-" {
			fields[name] = field.Type
		}
	}
	return fields
}

// encodeYAML writes what decodeYAML reads back. The library garbles a block of
// lines that starts with white space, but quotes the same text properly inside
// braces; so that form is the measure, and the fallback.
func encodeYAML[T any](value T) ([]byte, error) {
	var braced yaml.Node
	err := braced.Encode(struct {
		Value T `yaml:"value,flow"`
	}{value})
	if err != nil {
		return nil, err
	}
	quoted := braced.Content[1]
	var want, got T
	plain, err := writeYAML(value)
	if err == nil && quoted.Decode(&want) == nil && yaml.Unmarshal(plain, &got) == nil && reflect.DeepEqual(got, want) {
		return plain, nil
	}
	unbrace(quoted)
	return writeYAML(quoted)
}

func unbrace(node *yaml.Node) {
	node.Style &^= yaml.FlowStyle
	for _, child := range node.Content {
		unbrace(child)
	}
}

func writeYAML[T any](value T) ([]byte, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(value), encoder.Close()); err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}
