package tui

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"unicode/utf8"

	"charm.land/huh/v2"

	"memaudit/study/plan"
	"memaudit/study/text/safetext"
)

// field is a line of text; its description may hold outside text.
func field(title, description string, value *string) *huh.Input {
	return huh.NewInput().Title(title).Description(safetext.Line(description)).Value(value)
}

func required(text string) error {
	if strings.TrimSpace(text) == "" {
		return errors.New("this cannot be empty")
	}
	return nil
}

// cleanPath undoes the quoting that terminals add to a dropped file, and expands ~.
func cleanPath(typed string) string {
	typed = strings.TrimSpace(typed)
	if _, err := os.Lstat(typed); err == nil {
		return typed
	}
	path := strings.Trim(typed, `'"`)
	if filepath.Separator == '/' {
		path = strings.NewReplacer(`\ `, " ", `\(`, "(", `\)`, ")", `\'`, "'").Replace(path)
	}
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return path
}

// splitCommand parts a command at spaces outside double quotes. No shell sees it.
func splitCommand(typed string) ([]string, error) {
	words := csv.NewReader(strings.NewReader(strings.TrimSpace(typed)))
	words.Comma, words.TrimLeadingSpace = ' ', true
	argv, err := words.Read()
	if err != nil {
		return nil, errors.New("write a program and its arguments, with double quotes around any that hold a space")
	}
	return argv, nil
}

// joinCommand is what splitCommand reads back.
func joinCommand(argv []string) string {
	var typed strings.Builder
	words := csv.NewWriter(&typed)
	words.Comma = ' '
	_ = words.WriteAll([][]string{argv}) // A Builder takes every write.
	return strings.TrimSpace(typed.String())
}

// programCommand also takes one program's path as it is typed or dropped, spaces and all.
func programCommand(typed string) ([]string, error) {
	if _, err := os.Stat(cleanPath(typed)); err == nil && strings.ContainsRune(typed, filepath.Separator) {
		return []string{cleanPath(typed)}, nil
	}
	argv, err := splitCommand(typed)
	// The console may have been started by its path, as `make demo` does.
	if _, notOnPath := exec.LookPath("memaudit"); err == nil && argv[0] == "memaudit" && notOnPath != nil {
		argv[0], err = os.Executable()
	}
	return argv, err
}

func validCommand(typed string) error {
	argv, err := programCommand(typed)
	if err != nil {
		return err
	}
	if _, err := exec.LookPath(argv[0]); err != nil {
		return fmt.Errorf("%s cannot be run: check its path, and that it is executable", argv[0])
	}
	return nil
}

// optionalNumber is nil for an empty text.
func optionalNumber(text string) (*float64, error) {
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

func validNumber(text string) error {
	_, err := optionalNumber(text)
	return err
}

func splitList(text, separator string) (items []string) {
	for item := range strings.SplitSeq(text, separator) {
		item = strings.TrimSpace(item)
		if item != "" {
			items = append(items, item)
		}
	}
	return items
}

func validZone(name string) error {
	if _, ok := plan.LoadZone(strings.TrimSpace(name)); !ok {
		return errors.New("write a zone such as Europe/Berlin, America/New_York or UTC")
	}
	return nil
}

func wholeNumber(text string) error {
	if n, err := strconv.Atoi(strings.TrimSpace(text)); err != nil || n < 1 {
		return errors.New("write a whole number above zero")
	}
	return nil
}

func validSpan(text string) error {
	if _, ok := plan.ParseDuration(text); !ok {
		return errors.New("write a span such as 7d, 36h or 90m")
	}
	return nil
}

// choice picks one of some names, which may be outside text.
func choice(title string, names []string, value *string) *huh.Select[string] {
	options := make([]huh.Option[string], len(names))
	for i, name := range names {
		options[i] = huh.NewOption(safetext.Line(name), name)
	}
	return huh.NewSelect[string]().Title(title).Options(options...).Value(value).Height(min(len(names), 6) + 1)
}

const pathKey = "path"

// pathField is for the name of a file or folder, which Tab completes.
func pathField(title, description string, value *string) *huh.Input {
	return field(title, description, value).Key(pathKey).Validate(required)
}

// completion is what all the names that start like the typed path go on with.
func completion(typed string) string {
	folder, start := filepath.Split(cleanPath(typed))
	entries, _ := os.ReadDir(cmp.Or(folder, "."))
	var rests []string
	for _, entry := range entries {
		if rest, ok := strings.CutPrefix(entry.Name(), start); ok && typed != "" {
			if entry.IsDir() && rest != "" {
				rest += string(filepath.Separator)
			}
			rests = append(rests, rest)
		}
	}
	if len(rests) == 0 {
		return ""
	}
	// The names are sorted, so the first and the last have the least in common.
	common, last := rests[0], rests[len(rests)-1]
	for !strings.HasPrefix(last, common) || !utf8.ValidString(common) {
		common = common[:len(common)-1]
	}
	return common
}
