package bundle

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"memaudit/study/publish/render"
)

// difference is a place where a published file is not what its rows give.
type difference struct{ place, published, recomputed string }

// mostDifferences keeps one shifted line from burying the other findings.
const mostDifferences = 20

// differences compares a file with its recomputed self, and its numbers as numbers.
func differences(name string, published, recomputed io.Reader) []difference {
	if name != reportFile && !isWorkbook(name) {
		return lineDifferences(name, published, recomputed)
	}
	// Ours first, since making a workbook is when the check holds most in memory.
	ours, _ := io.ReadAll(recomputed)
	theirs, errTheirs := io.ReadAll(io.LimitReader(published, 16*longestLine))
	switch {
	case name == reportFile:
		return jsonDifferences("$", theirs, ours)
	case errTheirs == nil && render.SameWorkbook(theirs, ours):
		return nil
	}
	theirLines, err := render.WorkbookLines(theirs)
	if err != nil {
		return []difference{{"as a whole", "something that is no workbook", "one"}}
	}
	ourLines, _ := render.WorkbookLines(ours)
	return lineDifferences(name, strings.NewReader(strings.Join(theirLines, "\n")), strings.NewReader(strings.Join(ourLines, "\n")))
}

// isWorkbook marks the one file whose container differs from one writing to the next.
func isWorkbook(name string) bool { return path.Ext(name) == ".xlsx" }

func lineDifferences(name string, published, recomputed io.Reader) (found []difference) {
	theirs, ours := bufio.NewReader(published), bufio.NewReader(recomputed)
	var header string
	for number := 1; len(found) < mostDifferences; number++ {
		said, _ := theirs.ReadString('\n') // What cannot be read is missing.
		given, _ := ours.ReadString('\n')
		header = cmp.Or(header, given)
		if said == "" && given == "" {
			break
		}
		if sameText(said, given) {
			continue
		}
		if cells := cellDifferences(number, header, said, given); path.Ext(name) == ".csv" && cells != nil {
			found = append(found, cells...)
			continue
		}
		// The lines after it may only be shifted.
		a, b := excerpts(cmp.Or(said, "(nothing)"), cmp.Or(given, "(nothing)"))
		return append(found, difference{fmt.Sprintf("line %d", number), a, b})
	}
	return found
}

// cellDifferences names each changed value by its row and column, if two lines are the same row of a table.
func cellDifferences(number int, header, published, recomputed string) (found []difference) {
	cells := func(line string) []string {
		values, _ := csv.NewReader(strings.NewReader(line)).Read()
		return values
	}
	columns, said, given := cells(header), cells(published), cells(recomputed)
	if len(given) == 0 || len(said) != len(given) || len(given) != len(columns) || said[0] != given[0] {
		return nil
	}
	for i := range given {
		if !sameText(said[i], given[i]) {
			a, b := excerpts(said[i], given[i])
			found = append(found, difference{fmt.Sprintf("line %d (%s), %s", number, given[0], columns[i]), a, b})
		}
	}
	return found
}

// excerpts cuts two lines down to where they part.
func excerpts(a, b string) (string, string) {
	const context = 30
	from := 0
	for from < min(len(a), len(b)) && a[from] == b[from] {
		from++
	}
	cut := func(text string) string {
		return strconv.Quote(strings.ToValidUTF8(text[max(from-context, 0):min(from+context, len(text))], ""))
	}
	return cut(a), cut(b)
}

var number = regexp.MustCompile(`-?\d+(?:\.\d+)?(?:e[-+]\d+)?`)

// sameText allows for the last digits of a fraction, which differ between processors: 0.3 may be 0.30000000000000004, and 0 may be 1e-17.
func sameText(a, b string) bool {
	return a == b || number.ReplaceAllString(a, "#") == number.ReplaceAllString(b, "#") &&
		slices.EqualFunc(number.FindAllString(a, -1), number.FindAllString(b, -1), sameFigure)
}

// sameFigure holds runs of digits, as in a hash or an id, to the letter.
func sameFigure(a, b string) bool {
	const longFraction = 9
	computed := func(text string) bool {
		_, decimals, _ := strings.Cut(text, ".")
		return len(decimals) >= longFraction || strings.Contains(text, "e-")
	}
	zero := func(text string) bool { return strings.TrimPrefix(text, "-") == "0" }
	return a == b || zero(a) && zero(b) || (computed(a) || computed(b)) && sameNumber(a, b)
}

func sameNumber(a, b string) bool {
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(b, 64)
	return errX == nil && errY == nil && math.Abs(x-y) <= 1e-9*max(1, math.Abs(x))
}

func jsonDifferences(place string, published, recomputed json.RawMessage) (found []difference) {
	if bytes.Equal(published, recomputed) {
		return nil
	}
	var objects [2]object
	var lists [2][]json.RawMessage
	var texts [2]*string
	both := func(a, b any) bool {
		return json.Unmarshal(published, a) == nil && json.Unmarshal(recomputed, b) == nil
	}
	switch {
	case both(&objects[0], &objects[1]) && objects[0] != nil && objects[1] != nil:
		keys := maps.Clone(objects[0])
		maps.Copy(keys, objects[1])
		for _, key := range slices.Sorted(maps.Keys(keys)) {
			found = append(found, jsonDifferences(place+"."+key, objects[0][key], objects[1][key])...)
		}
	case both(&lists[0], &lists[1]) && len(lists[0]) == len(lists[1]):
		for i := range lists[0] {
			found = append(found, jsonDifferences(fmt.Sprintf("%s[%d]", place, i), lists[0][i], lists[1][i])...)
		}
	case both(&texts[0], &texts[1]) && texts[0] != nil && texts[1] != nil && *texts[0] == *texts[1]:
	case !sameNumber(string(published), string(recomputed)):
		found = []difference{{place, brief(published), brief(recomputed)}}
	}
	return found
}

func brief(value json.RawMessage) string {
	text := []rune(strings.Join(strings.Fields(string(value)), " "))
	if len(text) == 0 {
		return "nothing"
	}
	return string(text[:min(len(text), 80)])
}
