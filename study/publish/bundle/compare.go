package bundle

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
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

// differences compares a file with its recomputed self. Without wording, only
// the figures of the JSON report count.
func differences(name string, published, recomputed []byte, wording bool) []difference {
	var found []difference
	switch {
	case name == reportFile:
		found = jsonDifferences("$", published, recomputed, wording)
	case isWorkbook(name) && render.SameWorkbook(published, recomputed):
	case isWorkbook(name):
		first, errFirst := render.WorkbookLines(published)
		second, _ := render.WorkbookLines(recomputed)
		if errFirst != nil {
			return []difference{{"as a whole", "something that is no workbook", "one"}}
		}
		found = lineDifferences(first, second)
	case path.Ext(name) == ".csv":
		found = cellDifferences(published, recomputed)
	}
	if found == nil && name != reportFile && !isWorkbook(name) {
		found = lineDifferences(strings.Split(string(published), "\n"), strings.Split(string(recomputed), "\n"))
	}
	return found[:min(len(found), mostDifferences)]
}

// isWorkbook marks the one file whose container differs from one writing to the next.
func isWorkbook(name string) bool { return path.Ext(name) == ".xlsx" }

// cellDifferences names each changed value by its row and column, as far as the
// two tables have the same shape.
func cellDifferences(published, recomputed []byte) (found []difference) {
	theirs, ours := csv.NewReader(bytes.NewReader(published)), csv.NewReader(bytes.NewReader(recomputed))
	var header []string
	for len(found) < mostDifferences {
		said, errSaid := theirs.Read()
		given, errGiven := ours.Read()
		if errSaid != nil || errGiven != nil || len(said) != len(given) || said[0] != given[0] {
			break
		}
		if header == nil {
			header = given
		}
		for i := range given {
			if line, _ := theirs.FieldPos(i); !sameText(said[i], given[i]) {
				a, b := excerpts(said[i], given[i])
				found = append(found, difference{fmt.Sprintf("line %d (%s), %s", line, given[0], header[i]), a, b})
			}
		}
	}
	return found
}

func lineDifferences(published, recomputed []string) (found []difference) {
	line := func(lines []string, i int) string {
		if i < len(lines) {
			return lines[i]
		}
		return "(nothing)"
	}
	for i := 0; i < max(len(published), len(recomputed)) && len(found) < mostDifferences; i++ {
		if a, b := line(published, i), line(recomputed, i); !sameText(a, b) {
			a, b = excerpts(a, b)
			found = append(found, difference{fmt.Sprintf("line %d", i+1), a, b})
			if len(published) != len(recomputed) {
				break
			}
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

var fraction = regexp.MustCompile(`-?\d+\.\d{9,}(?:e[-+]?\d+)?`)

// sameText allows for the last digits of a long fraction, which differ between processors.
func sameText(a, b string) bool {
	return a == b || fraction.ReplaceAllString(a, "#") == fraction.ReplaceAllString(b, "#") &&
		slices.EqualFunc(fraction.FindAllString(a, -1), fraction.FindAllString(b, -1), sameNumber)
}

func sameNumber(a, b string) bool {
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(b, 64)
	return errX == nil && errY == nil && math.Abs(x-y) <= 1e-9*max(1, math.Abs(x))
}

func jsonDifferences(place string, published, recomputed json.RawMessage, wording bool) (found []difference) {
	if bytes.Equal(published, recomputed) {
		return nil
	}
	var objects [2]map[string]json.RawMessage
	var lists [2][]json.RawMessage
	var texts [2]*string
	both := func(a, b any) bool {
		return json.Unmarshal(published, a) == nil && json.Unmarshal(recomputed, b) == nil
	}
	switch {
	case both(&objects[0], &objects[1]) && objects[0] != nil && objects[1] != nil:
		keys := maps.Clone(objects[0])
		if wording {
			maps.Copy(keys, objects[1])
		}
		for _, key := range slices.Sorted(maps.Keys(keys)) {
			if wording || key != "limitations" && key != "checks" {
				found = append(found, jsonDifferences(place+"."+key, objects[0][key], objects[1][key], wording)...)
			}
		}
	case both(&lists[0], &lists[1]) && len(lists[0]) == len(lists[1]):
		for i := range lists[0] {
			found = append(found, jsonDifferences(fmt.Sprintf("%s[%d]", place, i), lists[0][i], lists[1][i], wording)...)
		}
	case both(&texts[0], &texts[1]) && texts[0] != nil && texts[1] != nil &&
		(*texts[0] == *texts[1] || !wording && strings.Contains(*texts[0], " ")):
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
