package packet

import (
	"cmp"
	"errors"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"memaudit/study"
	"memaudit/study/audit/review"
	"memaudit/study/input"
	"memaudit/study/refuse"
)

// usualEncodings are those in which spreadsheets and editors save.
var usualEncodings = []input.Encoding{
	"utf-8", "windows-1252", "windows-1250", "windows-1251", "windows-1253", "windows-1254", "windows-1255", "windows-1256",
	"windows-1257", "windows-1258", "windows-874", "shift_jis", "gbk", "big5", "euc-kr", "euc-jp", "macintosh", "x-mac-cyrillic",
	"koi8-r", "ibm866", "iso-8859-2", "iso-8859-15",
}

// repertoire tells whether an encoding can hold a character.
type repertoire func(rune) bool

// repertoireOf is nil unless the user has named an encoding.
func repertoireOf(e input.Encoding) repertoire {
	if e == input.Ask {
		e = ""
	}
	named, err := htmlindex.Get(string(cmp.Or(e, input.Named)))
	if err != nil {
		return nil
	}
	return func(r rune) bool { return r < utf8.RuneSelf || encodes(named, r) }
}

func encodes(e encoding.Encoding, r rune) bool {
	_, err := e.NewEncoder().String(string(r))
	return err == nil
}

// explainEncoding keeps a reviewer from being blamed for how their file was saved. The study
// knows what it sent, so an encoding is named only if the file then shows that very text.
func explainEncoding(s *study.Study, path string, tried input.Encoding, refusal *refuse.Error) error {
	if path == input.Stdin || !encodingMatters(path) {
		return refusal
	}
	file, _ := readReturned(path, tried) // A file that cannot be read has no rows.
	if file.asSent(s) {
		return refusal
	}
	for _, e := range usualEncodings {
		if other, err := readReturned(path, e); err == nil && other.asSent(s) {
			return refuse.Because("nothing was merged: %s seems to have been saved in the encoding %s", path, e).
				Of(refuse.UnknownEncoding).Hint("merge it with --encoding %s; the reviewer need change nothing", e)
		}
	}
	if len(file.warnings) > 0 {
		refusal.Remedy = "this file is not UTF-8, so first name its encoding with --encoding NAME. If that does not help, " + refusal.Remedy
	}
	return refusal
}

// encodingMatters is false for a workbook, and for text with a byte-order mark.
func encodingMatters(path string) bool {
	file, err := input.OpenFile(path, input.Own)
	if err != nil {
		return false
	}
	defer file.Close()
	return !declaresEncoding(file)
}

func declaresEncoding(file *input.File) bool {
	return file.Starts(input.ZIP) || file.Starts("\ufeff") || file.Starts("\xff\xfe") || file.Starts("\xfe\xff")
}

var errAltered = errors.New("altered")

// asSent reports whether the file names its reviewer, and shows each cell, as when it was packed.
func (f returnedFile) asSent(s *study.Study) bool {
	if len(f.rows) == 0 {
		return false
	}
	err := s.As(f.rows[0].reviewer).Do(func(op *study.Op) error {
		for _, row := range f.rows {
			row.Code = strings.ToUpper(row.Code)
			if parseCheck(row.Check).owner != ownerPart(s, op.Actor, &row.Blinded) {
				return errAltered
			}
			cell, err := review.Revisit(op, row.Code, row.Round)
			if err != nil {
				continue // A merge leaves out a cell that was replaced or withdrawn.
			}
			if state, err := row.against(op.View, cell.Blinded); err != nil || state == altered {
				return errAltered
			}
		}
		return nil
	})
	return err == nil
}
