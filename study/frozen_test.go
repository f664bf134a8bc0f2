package study_test

import (
	"archive/zip"
	"database/sql"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"memaudit/rubric"
	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit/review"
	"memaudit/study/audit/review/packet"
	"memaudit/study/publish"
	"memaudit/study/publish/bundle"
	"memaudit/study/studytest"
)

// The files in testdata/format-N were written by the release of that format, and are
// never made again: every later one must open and verify them as they are.
var formats = []string{"format-1", "format-2", "format-3"}

// earlierFormats are upgraded when they are opened.
var earlierFormats = formats[:len(formats)-1]

func inEach(t *testing.T, formats []string, test func(t *testing.T, studyPath, bundlePath string)) {
	for _, format := range formats {
		t.Run(format, func(t *testing.T) {
			studyPath, bundlePath := thawFormat(t, format)
			test(t, studyPath, bundlePath)
		})
	}
}

func thawFormat(t *testing.T, format string) (studyPath, bundlePath string) {
	t.Helper()
	return thawFile(t, format, "frozen.study"), thawFolder(t, format, "bundle.zip")
}

func thawFile(t *testing.T, format, name string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	studytest.Check(t, os.WriteFile(path, must(os.ReadFile(filepath.Join("testdata", format, name))), 0o600))
	return path
}

func thawFolder(t *testing.T, format, name string) string {
	t.Helper()
	path, archive := filepath.Join(t.TempDir(), "bundle"), must(zip.OpenReader(filepath.Join("testdata", format, name)))
	studytest.Check(t, os.CopyFS(path, archive))
	studytest.Check(t, archive.Close())
	return path
}

// figures are the part of a report that must come out the same in every release.
type figures struct {
	LockHash string `json:"lock_hash"`
	Products []struct {
		ID string
		rubric.Tally
	}
	Agreement   struct{ Pairs, Disagreements int }
	Amendments  []struct{ Version, Why string }
	Corrections []struct{ Cell, From, To string }
	Forecasting struct {
		Systems []struct {
			ID        string  `json:"system_id"`
			Forecasts int     `json:"n_forecasts"`
			Brier     float32 `json:"brier"`
			Verdict   string
		}
	}
}

func TestAStudyAndABundleOfEachFormatOpenWholeAndVerify(t *testing.T) {
	inEach(t, formats, openWholeAndVerify)
}

func openWholeAndVerify(t *testing.T, studyPath, bundlePath string) {
	for _, path := range []string{studyPath, bundlePath} {
		if v, err := bundle.VerifyAny(path, "", nil); err != nil || !v.OK {
			t.Fatalf("%s: %+v, %v", filepath.Base(path), v.Findings, err)
		}
	}
	s, err := study.Open(studyPath)
	studytest.Check(t, err)
	defer func() { studytest.Check(t, s.Close()) }()
	all, err := publish.Of(s, nil)
	studytest.Check(t, err)
	var then, now figures
	studytest.Check(t, json.Unmarshal(must(os.ReadFile(filepath.Join(bundlePath, "report.json"))), &then))
	studytest.Check(t, json.Unmarshal(must(json.Marshal(all)), &now))
	if len(then.Products) != 2 || len(then.Forecasting.Systems) == 0 || !reflect.DeepEqual(then, now) {
		t.Errorf("it was frozen with\n%+v\nand now gives\n%+v", then, now)
	}

	for _, reviewer := range []string{"ann", "bob"} {
		studytest.Review(t, s, reviewer, studytest.Always(rubric.Partial))
	}
	next, err := bundle.Propose(s, filepath.Join(t.TempDir(), "next"), bundle.Options{}).Commit()
	studytest.Check(t, err)
	if v, err := bundle.Verify(next.Path, nil, nil); err != nil || !v.OK || next.Edition != 3 {
		t.Errorf("work cannot go on in it: edition %d, %+v, %v", next.Edition, v.Findings, err)
	}
}

func TestEachFrozenStudyUsesEveryTableAndView(t *testing.T) {
	inEach(t, formats, usesEveryTableAndView)
}

func usesEveryTableAndView(t *testing.T, path, _ string) {
	db := must(sql.Open("sqlite3", path))
	defer func() { studytest.Check(t, db.Close()) }()
	var names string
	studytest.Check(t,
		db.QueryRow("SELECT json_group_array(name) FROM sqlite_schema WHERE type IN ('table', 'view') AND name <> 'staging'").Scan(&names))
	var relations []string
	studytest.Check(t, json.Unmarshal([]byte(names), &relations))
	for _, name := range relations {
		var rows int
		studytest.Check(t, db.QueryRow("SELECT count(*) FROM "+name).Scan(&rows))
		if rows == 0 {
			t.Errorf("%s is empty", name)
		}
	}
	if !storage.IsStudy(path) || len(relations) < 40 {
		t.Errorf("it has only %d tables and views", len(relations))
	}
}

func TestTheFrozenPacketsOfFormat3Merge(t *testing.T) {
	s := must(study.Open(thawFile(t, "format-3", "frozen.study"))).As(studytest.Operator)
	defer func() { studytest.Check(t, s.Close()) }()
	path := thawFile(t, "format-3", "ann.packet")
	packed := must(packet.Open(path))
	studytest.Check(t, packed.Score(must(packed.Queue()).Next.Code, review.Judgement{Mark: rubric.Partial, Note: "Read again."}))
	for path, marks := range map[string]int{path: 1, thawFile(t, "format-3", "bob.xlsx"): 0} {
		if merged := must(packet.Merge(s, path, "")); merged.Marks != marks {
			t.Errorf("%s: %+v", filepath.Base(path), merged)
		}
	}
}

func TestTheFrozenSampleIsDrawnAlike(t *testing.T) {
	if v, err := bundle.Verify(thawFolder(t, "format-3", "sampled.zip"), nil, nil); err != nil || !v.OK {
		t.Errorf("%+v, %v", v.Findings, err)
	}
}
