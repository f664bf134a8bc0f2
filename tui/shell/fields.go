package shell

import (
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"charm.land/huh/v2"

	"memaudit/study/endpoint"
	"memaudit/study/plan"
	"memaudit/study/text/safetext"
	"memaudit/study/text/span"
	"memaudit/tui/widget"
)

// Field is a line of text; its description may hold outside text.
func Field(title, description string, value *string) *huh.Input {
	return huh.NewInput().Title(title).Description(safetext.Line(description)).Value(value)
}

// Needed is a field that may not stay empty.
func Needed(title, description string, value *string) *huh.Input {
	return Field(title, description, value).Validate(Required)
}

func Required(text string) error {
	if strings.TrimSpace(text) == "" {
		return errors.New("this cannot be empty")
	}
	return nil
}

// JoinCommand is what ProgramCommand reads back.
func JoinCommand(argv []string) string {
	var typed strings.Builder
	words := csv.NewWriter(&typed)
	words.Comma = ' '
	_ = words.WriteAll([][]string{argv}) // A Builder takes every write.
	return strings.TrimSpace(typed.String())
}

// ProgramCommand parts a command at spaces outside double quotes. No shell sees it.
// It also takes one program's path as it is typed or dropped, spaces and all.
func ProgramCommand(typed string) ([]string, error) {
	if _, err := os.Stat(widget.CleanPath(typed)); err == nil && strings.ContainsRune(typed, filepath.Separator) {
		return []string{widget.CleanPath(typed)}, nil
	}
	words := csv.NewReader(strings.NewReader(strings.TrimSpace(typed)))
	words.Comma, words.TrimLeadingSpace = ' ', true
	argv, err := words.Read()
	if err != nil {
		return nil, errors.New("write a program and its arguments, with double quotes around any that hold a space")
	}
	return argv, nil
}

// ValidCommand checks a command that will run in folder. An empty one is the console's own.
func ValidCommand(folder, typed string) error {
	argv, err := ProgramCommand(typed)
	if err != nil {
		return err
	}
	if _, err := endpoint.Locate(folder, argv[0]); err == nil {
		return nil
	}
	if folder != "" && !filepath.IsAbs(argv[0]) {
		return fmt.Errorf("%s cannot be run from the study's folder: check its path, and that it is executable", argv[0])
	}
	return fmt.Errorf("%s cannot be run: check its path, and that it is executable", argv[0])
}

// OptionalNumber is nil for an empty text.
func OptionalNumber(text string) (*float64, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return nil, nil
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || !(number >= 0) || math.IsInf(number, 0) {
		return nil, errors.New("write a number from 0 up, or nothing")
	}
	return &number, nil
}

// Parses makes a field's check out of the function that will read it.
func Parses[T any](parse func(string) (T, error)) func(string) error {
	return func(text string) error {
		_, err := parse(text)
		return err
	}
}

func SplitList(text, separator string) (items []string) {
	for item := range strings.SplitSeq(text, separator) {
		item = strings.TrimSpace(item)
		if item != "" {
			items = append(items, item)
		}
	}
	return items
}

func ValidZone(name string) error {
	if _, ok := plan.LoadZone(strings.TrimSpace(name)); !ok {
		return errors.New("write a zone such as Europe/Berlin, America/New_York or UTC")
	}
	return nil
}

func WholeNumber(text string) error {
	if n, err := strconv.Atoi(strings.TrimSpace(text)); err != nil || n < 1 {
		return errors.New("write a whole number above zero")
	}
	return nil
}

func ValidSpan(text string) error {
	if _, ok := span.Parse(text); !ok {
		return errors.New("write a span such as 7d, 36h or 90m")
	}
	return nil
}

const PathKey = "path"

// PathField is for the name of a file or folder, which Tab completes.
func PathField(title, description string, value *string) *huh.Input {
	return Needed(title, description, value).Key(PathKey)
}

func ValidAddress(typed string) error {
	if !endpoint.IsWebAddress(strings.TrimSpace(typed)) {
		return errors.New("write the address with http:// or https://, and without a password")
	}
	return nil
}
