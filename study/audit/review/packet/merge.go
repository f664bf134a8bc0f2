package packet

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"memaudit/study"
	"memaudit/study/audit/review"
	"memaudit/study/refuse"
	"memaudit/study/text/words"
)

// returned is an item as it came back.
type returned struct {
	item
	place, reviewer string
	fromTable       bool
	// unread says what could not be understood in a spreadsheet's row.
	unread string
}

// Merged says what a merge stored.
type Merged struct {
	Reviewer string `json:"reviewer"`
	Marks    int    `json:"marks"`
	Flags    int    `json:"flags"`
	Already  int    `json:"already_merged"`
	Unmarked int    `json:"unmarked"`
	// Warnings are about marks that were left out.
	Warnings []string `json:"warnings"`
}

// Summary is the result in a sentence.
func (m Merged) Summary() string {
	return fmt.Sprintf("Merged %s of %s; %d were in already, and %d are still unmarked.", words.Count(m.Marks, "mark"),
		m.Reviewer, m.Already, m.Unmarked)
}

func readReturned(path string) ([]returned, error) {
	if !Is(path) {
		return readTable(path)
	}
	packet, err := read(path)
	if err != nil {
		return nil, err
	}
	rows := make([]returned, len(packet.Items))
	for i, item := range packet.Items {
		rows[i] = returned{item: item, place: fmt.Sprintf("%s, item %d", path, i+1), reviewer: packet.Reviewer}
	}
	return rows, nil
}

// Merge stores the marks of a returned packet, workbook or CSV file. Merging it again changes nothing.
func Merge(s *study.Study, path string) (Merged, error) {
	rows, err := readReturned(path)
	if err != nil {
		return Merged{}, err
	}
	if len(rows) == 0 {
		return Merged{}, refuse.Because("%s holds no cells", path).Hint("name the file that the reviewer sent back")
	}
	for _, row := range rows {
		if parseCheck(row.Check).study != studyPart(s) {
			return Merged{}, refuse.Because("%s: this packet is from another study, or its check column was altered", row.place).
				Hint("merge it into the study that it was packed from")
		}
	}
	return study.Perform(s.As(rows[0].reviewer).Do, func(op *study.Op) (Merged, error) {
		m := merging{Op: op, Merged: Merged{Reviewer: rows[0].reviewer, Warnings: []string{}}, leftOut: map[string][]string{}}
		if _, _, err := review.SeatOf(op.View, op.Actor); err != nil {
			return Merged{}, err
		}
		for _, row := range rows {
			if err := m.take(row); err != nil {
				return Merged{}, err
			}
		}
		if m.Marks+m.Flags > 0 {
			op.BackUpAfter()
			op.Log("merge", words.Count(m.Marks, "mark"))
		}
		for _, why := range slices.Sorted(maps.Keys(m.leftOut)) {
			m.Warnings = append(m.Warnings,
				fmt.Sprintf("%s left out (%s): %s", words.Count(len(m.leftOut[why]), "mark"), words.List(m.leftOut[why]), why))
		}
		return m.Merged, m.problems.Refusal("nothing was merged", "ask the reviewer to mend these, changing only marks, notes and flags")
	})
}

type merging struct {
	*study.Op
	Merged
	problems refuse.Problems
	// leftOut holds codes by the reason why their marks were not taken.
	leftOut map[string][]string
}

func (m *merging) leaveOut(row returned, why string) {
	if strings.TrimSpace(string(row.Mark)) == "" {
		m.Unmarked++
		return
	}
	m.leftOut[why] = append(m.leftOut[why], row.Code)
}

func (m *merging) take(row returned) error {
	row.Code = strings.ToUpper(row.Code)
	if parseCheck(row.Check).owner != ownerPart(m.Study(), m.Actor, &row.Blinded) {
		m.problems.Add("%s: its code, round, reviewer or check was altered", row.place)
		return nil
	}
	cell, err := review.Revisit(m.Op, row.Code, row.Round)
	var state condition
	if err == nil {
		state, err = row.against(m.View, cell.Blinded)
	}
	if errors.Is(err, refuse.Replaced) {
		m.leaveOut(row, "the response was replaced since it was packed")
		return nil
	}
	if _, withdrawn := refuse.As(err); withdrawn || state == amended {
		m.leaveOut(row, "an amendment has changed the cell since it was packed")
		return nil
	} else if err != nil {
		return err
	}
	if state == altered {
		m.problems.Add("%s: the response, prompt or key of %s was altered", row.place, row.Code)
		return nil
	}
	if flag := strings.TrimSpace(row.Flag); flag != "" && !slices.Contains(cell.Flags, flag) {
		m.Flags++
		if err := review.FlagKeyIn(m.Op, row.Code, flag); err != nil {
			return err
		}
	}
	return m.mark(row, cell)
}

func (m *merging) mark(row returned, cell review.Revisited) error {
	mark := strings.TrimSpace(string(row.Mark))
	judgement, err := row.judgement().Checked(row.Round)
	switch {
	case row.unread != "":
		m.problems.Add("%s: %s", row.place, row.unread)
	case mark == "" && (judgement.Invented || judgement.GaveAway):
		m.problems.Add("%s: it has a flag but no mark", row.place)
	case mark == "":
		m.Unmarked++
	case err != nil:
		m.problems.Add("%s: %v", row.place, err)
	case cell.Given != nil && cell.Given.Label() == judgement.Label():
		m.Already++
	case cell.Given != nil:
		m.leaveOut(row, "the study has another mark of theirs already, and that one stands")
	case !cell.Waits:
		m.leaveOut(row, "the cell does not wait for this mark. If its round is yet to come, merge this file again then")
	default:
		err := review.ScoreIn(m.Op, row.Code, judgement)
		if _, refused := refuse.As(err); refused {
			m.leaveOut(row,
				"round 1 comes first, and has new cells for this reviewer. Pack those, and once they are merged, merge this file again")
			return nil
		}
		m.Marks++
		return err
	}
	return nil
}
