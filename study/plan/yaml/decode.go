// Package yaml reads and writes the files of plans and batteries, with messages that speak of the file.
package yaml

import (
	"bytes"
	"errors"
	"io"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"memaudit/study/input"
	"memaudit/study/refuse"
)

const maxDepth = 64

// Node is a value as the file has it.
type Node = yaml.Node

// Scalar is the kind of a node that is one word or text.
const Scalar = yaml.ScalarNode

var strayMark = regexp.MustCompile("(?m)^```|^[ -]*(?:\\w+:)?\u00a0")

// Decode reads one document strictly. It checks the shape itself first,
// since the library's messages speak of Go types and not of the file.
func Decode[T any](name string, data []byte, rules Rules, into *T) error {
	if err := CheckEntries(name, data); err != nil {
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
		return refuse.Because("%s is empty", name).Of(refuse.BadInput).Hint("start from `memaudit plan template`")
	} else if err != nil {
		return invalidYAML(name, err)
	}
	if err := decoder.Decode(&second); err == nil && second.Content[0].Tag != "!!null" {
		return refuse.Because("%s, line %d: a second YAML document begins", name, second.Line).
			Of(refuse.BadInput).Hint("keep one document in the file")
	} else if err != nil && !errors.Is(err, io.EOF) {
		return invalidYAML(name, err)
	}
	budget := MaxFileSize
	if err := checkExpansion(name, &root, 0, &budget); err != nil {
		return err
	}
	shape := shapeCheck{Rules: rules, file: name}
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
		Of(refuse.BadInput).Hint("indent with spaces, and put text that holds a colon or # in double quotes")
}

func tooDeep(name string) error {
	return refuse.Because("%s nests deeper than the limit of %d levels", name, maxDepth).
		Of(refuse.TooLarge).Hint("flatten it, and remove any alias that refers to itself")
}

func checkExpansion(name string, node *yaml.Node, depth int, budget *int) error {
	if depth > maxDepth {
		return tooDeep(name)
	}
	*budget -= 1 + len(node.Value)
	if *budget < 0 {
		return refuse.Because("%s: its YAML aliases expand past the limit of %s", name, input.Limit(MaxFileSize)).
			Of(refuse.TooLarge).Hint("write the repeated parts out, or remove the aliases")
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

// LineOf finds a key by its path of keys and positions in lists. Where the path ends early, it gives the last line that it reached.
func LineOf(data []byte, path ...string) (line int) {
	var root yaml.Node
	if yaml.Unmarshal(data, &root) != nil || len(root.Content) == 0 {
		return 1
	}
	node, line := root.Content[0], root.Line
	for _, step := range path {
		within := node
		for i, child := range within.Content {
			switch {
			case within.Kind == yaml.SequenceNode && step == strconv.Itoa(i):
				node, line = child, child.Line
			case within.Kind == yaml.MappingNode && i%2 == 0 && step == child.Value:
				node, line = within.Content[i+1], child.Line
			}
		}
	}
	return line
}
