package bundle_test

import (
	"archive/zip"
	"fmt"
	"os"
	"strings"
	"testing"

	"memaudit/study/publish/bundle"
	"memaudit/study/studytest"
)

func TestAnEarlierBundleIsHeldToItsOwnLadder(t *testing.T) {
	archive, err := zip.OpenReader("../../testdata/format-1/bundle.zip")
	studytest.Check(t, err)
	b := exported{t, t.TempDir()}
	studytest.Check(t, os.CopyFS(b.path, archive))
	studytest.Check(t, archive.Close())
	v, err := bundle.Verify(b.path, nil, nil)
	studytest.Check(t, err)
	if !v.OK || !strings.Contains(fmt.Sprint(v.Notes), "is on rung 1; today it is on rung 0") {
		t.Fatalf("want no finding, and a note of today's rung: %+v", v)
	}
	b.edit("report.json", func(report string) string { return strings.Replace(report, `"rung": 1`, `"rung": 2`, 1) })
	b.redoChecksums()
	b.finds(".rung", "it says 2, but the rows give 1")
}
