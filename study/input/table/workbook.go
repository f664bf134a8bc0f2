package table

import (
	"archive/zip"
	"fmt"

	"github.com/xuri/excelize/v2"

	"memaudit/storage/scratch"
	"memaudit/study/refuse"
)

func (r *reader) badWorkbook(why any) error {
	return refuse.Because("%s is not a readable xlsx workbook: %v", r.src.Name, why).Hint("save it again as xlsx or CSV")
}

// checkUnpacked may trust the declared sizes, since archive/zip reads no further.
func (r *reader) checkUnpacked() error {
	archive, err := zip.NewReader(r.src.Bytes(), r.src.Size)
	if err != nil {
		return r.badWorkbook(err)
	}
	var total uint64
	for _, member := range archive.File {
		total += min(member.UncompressedSize64, MaxUnpacked+1)
		if total > MaxUnpacked {
			return refuse.Because("%s is too large: the limit for an unpacked workbook is 2 GiB", r.src.Name).
				Of(refuse.TooLarge).Hint("save the table as CSV")
		}
	}
	return nil
}

func (r *reader) readWorkbook() error {
	if err := r.checkUnpacked(); err != nil {
		return err
	}
	// The library unpacks a large sheet to disk.
	folder, err := scratch.Folder("", "memaudit-sheets-")
	if err != nil {
		return err
	}
	defer func() { _ = scratch.Remove(folder) }()
	// Raw values keep the digits and dates that a cell's format would round or respell.
	book, err := guarded(func() (*excelize.File, error) {
		return excelize.OpenReader(r.src.Bytes(), excelize.Options{RawCellValue: true, UnzipSizeLimit: MaxUnpacked, TmpDir: folder})
	})
	if err != nil {
		return r.badWorkbook(err)
	}
	defer func() { _ = book.Close() }()
	if props, err := book.GetWorkbookProps(); err == nil && props.Date1904 != nil {
		r.epoch1904 = *props.Date1904
	}
	var best search
	for _, sheet := range book.GetSheetList() {
		if r.survey != nil {
			if err := r.eachRow(book, sheet, r.survey.seeRow); err != nil {
				return err
			}
			continue
		}
		var s search
		if err := r.eachRow(book, sheet, func(line int, cells []string) bool { return s.see(r.names, line, cells) }); err != nil {
			return err
		}
		if best.found && s.found {
			r.warn("%s: read sheet %s and left out sheet %s, which has such a table too", r.src.Name, r.sheet, sheet)
		} else if s.beats(best) {
			best, r.sheet = s, sheet
		}
	}
	if !best.found {
		return r.noHeader(best)
	}
	r.headerLine = best.line
	return r.eachRow(book, r.sheet, func(line int, cells []string) bool {
		r.take(line, cells)
		return true
	})
}

func (r *reader) eachRow(book *excelize.File, sheet string, take func(line int, cells []string) bool) error {
	rows, err := guarded(func() (*excelize.Rows, error) { return book.Rows(sheet) })
	if err != nil {
		return r.badWorkbook(err)
	}
	defer func() { _ = rows.Close() }()
	for line := 1; rows.Next(); line++ {
		cells, err := guarded(func() ([]string, error) { return rows.Columns(excelize.Options{RawCellValue: true}) })
		if err != nil {
			return r.badWorkbook(err)
		}
		if line > excelize.TotalRows {
			return r.badWorkbook(excelize.ErrMaxRows)
		}
		if !take(line, cells) {
			return nil
		}
	}
	if err := rows.Error(); err != nil {
		return r.badWorkbook(err)
	}
	return nil
}

// guarded keeps a damaged workbook from becoming a crash inside excelize.
func guarded[T any](call func() (T, error)) (result T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	return call()
}
