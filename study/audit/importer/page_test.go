package importer_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"memaudit/storage"
	"memaudit/study/audit/capture"
	"memaudit/study/audit/importer"
	"memaudit/study/studytest"
)

func TestAPageNamesTheMessageThatItLacks(t *testing.T) {
	f := rehearse(t)
	page := importer.Page{Run: run, Text: "I am a welder.\nHot work.\n", Method: capture.Pasted, SentAt: f.locked.Add(time.Hour)}
	preview, err := page.Propose(f.study, importer.Controls{}).Try()
	studytest.Check(t, err)
	same(t, strings.Contains(fmt.Sprint(preview.Document(importer.Controls{})), "Message dog is missing"), true)

	page.MissingAsNE = true
	_, err = page.Propose(f.study, importer.Controls{}).Commit()
	studytest.Check(t, err)
	records := rows(f, func(r *storage.Reader, visit func(*storage.Record) error) error { return storage.Each(r, visit) })
	same(t, records[0].Note, "The page does not have it in its place.")
}
