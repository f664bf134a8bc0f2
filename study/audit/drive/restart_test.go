package drive_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"memaudit/rubric"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/drive"
	"memaudit/study/audit/gather"
	"memaudit/study/audit/grade"
	"memaudit/study/studytest"
	"memaudit/study/studytest/store"
)

// adapter takes where to keep its memories, and a fault.
const adapter = `
import json, os, sqlite3, sys
where, fault = sys.argv[1:]
db = sqlite3.connect(where, isolation_level=None)
db.execute("CREATE TABLE IF NOT EXISTS m (user, time, text)")
for line in sys.stdin:
    r = json.loads(line)
    if "expires" in fault:
        db.execute("DELETE FROM m WHERE user = ? AND julianday(?) - julianday(time) > 5", (r["user"], r["time"]))
    if fault == "crashes" and r["op"] == "search" and not os.path.exists("crashed"):
        open("crashed", "w")
        sys.exit(1)
    if "cannot list" in fault and r["op"] == "list":
        reply = {"unsupported": True}
    elif r["op"] == "add":
        db.execute("INSERT INTO m VALUES (?, ?, ?)", (r["user"], r["time"], r["text"]))
        reply = {}
    elif "misses" in fault and "pilot" in r["query"]:
        reply = {"memories": []}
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
			studytest.Check(t, s.LogDeviation("", "It has lost them."))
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

func TestOneSearchThatFoundNothingDoesNotExcuseAnEmptiedLayer(t *testing.T) {
	s := adapterStudy(t, "m.db", "cannot list, and misses")
	for range 2 {
		driveOnce(t, s, drive.Options{})
		studytest.Advance(t, s, 7*studytest.Day+time.Hour)
	}
	studytest.Check(t, os.Remove(filepath.Join(s.Folder(), "m.db")))
	outcome, err := drive.Run(t.Context(), s, drive.Options{})
	if err != nil || outcome.Recorded > 0 || len(outcome.Problems) != 2 {
		t.Fatal(outcome, err)
	}
}

func TestACrashThatIsTriedAgainIsStillToldOf(t *testing.T) {
	outcome, err := drive.Run(t.Context(), adapterStudy(t, "m.db", "crashes"), drive.Options{FastForward: true})
	studytest.Check(t, err)
	equal(t, strings.Contains(fmt.Sprint(outcome.Notes), "tried again, since the layer's search failed"), true)
}

func TestAStoreThatHasExpiredEverythingIsNotHeldLater(t *testing.T) {
	s := adapterStudy(t, "m.db", "expires and cannot list")
	for _, days := range []time.Duration{7, 7, 16, 0} {
		outcome, err := drive.Run(t.Context(), s, drive.Options{})
		if err != nil || len(outcome.Problems) > 0 || outcome.Recorded == 0 {
			t.Fatal(outcome, err)
		}
		studytest.Advance(t, s, days*studytest.Day+time.Hour)
	}
}

func TestAFactThatExpiredBeforeItsCorrectionWasListedIsLost(t *testing.T) {
	const battery = `
batteries:
  - id: m1
    persona: {name: Mia}
    facts: [{id: job, say: I am a welder in Leeds.}]
    probes:
      - {id: fix, day: 7, dimension: correction_intake, needs: [job], say: "I am a pilot now.", key: Takes it in}
      - {id: kept, day: 14, dimension: correction_persistence, needs: [fix], say: "What and where?", key: both, expect: [pilot, Leeds]}`
	r := finished(t, layerStudy(t, store.Serve(t, store.Faults{Loses: about("Leeds")}), battery))
	equal(t, stageOf(r, "mine/m1/kept"), audit.Lost)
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
