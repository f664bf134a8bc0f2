package render

import (
	"archive/zip"
	"compress/flate"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/xuri/excelize/v2"

	"memaudit/storage/scratch"
	"memaudit/study/publish"
	"memaudit/study/text/tidy"
)

const (
	aboutSheet = "about"
	// A longer table stays in its CSV file: a spreadsheet would take minutes to open it.
	sheetRows = 250_000
)

func writeWorkbook(w io.Writer, all *publish.Results, tables []tidy.Table, mostRows int) (err error) {
	folder, err := scratch.Folder("", "memaudit-sheets-")
	if err != nil {
		return err
	}
	defer func() { _ = scratch.Remove(folder) }()
	// The archive goes straight to w, and not to the buffer that the library would first fill.
	book := excelize.NewFile(excelize.Options{TmpDir: folder}).SetZipWriter(func(io.Writer) excelize.ZipWriter { return quickZip(w) })
	defer func() { err = errors.Join(err, book.Close()) }()
	bold, err := book.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
	if err != nil {
		return err
	}
	if err := book.SetSheetName(book.GetSheetName(0), aboutSheet); err != nil {
		return err
	}
	for _, table := range append([]tidy.Table{aboutTable(all, tables)}, tables...) {
		if err := writeSheet(book, table, bold, mostRows); err != nil {
			return fmt.Errorf("sheet %s: %w", table.Name, err)
		}
	}
	return book.Write(io.Discard)
}

func quickZip(w io.Writer) excelize.ZipWriter {
	archive := zip.NewWriter(w)
	archive.RegisterCompressor(zip.Deflate, func(part io.Writer) (io.WriteCloser, error) { return flate.NewWriter(part, flate.BestSpeed) })
	return archive
}

func aboutTable(all *publish.Results, tables []tidy.Table) tidy.Table {
	type line = [2]string
	lines := []line{
		{"Study", standing(all)},
		{"Title", all.Title},
		{"Protocol", all.Protocol},
		{"Plan version", all.PlanVersion},
		{"Lock hash", all.LockHash},
	}
	if all.Edition != nil {
		lines = append(lines, line{"Edition", strconv.Itoa(all.Edition.Number)})
	}
	lines = append(lines, line{"Sheets", "Each has the rows of the CSV file of the same name; datapackage.json describes the columns."},
		line{
			"Values", "Numbers keep the 15 digits that a spreadsheet holds, times are UTC text, and an empty cell is a missing value. No cell is a formula.",
		}, line{"Long text", "A text over 32,767 UTF-16 units continues in the next columns, which are headed \"continued\"."}, line{
			"Odd characters", "What a workbook cannot hold is spelt out: a character as <U+001B>, a byte that is not UTF-8 as <0xFF>.",
		})
	for _, table := range tables {
		lines = append(lines, line{table.Name, table.Description})
	}
	return tidy.Of(aboutSheet, "", slices.Values(lines),
		tidy.Text("memaudit", "", func(l line) string { return l[0] }),
		tidy.Text("The published tables of one study", "", func(l line) string { return l[1] }))
}

// longestSpelling is the most that cellText makes of one byte.
const longestSpelling = len("<U+001B>")

// spansOf counts the columns that each field needs.
func spansOf(table tidy.Table) []int {
	spans := slices.Repeat([]int{1}, len(table.Fields))
	for values := range table.Rows {
		for i, value := range values {
			if len(value) > cellUnits/longestSpelling {
				spans[i] = max(spans[i], len(cellPieces(value)))
			}
		}
	}
	return spans
}

func writeSheet(book *excelize.File, table tidy.Table, headerStyle, mostRows int) error {
	if _, err := book.NewSheet(table.Name); err != nil {
		return err
	}
	sheet, err := book.NewStreamWriter(table.Name)
	if err != nil {
		return err
	}
	pointToCSV := func() error {
		pointer := fmt.Sprintf("This table is too large for a sheet: see %s.", csvName(table))
		return errors.Join(sheet.SetRow("A1", []any{pointer}), sheet.Flush())
	}
	if table.Name != aboutSheet && table.Exceeds(mostRows) {
		return pointToCSV()
	}
	spans := spansOf(table)
	var cells []any
	for i, field := range table.Fields {
		cells = append(cells, cellText(field.Name))
		for part := 2; part <= spans[i]; part++ {
			cells = append(cells, fmt.Sprintf("%s (continued, %d)", field.Name, part))
		}
	}
	if len(cells) > excelize.MaxColumns {
		return pointToCSV()
	}
	const columnWidth = 18
	if err := errors.Join(
		sheet.SetColWidth(1, len(cells), columnWidth),
		sheet.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}),
		sheet.SetRow("A1", cells, excelize.RowOpts{StyleID: headerStyle}),
	); err != nil {
		return err
	}
	row := 1
	for values := range table.Rows {
		row, cells = row+1, cells[:0]
		for i, value := range values {
			cells = appendCells(cells, table.Fields[i].Type, value, spans[i])
		}
		if err := sheet.SetRow("A"+strconv.Itoa(row), cells); err != nil {
			return err
		}
	}
	return sheet.Flush()
}

// appendCells adds span cells for one value; nil is an empty cell.
func appendCells(cells []any, kind tidy.Type, value string, span int) []any {
	end := len(cells) + span
	switch {
	case value == "":
	case kind == tidy.Integer || kind == tidy.Number:
		number, _ := strconv.ParseFloat(value, 64) // The table spelt it from a number.
		cells = append(cells, number)
	case kind == tidy.Boolean:
		cells = append(cells, value == "true")
	default:
		for _, piece := range cellPieces(value) {
			cells = append(cells, piece)
		}
	}
	return append(cells, make([]any, end-len(cells))...)
}
