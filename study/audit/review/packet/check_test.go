package packet_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/xuri/excelize/v2"

	"memaudit/rubric"
	"memaudit/study"
	"memaudit/study/audit/review/packet"
	"memaudit/study/plan"
	"memaudit/study/refuse"
	"memaudit/study/revision"
	"memaudit/study/studytest"
)

func amend(s *study.Study, edit func(*plan.Plan)) {
	amended := must(must(s.Plan()).Edited(edit))
	must(study.Perform(s, func(op *study.Op) (*revision.Change, error) { return revision.Amend(op, amended, "A slip.") }))
}

// markFiles marks a packet and a workbook of three cells, and requires that an altered copy of each is refused.
func markFiles(t *testing.T, s *study.Study, packed, workbook string) {
	markAll(t, packed, rubric.Correct)
	altered := filepath.Join(t.TempDir(), "altered")
	changed := bytes.Replace(must(os.ReadFile(packed)), []byte("café"), []byte("cafe"), 1)
	studytest.Check(t, os.WriteFile(altered+".packet", changed, 0o600))
	book := must(excelize.OpenFile(workbook))
	for row := 3; row <= 5; row++ {
		studytest.Check(t, book.SetCellInt("Review", fmt.Sprint("A", row), 2))
	}
	studytest.Check(t, book.Save())
	studytest.Check(t, book.SetCellStr("Review", "D3", "[product]"))
	studytest.Check(t, book.SaveAs(altered+".xlsx"))
	for _, ending := range []string{".packet", ".xlsx"} {
		_, err := packet.Merge(s, altered+ending, "")
		studytest.Refused(t, err, refuse.BadInput, "was altered")
	}
}

func expectMerged(t *testing.T, s *study.Study, marks, warnings int, paths ...string) {
	t.Helper()
	for _, path := range paths {
		merged, err := packet.Merge(s, path, "")
		studytest.Check(t, err)
		if merged.Marks != marks || len(merged.Warnings) != warnings {
			t.Errorf("%s: want %d marks and %d warnings, got %+v", filepath.Base(path), marks, warnings, merged)
		}
	}
}

// A format-1 memaudit made testdata/released: never regenerate it. Its replies hold
// "Avas", "#AlphaPal" and "Quill-7b", which that version left unmasked.
func released(t *testing.T) (s *study.Study, packed, workbook string) {
	folder := t.TempDir()
	studytest.Check(t, os.CopyFS(folder, os.DirFS("testdata/released")))
	s = must(study.Open(filepath.Join(folder, "small.study"))).As(studytest.Operator).OverrulingClock("The fixture has its own date.")
	t.Cleanup(func() { studytest.Check(t, s.Close()) })
	packed, workbook = filepath.Join(folder, "ann.packet"), filepath.Join(folder, "bob.xlsx")
	markFiles(t, s, packed, workbook)
	return s, packed, workbook
}

func TestReleasedPacketsMergeWhole(t *testing.T) {
	s, packed, workbook := released(t)
	expectMerged(t, s, 3, 0, packed, workbook)
}

func TestReleasedPacketsLoseOnlyAmendedCells(t *testing.T) {
	s, packed, workbook := released(t)
	amend(s, func(p *plan.Plan) { p.Batteries[0].Probes[0].Key = "Crumpet" })
	expectMerged(t, s, 1, 1, packed, workbook)
}

func TestAChangeOfMaskingSpoilsNoPacket(t *testing.T) {
	for _, format := range []int{0, 1} {
		s := dayEight(t)
		paths := []string{pack(t, s, "bob", "bob.packet"), pack(t, s, "bob", "bob.xlsx")}
		amend(s, func(p *plan.Plan) { p.Products[1].Aliases = []string{"Biscuit", "long"} })
		markFiles(t, s, paths[0], paths[1])
		expectMerged(t, s, 3, 0, paths[format])
	}
}
