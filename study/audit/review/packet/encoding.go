package packet

import (
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"memaudit/study/input"
)

// repertoire tells whether an encoding can hold a character.
type repertoire func(rune) bool

// repertoireOf is nil unless the user has named an encoding.
func repertoireOf(e input.Encoding) repertoire {
	named, err := htmlindex.Get(string(e))
	if err != nil {
		return nil
	}
	return func(r rune) bool { return r < utf8.RuneSelf || encodes(named, r) }
}

func encodes(e encoding.Encoding, r rune) bool {
	_, err := e.NewEncoder().String(string(r))
	return err == nil
}

func declaresEncoding(file *input.File) bool {
	return file.Starts(input.ZIP) || file.Starts("\ufeff") || file.Starts("\xff\xfe") || file.Starts("\xfe\xff")
}
