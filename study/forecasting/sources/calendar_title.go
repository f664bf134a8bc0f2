package sources

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"memaudit/study/text/words"
)

// cancelWords say only that something is off. "Postponed", and words that are also an order to cancel something, are left out.
var cancelWords = wordingsOf(
	"cancelled, canceled, called off, event cancelled, event canceled, canceled event, cancelled event, declined", // English
	"abgesagt, storniert, entfällt, fällt aus, abgelehnt",                                                         // German
	"annulé, annulée, annulés, annulées, annule, refusé",                                                          // French
	"cancelado, cancelada, anulado, anulada, cancel·lat, cancel·lada",                                             // Spanish, Portuguese, Catalan
	"annullato, annullata, cancellato, cancellata, anulat, anulată",                                               // Italian, Romanian
	"geannuleerd, afgelast, afgezegd, vervallen, gaat niet door",                                                  // Dutch
	"inställd, inställt, avbokad, avbokat, aflyst, annulleret, avlyst, kansellert, aflýst",                        // Nordic
	"peruttu, peruutettu, tühistatud, atcelts, atšaukta, lemondva, elmarad",                                       // Finnish, Baltic, Hungarian
	"odwołane, odwołany, odwołana, anulowano, anulowane, zrušeno, zrušené, otkazano, odpovedano",                  // Slavic, in Latin letters
	"отменено, отменена, отменён, отменен, скасовано, отказано",                                                   // Slavic, in Cyrillic
	"ακυρώθηκε, iptal edildi, בוטל, מבוטל, ملغى, ملغي, تم الإلغاء, لغو شد, रद्द",                                  // Greek to Hindi
	"dibatalkan, đã hủy, đã huỷ, ยกเลิกแล้ว",                                                                      // South-East Asia
	"已取消, キャンセル済み, 中止, 취소됨",                                                                                       // East Asia
)

func wordingsOf(lists ...string) map[string]bool {
	known := map[string]bool{}
	for _, list := range lists {
		for phrase := range strings.SplitSeq(list, ",") {
			known[wordingOf(phrase).key()] = true
		}
	}
	return known
}

// wording is a title's words, without case or punctuation. A question mark or a picture is a word, since either can change
// what a title means, and so is each character of a script without spaces.
type wording []string

func wordingOf(title string) (w wording) {
	title = strings.ToLower(norm.NFKC.String(title))
	start := 0
	for i, r := range title + " " {
		alone := r == '?' || words.Unspaced(r) || unicode.Is(unicode.So, r)
		if !alone && words.InWord(r) && !unicode.Is(unicode.Variation_Selector, r) {
			continue
		}
		if start < i {
			w = append(w, title[start:i])
		}
		if start = i + len(string(r)); alone {
			w = append(w, string(r))
		}
	}
	return w
}

func (w wording) key() string { return strings.Join(w, " ") }

// saysCancelled is true of a known word, with at most pictures around it.
func (w wording) saysCancelled() bool {
	isPicture := func(word string) bool { return unicode.Is(unicode.So, []rune(word)[0]) }
	return cancelWords[slices.DeleteFunc(slices.Clone(w), isPicture).key()]
}

// edgeSaysCancelled is true of "Cancelled choir", and equally of "Cancelled flights: claim".
func (w wording) edgeSaysCancelled() bool {
	const longest = 12
	for n := 1; n <= min(len(w), longest); n++ {
		if w[:n].saysCancelled() || w[len(w)-n:].saysCancelled() {
			return true
		}
	}
	return false
}

// beyond gives the words that w has besides another's, if it has all of those in their order.
func (w wording) beyond(other wording) (added wording, contains bool) {
	for _, word := range w {
		if len(other) > 0 && word == other[0] {
			other = other[1:]
		} else {
			added = append(added, word)
		}
	}
	return added, len(other) == 0
}

func isCancelWord(text string) bool { return text != "" && wordingOf(text).saysCancelled() }

var titleBreak = regexp.MustCompile(`[:：()（）\[\]【】*|!–—]|\s-+\s`)

// withoutCancelMark drops a known word that is set apart at either end of a title, as in "Canceled: Choir" or "Choir (abgesagt)".
func withoutCancelMark(title string) string {
	parts := slices.DeleteFunc(titleBreak.Split(title, -1), func(part string) bool { return strings.TrimSpace(part) == "" })
	switch last := len(parts) - 1; {
	case last >= 0 && isCancelWord(parts[0]):
		return strings.Join(parts[1:], " ")
	case last >= 0 && isCancelWord(parts[last]):
		return strings.Join(parts[:last], " ")
	}
	return title
}

func markedCancelled(title string) bool { return withoutCancelMark(title) != title }

// retitling is how a title compares with the one that an event had.
type retitling int

const (
	sameTitle retitling = iota
	// cancelAdded and wordsAdded keep all of the old title.
	cancelAdded
	wordsAdded
	// reworded has some of the old words and some new ones, which might say anything.
	reworded
	// newTitle is wholly new, or the old one made shorter.
	newTitle
)

func (r retitling) keepsTitle() bool { return r <= wordsAdded }

func retitled(old, now wording) retitling {
	added, contains := now.beyond(old)
	_, shortened := old.beyond(now)
	switch {
	case contains && len(added) == 0:
		return sameTitle
	case contains && added.saysCancelled():
		return cancelAdded
	case contains && len(old) > 0:
		return wordsAdded
	case shortened:
		return newTitle
	case now.edgeSaysCancelled(), slices.ContainsFunc(now, func(word string) bool { return slices.Contains(old, word) }):
		return reworded
	}
	return newTitle
}
