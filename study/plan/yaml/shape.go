package yaml

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"memaudit/study/refuse"
)

// Rules are what the Go types cannot say of a file.
type Rules struct {
	// Limits go by the mapping and key that they apply to.
	Limits map[reflect.Type]map[string]*Limit
	// Shorthands are the mappings and lists that a file may also give as one word.
	Shorthands []reflect.Type
}

// Limit is what one key allows.
type Limit struct {
	Allows  func(value string) bool
	Allowed string
}

// Complaint is for a value that the limit does not allow.
func (l Limit) Complaint(key, value string) string {
	return fmt.Sprintf("%s must be %s, not %q", key, l.Allowed, value)
}

type shapeCheck struct {
	Rules
	file     string
	problems refuse.Problems
}

func (s *shapeCheck) fault(node *yaml.Node, format string, args ...any) {
	s.problems.Add("%s, line %d: "+format, append([]any{s.file, node.Line}, args...)...)
}

func (s *shapeCheck) check(node *yaml.Node, want reflect.Type, key string) {
	for node.Alias != nil {
		node = node.Alias
	}
	if want.Kind() == reflect.Pointer {
		want = want.Elem()
	}
	if node.Tag == "!!null" || node.Kind == yaml.ScalarNode && slices.Contains(s.Shorthands, want) {
		return
	}
	switch want.Kind() {
	case reflect.Struct:
		s.checkMapping(node, want, key)
	case reflect.Slice:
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
		limit := s.Limits[want][name]
		switch {
		case pair[0].Tag == "!!merge" && value.Kind == yaml.SequenceNode:
			s.check(value, reflect.SliceOf(want), key)
		case pair[0].Tag == "!!merge":
			s.check(value, want, key)
		case !ok:
			s.fault(pair[0], "unknown key %q in %s; the keys are %s", name, key, known())
		case seen[name]:
			s.fault(pair[0], "%s is given twice", name)
		case limit != nil && value.Kind == yaml.ScalarNode && value.Tag != "!!null" && !limit.Allows(value.Value):
			s.fault(value, "%s", limit.Complaint(name, value.Value))
		case limit != nil && (value.Kind == yaml.SequenceNode || value.Kind == yaml.MappingNode):
			s.fault(value, "%s must be %s", name, limit.Allowed)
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
