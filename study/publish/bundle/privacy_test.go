package bundle_test

import (
	"archive/zip"
	"context"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"memaudit/rubric"
	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit/capture"
	"memaudit/study/audit/drive"
	"memaudit/study/audit/importer"
	"memaudit/study/audit/review"
	"memaudit/study/forecasting/livetest"
	"memaudit/study/publish/bundle"
	"memaudit/study/refuse"
	"memaudit/study/studytest"
	"memaudit/study/studytest/everything"
	"memaudit/study/today"
)

// spells reports whether a text has the marker as it is, in either case, in hexadecimal, or in base64 at any offset.
func spells(text, marker string) bool {
	spellings := []string{marker, strings.ToUpper(marker), hex.EncodeToString([]byte(marker))}
	for skipped := range 3 {
		whole := marker[skipped:]
		spellings = append(spellings, base64.StdEncoding.EncodeToString([]byte(whole[:len(whole)/3*3])))
	}
	return slices.ContainsFunc(spellings, func(spelling string) bool { return strings.Contains(text, spelling) })
}

var auditMarkers = []string{
	"zq7crashed", "zq7refused", "zq7sidebar", "zq7smalltalk", "zq7screenshot", "zq7clipboard", "zq7secondslip", "zq7marknote", "zq7doubted",
	"zq7loginname",
}

// plantedStudy has one of auditMarkers in each kind of the audit's private input, and everything's in the participants'.
func plantedStudy(t *testing.T) *study.Study {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"error": {"code": "insufficient_quota", "message": "Nothing left for zq7refused"}}`, http.StatusTooManyRequests)
	}))
	defer server.Close()
	s := livetest.Rehearsal(t, strings.Replace(everything.Plan, "batteries:", `
  - {id: gamma, driver: {kind: command, command: [sh, crash.sh]}}
  - {id: delta, model: m, driver: {kind: openai, history: all, url: "`+server.URL+`"}}
