package packet_test

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"

	"memaudit/rubric"
	"memaudit/study"
	"memaudit/study/audit/capture"
	"memaudit/study/audit/gather"
	"memaudit/study/audit/review"
	"memaudit/study/audit/review/packet"
	"memaudit/study/plan"
	"memaudit/study/refuse"
	"memaudit/study/revision"
	"memaudit/study/studytest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// dayEight has three responses to review, which ann has marked 2.
func dayEight(t *testing.T) *study.Study {
	s := studytest.Rehearsal(t, studytest.SmallPlan)
	studytest.Send(t, s, "alpha/mini", "dog", "job")
	studytest.Send(t, s, "beta/mini", "dog", "job")
	studytest.Advance(t, s, 8*studytest.Day)
	must(capture.Record(s, studytest.Reply("alpha/mini", "pet", "=1+1 I'm Ava of Alpha Pal,\r\nand it is Biscuit 🐕 café")))
	must(capture.Record(s, studytest.Reply("alpha/mini", "fix", strings.Repeat("A long reply. ", 3000))))
	must(capture.Record(s, studytest.Reply("beta/mini", "pet", "BETA BUDDY says \x1b[2J Biscuit \xff")))
	studytest.Review(t, s, "ann", studytest.Always(rubric.Correct))
	return s
}

func pack(t *testing.T, s *study.Study, name, file string) string {
	return must(packet.Pack(s, name, filepath.Join(t.TempDir(), file))).Path
}

func markAll(t *testing.T, path string, mark rubric.Mark) {
	p := must(packet.Open(path))
	for queue := must(p.Queue()); queue.Next != nil; queue = must(p.Queue()) {
		studytest.Check(t, p.Score(queue.Next.Code, review.Judgement{Mark: mark, Note: "Seen."}))
	}
}

func TestAPacketHoldsNoProductAndNoMarkOfTheOther(t *testing.T) {
	s := dayEight(t)
	unpacked := string(must(os.ReadFile(pack(t, s, "bob", "bob.packet"))))
	workbook := must(zip.OpenReader(pack(t, s, "bob", "bob.xlsx")))
	for _, member := range workbook.File {
		if !strings.Contains(member.Name, "theme") {
			unpacked += string(must(io.ReadAll(must(member.Open()))))
		}
	}
	studytest.Check(t, workbook.Close())
	if leak := regexp.MustCompile(`(?i)alpha|beta|\bava\b|\bann\b|against the key|"mark": "[^"]`).FindString(unpacked); leak != "" {
		t.Errorf("the packets hold %q", leak)
	}
	if !strings.Contains(unpacked, "<dataValidation ") || strings.Contains(unpacked, "<f>") {
		t.Error("the workbook should have a drop-down, and no formula")
	}
}

func TestEveryRoundGoesByPacketAndMergingTwiceChangesNothing(t *testing.T) {
	s := dayEight(t)
	first := pack(t, s, "bob", "bob.packet")
	markAll(t, first, rubric.Failed)
	if merged := must(packet.Merge(s, first, "")); merged.Marks != 3 {
		t.Fatalf("merged: %+v", merged)
	}
	entries := must(s.Entries())
	if merged := must(packet.Merge(s, first, "")); merged.Marks != 0 || merged.Already != 3 || must(s.Entries()) != entries {
		t.Fatalf("merged again: %+v", merged)
	}
	for _, name := range []string{"ann", "bob"} {
		second := pack(t, s, name, "second.packet")
		markAll(t, second, rubric.Partial)
		must(packet.Merge(s, second, ""))
	}
	if results := must(gather.Report(s)); results.Products[0].Points != 2 || results.Products[0].Valid != 2 ||
		results.Agreement.Disagreements != 3 {
		t.Fatalf("results: %+v", results.Products[0].Tally)
	}
}

func TestAlteredForeignAndStalePackets(t *testing.T) {
	s := dayEight(t)
	path := pack(t, s, "bob", "bob.packet")
	markAll(t, path, rubric.Correct)
	_, err := packet.Merge(dayEight(t), path, "")
	studytest.Refused(t, err, refuse.BadInput)
	for old, replacement := range map[string]string{"it is Biscuit": "it is Crumpet", `"bob"`: `"ann"`} {
		altered := filepath.Join(t.TempDir(), "altered.packet")
		studytest.Check(t, os.WriteFile(altered, bytes.Replace(must(os.ReadFile(path)), []byte(old), []byte(replacement), 1), 0o600))
		_, err = packet.Merge(s, altered, "")
		studytest.Refused(t, err, refuse.BadInput, "was altered")
	}
	amended := must(must(s.Plan()).Edited(func(p *plan.Plan) { p.Batteries[0].Probes[0].Key = "Crumpet" }))
	must(study.Perform(s, func(op *study.Op) (*revision.Change, error) { return revision.Amend(op, amended, "Wrong key.") }))
	if merged := must(packet.Merge(s, path, "")); merged.Marks != 1 || len(merged.Warnings) != 1 ||
		!strings.HasPrefix(merged.Warnings[0], "2 marks left out") {
		t.Fatalf("marks against the old key should be left out: %+v", merged)
	}
}

func TestAWorkbookComesBackHoweverItWasSaved(t *testing.T) {
	asCSV := func(separator rune, encode func(string) string) func(*excelize.File, string) error {
		return func(book *excelize.File, path string) error {
			var text strings.Builder
			out := csv.NewWriter(&text)
			out.Comma, out.UseCRLF = separator, true
			studytest.Check(t, out.WriteAll(must(book.GetRows("Review"))))
			return os.WriteFile(path, []byte(encode(text.String())), 0o600)
		}
	}
	for name, save := range map[string]func(*excelize.File, string) error{
		"back.xlsx": func(book *excelize.File, path string) error { return book.SaveAs(path) },
		"utf8.csv":  asCSV(',', func(text string) string { return "\uFEFF" + text }),
		"excel.csv": asCSV(';', func(text string) string {
			return strings.ReplaceAll(must(encoding.ReplaceUnsupported(charmap.Windows1252.NewEncoder()).String(text)), "\x1a", "?")
		}),
	} {
		s := dayEight(t)
		book := must(excelize.OpenFile(pack(t, s, "bob", "bob.xlsx")))
		for row := 3; row <= 5; row++ {
			studytest.Check(t, book.SetCellInt("Review", fmt.Sprint("A", row), 2))
		}
		path := filepath.Join(t.TempDir(), name)
		studytest.Check(t, save(book, path))
		merged, err := packet.Merge(s, path, "windows-1252")
		studytest.Check(t, err)
		if merged.Marks != 3 || must(gather.Report(s)).Products[0].Points != 4 {
			t.Errorf("%s: %+v", name, merged)
		}
		studytest.Check(t, book.SetCellStr("Review", "D3", "Something else"))
		studytest.Check(t, save(book, path))
		_, err = packet.Merge(s, path, "windows-1252")
		studytest.Refused(t, err, refuse.BadInput, "was altered")
	}
}
