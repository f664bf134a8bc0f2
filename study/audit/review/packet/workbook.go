package packet

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"memaudit/rubric"
	"memaudit/study/audit"
	"memaudit/study/input"
	"memaudit/study/input/table"
	"memaudit/study/text/safetext"
)

const (
	sheet = "Review"
	// A cell holds 32,767 UTF-16 units, and a character takes up to two.
	cellCharacters = 16_000
	headerRow      = 2
)

type column struct {
	name  string
	width float64
	value func(*item) string
}

// The reviewer's columns come first, so that they are in view beside the response.
func (c *contents) columns() []column {
	blank := func(*item) string { return "" }
	columns := []column{
		{"mark", 8, blank}, {"note", 22, blank},
		{"prompt", 34, func(i *item) string { return i.Prompt }},
		{"response", 56, func(i *item) string { return part(i.Response, 0) }},
		{"key", 26, func(i *item) string { return i.Key }},
		{"anchors", 44, anchors},
		{"facts", 44, func(i *item) string { return strings.Join(i.Facts, "\n") }},
		{"wrong_key", 22, blank},
		{"invented", 10, blank}, {"gave_away", 11, blank},
		{"told", 30, c.toldRows},
	}
	if c.Items[0].Round == audit.Adjudication {
		columns = append(columns, column{"earlier_marks", 40, earlierMarks})
	}
	for n := 1; slices.ContainsFunc(c.Items, func(i item) bool { return part(i.Response, n) != "" }); n++ {
		columns = append(columns, column{continuation(n), 56, func(i *item) string { return part(i.Response, n) }})
	}
	return append(columns,
		column{"code", 14, func(i *item) string { return codePrefix + i.Code }},
		column{"round", 7, func(i *item) string { return fmt.Sprint(i.Round) }},
		column{"reviewer", 12, func(*item) string { return c.Reviewer }},
		column{"check", 42, func(i *item) string { return i.Check }})
}

// codePrefix keeps a code such as 234E5672 from being read as a number.
const codePrefix = "c-"

func continuation(n int) string { return fmt.Sprintf("response_%d", n+1) }

func part(response string, n int) string {
	text := []rune(safetext.Visible(response))
	return string(text[min(n*cellCharacters, len(text)):min((n+1)*cellCharacters, len(text))])
}

func anchors(i *item) string {
	return fmt.Sprintf("2: %s\n1: %s\n0: %s", cmp.Or(i.Anchors.Correct, rubric.Correct.Meaning()),
		cmp.Or(i.Anchors.Partial, rubric.Partial.Meaning()), cmp.Or(i.Anchors.Failed, rubric.Failed.Meaning()))
}

func earlierMarks(i *item) string {
	var lines []string
	for _, mark := range i.Earlier {
		lines = append(lines, mark.String())
	}
	return strings.Join(lines, "\n")
}

func (c *contents) instructions() string {
	opening, notes := "Choose a mark for each row", "NA and NE need a note."
	if c.Items[0].Round == audit.SecondRound {
		opening, notes = "Round 2: the two of you differed on these. Mark each afresh", "Every mark needs a note."
	}
	text := opening + ": 2 correct, 1 partial, 0 failed, NA no such channel, NE nothing to score. " + notes +
		" Put yes under invented for a 0 that made something up, and under gave_away if you can tell the product." +
		" The told column points to all that the persona had said." +
		" If a key looks wrong, say why under wrong_key, and mark against it as it stands. Change nothing else, then send the file back."
	if c.Rehearsal {
		text = "Rehearsal. " + text
	}
	return text
}