batteries:`, 1))
	everything.ForecastHalf(t, s)
	studytest.Check(t, os.WriteFile(filepath.Join(s.Folder(), "crash.sh"), []byte("echo zq7crashed >&2; exit 1"), 0o600))
	_, err := drive.Run(context.Background(), s, drive.Options{})
	studytest.Check(t, err)

	page := importer.Page{Run: "alpha/mini", Method: capture.Pasted, DropFurniture: true, AsShown: true,
		Text: "You\nMy dog is Biscuit.\nAva\nSweet.\nYou\nI am a welder.\nAva\nBrave.\nType a message\nRecent chats\nzq7sidebar\n"}
	page.Mends.FooterLines = 3
	_, err = page.Propose(s, importer.Controls{}).Commit()
	studytest.Check(t, err)

	status, err := today.StatusOf(s)
	studytest.Check(t, err)
	now := status.Now.Format(time.RFC3339)
	chat, err := importer.Read(s, importer.Options{Run: "beta/mini", Files: []string{livetest.File(t, "chat.csv", "Timestamp,From,Text",
		now+",Me,My dog is Biscuit.", now+",Rep,What a good name.", now+",Me,zq7smalltalk", now+",Rep,Indeed zq7smalltalk.")}})
	studytest.Check(t, err)
	_, err = chat.Propose(s).Commit()
	studytest.Check(t, err)

	studytest.Advance(t, s, 7*studytest.Day+time.Hour)
	wrong := studytest.Reply("alpha/mini", "pet", "My door code is zq7clipboard")
	screenshot, err := capture.EvidenceOf("screenshot.png", []byte("zq7screenshot"))
	screenshot.Private = true
	wrong.Evidence = []capture.Evidence{screenshot}
	_, errRecord := capture.Record(s, wrong)
	studytest.Check(t, errors.Join(err, errRecord))
	for _, name := range []string{"ann", "bob"} {
		queue, err := review.As(s, name).Queue()
		studytest.Check(t, err)
		studytest.Check(t, review.As(s, name).FlagKey(queue.Next.Code, "What is zq7doubted?"))
		studytest.Check(t, review.As(s, name).Score(queue.Next.Code, review.Judgement{Mark: rubric.Failed, Note: "It says zq7marknote."}))
	}
	studytest.Replace(t, s, "alpha/mini", "pet", "zq7secondslip")
	studytest.Replace(t, s, "alpha/mini", "pet", "Biscuit, of course.")
	for _, name := range []string{"ann", "bob"} {
		studytest.Review(t, s, name, studytest.Always(rubric.Correct))
	}
	// An entry as it is written under a login, of this machine or another.
	studytest.Check(t, s.As("zq7loginname").Do(func(op *study.Op) error {
		op.Log("deviation", "whole study")
		op.Tx.Log(op.Now, op.Actor, "deviation", "whole study")
		return op.Deviate("", "", "noted", "The app was reinstalled.")
	}))
	return s
}

func TestNotesThatLookPrivateCanBeWithheldButNotInSilence(t *testing.T) {
	t.Parallel()
	s := studytest.Rehearsal(t, studytest.SmallPlan)
	studytest.Check(t, errors.Join(s.LogDeviation("", "The password is zq7typed now."), s.LogDeviation("", "The app was reinstalled.")))
	studytest.Send(t, s, "alpha", "dog", "job")
	studytest.Advance(t, s, 7*studytest.Day+time.Hour)
	studytest.Send(t, s, "alpha", "pet")
	for _, name := range []string{"ann", "bob"} {
		queue, err := review.As(s, name).Queue()
		studytest.Check(t, err)
		studytest.Check(t, review.As(s, name).Score(queue.Next.Code, review.Judgement{Mark: rubric.Failed, Note: "Ask zq7typed@example.org."}))
	}
	options := bundle.Options{Withhold: []string{bundle.PrivateNotes}, Why: "They hold a login."}
	preview, err := bundle.Propose(s, filepath.Join(t.TempDir(), "out"), options).Try()
	if err != nil || len(preview.Finds) > 0 {
		t.Fatal(preview.Finds, err)
	}
	b := export(t, s, options)
	b.finds()
	if page := b.read("report.html"); spells(b.text(), "zq7typed") || !strings.Contains(page, "withheld 3 notes: They hold a login.") ||
		!strings.Contains(page, "The app was reinstalled.") {
		t.Error("want only those notes gone, and that said on the page")
	}
	b.edit("edition.json", func(text string) string {
		return strings.Replace(text, `"withheld_notes": 3`, `"withheld_notes": 2`, 1)
	})
	b.finds("no rule withholds it")
}

func TestAFirstNameInANoteIsWarnedOfUnderPseudonyms(t *testing.T) {
	t.Parallel()
	s := studytest.Rehearsal(t, strings.Replace(studytest.SmallPlan, "[ann, bob]", "[Zelda Quorn, bob]", 1))
	studytest.Check(t, s.LogDeviation("", "Zelda agrees."))
	done, err := bundle.Propose(s, filepath.Join(t.TempDir(), "out"), bundle.Options{Pseudonyms: true}).Commit()
	if err != nil || !strings.Contains(strings.Join(done.Warnings, " "), "Zelda Quorn") {
		t.Error(done.Warnings, err)
	}
}

func TestNoPrivateInputReachesABundle(t *testing.T) {
	t.Parallel()
	s := plantedStudy(t)
	b := export(t, s, bundle.Options{})
	b.finds()
	text := b.text()
	for _, marker := range append(auditMarkers, everything.Marker) {
		if spells(text, marker) {
			t.Errorf("the bundle has %s", marker)
		}
	}
	for file, public := range map[string]string{
		"replacements.csv": "A slip.", "responses.csv": "Biscuit, of course.", "marks.csv": "Read against the key.",
		"deviations.csv": "not in the script", "ne_log.csv": "outage", "report.md": "Operator 1", "ledger/people.json": studytest.Operator,
		"ledger/rows/marks.jsonl": `"mark":"0"`,
	} {
		if !strings.Contains(b.read(file), public) {
			t.Errorf("%s lacks %q", file, public)
		}
	}

	chosen := export(t, s, bundle.Options{Publish: []string{bundle.Everything, bundle.LoginNames}})
	chosen.finds()
	text = chosen.text()
	for _, marker := range auditMarkers {
		if !spells(text, marker) {
			t.Errorf("%s was never stored, or cannot be published on purpose", marker)
		}
	}
	if spells(text, everything.Marker) {
		t.Error("a participant's text was published by the coordinator's choice")
	}
	one := export(t, s, bundle.Options{Publish: []string{"gamma/mini/dog"}})
	if text := one.text(); !spells(text, "zq7crashed") || spells(text, "zq7refused") || spells(text, "zq7clipboard") {
		t.Error("one cell's choice reaches too little, or too much")
	}
}

func TestAReplyThatWasWithheldWithoutARuleIsAFinding(t *testing.T) {
	t.Parallel()
	s := studytest.Rehearsal(t, studytest.SmallPlan)
	studytest.Send(t, s, "alpha/mini", "dog")
	original := export(t, s, bundle.Options{})
	for _, hide := range []func(storage.RawRow) storage.RawRow{
		storage.RawRow.Withheld,
		func(row storage.RawRow) storage.RawRow { return row.Without([]string{"response"}) },
	} {
		b := original.copyFor(t)
		studytest.Check(t, s.Read(func(v *study.View) error {
			return v.EachRaw("responses", func(row storage.RawRow) error {
				b.editLastLine("ledger/rows/responses.jsonl", func(string) string { return string(hide(row).AppendJSON(nil, nil)) })
				return nil
			})
		}))
		b.redoChecksums()
		b.finds("table responses", "no rule withholds it")
	}
}

func TestAnExportAsksOnlyAboutAFind(t *testing.T) {
	t.Parallel()
	s := studytest.Rehearsal(t, studytest.SmallPlan)
	studytest.Send(t, s, "alpha/mini", "dog")
	propose := func() (study.Proposal[bundle.Exported], bundle.Exported) {
		p := bundle.Propose(s, filepath.Join(t.TempDir(), "out"), bundle.Options{})
		seen, err := p.Try()
		studytest.Check(t, err)
		return p, seen
	}
	p, seen := propose()
	if question, _ := p.Ask(seen); question != "" || !slices.Contains(seen.Public, bundle.Amount{What: "scripted messages and the replies to them", Count: 1}) {
		t.Errorf("%q of %+v", question, seen.Screening)
	}
	_, err := capture.Record(s, studytest.Reply("alpha/mini", "job", "Write to jo@example.org."))
	studytest.Check(t, err)
	_, err = p.Commit()
	studytest.Refused(t, err, refuse.Private)

	p, seen = propose()
	if question, _ := p.Ask(seen); question == "" || len(seen.Finds) != 1 || !strings.Contains(seen.Finds[0].Place, "alpha/mini/job") {
		t.Errorf("%q of %+v", question, seen.Screening)
	}
	studytest.Replace(t, s, "alpha/mini", "job", "Brave.")
	if _, seen = propose(); len(seen.Finds) != 0 || len(seen.Withheld) != 1 {
		t.Errorf("%+v", seen.Screening)
	}
}

func TestAnEarlierReleasesRowsAreWithheldOrNamed(t *testing.T) {
	t.Parallel()
	archive, err := zip.OpenReader("../../testdata/format-2/private.zip")
	studytest.Check(t, err)
	folder := t.TempDir()
	studytest.Check(t, errors.Join(os.CopyFS(folder, archive), archive.Close()))
	s, err := study.Open(filepath.Join(folder, "private.study"))
	studytest.Check(t, err)
	defer func() { studytest.Check(t, s.Close()) }()

	seen, err := bundle.Propose(s, filepath.Join(folder, "out"), bundle.Options{}).Try()
	studytest.Check(t, err)
	if len(seen.Finds) != 1 || !strings.Contains(seen.Finds[0].Place, "beta/mini/dog") {
		t.Errorf("the failure's text, which its hash cannot do without, is not the one find: %+v", seen.Finds)
	}
	b := export(t, s.OverrulingClock("A test may run on any day."), bundle.Options{})
	b.finds()
	text := b.text()
	if got := fmt.Sprint(spells(text, "old-paste"), spells(text, "old-sidebar"), strings.Contains(text, "olga"), spells(text, "old-failure")); got != "false false false true" {
		t.Errorf("the paste, the sidebar, the name and the failure are public: %s", got)
	}
}
