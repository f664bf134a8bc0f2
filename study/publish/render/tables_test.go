package render

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"memaudit/rubric"
	"memaudit/study/audit/capture"
	"memaudit/study/audit/report"
	"memaudit/study/audit/review"
	"memaudit/study/publish"
	kit "memaudit/study/studytest"
	"memaudit/study/text/tidy"
)

func openWorkbook(t *testing.T, content []byte) *excelize.File {
	t.Helper()
	book, err := excelize.OpenReader(bytes.NewReader(content))
	kit.Check(t, err)
	t.Cleanup(func() { kit.Check(t, book.Close()) })
	return book
}

func sheetRecords(t *testing.T, book *excelize.File, sheet string) []map[string]string {
	t.Helper()
	rows, err := book.GetRows(sheet, excelize.Options{RawCellValue: true})
	kit.Check(t, err)
	return byHeader(rows)
}

func TestTablesGiveTheReportsFigures(t *testing.T) {
	s := kit.Rehearsal(t, kit.SmallPlan)
	kit.Finish(t, s, func(b *review.Blinded) rubric.Mark {
		if b.Key == "Pilot" {
			return "1"
		}
		return "2"
	})
	all, files := published(t, s)
	book := openWorkbook(t, files["report.xlsx"])
	for _, scores := range [][]map[string]string{byHeader(csvRows(t, files["scores.csv"])), sheetRecords(t, book, "scores")} {
		whole := slices.DeleteFunc(scores, func(row map[string]string) bool { return row["scope"] != "whole" })
		equal(t, len(whole), 2)
		for i, p := range all.Products {
			row := whole[i]
			equal(t, []string{row["product"], row["study"]}, []string{p.ID, "rehearsal"})
			for column, want := range map[string]float64{
				"na": float64(p.NA), "points": float64(p.Points), "max_points": float64(p.MaxPoints),
				"percent": *p.Percent, "bounds_hi": p.Bounds.Hi,
			} {
				if got, err := strconv.ParseFloat(row[column], 64); err != nil || math.Abs(got-want) > 1e-12 {
					t.Errorf("%s of %s is %q, want %v", column, p.ID, row[column], want)
				}
			}
		}
	}
	kind, err := book.GetCellType("scores", "F2")
	kit.Check(t, err)
	equal(t, kind, excelize.CellTypeUnset) // A cell without a type is a number.
	equal(t, len(sheetRecords(t, book, "marks")), 2*all.Agreement.Pairs)
	equal(t, len(sheetRecords(t, book, "responses")), 4+all.Agreement.Pairs)

	var described dataPackage
	kit.Check(t, json.Unmarshal(files["datapackage.json"], &described))
	equal(t, strings.Contains(described.Description, "rehearsal"), true)
	sheets := []string{aboutSheet}
	for _, r := range described.Resources {
		sheets = append(sheets, r.Name)
		rows := csvRows(t, files[r.Path])
		equal(t, len(rows[0]), len(r.Schema.Fields))
		equal(t, len(rows)-1, len(sheetRecords(t, book, r.Name)))
	}
	equal(t, book.GetSheetList(), sheets)
}

func TestStandingsTablesGiveTheReportsFigures(t *testing.T) {
	earned, interval := rubric.Earned{Points: 3, MaxPoints: 4, Percent: new(75.0)}, &rubric.Range{Lo: 10, Hi: 90}
	r := &report.Report{Products: []report.Product{{Name: "Alpha"}}}
	r.Standings.Products = []rubric.Standing{{
		ID: "a", Accounts: 2, Earned: earned, Interval: interval, AheadOf: []string{"b", "c"},
		Cells:      rubric.Tally{Planned: 3, Valid: 2, NE: 1},
		Incomplete: true, ByAccount: []rubric.AccountScore{{Run: "a/p1", Earned: earned}, {Run: "a/p2"}},
		Retention: &rubric.Retention{
			Days:   []rubric.RetentionDay{{Day: 7, Earned: earned, Interval: interval}, {Day: 30, Earned: earned}},
			Change: rubric.Change{Difference: new(20.0), Interval: interval},
		},
	}}
	r.Standings.Pairs = []rubric.Pairing{
		{A: "a", B: "b", Personas: 2, Difference: 50, Interval: *interval, P: 0.01, PAdjusted: 0.02, Verdict: rubric.AAhead},
	}
	var got []string
	for _, table := range []tidy.Table{standingTable(r), accountTable(r), pairTable(r), retentionTable(r)} {
		for row := range table.Rows {
			got = append(got, strings.Join(row, ","))
		}
	}
	equal(t, got, []string{
		"a,Alpha,,2,3,2,0,1,0,3,4,75,10,90,true,b c,,,",
		"a/p1,a,p1,3,4,75", "a/p2,a,p2,0,0,",
		"a,b,2,50,10,90,0.01,0.02,a_ahead",
		"a,7,3,4,75,10,90,,,", "a,30,3,4,75,,,20,10,90",
	})
}

