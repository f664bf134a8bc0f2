package table

import (
	"math"
	"strconv"
	"testing"
	"time"
	"unicode/utf8"

	"memaudit/study/refuse"
)

func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		cleanCSV, first + "\n" + second, "[" + first + "]", `{"a":[` + first + "]}", "sep=;\rtask_id;at\r\"a\r\"\"\";1/2/26", "{,\n,",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		got, _, err := show(save(t, content), Options{})
		if _, refused := refuse.As(err); err != nil && !refused || !utf8.ValidString(got) {
			t.Errorf("got %q, %v", got, err)
		}
	})
}

func FuzzParseTime(f *testing.F) {
	for _, seed := range []string{
		"2026-03-04T06:00:00+01:00", "Wed, 4 Mar 2026 06:00:00 GMT", "4.3.26, 6:00", "20260304T060000Z", "3/14/2026 6 p.m.",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if at, _, err := ParseTime(text, ""); err == nil {
			again, zoned, err := ParseTime(at.UTC().Format(time.RFC3339Nano), "")
			if at.Year() > 0 && at.Year() < 9999 && (err != nil || !zoned || !again.Equal(at)) {
				t.Errorf("%v became %v, %v", at, again, err)
			}
		}
	})
}

func FuzzParseNumber(f *testing.F) {
	for _, seed := range []string{"0,25", "7 %", "1.234,5", "1e400", "\u22121"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		value, _ := parseNumber(text, false)
		if again, err := parseNumber(strconv.FormatFloat(value, 'g', -1, 64), false); err != nil || again != value || math.IsInf(value, 0) {
			t.Errorf("%v became %v, %v", value, again, err)
		}
	})
}
