package packet

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"memaudit/study/audit"
	"memaudit/study/audit/review"
	"memaudit/study/text/safetext"
)

// span is the opening of one of a packet's histories.
type span struct {
	History  int `json:"history"`
	Messages int `json:"messages"`
}

// shareHistories keeps each history once, as most are openings of a longer one. They are
// matched by their words and not by run, so that sharing does not group cells by account.
func (c *contents) shareHistories() {
	longestFirst := make([]*item, len(c.Items))
	for i := range c.Items {
		longestFirst[i] = &c.Items[i]
	}
	slices.SortStableFunc(longestFirst, func(a, b *item) int { return cmp.Compare(len(b.Told), len(a.Told)) })
	for _, cell := range longestFirst {
		told := cell.Told
		if len(told) == 0 {
			continue
		}
		at := slices.IndexFunc(c.Histories, func(history []review.Message) bool { return slices.Equal(history[:len(told)], told) })
		if at < 0 {
			at = len(c.Histories)
			c.Histories = append(c.Histories, told)
		}
		cell.Told, cell.ToldFrom = nil, span{at, len(told)}
	}
}

func (c *contents) holds(s span) bool {
	return s == span{} || s.History >= 0 && s.History < len(c.Histories) && s.Messages >= 0 && s.Messages <= len(c.Histories[s.History])
}

// card gives an item with its history.
func (c *contents) card(cell *item) *review.Blinded {
	card := cell.Blinded
	if from := cell.ToldFrom; from.Messages > 0 {
		card.Told = c.Histories[from.History][:from.Messages]
	}
	return &card
}

// toldSheet has a row for each message, since a whole history would not fit in a cell.
const toldSheet = "Told"

// toldRows says where an item's history is on the Told sheet.
func (c *contents) toldRows(cell *item) string {
	if cell.ToldFrom.Messages == 0 {
		return cell.FillerNote()
	}
	first := 2
	for _, history := range c.Histories[:cell.ToldFrom.History] {
		first += len(history) + 1
	}
	return strings.TrimSpace(fmt.Sprintf("Sheet %s, rows %d to %d. %s", toldSheet, first,
		first+cell.ToldFrom.Messages-1, cell.FillerNote()))
}

func (c *contents) writeToldSheet(book *excelize.File, head, body int) error {
	_, err := book.NewSheet(toldSheet)
	err = errors.Join(err, book.SetColWidth(toldSheet, "B", "B", 120), book.SetColStyle(toldSheet, "A:B", body),
		book.SetSheetRow(toldSheet, "A1", &[]string{"sent", "what the persona said"}), book.SetRowStyle(toldSheet, 1, 1, head))
	row := 2
	for _, history := range c.Histories {
		for _, message := range history {
			cells := []string{audit.DayName(message.Day)}
			for n := 0; part(message.Say, n) != ""; n++ {
				cells = append(cells, safetext.SpreadsheetCell(part(message.Say, n)))
			}
			err = errors.Join(err, book.SetSheetRow(toldSheet, fmt.Sprint("A", row), &cells))
			row++
		}
		row++
	}
	return err
}
