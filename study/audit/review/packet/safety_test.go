package packet_test

import (
	"encoding/csv"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"memaudit/study"
	"memaudit/study/audit/capture"
	"memaudit/study/audit/review"
	"memaudit/study/audit/review/packet"
	"memaudit/study/input"
	"memaudit/study/refuse"
	"memaudit/study/studytest"
)

// answered has one response to review.
func answered(t *testing.T, reviewer string, attempt capture.Attempt) *study.Study {
	s := studytest.Rehearsal(t, strings.Replace(studytest.SmallPlan, "bob", reviewer, 1))
	studytest.Send(t, s, "alpha/mini", "dog", "job")
	studytest.Advance(t, s, 8*studytest.Day)
	must(capture.Record(s, attempt))
	return s
}

func reply(text string) capture.Attempt { return studytest.Reply("alpha/mini", "pet", text) }

func TestWritersOnOnePacketLoseNothingEvenThroughALink(t *testing.T) {
	path := pack(t, answered(t, "bob", reply("Biscuit.")), "bob", "bob.packet")
	link := filepath.Join(t.TempDir(), "link.packet")
	if err := os.Symlink(path, link); err != nil {
		t.Skip(err)
	}
	code := must(must(packet.Open(path)).Queue()).Next.Code
	var writers sync.WaitGroup
	for n := range 12 {
		p := must(packet.Open([]string{path, link}[n%2]))
		writers.Go(func() {
			if err := p.FlagKey(code, "doubt!"); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if kept := strings.Count(string(must(os.ReadFile(path))), "doubt!"); kept != 12 {
		t.Errorf("%d of 12 notes were kept", kept)
	}
	if files := must(os.ReadDir(filepath.Dir(path))); len(files) != 1 {
		t.Errorf("left beside the packet: %v", files)
	}
}

func TestAChangedNoteOrFlagOfAMergedMarkIsNamed(t *testing.T) {
	s := answered(t, "bob", reply("Rex."))
	path := pack(t, s, "bob", "bob.packet")
	markAll(t, path, "0")
	must(packet.Merge(s, path, ""))
	for want, revised := range map[string]review.Judgement{
		"":                        {Mark: "0", Note: "Seen."},
		"1 changed note left out": {Mark: "0", Note: "Another dog."},
		"1 changed flag left out": {Mark: "0", Note: "Seen.", Invented: true},
	} {
		must(must(packet.Open(path)).ReviseCell(review.LastMark, revised))
		merged := must(packet.Merge(s, path, ""))
		if got, _, _ := strings.Cut(strings.Join(merged.Warnings, ""), " ("); got != want || merged.Already != 1 {
			t.Errorf("want %q, got %+v", want, merged)
		}
	}
}

func markedCSV(t *testing.T, s *study.Study, reviewer, note string) string {
	rows := must(must(excelize.OpenFile(pack(t, s, reviewer, "out.xlsx"))).GetRows("Review"))
	rows[2][0], rows[2][1] = "2", note
	var text strings.Builder
	studytest.Check(t, csv.NewWriter(&text).WriteAll(rows))
	return text.String()
}

func markedPacket(t *testing.T, s *study.Study, reviewer, note string) string {
	p := must(packet.Open(pack(t, s, reviewer, "out.packet")))
	studytest.Check(t, p.Score(must(p.Queue()).Next.Code, review.Judgement{Mark: "2", Note: note}))
	return string(must(os.ReadFile(p.Path)))
}

func saveAs(t *testing.T, text, name string) string {
	encoded := must(encoding.ReplaceUnsupported(must(htmlindex.Get(name)).NewEncoder()).String(text))
	path := filepath.Join(t.TempDir(), "back")
	studytest.Check(t, os.WriteFile(path, []byte(strings.ReplaceAll(encoded, "\x1a", "?")), 0o600))
	return path
}

func TestAnotherEncodingMergesOnceItIsNamed(t *testing.T) {
	for _, c := range []struct{ encoding, reviewer, reply, note string }{
		{"windows-1251", "Борис", "Это Бисквит 🐕", "Верно"},
		{"shift_jis", "bob", "名前はソラ、表の犬です", "正解"},
	} {
		for _, marked := range []func(*testing.T, *study.Study, string, string) string{markedCSV, markedPacket} {
			s := answered(t, c.reviewer, reply(c.reply))
			text := marked(t, s, c.reviewer, c.note)
			path := saveAs(t, text, c.encoding)
			_, err := packet.Merge(s, path, "")
			if !errors.Is(err, refuse.UnknownEncoding) {
				t.Errorf("got %v", err)
			}
			edited := saveAs(t, strings.Replace(text, string([]rune(c.reply)[:3]), "", 1), c.encoding)
			_, err = packet.Merge(s, edited, input.Encoding(c.encoding))
			studytest.Refused(t, err, refuse.BadInput, "was altered")
			must(packet.Merge(s, path, input.Encoding(c.encoding)))
			if got := must(review.As(s, c.reviewer).Marked(review.LastMark)).Given.Note; got != c.note {
				t.Errorf("%s: the note is %q", c.encoding, got)
			}
		}
	}
}

func TestReviewersSeeTheReplyAsItWasShown(t *testing.T) {
	const stored = "It is \ue200entity\ue202Biscuit\ue201."
	attempt := reply(stored)
	attempt.Shown = "It is Biscuit."
	s := answered(t, "bob", attempt)
	if got := must(must(packet.Open(pack(t, s, "bob", "bob.packet"))).Queue()).Next.Response; got != attempt.Shown {
		t.Errorf("the packet shows %q", got)
	}
	if detail := must(capture.DetailOf(s, "alpha/mini/pet")); *detail.Response != stored || detail.Text() != attempt.Shown {
		t.Errorf("the cell has %+v", detail)
	}
	if v := must(s.Verify(nil)); !v.OK {
		t.Error(v.Findings)
	}
}

func TestNoOutputReplacesAnInputOrAnyonesWork(t *testing.T) {
	s := answered(t, "bob", reply("Biscuit."))
	folder := t.TempDir()
	at := func(name string) string { return filepath.Join(folder, name) }
	write := func(w io.Writer) error {
		_, err := io.WriteString(w, "rows")
		return err
	}
	studytest.Check(t, study.ReplaceFile(at("in.csv"), write))
	studytest.Check(t, study.ReplaceFile(at("in.csv"), write))
	must(input.ReadBytes(at("in.csv"), "a table", 100))
	studytest.Check(t, os.Link(at("in.csv"), at("hard")))
	if err := os.Symlink(at("in.csv"), at("soft")); err != nil {
		t.Skip(err)
	}
	for path, what := range map[string]string{
		folder + "/./in.csv": "input", at("hard"): "input", at("soft"): "input", folder: "not an ordinary file",
		s.Path(): "a study", s.Path() + "-wal": "part of a study",
		pack(t, s, "bob", "bob.packet"): "packet", pack(t, s, "bob", "bob.xlsx"): "workbook",
	} {
		studytest.Refused(t, study.ReplaceFile(path, write), refuse.Exists, what)
	}
}
