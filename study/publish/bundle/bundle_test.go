package bundle_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"memaudit/rubric"
	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit/report"
	"memaudit/study/audit/review"
	"memaudit/study/plan"
	"memaudit/study/publish"
	"memaudit/study/publish/bundle"
	"memaudit/study/publish/render"
	"memaudit/study/refuse"
	"memaudit/study/revision"
	"memaudit/study/studytest"
	"memaudit/study/studytest/everything"
	"memaudit/study/today"
)

// exported is a bundle's folder.
type exported struct {
	*testing.T
	path string
}

func export(t *testing.T, s *study.Study, options bundle.Options) exported {
	t.Helper()
	done, err := bundle.Propose(s, filepath.Join(t.TempDir(), "bundle"), options).Commit()
	studytest.Check(t, err)
	return exported{t, done.Path}
}

func (b exported) copyFor(t *testing.T) exported {
	path := filepath.Join(t.TempDir(), "copy")
	studytest.Check(t, os.CopyFS(path, os.DirFS(b.path)))
	return exported{t, path}
}

func (b exported) read(name string) string {
	data, err := os.ReadFile(filepath.Join(b.path, name))
	studytest.Check(b, err)
	return string(data)
}

func (b exported) edit(name string, change func(string) string) {
	before := b.read(name)
	if change(before) == before {
		b.Fatalf("the edit leaves %s as it was", name)
	}
	studytest.Check(b, os.WriteFile(filepath.Join(b.path, name), []byte(change(before)), 0o600))
}

func (b exported) files() (names []string) {
	studytest.Check(b, fs.WalkDir(os.DirFS(b.path), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	}))
	return names
}

// text is all that the bundle says, with its workbook unpacked.
func (b exported) text() string {
	lines, err := render.WorkbookLines([]byte(b.read("report.xlsx")))
	studytest.Check(b, err)
	for _, name := range b.files() {
		if name != "report.xlsx" {
			lines = append(lines, name, b.read(name))
		}
	}
	return strings.Join(lines, "\n")
}

func (b exported) redoChecksums() {
	var list strings.Builder
	for _, name := range b.files() {
		if name != "SHA256SUMS" {
			fmt.Fprintf(&list, "%x  %s\n", sha256.Sum256([]byte(b.read(name))), name)
		}
	}
	studytest.Check(b, os.WriteFile(filepath.Join(b.path, "SHA256SUMS"), []byte(list.String()), 0o600))
}

// finds checks that verification passes or, given texts, that one finding holds them all.
func (b exported) finds(texts ...string) {
	b.Helper()
	v, err := bundle.Verify(b.path, nil, nil)
	studytest.Check(b, err)
	if len(texts) == 0 && v.OK {
		return
	}
findings:
	for _, finding := range v.Findings {
		for _, text := range texts {
			if !strings.Contains(finding.Place+": "+finding.Problem, text) {
				continue findings
			}
		}
		if len(texts) > 0 {
			return
		}
	}
	b.Fatalf("want a finding with %q, got %+v", texts, v.Findings)
}

func TestAnExportVerifiesAndKeepsWhatIsPrivate(t *testing.T) {
	s := everything.Study(t)
	b := export(t, s, bundle.Options{})
	b.finds()
	if text := b.text(); strings.Contains(text, everything.Marker) || strings.Contains(text, fmt.Sprintf("%x", everything.Marker)) {
		t.Error("something private about a participant is in the bundle")
	} else if strings.Contains(text, "note-on-0") || !strings.Contains(text, "note-on-1") {
		t.Error("marks must be published once their cell has settled, and not before")
	}
	status, err := today.StatusOf(s)
	studytest.Check(t, err)
	if got := fmt.Sprintf("%x", sha256.Sum256([]byte(b.read("plan.json")))); got != *status.LockHash {
		t.Errorf("plan.json has the hash %s, not the lock's", got)
	}
	if _, err := exec.LookPath("sha256sum"); err == nil {
		check := exec.Command("sha256sum", "--quiet", "-c", "SHA256SUMS")
		check.Dir = b.path
		if out, err := check.CombinedOutput(); err != nil {
			t.Errorf("sha256sum: %v\n%s", err, out)
		}
	}

	masked := export(t, s, bundle.Options{Pseudonyms: true, Withhold: []string{"screen.png"}, Why: "It shows a face."})
	masked.finds()
	if name := regexp.MustCompile(`\b(ann|bob|olga)\b|a picture`).FindString(masked.text()); name != "" {
		t.Errorf("the masked bundle holds %q", name)
	}
	if page := masked.read("report.html"); !strings.Contains(page, "Reviewer 1") || !strings.Contains(page, "It shows a face.") {
		t.Error("the page lacks the pseudonym, or the reason for withholding")
	}
}