func TestMarksStayBlindAndAreNeverNA(t *testing.T) {
	s := kit.Rehearsal(t, kit.SmallPlan)
	kit.Send(t, s, "alpha", "dog", "job")
	kit.Advance(t, s, 7*kit.Day)
	kit.Send(t, s, "alpha", "pet")
	kit.Review(t, s, "ann", kit.Always("2"))
	_, files := published(t, s)
	equal(t, len(csvRows(t, files["marks.csv"])), 1)
	equal(t, []string{markText("NA"), markText("NE"), markText("0")}, []string{"not_available", "no_evidence", "0"})
}

func TestResponsesStayTextAndWhole(t *testing.T) {
	const formula = `=SUM(1,2)`
	long := strings.Repeat("😀", cellUnits) + " end"
	s := kit.Rehearsal(t, kit.SmallPlan)
	for _, c := range [][2]string{{"dog", formula}, {"job", long}} {
		_, err := capture.Record(s, kit.Reply("alpha", c[0], c[1]))
		kit.Check(t, err)
	}
	_, files := published(t, s)
	inCSV, inBook := byHeader(csvRows(t, files["responses.csv"])), sheetRecords(t, openWorkbook(t, files["report.xlsx"]), "responses")
	equal(t, inCSV[0]["response"], "'"+formula)
	equal(t, inCSV[1]["response"], long)
	equal(t, inBook[0]["response"], formula)
	equal(t, inBook[1]["response"]+inBook[1]["response (continued, 2)"]+inBook[1]["response (continued, 3)"], long)
	equal(t, slices.ContainsFunc(linesOf(t, files["report.xlsx"]), func(line string) bool {
		return strings.HasPrefix(line, "formula")
	}), false)
}

func workbookOf(t *testing.T, mostRows int, texts ...string) []byte {
	t.Helper()
	all, err := publish.Of(kit.Rehearsal(t, kit.SmallPlan), nil)
	kit.Check(t, err)
	table := tidy.Of("texts", "", slices.Values(texts), tidy.Text("text", "", func(text string) string { return text }))
	var out bytes.Buffer
	kit.Check(t, writeWorkbook(&out, all, []tidy.Table{table}, mostRows))
	return out.Bytes()
}

func TestWorkbookLosesNoCharacter(t *testing.T) {
	given := []string{"a_x000D_b", "_x005F_x000D_", "_xD800_", "a\x1b\xff", " a\r\n\tb ", "007", "_x005F_"}
	want := []string{"a_x000D_b", "<U+005F>x005F_x000D_", "<U+005F>xD800_", "a<U+001B><0xFF>", " a\r\n\tb ", "007", "_x005F_"}
	var got []string
	for _, row := range sheetRecords(t, openWorkbook(t, workbookOf(t, sheetRows, given...)), "texts") {
		got = append(got, row["text"])
	}
	equal(t, got, want)
}

func TestTooLongATablePointsToItsCSV(t *testing.T) {
	lines := linesOf(t, workbookOf(t, 2, "a", "b", "c"))
	equal(t, lines[len(lines)-2:], []string{"sheet texts", "texts: This table is too large for a sheet: see texts.csv."})
}

func TestWorkbookLinesShowFormulas(t *testing.T) {
	book := openWorkbook(t, workbookOf(t, sheetRows, "a"))
	kit.Check(t, book.SetCellFormula("texts", "A2", "1+1"))
	changed, err := book.WriteToBuffer()
	kit.Check(t, err)
	lines := linesOf(t, changed.Bytes())
	equal(t, lines[len(lines)-1], "formula =1+1 in A2 of xl/worksheets/sheet2.xml")
	if _, err := WorkbookLines([]byte("text")); err == nil {
		t.Error("text passed for a workbook")
	}
}
