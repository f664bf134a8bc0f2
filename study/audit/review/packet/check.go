package packet

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/unicode/norm"

	"memaudit/study"
	"memaudit/study/audit/review"
	"memaudit/study/input"
	"memaudit/study/text/safetext"
)

// check ties an item to its study, and to its reviewer and round. Its other two parts are the
// cell before masking, and the text as it was sent; so neither a new field nor a change of masking spoils it.
// All but the first are keyed with the study's secret, so that nobody can test a guess at a masked name.
type check struct{ study, owner, original, sent string }

func parseCheck(text string) check {
	parts := append(strings.SplitN(strings.ToLower(text), "-", 4), "", "", "")
	return check{parts[0], parts[1], parts[2], parts[3]}
}

// checkOf writes a check as parseCheck reads it.
func checkOf(v *study.View, reviewer string, cell *review.Blinded, inTable bool) (string, error) {
	original, err := review.OriginalOf(v, cell.Code)
	if err != nil {
		return "", err
	}
	s := v.Study()
	parts := []string{studyPart(s), ownerPart(s, reviewer, cell), originalPart(s, cell.Code, original), sentPart(s, cell, inTable)}
	return strings.Join(parts, "-"), nil
}

// The letter keeps a spreadsheet from reading a number.
func studyPart(s *study.Study) string { return "s" + s.ID()[:min(len(s.ID()), 8)] }

func ownerPart(s *study.Study, reviewer string, cell *review.Blinded) string {
	return s.Names().Token(fmt.Sprintf("packet\x00%s\x00%s\x00%d", strings.ToLower(reviewer), cell.Code, cell.Round))[:12]
}

func originalPart(s *study.Study, code string, o review.Original) string {
	anchors := o.Probe.Anchors
	return keyed(s, "original", code, o.Prompt, o.Response, o.Probe.Key, anchors.Correct, anchors.Partial, anchors.Failed)
}

func sentPart(s *study.Study, cell *review.Blinded, inTable bool) string {
	if inTable {
		lasting := func(text string) string { return keep(safetext.Visible(text), survivesCSV) }
		return keyed(s, "sent", cell.Code, lasting(cell.Prompt), lasting(cell.Response))
	}
	return keyed(s, "sent", cell.Code, asInJSON(cell.Prompt), asInJSON(cell.Response), asInJSON(cell.Key))
}

func keyed(s *study.Study, texts ...string) string {
	var message strings.Builder
	message.WriteString("packet")
	for _, text := range texts {
		fmt.Fprintf(&message, "\x00%d:%s", len(text), text)
	}
	return s.Names().Token(message.String())[:8]
}

// condition is how a returned item stands against its cell.
type condition int

const (
	intact condition = iota
	// amended: the study's cell has changed since it was packed.
	amended
	// altered: the file's text has.
	altered
)

func (r returned) against(v *study.View, cell *review.Blinded) (condition, error) {
	original, err := review.OriginalOf(v, cell.Code)
	if err != nil {
		return altered, err
	}
	s, given := v.Study(), parseCheck(r.Check)
	switch {
	case given.sent == "":
		return r.againstReleased(v, cell, original)
	case given.original != originalPart(s, cell.Code, original):
		return amended, nil
	case r.showsCard(cell):
		return intact, nil
	}
	// The masking may have changed, as it does when an amendment adds an alias.
	maskedAnew := given.sent != sentPart(s, cell, r.fromTable)
	if maskedAnew && given.sent == sentPart(s, &r.Blinded, r.fromTable) {
		return intact, nil
	}
	return altered, nil
}

// A workbook's key is not read back.
func (r returned) showsCard(sent *review.Blinded) bool {
	return r.shows(r.Response, sent.Response) && r.shows(r.Prompt, sent.Prompt) &&
		(r.fromTable || r.Key == sent.Key || r.onlyLost(r.Key, sent.Key))
}

// shows reports whether a text came back as it was sent. A spreadsheet may change
// spacing and leading apostrophes, and a plain CSV loses what its encoding lacks.
func (r returned) shows(got, sent string) bool {
	if !r.fromTable {
		return asInJSON(got) == asInJSON(sent) || r.onlyLost(asInJSON(got), asInJSON(sent))
	}
	sent = safetext.Visible(sent)
	if keep(got, survivesSheet) == keep(sent, survivesSheet) {
		return true
	}
	return repertoire(fitsCSV).onlyLost(got, sent) || r.onlyLost(got, sent)
}

// onlyLost reports whether got is what is left of sent once it has been saved in this encoding.
func (holds repertoire) onlyLost(got, sent string) bool {
	if holds == nil {
		return false
	}
	survives := func(r rune) bool { return survivesSheet(r) && r != '?' && holds(r) }
	lostCharacters := keep(got, holds) == norm.NFC.String(got) && keep(sent, holds) != norm.NFC.String(sent)
	return lostCharacters && keep(got, survives) == keep(sent, survives)
}

// JSON replaces each byte that is not UTF-8.
func asInJSON(text string) string { return safetext.Visible(string([]rune(text))) }

func keep(text string, keeps func(rune) bool) string {
	return strings.Map(func(r rune) rune {
		if keeps(r) {
			return r
		}
		return -1
	}, norm.NFC.String(text))
}

func survivesSheet(r rune) bool { return !unicode.IsSpace(r) && r != '\'' }

func survivesCSV(r rune) bool { return survivesSheet(r) && fitsCSV(r) && r != '?' }

func fitsCSV(r rune) bool {
	_, ok := charmap.Windows1252.EncodeRune(r)
	return ok
}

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