func TestEveryFormGivesTheSameFigures(t *testing.T) {
	s := everything.Study(t)
	b := export(t, s, bundle.Options{})
	onScreen, err := publish.Of(s, nil)
	studytest.Check(t, err)
	var published map[string]json.RawMessage
	studytest.Check(t, json.Unmarshal([]byte(b.read("report.json")), &published))
	for field, value := range map[string]any{
		"products": onScreen.Products, "agreement": onScreen.Agreement, "forecasting": onScreen.Forecasting,
	} {
		want, err := json.Marshal(value)
		studytest.Check(t, err)
		want = bytes.ReplaceAll(want, []byte(`"5h"`), []byte(`"span-1"`))
		var got bytes.Buffer
		studytest.Check(t, json.Compact(&got, published[field]))
		if got.String() != string(want) {
			t.Errorf("%s differs:\n%s\n%s", field, got.String(), want)
		}
	}
	sheets, err := render.WorkbookLines([]byte(b.read("report.xlsx")))
	studytest.Check(t, err)
	for _, p := range onScreen.Products {
		figures := regexp.MustCompile(fmt.Sprintf(`%s\W.*\b%d\W+%d\W+%d\W+%d\W+%d\W+%d\W+%d\b`, p.ID, p.Planned,
			p.Valid, p.NA, p.NE, p.Pending, p.Points, p.MaxPoints))
		if !figures.MatchString(b.read("scores.csv")) || !figures.MatchString(strings.Join(sheets, "\n")) {
			t.Errorf("scores.csv or the workbook lacks %s", figures)
		}
		for _, name := range []string{"report.html", "report.md"} {
			if !strings.Contains(b.read(name), report.Fraction(p.Tally)) {
				t.Errorf("%s lacks %s", name, report.Fraction(p.Tally))
			}
		}
	}
}

func TestALaterEditionListsWhatChanged(t *testing.T) {
	s := studytest.Rehearsal(t, studytest.SmallPlan)
	studytest.Finish(t, s, studytest.Always(rubric.Correct))
	first := export(t, s, bundle.Options{})
	_, err := review.As(s, "bob").ReviseCell(review.LastMark, review.Judgement{Mark: rubric.Failed})
	studytest.Refused(t, err, refuse.NotAllowed)
	_, err = bundle.Propose(s, first.path, bundle.Options{}).Commit()
	studytest.Refused(t, err, refuse.Exists)

	_, err = study.Perform(s, func(op *study.Op) (*revision.Change, error) {
		return review.Correct(op, "alpha/mini/pet", rubric.Failed, "", "Misread.")
	})
	studytest.Check(t, err)
	second := export(t, s, bundle.Options{})
	second.finds()
	for _, want := range []string{"Edition 2", "alpha was 12/12 100.0%", "is now 10/12 83.3%", "alpha/mini/pet from 2 to 0"} {
		if !strings.Contains(second.read("report.md"), want) {
			t.Errorf("the second edition does not say %q", want)
		}
	}
}

