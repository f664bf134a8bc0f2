// Package render renders a study's results as the files of a bundle. The same
// rows give the same bytes, apart from the workbook's container.
package render

import (
	"cmp"
	"io"
	"slices"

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
	shown := all.Rounded()
	var charts []File
	for _, chart := range webpage.Charts(shown) {
		charts = append(charts, File{chart.Name, chart.Write})
	}

	var downloads []string
	for _, file := range slices.Concat(files, records, charts) {
		downloads = append(downloads, file.Name)
	}
	page := File{"report.html", func(w io.Writer) error {
		return v.Study().Read(func(own *study.View) error { return webpage.Write(w, own, shown, downloads) })
	}}
	// What takes longest starts first. The last of the records counts the others, so it would only wait for them.
	last := max(len(records)-1, 0)
	return slices.Concat([]File{page}, records[:last], files, charts, records[last:]), nil
}

// standing keeps a rehearsal from passing for a study.
func standing(all *publish.Results) string {
	return cmp.Or(all.KindCautions().String(), "This is a live study.")
}
