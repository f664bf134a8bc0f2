package harness

import (
	"strings"
	"unicode"

	"memaudit/storage"
)

// pseudonyms takes participants' own ids out of labels, such as a series "ann-gym" or a speaker "Ann". It never changes.
type pseudonyms struct {
	// byID is keyed in lower case.
	byID    map[string]string
	longest int
}

func pseudonymsIn(r *storage.Reader) (pseudonyms, error) {
	p := pseudonyms{byID: map[string]string{}}
	err := storage.Each(r, func(person *storage.Target) error {
		p.byID[strings.ToLower(person.ParticipantID)] = person.Target
		p.longest = max(p.longest, len(person.ParticipantID))
		return nil
	})
	return p, err
}

// in replaces each id that is not part of a longer word.
func (p pseudonyms) in(label string) string {
	var out strings.Builder
	letters := []rune(label)
	for at := 0; at < len(letters); {
		var piece string
		piece, at = p.pieceAt(letters, at)
		out.WriteString(piece)
	}
	return out.String()
}

// pieceAt gives the pseudonym for the longest id that starts there, or else the one letter.
func (p pseudonyms) pieceAt(letters []rune, start int) (piece string, end int) {
	inWord := func(at int) bool {
		return at >= 0 && at < len(letters) && (unicode.IsLetter(letters[at]) || unicode.IsDigit(letters[at]))
	}
	for end = min(start+p.longest, len(letters)); end > start && !inWord(start-1); end-- {
		if inWord(end) {
			continue
		}
		if pseudonym, isID := p.byID[strings.ToLower(string(letters[start:end]))]; isID {
			return pseudonym, end
		}
	}
	return string(letters[start]), start + 1
}