func TestTamperingWithABundleIsFoundAndNamed(t *testing.T) {
	original := export(t, everything.Study(t), bundle.Options{})
	tamper := func(name string, change func(exported), texts ...string) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := original.copyFor(t)
			change(b)
			b.redoChecksums()
			b.finds(texts...)
		})
	}
	replace := func(file, old, replacement string) func(exported) {
		return func(b exported) {
			b.edit(file, func(text string) string { return strings.Replace(text, old, replacement, 1) })
		}
	}
	firstLine := func(text string) string { return text[:strings.Index(text, "\n")+1] }
	for _, table := range storage.Tables() {
		file := "ledger/rows/" + table + ".jsonl"
		tamper(table+" added", func(b exported) {
			b.edit(file, func(text string) string { return firstLine(text) + text })
		}, table, "added")
		tamper(table+" removed", func(b exported) {
			b.edit(file, func(text string) string { return text[len(firstLine(text)):] })
		}, table, "removed")
		tamper(table+" edited", replace(file, `"n":`, `"n":9999`), table)
	}
	tamper("a mark", replace("ledger/rows/marks.jsonl", `"mark":"2"`, `"mark":"0"`), "table marks", "edited")
	tamper("a ledger entry", replace("ledger/entries.jsonl", `"kind":"capture"`, `"kind":"failure"`), "ledger entry", "edited")
	tamper("a figure in JSON", replace("report.json", `"na": 0`, `"na": 1`), "report.json, $.products[0].na",
		"it says 1, but the rows give 0")
	tamper("a skill in JSON", replace("report.json", `"log_score_bits": -`, `"log_score_bits": `), "log_score_bits")
	tamper("a figure in CSV", replace("cells.csv", ",valid,2,", ",valid,1,"), "cells.csv, line 3 (alpha/mini/fix), points",
		`it says "1", but the rows give "2"`)
	tamper("a row in CSV", replace("cells.csv", "alpha/mini/pet,", "extra\nalpha/mini/pet,"), "cells.csv, line 2")
	tamper("a figure on the page", replace("report.html", " 100.0%", " 10.0%"), "report.html")
	tamper("a name", replace("ledger/people.json", `"ann"`, `"eve"`), "people.json", "eve")
	evidence := fmt.Sprintf("evidence/%x", sha256.Sum256([]byte("a picture")))
	tamper("evidence changed", replace(evidence, "picture", "forgery"), evidence, "alpha/mini/dog")
	tamper("evidence removed", func(b exported) { studytest.Check(b, os.Remove(filepath.Join(b.path, evidence))) }, evidence, "missing")
	tamper("a file added", func(b exported) {
		studytest.Check(b, os.WriteFile(filepath.Join(b.path, "extra.csv"), nil, 0o600))
	}, "extra.csv", "added")
}

func TestPseudonymsHideAnAmendedNameAndWarnOfOneInANote(t *testing.T) {
	s := studytest.Rehearsal(t, studytest.SmallPlan)
	current, err := s.Plan()
	studytest.Check(t, err)
	amended, err := current.Edited(func(p *plan.Plan) { p.Reviewers[1] = "Wilhelmina" })
	studytest.Check(t, err)
	_, err = study.Perform(s, func(op *study.Op) (*revision.Change, error) {
		return revision.Amend(op, amended, "Bob's away, and a banner fell.")
	})
	studytest.Check(t, err)

	done, err := bundle.Propose(s, filepath.Join(t.TempDir(), "bundle"), bundle.Options{Pseudonyms: true}).Commit()
	studytest.Check(t, err)
	if warnings := strings.Join(done.Warnings, "\n"); !strings.Contains(warnings, "reasons name bob;") {
		t.Errorf("the warnings are %q", warnings)
	}
	if text := (exported{t, done.Path}).text(); strings.Contains(text, "Wilhelmina") || !strings.Contains(text, "Reviewer 1, Reviewer 3") {
		t.Error("the change of reviewer is not shown under pseudonyms")
	}
}

func TestAnEditionThatShowsMoreThanTheLastSaysSo(t *testing.T) {
	s := studytest.Rehearsal(t, studytest.SmallPlan)
	export(t, s, bundle.Options{Pseudonyms: true, Publication: publish.Publication{Licence: "CC0-1.0"}})
	second, err := bundle.Propose(s, filepath.Join(t.TempDir(), "bundle"), bundle.Options{}).Commit()
	studytest.Check(t, err)
	said := strings.Join(append(second.Warnings, second.Changes...), "\n")
	for _, want := range []string{
		"that the one before hid", "was by pseudonym, and is now by name", "licence was CC0-1.0, and is now absent",
	} {
		if !strings.Contains(said, want) {
			t.Errorf("%q is not in:\n%s", want, said)
		}
	}
}
