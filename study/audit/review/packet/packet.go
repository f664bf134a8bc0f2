// Package packet takes one reviewer's blinded queue to another machine, and
// brings the marks back through the same operation as a mark given here.
package packet

import (
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"memaudit/rubric"
	"memaudit/study"
	"memaudit/study/audit/review"
	"memaudit/study/input"
	"memaudit/study/refuse"
	"memaudit/study/text/safetext"
	"memaudit/study/text/words"
)

const (
	// Extension ends the name of a packet for the console.
	Extension = ".packet"
	version   = 1
	maxSize   = 1 << 30
)

// contents is a packet's file. It has no title, since a title may name a product.
type contents struct {
	Version   int    `json:"memaudit_packet"`
	Reviewer  string `json:"reviewer"`
	Rehearsal bool   `json:"rehearsal"`
	Items     []item `json:"items"`
	// Histories hold what the personas had told; each item names the opening of one.
	Histories [][]review.Message `json:"histories,omitempty"`
	// Last is the code of the cell that was marked last.
	Last string `json:"last,omitempty"`
}

type item struct {
	review.Blinded
	Check    string `json:"check"`
	ToldFrom span   `json:"told_from,omitzero"`
	// A reviewer fills these in.
	Mark rubric.Mark `json:"mark"`
	Note string      `json:"note"`
	Flag string      `json:"flag"`
	// The flags are missing from a mark that was given where there were none.
	Invented *bool `json:"invented,omitempty"`
	GaveAway *bool `json:"gave_away,omitempty"`
	// Order counts up as marks are given.
	Order int `json:"order,omitempty"`
}

func (i *item) judgement() review.Judgement {
	return review.Judgement{Mark: i.Mark, Note: i.Note}.WithFlags(i.Invented, i.GaveAway)
}

// Packed says what a packet holds.
type Packed struct {
	Path     string `json:"path"`
	Reviewer string `json:"reviewer"`
	Cells    int    `json:"cells"`
}

// Summary is the result in a sentence.
func (p Packed) Summary() string {
	how := "They open it with `memaudit -s " + filepath.Base(p.Path) + "`"
	if isWorkbookName(p.Path) {
		how = "They fill in the yellow columns, as its first row says"
	}
	return fmt.Sprintf("Packed %s for %s into %s. %s, and send it back.", words.Count(p.Cells, "cell"), p.Reviewer, p.Path, how)
}

func isWorkbookName(path string) bool { return strings.EqualFold(filepath.Ext(path), ".xlsx") }

// Pack writes a reviewer's queue to a new file: a workbook if its name ends in .xlsx.
func Pack(s *study.Study, reviewer, path string) (Packed, error) {
	packet := contents{Version: version, Rehearsal: s.Rehearsal()}
	err := s.Read(func(v *study.View) error {
		name, queue, err := review.WholeQueue(v, reviewer)
		if err != nil {
			return err
		}
		packet.Reviewer = name
		for _, cell := range queue {
			check, err := checkOf(v, name, cell, isWorkbookName(path))
			if err != nil {
				return err
			}
			packet.Items = append(packet.Items, item{Blinded: *cell, Check: check})
		}
		return nil
	})
	if err != nil {
		return Packed{}, err
	}
	if len(packet.Items) == 0 {
		return Packed{}, refuse.Because("nothing waits for %s", packet.Reviewer).
			Hint("pack again when responses have been recorded, or the other reviewer's marks merged")
	}
	packet.shareHistories()
	write := packet.write
	if isWorkbookName(path) {
		write = packet.writeWorkbook
	}
	return Packed{path, packet.Reviewer, len(packet.Items)}, study.WriteNewFile(path, write)
}

func (c *contents) write(w io.Writer) error { return safetext.WriteJSON(w, c) }

// Is reports whether a file is a packet for the console.
func Is(path string) bool { return study.IsPacket(path) }

// InFolder lists the packets in a folder.
func InFolder(folder string) []string { return study.FilesEnding(folder, Extension) }

// read uses the encoding only for a packet that is no longer the UTF-8 in which it was written.
func read(path string, e input.Encoding) (*contents, error) {
	data, err := input.ReadBytes(path, "a packet", maxSize)
	if err != nil {
		return nil, err
	}
	if utf8.Valid(data) {
		e = ""
	}
	data, err = input.Decode(path, data, e)
	if err != nil {
		return nil, err
	}
	packet := new(contents)
	if err := json.Unmarshal(data, packet); err != nil || packet.Version == 0 {
		return nil, refuse.Because("%s is a damaged packet", path).Hint("have it sent again")
	}
	if packet.Version > version {
		return nil, refuse.Because("%s was packed by a newer memaudit", path).Hint("upgrade memaudit")
	}
	if slices.ContainsFunc(packet.Items, func(i item) bool { return !packet.holds(i.ToldFrom) }) {
		return nil, refuse.Because("%s is a damaged packet: a cell's history is missing", path).Hint("have it sent again")
	}
	return packet, nil
}
