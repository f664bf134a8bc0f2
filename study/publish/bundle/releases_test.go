package bundle_test

import (
	"archive/zip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"memaudit/storage"
	"memaudit/study/publish/bundle"
	"memaudit/study/refuse"
	"memaudit/study/studytest"
	"memaudit/study/studytest/everything"
	"memaudit/study/text/document"
)

func thawed(t *testing.T, format string) exported {
	t.Helper()
	archive, err := zip.OpenReader("../../testdata/" + format + "/bundle.zip")
	studytest.Check(t, err)
	b := exported{t, t.TempDir()}
	studytest.Check(t, errors.Join(os.CopyFS(b.path, archive), archive.Close()))
	return b
}

// forge changes a file as a careful forger would: the edition's row, the last ledger entry and the checksums are all made again.
func (b exported) forge(name, old, replacement string) exported {
	b.Helper()
	if old != "" && !strings.Contains(b.read(name), old) {
		b.Fatalf("%s does not hold %q", name, old)
	}
	if old == "" {
		studytest.Check(b, os.WriteFile(filepath.Join(b.path, name), []byte(replacement), 0o600))
	} else {
		b.edit(name, func(text string) string { return strings.Replace(text, old, replacement, 1) })
	}
	hasher := storage.PublicHasher()
	var leaf storage.Hash
	b.editLastLine("ledger/rows/editions.jsonl", func(line string) string {
		row, err := storage.ParseRow("editions", []byte(line))
		studytest.Check(b, err)
		files := &row.Values[slices.Index(row.Layout.Columns, "files")]
		others := regexp.MustCompile(`(?m)^\w+  `+regexp.QuoteMeta(name)+"\n").ReplaceAllString((*files).(string), "")
		*files = fmt.Sprintf("%s%x  %s\n", others, sha256.Sum256([]byte(b.read(name))), name)
		leaf = hasher.Leaf(row.Layout, row.Values)
		row.Values[slices.Index(row.Layout.Columns, "hash")] = leaf[:]
		return string(row.AppendJSON(nil, func(token string) string { return token }))
	})
	b.editLastLine("ledger/entries.jsonl", func(line string) string {
		var entry storage.Entry
		studytest.Check(b, json.Unmarshal([]byte(line), &entry))
		entry.RowsRoot = storage.MerkleRoot([]storage.Hash{leaf})
		entry.Hash = hasher.EntryHash(entry)
		remade, err := json.Marshal(entry)
		studytest.Check(b, err)
		return string(remade)
	})
	b.redoChecksums()
	return b
}

func (b exported) editLastLine(name string, change func(string) string) {
	b.edit(name, func(text string) string {
		start := strings.LastIndex(strings.TrimSuffix(text, "\n"), "\n") + 1
		return text[:start] + change(strings.TrimSpace(text[start:])) + "\n"
	})
}

// verifiesInPart checks that nobody could take the result for a check of the page.
func (b exported) verifiesInPart() {
	b.Helper()
	v, err := bundle.Verify(b.path, nil, nil)
	studytest.Check(b, err)
	if !v.OK || *v.PagesChecked || len(v.Today.Verdicts) == 0 || len(v.Today.Standings.Products) != 2 {
		b.Fatalf("%+v", v)
	}
	first := v.Document()[0].(document.Paragraph).Text
	said := strings.Join(v.Document().Lines(200, document.Unpainted), "\n")
	if !strings.Contains(first, "were not compared") || strings.Contains(said, "its figures follow") || !strings.Contains(said, "Alpha Pal") {
		b.Errorf("it says:\n%s", said)
	}
}

func TestAnEarlierReleasesBundleIsHeldToItsCountsAndSaysWhatWasNotCompared(t *testing.T) {
	for _, format := range []string{"format-1", "format-2"} {
		t.Run(format, func(t *testing.T) {
			t.Parallel()
			thawed(t, format).verifiesInPart()
			thawed(t, format).forge("report.json", `"na": 0`, `"na": 1`).finds("$.products[0].na", "it says 1")
			thawed(t, format).forge("report.json", `"points": 8`, `"Points": 8`).finds("$.products[0].points", "it says nothing")
			thawed(t, format).forge("report.json", `"name": "Alpha Pal"`, `"name": "Beta Buddy"`).finds("$.products[0].name")
			thawed(t, format).forge("report.json", `"log_score_bits": -`, `"log_score_bits": `).finds("systems[", "log_score_bits")
			thawed(t, format).forge("report.json", `"forecasting": {`, `"gone": {`).finds("$.forecasting.systems", "there are 0")
		})
	}
}

func TestAForgedPageNeverPassesForAChecked(t *testing.T) {
	t.Parallel()
	original := export(t, everything.Study(t), bundle.Options{})
	v, err := bundle.Verify(original.path, nil, nil)
	if err != nil || !v.OK || !*v.PagesChecked || v.Today != nil {
		t.Fatalf("%+v, %v", v, err)
	}
	const lie = "<h1>Alpha forgets everything. "
	original.copyFor(t).forge("report.html", "<h1>", lie).finds("report.html, line")
	original.copyFor(t).forge("index.html", "", lie).finds("index.html", "added")
	original.copyFor(t).forge("edition.json", `"rendering": 3`, `"rendering": 0`).finds("edition.json")

	older := original.copyFor(t).forge("report.html", "<h1>", lie).forge("edition.json", `"rendering": 3`, `"rendering": 2`)
	older.verifiesInPart()
	page := filepath.Join(t.TempDir(), "today.html")
	_, err = bundle.VerifyWithPage(older.path, "", page, nil)
	studytest.Check(t, err)
	if today, _ := os.ReadFile(page); strings.Contains(string(today), lie) || !strings.Contains(string(today), "Alpha Pal") {
		t.Error("today's page is not the rows' own")
	}
	if _, err := bundle.VerifyWithPage(older.path, "", filepath.Join(older.path, "report.html"), nil); err == nil {
		t.Error("today's page took the place of the bundle's")
	}

	for _, newer := range [][2]string{{`"rendering": 3`, `"rendering": 99`}, {`"format": 3`, `"format": 99`}} {
		b := original.copyFor(t).forge("edition.json", newer[0], newer[1]).forge("edition.json", `"version": "`, `"version": "v99 `)
		_, err := bundle.Verify(b.path, nil, nil)
		if refusal, _ := refuse.As(err); !errors.Is(err, refuse.NewerBundle) || !strings.Contains(refusal.Remedy, "v99") {
			t.Errorf("%s: %v", newer[1], err)
		}
	}
}