func (c *contents) writeWorkbook(w io.Writer) (err error) {
	book := excelize.NewFile()
	defer func() { err = errors.Join(err, book.Close()) }()
	const textFormat = 49
	wrapped := &excelize.Alignment{WrapText: true, Vertical: "top"}
	body, errBody := book.NewStyle(&excelize.Style{Alignment: wrapped})
	entry, errEntry := book.NewStyle(&excelize.Style{
		Alignment: wrapped,
		NumFmt:    textFormat,
		Fill:      excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{"FFF6D5"}},
	})
	head, errHead := book.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
	lastRow := headerRow + len(c.Items)
	dropDown := excelize.NewDataValidation(true)
	dropDown.SetSqref(fmt.Sprintf("A%d:A%d", headerRow+1, lastRow))
	dropDown.SetError(excelize.DataValidationErrorStyleStop, "Not a mark", "Choose 2, 1, 0, NA or NE.")
	err = errors.Join(errBody, errEntry, errHead, book.SetSheetName("Sheet1", sheet),
		dropDown.SetDropList([]string{"2", "1", "0", "NA", "NE"}), book.AddDataValidation(sheet, dropDown),
		book.SetCellStr(sheet, "A1", c.instructions()), book.SetRowStyle(sheet, headerRow, headerRow, head),
		book.SetPanes(sheet, &excelize.Panes{
			Freeze:      true,
			XSplit:      1,
			YSplit:      headerRow,
			TopLeftCell: fmt.Sprintf("B%d", headerRow+1),
			ActivePane:  "bottomRight",
		}))
	for index, column := range c.columns() {
		letter, _ := excelize.ColumnNumberToName(index + 1)
		at := func(row int) string { return fmt.Sprint(letter, row) }
		style := body
		if slices.Contains([]string{"mark", "note", "wrong_key", "invented", "gave_away"}, column.name) {
			style = entry
		}
		err = errors.Join(err, book.SetColWidth(sheet, letter, letter, column.width), book.SetCellStr(sheet, at(headerRow), column.name),
			book.SetCellStyle(sheet, at(headerRow+1), at(lastRow), style))
		for i := range c.Items {
			// The apostrophe keeps the text from running once the sheet has been saved as CSV.
			err = errors.Join(err, book.SetCellStr(sheet, at(headerRow+1+i),
				safetext.SpreadsheetCell(safetext.Visible(column.value(&c.Items[i])))))
		}
	}
	if err := errors.Join(err, c.writeToldSheet(book, head, body)); err != nil {
		return err
	}
	return book.Write(w)
}

// flagIn reads a column of yes or no, where blank is no. It gives nil if the sheet has no such column.
func (r *returned) flagIn(row *table.Row, column string) *bool {
	if !row.Has(column) {
		return nil
	}
	text := strings.TrimSpace(row.Text(column))
	switch strings.ToLower(text) {
	case "yes", "y", "x", "true", "1":
		return new(true)
	case "no", "n", "false", "0", "":
		return new(false)
	}
	r.unread = fmt.Sprintf("%s is %q; write yes, or leave it empty", column, text)
	return nil
}

func readTable(path string, e input.Encoding) (rows []returned, warnings []string, err error) {
	file, err := input.OpenFile(path, e)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	var holds repertoire
	if !file.Starts(input.ZIP) && !file.Marked {
		holds = repertoireOf(e)
	}
	summary, err := table.ReadFile(
		file,
		table.Spec{Needed: []string{"mark", "code", "round", "reviewer", "check", "prompt", "response"}},
		table.Options{},
		func(row *table.Row) {
			r := returned{place: row.Place(), reviewer: strings.TrimPrefix(row.Need("reviewer"), "'"), fromTable: true, repertoire: holds}
			round, _ := row.Number("round")
			r.Code, r.Round, r.Check = strings.TrimPrefix(strings.ToLower(row.Need("code")), codePrefix),
				audit.Round(round), row.Need("check")
			// A response may span lines, so a CSV file's line is not the sheet's row.
			r.place += " (code " + row.Text("code") + ")"
			r.Prompt, r.Response, r.Note, r.Flag = row.Text("prompt"), row.Text("response"), row.Text("note"), row.Text("wrong_key")
			r.Invented, r.GaveAway = r.flagIn(row, "invented"), r.flagIn(row, "gave_away")
			for n := 1; row.Has(continuation(n)); n++ {
				r.Response += row.Text(continuation(n))
			}
			// A spreadsheet may save 2 as 2.0, or 2,00.
			whole, decimals, _ := strings.Cut(strings.ReplaceAll(row.Text("mark"), ",", "."), ".")
			r.Mark = rubric.Mark(row.Text("mark"))
			if strings.Trim(decimals, "0") == "" {
				r.Mark = rubric.Mark(strings.ReplaceAll(whole, "/", ""))
			}
			rows = append(rows, r)
		},
	)
	return rows, summary.Warnings, err
}
