package main

import (
	"regexp"
	"strings"
	"testing"
)

var shellWord = regexp.MustCompile(`'[^']*'|\S+`)

func TestEveryCommandHasAnExampleThatParses(t *testing.T) {
	t.Parallel()
	for _, command := range newParser(new(cli)).Model.Leaves(true) {
		example, _, _ := strings.Cut(command.Tag.Get("example"), " > ")
		parsed, err := newParser(new(cli)).Parse(shellWord.FindAllString(example, -1))
		if err != nil || parsed.Selected().Path() != command.Path() {
			t.Errorf("%s: the example %q does not run it: %v", command.Path(), example, err)
		}
	}
}

func TestTheReferenceNamesEveryCommandAndFlag(t *testing.T) {
	t.Parallel()
	reference := readFile(t, "..", "..", "docs", "reference", "commands.md")
	for _, command := range newParser(new(cli)).Model.Leaves(true) {
		// A path ends with any aliases, in parentheses.
		name, _, _ := strings.Cut(command.Path(), " (")
		if !strings.Contains(reference, "`"+name) {
			t.Errorf("docs/reference/commands.md lacks the command %s", command.Path())
		}
		for _, flags := range command.AllFlags(true) {
			for _, flag := range flags {
				if !strings.Contains(reference, "--"+flag.Name) {
					t.Errorf("docs/reference/commands.md lacks --%s of %s", flag.Name, command.Path())
				}
			}
		}
	}
}
