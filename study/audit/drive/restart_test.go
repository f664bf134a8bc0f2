package drive_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"memaudit/rubric"
	"memaudit/study"
	"memaudit/study/audit/drive"
	"memaudit/study/audit/gather"
	"memaudit/study/audit/grade"
	"memaudit/study/studytest"
)

// adapter takes where to keep its memories, and a fault.
const adapter = `
import json, os, sqlite3, sys
where, fault = sys.argv[1:]
db = sqlite3.connect(where, isolation_level=None)
db.execute("CREATE TABLE IF NOT EXISTS m (user, time, text)")
for line in sys.stdin:
    r = json.loads(line)
    if fault == "expires":
        db.execute("DELETE FROM m WHERE user = ? AND julianday(?) - julianday(time) > 5", (r["user"], r["time"]))
    if fault == "crashes" and r["op"] == "search" and not os.path.exists("crashed"):
        open("crashed", "w")
        sys.exit(1)
    if fault == "cannot list" and r["op"] == "list":
        reply = {"unsupported": True}
    elif r["op"] == "add":
        db.execute("INSERT INTO m VALUES (?, ?, ?)", (r["user"], r["time"], r["text"]))
        reply = {}
    else:
        reply = {"memories": [{"text": text} for text, in db.execute("SELECT text FROM m WHERE user = ?", (r["user"],))]}
    print(json.dumps(reply), flush=True)
`

func TestALayerThatOurRestartEmptiedIsHeldAndNotScored(t *testing.T) {
	for _, c := range []struct {
		where, fault string
		want         rubric.Mark
	}{
		{":memory:", "none", ""},
		{":memory:", "cannot list", ""},
		{"m.db", "none", rubric.Correct},
		{"m.db", "cannot list", rubric.Correct},
		{"m.db", "expires", rubric.Failed},
	} {
		t.Run(c.where+" "+c.fault, func(t *testing.T) {
			s := adapterStudy(t, c.where, c.fault)
			driveOnce(t, s, drive.Options{})
			studytest.Advance(t, s, 7*studytest.Day+studytest.Day/24)
			equal(t, driveOnce(t, s, drive.Options{}), c.want)
			if c.want != "" {
				return
			}
			hold, err := study.Query(s, func(v *study.View) (drive.Hold, error) { return drive.Held(v, "mine/m1") })
			studytest.Check(t, err)
			equal(t, hold.Trouble, drive.LayerEmptied)
			equal(t, driveOnce(t, s, drive.Options{Resume: true}), "")
			studytest.Check(t, s.LogDeviation("mine/m1", "It has lost them."))
			equal(t, driveOnce(t, s, drive.Options{Resume: true}), rubric.Failed)
		})
	}
}

func TestACrashThatEmptiesALayerCostsNoAccountAZero(t *testing.T) {
	s := adapterStudy(t, ":memory:", "crashes")
	driveOnce(t, s, drive.Options{FastForward: true})
	r, err := gather.Report(s)
	studytest.Check(t, err)
	equal(t, r.Products[0].Valid, 0)
}

func adapterStudy(t *testing.T, where, fault string) *study.Study {
	const products = "[{id: mine, layer: {kind: command, command: [python3, layer.py, %q, %q]}}]"
	s := studytest.Rehearsal(t, "title: Layer\ngrader: {kind: match}\nproducts: "+fmt.Sprintf(products, where, fault)+twoPeople())
	studytest.Check(t, os.WriteFile(filepath.Join(s.Folder(), "layer.py"), []byte(adapter), 0o600))
	return s
}

// driveOnce gives the mark of the first question.
func driveOnce(t *testing.T, s *study.Study, o drive.Options) rubric.Mark {
	t.Helper()
	_, err := drive.Run(t.Context(), s, o)
	studytest.Check(t, err)
	_, err = grade.Run(t.Context(), s, nil)
	studytest.Check(t, err)
	r, err := gather.Report(s)
	studytest.Check(t, err)
	return r.Cells[0].Mark
}
