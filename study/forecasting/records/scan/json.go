package scan

import (
	"encoding/json"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// These functions read JSON from s at i, and return the position after what they
// read. They return notOrdinary for a fault or a rarity, and pass it on if given it.
const notOrdinary = -1

// deepestOrdinary is well short of the limit on nesting, which the table reader enforces.
const deepestOrdinary = 16

// mostKeys bounds the search for a repeated key in one object, which is quadratic.
const mostKeys = 200

func skipSpace(s string, i int) int {
	for uint(i) < uint(len(s)) && (s[i] == ' ' || s[i] == '\t') {
		i++
	}
	return i
}

func at(s string, i int, c byte) bool { return uint(i) < uint(len(s)) && s[i] == c }

// expect reads one mark of punctuation and the space around it.
func expect(s string, i int, c byte) int {
	i = skipSpace(s, i)
	if !at(s, i, c) {
		return notOrdinary
	}
	return skipSpace(s, i+1)
}

// enter reads an opening bracket, and says whether members follow.
func enter(s string, i int, opening, closing byte) (next int, more bool) {
	i = expect(s, i, opening)
	if at(s, i, closing) {
		return i + 1, false
	}
	return i, i != notOrdinary
}

// advance reads what follows a member, and says whether there is another.
func advance(s string, i int, closing byte) (next int, more bool) {
	i = skipSpace(s, i)
	switch {
	case at(s, i, ','):
		return skipSpace(s, i+1), true
	case at(s, i, closing):
		return i + 1, false
	}
	return notOrdinary, false
}

// special finds the next quote, backslash or control character, eight bytes at a time.
func special(s string, i int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for ; i+8 <= len(s); i += 8 {
		b := s[i : i+8]
		w := uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
			uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
		if found := ((w ^ ones*'"' - ones) | (w ^ ones*'\\' - ones) | (w - ones*' ')) &^ w & highs; found != 0 {
			return i + bits.TrailingZeros64(found)/8
		}
	}
	for i < len(s) && s[i] != '"' && s[i] != '\\' && s[i] >= ' ' {
		i++
	}
	return i
}

func skipString(s string, i int) (next int, escaped bool) {
	if !at(s, i, '"') {
		return notOrdinary, false
	}
	for i++; ; escaped = true {
		i = special(s, i)
		switch {
		case at(s, i, '"'):
			return i + 1, escaped
		case !at(s, i, '\\') || i+1 == len(s):
			return notOrdinary, false
		case strings.IndexByte(`"\/bfnrt`, s[i+1]) >= 0:
			i += 2
		case s[i+1] == 'u' && i+6 <= len(s) && strings.Trim(s[i+2:i+6], "0123456789abcdefABCDEF") == "":
			i += 6
		default:
			return notOrdinary, false
		}
	}
}

func readString(s string, i int) (text string, next int) {
	if !at(s, i, '"') {
		return "", notOrdinary
	}
	if end := special(s, i+1); at(s, end, '"') {
		return s[i+1 : end], end + 1
	}
	return readEscaped(s, i)
}

func readEscaped(s string, i int) (string, int) {
	var text string
	next, _ := skipString(s, i)
	if next == notOrdinary || json.Unmarshal([]byte(s[i:next]), &text) != nil {
		return "", notOrdinary
	}
	return text, next
}

// digits reads at least one digit, and appends them to a number that may overflow.
func digits(s string, i int, number uint64) (uint64, int) {
	start := i
	for ; uint(i) < uint(len(s)) && s[i]-'0' <= 9; i++ {
		number = number*10 + uint64(s[i]-'0')
	}
	if i == start {
		return 0, notOrdinary
	}
	return number, i
}

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17}

func readNumber(s string, start int) (value float64, next int) {
	first := start
	if at(s, first, '-') {
		first++
	}
	mantissa, i := digits(s, first, 0)
	if i == notOrdinary || s[first] == '0' && i > first+1 {
		return 0, notOrdinary
	}
	simple, decimals := i == start+1, 0
	if at(s, i, '.') {
		point := i
		mantissa, i = digits(s, i+1, mantissa)
		decimals = i - point - 1
	}
	if at(s, i, 'e') || at(s, i, 'E') {
		i++
		if at(s, i, '+') || at(s, i, '-') {
			i++
		}
		_, i = digits(s, i, 0)
		simple = false
	}
	if i == notOrdinary {
		return 0, notOrdinary
	}
	// The quotient of two exact floats is correctly rounded, as ParseFloat's result is.
	if simple && decimals < len(powersOfTen) && mantissa < 1<<53 {
		return float64(mantissa) / powersOfTen[decimals], i
	}
	value, err := strconv.ParseFloat(s[start:i], 64)
	if err != nil {
		return 0, notOrdinary
	}
	return value, i
}

func skipWord(s string, i int, word string) int {
	if i == notOrdinary || !strings.HasPrefix(s[i:], word) {
		return notOrdinary
	}
	return i + len(word)
}

func skipValue(s string, i, depth int) int {
	if uint(i) >= uint(len(s)) || depth > deepestOrdinary {
		return notOrdinary
	}
	var more bool
	switch s[i] {
	case '"':
		i, _ = skipString(s, i)
	case '{':
		keys := make([]string, 0, 16)
		for i, more = enter(s, i, '{', '}'); more; i, more = advance(s, i, '}') {
			var key string
			key, i = readString(s, i)
			if len(keys) > mostKeys || slices.Contains(keys, key) {
				return notOrdinary
			}
			keys = append(keys, key)
			i = skipValue(s, expect(s, i, ':'), depth+1)
		}
	case '[':
		for i, more = enter(s, i, '[', ']'); more; i, more = advance(s, i, ']') {
			i = skipValue(s, i, depth+1)
		}
	case 't':
		i = skipWord(s, i, "true")
	case 'f':
		i = skipWord(s, i, "false")
	case 'n':
		i = skipWord(s, i, "null")
	default:
		_, i = readNumber(s, i)
	}
	return i
}
