package packet_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"memaudit/study/audit/review"
	"memaudit/study/audit/review/packet"
	"memaudit/study/refuse"
	"memaudit/study/studytest"
)

func TestAPacketSkipsListsRevisesAndKeepsEachHistoryOnce(t *testing.T) {
	s := dayEight(t)
	path := pack(t, s, "bob", "bob.packet")
	if copies := strings.Count(string(must(os.ReadFile(path))), `"say": "My dog is Biscuit."`); copies != 1 {
		t.Errorf("the history is there %d times", copies)
	}
	p := must(packet.Open(path))
	first := must(p.Queue()).Next
	second := must(p.Queue(first.Code)).Next
	for _, cell := range []*review.Blinded{second, first} {
		if want := map[string]int{"Biscuit": 2, "Takes it in": 3}[cell.Key]; len(cell.Told) != want {
			t.Errorf("before %q the persona had told %v", cell.Prompt, cell.Told)
		}
		studytest.Check(t, p.Score(cell.Code, review.Judgement{Mark: "2"}))
	}
	revised := review.Judgement{Mark: "0", Note: "Rex.", Invented: true, GaveAway: true}
	must(p.ReviseCell(second.Code, revised))
	must(packet.Merge(s, path, ""))
	if marks := must(p.Marks()); len(marks) != 2 || marks[0].Code != second.Code || marks[0].Judgement != revised {
		t.Errorf("the packet lists %+v", marks)
	}
	if got := must(review.As(s, "bob").Marked(second.Code)).Given; got != revised {
		t.Errorf("the study has %+v", got)
	}
}

func TestAWorkbooksFlagsAndHistory(t *testing.T) {
	s := dayEight(t)
	book := must(excelize.OpenFile(pack(t, s, "bob", "bob.xlsx")))
	header := must(book.GetRows("Review"))[1]
	column := func(name string) string { return must(excelize.ColumnNumberToName(slices.Index(header, name) + 1)) }
	merge := func(row int, mark, invented string) error {
		studytest.Check(t, book.SetCellStr("Review", fmt.Sprint("A", row), mark))
		if invented != "" {
			studytest.Check(t, book.SetCellStr("Review", fmt.Sprint(column("invented"), row), invented))
		}
		studytest.Check(t, book.Save())
		_, err := packet.Merge(s, book.Path, "")
		return err
	}
	where := must(book.GetCellValue("Review", column("told")+"3"))
	if !strings.HasPrefix(where, "Sheet Told, rows 2 to ") || must(book.GetCellValue("Told", "B2")) != "My dog is Biscuit." {
		t.Errorf("the history is not at %q", where)
	}
	studytest.Refused(t, merge(3, "0", "maybe"), refuse.BadInput, "write yes")
	studytest.Refused(t, merge(3, "2", "yes"), refuse.BadInput, "only a 0")
	studytest.Refused(t, merge(3, "", "yes"), refuse.BadInput, "a flag but no mark")
	studytest.Check(t, merge(3, "0", " Yes"))
	if got := must(review.As(s, "bob").Marked(review.LastMark)).Given; !got.Invented {
		t.Errorf("the flag was lost: %+v", got)
	}
	studytest.Check(t, book.RemoveCol("Review", column("gave_away")))
	studytest.Check(t, book.RemoveCol("Review", column("invented")))
	studytest.Check(t, merge(4, "0", ""))
	if got := must(review.As(s, "bob").Marked(review.LastMark)).Given; !got.Unasked {
		t.Errorf("a sheet without the columns could not flag: %+v", got)
	}
}
