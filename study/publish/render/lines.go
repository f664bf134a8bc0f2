package render

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"memaudit/storage/scratch"
)

// WorkbookLines gives each sheet's rows as lines of text, and then a line for
// each formula, so that two workbooks can be compared.
func WorkbookLines(data []byte) (lines []string, err error) {
	folder, err := scratch.Folder("", "memaudit-sheets-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = scratch.Remove(folder) }()
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{TmpDir: folder})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, book.Close()) }()
	for _, sheet := range book.GetSheetList() {
		lines, err = appendSheetLines(append(lines, "sheet "+sheet), book, sheet)
		if err != nil {
			return nil, err
		}
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	for _, part := range archive.File {
		lines, err = appendFormulas(lines, part)
		if err != nil {
			return nil, err
		}
	}
	return lines, nil
}

func appendSheetLines(lines []string, book *excelize.File, sheet string) (_ []string, err error) {
	rows, err := book.Rows(sheet)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	for rows.Next() {
		cells, err := rows.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return nil, err
		}
		for i, cell := range cells {
			if strings.ContainsAny(cell, "\t\r\n\"") {
				cells[i] = strconv.Quote(cell)
			}
		}
		lines = append(lines, sheet+": "+strings.Join(cells, "\t"))
	}
	return lines, rows.Error()
}

// appendFormulas reads the XML itself: asking the library about a cell would
// load the whole sheet.
func appendFormulas(lines []string, part *zip.File) (_ []string, err error) {
	if !strings.HasSuffix(strings.ToLower(part.Name), ".xml") {
		return lines, nil
	}
	content, err := part.Open()
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, content.Close()) }()
	decoder := xml.NewDecoder(content)
	var cell string
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return lines, nil
		} else if err != nil {
			return nil, err
		}
		element, _ := token.(xml.StartElement)
		switch element.Name.Local {
		case "c":
			for _, attribute := range element.Attr {
				if attribute.Name.Local == "r" {
					cell = attribute.Value
				}
			}
		case "f":
			var formula string
			if err := decoder.DecodeElement(&formula, &element); err != nil {
				return nil, err
			}
			lines = append(lines, fmt.Sprintf("formula =%s in %s of %s", formula, cell, part.Name))
		}
	}
}

// SameWorkbook reports whether two workbooks have the same parts, in any order. It is far quicker than comparing their lines.
func SameWorkbook(a, b []byte) bool {
	first, errFirst := partHashes(a)
	second, errSecond := partHashes(b)
	return errFirst == nil && errSecond == nil && slices.Equal(first, second)
}

func partHashes(data []byte) (hashes []string, err error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	for _, part := range archive.File {
		content, err := part.Open()
		if err != nil {
			return nil, err
		}
		digest := sha256.New()
		_, err = io.Copy(digest, content)
		err = errors.Join(err, content.Close())
		if err != nil {
			return nil, err
		}
		hashes = append(hashes, part.Name+string(digest.Sum(nil)))
	}
	slices.Sort(hashes)
	return hashes, nil
}
