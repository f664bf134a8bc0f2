// Package render renders a study's results as the files of a bundle. The same
// rows give the same bytes, apart from the workbook's container.
package render

import (
	"cmp"
	"io"

	"memaudit/study"
	"memaudit/study/publish"
	"memaudit/study/publish/render/webpage"
)

// File is one published file. Name has slashes on every system.
type File struct {
	Name  string
	Write func(io.Writer) error
}

// Files lists the page, its charts, the tables and the TargetSpace records. Several may be written at once,
// so each reads the study afresh, and it must not change meanwhile.
func Files(v *study.View, all *publish.Results) ([]File, error) {
	replies := &replies{study: v.Study()}
	tables, err := auditTables(v, all, replies)
	if err != nil {
		return nil, err
	}
	var records []File
	if board := all.Forecasting; board != nil {
		tables = append(tables, leaderboardTable(board).OfStudy(all.Kind()), board.PerTask(false))
		records = targetSpaceFiles(v.Study(), all)
	}
	files := []File{replies.file("report.xlsx", func(w io.Writer) error { return writeWorkbook(w, all, tables, sheetRows) })}
	for _, table := range tables {
		files = append(files, replies.file(csvName(table), table.WriteCSV))
	}
	files = append(files, File{"datapackage.json", func(w io.Writer) error { return writeDataPackage(w, all, tables) }})
	files = append(files, records...)
	shown := all.Rounded()
	for _, chart := range webpage.Charts(shown) {
		files = append(files, File{chart.Name, chart.Write})
	}

	var downloads []string
	for _, file := range files {
		downloads = append(downloads, file.Name)
	}
	page := File{"report.html", func(w io.Writer) error {
		return v.Study().Read(func(own *study.View) error { return webpage.Write(w, own, shown, downloads) })
	}}
	// The page takes longest, so it starts first.
	return append([]File{page}, files...), nil
}

// standing keeps a rehearsal from passing for a study.
func standing(all *publish.Results) string {
	return cmp.Or(all.KindCautions().String(), "This is a live study.")
}
