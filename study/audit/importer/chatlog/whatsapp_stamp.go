package chatlog

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const (
	waSpaces    = ` \x{a0}\x{2009}\x{202f}\x{200e}\x{200f}\x{61c}\x{feff}\x{202a}-\x{202e}`
	waGap       = `[` + waSpaces + `]*`
	waWords     = `[\pL\pM.,،` + waSpaces + `]*`
	waDateBreak = waGap + `[-/.]` + waGap
	waDate      = `\p{Nd}{1,4}` + waDateBreak + `\p{Nd}{1,2}` + waDateBreak + `\p{Nd}{1,4}`
	waClock     = `\p{Nd}{1,2}[:.]\p{Nd}{2}(?:[:.]\p{Nd}{2})?`
	waInvisible = "\u200e\u200f\u061c\ufeff\u202a\u202b\u202c\u202d\u202e"
)

var (
	waHeader = regexp.MustCompile(`^` + waGap + `(\[?)` + waGap + `((` + waDate + `)([\pL\pM.,،` + waSpaces + `]+)(` + waClock + `)(` +
		waWords + `?))` + waGap + `(\]:?|[-–]|:[ \x{a0}])` + waGap)
	// waStrangeHeader has a date, a time and a speaker, in a form that waHeader does not know.
	waStrangeHeader = regexp.MustCompile(`^` + waGap +
		`(\[?)((?:\pL+\.?,? )?\p{Nd}.{3,30}?\p{Nd} ?[:.h] ?\p{Nd}{2}.{0,20}?)(?: [-–]|\]) (.+)`)
	waNumber = regexp.MustCompile(`\d+`)
)

// dayParts give, for the words of each part of the day, the hour at which its twelve hours start.
var dayParts = map[int][]string{
	0: strings.Fields(`am vorm morgens vormittags fm dop de ap öö sa πμ дп pagi inthemorning damanhã damadrugada delamañana delamadrugada
		上午 凌晨 清晨 早上 午前 오전 새벽 ص صباحًا قظ सुबह पूर्वाह्न`),
	10: strings.Fields(`mittags noon siang 中午 दोपहर`),
	12: strings.Fields(`pm nachm nachmittags abends em odp du ip ös ch μμ пп sore ptg intheafternoon intheevening datarde delatarde
		下午 傍晚 午後 오후 저녁 م مساءً بظ शाम अपराह्न`),
	18: strings.Fields(`nachts atnight malam danoite delanoche 晚上 半夜 午夜 夜里 夜裡 밤 रात`),
}

// clockWords stand beside a time, and say nothing of it.
var clockWords = []string{"", "à", "às", "at", "um", "uhr", "kl", "klo", "h", "г", "alas", "ore"}

// waStamp is the start of a line that may begin a message.
type waStamp struct {
	bracketed            bool
	raw, date, clock     string
	beforeClock, pastEnd string
}

func cutWhatsAppStamp(line string) (stamp waStamp, rest string, ok bool) {
	m := waHeader.FindStringSubmatch(line)
	if m == nil || (m[1] == "[") != strings.HasPrefix(m[7], "]") {
		return waStamp{}, "", false
	}
	stamp = waStamp{bracketed: m[1] == "[", raw: m[2], date: asciiDigits(m[3]), clock: asciiDigits(m[5]), beforeClock: m[4], pastEnd: m[6]}
	return stamp, line[len(m[0]):], true
}

// asciiDigits also drops spaces and direction marks.
func asciiDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) {
			return -1
		}
		if !unicode.IsDigit(r) {
			return r
		}
		zero := r // Unicode keeps each script's ten digits together, in order.
		for unicode.IsDigit(zero - 1) {
			zero--
		}
		return '0' + (r-zero)%10
	}, text)
}

// dayPart gives the stamp's word for the time of day, if it has one.
func (s waStamp) dayPart() (word string) {
	for _, text := range []string{s.beforeClock, s.pastEnd} {
		letters := strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsMark(r) {
				return unicode.ToLower(r)
			}
			return -1
		}, text)
		if !slices.Contains(clockWords, letters) {
			word += letters
		}
	}
	return word
}

// time writes the stamp as table.ParseTime reads it.
func (s waStamp) time() (string, error) {
	word := s.dayPart()
	if word == "" {
		return s.date + " " + s.clock, nil
	}
	end := strings.IndexAny(s.clock, ":.")
	hour, _ := strconv.Atoi(s.clock[:end])
	for start, words := range dayParts {
		if slices.Contains(words, word) && hour <= 12 {
			return fmt.Sprintf("%s %d%s", s.date, (start+(hour+24-start)%12)%24, s.clock[end:]), nil
		}
	}
	return "", fmt.Errorf("the time of day in %q cannot be read", s.raw)
}

// shape is the same for all the stamps that one phone writes.
func (s waStamp) shape() string {
	layout := waNumber.ReplaceAllStringFunc(s.date+" "+s.clock, func(number string) string { return strconv.Itoa(max(len(number), 2)) })
	return fmt.Sprint(layout, strings.ContainsAny(s.beforeClock, ",،"), s.dayPart() == "")
}
