package packet

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"memaudit/study"
	"memaudit/study/audit/review"
	"memaudit/study/input"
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
	// repertoire is that of the encoding that the user named, if any.
	repertoire
}

// Merged says what a merge stored.
type Merged struct {
	Reviewer string `json:"reviewer"`
	Marks    int    `json:"marks"`
	Flags    int    `json:"flags"`
	Already  int    `json:"already_merged"`
	Unmarked int    `json:"unmarked"`
	// Warnings are about what was left out, or may have been misread.
	Warnings []string `json:"warnings"`
}

// Summary is the result in a sentence.
func (m Merged) Summary() string {
	return fmt.Sprintf("Merged %s of %s; %d were in already, and %d are still unmarked.", words.Count(m.Marks, "mark"),
		m.Reviewer, m.Already, m.Unmarked)
}

func readReturned(path string, e input.Encoding) (rows []returned, warnings []string, err error) {
	if !Is(path) {
		return readTable(path, e)
	}
	packet, err := read(path, e)
	if err != nil {
		return nil, nil, err
	}
	holds := repertoireOf(e)
	rows = make([]returned, len(packet.Items))
	for i, item := range packet.Items {
		rows[i] = returned{item: item, place: fmt.Sprintf("%s, item %d", path, i+1), reviewer: packet.Reviewer, repertoire: holds}
	}
	return rows, nil, nil
}

// Merge stores the marks of a returned packet, workbook or CSV file. Merging it again changes nothing.
func Merge(s *study.Study, path string, e input.Encoding) (Merged, error) {
	rows, warnings, err := readReturned(path, e)
	if err != nil {
		return Merged{}, err
	}
	if len(rows) == 0 {
		return Merged{}, refuse.Because("%s holds no cells", path).Hint("name the file that the reviewer sent back")
	}
	for _, row := range rows {
		if parseCheck(row.Check).study != studyPart(s) {
			return Merged{}, refuse.Because("%s: this packet is from another study, or its check column was altered", row.place).
				Of(refuse.BadInput).Hint("merge it into the study that it was packed from")
		}
	}
	return study.Perform(s.As(rows[0].reviewer), func(op *study.Op) (Merged, error) {
		m := merging{Op: op, Merged: Merged{Reviewer: rows[0].reviewer, Warnings: []string{}}, leftOut: map[omission][]string{}}
		m.Warnings = append(m.Warnings, warnings...)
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
		m.warnOfOmissions()
		return m.Merged, m.problems.Refusal("nothing was merged", "ask the reviewer to mend these, changing only marks, notes and flags")
	})
}

type merging struct {
	*study.Op
	Merged
	problems refuse.Problems
	// leftOut holds the codes of the cells from which something was not taken.
	leftOut map[omission][]string
}

// omission is a kind of thing that a merge does not take, and the reason.
type omission struct{ what, why string }

func (m *merging) omit(row returned, what, why string) {
	kind := omission{what, why}
	m.leftOut[kind] = append(m.leftOut[kind], row.Code)
}

func (m *merging) warnOfOmissions() {
	inOrder := func(a, b omission) int { return cmp.Or(cmp.Compare(a.what, b.what), cmp.Compare(a.why, b.why)) }
	for _, kind := range slices.SortedFunc(maps.Keys(m.leftOut), inOrder) {
		codes := m.leftOut[kind]
		m.Warnings = append(m.Warnings,
			fmt.Sprintf("%s left out (%s): %s", words.Count(len(codes), kind.what), words.List(codes), kind.why))
	}
}

// leaveCellOut is leaveOut for a cell that takes no doubt about its key either.
func (m *merging) leaveCellOut(row returned, why string) {
	m.leaveOut(row, why)
	if strings.TrimSpace(string(row.Mark)) == "" && strings.TrimSpace(row.Flag+row.Note) != "" {
		m.omit(row, "note", why)
	}
}

// compareMerged warns of a note or flag that has changed under a mark that is in already.
func (m *merging) compareMerged(row returned, inFile, inStudy review.Judgement) {
	const why = "the mark is in the study already, and stands as it is there. The reviewer can revise it in the study"
	if keep(inFile.Note, survivesSheet) != keep(inStudy.Note, survivesSheet) {
		m.omit(row, "changed note", why)
	}
	if !inFile.Unasked && inFile.Label() != inStudy.Label() {
		m.omit(row, "changed flag", why)
	}
}

func (m *merging) leaveOut(row returned, why string) {
	if strings.TrimSpace(string(row.Mark)) == "" {
		m.Unmarked++
		return
	}
	m.omit(row, "mark", why)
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
		m.leaveCellOut(row, "the response was replaced since it was packed")
		return nil
	}
	if _, withdrawn := refuse.As(err); withdrawn || state == amended {
		m.leaveCellOut(row, "an amendment has changed the cell since it was packed")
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
		if strings.TrimSpace(row.Note) != "" {
			m.omit(row, "note", "a note is kept only with its mark")
		}
	case err != nil:
		m.problems.Add("%s: %v", row.place, err)
	case cell.Given != nil && cell.Given.Mark == judgement.Mark:
		m.Already++
		m.compareMerged(row, judgement, *cell.Given)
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
